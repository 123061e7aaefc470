"""Negation words, and the scope of a word over those that follow it."""

from collections.abc import Iterable, Iterator

from absa_augment.language.word_lists.function_words import NEGATIONS


def is_negation(word: str) -> bool:
    """`word` is in lower case."""
    return word in NEGATIONS or word.endswith(("n't", "n’t"))


def mark_scopes(scope_lengths: Iterable[int | None]) -> Iterator[bool]:
    """Yield whether each word is in the scope of an earlier one.

    An item of `scope_lengths` is the number of following words in its word's scope, or None to end all open scopes.
    """
    remaining = 0
    for length in scope_lengths:
        yield remaining > 0
        remaining = 0 if length is None else length if length >= remaining else remaining - 1
