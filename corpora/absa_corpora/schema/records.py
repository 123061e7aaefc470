"""The validated records: aspects, sentences and corpora."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from absa_corpora.schema.rows import RejectedRow, Row

NEGATIVE, NEUTRAL, POSITIVE = POLARITIES = ("negative", "neutral", "positive")
OPPOSITE_POLARITY = {NEGATIVE: POSITIVE, POSITIVE: NEGATIVE}


class Aspect(NamedTuple):
    """One target of sentiment in a text.

    Attributes:
        term: `text[start:end]`, or a category. It is empty for a label of the whole text.
        start: None for a category or a whole text, as is `end`.
        polarity: None if the aspect is unlabelled or `conflict`. Edits still preserve its span.
        key: A hash of the text, term and span.
        repeat_index: The number of earlier rows of the corpus that have the same `key`.
        group: With `strategy`, the aspect's group and variant type in an ARTS-style test set.
        implicit: Whether the sentiment is implicit, if the corpus marks that.
    """

    term: str
    start: int | None = None
    end: int | None = None
    polarity: str | None = None
    key: str = ""
    repeat_index: int = 0
    group: str | None = None
    strategy: str | None = None
    implicit: bool | None = None

    @property
    def example_id(self) -> str:
        return f"{self.key}-{self.repeat_index}" if self.repeat_index else self.key

    def overlaps(self, start: int, end: int) -> bool:
        return self.start is not None and self.end is not None and self.start < end and start < self.end


class Sentence(NamedTuple):
    """A text, which may be a whole review, and its aspects."""

    text: str
    aspects: tuple[Aspect, ...]

    def overlaps_aspect(self, start: int, end: int) -> bool:
        """Whether `text[start:end]` overlaps the span of any aspect."""
        return any(aspect.overlaps(start, end) for aspect in self.aspects)


@dataclass(frozen=True)
class Corpus:
    """Sentences in input order, in memory.

    Attributes:
        sha256: Identifies the files.
        content_hash: Identifies the aspects that were read from them.
        notices: Messages for the user about how they were read.
        rows: The unvalidated row of each aspect.
        text_rows: The rows that give a text and no aspect.
    """

    name: str
    sentences: tuple[Sentence, ...]
    sha256: str
    content_hash: str
    conflict_count: int
    notices: tuple[str, ...]
    rows: tuple[Row, ...]
    rejected_rows: Sequence[RejectedRow]
    text_rows: Sequence[Row]

    def iter_instances(self) -> Iterator[tuple[str, Aspect]]:
        """Yield each aspect with its text."""
        return ((sentence.text, aspect) for sentence in self.sentences for aspect in sentence.aspects)

    def iter_aspect_rows(self) -> Iterator[tuple[Row, Aspect]]:
        """Yield each aspect with its unvalidated row."""
        return zip(self.rows, (aspect for _, aspect in self.iter_instances()), strict=True)

    def iter_entries(self) -> Iterator[tuple[Row, Aspect | None]]:
        """Yield `iter_aspect_rows`, and then each of `text_rows` with None."""
        return chain(self.iter_aspect_rows(), ((row, None) for row in self.text_rows))

    def iter_texts(self) -> Iterator[str]:
        return (sentence.text for sentence in self.sentences)

    def list_labelled_instances(self) -> list[tuple[str, Aspect]]:
        return [(text, aspect) for text, aspect in self.iter_instances() if aspect.polarity]
