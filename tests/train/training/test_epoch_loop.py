import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from absa_train import train
from absa_train.training import epoch_loop
from absa_train.training.trainer import Trainer
from support.runs import assert_same_weights


def test_signals_save_and_the_run_ends_as_if_uninterrupted(tmp_path, shards, encoder):
    def build_command(name, *more):
        options = ["--model", encoder, "--epochs", "4", "--fraction", "0.5", "--batch-size", "8", "--device", "cpu"]
        return [Path(sys.executable).with_name("absa-train"), shards, "-o", tmp_path / name, *options, *more]

    subprocess.run(build_command("uninterrupted"), check=True)
    for number, kind in enumerate([signal.SIGTERM, signal.SIGINT], 1):
        with subprocess.Popen(build_command("resumed"), stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if line.startswith(f"Epoch {number} "))
            process.send_signal(kind)
            assert "Stopped, and saved" in process.stderr.read()
        assert process.returncode != 0 and not (tmp_path / "resumed/run.json").exists()
    assert (
        "lr=0.001 was requested"
        in subprocess.run(build_command("resumed", "--lr", "1e-3"), capture_output=True, text=True).stderr
    )
    assert "Resuming from epoch 3" in subprocess.run(build_command("resumed"), capture_output=True, text=True).stderr
    assert_same_weights(tmp_path / "uninterrupted", tmp_path / "resumed")


def test_a_crash_in_mid_epoch_loses_only_the_steps_since_the_checkpoint(tmp_path, shards, encoder, monkeypatch):
    options = {"model": encoder, "recipe": "clean", "epochs": 3, "fraction": 0.4, "batch_size": 16, "device": "cpu"}
    state = torch.get_rng_state()
    (complete,) = train(shards, tmp_path / "uninterrupted", **options)
    assert torch.equal(state, torch.get_rng_state())
    train_batch, calls = Trainer.train_batch, []

    def crash_once(*arguments):
        calls.append(None)
        if len(calls) == 7:
            raise MemoryError
        return train_batch(*arguments)

    monkeypatch.setattr(Trainer, "train_batch", crash_once)
    monkeypatch.setattr(epoch_loop, "CHECKPOINT_INTERVAL_SECONDS", 0)
    with pytest.raises(MemoryError):
        train(shards, tmp_path / "resumed", **options)
    (resumed,) = train(shards, tmp_path / "resumed", **options)
    assert len(calls) == 3 * -(-complete.metadata["examples"] // 16) + 1
    assert_same_weights(complete.path, resumed.path)
    assert [record["loss"] for record in resumed.read_metrics()] == [
        record["loss"] for record in complete.read_metrics()
    ]


def test_patience_stops_early(tmp_path, shards, encoder, monkeypatch):
    predicted_classes = iter([0, 1, 1, 1, 1])
    monkeypatch.setattr(
        "absa_train.modeling.classifier.Classifier.infer_logits",
        lambda _, __, rows, *___: torch.eye(3)[[next(predicted_classes)] * len(rows)],
    )
    (run,) = train(shards, tmp_path, model=encoder, recipe="baseline", epochs=5, patience=2, fraction=0.1)
    assert (run.metadata["epoch"], len(run.read_metrics())) == (1, 3)
