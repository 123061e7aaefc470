"""Train a run's tagger: a second encoder that classifies words, trained by the same loop."""

import math
from dataclasses import replace
from pathlib import Path

import torch

from absa_corpora.storage.manifest import read_manifest
from absa_corpora.utils.hashing import hash_sentence
from absa_corpora.utils.logging import logger
from absa_inference.extraction.tags import TAGS
from absa_train.config.settings import DEFAULT_MODEL, Settings
from absa_train.data.word_sampler import WordSampler
from absa_train.modeling.classifier import Classifier
from absa_train.modeling.encoder_loading import load_encoder
from absa_train.modeling.run import Run
from absa_train.modeling.serialization import load_classifier
from absa_train.recipes import built_in
from absa_train.runtime.device import Runtime
from absa_train.runtime.distributed import is_main_process
from absa_train.training.epoch_loop import run_epochs
from absa_train.training.run_writer import write_trained_run
from absa_train.training.trainer import Trainer

_SEGMENTS_PER_BATCH, _MIN_EPOCH_COUNT, _MAX_EPOCH_COUNT, _MIN_STEP_COUNT = 16, 4, 20, 400


def derive_tagger_settings(settings: Settings, initial_run: Run | None) -> Settings:
    """Return the settings of the tagger that belongs to a run. It keeps only those that are not tuned for polarity."""
    names = "epochs", "seed", "fraction", "max_tokens", "device", "precision", "compile", "cuda_graphs"
    model = settings.extract_model or (str(initial_run.path) if initial_run else settings.model or DEFAULT_MODEL)
    inherited = {name: getattr(settings, name) for name in names}
    return Settings(recipe="baseline", model=model, head="span", select="last", **inherited)


def train_tagger(
    shards: Path, directory: Path, settings: Settings, runtime: Runtime, initial_tagger: Run | None
) -> None:
    """Write a tagger to `directory`, in the layout of a run, resuming from a checkpoint there if one exists."""
    if "unlabelled" not in read_manifest(shards):
        logger.warning(
            "%s has no record of sentences with no aspect, so the tagger will find too many aspects.", shards
        )
    sampler = WordSampler(shards, settings)
    torch.manual_seed(settings.seed)
    if initial_tagger:
        model = load_classifier(initial_tagger, settings.dropout)
    else:
        encoder, tokenizer = load_encoder(str(settings.model), settings.dropout)
        model = Classifier(encoder, tokenizer, "span", TAGS, settings.max_tokens, settings.dropout)
    batch_size = math.ceil(_SEGMENTS_PER_BATCH * len(sampler) / sampler.segment_count)
    width, epoch_count = model.encoder.config.hidden_size, math.ceil(_MIN_STEP_COUNT * batch_size / len(sampler))
    settings = replace(
        settings,
        batch_size=batch_size,
        lr=2e-4 if width <= 512 else 5e-5 if width <= 768 else 2e-5,
        epochs=settings.epochs or min(max(epoch_count, _MIN_EPOCH_COUNT), _MAX_EPOCH_COUNT),
    )
    logger.info("Training the tagger with %s on %d sentences.", settings.model, sampler.segment_count)
    trainer = Trainer(model, sampler, built_in.baseline(settings), settings, model.move_to(runtime))
    state = run_epochs(trainer, checkpoint_path := directory / "_checkpoint.safetensors")
    if is_main_process():
        keys = {*map(hash_sentence, sampler.texts), *(initial_tagger.read_training_keys() if initial_tagger else ())}
        write_trained_run(directory, trainer, state, shards, keys, initial_tagger, label_rate=sampler.label_rate)
        checkpoint_path.unlink(missing_ok=True)
