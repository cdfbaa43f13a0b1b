"""In how many ways the dealer reaches each result, for many different shoes at once.

A way is a sequence of physical cards. Ways are kept apart by how many cards they take, since
only then do they fit 64 bits; `Dealer` proves that they do before it counts anything.
Busts are not counted: they are all that remains.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from audit.rtp.blackjack.hands import BLACKJACK, HANDS, ONE, Cards

DEALER_BLACKJACK = 22
RESULTS = (17, 18, 19, 20, 21, DEALER_BLACKJACK)


class DealerResults:
    """Counts the ways in which a dealer with one up card reaches each of RESULTS."""

    def __init__(self, up: int, hits_soft_17: bool, fullest_shoe: Sequence[int]) -> None:
        self._up = up
        self._hits_soft_17 = hits_soft_17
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
        finished_by_length = []
        drawing = {ONE[self._up]: np.ones_like(shoes[0])}
        left: dict[tuple[int, int], NDArray[Any]] = {}
        while drawing:
            finished = np.zeros_like(shoes, shape=(len(RESULTS), shoes.shape[1]))
            still_drawing: dict[Cards, NDArray[Any]] = {}
            for hand, ways in drawing.items():
                for points, held, bigger in HANDS[hand].draws:
                    if (points, held) not in left:
                        left[points, held] = shoes[points - 1] - (held - (points == self._up))
                    more_ways = ways * left[points, held]
                    if result := self._result(bigger):
                        finished[result - RESULTS[0]] += more_ways
                    elif bigger in still_drawing:
                        still_drawing[bigger] += more_ways
                    else:
                        still_drawing[bigger] = more_ways
            finished_by_length.append(finished)
            drawing = still_drawing
        return np.array(finished_by_length)

    def _result(self, hand: Cards) -> int | None:
        """Return the hand's result, or None while the dealer must draw."""
        _size, total, soft, _draws = HANDS[hand]
        if total < 17 or (total == 17 and soft and self._hits_soft_17):
            return None
        return DEALER_BLACKJACK if hand == BLACKJACK else total
