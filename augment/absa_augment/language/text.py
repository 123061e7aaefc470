"""Text handling that needs no parse and no lexicon."""

import re

from absa_corpora.schema.records import Aspect, Sentence

WORD = re.compile(r"\w[\w\u0300-\u036f]*(?:['’.:/-]\w[\w\u0300-\u036f]*)*")

_NOT_AFTER_ABBREVIATION = r"(?<!\b[A-Za-z])(?<!\b(?:Mr|Ms|Dr|St|vs|Jr|No))(?<!\b(?:Mrs|Ave))"
_SENTENCE_BOUNDARY = re.compile(rf"(?:{_NOT_AFTER_ABBREVIATION}\.|[!?…])[\"”')]*\s+(?=[\"“(]?[A-Z])|\n\s*")


def match_case(word: str, reference: str) -> str:
    """Return `word` in upper case or capitalised, if `reference` is."""
    if len(reference) > 1 and reference.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if reference[:1].isupper() else word


def select_article(word: str) -> str:
    return "an" if re.match(r"(?!uni|use|usu|one|eu)[aeiou]|hon|hour", word.lower()) else "a"


def find_sentence_range(review: Sentence, aspect: Aspect) -> tuple[int, int]:
    """Return the range of the review's sentence that contains `aspect`, or of the whole text if it has no span."""
    start, end = 0, len(review.text)
    if aspect.start is None:
        return start, end
    for match in _SENTENCE_BOUNDARY.finditer(review.text):
        boundary = match.end()
        if review.overlaps_aspect(boundary - 1, boundary):
            continue
        if boundary > aspect.start:
            return start, boundary
        start = boundary
    return start, end
