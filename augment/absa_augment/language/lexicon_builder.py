"""Build the lexicon, once per machine, from WordNet, two sentiment lexicons and spaCy's vectors."""

from collections import Counter, defaultdict
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import lemminflect
import nltk
import numpy as np
from nltk.corpus import opinion_lexicon, wordnet

from absa_augment.language.lexicon_entry import LexiconEntry
from absa_augment.language.negation import is_negation
from absa_augment.language.resources import SPACY_MODEL, install_nltk_data, load_spacy
from absa_augment.language.word_lists.function_words import FUNCTION_WORDS
from absa_augment.language.word_lists.lexicon_overrides import (
    ADVERB_SYNONYMS,
    NEGATIVE_WORDS,
    NEUTRAL_WORDS,
    POSITIVE_WORDS,
    VAGUE_OPINIONS,
)

_UNIVERSAL_POS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_BASE_TAG = {"n": "NN", "v": "VB", "a": "JJ", "r": "RB"}
_MIN_COMMON_FREQUENCY = 3


class _Reading(NamedTuple):
    """A word form under one part of speech. `tags` are the inflections of `lemma` that have this form."""

    lemma: str
    tags: list[str]


def _load_sentiments() -> dict[str, int]:
    """Return Hu and Liu's review lexicon, with VADER's stronger words where it has none."""
    # NLTK's downloader leaves VADER zipped, and conda-forge unpacks it.
    is_zipped = any(Path(root, "sentiment/vader_lexicon.zip").exists() for root in nltk.data.path)
    vader = nltk.data.load(
        f"sentiment/{'vader_lexicon.zip/' * is_zipped}vader_lexicon/vader_lexicon.txt", format="text"
    )
    scores = {fields[0]: float(fields[1]) for fields in (line.split("\t") for line in vader.splitlines())}
    signs = {word: 1 if score > 0 else -1 for word, score in scores.items() if abs(score) >= 1.8 and word.isalpha()}
    signs |= dict.fromkeys([*opinion_lexicon.positive(), *POSITIVE_WORDS], 1)
    signs |= dict.fromkeys([*opinion_lexicon.negative(), *NEGATIVE_WORDS], -1)
    return signs | dict.fromkeys(NEUTRAL_WORDS, 0)


@cache
def _get_inflections(lemma: str, pos: str) -> dict[str, str]:
    inflections = lemminflect.getAllInflections(lemma, _UNIVERSAL_POS[pos])
    return {_BASE_TAG[pos]: lemma, **{tag: forms[0] for tag, forms in inflections.items()}}


@cache
def _list_senses(lemma: str, pos: str) -> list[Any]:
    return [sense for sense in wordnet.lemmas(lemma, pos) if sense.name() == lemma]


