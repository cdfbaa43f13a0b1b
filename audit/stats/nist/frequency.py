"""Ones against zeros: in all, in each block, and along the way."""

import numpy as np
from scipy import special

from audit.stats.nist.base import BitTest, Observed, Scores
from audit.stats.nist.sequences import Sequences, count_true, in_blocks
from audit.stats.nist.tails import binomial_at_least, chi_square_tail, normal_tails

_BLOCK_BITS = 128
# Every walk strays a tenth of a standard deviation; from there the series needs 50 terms.
_LEAST_REACH = 0.1
_REFLECTIONS = np.arange(50)


class Monobit(BitTest):
    """The frequency test (section 2.1). A row holds the ones and the bits."""

    name = "Frequency"
    careful_method = "exact tails"
    bits_needed = 100
    essential = True
    pools = True
    labels = ("share of ones",)

    def observe(self, sequences: Sequences) -> Observed:
        return np.column_stack([sequences.ones, np.full_like(sequences.ones, self.length)])

    def score(self, observed: Observed) -> Scores:
        ones, bits = np.hsplit(observed, 2)
        z = (2 * ones - bits) / np.sqrt(bits)
        exact = 2 * binomial_at_least(np.maximum(ones, bits - ones), bits, 0.5)
        return Scores(z, self.guarded(normal_tails(z), exact), "normal")

    def finding(self, row: Observed, column: int) -> str:
        ones, bits = row
        return f"{ones / bits:.4%} of {bits:,} bits are ones, where half should be"


class BlockFrequency(BitTest):
    """The frequency test within a block (section 2.2).

    A row holds the sum of the blocks' squared surpluses of ones, and the blocks.
    """

    name = "BlockFrequency"
    bits_needed = 1_000
    essential = True
    pools = True
    labels = (f"ones in blocks of {_BLOCK_BITS} bits",)

    def observe(self, sequences: Sequences) -> Observed:
        surpluses = 2 * count_true(in_blocks(sequences.bits, _BLOCK_BITS)) - _BLOCK_BITS
        squares = np.sum(surpluses**2, axis=1)
        return np.column_stack([squares, np.full_like(squares, surpluses.shape[1])])

    def score(self, observed: Observed) -> Scores:
        squares, blocks = np.hsplit(observed, 2)
        statistics = squares / _BLOCK_BITS
        p_values = chi_square_tail(statistics, blocks)
        return Scores(statistics, p_values, "chi-square", (int(blocks[0, 0]),))

    def finding(self, row: Observed, column: int) -> str:
        squares, blocks = row
        return (
            f"the count of ones in a block of {_BLOCK_BITS} bits varies around one half with "
            f"{squares / blocks / _BLOCK_BITS:.3f}x the expected variance"
        )


class CumulativeSums(BitTest):
    """The cumulative sums test (section 2.13).

    A row holds the walk's furthest distance from its start, and from its end.
    """

    name = "CumulativeSums"
    bits_needed = 1_000
    essential = True
    labels = ("running total, forward", "running total, backward")

    def observe(self, sequences: Sequences) -> Observed:
        walks = sequences.walks
        top, bottom, end = walks.max(1, initial=0), walks.min(1, initial=0), walks[:, -1]
        return np.column_stack([np.maximum(top, -bottom), np.maximum(top - end, end - bottom)])

    def score(self, observed: Observed) -> Scores:
        """The standard's two sums, gathered into one series that stays accurate in the tail."""
        reach = observed / np.sqrt(self.length)
        mirrors = np.maximum(reach, _LEAST_REACH)[..., None] * (2 * _REFLECTIONS + 1)
        p_values = 4 * np.sum((-1) ** _REFLECTIONS * special.ndtr(-mirrors), axis=-1)
        return Scores(reach, np.minimum(p_values, 1), "maximum of a random walk")

    def finding(self, row: Observed, column: int) -> str:
        return (
            f"counting from the {('start', 'end')[column]}, the numbers of ones and zeros get "
            f"{row[column]:,} apart, where about {np.sqrt(np.pi / 2 * self.length):,.0f} would be "
            "expected"
        )
