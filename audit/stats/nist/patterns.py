"""Whether all overlapping patterns of one width are equally common. A row holds their counts."""

import numpy as np

from audit.stats.nist.base import BitTest, Observed, Scores, furthest
from audit.stats.nist.sequences import Sequences, pattern_bits
from audit.stats.nist.tails import chi_square_tail, likelihood_ratio, pearson


class _PatternTest(BitTest):
    bits_needed = 10_000
    essential = True
    pools = True

    def finding(self, row: Observed, column: int) -> str:
        width = len(row).bit_length() - 1
        worst = furthest(row, row.mean())
        return (
            f"patterns of {width} bits are not equally common; {worst:0{width}b} occurs "
            f"{row[worst]:,} times, where {row.mean():,.0f} would be expected"
        )


class Serial(_PatternTest):
    """The serial test (section 2.11).

    Overlapping counts are dependent, so Pearson's sum is not chi-square. Its first and second
    differences from one width to the next are.
    """

    name = "Serial"

    @property
    def width(self) -> int:
        return pattern_bits(self.length)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"patterns of {self.width} bits, {n} difference" for n in ("first", "second"))

    def observe(self, sequences: Sequences) -> Observed:
        return sequences.pattern_counts

    def score(self, observed: Observed) -> Scores:
        by_width = (_shortened(observed, self.width - fewer) for fewer in range(3))
        widest, middle, narrowest = (pearson(counts, _even(counts)) for counts in by_width)
        statistics = np.column_stack([widest - middle, widest - 2 * middle + narrowest])
        freedom = (2 ** (self.width - 1), 2 ** (self.width - 2))
        return Scores(statistics, chi_square_tail(statistics, freedom), "chi-square", freedom)


class ApproximateEntropy(_PatternTest):
    """The approximate entropy test (section 2.12).

    Its statistic, 2n(ln 2 - ApEn), is a difference of two likelihood ratios.
    """

    name = "ApproximateEntropy"

    @property
    def width(self) -> int:
        """The bits in a pattern: NIST's default, or fewer.

        At the widths that the standard allows, fair bits fail.
        """
        return 10 if self.length >= 10**6 else 7 if self.length >= 10**5 else 5

    @property
    def labels(self) -> tuple[str]:
        return (f"the bit that follows each pattern of {self.width} bits",)

    def observe(self, sequences: Sequences) -> Observed:
        return _shortened(sequences.pattern_counts, self.width + 1)

    def score(self, observed: Observed) -> Scores:
        by_width = (observed, _shortened(observed, self.width))
        wider, narrower = (likelihood_ratio(counts, _even(counts)) for counts in by_width)
        statistics = (wider - narrower)[:, None]
        freedom = (2**self.width,)
        return Scores(statistics, chi_square_tail(statistics, freedom), "chi-square", freedom)


def _shortened(counts: Observed, width: int) -> Observed:
    """The counts of the patterns' first `width` bits."""
    while counts.shape[1] > 2**width:
        counts = counts[:, 0::2] + counts[:, 1::2]
    return counts


def _even(counts: Observed) -> Observed:
    return np.asarray(counts.mean(axis=1, keepdims=True))
