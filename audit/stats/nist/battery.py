"""All 15 tests, run together on batches of sequences.

    tallies = reduce(add, map(tally_batch, batches))
    readings = read(tallies)

`tally_batch` may run in any process.
"""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy import special

from audit.stats.base import Measurement
from audit.stats.battery import Reading
from audit.stats.judgement import Judgement
from audit.stats.nist.base import BitTest
from audit.stats.nist.excursions import RandomExcursions, RandomExcursionsVariant
from audit.stats.nist.frequency import BlockFrequency, CumulativeSums, Monobit
from audit.stats.nist.linear_complexity import LinearComplexity
from audit.stats.nist.measurements import of_many_sequences, of_one_sequence, smallest_of
from audit.stats.nist.patterns import ApproximateEntropy, Serial
from audit.stats.nist.rank import Rank
from audit.stats.nist.runs import LongestRun, Runs
from audit.stats.nist.sequences import Bits, Sequences
from audit.stats.nist.spectral import Spectral
from audit.stats.nist.tally import ScoreTally, tally
from audit.stats.nist.templates import NonOverlappingTemplate, OverlappingTemplate
from audit.stats.nist.universal import Universal

# In the order of NIST's reports.
TESTS: tuple[type[BitTest], ...] = (
    Monobit,
    BlockFrequency,
    CumulativeSums,
    Runs,
    LongestRun,
    Rank,
    Spectral,
    NonOverlappingTemplate,
    OverlappingTemplate,
    Universal,
    ApproximateEntropy,
    RandomExcursions,
    RandomExcursionsVariant,
    LinearComplexity,
    Serial,
)

BITS = "bits"  # what every reading of these tests calls its data
LEFTOVER = "leftover bits"
_SUSPECT_LEFTOVER = 0.001
_POWER = 0.9


@dataclass(frozen=True)
class SequenceBatch:
    """Consecutive sequences, packed so that they are cheap to send to a worker."""

    packed: NDArray[np.uint8]
    length: int
    first_sequence: int
    nist_compatible: bool

    @classmethod
    def of(
        cls, rows: Bits, first_sequence: int = 0, nist_compatible: bool = False
    ) -> "SequenceBatch":
        """Pack sequences that are given as one row of bits each."""
        return cls(np.packbits(rows, axis=1), rows.shape[1], first_sequence, nist_compatible)


@dataclass(frozen=True)
class BitTallies:
    """Every test's tally of some consecutive sequences. They are joined with `earlier + later`."""

    sequences: int
    length: int
    by_test: dict[BitTest, ScoreTally]  # only the tests for which the sequences are long enough

    def __add__(self, later: "BitTallies") -> "BitTallies":
        by_test = {test: each + later.by_test[test] for test, each in self.by_test.items()}
        return BitTallies(self.sequences + later.sequences, self.length, by_test)


def tally_batch(batch: SequenceBatch) -> BitTallies:
    """Run on a batch every test for which its sequences are long enough."""
    sequences = Sequences(np.unpackbits(batch.packed, axis=1, count=batch.length))
    tests = [
        kind(batch.length, batch.nist_compatible)
        for kind in TESTS
        if batch.length >= kind.bits_needed
    ]
    by_test = {test: tally(test, sequences, batch.first_sequence) for test in tests}
    return BitTallies(len(batch.packed), batch.length, by_test)


def read(tallies: BitTallies, leftover: BitTallies | None = None) -> list[Reading]:
    """A reading for each test. Bits left over after the last sequence count only against it."""
    readings = {
        kind.name: Reading(
            BITS, kind.name, tallies.length, kind.bits_needed, (), essential=kind.essential
        )
        for kind in TESTS
    }
    suspicions = _suspicions(leftover) if leftover else {}
    for test, each in tallies.by_test.items():
        measurements = _measure(test, each, tallies.sequences) + suspicions.get(test.name, ())
        readings[test.name] = replace(
            readings[test.name],
            sample=max(each.scored, 1) * tallies.length,
            measurements=measurements,
            not_applicable=None if measurements else test.condition,
        )
    frequency = readings[Monobit.name]
    if frequency.measurements:
        sensitivity = _sensitivity(frequency.sample, Judgement(tuple(readings.values())))
        readings[Monobit.name] = replace(frequency, sensitivity=sensitivity)
    return list(readings.values())


def _measure(test: BitTest, each: ScoreTally, sequences: int) -> tuple[Measurement, ...]:
    if each.worst is None:
        return ()
    if sequences == 1:
        return tuple(of_one_sequence(test, each))
    return tuple(of_many_sequences(test, each, each.worst))


def _suspicions(leftover: BitTallies) -> dict[str, tuple[Measurement]]:
    """By the test's name, what looks wrong with the leftover bits as one shorter sequence."""
    p_value_count = sum(len(test.labels) for test in leftover.by_test)
    suspicions = {}
    for test, each in leftover.by_test.items():
        if not (worst := each.worst):
            continue
        finding = f"In the last {leftover.length:,} bits, {worst.finding}."
        measurement = smallest_of(LEFTOVER, leftover.length, worst.p_value, p_value_count, finding)
        if measurement.p_value <= _SUSPECT_LEFTOVER:
            suspicions[test.name] = (measurement,)
    return suspicions


def _sensitivity(bits: int, judgement: Judgement) -> str:
    deviations = float(special.ndtri(_POWER) - special.ndtri(judgement.level / 2))
    return (
        f"If the share of ones had been {100 * deviations / (2 * sqrt(bits)):.2g} percentage "
        f"points away from 50%, a sample of this size would have had a {_POWER:.0%} chance of "
        f"failing, at {judgement.confidence:.0%} confidence."
    )
