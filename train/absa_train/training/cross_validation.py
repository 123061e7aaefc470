"""Out-of-fold predictions for a labelled corpus."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from absa_corpora.errors import InputError, format_option
from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.schema.records import POLARITIES, Aspect
from absa_corpora.storage.atomic_writes import replace_atomically
from absa_corpora.storage.output_directory import remove_path
from absa_corpora.storage.shard_tables import write_shard_table
from absa_corpora.storage.shards import SHARD_SCHEMA, build_table
from absa_corpora.utils.hashing import hash_sentence, hash_values
from absa_corpora.utils.logging import logger
from absa_train.config.settings import Settings
from absa_train.prediction.predictor import Predictor
from absa_train.recipes.registry import resolve_recipe
from absa_train.training.single_run import train_run


def predict_out_of_fold(
    instances: Sequence[tuple[str, Aspect]], fold_count: int, settings: Settings, work_directory: Path
) -> np.ndarray:
    """Return [instances, 3]: each one's probabilities from a model that was not trained on its sentence.

    A fold's result is saved in `work_directory`, and is reused if it is there.
    """
    keys = [hash_values(settings.seed, hash_sentence(text)) for text, _ in instances]
    sentence_indices = np.unique(keys, return_inverse=True)[1]
    if sentence_indices.max() + 1 < fold_count:
        raise InputError(f"{format_option('folds')} is {fold_count}, which is more than the number of sentences.")
    probabilities = np.zeros((len(instances), len(POLARITIES)))
    for fold in range(fold_count):
        is_held_out, result_path = sentence_indices % fold_count == fold, work_directory / f"fold-{fold}.npy"
        if not result_path.exists():
            logger.info("Fold %d of %d.", fold + 1, fold_count)
            shards, run_directory = work_directory / f"shards-{fold}", work_directory / f"run-{fold}"
            _write_fold(shards, instances, is_held_out)
            predictor = Predictor(
                train_run(shards, run_directory, resolve_recipe(settings.recipe), settings),
                device=settings.device,
                precision=settings.precision,
            )
            with replace_atomically(result_path) as temporary_path:
                np.save(temporary_path, predictor.compute_probabilities(compress(instances, is_held_out)))
            remove_path(run_directory)
        probabilities[is_held_out] = np.load(result_path)
    return probabilities


def _write_fold(directory: Path, instances: Sequence[tuple[str, Aspect]], is_held_out: np.ndarray) -> None:
    """The held-out rows are the dev set, which fits the temperature and does not select the epoch."""
    rows = []
    for (text, aspect), is_dev in zip(instances, is_held_out, strict=True):
        ids, split = (aspect.example_id, hash_values(text), hash_values(text), None), "dev" if is_dev else "train"
        span = aspect.term, aspect.start, aspect.end
        rows.append((*ids, split, ORIGINAL, 0, text, *span, aspect.polarity, text, aspect.polarity, (), ()))
    write_shard_table(build_table(rows, SHARD_SCHEMA), directory, overwrite=False)
