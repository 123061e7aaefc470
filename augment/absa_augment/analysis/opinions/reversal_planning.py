"""Derive from the parse how each opinion can be reversed."""

from spacy.tokens import Doc, Token

from absa_augment.analysis.opinions.detection import detect_opinions, has_attached_opinion
from absa_augment.analysis.opinions.negation_edits import get_end_offset, negate_clause, negate_phrase, remove_negation
from absa_augment.analysis.opinions.polarity import OpinionToken, has_child
from absa_augment.language.lexicon import look_up_word
from absa_augment.language.word_lists.opinion_words import QUANTITY_NOUNS
from absa_augment.language.word_lists.reversal_words import EXCESS_ADVERBS, PRESENCE_FORMS
from absa_augment.schema.opinions import Connective, Opinion, SentenceOpinions
from absa_augment.schema.skip_reasons import SkipReason
from absa_corpora.schema.records import Sentence

_WORDNET_POS = {"ADJ": "a", "PROPN": "a", "ADV": "r", "VERB": "v", "NOUN": "n"}
_DEGREE_BY_TAG = {"JJR": "er", "RBR": "er", "JJS": "est", "RBS": "est"}


def plan_reversals(sentence: Sentence, doc: Doc) -> SentenceOpinions:
    results = detect_opinions(sentence, doc)
    detected = {index: result for index, result in enumerate(results) if not isinstance(result, SkipReason)}
    tokens = sorted({token.word: token for result in detected.values() for token in result}.values())
    index_by_word = {token.word: index for index, token in enumerate(tokens)}
    return SentenceOpinions(
        tuple(_plan_opinion(sentence, token) for token in tokens),
        tuple(r if isinstance(r, SkipReason) else frozenset(index_by_word[word] for word, _ in r) for r in results),
        tuple(connective for token in doc if (connective := _find_connective(sentence, token, index_by_word))),
        frozenset(i for i, result in detected.items() if has_attached_opinion(doc, sentence.aspects[i], result)),
    )


def _plan_opinion(sentence: Sentence, token: OpinionToken) -> Opinion:
    word, negation = token
    options = [negate_clause(word), negate_phrase(word)] if negation is None else [remove_negation(negation)]
    safe_options = (edits for edits in options if not any(sentence.overlaps_aspect(e.start, e.end) for e in edits))
    pos = _WORDNET_POS.get(word.pos_, "")
    is_replaceable = negation is None and _is_replaceable(word, pos)
    if word.tag_ in ("VBN", "VBG") and word.dep_ in ("amod", "acomp", "conj") and look_up_word(word.lower_).opposites:
        pos = "a"
    article = word.nbor(-1) if word.i and word.nbor(-1).lower_ in ("a", "an") else None
    article_range = None if article is None else (article.idx, get_end_offset(article))
    return Opinion(
        word.idx,
        get_end_offset(word),
        pos if is_replaceable else "",
        _DEGREE_BY_TAG.get(word.tag_, pos) if pos in ("a", "r") else word.tag_ if word.dep_ == "nsubj" else "",
        next(safe_options, ()),
        article_range if article_range and not sentence.overlaps_aspect(*article_range) else None,
    )


def _is_replaceable(word: Token, pos: str) -> bool:
    """Whether an antonym can replace `word`. "Lose" must not become "win"."""
    is_hyphenated = "-" in word.doc.text[max(word.idx - 1, 0) : get_end_offset(word) + 1]
    if word.lower_ in ("worth", "no", *PRESENCE_FORMS, *QUANTITY_NOUNS) or is_hyphenated:
        return False
    is_restricted = has_child(word.head, ("could", "can")) or (pos == "v" and look_up_word(word.text).sentiment < 0)
    return not has_child(word, EXCESS_ADVERBS) and (not is_restricted or word.lemma_ in ("hate", "dislike"))


def _find_connective(sentence: Sentence, token: Token, index_by_word: dict[Token, int]) -> Connective | None:
    """Return a connective if `token` is an "and" or "but" that has an opinion on each side."""
    character_range = token.idx, get_end_offset(token)
    if token.dep_ != "cc" or token.lower_ not in ("and", "but") or sentence.overlaps_aspect(*character_range):
        return None
    first, last = token.head.left_edge.i, token.head.right_edge.i
    left = [index for word, index in index_by_word.items() if first <= word.i < token.i]
    right = [index for word, index in index_by_word.items() if token.i < word.i <= last]
    return Connective(*character_range, left[-1], right[0]) if left and right else None
