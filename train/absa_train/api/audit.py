"""`absa-audit`."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from absa_corpora.errors import InputError, format_option
from absa_corpora.loading.corpus_frames import build_aspect_frame
from absa_corpora.loading.corpus_loader import load_labelled_corpus, resolve_corpus
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.schema.input_options import CorpusArgument
from absa_corpora.schema.records import POLARITIES
from absa_corpora.storage.output_directory import OutputDirectory
from absa_corpora.storage.tables import append_columns, build_frame, check_table_suffix, write_frame
from absa_corpora.utils.logging import log_warnings
from absa_train.config.settings import Settings
from absa_train.prediction.predictor import select_labels
from absa_train.training.cross_validation import predict_out_of_fold


def audit(corpus: CorpusArgument, output: str | Path | None = None, *, folds: int = 5, **options: Any) -> pd.DataFrame:
    """Rank a corpus's labels by how improbable they are to models that were not trained on their sentences.

    Args:
        corpus: The labelled corpus. A bare name or directory stands for its train split.
        output: A .csv, .jsonl or .parquet file for the result. With it, an interrupted call is resumed.
        folds: The number of `baseline` runs, each of which holds out one fold.
        **options: Settings of those runs, such as `model` and `epochs`. See docs/training.md.

    Returns:
        One row per labelled aspect, most suspect first: its label, the prediction, `p_label`, its location in the
        input, and its other columns.

    Raises:
        InputError: The corpus or a setting is invalid, or `output` would overwrite an input.
        ExecutionError: The device ran out of memory.
    """
    if folds < 2:
        raise InputError(f"{format_option('folds')} is {folds}. Give 2 or more.")
    source, settings = resolve_corpus(corpus), replace(Settings(**options), recipe="baseline", select="last")
    check_output_paths([output], [source, settings.model])
    if output:
        check_table_suffix(Path(output))
    loaded = load_labelled_corpus(source, "train")
    log_warnings(loaded.notices)
    rows, instances = (
        [row for row, aspect in loaded.iter_aspect_rows() if aspect.polarity],
        loaded.list_labelled_instances(),
    )
    job_parameters = {"input": loaded.content_hash, "folds": folds, "settings": settings.describe_job()}
    with tempfile.TemporaryDirectory() as temporary_directory:
        path = Path(output).with_name(f"_{Path(output).name}.partial") if output else Path(temporary_directory, "folds")
        with OutputDirectory(path, job_parameters, "", overwrite=True) as directory:
            probabilities = predict_out_of_fold(instances, folds, settings, directory.staging_directory)
            frame, labels = build_aspect_frame(instances), [str(aspect.polarity) for _, aspect in instances]
            frame["polarity"], frame["prediction"] = labels, pd.Series(select_labels(probabilities), dtype="str")
            frame["p_label"] = probabilities[np.arange(len(labels)), list(map(POLARITIES.index, labels))]
            frame["location"] = [str(row.source_location) for row in rows]
            frame = append_columns(frame, build_frame([row.get_passthrough_columns() for row in rows]))
            frame = frame.sort_values("p_label", kind="stable", ignore_index=True)
            if output:
                write_frame(frame, Path(output))
            shutil.rmtree(directory.staging_directory)
    return frame
