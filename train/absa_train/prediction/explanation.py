"""The result of a saliency computation."""

from typing import NamedTuple

from absa_corpora.schema.records import Aspect


class TextSegment(NamedTuple):
    """`weight` is the segment's saliency, divided by the text's highest."""

    text: str
    weight: float
    in_aspect: bool


class Explanation(NamedTuple):
    """`segments` concatenate to the aspect's text."""

    aspect: Aspect
    prediction: str | None
    segments: list[TextSegment]
