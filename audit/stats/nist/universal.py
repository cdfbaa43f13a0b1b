"""Maurer's test of compressibility: how far back each word was last seen."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from audit.stats.nist.base import BitTest, Observed, Scores
from audit.stats.nist.sequences import WINDOW_BITS, Sequences, in_blocks
from audit.stats.nist.tails import normal_tails


@dataclass(frozen=True)
class _Word:
    """A word size, and the moments of log2 of the gap between equal words (section 2.9.4).

    Gaps are correlated, which scales the variance of their mean by `limit + edge * 2**bits / gaps`.
    These are d(L) and e(L) in Coron and Naccache, "An accurate evaluation of Maurer's universal
    test" (1998). The standard uses Maurer's earlier fit, which makes the variance too small.
    """

    bits: int
    mean: float
    variance: float
    limit: float
    edge: float

    @property
    def warm_up(self) -> int:
        """The words at the start whose gaps are not counted."""
        return 10 * (1 << self.bits)

    @property
    def bits_needed(self) -> int:
        return (self.warm_up + 1000 * (1 << self.bits)) * self.bits


_WORDS = (
    _Word(6, 5.2177052, 2.954, 0.3489769, 0.3941338),
    _Word(7, 6.1962507, 3.125, 0.3631815, 0.3813210),
    _Word(8, 7.1836656, 3.238, 0.3732189, 0.3730195),
    _Word(9, 8.1764248, 3.311, 0.3800637, 0.3677118),
)


class Universal(BitTest):
    """Maurer's universal test (section 2.9). A row holds the mean of log2 of the gaps."""

    name = "Universal"
    bits_needed = _WORDS[0].bits_needed

    @property
    def word(self) -> _Word:
        return [word for word in _WORDS if word.bits_needed <= self.length][-1]

    @property
    def labels(self) -> tuple[str]:
        return (f"gaps between equal words of {self.word.bits} bits",)

    def observe(self, sequences: Sequences) -> Observed:
        bits = self.word.bits
        words = in_blocks(sequences.windows, bits)[:, :, 0] >> (WINDOW_BITS - bits)
        return np.array([[np.log2(_gaps(row)[self.word.warm_up :]).mean()] for row in words])

    def score(self, observed: Observed) -> Scores:
        word = self.word
        gaps = self.length // word.bits - word.warm_up
        if self.nist_compatible:
            factor = 0.7 - 0.8 / word.bits + (4 + 32 / word.bits) * gaps ** (-3 / word.bits) / 15
        else:
            factor = sqrt(word.limit + word.edge * 2**word.bits / gaps)
        z = (observed - word.mean) / (factor * sqrt(word.variance / gaps))
        return Scores(z, normal_tails(z), "normal")

    def finding(self, row: Observed, column: int) -> str:
        return (
            f"words of {self.word.bits} bits recur after {2 ** (row[0] - self.word.mean):.3f}x "
            "the usual gap, so the bits could be compressed"
        )


def _gaps(words: Observed) -> Observed:
    """The distance from each word back to its last occurrence, or else to before the start."""
    positions = np.argsort(words, kind="stable")  # equal words side by side, earliest first
    is_repeat = np.diff(words[positions]) == 0
    previous = np.full(len(words), -1)
    previous[positions[1:]] = np.where(is_repeat, positions[:-1], -1)
    return np.asarray(np.arange(len(words)) - previous)
