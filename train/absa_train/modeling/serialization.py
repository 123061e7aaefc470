"""Write a run's files, and load its model."""

import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from absa_corpora.errors import InputError
from absa_corpora.storage.versioned_json import write_versioned_json
from absa_corpora.utils.hashing import hash_file
from absa_train.modeling.classifier import Classifier
from absa_train.modeling.encoder_loading import load_encoder, silence_transformers
from absa_train.modeling.run import HEAD_FILE, METRICS_FILE, TRAINING_KEYS_FILE, Run
from absa_train.modeling.run_metadata import RUN_FILE, EpochMetrics


def load_classifier(run: Run, dropout: float = 0.0) -> Classifier:
    """Only safetensors are read, and no code in the run's directory is executed."""
    if not run.has_weights:
        raise InputError(f"{run.path} has no weights: a grid keeps only its winners'. Give the grid's directory.")
    if name := run.find_corrupt_file():
        raise InputError(f"{run.path / name} is missing or has changed since training. Copy the run again.")
    try:
        with torch.random.fork_rng([]):
            encoder, tokenizer = load_encoder(str(run.path), dropout, use_safetensors=True)
            head, max_tokens = run.settings["head"], run.settings["max_tokens"]
            model = Classifier(encoder, tokenizer, head, run.metadata["labels"], max_tokens, dropout)
        model.head.load_state_dict(load_file(run.path / HEAD_FILE))
    except (SafetensorError, KeyError):
        raise InputError(f"{run.path}: the weights are corrupt. Copy the directory again.") from None
    return model.eval()


def write_run(
    directory: Path,
    model: Classifier,
    metadata: Mapping[str, Any],
    metrics: list[EpochMetrics],
    training_keys: Iterable[str],
) -> None:
    """The encoder and tokenizer are in Hugging Face's layout, so `AutoModel.from_pretrained(directory)` opens them."""
    with silence_transformers():
        model.encoder.save_pretrained(directory)
        model.tokenizer.save_pretrained(directory)
    save_file(model.head.state_dict(), directory / HEAD_FILE)
    model_files = sorted(path for path in directory.iterdir() if path.suffix in (".json", ".safetensors"))
    checksums = {
        path.name: hash_file(path) for path in model_files if path.name[0] not in "_." and path.name != RUN_FILE
    }
    (directory / TRAINING_KEYS_FILE).write_text("\n".join(sorted(training_keys)), "utf-8")
    (directory / METRICS_FILE).write_text("".join(json.dumps(record) + "\n" for record in metrics), "utf-8")
    for path in directory.glob("*.safetensors"):  # safetensors writes mode 600, whatever the umask
        shutil.copymode(directory / METRICS_FILE, path)
    write_versioned_json(directory / RUN_FILE, {**metadata, "sha256": checksums})
