"""The constituency parsers, by name."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

lazy from nltk import Tree
lazy from spacy.tokens import Span

lazy from absa_augment.analysis.parsers.benepar import BeneparParser
lazy from absa_augment.analysis.parsers.projection import project_constituents

type Parser = Callable[[Sequence[Span]], list[Tree]]

PARSER_NAMES = ("spacy", "benepar")


class ParserSpec(NamedTuple):
    """`model` is the name or directory of benepar's weights."""

    name: str
    model: str = ""


DEFAULT_PARSER = ParserSpec("spacy")


@cache
def load_parser(spec: ParserSpec) -> Parser:
    return BeneparParser(spec.model) if spec.name == "benepar" else project_constituents
