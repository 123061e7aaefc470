"""Write a trained model, with its metadata and loss curves."""

from collections.abc import Iterable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from absa_corpora.storage.manifest import read_manifest
from absa_corpora.utils.hashing import hash_values
from absa_train.modeling.encoder_loading import get_hub_revision
from absa_train.modeling.run import Run
from absa_train.modeling.run_metadata import RunMetadata
from absa_train.modeling.serialization import write_run
from absa_train.reporting.plots import plot_losses
from absa_train.runtime.distributed import get_world_size
from absa_train.training.checkpoint import TrainingState
from absa_train.training.trainer import Trainer


def hash_shards(shards: Path) -> str:
    return hash_values(*(shard["sha256"] for shard in read_manifest(shards)["shards"]))


def write_trained_run(
    directory: Path,
    trainer: Trainer,
    state: TrainingState,
    shards: Path,
    training_keys: Iterable[str],
    initial_run: Run | None,
    **extra_metadata: Any,
) -> None:
    """`extra_metadata` has the keys of `RunMetadata` that only a classifier or only a tagger has."""
    epoch, model_name = state.history[state.best_epoch - 1], str(trainer.settings.model)
    metadata = RunMetadata(
        settings=asdict(trainer.settings),
        labels=list(trainer.model.labels),
        shards=hash_shards(shards),
        examples=len(trainer.sampler),
        coverage={},
        alphas=trainer.constants.get("alphas", torch.ones(1)).flatten()[1:].tolist(),
        model_revision=initial_run.metadata.get("model_revision") if initial_run else get_hub_revision(model_name),
        runtime=str(trainer.runtime),
        processes=get_world_size(),
        versions={name: version(name) for name in ("torch", "transformers")},
        epoch=epoch["epoch"],
        dev_accuracy=epoch.get("dev_accuracy"),
        dev_loss=epoch.get("dev_loss"),
    )
    plot_losses(state.history, directory / "losses.svg")
    write_run(directory, trainer.model, {**metadata, **extra_metadata}, state.history, training_keys)
