"""The layout of PyABSA and ABSA-PyTorch: a text with $T$ at the aspect's position, the aspect, and the label."""

from collections.abc import Iterator
from pathlib import Path

from absa_corpora.readers.markers import PLACEHOLDER
from absa_corpora.readers.text import iter_nonblank_lines
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row, SourceLocation
from absa_corpora.validation.spans import FIRST_OCCURRENCE_NOTICE, MAX_TEXT_LENGTH


def read_rows(path: Path, options: Input) -> Iterator[Row]:
    """A line with $T$ always starts a record, so a missing line invalidates only its own record."""
    record: list[tuple[SourceLocation, str]] = []
    for location, line in iter_nonblank_lines(path):
        if record and (PLACEHOLDER in line or len(record) == 3):
            yield from _parse_record(record, options)
            record = []
        record.append((location, line))
    if record:
        yield from _parse_record(record, options)


def _parse_record(record: list[tuple[SourceLocation, str]], options: Input) -> Iterator[Row]:
    location, lines = record[0][0], [line for _, line in record]
    if len(lines) < 3:
        message = "the record is incomplete. Give a text, an aspect and a label."
        yield Row(location, " / ".join(lines), error_message=message)
        return
    marked_text, term, label = lines
    prefix, *suffixes = marked_text.split(PLACEHOLDER)
    if not suffixes or len(suffixes) * len(term) > MAX_TEXT_LENGTH:
        message = "the text is too long. Split it." if suffixes else "the text has no $T$. Put it where the aspect is."
        yield Row(location, marked_text, term, label=label, error_message=message)
        return
    text, start, reads_all = term.join([prefix, *suffixes]), len(prefix), options.occurrence == "all"
    notice = FIRST_OCCURRENCE_NOTICE if len(suffixes) > 1 and not reads_all else None
    for suffix in suffixes if reads_all else suffixes[:1]:
        yield Row(location, text, term, start, start + len(term), label, notice=notice)
        start += len(term) + len(suffix)
