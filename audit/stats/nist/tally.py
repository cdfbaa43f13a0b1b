"""What is kept of one test's results on any number of sequences. Its size does not grow."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from audit.stats.nist.base import BitTest, Observed
from audit.stats.nist.sequences import Sequences, histograms
from audit.stats.nist.tails import TAIL

BINS = 10


@dataclass(frozen=True, order=True)
class Worst:
    """The smallest p-value of any sequence."""

    p_value: float
    sequence: int  # from 0
    finding: str


@dataclass(frozen=True)
class ScoreTally:
    """One test's results on some sequences, in a form that adds up."""

    pooled: Observed  # the sum of every sequence's row
    scored: int  # the sequences that the test applied to
    failures: NDArray[np.int64]  # for each label, the p-values below 0.01
    bins: NDArray[np.int64]  # for each label, the p-values in each tenth
    worst: Worst | None

    def __add__(self, later: "ScoreTally") -> "ScoreTally":
        return ScoreTally(
            self.pooled + later.pooled,
            self.scored + later.scored,
            self.failures + later.failures,
            self.bins + later.bins,
            min(filter(None, (self.worst, later.worst)), default=None),
        )


def tally(test: BitTest, sequences: Sequences, first_sequence: int) -> ScoreTally:
    """Run one test on these sequences, of which the first has the number `first_sequence`."""
    observed = test.observe(sequences)
    pooled = observed.sum(axis=0)
    applicable = np.flatnonzero(test.applies(observed)).tolist()
    if not applicable:
        no_bins = np.zeros((len(test.labels), BINS), np.int64)
        return ScoreTally(pooled, 0, no_bins[:, 0], no_bins, None)

    observed = observed[applicable]
    p_values = test.score(observed).p_values
    failures = np.sum(p_values < TAIL, axis=0)
    bins = histograms(np.minimum(p_values.T * BINS, BINS - 1).astype(np.int64), BINS)

    if test.nist_compatible:  # the smallest of NIST's many p-values is far too often tiny
        p_values = replace(test, nist_compatible=False).score(observed).p_values
    row, column = divmod(int(np.argmin(p_values)), len(test.labels))
    finding = test.finding(observed[row], column)
    worst = Worst(float(p_values[row, column]), first_sequence + applicable[row], finding)
    return ScoreTally(pooled, len(applicable), failures, bins, worst)
