"""The words of a sentence that a perturbation may move, delete or replace."""

import math
from functools import lru_cache
from typing import NamedTuple

from absa_augment.language.lexicon import look_up_word
from absa_augment.language.negation import is_negation, mark_scopes
from absa_augment.language.text import WORD
from absa_augment.language.word_lists.function_words import FUNCTION_WORDS
from absa_augment.language.word_lists.opinion_words import UNLISTED_OPINION_WORDS
from absa_corpora.schema.records import Sentence

_MODIFIER_RADIUS, _VERB_RADIUS = 80, 24  # in characters


class Word(NamedTuple):
    start: int
    end: int
    text: str


def split_words(text: str) -> list[Word]:
    return [Word(match.start(), match.end(), match[0]) for match in WORD.finditer(text)]


def select_editable_words(sentence: Sentence, words: list[Word], protect: bool) -> list[Word]:
    """Return the alphabetic `words` that touch no aspect.

    `protect` also excludes possible opinions: sentiment words, negations, the words in their scope, adjectives and
    adverbs near an aspect, and verbs next to one. That has a higher recall than opinion detection, and needs no parse.
    """
    spans = [(a.start, a.end) for a in sentence.aspects if a.start is not None and a.end is not None]
    protections = [_get_protection(word.text, protect) for word in words]
    scope_flags = mark_scopes([scope_length for _, scope_length in protections])
    editable_words = []
    for word, (radius, _), is_in_scope in zip(words, protections, scope_flags, strict=True):
        if not is_in_scope and (spans or radius < _MODIFIER_RADIUS):
            for start, end in spans:
                if start - word.end <= radius and word.start - end <= radius:
                    break
            else:
                editable_words.append(word)
    return editable_words


@lru_cache(maxsize=200_000)
def _get_protection(word: str, protect: bool) -> tuple[float, int]:
    """Return the distance from an aspect within which `word` is protected, and the number of words in its scope."""
    entry, lowercase = look_up_word(word), word.lower()
    if protect and (entry.sentiment or is_negation(lowercase) or lowercase in UNLISTED_OPINION_WORDS):
        return math.inf, 2 if is_negation(lowercase) else 1
    if not word.replace("'", "").replace("’", "").isalpha():
        return math.inf, 0
    if not protect or lowercase in FUNCTION_WORDS or entry.dominant_pos == "n":
        return 0, 0
    return _MODIFIER_RADIUS if entry.is_descriptive else _VERB_RADIUS, 0
