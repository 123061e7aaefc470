"""A row of the lexicon."""

from typing import NamedTuple


class LexiconEntry(NamedTuple):
    """One word form in lower case. Related words have its inflection, and are keyed by part of speech (n, v, a, r).

    Attributes:
        sentiment: -1, 0 or 1.
        dominant_pos: The part of speech that it nearly always has, if any.
        is_descriptive: It is often an adjective or adverb.
        is_common: A capital at the start of a sentence does not mark it as a name.
        opposites: Adjectives or adverbs of the opposite sentiment, most similar first.
        neighbours: Neutral words with similar vectors.
    """

    sentiment: int = 0
    dominant_pos: str = ""
    is_descriptive: bool = False
    is_common: bool = False
    singular: str = ""
    synonyms: dict[str, list[str]] = {}  # noqa: RUF012
    antonyms: dict[str, list[str]] = {}  # noqa: RUF012
    opposites: tuple[str, ...] = ()
    neighbours: tuple[str, ...] = ()
