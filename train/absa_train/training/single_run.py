"""Train one run, from a directory of shards to a run's directory."""

import math
from dataclasses import replace
from pathlib import Path

import torch

from absa_corpora.errors import InputError, format_option
from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.schema.records import POLARITIES
from absa_corpora.storage.output_directory import OutputDirectory, remove_path
from absa_corpora.storage.shards import read_shards
from absa_corpora.utils.hashing import hash_sentence, hash_values
from absa_corpora.utils.logging import logger
from absa_train.config.settings import DEFAULT_MODEL, Settings
from absa_train.data.sampler import ExampleSampler
from absa_train.modeling.calibration import fit_temperature
from absa_train.modeling.classifier import Classifier
from absa_train.modeling.encoder_loading import load_encoder
from absa_train.modeling.run import TAGGER_DIRECTORY, Run, is_run_intact, resolve_best_run
from absa_train.modeling.run_metadata import RUN_FILE
from absa_train.modeling.serialization import load_classifier
from absa_train.recipes import Recipe
from absa_train.recipes.registry import RecipeDefinition
from absa_train.runtime.device import Runtime, select_runtime, translate_runtime_errors
from absa_train.runtime.distributed import all_reduce_any, is_main_process, share_output_directory
from absa_train.training.epoch_loop import run_epochs
from absa_train.training.run_writer import hash_shards, write_trained_run
from absa_train.training.tagger_run import derive_tagger_settings, train_tagger
from absa_train.training.trainer import Trainer


def train_run(
    shards: Path,
    output: Path,
    definition: RecipeDefinition,
    settings: Settings,
    overwrite: bool = False,
    is_candidate: bool = False,
) -> Run:
    """Train, or resume an interrupted run of the same shards and settings. A finished run only gains a missing tagger.

    A grid's candidate gets no tagger, and counts as finished even if its weights were deleted.
    """
    runtime, initial_run = select_runtime(settings.device, settings.precision), None
    job_parameters = settings.describe_job() | {"shards": hash_shards(shards), "init": None} | definition.describe_job()
    if settings.init:
        initial_run = resolve_best_run(settings.init)
        job_parameters["init"] = hash_values(initial_run.metadata)
    extracts = _should_extract(shards, settings) and not is_candidate
    directory = OutputDirectory(output, job_parameters, RUN_FILE, overwrite, is_run_intact)
    devices = range(torch.cuda.device_count()) if runtime.device.type == "cuda" else []
    with share_output_directory(directory), torch.random.fork_rng(devices), translate_runtime_errors():
        is_pruned = directory.is_published and is_candidate and not Run.open(output).has_weights
        is_trained, staging_directory = directory.is_finished or is_pruned, directory.staging_directory
        if is_trained and not (extracts and _lacks_tagger(Run.open(output), settings)):
            logger.info("%s is already trained with these shards and settings.", output)
            return Run.open(output)
        if not (is_trained or all_reduce_any((staging_directory / RUN_FILE).exists())[0]):
            _train_classifier(shards, staging_directory, definition, settings, runtime, initial_run)
        tagger_settings = derive_tagger_settings(settings, initial_run)
        tagger_directory = staging_directory / f"_tagger-{hash_values(tagger_settings.describe_job())}"
        if extracts and not all_reduce_any((tagger_directory / RUN_FILE).exists())[0]:
            initial_tagger = initial_run.tagger if initial_run and not settings.extract_model else None
            train_tagger(shards, tagger_directory, tagger_settings, runtime, initial_tagger)
        if is_main_process():
            remove_path(staging_directory / TAGGER_DIRECTORY)
            if extracts:
                for temporary_path in list(tagger_directory.glob("_*")):
                    remove_path(temporary_path)
                tagger_directory.rename(staging_directory / TAGGER_DIRECTORY)
            directory.publish(keeps_previous=is_trained)
    return Run.open(output)


