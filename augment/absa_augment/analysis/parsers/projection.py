"""Constituents projected from a dependency parse."""

from collections.abc import Sequence

from nltk import Tree
from spacy.tokens import Span, Token

# Dependents attach to their head in four levels, and each level closes a constituent: core arguments, modifiers,
# embedded clauses, and then all others (conjuncts, adverbial clauses, subordinators).
_CORE_RELATIONS = frozenset(
    """nsubj nsubjpass csubj expl aux auxpass neg acomp attr dobj dative oprd prt xcomp agent pobj pcomp
    det predet poss case amod compound nmod nummod quantmod""".split()
)
_LEVEL_BY_RELATION = {
    **dict.fromkeys(_CORE_RELATIONS, 0),
    **dict.fromkeys(("prep", "advmod", "npadvmod", "acl"), 1),
    **dict.fromkeys(("relcl", "appos"), 2),
}
_LAST_LEVEL = 3
_SUBJECT_RELATIONS = frozenset("nsubj nsubjpass csubj expl".split())
_LABEL_BY_POS = {"NOUN": "NP", "PROPN": "NP", "PRON": "NP", "NUM": "NP", "ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP"}


def project_constituents(sentences: Sequence[Span]) -> list[Tree]:
    return [_build_tree(sentence.root) for sentence in sentences]


def _build_tree(root: Token) -> Tree:
    """Build bottom-up with no recursion, as a list of n items is a chain of conjuncts of depth n."""
    order = [root]
    for token in order:
        order.extend(token.children)
    subtrees: dict[Token, Tree] = {}
    for token in reversed(order):
        subtrees[token] = _build_constituent(token, subtrees)
    return subtrees[root]


def _build_constituent(head: Token, subtrees: dict[Token, Tree]) -> Tree:
    children = list(head.children)
    label = "S" if any(child.dep_ in _SUBJECT_RELATIONS for child in children) else _LABEL_BY_POS.get(head.pos_, "VP")
    tree, first, last = Tree(label, [head]), head.i, head.i
    for level in range(_LAST_LEVEL + 1):
        indices = [child.i for child in children if _get_attachment_level(child) <= level]
        left, right = min([first, *indices]), max([last, *indices])
        if (left, right) != (first, last):
            left_trees = [subtrees[child] for child in children if left <= child.i < first]
            right_trees = [subtrees[child] for child in children if last < child.i <= right]
            tree, first, last = Tree(label, [*left_trees, tree, *right_trees]), left, right
    return tree


def _get_attachment_level(token: Token) -> int:
    head = token.head
    if token.dep_ == "prep" and token.i == head.i + 1 and head.pos_ in ("VERB", "AUX", "ADJ"):
        return 0
    if token.dep_ == "advmod" and token.i > head.i and head.pos_ in ("VERB", "AUX"):
        return 0
    if token.dep_ == "ccomp" and token.i > head.i and head.pos_ == "VERB":
        return 0
    return _LEVEL_BY_RELATION.get(token.dep_, _LAST_LEVEL)
