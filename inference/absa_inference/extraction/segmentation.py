"""Split a review into the segments that a tagger reads, and each segment into words."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_UNSPACED_SCRIPTS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han: each character is a word
_WORD = re.compile(rf"(?:[^\W{_UNSPACED_SCRIPTS}][\u0300-\u036f\u0900-\u0dff]*)+|\S")
_NOT_AFTER_ABBREVIATION = r"(?<!\.[a-z])(?<!\b(?:mr|ms|dr|st|vs))(?<!\bmrs)"
_BOUNDARY = re.compile(rf"(?:{_NOT_AFTER_ABBREVIATION}\.|[!?…])[\"”')]*\s+|[。！？\n]\s*", re.IGNORECASE)
_MAX_SEGMENT_WORDS = 100


class Segment(NamedTuple):
    """A sentence of the review `text_index`. `words` are character ranges in that review."""

    text_index: int
    words: list[tuple[int, int]]

    @property
    def start(self) -> int:
        return self.words[0][0]

    @property
    def end(self) -> int:
        return self.words[-1][1]


def split_segments(text: str, text_index: int = 0) -> Iterator[Segment]:
    """Yield the sentences of `text`. One of over 100 words is split into equal parts."""
    for start, end in pairwise([0, *(match.end() for match in _BOUNDARY.finditer(text)), len(text)]):
        words = [match.span() for match in _WORD.finditer(text, start, end)]
        part_count = -(-len(words) // _MAX_SEGMENT_WORDS)
        for part in range(part_count):
            yield Segment(text_index, words[part * len(words) // part_count : (part + 1) * len(words) // part_count])
