"""From one test's tally to the p-values that are judged.

One sequence is judged on its own p-values. Many are judged on the proportion that fail and on the
uniformity of their p-values (section 4.2), on the worst of them, and on their pooled counts.

A sequence's p-value is discrete and approximate, and enough fair sequences would show that. So
what is tested is not that p-values are uniform, but that they are within a stated allowance of it.
"""

from collections.abc import Iterator
from dataclasses import replace

from scipy import special

from audit.stats import derivation
from audit.stats.base import Measurement
from audit.stats.derivation import UNADJUSTED, Adjustment, Replacement, Tail
from audit.stats.nist.base import BitTest, Observed, Scores
from audit.stats.nist.tails import TAIL, likelihood_ratio, pearson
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


def smallest_of(name: str, bits: int, p_value: float, among: int, finding: str) -> Measurement:
    """Return the chance of a p-value this small among so many, with a margin for approximation."""
    tail = Tail("p-value", p_value, "smallest p-value", "the statistic itself", p_value)
    return Measurement.of(name, bits, tail, finding, Adjustment(among, _FAR_TAIL_POWER))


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
        tail, p_value = _standard_tail(scores, column), float(scores.p_values[0, column])
        adjustment = UNADJUSTED
        if p_value != tail.p_value:
            careful = scores.careful_statistics
            statistic = None if careful is None else float(careful[0, column])
            adjustment = Adjustment(replacement=test.replacement(p_value, statistic))
        yield Measurement.of(label, bits, tail, test.finding(row, column), adjustment)


def _standard_tail(scores: Scores, column: int) -> Tail:
    statistic = float(scores.statistics[0, column])
    if scores.distribution == "normal":
        return derivation.normal(statistic)
    if scores.distribution == "chi-square":
        # Rounding can leave it below 0.
        return derivation.chi_square(max(statistic, 0.0), scores.degrees_of_freedom[column])
    p_value = float(scores.p_values[0, column])
    return Tail("distance", statistic, scores.distribution, "random walk", p_value)


def _proportion(test: BitTest, tally: ScoreTally, column: int) -> Measurement:
    label, failures = test.labels[column], int(tally.failures[column])
    return Measurement.of(
        f"{label}: proportion",
        tally.scored * test.length,
        derivation.upper_binomial(failures, tally.scored, FAILURE_ALLOWANCE),
        f"{failures:,} of {tally.scored:,} sequences fail when tested alone ({label}), where about "
        f"{TAIL:.0%} would be expected to.",
    )


def _uniformity(test: BitTest, tally: ScoreTally, column: int) -> Measurement:
    label, bins, expected = test.labels[column], tally.bins[column], tally.scored / BINS
    allowance, name = tally.scored * unevenness_allowance(test), "noncentral chi-square"

    def chance_above(value: float) -> float:
        return 1 - float(special.chndtr(max(value, 0), BINS - 1, allowance))

    statistic, careful = float(pearson(bins, expected)), float(likelihood_ratio(bins, expected))
    given = {"noncentrality": allowance}
    tail = Tail("chi-square", statistic, name, name, chance_above(statistic), BINS - 1, given)
    replacement = Replacement(chance_above(careful), "G", careful) if careful < statistic else None
    fullest = int(bins.argmax())
    return Measurement.of(
        f"{label}: uniformity",
        tally.scored * test.length,
        tail,
        f"{bins[fullest]:,} of {tally.scored:,} sequences have a p-value ({label}) from "
        f"{fullest / BINS:g} to {(fullest + 1) / BINS:g}, where a tenth would be expected to.",
        Adjustment(replacement=replacement),
    )


def _worst_sequence(test: BitTest, tally: ScoreTally, worst: Worst) -> Measurement:
    start = worst.sequence * test.length
    return smallest_of(
        "worst sequence",
        tally.scored * test.length,
        worst.p_value,
        tally.scored * len(test.labels),
        f"In sequence {worst.sequence + 1:,} (bits {start + 1:,} to {start + test.length:,}), "
        f"{worst.finding}.",
    )


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
