"""How often given patterns of nine bits occur in each block."""

from functools import cache
from math import comb, exp, factorial

import numpy as np

from audit.stats.nist.base import BitTest, ClassCountTest, Observed, Scores, furthest
from audit.stats.nist.sequences import WINDOW_BITS, Sequences, count_true, histograms, in_blocks
from audit.stats.nist.tails import Floats, chi_square_tail, likelihood_ratio, pearson

_WIDTH = 9
_MATCH_CHANCE = 2.0**-_WIDTH
_BLOCKS = 8  # in the non-overlapping test
_BLOCK_BITS = 1032  # in the overlapping test, as are the classes
_TOP_CLASS = 5

# The patterns that cannot overlap themselves: no start of one is also its end.
TEMPLATES = [
    pattern
    for pattern in range(2**_WIDTH)
    if all(pattern >> (_WIDTH - size) != pattern % 2**size for size in range(1, _WIDTH))
]


class NonOverlappingTemplate(BitTest):
    """The non-overlapping template test (section 2.7). A row holds the matches by block.

    The standard skips past each match. As a template cannot overlap itself, that skips no other
    match, and one count of all the windows serves for all 148 templates.
    """

    name = "NonOverlappingTemplate"
    bits_needed = 50_000
    labels = tuple(f"pattern {template:0{_WIDTH}b}" for template in TEMPLATES)

    @property
    def block_bits(self) -> int:
        return self.length // _BLOCKS

    @property
    def mean(self) -> float:
        return (self.block_bits - _WIDTH + 1) * _MATCH_CHANCE

    def observe(self, sequences: Sequences) -> Observed:
        blocks = _patterns_in_blocks(sequences, self.block_bits)
        return np.stack([histograms(row, 2**_WIDTH).T[TEMPLATES] for row in blocks])

    def score(self, observed: Observed) -> Scores:
        variance = self.block_bits * (_MATCH_CHANCE - (2 * _WIDTH - 1) * _MATCH_CHANCE**2)
        dispersion = variance / self.mean
        statistics = pearson(observed, self.mean) / dispersion
        careful = likelihood_ratio(observed, self.mean) / dispersion
        p_values = self.guarded(
            chi_square_tail(statistics, _BLOCKS), chi_square_tail(careful, _BLOCKS)
        )
        return Scores(statistics, p_values, "chi-square", (_BLOCKS,) * len(TEMPLATES), careful)

    def finding(self, row: Observed, column: int) -> str:
        block = furthest(row[column], self.mean)
        return (
            f"the {self.labels[column]} occurs {row[column, block]:,} times in block {block + 1} "
            f"of {_BLOCKS}, where {self.mean:,.0f} would be expected"
        )


class OverlappingTemplate(ClassCountTest):
    """The overlapping template test (section 2.8), of how often nine ones occur in a block."""

    name = "OverlappingTemplate"
    bits_needed = 100 * _BLOCK_BITS
    labels = (f"pattern {'1' * _WIDTH}, overlaps included",)

    @property
    def chances(self) -> Floats:
        below_top = _compound_poisson_chances() if self.nist_compatible else _exact_chances()
        return np.append(below_top, 1 - below_top.sum())

    def observe(self, sequences: Sequences) -> Observed:
        matches = count_true(_patterns_in_blocks(sequences, _BLOCK_BITS) == 2**_WIDTH - 1)
        return histograms(np.minimum(matches, _TOP_CLASS), _TOP_CLASS + 1)

    def describe_class(self, index: int) -> str:
        return f"blocks hold nine ones in a row {index}{' or more' * (index == _TOP_CLASS)} times"


def _patterns_in_blocks(sequences: Sequences, block_bits: int) -> Observed:
    """The nine bits at each position from which they do not run over the block's end."""
    windows = in_blocks(sequences.windows, block_bits)[:, :, : block_bits - _WIDTH + 1]
    return windows >> (WINDOW_BITS - _WIDTH)


@cache
def _exact_chances() -> Floats:
    """Follows the chance of each pair (ones just seen, matches so far) through a block."""
    chances = np.zeros((_WIDTH, _TOP_CLASS))
    chances[0, 0] = 1
    for _ in range(_BLOCK_BITS):
        halves = chances / 2
        chances[0] = halves.sum(axis=0)  # a zero ends the run
        chances[1:] = halves[:-1]  # a one lengthens it
        chances[-1, 1:] += halves[-1, :-1]  # or, after eight ones, makes a match
    return np.asarray(chances.sum(axis=0))


def _compound_poisson_chances() -> Floats:
    """The limit for long templates, from section 3.8, which NIST's program still uses."""
    mean_clumps = (_BLOCK_BITS - _WIDTH + 1) * _MATCH_CHANCE / 2
    weights = [
        sum(
            comb(matches - 1, clumps - 1) * mean_clumps**clumps / factorial(clumps) / 2**matches
            for clumps in range(1, matches + 1)
        )
        for matches in range(1, _TOP_CLASS)
    ]
    return np.multiply(exp(-mean_clumps), [1, *weights])
