"""Excel and OpenDocument workbooks. A formula gives its saved value, and is never evaluated."""

import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from absa_corpora.errors import InputError, format_option, require_choice
from absa_corpora.readers.column_roles import score_header
from absa_corpora.readers.columns import MAX_HEADER_ROWS, convert_records
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row, SourceLocation

_MAX_UNCOMPRESSED_BYTES, _MAX_CELL_COUNT = 2**29, 20_000_000


def read_rows(path: Path, options: Input) -> Iterator[Row]:
    sheets = _read_sheets(path)
    if options.sheet:
        require_choice(f"{path}, {format_option('sheet')}", options.sheet, sheets)
    scores = {
        name: max((score_header(cells, options)[0] for cells in islice(rows, 2 * MAX_HEADER_ROWS)), default=-1)
        for name, rows in sheets.items()
    }
    best_score = max(scores.values(), default=0)
    names = [options.sheet] if options.sheet else [name for name in sheets if scores[name] >= min(best_score, 2)]
    if len(names) > 1 and best_score > 0:
        raise InputError(
            f"{path}: several sheets hold reviews: {', '.join(names)}. Choose one with {format_option('sheet')}."
        )
    for name in names[:1]:
        rows = enumerate(sheets[name], 1)
        records = ((SourceLocation("row", number), list(map(_normalize_cell, cells))) for number, cells in rows)
        yield from convert_records(path, records, options)


def _read_sheets(path: Path) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook  # GPU hosts do not have it

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MAX_UNCOMPRESSED_BYTES:
                    raise InputError(f"{path}: the workbook unpacks to over 512 MB. Save it as CSV.")
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            return {name: _read_cells(path, workbook, name) for name in workbook.sheet_names}
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"{path}: not a workbook that can be read ({error}). Save it again as .xlsx or CSV.") from None


def _read_cells(path: Path, workbook: Any, name: str) -> list[list[Any]]:
    """A cell that is merged over several rows is copied to each."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged_ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # OpenDocument
        sheet, merged_ranges = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    if sheet.total_height * sheet.total_width > _MAX_CELL_COUNT:
        raise InputError(f"{path}: sheet {name!r} spans over 20 million cells. Clear its outlying cells, or use CSV.")
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in merged_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[left : right + 1] = rows[top][left : right + 1]
    return rows


def _normalize_cell(cell: Any) -> Any:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else None if cell == "" else cell
