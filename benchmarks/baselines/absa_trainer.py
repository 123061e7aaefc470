"""absa-train's steps. Arguments: shards, model, recipe, precision, steps, and optionally the operations."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from absa_train.config.settings import Settings
from absa_train.recipes.registry import resolve_recipe
from absa_train.runtime.device import select_runtime
from absa_train.training.single_run import create_trainer
from absa_train.training.trainer import Trainer
from baselines.step_timing import report_seconds


def time_steps(trainer: Trainer, warm_up_batches: Sequence[np.ndarray], batches: Sequence[np.ndarray]) -> float:
    """Return the seconds per step over `batches`, with collation."""
    views = trainer.sampler.sample_views(0)
    with trainer.open_step() as step:
        for phase in (warm_up_batches, batches):
            start_time = time.perf_counter()
            for batch in phase:
                step.optimizer.set_progress(0.5)
                losses = trainer.train_batch(step, views, batch)
            losses.tolist()  # waits for the GPU
    return (time.perf_counter() - start_time) / len(batches)


if __name__ == "__main__":
    shards, model, recipe, precision, steps, *ops = sys.argv[1:]
    settings = Settings(model=model, recipe=recipe, ops=tuple(ops) or None)
    trainer = create_trainer(
        Path(shards), resolve_recipe(recipe).build(settings), settings, select_runtime("cpu", precision)
    )
    first_batch, *batches = trainer.sampler.sample_batches(0, settings.batch_size)[: int(steps) + 1]
    report_seconds(time_steps(trainer, [first_batch], batches))
