"""How a card is drawn, and what a screen reader calls it."""

from typing import NamedTuple

from engine.cards import CARD_NAMES, JOKER, RANK_LETTERS, SUIT_LETTERS
from engine.games.contract import HIDDEN_CARD

_RANKS = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)
_SUITS = ("clubs", "diamonds", "hearts", "spades")


class Face(NamedTuple):
    """How one card looks, and its name in words."""

    kind: str  # its class in cards.css
    label: str
    rank: str = ""
    pip: str = ""


_FACES = {
    HIDDEN_CARD: Face("back", "a card face down"),
    CARD_NAMES[JOKER]: Face("joker", "joker", "Joker", "★"),
    **{
        rank + suit: Face(f"suit-{suit}", f"{word} of {suit_word}", rank.replace("T", "10"), pip)
        for rank, word in zip(RANK_LETTERS, _RANKS, strict=True)
        for suit, suit_word, pip in zip(SUIT_LETTERS, _SUITS, "♣♦♥♠", strict=True)
    },
}


def face_of(name: str) -> Face | None:
    """The card's face, or None for a name that is no card, which a tampered log may hold."""
    return _FACES.get(name)
