"""A shoe that is shuffled as it is dealt: one Fisher-Yates step for each card.

A card is 4 * rank + suit, with ranks 2 to ace and suits c, d, h, s. The joker is card 52.
"""

from collections.abc import Iterator, Sequence
from typing import Self

from rng.draws import below
from rng.errors import GeneratorError

DECK_SIZE = 52


def unshuffled(decks: int, jokers: int = 0) -> bytes:
    """The cards of a shoe in their fixed starting order, before any is drawn."""
    return bytes(range(DECK_SIZE)) * decks + bytes([DECK_SIZE]) * jokers


class Shoe:
    """Cards that are dealt without replacement, in an order that the random `words` decide."""

    def __init__(self, cards: Sequence[int], words: Iterator[int]) -> None:
        self._cards = bytearray(cards)
        self._words = words
        self._dealt = 0

    def draw(self) -> int:
        """The next card: any of those left, each equally likely."""
        cards, top = self._cards, self._dealt
        if top == len(cards):
            raise GeneratorError("The shoe has run out of cards.")
        chosen = top + below(len(cards) - top, self._words)
        cards[top], cards[chosen] = cards[chosen], cards[top]
        self._dealt = top + 1
        return cards[top]

    def deal(self, count: int) -> list[int]:
        """The next `count` cards."""
        return [self.draw() for _ in range(count)]

    def fork(self) -> Self:
        """A copy of the remaining cards that draws from the same stream, for multi-hand poker."""
        return type(self)(self._cards[self._dealt :], self._words)