class LexiconBuilder:
    def __init__(self) -> None:
        install_nltk_data()
        self._nlp, self._sentiments = load_spacy(), _load_sentiments()
        self._counts: Counter[tuple[str, str]] = Counter()
        with wordnet.open("cntlist.rev") as file:
            for key, _, count in map(str.split, file.read().splitlines()):
                lemma, sense_key = key.split("%")
                self._counts[lemma, "nvara"[int(sense_key[0]) - 1]] += int(count)
        self._readings: dict[str, dict[str, _Reading]] = defaultdict(dict)  # by form, then by part of speech
        for pos in _UNIVERSAL_POS:
            for lemma in sorted(wordnet.all_lemma_names(pos), key=lambda name: (self._counts[name, pos], name)):
                if lemma.isalpha() and len(lemma) > 2 and self._nlp.vocab.has_vector(lemma):
                    forms = _get_inflections(lemma, pos)
                    for form in forms.values():
                        self._readings[form][pos] = _Reading(lemma, [tag for tag in forms if forms[tag] == form])

    def get_source_versions(self) -> dict[str, str]:
        spacy_version = self._nlp.meta["version"]
        return {SPACY_MODEL: spacy_version, "wordnet": wordnet.get_version(), "lemminflect": version("lemminflect")}

    def build_entries(self) -> dict[str, LexiconEntry]:
        words = sorted(word for word in {*self._readings, *self._sentiments} if word not in FUNCTION_WORDS)
        entries = {word: self._build_entry(word) for word in words}
        entries |= {
            word: entries.get(word, LexiconEntry())._replace(dominant_pos="r", synonyms={"r": synonyms})
            for word, synonyms in ADVERB_SYNONYMS.items()
        }
        words = [word for word in words if self._nlp.vocab.has_vector(word) and not is_negation(word)]
        neutral = [w for w in words if not (entries[w].sentiment or entries[w].is_descriptive) and w in self._readings]
        common = [word for word in neutral if self._get_frequency(word) >= _MIN_COMMON_FREQUENCY]
        for word, similar in self._find_nearest(neutral, common, 8, 0.5).items():
            antonyms = self._collect_all_antonyms(word)
            similar = [other for other in similar if other[:4] != word[:4] and not antonyms & self._get_lemmas(other)]
            entries[word] = entries[word]._replace(neighbours=tuple(similar[:4]))
        for pos, sign in (("a", 1), ("a", -1), ("r", 1), ("r", -1)):
            lemmas = [w for w in words if (reading := self._readings.get(w, {}).get(pos)) and reading.lemma == w]
            queries = [word for word in lemmas if entries[word].sentiment == sign and not entries[word].opposites]
            candidates = [word for word in lemmas if entries[word].sentiment == -sign and entries[word].is_descriptive]
            candidates = [word for word in candidates if word not in VAGUE_OPINIONS]
            for word, similar in self._find_nearest(queries, candidates, 40, 0.3).items():
                entries[word] = entries[word]._replace(opposites=tuple(similar))
        return entries

    def _build_entry(self, word: str) -> LexiconEntry:
        readings, sentiment = self._readings.get(word, {}), self._sentiments.get(word, 0)
        weights = {pos: self._counts[lemma, pos] + 1 for pos, (lemma, _) in readings.items()}
        total = sum(weights.values())
        is_descriptive = weights.get("a", 0) + weights.get("r", 0) > 0.25 * total
        is_frequent = self._get_frequency(word) >= _MIN_COMMON_FREQUENCY
        synonyms = {
            pos: self._inflect_like(self._find_synonyms(r.lemma, pos), word, pos) for pos, r in readings.items()
        }
        antonyms = {
            pos: self._inflect_like(self._find_antonyms(r.lemma, pos), word, pos) for pos, r in readings.items()
        }
        singular = readings["n"].lemma if "n" in readings else word
        return LexiconEntry(
            sentiment=sentiment,
            dominant_pos=next((pos for pos, weight in weights.items() if weight >= 0.7 * total), ""),
            is_descriptive=is_descriptive,
            is_common=bool(sentiment) or is_frequent or (is_descriptive and "n" not in readings),
            singular="" if singular == word else singular,
            synonyms={pos: forms for pos, forms in synonyms.items() if forms},
            antonyms={pos: forms for pos, forms in antonyms.items() if forms},
        )

    def _get_frequency(self, word: str) -> int:
        return sum(self._counts[lemma, pos] for pos, (lemma, _) in self._readings.get(word, {}).items())

    def _get_lemmas(self, word: str) -> set[str]:
        return {reading.lemma for reading in self._readings[word].values()}

    def _collect_all_antonyms(self, word: str) -> set[str]:
        senses = [sense for pos, (lemma, _) in self._readings[word].items() for sense in _list_senses(lemma, pos)]
        return {antonym.name() for sense in senses for antonym in sense.antonyms()}

    @cache  # noqa: B019
    def _find_synonyms(self, lemma: str, pos: str) -> list[str]:
        """Return the words that share one of its three main senses, have its sentiment, and have similar vectors."""
        names = {name for sense in _list_senses(lemma, pos)[:3] for name in sense.synset().lemma_names()}
        sentiment = self._sentiments.get(lemma, 0)
        candidates = [name for name in names if name != lemma and self._sentiments.get(name, 0) == sentiment]
        attested = [name for name in candidates if self._counts[name, pos]]
        return self._rank_by_similarity(lemma, attested, 0.4) or self._rank_by_similarity(lemma, candidates, 0.5)

    @cache  # noqa: B019
    def _find_antonyms(self, lemma: str, pos: str) -> list[str]:
        """Return the direct antonyms of the opposite sentiment or, for a neutral word, those of its main sense."""
        sentiment = self._sentiments.get(lemma, 0)
        senses = _list_senses(lemma, pos)[: None if sentiment else 1]
        names = {antonym.name() for sense in senses for antonym in sense.antonyms()}
        candidates = [name for name in names if not sentiment or self._sentiments.get(name, 0) == -sentiment]
        return self._rank_by_similarity(lemma, candidates, 0.35)

    def _rank_by_similarity(self, lemma: str, candidates: list[str], min_similarity: float) -> list[str]:
        names = [name for name in candidates if name in self._readings and name not in FUNCTION_WORDS]
        vector = self._get_unit_vector(lemma)
        ranking = sorted((-round(float(vector @ self._get_unit_vector(name)), 4), name) for name in names)
        return [name for score, name in ranking if -score >= min_similarity and not is_negation(name)][:4]

    def _inflect_like(self, lemmas: list[str], word: str, pos: str) -> list[str]:
        """Inflect `lemmas` like `word`. If it has two tags, as "walked" does, keep only the forms that serve both."""
        tags = self._readings[word][pos].tags
        tags = [_BASE_TAG[pos]] if _BASE_TAG[pos] in tags else tags
        form_sets = [{_get_inflections(lemma, pos).get(tag, "") for tag in tags} for lemma in lemmas]
        return [form for forms in form_sets if len(forms) == 1 and (form := forms.pop()) and form != word]

    @cache  # noqa: B019
    def _get_unit_vector(self, word: str) -> np.ndarray:
        """Use double precision, so that rankings do not depend on the machine's BLAS."""
        vector = np.asarray(self._nlp.vocab.get_vector(word), dtype=np.float64)
        return vector / (np.linalg.norm(vector) or 1.0)

    def _find_nearest(
        self, queries: list[str], candidates: list[str], count: int, min_similarity: float
    ) -> dict[str, list[str]]:
        candidate_vectors, nearest = np.stack(list(map(self._get_unit_vector, candidates))), {}
        for first in range(0, len(queries), 1000):
            words = queries[first : first + 1000]
            similarities = np.stack(list(map(self._get_unit_vector, words))) @ candidate_vectors.T
            for word, scores in zip(words, similarities, strict=True):
                indices = np.flatnonzero(scores >= min_similarity)
                order = np.argsort(-scores[indices].round(8), kind="stable")[:count]
                nearest[word] = [candidates[index] for index in indices[order]]
        return nearest
