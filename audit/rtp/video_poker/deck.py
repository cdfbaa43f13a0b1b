"""The deck as the analyser sees it: natural cards with a rank and a suit, and kinds of wild card.

A wild card has no suit, and in place of a rank it has a kind, which is WILD or above. Wild cards
are all of the kind WILD, except those of a rank that a line such as four_deuces pays for.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from engine.cards import ACE, JOKER, Card, rank_of, suit_of
from engine.games.video_poker.categories import Kind
from engine.games.video_poker.rules import PokerRules
from engine.games.video_poker.wilds import Wilds

SUITS = 4
WILD = ACE + 1
NO_SUIT = -1


def own_kind(rank: int) -> int:
    """Return the kind of the cards of a wild rank that has a line of its own."""
    return WILD + 1 + rank


@dataclass(frozen=True)
class Deck:
    """A game's cards, told apart only as far as its paytable can tell them apart."""

    wilds: Wilds
    paid_ranks: frozenset[int] = frozenset()  # the wild ranks that have a line of their own

    @classmethod
    def of(cls, rules: PokerRules) -> Self:
        """Return the deck of a game with these rules."""
        fours = [each.ranks for each in rules.categories if each.kind == Kind.FOUR_OF_A_WILD_RANK]
        return cls(rules.wilds, frozenset[int]().union(*fours))

    @property
    def size(self) -> int:
        return JOKER + self.wilds.jokers

    @property
    def natural_ranks(self) -> list[int]:
        """The ranks that are not wild."""
        return [rank for rank in range(ACE + 1) if rank not in self.wilds.ranks]

    @cached_property
    def wild_cards(self) -> dict[int, list[Card]]:
        """The wild cards of each kind. The kind WILD is listed even if it has none."""
        cards: dict[int, list[Card]] = {WILD: []}
        for card in self.wilds.cards:
            cards.setdefault(self.rank_and_suit(card)[0], []).append(card)
        return cards

    def rank_and_suit(self, card: Card) -> tuple[int, int]:
        """Return a card's rank and suit, or a wild card's kind and NO_SUIT."""
        rank = rank_of(card)
        if rank in self.paid_ranks:
            return own_kind(rank), NO_SUIT
        if card == JOKER or rank in self.wilds.ranks:
            return WILD, NO_SUIT
        return rank, suit_of(card)
