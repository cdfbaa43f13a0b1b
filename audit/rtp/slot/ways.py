"""What ways win."""

import numpy as np

from audit.rtp.slot.counting import Array, integers_for
from audit.rtp.slot.reels import Combination, Pays, Reels
from engine.games.slot.rules import SlotRules


class Ways:
    """The ways of a game on one set of reels. It implements `Runs`.

    A shape holds the number of ways that each symbol has so far.
    """

    times = 1  # how often each of `combinations` counts

    def __init__(self, rules: SlotRules, reels: Reels, pays: Pays) -> None:
        self._reels, self._pays = reels, pays
        most_ways = rules.rows ** len(reels)
        self.start = np.ones(len(pays), np.min_scalar_type(most_ways))
        self.most_win = most_ways * sum(map(max, pays.values()))
        # For each reel, how many of each symbol or the wild it shows, by window and then by symbol.
        self._shown = [
            np.array(
                [[sum(map(window.count, {each, rules.wild})) for each in pays] for window in reel],
                self.start.dtype,
            )
            for reel in reels.windows
        ]

    def combinations(self) -> list[Combination]:
        """Return each run's ways, summed over all spins. The reels stop independently."""
        found = []
        for number, (symbol, pays) in enumerate(self._pays.items()):
            ways = 1
            for length, pay in enumerate(pays, 1):
                ways *= int(self._stops(length - 1) @ self._shown[length - 1][:, number])
                if pay and (count := ways * self._stops_that_end(number, length)):
                    found.append(Combination(symbol, length, False, pay, count))
        return found

    def grown(self, reel: int, shapes: Array) -> Array:
        grown: Array = shapes[:, np.newaxis] * self._shown[reel]
        return grown

    def wins(self, reel: int, shapes: Array) -> Array:
        shown, large = self._shown[reel], integers_for(self.most_win)
        by_length = np.array([[0, *each] for each in self._pays.values()], large).T
        ways = shapes.astype(large)
        wins: Array = (ways * by_length[reel]) @ (shown == 0).T.astype(large)
        if reel + 1 == len(self._reels):
            wins += (ways * by_length[reel + 1]) @ shown.T.astype(large)
        return wins

    def _stops(self, reel: int) -> Array:
        return np.array(list(self._reels.windows[reel].values()))

    def _stops_that_end(self, symbol: int, length: int) -> int:
        """Return in how many ways the reels after a run can stop without making it longer."""
        if length == len(self._reels):
            return 1
        without = self._stops(length)[self._shown[length][:, symbol] == 0]
        return int(without.sum()) * self._reels.stops_from(length + 1)
