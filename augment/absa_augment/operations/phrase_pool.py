"""The phrases and opinion words that one job samples from."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from absa_augment.language.lexicon import extract_stems, look_up_word
from absa_augment.language.negation import is_negation
from absa_augment.language.text import WORD
from absa_augment.operations.keyed_random import KeyedRandom
from absa_augment.schema.phrases import Phrase
from absa_corpora.schema.records import NEGATIVE, POLARITIES, POSITIVE
from absa_corpora.utils.hashing import hash_sentence

MAX_PHRASE_COUNT = 50_000
_MIN_PHRASE_COUNT, _MAX_RANDOM_ATTEMPTS = 30, 12


def is_reserved(phrase: Phrase) -> bool:
    """Whether the phrase is in the fifth that only `probe` uses. This depends only on its wording."""
    return int(hash_sentence(phrase.phrase), 16) % 5 == 0


def select_phrases(
    phrases: Iterable[Phrase], key_filter: Callable[[str], bool], reserved: bool = False
) -> list[Phrase]:
    """Return a sample of the phrases whose `is_reserved` is `reserved`, and whose source's key passes `key_filter`."""
    keyed = ((hash_sentence(phrase.source_text), phrase) for phrase in phrases if is_reserved(phrase) == reserved)
    selected = ((key, phrase._replace(source_text="")) for key, phrase in keyed if key_filter(key))
    return [phrase for _, phrase in heapq.nsmallest(MAX_PHRASE_COUNT, selected)]


class Stems(NamedTuple):
    """The stems of a text, and those of its aspects."""

    text: frozenset[str]
    aspects: frozenset[str]

    def is_compatible(self, other: Stems) -> bool:
        """Whether neither text mentions an aspect of the other."""
        return self.aspects.isdisjoint(other.text) and self.text.isdisjoint(other.aspects)


class PhrasePool:
    """`opinion_words` has, for the signs 1 and -1, the words that the phrases often use with only that polarity."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._entries: dict[str, list[tuple[Phrase, Stems]]] = {polarity: [] for polarity in POLARITIES}
        word_counts: Counter[tuple[str, str]] = Counter()
        for phrase in sorted(set(phrases)):
            stems = Stems(extract_stems(phrase.phrase), extract_stems(phrase.aspect))
            self._entries[phrase.polarity].append((phrase, stems))
            words = WORD.findall(phrase.phrase.lower())
            if not any(map(is_negation, words)):
                word_counts.update((word, phrase.polarity) for word in words)
        for polarity, entries in self._entries.items():
            # A long phrase, or one with a comma, is hard to read in a list. Only a small pool keeps them.
            short = [(p, stems) for p, stems in entries if "," not in p.phrase and len(p.phrase.split()) <= 12]
            self._entries[polarity] = short if len(short) >= _MIN_PHRASE_COUNT else entries
        self.opinion_words = {
            sign: frozenset(
                word
                for (word, phrase_polarity), count in word_counts.items()
                if phrase_polarity == polarity
                and count >= 2 + 4 * word_counts[word, opposite]
                and look_up_word(word).sentiment == sign
            )
            for sign, polarity, opposite in ((1, POSITIVE, NEGATIVE), (-1, NEGATIVE, POSITIVE))
        }

    def sample_phrases(self, polarities: Sequence[str], stems: Stems, random: KeyedRandom) -> list[Phrase]:
        """Return up to one phrase for each of `polarities`, compatible with `stems` and with each other."""
        phrases = []
        for polarity in polarities:
            if not (entries := self._entries[polarity]):
                continue
            attempts = (random.choice(entries) for _ in range(_MAX_RANDOM_ATTEMPTS))
            entry = next((entry for entry in attempts if stems.is_compatible(entry[1])), None)
            if entry is None and (compatible := [entry for entry in entries if stems.is_compatible(entry[1])]):
                entry = random.choice(compatible)
            if entry:
                phrase, phrase_stems = entry
                phrases.append(phrase)
                stems = Stems(stems.text | phrase_stems.text, stems.aspects | phrase_stems.aspects)
        return phrases
