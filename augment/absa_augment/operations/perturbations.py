"""CLEAN's four stochastic perturbations (Wang et al. 2022, section 3.2). Each edits a tenth of the words."""

from collections.abc import Callable
from itertools import pairwise

from absa_augment.language.lexicon import look_up_word
from absa_augment.language.text import match_case, select_article
from absa_augment.language.word_lists.function_words import DETERMINERS, PREVERBAL_WORDS
from absa_augment.operations.base import EditProposal, Operation, OperationContext, Skip
from absa_augment.operations.keyed_random import KeyedRandom
from absa_augment.schema.edits import Edit
from absa_augment.schema.skip_reasons import SkipReason

_EDIT_RATE = 0.1


def create_perturbation(sample_edits: Callable[[OperationContext, int, KeyedRandom], list[Edit]]) -> Operation:
    """Return an operation that calls `sample_edits` with the number of words to edit."""

    def perturb_sentence(context: OperationContext, random: KeyedRandom) -> tuple[EditProposal | Skip]:
        edits = sample_edits(context, max(1, round(_EDIT_RATE * len(context.words))), random)
        return (EditProposal(edits) if edits else Skip(SkipReason.NO_EDITABLE_WORD),)

    return perturb_sentence


@create_perturbation
def swap(context: OperationContext, word_count: int, random: KeyedRandom) -> list[Edit]:
    """Exchange pairs of different words. A pair counts as two words."""
    edits: list[Edit] = []
    words = list(context.editable_words)
    while len(words) > 1 and len(edits) < word_count:
        first, second = words.pop(random.randrange(len(words))), words.pop(random.randrange(len(words)))
        if first.text == second.text:
            words.append(first)
        else:
            edits += Edit(first.start, first.end, second.text), Edit(second.start, second.end, first.text)
    return edits


@create_perturbation
def delete(context: OperationContext, word_count: int, random: KeyedRandom) -> list[Edit]:
    """Delete words, each with one adjacent space. At least one word remains."""
    text, edits, previous_end = context.sentence.text, [], 0
    for start, end, _ in sorted(random.sample(context.editable_words, min(word_count, len(context.words) - 1))):
        if start > previous_end and text[start - 1] == " ":
            start -= 1
        elif text[end : end + 1] == " ":
            end += 1
        edits.append(Edit(start, end, ""))
        previous_end = end
    return edits


@create_perturbation
def insert(context: OperationContext, word_count: int, random: KeyedRandom) -> list[Edit]:
    """Insert neutral words whose vectors are close to those of the sentence's words, each after an editable word."""
    neighbour_lists = [entry.neighbours for word in context.words if (entry := look_up_word(word.text)).neighbours]
    if not neighbour_lists:
        return []
    offsets = [end for _, end, _ in context.editable_words if context.sentence.text[end : end + 1] in " .,!?"]
    return [
        Edit(offset, offset, f" {random.choice(random.choice(neighbour_lists))}")
        for offset in random.sample(offsets, word_count)
    ]


@create_perturbation
def synonym(context: OperationContext, word_count: int, random: KeyedRandom) -> list[Edit]:
    """Replace words by WordNet synonyms of the same part of speech, inflection and capitalisation."""
    previous_words = {word.start: previous.text for previous, word in pairwise(context.words)}
    candidates = [
        (start, end, word, synonyms)
        for start, end, word in context.editable_words
        if look_up_word(word).synonyms and (synonyms := _find_synonyms(word, previous_words.get(start, "").lower()))
    ]
    return [
        Edit(start, end, match_case(random.choice(synonyms), word))
        for start, end, word, synonyms in random.sample(candidates, word_count)
    ]


def _find_synonyms(word: str, previous_word: str) -> list[str]:
    """A word with several parts of speech has synonyms only if `previous_word` disambiguates it."""
    entry = look_up_word(word)
    if previous_word and not word.islower() and not word.isupper():
        return []
    if previous_word in DETERMINERS:
        pos = entry.dominant_pos if entry.dominant_pos in ("a", "r") else "" if entry.is_descriptive else "n"
    else:
        pos = "v" if previous_word in PREVERBAL_WORDS and not entry.is_descriptive else entry.dominant_pos
    synonyms = entry.synonyms.get(pos, [])
    return [s for s in synonyms if select_article(s) == previous_word] if previous_word in ("a", "an") else synonyms
