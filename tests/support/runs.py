import json

import numpy as np
import torch
from safetensors.torch import load_file

from absa_train.config.settings import Settings
from absa_train.data.collator import Collator
from absa_train.recipes.registry import resolve_recipe
from absa_train.runtime.device import select_runtime
from absa_train.training.single_run import create_trainer


def remove_checksums(run):
    """Let a test edit a copy of a run."""
    metadata = json.loads((run / "run.json").read_text())
    (run / "run.json").write_text(json.dumps(metadata | {"sha256": {}}))
    return run


def assert_same_weights(first, second, tolerance=0):
    for name in ("model.safetensors", "head.safetensors"):
        torch.testing.assert_close(load_file(first / name), load_file(second / name), atol=tolerance, rtol=0)


def build_trainer(shards, model, precision="fp32", device="cpu", recipe="robust", **options):
    definition = resolve_recipe(recipe)
    run_settings = Settings(model=model, recipe=definition.name, **options)
    return create_trainer(shards, definition.build(run_settings), run_settings, select_runtime(device, precision))


def collate_epoch(trainer, static_shapes):
    collator = Collator(trainer.sampler, trainer.tokens, trainer.labels, trainer.model.layout, 32, static_shapes)
    views = trainer.sampler.sample_views(0)
    return [collator.collate(views, batch, np.arange(len(batch))) for batch in trainer.sampler.sample_batches(0, 32)]


DETERMINISTIC_OPTIONS = {"dropout": 0, "device": "cpu", "precision": "fp32", "epochs": 2, "fraction": 0.15}
