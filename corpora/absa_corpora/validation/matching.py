"""The one term matcher: whole words, in any letter case, in the singular or the plural."""

import re
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏ"  # other scripts may have no spaces between words
_INSIDE_WORD = re.compile(rf"(?<=[{_LETTER}])(?=[{_LETTER}])|(?<=\d)(?=\d)")


def find_term_spans(text: str, term: str) -> list[tuple[int, int]]:
    """Return the (start, end) of each occurrence of `term`. A plural's "s" or "es" is left out of its span."""
    return [match.span() for match in _compile_term(term).finditer(text)]


def find_longest_matches(text: str, terms: Sequence[str]) -> list[tuple[int, int, str]]:
    """Return the (start, end, term) of each mention, in text order. Of overlapping mentions, the longest is kept."""
    lowered = normalize_term(text).lower()
    candidates = [
        (start, end, term)
        for term in terms
        if _get_required_prefix(term) in lowered
        for start, end in find_term_spans(text, term)
    ]
    is_covered, matches = bytearray(len(text)), []
    for start, end, term in sorted(candidates, key=lambda match: (match[0] - match[1], match[0])):
        if not any(is_covered[start:end]):
            is_covered[start:end] = b"\1" * (end - start)
            matches.append((start, end, term))
    return sorted(matches)


def is_word_aligned(text: str, start: int, end: int) -> bool:
    """Whether text[start:end] has no whitespace at an edge, and neither starts nor ends inside a word."""
    term = text[start:end]
    return term == term.strip() and not (_INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, end))


def normalize_term(text: str) -> str:
    """Remove the invisible differences: kinds of space and apostrophe, and how accents are stored."""
    return " ".join(normalize("NFC", text).replace("’", "'").split())


@lru_cache(maxsize=50_000)
def _get_required_prefix(term: str) -> str:
    return normalize_term(term).lower().removesuffix("y")


@lru_cache(maxsize=50_000)
def _compile_term(term: str) -> re.Pattern[str]:
    """A term that starts or ends with a digit must not run on into another: "7" is not in "17"."""
    before, after = (rf"{_LETTER}\d" if edge.isdigit() else _LETTER for edge in (term[0], term[-1]))
    forms = {normalize(form, normalize_term(term)) for form in ("NFC", "NFD")} | {" ".join(term.split())}
    if re.search(r"(?i)\w[^\W\daeiou]y$", term):
        forms |= {form[:-1] + "ies" for form in forms}
    plural = "e?s" if re.search(r"(?i)(?:[osxz]|[cs]h)$", term) else "s"
    body = "|".join(map(re.escape, sorted(forms))).replace(r"\ ", r"\s+").replace("'", "['’]")
    return re.compile(f"(?i)(?<![{before}])(?:{body})(?=(?:{plural})?(?![{after}]))")
