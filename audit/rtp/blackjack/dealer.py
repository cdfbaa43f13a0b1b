"""In how many ways the dealer reaches each result, for many different shoes at once.

A way is a sequence of physical cards. Ways are kept apart by how many cards they take, since
only then do they fit 64 bits; `Dealer` proves that they do before it counts anything.
Busts are not counted, save a 22 that pushes: they are all that remains.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from audit.rtp.blackjack.hands import BLACKJACK, HANDS, ONE, TEN, Cards, count_in
from audit.rtp.blackjack.shoe import depletion
from engine.games.blackjack.rules import BlackjackRules

# Endings are compared as totals, so those that are none are given a place among them.
PLAYER_BUST, DEALER_BUST, CHARLIE, PUSHING_22, DEALER_BLACKJACK = -1, 0, 21.5, 22, 23
_RESULTS = (17, 18, 19, 20, 21, DEALER_BLACKJACK)


def net_win(total: float, dealer: int) -> int:
    """Return what a stake of 1 wins on a final total, against one of the dealer's endings."""
    if dealer == PUSHING_22:
        return (total == CHARLIE) - (total == PLAYER_BUST)
    return (total > dealer) - (total < dealer)


class DealerResults:
    """Counts the ways in which a dealer with one up card reaches each of `results`."""

    def __init__(self, rules: BlackjackRules, up: int, fullest_shoe: Sequence[int]) -> None:
        self._rules, self._up = rules, up
        self.results = (*_RESULTS, PUSHING_22) if rules.dealer_22_pushes else _RESULTS
        self.endings = (*self.results, DEALER_BUST)
        self._moves = cache(self._moves_from)
        # Taking cards out of a shoe never adds a way, so Python's integers give a bound here.
        most_ways = self.ways(np.array(fullest_shoe, dtype=object)[:, None])
        self.most_cards = len(most_ways)
        # Callers weight each result by at most 2, and add the results up.
        if 2 * most_ways.sum(axis=1).max(initial=0) > np.iinfo(np.int64).max:
            raise OverflowError("This shoe is too large for the dealer's 64-bit counts.")

    def ways(self, shoes: NDArray[Any]) -> NDArray[Any]:
        """Return the counts, indexed by cards drawn less one, result and shoe.

        `shoes` has a column for each shoe.
        """
        if not depletion(self._rules) and shoes.shape[1] > 1:
            return self.ways(shoes[:, :1]).repeat(shoes.shape[1], axis=2)  # they are all alike
        finished_by_length = []
        drawing = {ONE[self._up]: np.ones_like(shoes[0])}
        left: dict[tuple[int, int], NDArray[Any]] = {}
        while drawing:
            finished = np.zeros_like(shoes, shape=(len(self.results), shoes.shape[1]))
            still_drawing: dict[Cards, NDArray[Any]] = {}
            for hand, ways in drawing.items():
                for points, held, bigger, row in self._moves(hand):
                    if (points, held) not in left:
                        drawn = held - (points == self._up)
                        left[points, held] = shoes[points - 1] - depletion(self._rules) * drawn
                    more_ways = ways * left[points, held]
                    if row is not None:
                        finished[row] += more_ways
                    elif bigger in still_drawing:
                        still_drawing[bigger] += more_ways
                    else:
                        still_drawing[bigger] = more_ways
            finished_by_length.append(finished)
            drawing = still_drawing
        return np.array(finished_by_length)

    def _moves_from(self, hand: Cards) -> list[tuple[int, int, Cards, int | None]]:
        """The hand's counted draws, each with the row of its result, or None if more must come."""
        _size, total, soft, draws = HANDS[hand]
        moves = [(points, held, bigger, self._row(bigger)) for points, held, bigger in draws]
        if self._rules.dealer_22_pushes and not soft and (points := 22 - total) <= TEN:
            row = self.results.index(PUSHING_22)
            moves.append((points, count_in(hand, points), hand + ONE[points], row))
        return moves

    def _row(self, hand: Cards) -> int | None:
        _size, total, soft, _draws = HANDS[hand]
        if total < 17 or (total == 17 and soft and self._rules.dealer_hits_soft_17):
            return None
        return self.results.index(DEALER_BLACKJACK if hand == BLACKJACK else total)
