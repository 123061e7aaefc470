"""The docs' Python runs as written, and their links resolve."""

import random
import re
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import absa_augment
import absa_train
from absa_augment.cli import app as augment_app
from absa_corpora import read
from absa_train.cli.train import app as train_app
from support.commands import invoke_app
from support.paths import MINILM, REPOSITORY
from support.runs import assert_same_weights


def run_page(name, **replaced):
    code = "\n".join(re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs" / name).read_text("utf-8"), re.DOTALL))
    for old, new in replaced.items():
        code = code.replace(old, new)
    exec(code, names := {})
    return names


def get_random_states():
    return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()


def test_the_python_page_runs_and_touches_no_global_random_state(tmp_path, monkeypatch, tiny_encoder):
    monkeypatch.chdir(tmp_path)
    before = get_random_states()
    names = run_page("python.md", **{MINILM: tiny_encoder})
    assert get_random_states() == before
    assert len(names["predictions"]) == len(names["parts"]["test"]) and list(names["found"].aspect) == ["fries"]
    assert names["scores"].ars.notna().tolist() == [False, True] and names["original"].grad.any()


@pytest.mark.parametrize(
    "call",
    [
        "absa_augment.mix('sample', 'shards', variants=1)",
        f"absa_train.evaluate({str(REPOSITORY / 'tests/format1/run')!r}, 'sample')",
    ],
    ids=["mix", "evaluate"],
)
def test_the_imports_of_a_first_call_leave_the_random_state(tmp_path, call):
    code = f"""import random, numpy
states = lambda: (random.getstate(), numpy.random.get_state()[1].tolist(), numpy.random.get_state()[2])
before = states()
import absa_augment, absa_train
{call}
assert states() == before"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_the_pandas_recipes_run(tmp_path, monkeypatch, shards, aspectset, run):
    from absa_train import Predictor

    (tmp_path / "out").mkdir()
    (tmp_path / "out/shards").symlink_to(shards)
    (tmp_path / "out/run").symlink_to(run)
    (tmp_path / "out/aspectset.parquet").symlink_to(aspectset)
    monkeypatch.chdir(tmp_path)
    names = run_page("pandas.md")
    assert (
        names["coverage"]["adddiffmix"] == 1 and (names["flipped"].polarity != names["flipped"].source_polarity).all()
    )
    assert len(names["pairs"]) > 100 and 0 < len(pd.read_parquet("out/short.parquet")) < len(names["phrases"])
    dev = read(shards, "dev")
    assert len(names["wrong"]) == (Predictor(run).predict(dev).prediction != dev.polarity).sum()


@pytest.mark.parametrize("page", [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_point_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_extension_page_gives_the_same_results_from_files_and_from_python(tmp_path, monkeypatch, tiny_encoder):
    page = (REPOSITORY / "docs/extending.md").read_text("utf-8")
    *files, filtering = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert [len(code.splitlines()) < 25 for code in files] == [True, True]
    for name in ("commands", "python"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "commands")
    for code in files:
        Path(code.split()[1]).write_text(code)
    mix_arguments, train_arguments = (shlex.split(line)[1:] for line in re.findall(r"```sh\n(.*)\n", page))
    assert invoke_app(augment_app, *mix_arguments).exit_code == 0
    assert invoke_app(train_app, *train_arguments, "--model", tiny_encoder, "--epochs", 1).exit_code == 0
    monkeypatch.chdir(tmp_path / "python")
    names = {"mix": absa_augment.mix, "train": partial(absa_train.train, model=tiny_encoder, epochs=1)}
    exec("\n".join([*files, *re.findall(r"From Python, that is `(.*?)`", page), filtering]), names)
    pd.testing.assert_frame_equal(names["rows"], pd.read_parquet("../commands/out/hearsay"))
    assert set(names["rows"].query("op == 'hearsay+distract'").polarity) == {"neutral"}
    assert 0 < len(pd.read_parquet("out/short")) < len(names["rows"])
    winner = next(Path("out/cautious").glob("*/head.safetensors")).parent
    assert_same_weights(winner, tmp_path / "commands" / winner)
    assert absa_train.evaluate("out/cautious", "sample").seeds.item() == 2
