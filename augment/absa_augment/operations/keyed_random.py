"""Random choices that depend only on a key."""

from collections.abc import Sequence
from hashlib import blake2b


class KeyedRandom:
    """Consumes the bits of a hash of `key`. Seeding `random.Random` would cost more than a whole perturbation."""

    __slots__ = ("_bits", "_hash")

    def __init__(self, key: str) -> None:
        self._hash = key.encode()
        self._bits = 0

    def randrange(self, stop: int) -> int:
        """Return an integer from 0 to `stop` - 1."""
        if self._bits < 1 << 64:
            self._hash = blake2b(self._hash).digest()
            self._bits = int.from_bytes(self._hash)
        self._bits, value = divmod(self._bits, stop)
        return value

    def random(self) -> float:
        """Return a number from 0 to below 1."""
        return self.randrange(1 << 53) / (1 << 53)

    def choice[T](self, items: Sequence[T]) -> T:
        """Return one of `items`, which must not be empty."""
        return items[self.randrange(len(items))]

    def sample[T](self, items: Sequence[T], count: int) -> list[T]:
        """Return `count` distinct items, or all of them if there are fewer."""
        remaining = list(items)
        return [remaining.pop(self.randrange(len(remaining))) for _ in range(min(count, len(remaining)))]
