"""CSV and TSV, with commas, semicolons, tabs or bars. To find aspects in, a .txt file may have one review a line."""

import csv
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from absa_corpora.errors import InputError
from absa_corpora.readers.column_roles import score_header
from absa_corpora.readers.columns import MAX_HEADER_ROWS, Record, convert_records
from absa_corpora.readers.text import MAX_LINE_LENGTH, iter_lines, iter_nonblank_lines
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row, SourceLocation
from absa_corpora.utils.formulas import unescape_formula
from absa_corpora.validation.labels import LABEL_WORDS
from absa_corpora.validation.spans import MAX_TEXT_LENGTH, parse_integer

_NO_DELIMITER = "\ud800"  # decoded text holds no surrogate


def read_rows(path: Path, options: Input) -> Iterator[Row]:
    candidates = [
        (score_header(cells, options), delimiter, cells)
        for delimiter in ",;\t|"
        for _, cells in islice(_parse_records(path, delimiter, False), 2 * MAX_HEADER_ROWS)
    ]
    if not candidates:
        return
    (role_count, _), delimiter, header = max(candidates, key=lambda candidate: candidate[0])
    is_plain_text = path.suffix.lower() == ".txt" and role_count < 2 and "text" not in options.parse_columns()
    if options.accepts_texts and is_plain_text:
        yield from (Row(location, line) for location, line in iter_nonblank_lines(path))
        return
    skips_spaces = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    delimiter = delimiter if len(header) > 1 else _NO_DELIMITER
    records = _parse_records(path, delimiter, skips_spaces, partial(_check_quoting, path, len(header), delimiter))
    yield from map(_normalize_csv_row, convert_records(path, records, options))


def _parse_records(
    path: Path, delimiter: str, skips_spaces: bool, check_quoting: Callable[[int, list[str]], bool] = lambda *_: True
) -> Iterator[Record]:
    """Unbalanced quotes are read as text, so that one cannot merge the rows after it into a cell.

    `check_quoting` is given a line number and the lines that the CSV parser consumed, and may reject its result.
    """
    file_lines, line_number = iter_lines(path), 1
    lines, unread_lines = list[str](), deque[str]()

    def consume_lines() -> Iterator[str]:
        while line := unread_lines.popleft() if unread_lines else next(file_lines, ""):
            lines.append(line)
            yield line

    reader = None
    while True:
        reader = reader or csv.reader(consume_lines(), delimiter=delimiter, strict=True, skipinitialspace=skips_spaces)
        try:
            cells = next(reader, None)
        except csv.Error:
            cells = None
        if not lines:
            return
        if not check_quoting(line_number, lines) or cells is None:
            unread_lines.extendleft(reversed(lines[1:]))
            del lines[1:]
            reader, cells = None, _split_line(lines[0], delimiter)
        yield SourceLocation("line", line_number), cells
        line_number += len(lines)
        lines.clear()


def _check_quoting(path: Path, width: int, delimiter: str, line_number: int, lines: list[str]) -> bool:
    """Return False if a quote joins lines that are each a complete row. Raise if a row or a quoted cell is too long."""
    if len(lines[0]) > MAX_LINE_LENGTH:
        raise InputError(f"{path}, line {line_number}: the line has over a million characters. Split its text.")
    if len(lines) == 1:
        return True
    rows = [_split_line(line, delimiter) for line in lines if line.strip()]
    if width > 1 and _are_complete_rows(rows, width, delimiter):
        return False
    is_unbalanced_quote = width > 1 and len(rows[0]) == width
    if not is_unbalanced_quote and sum(map(len, lines)) > MAX_TEXT_LENGTH + len(lines):
        raise InputError(
            f"{path}, line {line_number}: a quote opens a cell of over {MAX_TEXT_LENGTH:,} characters, which is the "
            "limit. Close the quote, or split the text."
        )
    return True


def _are_complete_rows(rows: list[list[str]], width: int, delimiter: str) -> bool:
    """Reviews hold commas, so with any delimiter but a tab, one column must also be all labels, or all terms."""
    if any(len(cells) != width for cells in rows):
        return False
    texts = [max(cells, key=len).strip().lower() for cells in rows]
    columns = ([cell.strip().lower() for cell in column] for column in zip(*rows, strict=True))
    return delimiter == "\t" or any(
        LABEL_WORDS.issuperset(column)
        or all(2 < len(cell) < len(text) and cell in text for cell, text in zip(column, texts, strict=True))
        for column in columns
    )


def _split_line(line: str, delimiter: str) -> list[str]:
    return line.rstrip("\r\n").split(delimiter)


def _normalize_csv_row(row: Row) -> Row:
    """Remove what saving added to a row: Windows line ends in its text, and the apostrophes that escape formulas."""
    text, term = unescape_formula(row.text or ""), row.term and unescape_formula(row.term)
    extra = {unescape_formula(name): cell and unescape_formula(cell) for name, cell in row.extra_columns.items()}
    if (text, term, extra) != (row.text or "", row.term, row.extra_columns):
        shift = len(text) - len(row.text or "")
        row = _map_offsets(row, lambda offset: offset + shift)._replace(text=text, term=term, extra_columns=extra)
    if "\r\n" not in text:
        return row
    row = _map_offsets(row, int)
    if term and isinstance(row.start, int) and text.startswith(term, row.start):
        row = _map_offsets(row, lambda offset: offset - text.count("\r\n", 0, offset))
    return row._replace(text=text.replace("\r\n", "\n"), term=(term or "").replace("\r\n", "\n"))


def _map_offsets(row: Row, function: Callable[[int], int]) -> Row:
    """Apply `function` to the non-zero offsets. Offsets that are not integers are left for validation to reject."""
    try:
        start, end = (offset and function(offset) for offset in map(parse_integer, (row.start, row.end)))
    except InputError:
        return row
    return row._replace(start=start, end=end)
