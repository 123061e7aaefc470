"""Detect a file's format from its first bytes and its suffix."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from absa_corpora.errors import InputError
from absa_corpora.readers import aste, delimited, excel, jsonl, semeval, tables, three_lines
from absa_corpora.readers.text import describe_encoding
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row

Reader = Callable[[Path, Input], Iterator[Row]]

_READER_BY_MAGIC_NUMBER: dict[bytes, Reader] = {
    b"PAR1": tables.read_parquet,
    b"PK\x03\x04": excel.read_rows,
    b"\xd0\xcf\x11\xe0": excel.read_rows,
}
_READER_BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), jsonl.read_rows),
    **dict.fromkeys((".csv", ".tsv"), delimited.read_rows),
    ".xml": semeval.read_rows,
    ".parquet": tables.read_parquet,
}
_READER_BY_PATTERN: dict[bytes, Reader] = {
    rb"\A[^!-~]*<[?!A-Za-z]": semeval.read_rows,
    rb'\A[^!-~]*(\[\s*)?\{\s*"': jsonl.read_rows,
    rb"####\[": aste.read_rows,
    rb"\$T\$": three_lines.read_rows,
}
_FORMAT_NAMES: dict[Reader, str] = {
    tables.read_parquet: "Parquet",
    excel.read_rows: "workbook",
    jsonl.read_rows: "JSON",
    delimited.read_rows: "CSV or TSV",
    aste.read_rows: "ASTE triplets",
    three_lines.read_rows: "three lines with $T$",
}


class FileFormat(NamedTuple):
    name: str
    encoding: str


def detect_reader(path: Path) -> Reader:
    with path.open("rb") as file:
        prefix = file.read(8192)
    if reader := _READER_BY_MAGIC_NUMBER.get(prefix[:4]):
        return reader
    if prefix.startswith((b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")):
        raise InputError(f"{path}: the file is compressed. Decompress it.")
    matches = (
        reader for pattern, reader in _READER_BY_PATTERN.items() if re.search(pattern, prefix.replace(b"\0", b""))
    )
    return _READER_BY_SUFFIX.get(path.suffix.lower()) or next(matches, delimited.read_rows)


def describe_format(path: Path, reader: Reader) -> FileFormat:
    """Return the format and the text encoding that `reader` reads `path` in."""
    if reader is semeval.read_rows:
        return FileFormat("SemEval XML", "as the XML declares, or UTF-8")
    encoding = "" if reader in _READER_BY_MAGIC_NUMBER.values() else describe_encoding(path)
    return FileFormat(_FORMAT_NAMES.get(reader, "a published corpus"), encoding)
