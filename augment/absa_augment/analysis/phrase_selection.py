"""Select an aspect's phrase: the smallest constituent that contains the aspect and its opinion words."""

from collections.abc import Sequence
from itertools import takewhile

from nltk import Tree
from spacy.tokens import Token

from absa_augment.analysis.phrase_candidates import FINITE_TAGS, PhraseCandidate, find_phrase_candidates
from absa_augment.language.lexicon import look_up_word
from absa_augment.language.negation import is_negation, mark_scopes
from absa_augment.language.word_lists.phrase_words import (
    APPROVAL_WORDS,
    EMOTION_VERBS,
    LIMITING_ADJECTIVES,
    NEGATION_TERMINATORS,
    WISH_WORDS,
)
from absa_augment.schema.phrases import Phrase
from absa_augment.schema.skip_reasons import SkipReason
from absa_corpora.schema.records import NEGATIVE, NEUTRAL, POSITIVE, Aspect, Sentence

_LEAD_BY_LABEL = {"S": "", "NP": "there is ", "ADJP": "it is ", "VP": "it "}
_SIGN_BY_POLARITY = {NEGATIVE: -1, NEUTRAL: 0, POSITIVE: 1}
_NEGATION_SCOPE_LENGTH = 5


def select_phrase(sentence: Sentence, aspect: Aspect, trees: Sequence[Tree]) -> Phrase | SkipReason:
    """Return the smallest of the best-scoring candidates in `trees`, or the reason why there is none."""
    if aspect.start is None or aspect.end is None or aspect.polarity is None:
        return SkipReason.NO_SPAN
    candidates = [candidate for tree in trees for candidate in find_phrase_candidates(tree, aspect.start, aspect.end)]
    if not candidates:
        return SkipReason.NO_CONSTITUENT
    conflicting = [other for other in sentence.aspects if other.polarity != aspect.polarity]
    candidates = [c for c in candidates if not any(other.overlaps(*c.character_range) for other in conflicting)]
    if not candidates:
        return SkipReason.CONFLICTING_ASPECT
    scores = [(_score_candidate(candidate, sentence, aspect), candidate.is_complete) for candidate in candidates]
    if not max(scores)[0]:
        return SkipReason.NO_OPINION_WORDS
    best = candidates[scores.index(max(scores))]
    start, end = best.character_range
    span, lead = (aspect.start - start, aspect.end - start), _select_lead(best, aspect.end)
    return Phrase(sentence.text[start:end], aspect.term, *span, aspect.polarity, sentence.text, lead)


def _score_candidate(candidate: PhraseCandidate, sentence: Sentence, aspect: Aspect) -> int:
    """Return 3 for sentiment words that agree with the label, 2 for a descriptive clause, 1 for weaker evidence, or 0.

    A neutral aspect scores 1 for a clause with no sentiment.
    """
    sign, start = _SIGN_BY_POLARITY[aspect.polarity or NEUTRAL], aspect.start or 0
    words = [token for token in candidate.tokens if not sentence.overlaps_aspect(token.idx, token.idx + len(token))]
    signs, is_negated = _list_sentiment_signs(words), any(is_negation(token.lower_) for token in words)
    if not sign:
        return int(candidate.label == "S" and candidate.is_complete and not signs and not is_negated)
    if candidate.label in ("ADJP", "VP"):
        return int(sum(signs) * sign > 0)
    if candidate.label == "NP":
        # In a noun phrase, opinion words directly precede the aspect, or are in a relative clause after it.
        preceding = [token for token in reversed(words) if token.idx < start]
        preceding = list(takewhile(lambda token: token.tag_ != "IN" or token.lower_ == "of", preceding))
        words = preceding[::-1] + (words if any(token.tag_ in FINITE_TAGS for token in words) else [])
        if (signs and not _list_sentiment_signs(words)) or any(token.tag_ == "CC" for token in preceding[:2]):
            return 0
    if signs:
        return 3 if sum(signs) * sign > 0 else 0
    adjectives = [token for token in words if token.tag_.startswith("JJ") and token.lower_ not in LIMITING_ADJECTIVES]
    if candidate.label == "NP":
        return int(any(look_up_word(token.lower_).antonyms for token in adjectives))
    has_cue = is_negated if sign < 0 else any(token.lower_ in APPROVAL_WORDS for token in words)
    if adjectives or has_cue or any(map(_is_manner_adverb, words)):
        return 2
    subjects = [t for t in candidate.tokens if t.dep_.startswith("nsubj") and aspect.overlaps(t.idx, t.idx + 1)]
    return int(sign < 0 and candidate.is_complete and any(subject.head.pos_ == "VERB" for subject in subjects))


def _is_manner_adverb(token: Token) -> bool:
    return token.tag_ == "RB" and token.lower_.endswith("ly") and token.head.i < token.i and token.head.pos_ == "VERB"


def _list_sentiment_signs(tokens: list[Token]) -> list[int]:
    """Return the sign of each sentiment word, inverted in the scope of a negation or a wish."""
    words = [token.lower_ for token in tokens]
    return [
        -sentiment if is_in_scope else sentiment
        for word, is_in_scope in zip(words, mark_scopes(map(_get_scope_length, words)), strict=True)
        if (sentiment := look_up_word(word).sentiment) and not is_negation(word)
    ]


def _get_scope_length(word: str) -> int | None:
    if is_negation(word) or word in WISH_WORDS:
        return _NEGATION_SCOPE_LENGTH
    return None if word in NEGATION_TERMINATORS else 0


def _select_lead(candidate: PhraseCandidate, aspect_end: int) -> str:
    """Return the prefix that makes the phrase a clause."""
    tokens, label, _ = candidate
    if label == "VP" and any(token.lower_ in EMOTION_VERBS for token in tokens[:3]):
        return "I "
    is_plural = [token for token in tokens if token.idx < aspect_end][-1].tag_ in ("NNS", "NNPS")
    if label == "NP" and is_plural and tokens[0].lower_ not in ("a", "an", "one"):
        return "there are "
    return _LEAD_BY_LABEL[label]
