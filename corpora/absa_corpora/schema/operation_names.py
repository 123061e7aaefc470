"""The one parser of operation names. `a+b` is the operation `b`, applied to the variants of `a`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

ORIGINAL = "original"


class OperationChain(NamedTuple):
    """The operations that produce a variant from an original, in order. An original has no steps."""

    steps: tuple[str, ...]

    @classmethod
    def parse(cls, name: str) -> "OperationChain":
        return cls(() if name == ORIGINAL else tuple(name.split("+")))

    @property
    def name(self) -> str:
        """The value of the shards' `op` column."""
        return "+".join(self.steps) or ORIGINAL

    @property
    def parent(self) -> "OperationChain":
        return OperationChain(self.steps[:-1])

    def list_prefixes(self) -> list["OperationChain"]:
        """Return this chain and its ancestors, shortest first, without the original."""
        return [OperationChain(self.steps[:length]) for length in range(1, len(self.steps) + 1)]


def split_operation_names(names: str | Iterable[str]) -> list[str]:
    """Return the names in a string, or in each of several strings, that commas or spaces separate."""
    text = names if isinstance(names, str) else ",".join(map(str, names))
    return re.sub(r"\s*\+\s*", "+", text).replace(",", " ").split()
