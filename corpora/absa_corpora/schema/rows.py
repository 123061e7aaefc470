"""The output of a reader: one aspect as its file has it, before validation."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_LABEL_ROLES = ("polarity", "ordinal", "implicit", "group", "strategy")


class SourceLocation(NamedTuple):
    """A row's position in its file or table, such as line 3, row 0 or key 7_0."""

    unit: str
    position: Any

    def __str__(self) -> str:
        return f"{self.unit} {self.position}"


class Row(NamedTuple):
    """One unvalidated aspect.

    Attributes:
        is_category: `term` is not searched for in `text`.
        review_id: Shared by the sentences of one review.
        extra_columns: The columns that give neither the text nor the span.
        column_roles: The name of the column that was read for each role.
        is_lenient: The term is searched for near wrong offsets. It is set for the published JSON files, where
            dropping the few invalid spans would change the metric.
        has_no_aspects: The file lists no aspect for this text, so the row gives none.
        is_raw: The row gives a text from which aspects are to be extracted.
        notice: A message for the user about a valid row.
        error_message: Why the reader rejected the row.
    """

    source_location: SourceLocation
    text: Any
    term: Any = None
    start: Any = None
    end: Any = None
    label: Any = None
    ordinal: Any = None
    is_category: bool = False
    review_id: Any = None
    group: str | None = None
    strategy: str | None = None
    implicit: bool | None = None
    extra_columns: Mapping[str, Any] = {}
    column_roles: Mapping[str, str] = {}
    is_lenient: bool = False
    has_no_aspects: bool = False
    is_raw: bool = False
    notice: str | None = None
    error_message: str | None = None

    def get_passthrough_columns(self) -> dict[str, Any]:
        """Return `extra_columns` without the columns that were read into the label and the test set's fields."""
        label_columns = [self.column_roles.get(role) for role in _LABEL_ROLES]
        return {name: cell for name, cell in self.extra_columns.items() if name not in label_columns}


class RejectedRow(NamedTuple):
    file_name: str
    row: Row
    reason: str

    def __str__(self) -> str:
        return f"{self.file_name}, {self.row.source_location}: {self.reason}"


def is_filled(cell: Any) -> bool:
    """Whether `cell` is neither None nor a blank string."""
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))
