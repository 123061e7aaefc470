"""Read mentions in batches. Of each text only a hash and an excerpt are kept, so long reviews need no more memory."""

import csv
import json
from collections.abc import Callable, Iterator
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from absa_corpora.errors import InputError, format_option
from absa_corpora.readers.column_roles import get_default_role
from absa_corpora.schema.records import POLARITIES
from absa_corpora.storage.tables import CSV_ENCODING, check_table_suffix
from absa_corpora.utils.formulas import unescape_formula
from absa_corpora.validation.labels import CONFLICT

BATCH_SIZE = 4096
CONTEXT_LENGTH = 100  # characters on each side of a quoted aspect

_REQUIRED_COLUMNS = ["text", "aspect", "prediction"]
_NUMERIC_COLUMNS = ["start", "end", *(f"p_{polarity}" for polarity in POLARITIES)]
_ISO_DATE = r"^(\d{4}-(?:0[1-9]|1[0-2]))-[0-3]\d(?:[T ]\d\d:.*)?$"


def load_mentions(source: pd.DataFrame | Path, by: str | None) -> pd.DataFrame:
    """Return a row per mention. `polarity` indexes `POLARITIES`, or is -1. Equal `review` means the same review."""
    if isinstance(source, Path):
        check_table_suffix(source)
    name = source if isinstance(source, Path) else "mentions"
    try:
        batches = [_reduce_batch(batch, by) for batch in _iter_batches(source, lambda n: _select_columns(n, by))]
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (ValueError, TypeError, OSError, csv.Error, pa.ArrowException) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"{name} cannot be read ({cause}). Give mentions as absa-predict writes them.") from None
    batches = batches or [_reduce_batch(pd.DataFrame(columns=_REQUIRED_COLUMNS), by)]
    mentions = pd.concat(batches, ignore_index=True)
    mentions["group"] = pd.Categorical(mentions.group)
    mentions["aspect"] = pd.Categorical(mentions.aspect)
    # Without an id, the nth repeat of a span of one text belongs to the nth review with that text.
    anonymous = mentions.loc[mentions.id_hash == 0, ["text_hash", "aspect", "start", "group", "polarity"]]
    repeats = anonymous.sort_values(["group", "polarity"]).groupby(["text_hash", "aspect", "start"]).cumcount()
    text_keys = mentions.text_hash + repeats.reindex(mentions.index, fill_value=0).astype("uint64")
    mentions["review"] = pd.factorize(np.where(mentions.id_hash == 0, text_keys, mentions.id_hash))[0]
    return mentions


def _select_columns(names: list[Any], by: str | None) -> list[str]:
    listing = ", ".join(repr(str(name)[:30]) for name in names[:30])
    if missing := [name for name in _REQUIRED_COLUMNS if name not in names]:
        raise InputError(
            f"there is no column {' or '.join(map(repr, missing))} among {listing}. Give the output of absa-predict"
            + ", or rename the column of labels to 'prediction'" * (missing == ["prediction"])
            + "."
        )
    if by is not None and by not in names:
        raise InputError(f"there is no column {by!r} among {listing}. Correct {format_option('by')}.")
    used_names = (*_REQUIRED_COLUMNS, *_NUMERIC_COLUMNS, by)
    columns = [name for name in names if name in used_names or get_default_role(name) == "review"]
    if repeated := [name for name in columns if columns.count(name) > 1]:
        raise InputError(f"there are several columns named {repeated[0]!r}. Keep one.")
    return columns


def _iter_batches(
    source: pd.DataFrame | Path, select_columns: Callable[[list[Any]], list[str]]
) -> Iterator[pd.DataFrame]:
    if isinstance(source, pd.DataFrame):
        frame = source[select_columns(list(source.columns))]
        yield from (frame.iloc[start : start + BATCH_SIZE] for start in range(0, len(frame), BATCH_SIZE))
    elif source.suffix.lower() == ".parquet":
        with pa.parquet.ParquetFile(source, buffer_size=2**20, pre_buffer=False) as parquet:
            for batch in parquet.iter_batches(BATCH_SIZE, columns=select_columns(parquet.schema_arrow.names)):
                yield batch.to_pandas(integer_object_nulls=True, ignore_metadata=True)
    elif source.suffix.lower() == ".jsonl":
        with source.open(encoding="utf-8-sig") as file:
            columns = None
            for records in batched(map(json.loads, filter(str.strip, file)), BATCH_SIZE):
                columns = columns or select_columns(list(dict.fromkeys(key for record in records for key in record)))
                yield pd.DataFrame(list(records), columns=columns, dtype=object)
    else:
        with source.open(encoding=CSV_ENCODING, newline="") as file:
            names = list(map(unescape_formula, next(csv.reader(file), [])))
        columns = select_columns(names)
        with pa.csv.open_csv(
            source,
            pa.csv.ReadOptions(column_names=names, skip_rows_after_names=1, block_size=2**22),
            pa.csv.ParseOptions(newlines_in_values=True),
            pa.csv.ConvertOptions(include_columns=columns, column_types=dict.fromkeys(columns, pa.string())),
        ) as reader:
            yield from (_unescape_batch(batch.to_pandas()) for batch in reader)


