"""Cards as small integers, 4 * rank + suit, and their written form: As, Td, 2c."""

from collections.abc import Iterable
from typing import TypeAlias

Card: TypeAlias = int

RANK_LETTERS = "23456789TJQKA"
SUIT_LETTERS = "cdhs"
DEUCE, TEN, ACE = (RANK_LETTERS.index(letter) for letter in "2TA")
JOKER: Card = 52

CARD_NAMES = (*(rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS), "Jk")


def rank_of(card: Card) -> int:
    """The card's rank, from 0 for a deuce to 12 for an ace."""
    return card // 4


def suit_of(card: Card) -> int:
    """The card's suit, as an index into SUIT_LETTERS."""
    return card % 4


def names_of(cards: Iterable[Card]) -> tuple[str, ...]:
    return tuple(map(CARD_NAMES.__getitem__, cards))
