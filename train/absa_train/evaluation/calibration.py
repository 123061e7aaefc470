"""How well confidence matches accuracy."""

import numpy as np

from absa_train.evaluation.results import ReliabilityBin

_BIN_COUNT = 10


def compute_reliability(confidences: np.ndarray, is_correct: np.ndarray) -> list[ReliabilityBin]:
    """Return the non-empty ones of 10 equal-width bins of confidence. A null prediction, NaN, is in none."""
    bin_indices = np.minimum(np.floor(confidences * _BIN_COUNT), _BIN_COUNT - 1)
    return [
        ReliabilityBin(
            confidence=100 * float(confidences[mask].mean()),
            accuracy=100 * float(is_correct[mask].mean()),
            count=int(mask.sum()),
        )
        for index in range(_BIN_COUNT)
        if (mask := bin_indices == index).any()
    ]


def compute_calibration_error(bins: list[ReliabilityBin]) -> float:
    """Return the expected calibration error: the mean gap between confidence and accuracy, weighted by count."""
    total_gap = sum(each["count"] * abs(each["confidence"] - each["accuracy"]) for each in bins)
    return total_gap / (sum(each["count"] for each in bins) or 1)
