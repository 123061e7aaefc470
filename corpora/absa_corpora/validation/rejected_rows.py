"""Report invalid rows, as an error or as a CSV file."""

from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

from absa_corpora.errors import InputError, format_option
from absa_corpora.schema.rows import RejectedRow
from absa_corpora.storage.atomic_writes import replace_atomically
from absa_corpora.storage.tables import CSV_ENCODING, append_columns, build_frame, format_csv

MAX_REJECTED_ROWS = 1000  # without `skip_invalid`, reading stops here
_MAX_LISTED_ROWS = 25


def build_rejection_error(corpus_name: str, rejected_rows: Sequence[RejectedRow]) -> InputError:
    """Return an error that lists the first rows in its notes."""
    option, row_count = format_option("skip_invalid", True), len(rejected_rows)
    if row_count == 1:
        return InputError(f"{rejected_rows[0]} To continue without the row, set {option}.")
    error = InputError(
        f"{corpus_name}: {'at least ' * (row_count == MAX_REJECTED_ROWS)}{row_count} rows are invalid. "
        f"Correct them, or set {option} to continue without them and write them to a file."
    )
    for rejected_row in rejected_rows[:_MAX_LISTED_ROWS]:
        error.add_note(str(rejected_row))
    if row_count > _MAX_LISTED_ROWS:
        error.add_note("… `absa-augment check -o FILE.csv` lists them all.")
    return error


def write_rejected_rows(rejected_rows: Sequence[RejectedRow], path: Path) -> Path:
    """Write a CSV file that reads as a corpus once it is corrected, and return its path.

    An existing file with other content may hold corrections, so it is kept, and a numbered name is used.
    """
    frame = build_frame(
        [
            {"file": file_name, "place": str(row.source_location), "reason": reason, "text": row.text}
            | {"aspect": row.term, "start": row.start, "end": row.end, "polarity": row.label}
            for file_name, row, reason in rejected_rows
        ]
    )
    extra_columns = build_frame([row.get_passthrough_columns() for _, row, _ in rejected_rows])
    content = format_csv(append_columns(frame, extra_columns)).encode(CSV_ENCODING)
    candidates = chain([path], (path.with_suffix(f".{number}{path.suffix}") for number in count(2)))
    path = next(candidate for candidate in candidates if not candidate.exists() or candidate.read_bytes() == content)
    with replace_atomically(path) as temporary_path:
        temporary_path.write_bytes(content)
    return path
