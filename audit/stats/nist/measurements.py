"""From one test's tally to the p-values that are judged.

One sequence is judged on its own p-values. Many are judged on the proportion that fail and on the
uniformity of their p-values (section 4.2), on the worst of them, and on their pooled counts.

A sequence's p-value is discrete and approximate, and enough fair sequences would show that. So
what is tested is not that p-values are uniform, but that they are within a stated allowance of it.
"""

from collections.abc import Iterator
from dataclasses import replace

from scipy import special

from audit.stats.base import Measurement
from audit.stats.nist.base import BitTest, Observed
from audit.stats.nist.tails import TAIL, binomial_at_least, likelihood_ratio, pearson
from audit.stats.nist.tally import BINS, ScoreTally, Worst

FAILURE_ALLOWANCE = 0.015  # the most that a fair sequence's chance of p < 0.01 is taken to be
UNIFORMITY_SEQUENCES = 55  # section 4.2.2
UNIFORMITY_BITS = 10_000  # the p-values of shorter sequences are too coarse to bin
_FAR_TAIL_POWER = 0.75  # so that a sequence's p-value of 1e-12 counts as only 1e-9


def unevenness_allowance(test: BitTest) -> float:
    """The most that a fair sequence is taken to add to the chi-square of the bins.

    The second term is for discreteness, as statistics move in steps of order 1 / sqrt(length).
    """
    return 0.005 + test.coarseness / test.length


def far_tail(p_value: float, chances_taken: int) -> float:
    """The chance of a p-value this small among so many, with a margin for its approximation."""
    return min(1.0, chances_taken * float(p_value**_FAR_TAIL_POWER))


def of_one_sequence(test: BitTest, tally: ScoreTally) -> Iterator[Measurement]:
    """Yield the test's own p-values, for data that is a single sequence."""
    for measurement in _first_level(test, tally.pooled, test.length):
        yield replace(measurement, finding=_sentence(measurement.finding))


def of_many_sequences(test: BitTest, tally: ScoreTally, worst: Worst) -> Iterator[Measurement]:
    """Yield the tests of proportion, uniformity, the worst sequence and the pooled counts."""
    for column in range(len(test.labels)):
        yield _proportion(test, tally, column)
        if tally.scored >= UNIFORMITY_SEQUENCES and test.length >= UNIFORMITY_BITS:
            yield _uniformity(test, tally, column)
    yield _worst_sequence(test, tally, worst)
    if test.pools:
        # Pooling would magnify NIST's wrong constants until fair bits failed.
        corrected = replace(test, nist_compatible=False)
        for pooled in _first_level(corrected, tally.pooled, tally.scored * test.length):
            finding = f"Over all the sequences, {pooled.finding}."
            yield replace(pooled, name=f"{pooled.name}: pooled", finding=finding)


def _first_level(test: BitTest, row: Observed, bits: int) -> Iterator[Measurement]:
    scores = test.score(row[None])
    for column, label in enumerate(test.labels):
        yield Measurement(
            label,
            bits,
            float(scores.statistics[0, column]),
            scores.distribution,
            scores.degrees_of_freedom[column] if scores.degrees_of_freedom else None,
            float(scores.p_values[0, column]),
            test.finding(row, column),
        )


def _proportion(test: BitTest, tally: ScoreTally, column: int) -> Measurement:
    label, failures = test.labels[column], int(tally.failures[column])
    return Measurement(
        f"{label}: proportion",
        tally.scored * test.length,
        failures,
        "binomial",
        None,
        float(binomial_at_least(failures, tally.scored, FAILURE_ALLOWANCE)),
        f"{failures:,} of {tally.scored:,} sequences fail on their own ({label}), "
        f"where about {TAIL:.0%} should.",
    )


def _uniformity(test: BitTest, tally: ScoreTally, column: int) -> Measurement:
    label, bins, expected = test.labels[column], tally.bins[column], tally.scored / BINS
    statistic = float(pearson(bins, expected))
    careful = min(statistic, float(likelihood_ratio(bins, expected)))
    allowance = tally.scored * unevenness_allowance(test)
    fullest = int(bins.argmax())
    return Measurement(
        f"{label}: uniformity",
        tally.scored * test.length,
        statistic,
        "noncentral chi-square",
        BINS - 1,
        1 - float(special.chndtr(max(careful, 0), BINS - 1, allowance)),
        f"{bins[fullest]:,} of {tally.scored:,} sequences have a p-value ({label}) from "
        f"{fullest / BINS:g} to {(fullest + 1) / BINS:g}, where a tenth should.",
    )


def _worst_sequence(test: BitTest, tally: ScoreTally, worst: Worst) -> Measurement:
    start = worst.sequence * test.length
    return Measurement(
        "worst sequence",
        tally.scored * test.length,
        worst.p_value,
        "smallest p-value",
        None,
        far_tail(worst.p_value, tally.scored * len(test.labels)),
        f"In sequence {worst.sequence + 1:,} (bits {start + 1:,} to {start + test.length:,}), "
        f"{worst.finding}.",
    )


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
