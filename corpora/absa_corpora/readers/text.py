"""Plain text files, in the encodings and line ends that editors and spreadsheets save."""

import codecs
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from absa_corpora.errors import InputError
from absa_corpora.schema.rows import SourceLocation

MAX_LINE_LENGTH = 2**20
_WINDOWS_1252_HANDLER = "absa_corpora.windows_1252"


def _decode_as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError) or error.encoding != "utf-8":
        raise error
    try:
        return error.object[error.start : error.end].decode("windows-1252"), error.end
    except UnicodeDecodeError:
        raise error from None


codecs.register_error(_WINDOWS_1252_HANDLER, _decode_as_windows_1252)


def read_text(path: Path) -> str:
    """Decode a Unicode file. In UTF-8, each invalid byte is read as Windows-1252, and the rest is unaffected."""
    try:
        return path.read_bytes().decode(_detect_encoding(path), _WINDOWS_1252_HANDLER)
    except UnicodeDecodeError as error:
        line_number = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise InputError(
            f"{path}, line {line_number}: byte {error.object[error.start]:#04x} is not valid in {error.encoding}, "
            "so the format is not known. Save the file as UTF-8."
        ) from None


def iter_lines(path: Path) -> Iterator[str]:
    """Stream the lines of `read_text`, with their line ends. One over MAX_LINE_LENGTH is yielded in parts."""
    try:
        with path.open(encoding=_detect_encoding(path), errors=_WINDOWS_1252_HANDLER, newline="") as file:
            yield from iter(partial(file.readline, MAX_LINE_LENGTH + 1), "")
    except UnicodeDecodeError:
        read_text(path)  # raises the error with its line number
        raise


def _detect_encoding(path: Path) -> str:
    with path.open("rb") as file:
        encoding = json.detect_encoding(prefix := file.read(200))
    if encoding.startswith("utf-8") and b"\0" in prefix.partition(b"\n")[0]:
        raise InputError(f"{path}: the format is not known. See docs/data.md for those that can be read.")
    return encoding


def describe_encoding(path: Path) -> str:
    """Return the name of the encoding that `read_text` applies."""
    data, text = path.read_bytes(), read_text(path)
    if text == data.decode(encoding := json.detect_encoding(data), "replace"):
        return encoding.upper().replace("-SIG", " with a byte-order mark")
    return "Windows-1252" if text == data.decode("windows-1252", "replace") else "UTF-8 with Windows-1252 bytes"


def iter_nonblank_lines(path: Path) -> Iterator[tuple[SourceLocation, str]]:
    """Yield each stripped line that is not empty, with its location."""
    lines = enumerate(map(str.strip, iter_lines(path)), 1)
    return ((SourceLocation("line", number), line) for number, line in lines if line)
