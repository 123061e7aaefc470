"""A row of an AspectSet."""

from typing import NamedTuple


class Phrase(NamedTuple):
    """`phrase[start:end]` is `aspect`. `lead` is the prefix that makes the phrase a clause, such as "there is "."""

    phrase: str
    aspect: str
    start: int
    end: int
    polarity: str
    source_text: str
    lead: str = ""
