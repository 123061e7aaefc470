"""Validate shard rows that a user has filtered or edited in pandas."""

import pandas as pd
import pyarrow as pa

from absa_corpora.errors import InputError
from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.schema.records import POLARITIES
from absa_corpora.storage.shards import SHARD_SCHEMA
from absa_corpora.utils.logging import format_row_count, logger

_NULLABLE_COLUMNS = ["parent_view_id", "start", "end"]


def convert_shard_frame(frame: pd.DataFrame) -> pa.Table:
    """Return the shard columns of `frame` as a table with the shards' schema.

    Raises:
        InputError: A column is missing or has the wrong type, or a row breaks a rule of the format.
    """
    if missing := [name for name in SHARD_SCHEMA.names if name not in getattr(frame, "columns", ())]:
        raise InputError(f"frame has no column {missing[0]!r}. Give rows of pandas.read_parquet(shards).")
    try:
        table = pa.Table.from_pandas(frame[SHARD_SCHEMA.names], SHARD_SCHEMA, preserve_index=False)
    except (pa.ArrowException, ValueError, TypeError) as error:
        raise InputError(f"frame does not have the shards' column types: {error}") from None
    rows = table.to_pandas(types_mapper={pa.int32(): pd.Int32Dtype()}.get)
    for problem, is_invalid in _find_invalid_rows(rows).items():
        if is_invalid.any():
            index = frame.index[is_invalid.argmax()]
            raise InputError(f"frame has {format_row_count(is_invalid.sum())} {problem}, first at index {index}.")
    is_original = rows.op == ORIGINAL
    if not (is_original & (rows.split != "dev")).any():
        raise InputError(
            "frame has no train or test row whose op is 'original'. Keep the originals with their variants."
        )
    if orphan_count := (~rows.example_id.isin(rows.example_id[is_original])).sum():
        logger.warning("frame has %s with no original row. Training ignores those.", format_row_count(orphan_count))
    return table.replace_schema_metadata()


def _find_invalid_rows(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """Return a mask of the rows that break each rule, in the order in which to report them."""
    spans = rows[["text", "aspect", "start", "end"]].dropna()
    wrong_spans = [
        index for index, text, term, start, end in spans.itertuples() if start < 0 or text[start:end] != term
    ]
    is_test = rows.split == "test"
    return {
        "with a missing value": rows.drop(columns=_NULLABLE_COLUMNS).isna().any(axis=1),
        "whose polarity is not negative, neutral or positive": ~rows.polarity.isin(POLARITIES),
        "whose split is not train, dev or test": ~rows.split.isin(["train", "dev", "test"]),
        "of a probe (split 'test') among training rows": is_test & (not is_test.all()),
        "where text[start:end] is not the aspect": (rows.start.isna() != rows.end.isna())
        | rows.index.isin(wrong_spans),
        "with a repeated example_id and view_id": rows.duplicated(["example_id", "view_id"]),
        "whose source_text is in more than one split": rows.groupby("source_text").split.transform("nunique") > 1,
    }
