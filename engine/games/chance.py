"""A round's one source of chance, and what a game draws from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Protocol, Self

from engine.cards import JOKER, Card

_CARDS_IN_A_DECK = JOKER


class CardSource(Protocol):
    """Where a round gets its cards: a shuffled shoe, or cards that a test has stacked."""

    def draw(self) -> Card: ...

    def fork(self) -> Self:
        """A source of its own that holds a copy of the cards left."""


class Chance(Protocol):
    """All the randomness of one round."""

    def below(self, n: int) -> int:
        """A number from 0 to n - 1, each equally likely."""

    def shoe(self, items: Sequence[int]) -> CardSource:
        """The round's one shoe. The first call fills it with these items; later calls return it."""


@dataclass(frozen=True)
class Draw:
    """Something that a game draws from, such as a shoe or a reel.

    The game gets its numbers through `source`, and so do the tests of the generator.
    """

    name: str
    values: int  # they are numbered from 0
    copies: int | None = None  # of each value in a shoe; None if each draw is from all the values
    is_cards: bool = False  # then each value from 52 on is a joker
    each_round: int | None = None  # how many every round starts by drawing; None if that varies
    first: int = 0  # what the game calls value 0, if they are not cards

    @cached_property
    def items(self) -> bytes:
        """What a shoe holds, in the order in which it starts."""
        once = (min(value, JOKER) if self.is_cards else value for value in range(self.values))
        return bytes(once) * (self.copies or 1)

    @property
    def widest_range(self) -> int:
        """The largest number of possibilities from which a single draw is made."""
        return self.values * (self.copies or 1)

    def source(self, chance: Chance) -> CardSource:
        return chance.shoe(self.items) if self.copies else _WithReplacement(chance, self.values)


@dataclass(frozen=True)
class _WithReplacement:
    chance: Chance
    values: int

    def draw(self) -> int:
        return self.chance.below(self.values)

    def fork(self) -> Self:
        return self


@cache
def card_draw(decks: int | None, jokers: int = 0) -> Draw:
    """The draw from a shoe of so many decks, or from an infinite deck if `decks` is None."""
    name = {None: "an infinite deck", 1: "1 deck"}.get(decks, f"{decks} decks")
    name += {0: "", 1: " and a joker"}.get(jokers, f" and {jokers} jokers")
    return Draw(name, _CARDS_IN_A_DECK + jokers, decks, is_cards=True)
