"""One call of the Python API, after one to load. Arguments: mix, perturb or predict; corpus, run."""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import absa_augment
import absa_train
from baselines.step_timing import report_seconds


def mix(corpus: str, ops: list[str] | None = None) -> None:
    with tempfile.TemporaryDirectory() as directory:
        absa_augment.mix(corpus, directory, ops=ops)


if __name__ == "__main__":
    calls: dict[str, Callable[[Any], Any]] = {
        "mix": mix,
        "perturb": partial(mix, ops=["swap", "delete", "insert", "synonym"]),
    }
    call = calls.get(sys.argv[1]) or absa_train.Predictor(sys.argv[3]).predict
    call(["Tasty burgers."] if sys.argv[2].endswith(".txt") else "sample")
    start_time = time.perf_counter()
    result = call(sys.argv[2])
    report_seconds(time.perf_counter() - start_time, 0 if result is None else len(result))
