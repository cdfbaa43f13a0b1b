"""The best hold for any deal, looked up by the deal's class.

A deal is written as a set of ranks for each suit, and a count of each kind of wild card. Sorting
the four sets gives the same key for every deal of a class.
"""

from collections.abc import Sequence

import numpy as np

from audit.rtp.video_poker.analysis import PokerAnalysis
from audit.rtp.video_poker.deals import HELD, Integers
from audit.rtp.video_poker.deck import SUITS, WILD, Deck
from engine.cards import JOKER, Card
from engine.games.contract import Turn
from engine.games.video_poker.rules import HOLD_ACTIONS

_RANK_BITS = WILD
_COUNT_BITS = 3
_WILDS_SHIFT = SUITS * _RANK_BITS


class PokerStrategy:
    """A `Player` of video poker, who always makes the analysis's best hold."""

    def __init__(self, deck: Deck, analysis: PokerAnalysis) -> None:
        self._cards = [deck.rank_and_suit(card) for card in range(JOKER + 1)]
        self._held_by_deal: dict[int, int] = {}
        for best in analysis.best:
            ranks, suits, held = best.shape.ranks, np.array(best.pattern.suits), HELD[best.holds]
            keys = [_keys(ranks, suits, kept) for kept in (np.ones_like(held), held)]
            self._held_by_deal.update(zip(*keys, strict=True))

    def choose(self, turn: Turn) -> str:
        return HOLD_ACTIONS[self.best_hold(turn.cards)]

    def best_hold(self, deal: Sequence[Card]) -> int:
        """Return the best hold, as a bit for each position held."""
        cards = [self._cards[card] for card in deal]
        ranks_by_suit, key = [0] * SUITS, 0
        for rank, suit in cards:
            if rank >= WILD:
                key += 1 << _count_shift(rank)
            else:
                ranks_by_suit[suit] |= 1 << rank
        shifts = [0] * SUITS
        for place, suit in enumerate(sorted(range(SUITS), key=ranks_by_suit.__getitem__)):
            shifts[suit] = place * _RANK_BITS
            key |= ranks_by_suit[suit] << shifts[suit]

        held = self._held_by_deal[key]
        hold = 0
        for position, (rank, suit) in enumerate(cards):
            if rank < WILD:
                hold |= (held >> shifts[suit] + rank & 1) << position
            elif (held >> _count_shift(rank)) % (1 << _COUNT_BITS):
                hold |= 1 << position
                held -= 1 << _count_shift(rank)
        return hold


def _count_shift(kind: int) -> int:
    return _WILDS_SHIFT + _COUNT_BITS * (kind - WILD)


def _keys(ranks: Integers, suits: Integers, kept: Integers) -> list[int]:
    """The key of the kept cards of each deal, with its suits in the order of the whole deal's."""
    in_suit, bits = suits[:, None] == np.arange(SUITS), 1 << ranks
    order = np.argsort(bits @ in_suit, axis=1, kind="stable")
    by_suit = np.take_along_axis((bits * kept) @ in_suit, order, axis=1)
    naturals = by_suit @ (1 << _RANK_BITS * np.arange(SUITS))
    wilds = (kept * (ranks >= WILD) << _COUNT_BITS * np.maximum(ranks - WILD, 0)).sum(axis=1)
    # Together they outgrow 64 bits.
    return [
        natural | wild << _WILDS_SHIFT
        for natural, wild in zip(naturals.tolist(), wilds.tolist(), strict=True)
    ]
