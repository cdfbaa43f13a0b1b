"""One stream of random words, offered as numbers in a range and as a shoe."""

from collections.abc import Iterator, Sequence

from rng.draws import below
from rng.shoe import Shoe


class StreamChance:
    """Everything that one round draws. Each draw takes the next words of the same stream."""

    def __init__(self, words: Iterator[int]) -> None:
        self._words = words
        self._shoe: Shoe | None = None

    def below(self, n: int) -> int:
        """A number from 0 to n - 1, each equally likely."""
        return below(n, self._words)

    def shoe(self, items: Sequence[int]) -> Shoe:
        """The round's one shoe. The first call fills it with these items; later calls return it."""
        if self._shoe is None:
            self._shoe = Shoe(items, self._words)
        return self._shoe
