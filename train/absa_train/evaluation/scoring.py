"""Accuracy, macro-F1, ARS and their slices, as percentages."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.schema.records import POLARITIES, Aspect
from absa_corpora.utils.hashing import hash_sentence
from absa_train.evaluation.calibration import compute_reliability
from absa_train.evaluation.results import STRATEGY_NAMES, UNSCORED_STRATEGY, Difference, ReliabilityBin

_RESAMPLE_COUNT = 2000


class TestSetScorer:
    """Scores predictions, which are arrays of polarity names, against the labels of `instances`.

    `group_indices` has each instance's group: an original with its variants, or else the instance alone.
    """

    def __init__(self, instances: Sequence[tuple[str, Aspect]]) -> None:
        self.instances, aspects = instances, pd.DataFrame([aspect for _, aspect in instances])
        self._labels, self._strategies = aspects.polarity.to_numpy(), aspects.strategy.to_numpy()
        self._implicit, self._is_scored = aspects.implicit.to_numpy(), self._strategies != UNSCORED_STRATEGY
        self._has_groups = bool(aspects.group.notna().all())
        self.group_indices = pd.factorize(pd.Series([aspect.group or aspect.example_id for _, aspect in instances]))[0]
        sentence_keys = pd.Series([hash_sentence(text) for text, _ in instances])
        self._cluster_indices = self.group_indices if self._has_groups else pd.factorize(sentence_keys)[0]

    def compute_coverage(self) -> dict[str, float]:
        """Return the share of the groups that have a variant of each strategy."""
        group_count, strategies = self.group_indices.max() + 1, STRATEGY_NAMES if self._has_groups else ()
        return {name: 100 * len(set(self.group_indices[self._strategies == name])) / group_count for name in strategies}

    def find_failed_groups(self, predictions: np.ndarray) -> np.ndarray:
        """Return, for each group, whether a scored member is predicted wrongly."""
        return np.bincount(self.group_indices, (predictions != self._labels) & self._is_scored) > 0

    def compute_scores(self, predictions: np.ndarray) -> dict[str, float]:
        scores = self._score_slice("", predictions, self._is_scored)
        labels = self._labels[self._is_scored]
        classes = np.intersect1d(labels, POLARITIES)
        per_class = precision_recall_fscore_support(
            labels, predictions[self._is_scored], labels=classes, average=None, zero_division=0
        )
        for metric, values in zip(("precision", "recall", "f1"), per_class, strict=False):
            scores |= {f"{name}_{metric}": 100 * float(value) for name, value in zip(classes, values, strict=True)}
        if self._has_groups:
            scores["ars"] = 100 * float((~self.find_failed_groups(predictions)).mean())
        for prefix, is_implicit in (("ese_", False), ("ise_", True)):
            scores |= self._score_slice(prefix, predictions, self._implicit == is_implicit)
        for name in STRATEGY_NAMES:
            is_variant = self._strategies == name
            is_original = (self._strategies == ORIGINAL) & np.isin(self.group_indices, self.group_indices[is_variant])
            scores |= self._score_slice(f"{name}_", predictions, is_variant)
            if is_original.any():
                scores[f"{name}_original"] = 100 * float((predictions == self._labels)[is_original].mean())
                scores[f"{name}_difference"] = scores[f"{name}_accuracy"] - scores[f"{name}_original"]
        return scores

    def compute_reliability(self, predictions: np.ndarray, confidences: np.ndarray) -> list[ReliabilityBin]:
        """The arguments are [instances], or [seeds, instances]."""
        is_correct = (predictions == self._labels)[..., self._is_scored]
        return compute_reliability(confidences[..., self._is_scored].ravel(), is_correct.ravel())

    def compute_confusion_matrix(self, seed_predictions: Sequence[np.ndarray]) -> list[list[float]]:
        """Return counts by label and then by prediction, in the order of POLARITIES, as a mean over the seeds."""
        labels = self._labels[self._is_scored]
        matrices = [confusion_matrix(labels, each[self._is_scored], labels=POLARITIES) for each in seed_predictions]
        return list(np.mean(matrices, axis=0).tolist())

    def compute_differences(self, first: Sequence[np.ndarray], second: Sequence[np.ndarray]) -> dict[str, Difference]:
        """Return `second` minus `first`, each averaged over its seeds, with a 95% paired bootstrap interval.

        Whole groups are resampled, or whole sentences if there are none, as their members' errors are correlated.
        """
        counts = [[self._count_correct(predictions) for predictions in system] for system in (first, second)]
        differences = {}
        for metric, (_, sizes) in counts[0][0].items():
            first_counts, second_counts = (np.mean([seed[metric][0] for seed in system], axis=0) for system in counts)
            gains, random = second_counts - first_counts, np.random.default_rng(0)
            samples = (random.integers(len(gains), size=len(gains)) for _ in range(_RESAMPLE_COUNT))
            low, high = np.percentile([100 * gains[each].sum() / sizes[each].sum() for each in samples], [2.5, 97.5])
            differences[metric] = Difference(
                mean=float(100 * gains.sum() / sizes.sum()), low=float(low), high=float(high)
            )
        return differences

    def _score_slice(self, prefix: str, predictions: np.ndarray, mask: np.ndarray) -> dict[str, float]:
        if not mask.any():
            return {}
        labels, predictions = self._labels[mask], predictions[mask]
        classes = np.intersect1d(np.append(labels, predictions), POLARITIES)  # a null prediction is not a class
        f1 = f1_score(labels, predictions, labels=classes, average="macro", zero_division=0)
        return {f"{prefix}accuracy": 100 * float((labels == predictions).mean()), f"{prefix}macro_f1": 100 * float(f1)}

    def _count_correct(self, predictions: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Return each metric's numerator and denominator, for each resampling cluster."""
        is_correct = (predictions == self._labels) & self._is_scored
        correct_counts, sizes = (np.bincount(self._cluster_indices, mask) for mask in (is_correct, self._is_scored))
        ars = {"ars": (1.0 - self.find_failed_groups(predictions), np.ones_like(sizes))} if self._has_groups else {}
        return {"accuracy": (correct_counts, sizes), **ars}
