"""The best hold for any deal, looked up by the deal's class.

A deal is written as a set of ranks for each suit, and a count of wild cards. Sorting the four sets
gives the same key for every deal of a class.
"""

from collections.abc import Sequence

import numpy as np

from audit.rtp.video_poker.analysis import PokerAnalysis
from audit.rtp.video_poker.deals import HELD, NO_SUIT, SUITS, WILD, rank_and_suit
from engine.cards import JOKER, Card
from engine.games.contract import Turn
from engine.games.video_poker.rules import HOLD_ACTIONS

_RANK_BITS = WILD
_WILDS_SHIFT = SUITS * _RANK_BITS


class PokerStrategy:
    """A `Player` of video poker, who always makes the analysis's best hold."""

    def __init__(self, wild: str, analysis: PokerAnalysis) -> None:
        self._cards = [rank_and_suit(card, wild) for card in range(JOKER + 1)]
        self._held_by_deal: dict[int, int] = {}
        for best in analysis.best:
            suits = np.array(best.pattern.suits)
            in_suit = suits[:, None] == np.arange(SUITS)
            dealt, held = 1 << best.shape.ranks, HELD[best.holds]
            order = np.argsort(dealt @ in_suit, axis=1, kind="stable")
            keys = [
                np.take_along_axis((dealt * kept) @ in_suit, order, axis=1)
                @ (1 << _RANK_BITS * np.arange(SUITS))
                + (kept @ (suits == NO_SUIT) << _WILDS_SHIFT)
                for kept in (np.ones_like(held), held)
            ]
            self._held_by_deal.update(zip(keys[0].tolist(), keys[1].tolist(), strict=True))

    def choose(self, turn: Turn) -> str:
        return HOLD_ACTIONS[self.best_hold(turn.cards)]

    def best_hold(self, deal: Sequence[Card]) -> int:
        """Return the best hold, as a bit for each position held."""
        cards = [self._cards[card] for card in deal]
        ranks_by_suit, key = [0] * SUITS, 0
        for rank, suit in cards:
            if rank == WILD:
                key += 1 << _WILDS_SHIFT
            else:
                ranks_by_suit[suit] |= 1 << rank
        shifts = [0] * SUITS
        for place, suit in enumerate(sorted(range(SUITS), key=ranks_by_suit.__getitem__)):
            shifts[suit] = place * _RANK_BITS
            key |= ranks_by_suit[suit] << shifts[suit]

        held = self._held_by_deal[key]
        hold, wilds_to_hold = 0, held >> _WILDS_SHIFT
        for position, (rank, suit) in enumerate(cards):
            if rank == WILD:
                hold |= (wilds_to_hold > 0) << position
                wilds_to_hold -= 1
            else:
                hold |= (held >> shifts[suit] + rank & 1) << position
        return hold
