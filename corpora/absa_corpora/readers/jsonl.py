"""JSON Lines, and JSON: a list of objects, an object of columns as pandas writes it, or ARTS's layout."""

import json
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TextIO

from absa_corpora.errors import InputError
from absa_corpora.readers import arts
from absa_corpora.readers.column_roles import HeaderError, get_default_role, score_header
from absa_corpora.readers.columns import RowBuilder
from absa_corpora.readers.text import MAX_LINE_LENGTH
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row, SourceLocation

_MAX_DOCUMENT_BYTES = 2**28
_DECODER = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else name)  # pandas' empty cell
_LONG_LINE_ERROR = "the line has over a million characters. Split its text."

_Value = tuple[SourceLocation, Any]  # a decoded JSON value, or a finished `Row`


def read_rows(path: Path, options: Input) -> Iterator[Row]:
    """Each object is read by its own keys. Invalid keys raise in the first object, and reject any later one."""
    get_builder = lru_cache(256)(lambda keys: RowBuilder(path, keys, options))
    for index, (location, value) in enumerate(_parse_file(path, options)):
        if isinstance(value, Row):
            yield value
        elif not isinstance(value, dict):
            message = f"{value!r:.40} is not an object. Give one with text, aspect and polarity."
            yield Row(location, None, error_message=message)
        else:
            try:
                yield get_builder(tuple(value)).build_row(location, list(value.values()))
            except HeaderError as error:
                if not index:
                    raise HeaderError(f"{path}, {location}", error.reason) from None
                yield Row(location, None, extra_columns=value, error_message=error.reason)


def _parse_file(path: Path, options: Input) -> Iterator[_Value]:
    with path.open("rb") as binary_file:
        encoding = json.detect_encoding(binary_file.read(4))
    try:
        with path.open(encoding=encoding) as file:
            _, first_value = next(_parse_lines(file), (None, None))
            is_json_lines = isinstance(first_value, dict) and not _unwrap_records(first_value, options)
            file.seek(0)
            yield from _parse_lines(file) if is_json_lines else _parse_document(path, file, options)
    except UnicodeError:
        raise InputError(f"{path}: the text is not UTF-8, which JSON must be. Save the file as UTF-8.") from None


def _parse_lines(file: TextIO) -> Iterator[_Value]:
    for line_number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH), ""), 1):
        location = SourceLocation("line", line_number)
        if len(line) == MAX_LINE_LENGTH and not line.endswith("\n"):
            yield location, Row(location, line[:200], error_message=_LONG_LINE_ERROR)
            while len(line) == MAX_LINE_LENGTH and not line.endswith("\n"):
                line = file.readline(MAX_LINE_LENGTH)
        elif line := line.strip().lstrip("\ufeff"):
            try:
                yield location, _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                yield location, Row(location, line, error_message=_describe_error(error))


def _parse_document(path: Path, file: TextIO, options: Input) -> Iterator[_Value]:
    """Parse one value, or several that each span lines."""
    if path.stat().st_size > _MAX_DOCUMENT_BYTES:
        raise InputError(f"{path}: one JSON value may have 256 MB. Write JSON Lines, with one object on each line.")
    text, position, line_number = file.read(), 0, 1
    while (start := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        line_number += text.count("\n", position, start)
        try:
            value, position = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {getattr(error, 'lineno', line_number)}: {_describe_error(error)}"
            ) from None
        records = value if isinstance(value, list) else isinstance(value, dict) and _unwrap_records(value, options)
        if isinstance(records, dict):
            yield from ((row.source_location, row) for row in arts.convert_entries(records))
        elif isinstance(records, list) and (records or records is value):
            yield from ((SourceLocation("item", number), record) for number, record in enumerate(records, 1))
        else:
            yield SourceLocation("line", line_number), value
        line_number += text.count("\n", start, position)


def _unwrap_records(value: dict[str, Any], options: Input) -> list[Any] | dict[str, Any]:
    """Return the records in a container object, as a list or as ARTS's entries by key. A single record gives []."""
    member_types, has_roles = set(map(type, value.values())), score_header(list(value)[:100], options)[0] > 0
    if member_types == {dict} and not has_roles:
        return value
    if member_types in ({dict}, {list}) and has_roles and len(value) > 1:
        columns = {name: cells if isinstance(cells, dict) else dict(enumerate(cells)) for name, cells in value.items()}
        keys = dict.fromkeys(key for column in columns.values() for key in column)
        return [{name: column.get(key) for name, column in columns.items()} for key in keys]
    lists = [member for member in value.values() if isinstance(member, list) and member and isinstance(member[0], dict)]
    if len(lists) != 1 or (has_roles and len(value) > 1):
        return []
    # An object that holds the text which its first item quotes is one annotated review, not a list of reviews.
    quotes = [cell for key, cell in lists[0][0].items() if get_default_role(key) == "text" and isinstance(cell, str)]
    is_review = quotes and any(isinstance(cell, str) and quotes[0] in cell for cell in value.values())
    return [] if is_review else lists[0]


def _describe_error(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply. Use flat objects."
    return f"not valid JSON ({getattr(error, 'msg', 'a number is too long')}). Correct the line."
