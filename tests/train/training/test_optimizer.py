from contextlib import nullcontext
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from absa_train import train
from absa_train.config.settings import Settings
from absa_train.training import trainer as trainer_module
from absa_train.training.optimizer import Optimizer
from support.runs import assert_same_weights
from support.small_models import build_small_model


@pytest.mark.parametrize("clip", [0, 1, 1e6])
@pytest.mark.parametrize("name", ["adamw", "adam"])
def test_the_optimizer_matches_torch(name, clip):
    model, reference = build_small_model("bert", "span"), build_small_model("bert", "span")
    optimizer = Optimizer(model, Settings(optimizer=name, clip=clip, lr=1e-2, weight_decay=0.1, schedule="constant"))
    groups = [
        {"params": [parameter], "weight_decay": 0.1 * (name == "adam" or (parameter.ndim > 1 and "word" not in key))}
        for key, parameter in reference.named_parameters()
    ]
    reference_optimizer = {"adamw": torch.optim.AdamW, "adam": torch.optim.Adam}[name](groups, lr=1e-2)
    for scale in (1, 0.01, 3):
        for parameter, reference_parameter in zip(model.parameters(), reference.parameters(), strict=True):
            parameter.grad = scale * torch.randn_like(parameter)
            reference_parameter.grad = parameter.grad.clone()
        optimizer.set_progress(0.5)
        optimizer.step()
        if clip:
            torch.nn.utils.clip_grad_norm_(reference.parameters(), clip)
        reference_optimizer.step()
    torch.testing.assert_close(model.state_dict(), reference.state_dict(), atol=1e-4, rtol=0)


def test_hiding_unused_embeddings_changes_no_update(tmp_path, shards, encoder, monkeypatch):
    options = {
        "model": encoder,
        "recipe": "baseline",
        "epochs": 1,
        "fraction": 0.3,
        "precision": "fp32",
        "device": "cpu",
    }
    train(shards, tmp_path / "cut", **options)
    monkeypatch.setattr(trainer_module, "restrict_embeddings", lambda *_: nullcontext())
    train(shards, tmp_path / "full", **options)
    assert_same_weights(tmp_path / "cut", tmp_path / "full", 2e-5)
    name = "embeddings.word_embeddings.weight"
    moved = load_file(tmp_path / "cut/model.safetensors")[name] - load_file(Path(encoder, "model.safetensors"))[name]
    assert moved.abs().max() > 1e-4
