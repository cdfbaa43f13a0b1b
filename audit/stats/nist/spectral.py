"""Periodic features, which show as peaks in the Fourier transform."""

from math import log, sqrt

import numpy as np
from scipy import fft

from audit.stats.nist.base import BitTest, Observed, Scores
from audit.stats.nist.sequences import Bits, Sequences
from audit.stats.nist.tails import normal_tails

_PEAK_CHANCE = 0.05
_PEAK_POWER = -log(_PEAK_CHANCE)  # in units of the mean power, as powers are exponential

# The variance of the count of peaks, for each frequency. It is less than binomial because the
# powers have a fixed total (Parseval). The standard halves it. Taking away just the part that
# the total explains gives 5.5% more, or a divisor of 3.79 where the standard has 4.
_NIST_VARIANCE = _PEAK_CHANCE * (1 - _PEAK_CHANCE) / 2
_VARIANCE = _PEAK_CHANCE * (1 - _PEAK_CHANCE) - (_PEAK_CHANCE * _PEAK_POWER) ** 2


class Spectral(BitTest):
    """The discrete Fourier transform test (section 2.6).

    A row holds the number of frequencies that are not peaks.
    """

    name = "FFT"
    careful_method = "corrected z"
    bits_needed = 10_000
    labels = ("peaks in the spectrum",)

    def observe(self, sequences: Sequences) -> Observed:
        return np.array([[self._quiet_frequencies(bits)] for bits in sequences.bits])

    def score(self, observed: Observed) -> Scores:
        # The standard counts half a frequency too many when the length is odd.
        frequencies = self.length / 2 if self.nist_compatible else self.length // 2
        deviation = sqrt(frequencies * (_NIST_VARIANCE if self.nist_compatible else _VARIANCE))
        excess = observed - (1 - _PEAK_CHANCE) * frequencies
        careful = (np.abs(excess) - 0.5) / deviation
        p_values = self.guarded(normal_tails(excess / deviation), normal_tails(careful))
        return Scores(excess / deviation, p_values, "normal", careful_statistics=careful)

    def finding(self, row: Observed, column: int) -> str:
        frequencies = self.length // 2
        return (
            f"the spectrum has {frequencies - row[0]:,} peaks, where "
            f"{_PEAK_CHANCE * frequencies:,.0f} would be expected: a sign of periodic bits"
        )

    def _quiet_frequencies(self, bits: Bits) -> int:
        signs = 2 * bits.view(np.int8) - 1
        spectrum = fft.rfft(signs.astype(np.float64))[: self.length // 2]
        return int(np.count_nonzero(np.abs(spectrum) < sqrt(_PEAK_POWER * self.length)))
