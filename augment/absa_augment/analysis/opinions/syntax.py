"""Traverse a dependency parse from an aspect to its candidate opinion words."""

from collections.abc import Iterator

from spacy.tokens import Doc, Token

from absa_augment.analysis.opinions.polarity import COMPLEMENT_RELATIONS, get_sentiment
from absa_augment.language.word_lists.opinion_words import (
    COPULAS,
    INTENSIFIERS,
    MEASURE_WORDS,
    PARTITIVE_PREPOSITIONS,
    POSSESSION_VERBS,
    QUANTITY_NOUNS,
)
from absa_corpora.schema.records import Aspect

_SUBJECT_RELATIONS = ("nsubj", "nsubjpass", "csubj")


def find_aspect_head(doc: Doc, aspect: Aspect) -> Token | None:
    if aspect.start is None or aspect.end is None:
        return None
    span = doc.char_span(aspect.start, aspect.end, alignment_mode="expand")
    return span.root if span else None


def iter_dependency_candidates(head: Token) -> Iterator[Token]:
    """Yield the modifiers and predicates of the aspect at `head`, and of the phrases that contain it."""
    if head.pos_ == "VERB" and head.dep_ not in (*_SUBJECT_RELATIONS, "dobj", "pobj", "compound"):
        yield from _iter_predicate_words(head)
        yield from (word for word in head.doc[head.i + 1 : head.i + 3] if word.lower_ == "well")
        if head.dep_ in ("xcomp", "advcl", "acl", "relcl"):
            yield from _list_conjuncts(head.head)
        return
    node, has_polar_modifier = head, False
    while True:
        modifiers = list(_iter_modifiers(node))
        if not has_polar_modifier:
            yield from modifiers
        has_polar_modifier = has_polar_modifier or any(map(get_sentiment, modifiers))
        is_partitive = node.dep_ == "pobj" and node.head.lower_ in PARTITIVE_PREPOSITIONS
        if node.dep_ in ("compound", "nmod", "poss", "appos", "conj", "amod") and node.head.pos_ in ("NOUN", "PROPN"):
            node = node.head
        elif is_partitive and node.head.head.pos_ in ("NOUN", "PRON", "NUM"):
            node = node.head.head
        else:
            break
        if node.pos_ == "NOUN" and not has_polar_modifier:
            yield node
    siblings = list(node.head.children)
    if node.dep_ in _SUBJECT_RELATIONS:
        yield from _iter_predicate_words(node.head)
    elif node.dep_ == "dobj":
        yield node.head
        yield from (sibling for sibling in siblings if sibling.dep_ in ("advmod", "oprd"))
        for clause in (sibling for sibling in siblings if sibling.dep_ in ("ccomp", "xcomp")):
            yield from _iter_predicate_words(clause, is_aspect_subject=False)
        if node.head.dep_ == "xcomp":
            yield node.head.head
    elif node.dep_ == "attr":
        yield from (word for s in siblings if s.dep_ in _SUBJECT_RELATIONS for word in _iter_modifiers(s))
    elif node.dep_ == "pobj" and not has_polar_modifier:
        governor = node.head.head
        yield from _iter_predicate_words(governor) if governor.pos_ == "AUX" else _list_conjuncts(governor)


def iter_adjacent_candidates(doc: Doc, aspect: Aspect) -> Iterator[Token]:
    """Yield the candidates that word order alone gives, as lists and run-on sentences cause parse errors.

    That is X in "X (to, for, of) ASPECT", "ASPECT is (really) X", "ASPECT: X" and, after a verb, "ASPECT X".
    """
    span = doc.char_span(aspect.start or 0, aspect.end or 0, alignment_mode="expand")
    if not span:
        return
    before, after = list(doc[max(span.start - 3, 0) : span.start]), list(doc[span.end : span.end + 5])
    words = before[-2:-1] if before and before[-1].lower_ in ("to", "for") else before[-1:]
    has_copula = bool(after) and after[0].lower_ in COPULAS and not any(token.tag_ == "IN" for token in before)
    if has_copula or span.root.pos_ == "VERB":
        words += [token for token in after[has_copula:] if token.lower_ not in INTENSIFIERS][:1]
    if len(before) > 1 and before[-1].lower_ == "of" and before[-2].lower_ in QUANTITY_NOUNS:
        yield before[-2]
    descriptive = (w for w in words if w.pos_ not in ("NOUN", "VERB") or w.tag_ in ("VBN", "VBG") or has_copula)
    yield from (word for word in descriptive if get_sentiment(word) or word.lower_ in MEASURE_WORDS)


def list_tokens_between(first: Token, second: Token) -> list[Token]:
    return list(first.doc[min(first.i, second.i) + 1 : max(first.i, second.i)])


def iter_coordinated_adjectives(word: Token) -> Iterator[Token]:
    """Yield the adjectives that "and" joins to `word`, which the parser often attaches elsewhere."""
    doc = word.doc
    for step in (-1, 1):
        if 0 <= word.i + 2 * step < len(doc) and doc[word.i + step].lower_ == "and" and word.pos_ == "ADJ":
            other = doc[word.i + 2 * step]
            if other.tag_ in ("JJ", "JJR", "VBG") and other.dep_ != "amod" and word.dep_ != "amod":
                yield other


def find_nearest_head(word: Token, heads: list[Token | None]) -> Token | None:
    located_heads = [head for head in heads if head is not None]
    return min(located_heads, key=lambda head: (measure_tree_distance(word, head), abs(head.i - word.i)), default=None)


def measure_tree_distance(first: Token, second: Token) -> int:
    """Return the length of the dependency path between two tokens, or the document's length if there is none."""
    depths = {token: depth for depth, token in enumerate([first, *first.ancestors])}
    lengths = (depth + depths[token] for depth, token in enumerate([second, *second.ancestors]) if token in depths)
    return min(lengths, default=len(first.doc))


def _iter_modifiers(noun: Token) -> Iterator[Token]:
    for child in noun.children:
        if child.dep_ in ("amod", "compound", "nmod", "advmod") or child.lower_ == "no":
            yield from _list_conjuncts(child)
            yield from (word for word in child.children if word.dep_ == "amod")
        elif child.dep_ in ("relcl", "acl"):
            yield from _iter_predicate_words(child)


def _iter_predicate_words(verb: Token, is_aspect_subject: bool = True) -> Iterator[Token]:
    """Yield `verb`, its conjuncts that have no subject, and their complements."""
    if not is_aspect_subject and _has_subject(verb):
        return
    for head in _list_conjuncts(verb):
        yield head
        for child in head.children:
            if child.dep_ == "dobj" and head.lemma_ in POSSESSION_VERBS and is_aspect_subject:
                yield from filter(get_sentiment, (child, *_iter_modifiers(child)))
            if child.dep_ in (*COMPLEMENT_RELATIONS, "advmod", "xcomp", "npadvmod"):
                for word in _list_conjuncts(child):
                    yield word
                    yield from _iter_modifiers(word) if word.pos_ == "NOUN" else ()


def _list_conjuncts(first: Token) -> list[Token]:
    """Return `first`, and its transitive conjuncts that have no subject."""
    words = [first]
    for word in words:
        words += [child for child in word.children if child.dep_ == "conj" and not _has_subject(child)]
    return words


def _has_subject(token: Token) -> bool:
    return any(child.dep_ in _SUBJECT_RELATIONS for child in token.children)
