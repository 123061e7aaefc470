PYTHON ?= python3
BIN := .venv/bin
SHARDS ?= tests/format1/shards
DEMO := out/demo
MINILM := sentence-transformers/all-MiniLM-L6-v2

.PHONY: install lock demo test lint cuda

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("Python 3.15 is required. Set PYTHON to its path.")'
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --no-deps -r requirements.lock -e .
	touch $@

# Resolve pyproject.toml into requirements.lock, at the latest release of every package.
lock: install
	$(BIN)/uv pip compile --quiet --system-certs --universal --upgrade --extra dev --custom-compile-command 'make lock' \
		pyproject.toml -o requirements.lock

demo: install
	$(BIN)/absa-augment build-aspectset sample -o $(DEMO)/aspectset.parquet
	$(BIN)/absa-augment mix sample --aspectset $(DEMO)/aspectset.parquet -o $(DEMO)/shards --overwrite
	$(BIN)/absa-augment probe sample --aspectset $(DEMO)/aspectset.parquet -o $(DEMO)/probe --overwrite
	$(BIN)/absa-train $(DEMO)/shards -o $(DEMO)/baseline --model $(MINILM) --epochs 10 --recipe baseline --overwrite
	$(BIN)/absa-train $(DEMO)/shards -o $(DEMO)/default --model $(MINILM) --epochs 10 --overwrite
	$(BIN)/absa-eval $(DEMO)/baseline $(DEMO)/default --test sample --test $(DEMO)/probe
	$(BIN)/absa-predict $(DEMO)/default examples/reviews.csv -o $(DEMO)/mentions.parquet
	$(BIN)/absa-summarize $(DEMO)/mentions.parquet -o $(DEMO)/summary.html

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/pip check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# For a GPU host: it uses the Python at hand, installs nothing and needs no network.
cuda: export PYTHONPATH := corpora:inference:train:benchmarks:tests
cuda:
	$(PYTHON) -m unittest integration.test_gpu.CudaTests
	$(PYTHON) benchmarks/gpu.py $(SHARDS) $(if $(TOKENIZER),--tokenizer $(TOKENIZER))

.venv-pyabsa:
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet -c requirements.lock pyabsa==2.4.2 'update-checker<1'
