"""Flip 5% of a corpus's labels to another class, and measure how many `absa-audit` ranks in its top 10%.

python benchmarks/label_errors.py CORPUS [--model NAME] [--seeds 0 1 2]
"""

import argparse

import numpy as np

import absa_train
from absa_corpora import POLARITIES, read
from absa_corpora.cli.application import handle_cli_errors


def measure_recall(corpus: str, model: str | None, seed: int) -> float:
    frame, random = read(corpus).query("polarity in @POLARITIES").reset_index(drop=True), np.random.default_rng(seed)
    frame["is_flipped"] = random.permutation(len(frame)) < round(0.05 * len(frame))
    shifts = frame.is_flipped * random.integers(1, len(POLARITIES), len(frame))
    frame["polarity"] = np.array(POLARITIES)[(frame.polarity.map(POLARITIES.index) + shifts) % len(POLARITIES)]
    suspects = absa_train.audit(frame, model=model, seed=seed)
    return float(100 * suspects.is_flipped[: len(frame) // 10].sum() / frame.is_flipped.sum())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--model")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    arguments = parser.parse_args()
    with handle_cli_errors():
        for seed in arguments.seeds:
            print(
                f"seed {seed}: {measure_recall(arguments.corpus, arguments.model, seed):.1f}% of the flips", flush=True
            )
