"""The exact mean and variance of a score summed over pairs of fair values.

The terms are not independent. Two of them can form a chain, in which one's second card is the
other's first; and without replacement even terms that are apart compete for the same cards. So

    variance = terms * E[s(u,v)^2] + 2 * chains * E[s(u,v) s(v,w)] + apart * E[s(u,v) s(w,x)]

where s is the score less its mean, and u, v, w, x are different cards of the pool.
"""

from dataclasses import dataclass
from math import perm

import numpy as np

from audit.stats.shape import Reals

# Scores are whole numbers, so a variance below this is a constant total's rounding error.
_ROUNDING_ERROR = 1e-9


@dataclass(frozen=True)
class Moments:
    """The moments of a score summed over pairs.

    The mean and variance are one term's share of the total's. The others are a term's own.
    """

    mean: float
    variance: float
    skewness: float
    kurtosis: float  # in excess of the normal distribution's

    @property
    def varies(self) -> bool:
        return self.variance > _ROUNDING_ERROR


@dataclass(frozen=True)
class Pool:
    """What values are drawn from: each group's chance, and the number of cards."""

    chances: Reals  # of each group
    size: int | None  # None when drawn with replacement

    def pair_chances(self) -> Reals:
        """The chance that two given places hold groups a and b, as a table."""
        if self.size is None:
            return np.outer(self.chances, self.chances)
        cards = np.rint(self.size * self.chances)
        return np.asarray((np.outer(cards, cards) - np.diag(cards)) / float(perm(self.size, 2)))

    def moments(self, score: Reals, terms: int, chains: int) -> Moments:
        """Return the moments of a score summed over `terms` pairs, which make `chains` chains."""
        chances = self.pair_chances()
        mean = float(np.sum(chances * score))
        centred = score - mean
        square, cube, fourth = (float(np.sum(chances * centred**power)) for power in (2, 3, 4))
        chained, apart = self._products(centred)
        others = terms * (terms - 1) - 2 * chains
        variance = square + (2 * chains * chained + others * apart) / terms
        if square <= _ROUNDING_ERROR:
            return Moments(mean, variance, 0, 0)
        return Moments(mean, variance, cube / square**1.5, fourth / square**2 - 3)

    def _products(self, score: Reals) -> tuple[float, float]:
        """The last two expectations in the formula above."""
        if self.size is None:
            return float(self.chances @ ((self.chances @ score) * (score @ self.chances))), 0
        cards = np.rint(self.size * self.chances)

        def with_other_cards(table: Reals) -> Reals:
            """For a card of each group, the sum of the table over every other card in the pool."""
            return np.asarray(table @ cards - table.diagonal())

        # Sums over two pairs of cards, sorted by the cards that the pairs share.
        as_first, as_second = with_other_cards(score), with_other_cards(score.T)
        same = cards @ with_other_cards(score**2)
        swapped = cards @ with_other_cards(score * score.T)
        chained = cards @ (as_first * as_second) - swapped
        same_first = cards @ as_first**2 - same
        same_second = cards @ as_second**2 - same
        # The score is centred, so all the kinds together sum to zero.
        apart = -(same + swapped + 2 * chained + same_first + same_second)
        return (
            float(chained) / perm(self.size, 3) if self.size >= 3 else 0,
            float(apart) / perm(self.size, 4) if self.size >= 4 else 0,
        )
