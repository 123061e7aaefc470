"""Locate a row's aspect in its text."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from absa_corpora.errors import InputError, format_option
from absa_corpora.schema.rows import Row
from absa_corpora.validation.matching import find_longest_matches, find_term_spans, is_word_aligned, normalize_term

MAX_TEXT_LENGTH = 50_000
FIRST_OCCURRENCE_NOTICE = "the term occurs more than once, and is placed at the first"
_WRONG_OFFSETS_NOTICE = "the offsets miss the term, which is placed at its nearest occurrence or else given no span"
_ABSENT_TERM_NOTICE = "the aspect is not in the text, and has no span"
_SURROGATE = re.compile("[\ud800-\udfff]")


class LocatedSpans(NamedTuple):
    """Each span is (term, start, end). `notice` tells the user how they were found."""

    spans: Sequence[tuple[str, int | None, int | None]]
    notice: str | None = None


def locate_aspect(
    row: Row, occurrence: str | None = None, previous_row_count: int = 0, allow_absent: bool = False
) -> LocatedSpans:
    """Verify the row's offsets, or search for its term if it has none. Only a lenient row's offsets are corrected.

    Args:
        row: The row.
        occurrence: The option of `Input`.
        previous_row_count: The number of earlier rows with the same text and term.
        allow_absent: Give no span to a term that is not in the text, instead of raising.

    Raises:
        InputError: The text, the term or the offsets are invalid, or the occurrence is ambiguous.
    """
    text, term = validate_text(row.text), "" if row.term is None else row.term
    if not isinstance(term, str) or len(term) > MAX_TEXT_LENGTH or _SURROGATE.search(term):
        raise InputError(f"the aspect is {term!r:.40}. Give each row one aspect, as a string.")
    if row.is_category:
        return LocatedSpans([(term.strip(), None, None)])
    start, end = parse_integer(row.start), parse_integer(row.end)
    if start is not None:
        end = start + len(term) if end is None else end
        if _matches_offsets(text, term, start, end):
            return LocatedSpans([(text[start:end], start, end)])
        if not row.is_lenient:
            raise InputError(
                f"text[{start}:{end}] is {text[start:end]!r:.60}, not the aspect {term!r:.60}. "
                "Correct the offsets, which count characters from 0."
            )
    elif end is not None:
        raise InputError("the end is given, but not the start. Give both, or neither.")
    if not (term := term.strip()):
        return LocatedSpans([("", None, None)])
    spans, notice = find_term_spans(text, term), None
    if row.is_lenient:
        spans = _select_exact_spans(text, term, spans) or _find_substrings(text, term)
    if (ordinal := parse_integer(row.ordinal)) is not None and (spans or ordinal or term in text):
        spans = [_select_by_ordinal(text, term, ordinal, spans)]
    elif not spans:
        if not allow_absent:
            raise InputError(
                f"the aspect {term!r:.60} is not in the text. Correct it, or put categories in a column of their "
                f"own, and set {format_option('columns', 'category=NAME')}."
            )
        return LocatedSpans([(term, None, None)], _ABSENT_TERM_NOTICE if start is None else _WRONG_OFFSETS_NOTICE)
    elif start is not None:
        spans, notice = [min(spans, key=lambda span: abs(span[0] - start))], _WRONG_OFFSETS_NOTICE
    elif len(spans) > 1 and occurrence == "in-order":
        if previous_row_count >= len(spans):
            raise InputError(f"{term!r:.60} has more rows than its {len(spans)} occurrences. Give each row its start.")
        spans = [spans[previous_row_count]]
    elif len(spans) > 1 and occurrence != "all":
        if not (occurrence or row.is_lenient):
            raise InputError(
                f"{term!r:.60} occurs {len(spans)} times in the text. Give its start, or set "
                f"{format_option('occurrence')} to first, all or in-order."
            )
        spans, notice = spans[:1], FIRST_OCCURRENCE_NOTICE
    return LocatedSpans([(text[first:last], first, last) for first, last in spans], notice)


def locate_terms(text: Any, terms: Sequence[str]) -> LocatedSpans:
    """Locate every mention of `terms`, in text order. Of overlapping mentions, the longest is kept."""
    matches = find_longest_matches(validate_text(text), terms)
    notice = None if matches else "the text mentions none of the aspects, and gets no prediction"
    return LocatedSpans([(text[start:end], start, end) for start, end, _ in matches], notice)


def validate_text(text: Any) -> str:
    """Return `text`. Raise InputError if it is blank, over the length limit or not valid Unicode."""
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"the text is {text!r:.40}. Give each row its review text.")
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(
            f"the text has {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}. Split it into paragraphs."
        )
    if _SURROGATE.search(text):
        raise InputError("the text holds half of a surrogate pair, such as a truncated emoji. Remove it.")
    return text


def parse_integer(cell: Any) -> int | None:
    """Return the integer in `cell`, or None if it is empty. XML and CSV give strings, and pandas gives floats."""
    if type(cell) is int and abs(cell) < 10**12:
        return cell
    if cell is None or str(cell).strip().lower() in ("", "na", "nan"):  # as R and NumPy write an empty cell
        return None
    if not (match := re.fullmatch(r"\s*(-?\d{1,12})([.,]0{0,2})?\s*", str(cell))):
        raise InputError(f"the position {cell!r:.40} is not an integer. Count from 0.")
    return int(match[1])


def _matches_offsets(text: str, term: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is `term`. If `term` is blank, raise InputError unless it is whole words."""
    substring = text[start:end]
    if not (0 <= start < end <= len(text) and substring.strip()):
        return False
    if term.strip():
        return substring == term or (
            substring == substring.strip() and normalize_term(substring) == normalize_term(term)
        )
    if not is_word_aligned(text, start, end):
        raise InputError(
            f"text[{start}:{end}] is {substring!r:.60}, which is not whole words. Give offsets that count Python "
            "characters from 0, with an exclusive end, or add an aspect column."
        )
    return True


def _select_exact_spans(text: str, term: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Narrow `spans` to the singular ones, and then to those in the term's own letter case, where there are any."""
    singular_spans = [span for span in spans if is_word_aligned(text, *span)]
    return [span for span in singular_spans if text[slice(*span)] == term] or singular_spans or spans


def _find_substrings(text: str, term: str) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(re.escape(term), text)]


def _select_by_ordinal(text: str, term: str, ordinal: int, word_spans: list[tuple[int, int]]) -> tuple[int, int]:
    """SetFit counts every substring, from 0. If that substring is inside a word, whole words are counted instead."""
    span_lists = _find_substrings(text, term), _select_exact_spans(text, term, word_spans), word_spans
    candidates = [spans[ordinal] for spans in span_lists if 0 <= ordinal < len(spans)]
    if not candidates:
        raise InputError(f"the text has no occurrence {ordinal} of {term!r:.60}. Count its occurrences from 0.")
    return next((span for span in candidates if span in word_spans), candidates[0])
