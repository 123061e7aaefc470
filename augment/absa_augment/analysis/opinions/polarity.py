"""A token's sentiment, negation and mood, in the context of its parse."""

from collections.abc import Container
from itertools import pairwise, takewhile
from typing import NamedTuple

from spacy.tokens import Token

from absa_augment.language.lexicon import look_up_word
from absa_augment.language.negation import is_negation
from absa_augment.language.word_lists.opinion_words import (
    ABILITY_MODALS,
    COGNITION_VERBS,
    EVALUATIVE_VERBS,
    FAILURE_PARTICLES,
    FAILURE_VERBS,
    FUNCTIONING_VERBS,
    IRREALIS_MARKERS,
    NEGATIVE_POLARITY_ITEMS,
)

COMPLEMENT_RELATIONS = ("acomp", "attr", "oprd")


class OpinionToken(NamedTuple):
    """An opinion word, and the token that negates it, if any."""

    word: Token
    negation: Token | None

    @classmethod
    def from_word(cls, word: Token) -> OpinionToken:
        return cls(word, find_negation(word))

    @property
    def sign(self) -> int:
        return get_sentiment(self.word) * (1 if self.negation is None else -1)


def has_child(token: Token, words: Container[str]) -> bool:
    return any(child.lower_ in words for child in token.children)


def get_sentiment(word: Token) -> int:
    """Return -1, 0 or 1, without the effect of a negation."""
    if word.pos_ == "VERB" and word.lemma_ in EVALUATIVE_VERBS:
        return 1 if word.lemma_ == "like" or find_negation(word) else 0
    if word.lower_ == "like" and all(
        t.pos_ == "ADV" or t.lower_ in ("i", "we") for t in word.sent[: word.i - word.sent.start]
    ):
        return int(word.dep_ == "ROOT")  # in "Really like the keys", the tagger outputs a preposition
    if word.lower_ == "well" and word.dep_ == "advmod":
        return int(word.i > 0 and word.nbor(-1).lower_ != "as")
    if word.lower_ in ("must", "plus", "lots") and word.pos_ == "NOUN":
        return int(word.dep_ == "attr" if word.lower_ != "lots" else word.dep_ == "dobj" and word.head.lemma_ == "have")
    is_comparative = word.tag_ == "JJR" or has_child(word, ["more"])
    if is_comparative and word.head.lower_ == "be" and has_child(word.head, ABILITY_MODALS):
        return -1  # "could be better" is negative, and "could not be better" positive
    if word.pos_ in ("ADJ", "ADV") and word.i and word.nbor(-1).lower_ == "too" and word.tag_ != "WRB":
        return -1
    is_name = word.pos_ == "PROPN" and look_up_word(word.lower_).dominant_pos != "a"
    if is_name or is_negation(word.lower_) or (word.pos_ == "ADV" and word.head.pos_ in ("ADJ", "ADV")):
        return 0
    return look_up_word(word.lower_).sentiment


def find_negation(word: Token) -> Token | None:
    """Search the word's children, then those of the heads that it modifies. Only "or" extends it to a conjunct."""
    node = word
    for _ in range(5):
        for child in node.children:
            if is_negation(child.lower_) and child.dep_ in ("neg", "det", "advmod", "nsubj", "preconj"):
                is_correlative = child.i + 1 < len(child.doc) and child.nbor().lower_ in ("only", "just")
                if not is_correlative and (child.i < word.i or node is word or node.pos_ == "AUX"):
                    return child
        if node.dep_ == "pobj" and node.head.lower_ == "without":
            return node.head
        is_disjunct = node.dep_ == "conj" and has_child(node.head, ("or", "nor"))
        if not (is_disjunct or node.dep_ in (*COMPLEMENT_RELATIONS, "amod", "advmod", "dobj", "xcomp", "compound")):
            return None
        node = node.head
    return None


def is_negation_removable(negation: Token, sign: int, non_aspect_tokens: set[Token]) -> bool:
    """Without its negation, "not anything special" or "no good" would not be positive."""
    doc, index = negation.doc, negation.i
    is_idiomatic = (
        any(token.lower_ in NEGATIVE_POLARITY_ITEMS for token in doc[index + 1 : index + 4])
        or doc[index + 1 : index + 3].text == "to mention"
        or any(first.lower_ == "any" and second.tag_ in ("JJR", "RBR") for first, second in pairwise(negation.sent))
    )
    return negation in non_aspect_tokens and not is_idiomatic and not (sign < 0 and negation.lower_ == "no")


def is_irrealis(word: Token) -> bool:
    """Whether `word` is in a condition or a wish, whose polarity does not follow from its words."""
    path = [word, *word.ancestors][:4]
    clause = path[: next((i + 1 for i, t in enumerate(path) if t.pos_ in ("VERB", "AUX")), len(path))]
    markers = (child for node in clause for child in node.children if child.dep_ in ("mark", "aux", "advmod"))
    preceding = takewhile(lambda token: not token.is_punct, reversed(list(word.doc[word.sent.start : word.i])))
    return any(t.lower_ in IRREALIS_MARKERS for t in (*path, *markers)) or any(
        token.lower_ in ("if", "wish") for token in preceding
    )


def is_functioning_verb(word: Token) -> bool:
    """Whether a verb with no sentiment is positive if affirmed ("it works") and negative if negated ("won't load")."""
    if word.pos_ != "VERB" or get_sentiment(word):
        return False
    is_volitional = has_child(word, ("i", "we")) and word.tag_ == "VB" and not has_child(word, ABILITY_MODALS)
    return word.lemma_ in FUNCTIONING_VERBS or (
        find_negation(word) is not None and word.lemma_ not in COGNITION_VERBS and not is_volitional
    )


def is_failure_verb(word: Token, aspect_head: Token) -> bool:
    """Whether a verb says that the aspect failed: "the battery went", "they replaced the fan"."""
    if word.pos_ != "VERB" or not any(c == aspect_head or c in aspect_head.conjuncts for c in word.children):
        return False
    particles = {child.lower_ for child in word.children if child.dep_ in ("prt", "advmod", "acomp")}
    is_bare_went = word.lower_ == "went" and all(child.is_punct for child in word.rights)
    means_failure = word.lemma_ in FAILURE_VERBS or bool(particles & FAILURE_PARTICLES) or is_bare_went
    return (word.i > aspect_head.i and means_failure) or word.lemma_ == "replace"


def is_predicative(word: Token) -> bool:
    return word.tag_ in ("JJ", "JJR") and (word.dep_ == "acomp" or (word.dep_ == "conj" and word.head.dep_ == "acomp"))
