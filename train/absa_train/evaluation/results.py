"""The schema of an evaluation's result, which `absa-eval --json` writes. Scores are percentages."""

import statistics
from typing import Any, TypedDict

STRATEGY_NAMES = {"revtgt": "RevTgt", "revnon": "RevNon", "adddiff": "AddDiff", "addsame": "AddSame"}
UNSCORED_STRATEGY = "addsame"  # ARTS has no same-polarity distractors, so a probe's count only in their own slice


class ScoreSummary(TypedDict):
    """`values` has a score per seed. `sd` is their sample standard deviation, or None for one."""

    mean: float
    sd: float | None
    values: list[float]


class Difference(TypedDict):
    """A difference between two systems, with its 95% interval."""

    mean: float
    low: float
    high: float


class ReliabilityBin(TypedDict):
    """The predictions in one range of confidence, over all seeds."""

    confidence: float
    accuracy: float
    count: int


class TestSetResult(TypedDict):
    """`coverage` is by strategy. The others are by system, and `scores` and `differences` then by metric."""

    instances: int
    coverage: dict[str, float]
    scores: dict[str, dict[str, ScoreSummary]]
    differences: dict[str, dict[str, Difference]]
    confusion: dict[str, list[list[float]]]
    reliability: dict[str, list[ReliabilityBin]]


class SystemDescription(TypedDict):
    """A system is a set of runs that differ only in their seed."""

    runs: list[str]
    settings: dict[str, Any]


class EvaluationResult(TypedDict):
    systems: dict[str, SystemDescription]
    tests: dict[str, TestSetResult]
    notices: list[str]


def summarize_scores(values: list[float]) -> ScoreSummary:
    return ScoreSummary(
        mean=statistics.mean(values), sd=statistics.stdev(values) if len(values) > 1 else None, values=values
    )
