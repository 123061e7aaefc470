import os
import subprocess
import sys

import pytest
import torch

from absa_corpora import POLARITIES
from absa_train import Predictor, mentions

PROBABILITIES = [f"p_{name}" for name in POLARITIES]


def test_bf16_stays_close_to_fp32_and_batching_changes_nothing(run):
    exact, fast = (Predictor(run, precision=precision) for precision in ("fp32", "bf16"))
    complete = exact.predict("sample")
    assert (complete[PROBABILITIES] - fast.predict("sample")[PROBABILITIES]).abs().max().max() < 0.05
    alone = exact.predict(mentions(complete.text[5], [complete.aspect[5]]))
    assert alone.p_positive[0] == pytest.approx(complete.p_positive[5], abs=1e-5)


def test_bf16_gives_the_fp32_label_where_two_classes_are_close(baseline):
    exact, fast = (Predictor(baseline, precision=precision).predict("sample:train") for precision in ("fp32", "bf16"))
    is_close = exact[PROBABILITIES].apply(lambda row: row.nlargest(2).diff().abs().max() < 0.03, axis=1)
    errors = (exact.p_positive - fast.p_positive).abs()
    assert is_close.any() and errors[is_close].max() < 1e-5 < errors.max()
    assert list(exact.prediction) == list(fast.prediction)


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx512_bf16"), reason="needs a CPU with AVX-512 BF16")
def test_memory_does_not_grow_with_each_new_length_of_text(run):
    """In a fresh process, as torch sizes its caches of kernels once. At their usual size, this grows by 400 MB."""
    code = f"""import psutil, absa_corpora, absa_train
model, sizes = absa_train.Predictor({str(run)!r}, device="cpu", precision="bf16"), []
for words in range(300, 0, -1):
    model.compute_probabilities([("Tasty burgers" + " too" * words, absa_corpora.Aspect("burgers", 6, 13))])
    sizes.append(psutil.Process().memory_info().rss / 2**20)
print(sizes[-1] - sizes[50])"""
    unset = {name: value for name, value in os.environ.items() if not name.endswith("CACHE_CAPACITY")}
    assert float(subprocess.check_output([sys.executable, "-c", code], env=unset)) < 100
