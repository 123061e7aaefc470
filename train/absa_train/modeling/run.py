"""A run's directory, and the resolution of an argument to runs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from absa_corpora.storage.output_directory import remove_path
from absa_corpora.storage.versioned_json import read_versioned_json
from absa_corpora.utils.hashing import matches_checksum
from absa_train.modeling.run_metadata import GRID_FILE, RUN_FILE, EpochMetrics, GridMetadata, RunMetadata

HEAD_FILE, TRAINING_KEYS_FILE, METRICS_FILE = "head.safetensors", "seen.txt", "metrics.jsonl"
TAGGER_DIRECTORY = "tagger"
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")
_COMMAND = "`absa-train`"


@dataclass(frozen=True)
class Run:
    """A finished run. `metadata` is the content of its run.json."""

    path: Path
    metadata: RunMetadata

    @classmethod
    def open(cls, path: str | Path) -> "Run":
        return cls(Path(path), read_versioned_json(Path(path, RUN_FILE), RunMetadata, _COMMAND))

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.metadata["settings"])

    @property
    def categories(self) -> list[str]:
        """The aspects with no span that the run was trained on."""
        return list(self.metadata.get("categories", ()))

    @property
    def has_weights(self) -> bool:
        return (self.path / HEAD_FILE).is_file()

    @property
    def tagger(self) -> "Run | None":
        """The model that extracts aspects, which has the layout of a run."""
        return Run.open(path) if (path := self.path / TAGGER_DIRECTORY).exists() else None

    def find_corrupt_file(self) -> str | None:
        """Return the name of a model file that is missing or fails its checksum. Version 0.1 stored no checksums."""
        missing = (name for name in _TOKENIZER_FILES if not (self.path / name).is_file())
        checksums = self.metadata.get("sha256", {}).items()
        changed = (name for name, sha256 in checksums if not matches_checksum(self.path / Path(name).name, sha256))
        return next(chain(missing, changed), None)

    def read_training_keys(self) -> set[str]:
        """Return the keys of the sentences that this run, or one that it started from, was trained on."""
        keys = set((self.path / TRAINING_KEYS_FILE).read_text("utf-8").split())
        return keys | (tagger.read_training_keys() if (tagger := self.tagger) else set())

    def read_metrics(self) -> list[EpochMetrics]:
        return [json.loads(line) for line in (self.path / METRICS_FILE).read_text("utf-8").splitlines()]

    def delete_weights(self) -> None:
        for path in [self.path / HEAD_FILE, *self.path.glob("model*.safetensors"), self.path / TAGGER_DIRECTORY]:
            remove_path(path)


RunArgument = str | Path | Run | Sequence[Run]
"""The directory of a run or a grid, or the result of `train`."""


def is_run_intact(directory: Path) -> bool:
    return Run.open(directory).find_corrupt_file() is None


def resolve_runs(argument: RunArgument) -> list[Run]:
    """Return the run, or a grid's winning runs, one per seed."""
    if not isinstance(argument, str | Path):
        return [argument] if isinstance(argument, Run) else list(argument)
    if not Path(argument, GRID_FILE).is_file():
        return [Run.open(argument)]
    winners = read_versioned_json(Path(argument, GRID_FILE), GridMetadata, _COMMAND)["winners"]
    return [Run.open(Path(argument, Path(name).name)) for name in winners]


def resolve_best_run(argument: RunArgument) -> Run:
    """Return the one of `resolve_runs` that has the highest dev accuracy."""
    return max(resolve_runs(argument), key=lambda run: run.metadata["dev_accuracy"] or 0)
