"""Aspect markers inside a table's text cell: `$T$`, and PyABSA's `[B-ASP]…[E-ASP]` and `[ASP]…[ASP]`."""

import re

from absa_corpora.schema.rows import Row
from absa_corpora.validation.spans import MAX_TEXT_LENGTH

PLACEHOLDER = "$T$"
MARKER = re.compile(r"\$T\$|\[(?:[BE]-)?ASP\]")
_MARKED_TERM = re.compile(r"\[(?:B-)?ASP\]\s*(.*?)\s*\[(?:E-)?ASP\]", re.DOTALL)
_INLINE_LABEL = re.compile(r"\$LABEL\$|!sent!")


def resolve_markers(row: Row) -> Row:
    """Replace the one marked aspect in `row.text` by its term, and set the offsets. Reject any other marking."""
    markers, term = MARKER.findall(row.text), row.term.strip() if isinstance(row.term, str) else ""
    match = MARKER.search(row.text) if markers == [PLACEHOLDER] else None
    if len(markers) == 2 and len(row.text) <= MAX_TEXT_LENGTH and (match := _MARKED_TERM.search(row.text)):
        term = match[1] if term.casefold() in ("", match[1].casefold()) else ""
    if not match or not term or _INLINE_LABEL.search(row.text):
        return row._replace(
            error_message=f"the text has the marker {markers[0]}, but does not mark exactly this row's aspect. "
            "Give one $T$ with an aspect column, or one [B-ASP]term[E-ASP], and the label in its own column."
        )
    text = row.text[: match.start()] + term + row.text[match.end() :]
    return row._replace(text=text, term=term, start=match.start(), end=match.start() + len(term), is_category=False)
