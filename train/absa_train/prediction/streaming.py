"""Predict from a corpus of any size to a file, in batches that an interrupted job keeps."""

import hashlib
import json
import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from absa_corpora.loading.corpus_source import CorpusSource
from absa_corpora.schema.records import Aspect
from absa_corpora.storage.atomic_writes import write_text
from absa_corpora.storage.output_directory import OutputDirectory
from absa_corpora.storage.tables import concatenate_parquet_files, write_frame
from absa_corpora.utils.logging import log_warnings, logger
from absa_corpora.utils.progress import track_progress
from absa_train.prediction.inputs import batch_entries, format_notices
from absa_train.prediction.predictor import Predictor


def write_predictions(predictor: Predictor, source: CorpusSource, output: Path) -> int:
    """Write the predictions for a source from `configure_source`, and return their number.

    A first pass validates and hashes every row, so invalid input fails before the model runs.
    """
    corpus, input_hash, entry_count = source.open("test"), hashlib.blake2b(), 0
    for row, aspect in corpus.iter_entries():
        input_hash.update(ascii((row.text, row.is_raw, aspect, row.extra_columns)).encode())
        entry_count += 1
    models = [run.metadata for run in (predictor.run, predictor.run.tagger) if run]
    job_parameters = {"input": input_hash.hexdigest(), "models": models, "runtime": str(predictor.runtime)}
    with (
        OutputDirectory(output.with_name(f"_{output.name}.partial"), job_parameters, output.name, True) as directory,
        closing(sqlite3.connect("")) as database,
        track_progress("Predicting", entry_count) as advance,
    ):
        database.execute("CREATE TABLE repeats (key PRIMARY KEY, last_index) WITHOUT ROWID")
        if finished_count := len(list(directory.staging_directory.glob("part-*.json"))):
            logger.info("Resuming after %d finished batches.", finished_count)
        counts, paths = Counter[str](), []
        for index, batch in enumerate(batch_entries(source.open("test").iter_entries())):
            paths.append(path := directory.staging_directory / f"part-{index}.parquet")
            if (result_path := path.with_suffix(".json")).exists():
                batch_counts, keys = json.loads(result_path.read_bytes())
                list(_assign_repeat_indices(database, (Aspect("", key=key) for key in keys)))
            else:
                entries = predictor.find_aspects(batch, batch_counts := Counter())
                aspects = list(_assign_repeat_indices(database, (aspect for _, aspect in entries)))
                entries = [(row, aspect) for (row, _), aspect in zip(entries, aspects, strict=True)]
                write_frame(predictor.predict_entries(entries, batch_counts), path)
                write_text(result_path, json.dumps([batch_counts, [aspect.key for aspect in aspects]]))
            counts.update(batch_counts)
            advance(len(batch))
        if paths:
            concatenate_parquet_files(paths, output)
        else:
            write_frame(predictor.predict_entries([], counts), output)
        shutil.rmtree(directory.staging_directory)
    log_warnings([*corpus.notices, *format_notices(corpus.name, counts)])
    return counts["aspects"]


def _assign_repeat_indices(database: sqlite3.Connection, aspects: Iterable[Aspect]) -> Iterator[Aspect]:
    """As `assign_repeat_indices`, with the counts on disk."""
    query = (
        "INSERT INTO repeats VALUES (?, 0) ON CONFLICT DO UPDATE SET last_index = last_index + 1 RETURNING last_index"
    )
    return (aspect._replace(repeat_index=database.execute(query, [aspect.key]).fetchone()[0]) for aspect in aspects)
