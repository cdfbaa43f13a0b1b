"""A round's one stream of random words, from which it draws numbers and deals cards."""

from collections.abc import Iterator, Sequence

from rng.draws import below
from rng.shoe import Shoe


class StreamChance:
    """The source of all that one round draws. Each draw uses the next words of the same stream."""

    def __init__(self, words: Iterator[int]) -> None:
        self._words = words
        self._shoe: Shoe | None = None

    def below(self, n: int) -> int:
        """A number from 0 to n - 1, each equally likely."""
        return below(n, self._words)

    def shoe(self, items: Sequence[int]) -> Shoe:
        """Return the round's one shoe. The first call fills it with these items.

        Later calls return the same shoe, without the cards that have been dealt from it.
        """
        if self._shoe is None:
            self._shoe = Shoe(items, self._words)
        return self._shoe