def create_trainer(
    shards: Path, recipe: Recipe, settings: Settings, runtime: Runtime, initial_run: Run | None = None
) -> Trainer:
    """Validate the data before the encoder loads, and then resolve the settings that depend on either."""
    sampler = ExampleSampler(shards, recipe, settings)
    labels = [POLARITIES[index] for index in sorted(set(sampler.index.polarity_indices[sampler.original_rows]))]
    if len(labels) < 2:
        raise InputError(f"{shards}: every training aspect is {labels[0]}. Give examples of at least two polarities.")
    torch.manual_seed(settings.seed)
    if initial_run:
        _check_initial_run(initial_run, settings, labels)
        model = load_classifier(initial_run, settings.dropout)
        settings = replace(settings, **{name: initial_run.settings[name] for name in ("model", "head", "max_tokens")})
    else:
        has_only_categories = sampler.index.categories and not sampler.index.has_spans
        name, head = settings.model or DEFAULT_MODEL, settings.head or ("pair" if has_only_categories else "span")
        model = Classifier(*load_encoder(name, settings.dropout), head, labels, settings.max_tokens, settings.dropout)
        settings = replace(settings, model=name, head=head)
    width, step_count = model.encoder.config.hidden_size, math.ceil(len(sampler) / settings.batch_size)
    settings = replace(
        settings,
        lr=settings.lr or (1e-4 if width <= 512 else 3e-5 if width <= 768 else 1e-5),
        select=settings.select or ("best" if settings.patience else recipe.select),
        epochs=settings.epochs or min(max(5, math.ceil(300 / step_count)), 20),
    )
    runtime = model.move_to(runtime)
    logger.info(
        "Training %s with %s (%s head) on %d aspects, with %d for dev, on %s.",
        *(settings.recipe, settings.model, settings.head, len(sampler), len(sampler.dev_rows), runtime),
    )
    return Trainer(model, sampler, recipe, settings, runtime)


def _train_classifier(
    shards: Path,
    directory: Path,
    definition: RecipeDefinition,
    settings: Settings,
    runtime: Runtime,
    initial_run: Run | None,
) -> None:
    torch.manual_seed(settings.seed)  # a user's recipe may draw random numbers
    trainer = create_trainer(shards, definition.build(settings), settings, runtime, initial_run)
    state = run_epochs(trainer, checkpoint_path := directory / "_checkpoint.safetensors")
    sampler, dev_outputs = trainer.sampler, trainer.infer_dev_set()
    assert isinstance(sampler, ExampleSampler)
    if is_main_process():
        keys = set(map(hash_sentence, sampler.index.iter_texts(sampler.original_rows)))
        keys |= initial_run.read_training_keys() if initial_run else set()
        metadata = definition.describe_job() | {
            "coverage": sampler.coverage,
            "categories": sorted({*sampler.index.categories, *(initial_run.categories if initial_run else ())}),
            "has_spans": sampler.index.has_spans,
            "temperature": fit_temperature(*dev_outputs) if dev_outputs else 1.0,
        }
        write_trained_run(directory, trainer, state, shards, keys, initial_run, **metadata)
        checkpoint_path.unlink(missing_ok=True)


def _should_extract(shards: Path, settings: Settings) -> bool:
    """By default, the default recipe trains a tagger on a corpus of terms. An explicit request is validated."""
    is_requested = settings.extract or (settings.extract is None and settings.extract_model)
    if not is_requested and (settings.extract is False or settings.recipe != Settings.recipe):
        return False
    tables = read_shards(shards, ["start"], split="train", ops=[ORIGINAL])
    has_spans = any(table["start"].null_count < len(table) for table in tables)
    if is_requested and not has_spans:
        raise InputError(f"{shards} has no training aspect with a span, which {format_option('extract')} needs.")
    if settings.extract_model:
        with torch.random.fork_rng([]):
            load_encoder(settings.extract_model, settings.dropout)  # to fail before the classifier is trained
    return has_spans


def _lacks_tagger(run: Run, settings: Settings) -> bool:
    """Whether a finished run has no intact tagger. Raise InputError if it has one of another encoder."""
    if (
        not (run.path / TAGGER_DIRECTORY / RUN_FILE).is_file()
        or not (tagger := run.tagger)
        or tagger.find_corrupt_file()
    ):
        return True
    if settings.extract_model not in (None, tagger.settings["model"]):
        raise InputError(
            f"{run.path} has a tagger of {tagger.settings['model']}, but {format_option('extract_model')} is "
            f"{settings.extract_model!r}. Use another directory, or set {format_option('overwrite', True)}."
        )
    return False


def _check_initial_run(run: Run, settings: Settings, labels: list[str]) -> None:
    option = format_option("init", str(run.path))
    for name in ("model", "head"):
        if getattr(settings, name) not in (None, run.settings[name]):
            raise InputError(f"{option} has {name}={run.settings[name]!r}. Omit {format_option(name)}.")
    if unknown_labels := set(labels) - set(run.metadata["labels"]):
        raise InputError(
            f"{option} has no class for {min(unknown_labels)}. For a new head, pass it as {format_option('model')}."
        )
