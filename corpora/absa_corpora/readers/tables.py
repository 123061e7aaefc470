"""Tables with typed columns: Parquet files, pandas DataFrames and Hugging Face Datasets."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from absa_corpora.errors import InputError
from absa_corpora.readers.columns import RowBuilder
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row, SourceLocation

_BATCH_SIZE = 4096


def read_parquet(path: Path, options: Input) -> Iterator[Row]:
    try:
        with pq.ParquetFile(path, buffer_size=2**20) as file:
            batches = ([column.to_pylist() for column in batch.columns] for batch in file.iter_batches(_BATCH_SIZE))
            yield from _convert_batches(RowBuilder(path, file.schema_arrow.names, options), batches)
    except (pa.ArrowException, OSError, UnicodeError, OverflowError):
        raise InputError(f"{path}: not a valid Parquet file. Write or copy it again.") from None


def read_table(name: str, table: Any, options: Input) -> Iterator[Row]:
    """Read a DataFrame, a list of dicts or texts, a dict of lists, or a Dataset, with its ClassLabel names."""
    if hasattr(table, "features"):
        class_names = {key: getattr(feature, "names", None) for key, feature in table.features.items()}
        batches: Iterable[list[list[Any]]] = (
            [_decode_classes(batch[key], names) for key, names in class_names.items()]
            for batch in table.with_format(None).iter(_BATCH_SIZE)
        )
        return _convert_batches(RowBuilder(name, list(table.features), options), batches)
    if isinstance(table, pd.Series) or (isinstance(table, list | tuple) and any(isinstance(c, str) for c in table)):
        table = {"text": list(table)}
    if not isinstance(table, pd.DataFrame | list | Mapping):
        raise InputError(f"{name} is not a corpus. Give a path, a name, a DataFrame or a Dataset.")
    frame = pd.DataFrame(table)
    chunks = (frame.iloc[first : first + _BATCH_SIZE].astype(object) for first in range(0, len(frame), _BATCH_SIZE))
    batches = ([column.tolist() for _, column in chunk.where(chunk.notna(), None).items()] for chunk in chunks)
    return _convert_batches(RowBuilder(name, list(frame.columns), options), batches)


def _decode_classes(values: list[Any], names: list[str] | None) -> list[Any]:
    return values if names is None else [None if value is None or value < 0 else names[value] for value in values]


def _convert_batches(builder: RowBuilder, batches: Iterable[list[list[Any]]]) -> Iterator[Row]:
    """Each batch is a list of columns. As in pandas, rows count from 0, and NaN is an empty cell."""
    records = (record for batch in batches for record in zip(*batch, strict=True))
    for index, record in enumerate(records):
        cells = [None if isinstance(cell, float) and cell != cell else cell for cell in record]
        if any(cell is not None for cell in cells):
            yield builder.build_row(SourceLocation("row", index), cells)
