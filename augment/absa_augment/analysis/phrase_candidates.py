"""The constituents around an aspect that are grammatical when joined to another sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nltk import Tree
from spacy.tokens import Token

from absa_augment.language.word_lists.phrase_words import (
    COMPLEMENT_PREPOSITIONS,
    CONDITIONALS,
    DISCOURSE_MARKERS,
    EMOTION_VERBS,
)

FINITE_TAGS = frozenset(["VBD", "VBZ", "VBP", "MD"])
_MAX_WORDS = 18
_CONSTITUENT_LABELS = frozenset(["S", "NP", "ADJP", "VP"])
_NONFINAL_TAGS = frozenset(["CC", "DT", "TO", "PRP$", "WDT", "MD", "POS", "HYPH"])
_ADJUNCT_START_TAGS = frozenset(["IN", ",", "CC", "WDT", "WRB", ":", "-LRB-"])
_INTERNAL_BREAK = re.compile(r"^[-*]|[\n\r?;]|\.\.|[.!]\s+[A-Z]|\s-+\s|--")


class PhraseCandidate(NamedTuple):
    """`is_complete` is False for a clause that is truncated before an adjunct."""

    tokens: list[Token]
    label: str
    is_complete: bool = True

    @property
    def character_range(self) -> tuple[int, int]:
        return self.tokens[0].idx, self.tokens[-1].idx + len(self.tokens[-1])


def find_phrase_candidates(tree: Tree, start: int, end: int) -> Iterator[PhraseCandidate]:
    """Yield the candidates that contain the characters from `start` to `end`, smallest first."""
    nodes = [tree]
    leaves: dict[int, list[Token]] = {}
    for node in nodes:
        nodes.extend(child for child in node if isinstance(child, Tree))
    for node in reversed(nodes):
        leaves[id(node)] = [t for child in node for t in (leaves[id(child)] if isinstance(child, Tree) else [child])]
        if node.label() not in _CONSTITUENT_LABELS:
            continue
        tokens = _trim_tokens(sorted(token for token in leaves[id(node)] if not token.is_space))
        candidates = [PhraseCandidate(tokens, node.label())]
        if tokens and (bounds := candidates[0].character_range)[0] <= start and end <= bounds[1]:
            if node.label() == "S":
                lengths = _find_truncation_points(tokens, end)
                candidates += [PhraseCandidate(_trim_tokens(tokens[:length]), "S", False) for length in lengths]
            yield from filter(_is_self_contained, candidates)


def _find_truncation_points(tokens: list[Token], aspect_end: int) -> Iterator[int]:
    """Yield each token index after the aspect at which a trailing adjunct starts, last first."""
    for index in range(min(len(tokens) - 1, _MAX_WORDS), 1, -1):
        last, following = tokens[index - 1], tokens[index]
        can_end = last.tag_.startswith(("NN", "JJ", "RB", "VBN")) and last.dep_ not in ("amod", "compound", "neg")
        is_adjunct = following.tag_ in _ADJUNCT_START_TAGS and following.lower_ not in COMPLEMENT_PREPOSITIONS
        if following.idx >= aspect_end and can_end and is_adjunct and (last.tag_, following.tag_) != ("VBN", "IN"):
            yield index


def _trim_tokens(tokens: list[Token]) -> list[Token]:
    """Remove leading discourse markers, and punctuation at both ends."""
    while tokens and (tokens[0].lower_ in DISCOURSE_MARKERS or (tokens[0].is_punct and not tokens[0].is_quote)):
        if tokens[0].lower_ == "that" and tokens[0].tag_ == "DT":
            break
        tokens = tokens[1:]
    while tokens and tokens[-1].is_punct and not (tokens[-1].is_quote or tokens[-1].text == ")"):
        tokens = tokens[:-1]
    return tokens


def _is_self_contained(candidate: PhraseCandidate) -> bool:
    tokens, label, _ = candidate
    if not 0 < len(tokens) <= 2 * _MAX_WORDS:
        return False
    first, last, doc = tokens[0], tokens[-1], tokens[0].doc
    text = doc[first.i : last.i + 1].text
    is_unbalanced = text.count("(") != text.count(")") or text.count('"') % 2
    if len(text.split()) > _MAX_WORDS or _INTERNAL_BREAK.search(text) or is_unbalanced:
        return False
    if first.tag_.startswith("W") or last.tag_ in _NONFINAL_TAGS:
        return False
    if label == "VP":
        verb = next((token for token in tokens if token.tag_ != "RB"), first)
        return verb.lower_ in EMOTION_VERBS or verb.tag_ == "VBZ" or verb.lower_ == "was"
    if first.tag_ in FINITE_TAGS or last.lemma_ in ("be", "have"):
        return False
    if last.tag_ in FINITE_TAGS and any(token.tag_ in ("DT", "JJ") for token in doc[last.i + 1 : last.i + 2]):
        return False
    if any(token.lower_ in CONDITIONALS for token in doc[max(first.i - 1, 0) : last.i]):
        return False
    verb_index = next((index for index, token in enumerate(tokens) if token.tag_ in FINITE_TAGS), None)
    if verb_index is None:
        return label != "S"
    if label != "S":
        return any(token.tag_ in ("WDT", "WP", "PRP") for token in tokens[:verb_index])
    return any(token.tag_.startswith(("NN", "PRP", "DT", "EX", "VBG")) for token in tokens[:verb_index])
