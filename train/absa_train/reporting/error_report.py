"""The page of `absa-eval --html`: the tables, the confusion matrices, and the groups that a run fails."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from absa_corpora.reporting.pages import Highlight, highlight_text, render_template
from absa_corpora.schema.records import POLARITIES, Aspect
from absa_corpora.storage.atomic_writes import write_text
from absa_train.evaluation.comparison import TestSetPredictions
from absa_train.evaluation.results import STRATEGY_NAMES, EvaluationResult
from absa_train.reporting.plots import encode_reliability_plot
from absa_train.reporting.tables import build_score_tables

_MAX_GROUP_COUNT = 200  # for each system and test set


class _GroupMember(NamedTuple):
    strategy: str
    aspect: Aspect
    text: str
    predictions: list[str]


class _FailedGroup(NamedTuple):
    system_indices: list[int]
    members: list[_GroupMember]


def write_error_report(path: Path, result: EvaluationResult, predictions: Mapping[str, TestSetPredictions]) -> None:
    tests = [
        {"name": name, "tables": list(build_score_tables({name: test})), "confusion": test["confusion"]}
        | {"reliability_plot": encode_reliability_plot({name: test})}
        | _collect_failed_groups(predictions[name])
        for name, test in result["tests"].items()
    ]
    values = {
        "systems": list(result["systems"]),
        "tests": tests,
        "notices": result["notices"],
        "polarities": POLARITIES,
    }
    write_text(path, render_template("absa_train.reporting", "evaluation.html", **values))


def _collect_failed_groups(test: TestSetPredictions) -> dict[str, Any]:
    """A system's prediction is the most frequent among its seeds."""
    scorer, by_system = test
    seed_predictions = ([output.predictions for output in outputs] for outputs in by_system.values())
    votes = np.array([[Counter(v).most_common(1)[0][0] for v in zip(*each, strict=True)] for each in seed_predictions])
    is_failed = np.stack(list(map(scorer.find_failed_groups, votes)))
    groups = []
    for group in sorted({group for row in is_failed for group in np.flatnonzero(row)[:_MAX_GROUP_COUNT]}):
        indices: list[int] = np.flatnonzero(scorer.group_indices == group).tolist()
        members = [_build_member(*scorer.instances[index], votes[:, index]) for index in indices]
        groups.append(_FailedGroup(np.flatnonzero(is_failed[:, group]).tolist(), members))
    return {"groups": groups, "failure_counts": is_failed.sum(1).tolist(), "total": is_failed.any(0).sum()}


def _build_member(text: str, aspect: Aspect, predictions: np.ndarray) -> _GroupMember:
    highlights = [] if aspect.start is None or aspect.end is None else [Highlight(aspect.start, aspect.end, "aspect")]
    strategy = STRATEGY_NAMES.get(aspect.strategy or "", aspect.strategy or "")
    return _GroupMember(strategy, aspect, highlight_text(text, highlights), predictions.tolist())
