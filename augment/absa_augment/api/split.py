"""`split`: stratified train, dev and test splits that never divide a review."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from absa_augment.pipeline.grouping import assign_groups_to_splits, find_connected_rows
from absa_corpora.errors import InputError, format_option, require_choice
from absa_corpora.loading.corpus_frames import build_labelled_frame
from absa_corpora.loading.corpus_loader import load_labelled_corpus, resolve_corpus
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.schema.input_options import CorpusArgument
from absa_corpora.schema.records import Corpus
from absa_corpora.storage.output_directory import OutputDirectory
from absa_corpora.storage.tables import write_frame
from absa_corpora.utils.hashing import hash_sentence, hash_values
from absa_corpora.utils.logging import log_warnings, logger


def split(
    corpus: CorpusArgument,
    output: str | Path | None = None,
    *,
    dev_fraction: float = 0.1,
    test_fraction: float = 0.1,
    group_by: str | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> dict[str, pd.DataFrame]:
    """Split a corpus, stratified by label. Rows with the same sentence or review id stay in one split.

    Args:
        corpus: The labelled corpus.
        output: A directory for train.jsonl, dev.jsonl and test.jsonl.
        dev_fraction: The dev split's share of the rows.
        test_fraction: The test split's share of the rows.
        group_by: A column whose equal values must also stay in one split.
        seed: The same input and seed give the same splits.
        overwrite: Replace other splits in `output`.

    Returns:
        The DataFrame of each split with a share above 0, under "train", "dev" and "test".

    Raises:
        InputError: An argument is invalid, a split would be empty, or `output` holds other files.
    """
    if not (dev_fraction >= 0 and test_fraction >= 0 and 0 < dev_fraction + test_fraction < 1):
        options = " and ".join(map(format_option, ("dev_fraction", "test_fraction")))
        raise InputError(f"{options} are {dev_fraction} and {test_fraction}. Their sum must be above 0 and below 1.")
    source = resolve_corpus(corpus)
    check_output_paths([output or None], [source], are_directories=True)
    shares = {"train": 1 - dev_fraction - test_fraction, "dev": dev_fraction, "test": test_fraction}
    shares = {name: share for name, share in shares.items() if share}
    loaded = load_labelled_corpus(source, "train")
    log_warnings(loaded.notices)
    frame, keys = build_labelled_frame(loaded), [hash_sentence(text) for text, _ in loaded.iter_instances()]
    groups = find_connected_rows(
        [keys, [row.review_id for row in loaded.rows], *([_get_column(loaded, group_by)] if group_by else [])]
    )
    label_counts = frame.groupby([groups, frame.polarity.fillna("")]).size().unstack(fill_value=0).to_numpy()
    tie_breakers = [hash_values(seed, key) for key in pd.Series(keys).groupby(groups).min()]
    order = np.lexsort((tie_breakers, -label_counts.sum(1)))
    split_indices = assign_groups_to_splits(label_counts, order, np.array(list(shares.values())))[groups]
    splits = {name: frame[split_indices == index].reset_index(drop=True) for index, name in enumerate(shares)}
    for name, rows in splits.items():
        if rows.empty:
            raise InputError(
                f"{loaded.name}: its {len(label_counts)} groups of rows leave none for {name}. "
                f"Give more reviews, a larger share, or a finer {format_option('group_by')}."
            )
        if abs(len(rows) / len(frame) - shares[name]) > shares[name] / 2:
            logger.warning("The groups are large, so %s has %.0f%% of the rows.", name, 100 * len(rows) / len(frame))
    if output:
        inputs = [loaded.sha256, loaded.content_hash]
        job_parameters = {"input": inputs, "shares": shares, "group_by": group_by, "seed": seed}
        with OutputDirectory(Path(output), job_parameters, "train.jsonl", overwrite) as directory:
            if not directory.is_finished:
                for name, rows in splits.items():
                    write_frame(rows, directory.staging_directory / f"{name}.jsonl")
                directory.publish()
    return splits


def _get_column(corpus: Corpus, name: str) -> list[Any]:
    """Return the cells of the extra column `name`, or else of the first whose name differs only in case."""
    names = list(dict.fromkeys(each for row in corpus.rows for each in row.extra_columns))
    name = name if name in names else next((each for each in names if each.lower() == name.lower()), name)
    require_choice(f"{corpus.name}, {format_option('group_by')}", name, names)
    return [row.extra_columns.get(name) for row in corpus.rows]
