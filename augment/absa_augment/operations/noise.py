"""Keyboard, OCR and spelling errors, from nlpaug's tables. nlpaug's own sampling varies with Python's hash seed."""

from collections.abc import Callable
from functools import cache, lru_cache

lazy from nlpaug.augmenter.char import KeyboardAug, OcrAug
lazy from nlpaug.augmenter.word import SpellingAug

from absa_augment.language.lexicon import look_up_word
from absa_augment.language.negation import is_negation
from absa_augment.language.text import match_case
from absa_augment.operations.base import Operation, OperationContext
from absa_augment.operations.keyed_random import KeyedRandom
from absa_augment.operations.perturbations import create_perturbation
from absa_augment.schema.edits import Edit


def _create_noise_operation(list_misspellings: Callable[[str], list[str]]) -> Operation:
    @lru_cache(maxsize=50_000)
    def list_neutral_misspellings(word: str) -> list[str]:
        """A misspelling must not be an opinion or a negation, as "not" for "now" is."""
        misspellings = sorted(set(list_misspellings(word.lower())) - {word.lower()}) if 2 < len(word) < 30 else ()
        return [match_case(m, word) for m in misspellings if not (look_up_word(m).sentiment or is_negation(m.lower()))]

    def sample_edits(context: OperationContext, word_count: int, random: KeyedRandom) -> list[Edit]:
        words = random.sample([w for w in context.editable_words if list_neutral_misspellings(w.text)], word_count)
        return [Edit(start, end, random.choice(list_neutral_misspellings(word))) for start, end, word in words]

    return create_perturbation(sample_edits)


def _substitute_characters(word: str, table: dict[str, list[str]]) -> list[str]:
    """Return each word that differs from `word` by one substitution of `table`."""
    return [word[:i] + other + word[i + 1 :] for i, character in enumerate(word) for other in table.get(character, ())]


@cache
def _load_table(name: str) -> dict[str, list[str]]:
    if name == "keyboard":
        return KeyboardAug(include_special_char=False, include_numeric=False, include_upper_case=False).model.model
    return OcrAug().model.model if name == "ocr" else SpellingAug().model.dict


keyboard = _create_noise_operation(lambda word: _substitute_characters(word, _load_table("keyboard")))
ocr = _create_noise_operation(lambda word: _substitute_characters(word, _load_table("ocr")))
spelling = _create_noise_operation(lambda word: _load_table("spelling").get(word, []))
