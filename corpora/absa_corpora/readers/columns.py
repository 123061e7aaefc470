"""Convert the records of a table to rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from absa_corpora.readers.column_roles import SPAN_ROLES, assign_roles, score_header
from absa_corpora.readers.markers import MARKER, resolve_markers
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row, SourceLocation, is_filled

Record = tuple[SourceLocation, Sequence[Any]]
MAX_HEADER_ROWS = 30


class RowBuilder:
    """Builds a `Row` from each record of a table that has this `header`."""

    def __init__(self, table_name: object, header: Sequence[Any], options: Input) -> None:
        self._names = _deduplicate_names(header)
        self._index_by_role = assign_roles(table_name, header, options)
        span_indices = {self._index_by_role.get(role) for role in (("text",) if options.aspects else SPAN_ROLES)}
        self._extra_columns = [(index, name) for index, name in enumerate(self._names) if index not in span_indices]
        self._column_roles = {role: self._names[index] for role, index in self._index_by_role.items()}
        self._reads_markers = not options.aspects

    def build_row(self, location: SourceLocation, cells: Sequence[Any]) -> Row:
        width, error_message = len(self._names), None
        if len(cells) != width:
            if any(map(is_filled, cells[width:])):
                error_message = f"the row has {len(cells)} cells, and the header {width}. Quote a text that has commas."
            cells = [*cells, *[None] * (width - len(cells))]
        fields = {role: cells[index] for role, index in self._index_by_role.items()}
        term, start, end = _convert_number(fields.get("aspect")), fields.get("start"), fields.get("end")
        has_no_term = not is_filled(term) or term == "NULL"
        if has_no_term and str(start) == str(end) == "0":  # as SemEval-2015 marks an aspect with no span
            start = end = None
        category = fields.get("category")
        declares_category = is_filled(category) and (has_no_term or (term == category and "start" in fields))
        if is_category := not is_filled(start) and (declares_category or term == "NULL"):
            term = _convert_number(category)
        has_group = is_filled(fields.get("group")) and is_filled(fields.get("strategy"))
        row = Row(
            location,
            _convert_number(fields["text"]),
            term,
            start,
            end,
            fields.get("polarity"),
            fields.get("ordinal"),
            is_category,
            fields.get("review"),
            str(fields["group"]) if has_group else None,
            str(fields["strategy"]) if has_group else None,
            str(fields["implicit"]).lower() in ("true", "1", "yes") if is_filled(fields.get("implicit")) else None,
            {name: cells[index] for index, name in self._extra_columns if name or is_filled(cells[index])},
            self._column_roles,
            error_message=error_message,
        )
        is_marked = (
            self._reads_markers and isinstance(row.text, str) and not is_filled(start) and MARKER.search(row.text)
        )
        return resolve_markers(row) if is_marked and not error_message else row


def convert_records(table_name: object, records: Iterable[Record], options: Input) -> Iterator[Row]:
    """Yield the rows below the header, which is the best-scoring of the first records, as titles may precede it."""
    nonblank_records = (record for record in records if any(map(is_filled, record[1])))
    if not (first_records := list(islice(nonblank_records, MAX_HEADER_ROWS))):
        return
    header_index = max(range(len(first_records)), key=lambda index: score_header(first_records[index][1], options))
    header = first_records[header_index][1]
    builder = RowBuilder(table_name, header, options)
    for location, cells in chain(first_records[header_index + 1 :], nonblank_records):
        if cells != header:
            yield builder.build_row(location, cells)


def _deduplicate_names(header: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).strip() if is_filled(cell) else ""
        while name in names:
            name = f"{name or 'column'}_{number}"
        names[name] = None
    return list(names)


def _convert_number(cell: Any) -> Any:
    """Return a number as a string, as a spreadsheet stores an aspect such as 1080 as a number."""
    return str(cell) if type(cell) in (int, float) else cell
