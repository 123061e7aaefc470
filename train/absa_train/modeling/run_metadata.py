"""The schemas of run.json, metrics.jsonl and grid.json. See docs/formats.md."""

from typing import Any, NotRequired, TypedDict

RUN_FILE, GRID_FILE = "run.json", "grid.json"


class EpochMetrics(TypedDict):
    """`loss` has the mean of each term, before its weight."""

    epoch: int
    loss: dict[str, float]
    seconds: float
    dev_accuracy: NotRequired[float]
    dev_loss: NotRequired[float]
    dev_f1: NotRequired[float]


class RunMetadata(TypedDict):
    """`shards` is a hash of the training shards, and `code` one of a user's recipe. `sha256` has each model file's.

    `has_spans` is whether the run was trained on terms. Only a tagger has `label_rate`.
    """

    settings: dict[str, Any]
    labels: list[str]
    shards: str
    examples: int
    coverage: dict[str, float]
    alphas: list[float]
    runtime: str
    processes: int
    versions: dict[str, str]
    epoch: int
    dev_accuracy: float | None
    dev_loss: float | None
    categories: NotRequired[list[str]]
    model_revision: NotRequired[str | None]
    code: NotRequired[str | None]
    has_spans: NotRequired[bool]
    temperature: NotRequired[float]
    label_rate: NotRequired[float]
    sha256: NotRequired[dict[str, str]]


class GridMetadata(TypedDict):
    """Runs are named by their subdirectories."""

    winners: list[str]
    dev_accuracy: dict[str, float | None]
