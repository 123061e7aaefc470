"""Build DataFrames from users' cells, and write them as Parquet, JSON Lines or CSV."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from absa_corpora.errors import require_choice
from absa_corpora.storage.atomic_writes import replace_atomically
from absa_corpora.utils.formulas import FORMULA_START

CSV_ENCODING = "utf-8-sig"  # Excel needs the byte-order mark


def check_table_suffix(path: Path) -> None:
    require_choice(f"The suffix of {path}", path.suffix.lower(), (".parquet", ".jsonl", ".csv"))


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    """Write `frame` in the format that the suffix of `path` names."""
    check_table_suffix(path)
    with replace_atomically(path) as temporary_path:
        if path.suffix.lower() == ".parquet":
            frame.to_parquet(temporary_path, compression="zstd", index=False)
        else:
            _write_text_frames([frame], temporary_path)


def concatenate_parquet_files(paths: Sequence[Path], output: Path) -> None:
    """Write the rows of `paths`, one file at a time, as `write_frame` does. A column of mixed types becomes text."""
    fields_by_name = defaultdict[str, list[pa.Field]](list)
    for field in (field for path in paths for field in pq.read_schema(path)):
        fields_by_name[field.name].append(field)
    schema = pa.schema(map(_unify_fields, fields_by_name.values()))
    schema = schema.with_metadata(
        pa.Table.from_pandas(_convert_to_pandas(schema.empty_table()), preserve_index=False).schema.metadata
    )
    tables = (_conform_table(pq.read_table(path), schema) for path in paths)
    with replace_atomically(output) as temporary_path:
        if output.suffix.lower() == ".parquet":
            with pq.ParquetWriter(temporary_path, schema, compression="zstd") as writer:
                for table in tables:
                    writer.write_table(table)
        else:
            _write_text_frames(map(_convert_to_pandas, tables), temporary_path)


def format_csv(frame: pd.DataFrame, header: bool = True) -> str:
    """Return CSV with an apostrophe before each cell that a spreadsheet would evaluate. Offsets count it."""
    escaped = frame.copy()
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        escaped[name] = frame[name].astype("string[python]").str.replace(FORMULA_START, "'", regex=True)
    for name in frame.select_dtypes("number").columns.intersection(["start", "end"]):
        escaped[name] += (escaped.text.astype("string").str.len() > frame.text.astype("string").str.len()).fillna(False)
    escaped.columns = escaped.columns.astype("string[python]").str.replace(FORMULA_START, "'", regex=True)
    return str(escaped.to_csv(index=False, header=header, lineterminator="\r\n"))


def build_frame(records: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """Return a row per record. Integers stay integers beside missing cells, and a column of mixed types is text."""
    names = dict.fromkeys(name for record in records for name in record)
    columns = {_format_cell(name): _build_column([record.get(name) for record in records]) for name in names}
    return pd.DataFrame(columns, index=range(len(records)))


def append_columns(frame: pd.DataFrame, extra_columns: pd.DataFrame) -> pd.DataFrame:
    """Add `extra_columns` to `frame` in place. A name that `frame` already has gets the prefix `input_`."""
    for name in extra_columns:
        unique_name = name
        while unique_name.lower() in frame.columns or (unique_name != name and unique_name in extra_columns):
            unique_name = f"input_{unique_name}"
        frame[unique_name] = extra_columns[name]
    return frame


def _write_text_frames(frames: Iterable[pd.DataFrame], path: Path) -> None:
    is_csv = path.suffix.lower() == ".csv"
    with path.open("w", encoding=CSV_ENCODING if is_csv else "utf-8", newline="") as file:
        for index, frame in enumerate(frames):
            if is_csv:
                file.write(format_csv(frame, header=not index))
            elif len(frame):
                frame.to_json(
                    file, orient="records", lines=True, date_format="iso", double_precision=15, force_ascii=False
                )


def _unify_fields(fields: list[pa.Field]) -> pa.Field:
    try:
        return pa.unify_schemas([pa.schema([field]) for field in fields], promote_options="permissive")[0]
    except pa.ArrowException:
        return pa.field(fields[0].name, pa.large_string())


def _conform_table(table: pa.Table, schema: pa.Schema) -> pa.Table:
    columns = []
    for field in schema:
        column = table[field.name] if field.name in table.column_names else pa.nulls(len(table))
        is_text = pa.types.is_large_string(field.type) and column.type not in (field.type, pa.null())
        columns.append(_convert_to_text(column.to_pylist()) if is_text else column)
    return pa.table(columns, names=schema.names).cast(schema, safe=False)


def _convert_to_pandas(data: Any) -> Any:
    return data.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}.get)


def _convert_to_text(values: list[Any]) -> pa.Array:
    return pa.array([None if value is None else _format_cell(value) for value in values], pa.string())


def _build_column(values: list[Any]) -> Any:
    try:
        array = pa.array(values)
    except (pa.ArrowException, ValueError, OverflowError):
        array = _convert_to_text(values)
    return _convert_to_pandas(array)


def _format_cell(value: Any) -> str:
    text = json.dumps(value, default=str) if isinstance(value, list | dict) else str(value)
    return text.encode(errors="backslashreplace").decode()
