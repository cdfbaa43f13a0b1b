"""Cards as people write them: As, AS, 10h, T♥, suit first as in SA, or a rank alone."""

import re
from typing import NamedTuple

from engine.cards import JOKER, RANK_LETTERS, SUIT_LETTERS, rank_of
from engine.errors import InputError
from engine.schema import quoted

_RANKS = {letter.lower(): rank for rank, letter in enumerate(RANK_LETTERS)}
_RANKS["10"] = _RANKS["t"]
_SUITS = {
    sign + style: suit
    for signs in (SUIT_LETTERS, "♣♦♥♠", "♧♢♡♤")
    for suit, sign in enumerate(signs)
    for style in ("", "\ufe0f")  # which asks for an emoji
}
# In lower case, for a rank or a suit that stands alone.
RANK_NAMES = _RANKS | {word: _RANKS[word[0]] for word in ("ten", "jack", "queen", "king", "ace")}
SUIT_NAMES = _SUITS | {
    word + plural: _SUITS[word[0]]
    for word in ("club", "diamond", "heart", "spade")
    for plural in ("", "s")
}


class SeenCard(NamedTuple):
    """A card as a user names it: perhaps by its rank alone."""

    rank: int  # one above the ace for a joker
    suit: int | None


CARD_SPELLINGS: dict[str, SeenCard] = {
    **{name: SeenCard(rank, None) for name, rank in _RANKS.items()},
    **{
        spelling: SeenCard(rank, suit)
        for name, rank in _RANKS.items()
        for sign, suit in _SUITS.items()
        for spelling in (name + sign, sign + name)
    },
    **dict.fromkeys(("jk", "joker"), SeenCard(rank_of(JOKER), None)),
}


def read_hand(text: str) -> list[SeenCard]:
    """The cards that a user typed. "vs" may stand before the last, blackjack's up card."""
    words = re.findall(r"[^\s,;]+", text.lower())
    if words[-2:-1] in (["vs"], ["v"], ["vs."], ["against"]):
        del words[-2]
    for word in words:
        if word not in CARD_SPELLINGS:
            raise InputError(f"{quoted(word)} is not a card; write cards such as As, Td or 10h.")
    return [CARD_SPELLINGS[word] for word in words]
