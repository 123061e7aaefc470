"""The package's public functions."""

from pathlib import Path
from typing import Any

import pandas as pd

from absa_corpora.loading.corpus_frames import build_labelled_frame
from absa_corpora.loading.corpus_loader import resolve_corpus
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.schema.input_options import CorpusArgument, Input
from absa_corpora.schema.records import Corpus
from absa_corpora.storage.manifest import Manifest
from absa_corpora.storage.shard_tables import write_shard_table
from absa_corpora.utils.logging import log_warnings
from absa_corpora.validation.shard_frames import convert_shard_frame


def read(corpus: CorpusArgument, part: str = "train", **options: Any) -> pd.DataFrame:
    """Read a corpus into a DataFrame.

    Args:
        corpus: A path, a name, a DataFrame, a Dataset or an `Input`.
        part: The split that a bare name or directory stands for.
        **options: The reading options of `Input`.

    Returns:
        One row per aspect, with the input's other columns. Every function that takes a corpus accepts the frame.

    Raises:
        InputError: The corpus does not exist, is ambiguous or has invalid rows.
        ExecutionError: A named corpus could not be downloaded.
    """
    loaded = read_corpus(Input(corpus, **options) if options else corpus, part)
    log_warnings(loaded.notices)
    return build_labelled_frame(loaded)


def read_corpus(corpus: CorpusArgument, part: str = "test") -> Corpus:
    """Read a corpus into records.

    Args:
        corpus: A path, a name, a DataFrame, a Dataset or an `Input`.
        part: The split that a bare name or directory stands for.

    Returns:
        The sentences and their aspects, in input order.

    Raises:
        InputError: The corpus does not exist, is ambiguous or has invalid rows.
        ExecutionError: A named corpus could not be downloaded.
    """
    return resolve_corpus(corpus).load(part)


def write_shards(frame: pd.DataFrame, output: str | Path, *, overwrite: bool = False) -> Manifest:
    """Write shard rows that were filtered or edited in pandas as a directory of shards.

    Args:
        frame: Rows of `pandas.read_parquet(shards)`, in any order. Other columns are not written.
        output: The directory to write.
        overwrite: Replace other shards in `output`.

    Returns:
        The manifest of `output`.

    Raises:
        InputError: A row is not valid in the shard format, or `output` holds other files.
    """
    check_output_paths([output], [], are_directories=True)
    return write_shard_table(convert_shard_frame(frame), Path(output), overwrite)