def _unescape_batch(batch: pd.DataFrame) -> pd.DataFrame:
    unescaped = batch.copy()
    for name in batch:
        if (is_candidate := batch[name].str.startswith("'")).any():
            unescaped.loc[is_candidate, name] = batch[name][is_candidate].map(unescape_formula)
    for name in batch.columns.intersection(["start", "end"]):
        unescaped[name] = _parse_numbers(batch[name]) - (unescaped.text != batch.text)
    return unescaped


def _parse_numbers(column: pd.Series) -> np.ndarray:
    try:
        return np.asarray(column.mask(column.isna() | column.eq("")).astype("float64"))
    except (ValueError, TypeError) as error:
        raise InputError(f"column {column.name!r} must hold numbers ({error!s:.100}).") from None


def _reduce_batch(batch: pd.DataFrame, by: str | None) -> pd.DataFrame:
    def get_strings(name: str | None) -> pd.Series:
        column = batch[name] if name in batch else pd.Series("", index=batch.index)
        return column.astype("str").fillna("").reset_index(drop=True)

    labels = get_strings("prediction").str.strip().str.lower()
    polarities = pd.Index(POLARITIES).get_indexer(labels)
    if len(unknown := labels[(polarities < 0) & ~labels.isin(["", CONFLICT])]):
        raise InputError(f"column 'prediction' holds {unknown.iloc[0]!r:.50}. Use one of: {', '.join(POLARITIES)}.")
    starts, ends, *probabilities = (
        _parse_numbers(batch[name]) if name in batch else np.full(len(batch), np.nan) for name in _NUMERIC_COLUMNS
    )
    starts, ends = (np.nan_to_num(offsets, nan=-1).clip(-1, 2**31).astype("int64") for offsets in (starts, ends))
    texts = get_strings("text").tolist()
    excerpts = pd.DataFrame(
        map(_extract_excerpt, texts, starts.tolist(), ends.tolist()), columns=["excerpt", "mark_start", "mark_end"]
    )
    ids = get_strings(next((name for name in batch if get_default_role(name) == "review"), None))
    groups = get_strings(by).str.strip().str.replace(_ISO_DATE, r"\1", regex=True)
    return excerpts.astype({"excerpt": "str", "mark_start": "int16", "mark_end": "int16"}).assign(
        aspect=get_strings("aspect"),
        start=starts,
        polarity=polarities.astype("int8"),
        confidence=np.choose(polarities, probabilities, mode="clip"),
        group=groups.mask(groups == ""),
        text_hash=_hash_strings(texts),
        excerpt_hash=_hash_strings([" ".join(excerpt.casefold().split()) for excerpt in excerpts.excerpt.tolist()]),
        id_hash=_hash_strings(ids.tolist()) * (ids != "").to_numpy(),
    )


def _hash_strings(values: list[str]) -> np.ndarray:
    return np.asarray(pd.util.hash_array(np.array(values, dtype=object), categorize=False))


def _extract_excerpt(text: str, start: int, end: int) -> tuple[str, int, int]:
    """Return the text around a span, cut at spaces, and the span's offsets in it. Without a span they are equal."""
    if not 0 <= start < end <= len(text):
        start = end = 0
    end = min(end, start + CONTEXT_LENGTH)
    first = max(0, start - CONTEXT_LENGTH)
    last = end + 2 * CONTEXT_LENGTH - (start - first)
    prefix, suffix = "…" * (first > 0), "…" * (last < len(text))
    if prefix:
        first = max(first, text.find(" ", first, start) + 1)
    if suffix and (space := text.rfind(" ", last - CONTEXT_LENGTH // 2, last)) >= 0:
        last = space
    return prefix + text[first:last] + suffix, start - first + len(prefix), end - first + len(prefix)
