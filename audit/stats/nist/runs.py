"""Runs of equal bits: how many there are, and how long they get."""

from functools import cache

import numpy as np

from audit.stats.derivation import Replacement
from audit.stats.nist.base import BitTest, ClassCountTest, Observed, Scores
from audit.stats.nist.sequences import WINDOW_BITS, Sequences, count_true, histograms, in_blocks
from audit.stats.nist.tails import Floats, normal_tails

# The standard's table for blocks of 10,000 bits is an approximation, up to 2% out.
_NIST_LONG_BLOCK_CHANCES = np.array([0.0882, 0.2092, 0.2483, 0.1933, 0.1208, 0.0675, 0.0727])
_LONG_BLOCK_BITS = 10_000


class Runs(BitTest):
    """The runs test (section 2.3). A row holds the runs, the ones, and the sequences counted."""

    name = "Runs"
    bits_needed = 1_000
    essential = True
    pools = True
    labels = ("number of runs",)

    def observe(self, sequences: Sequences) -> Observed:
        runs = 1 + count_true(sequences.bits[:, 1:] != sequences.bits[:, :-1])
        return np.column_stack([runs, sequences.ones, np.ones_like(runs)])

    def score(self, observed: Observed) -> Scores:
        runs, ones, sequences = np.hsplit(observed, 3)
        bits = sequences * self.length
        share = ones / bits
        excess = runs - self._expected_runs(share, sequences)
        is_constant = (ones == 0) | (ones == bits)
        deviation = np.where(is_constant, 1, 2 * share * (1 - share) * np.sqrt(bits))
        # The standard's mean is one run short, and it takes no half step for a whole number.
        careful = np.maximum(np.abs(excess - 1) - 0.5, 0) / deviation
        p_values = self.guarded(normal_tails(excess / deviation), normal_tails(careful))
        p_values[is_constant] = 0
        if self.nist_compatible:
            # The standard's prerequisite. It gives p = 0 to one fair sequence in 16,000.
            p_values[np.abs(share - 0.5) >= 2 / np.sqrt(bits)] = 0
        return Scores(excess / deviation, p_values, "normal", careful_statistics=careful)

    def replacement(self, p_value: float, careful_statistic: float | None) -> Replacement:
        if p_value == 0:
            return Replacement(p_value, "too few ones or zeros")
        return Replacement(p_value, "corrected z", careful_statistic)

    def finding(self, row: Observed, column: int) -> str:
        runs, ones, sequences = row
        bits = sequences * self.length
        return (
            f"there are {runs:,} runs of equal bits, where {bits // 2:,} would be expected, "
            f"and {ones / bits:.2%} of the bits are ones"
        )

    def _expected_runs(self, share: Floats, sequences: Observed) -> Floats:
        """A new sequence always starts a run, where the next bit would do so half the time."""
        return np.asarray(2 * sequences * self.length * share * (1 - share) + (sequences - 1) / 2)


class LongestRun(ClassCountTest):
    """The test for the longest run of ones in a block (section 2.4).

    No class needs more than 16 ones, and of a block's windows the largest number is the one that
    starts with the most ones. So one maximum classes the block.
    """

    name = "LongestRun"
    bits_needed = 1_000

    @property
    def block_bits(self) -> int:
        return _LONG_BLOCK_BITS if self.length >= 750_000 else 128 if self.length >= 6_272 else 8

    @property
    def run_lengths(self) -> range:
        """Each class's run length. The first takes in shorter runs, and the last longer ones."""
        return {8: range(1, 5), 128: range(4, 10), _LONG_BLOCK_BITS: range(10, 17)}[self.block_bits]

    @property
    def labels(self) -> tuple[str]:
        return (f"longest run of ones in blocks of {self.block_bits:,} bits",)

    @property
    def chances(self) -> Floats:
        if self.nist_compatible and self.block_bits == _LONG_BLOCK_BITS:
            return _NIST_LONG_BLOCK_CHANCES
        at_most = [_chance_of_no_run_over(run, self.block_bits) for run in self.run_lengths[:-1]]
        return np.diff([0, *at_most, 1])

    def observe(self, sequences: Sequences) -> Observed:
        bits_to_block_end = np.minimum(np.arange(self.block_bits, 0, -1), WINDOW_BITS)
        within_block = _leading_ones(bits_to_block_end)
        largest = (in_blocks(sequences.windows, self.block_bits) & within_block).max(axis=2)
        class_floors = _leading_ones(np.array(self.run_lengths[1:]))
        return histograms(np.searchsorted(class_floors, largest, "right"), len(self.run_lengths))

    def describe_class(self, index: int) -> str:
        beyond = {0: " or fewer", len(self.run_lengths) - 1: " or more"}.get(index, "")
        return f"blocks have a longest run of {self.run_lengths[index]}{beyond} ones"


def _leading_ones(counts: Observed) -> Observed:
    """The windows that hold so many ones and then only zeros."""
    return np.asarray(2**WINDOW_BITS - 2 ** (WINDOW_BITS - counts), np.uint16)


@cache
def _chance_of_no_run_over(run: int, bits: int) -> float:
    """Exactly, from a Markov chain on the length of the run in progress."""
    step = np.eye(run + 1, k=1) / 2  # a one lengthens the run
    step[:, 0] = 1 / 2  # a zero ends it
    return float(np.linalg.matrix_power(step, bits)[0].sum())
