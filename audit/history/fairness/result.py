"""The statistical tests of a history, judged together.

The chance of a false alarm is shared equally among the kinds of test that ran, and then among each
kind's p-values (Bonferroni).

Whether a round could be read may depend on its cards, so the rest need not be a fair sample. But
they are one of the C(n, k) ways to leave k rounds out of n, and each way is a fair sample. So a
p-value that is still too small when multiplied by C(n, k) fails, however those rounds were chosen.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, lgamma, log
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from audit.history.fairness.opening import Opening, OpeningTests, measure_openings
from audit.history.fairness.order import order_by_ids, sorted_by
from audit.history.fairness.sample import Sample
from audit.luck.frequencies import ObservedOutcome
from audit.luck.line import FEWEST_ROUNDS, Line
from audit.luck.mistakes import Mistake
from audit.luck.tally import Tally
from audit.luck.view import odd_frequency, rtp, span
from audit.verdict import Verdict, worst_of

Kind: TypeAlias = Literal["openings", "outcomes", "luck"]

_LEAST_P_VALUE = 1e-300  # smaller ones underflow


class Trial(NamedTuple):
    """One p-value, with its share of the chance of a false alarm."""

    kind: Kind
    test: str
    name: str  # the test's, with the reel if there are several
    p_value: float
    share: float
    finding: str  # what is wrong, should it fail
    rounds: int
    left_out: int

    @property
    def adjusted(self) -> float:
        """The p-value, allowing for the other tests and for the rounds left out."""
        ways = lgamma(self.rounds + self.left_out + 1) - lgamma(self.rounds + 1)
        ways -= lgamma(self.left_out + 1)
        least = self.p_value if self.p_value > _LEAST_P_VALUE else _LEAST_P_VALUE
        return exp(min(log(least / self.share) + ways, 0))

    def verdict(self, level: float) -> Verdict:
        """Return FAIL, or INSUFFICIENT if the rounds left out could explain the failure."""
        if self.p_value > level * self.share:
            return Verdict.PASS
        return Verdict.INSUFFICIENT if self.left_out and self.adjusted > level else Verdict.FAIL


@dataclass(frozen=True)
class Fairness:
    """What the statistics found. To judge several files together, `replace` each one's `level`."""

    level: float  # the chance that a fair game fails
    rounds: int
    openings: OpeningTests | None
    opened_rounds: int
    tally: Tally
    frequencies: Mapping[str, ObservedOutcome]
    mistakes: Mapping[str, Mistake]
    inexact_rounds: int
    method: str
    notes: Sequence[str]

    @cached_property
    def kinds(self) -> list[Kind]:
        """The kinds of test that had enough rounds."""
        of_play: list[Kind] = ["outcomes", "luck"] if self.tally.rounds >= FEWEST_ROUNDS else []
        return ["openings", *of_play] if self.openings else of_play

    @property
    def level_of_a_kind(self) -> float:
        return self.level / max(len(self.kinds), 1)

    @cached_property
    def line(self) -> Line | None:
        """The RTP that the rules give these rounds, against its band."""
        return Line(self.tally, self.level_of_a_kind, 0) if self.tally.turnover else None

    @cached_property
    def trials(self) -> list[Trial]:
        """Every p-value that is judged."""
        trials = []
        for kind in self.kinds:
            found = self._p_values(kind)
            rounds = self.opened_rounds if kind == "openings" else self.tally.rounds
            trials += [
                Trial(
                    kind,
                    test,
                    name,
                    p_value,
                    1 / len(self.kinds) / len(found),
                    finding,
                    rounds,
                    self.rounds - rounds,
                )
                for test, name, p_value, finding in found
            ]
        return trials

    @property
    def p_value(self) -> float | None:
        """One p-value for all the tests, which fail if it is at most `level`. None if none ran."""
        return min((each.adjusted for each in self.trials), default=None)

    @property
    def verdict(self) -> Verdict | None:
        """None if no test ran, which has no bearing on the file's verdict."""
        return worst_of(each.verdict(self.level) for each in self.trials) if self.trials else None

    def _p_values(self, kind: Kind) -> list[tuple[str, str, float, str]]:
        if kind == "outcomes":
            outcomes = self.frequencies.items()
            return [("", name, it.p_value, odd_frequency(name, it)) for name, it in outcomes]
        if kind == "luck":
            assert self.line
            finding = (
                f"If paid by the rules, these rounds have an RTP of {rtp(self.line.actual).text}. "
                f"That is outside the band of {span(self.line.band)} that luck explains."
            )
            return [("", "return to player", self.line.p_value, finding)]
        assert self.openings
        return [
            (
                reading.test,
                f"{reading.test} ({reading.data})" if reading.data else reading.test,
                each.p_value,
                each.finding,
            )
            for reading in self.openings.readings
            for each in reading.measurements
        ]


def judge(sample: Sample, opening: Opening | str, level: float) -> Fairness:
    """Test a whole file's sample. If its openings cannot be tested, `opening` says why."""
    opened, notes, tests = sum(map(len, sample.openings)), list[str](), None
    if isinstance(opening, str):
        notes.append(opening)
    elif opened >= FEWEST_ROUNDS:
        tests = _test_openings(sample, opening, notes)
    if sample.obstacle:
        notes.append(
            "The RTP and the frequencies of outcomes were not tested against theory. "
            f"{sample.obstacle}"
        )
    return Fairness(
        level=level,
        rounds=sample.rounds,
        openings=tests,
        opened_rounds=opened,
        tally=sample.tally,
        frequencies=sample.frequencies,
        mistakes=sample.mistakes,
        inexact_rounds=sample.inexact_rounds,
        method=sample.method,
        notes=notes,
    )


def _test_openings(sample: Sample, opening: Opening, notes: list[str]) -> OpeningTests:
    rows, key = np.concatenate(sample.openings), None
    order = order_by_ids(np.concatenate(sample.id_numbers))
    if order is None:
        staked, paid = np.concatenate(sample.money).T
        wins = {
            "win": paid,
            "net win": paid - staked,
            "win for each unit staked": paid / staked.clip(1),
        }
        key = sorted_by(wins) or sorted_by({opening.words: rows[:, 0]})
    elif (np.diff(order) < 0).any():
        rows = rows[order]
        notes.append(
            "The rows are not in the order of their round IDs, so they were sorted by ID for the "
            "statistical tests."
        )
    if key:
        notes.append(
            f"The rows are sorted by {key}, and no round ID shows the order of play. So the tests "
            "of whether one round depends on another were not run."
        )
    tests = measure_openings(opening, rows, is_in_order=key is None)
    if tests.has_sorted_hands:
        notes.append(
            f"The file lists {opening.words} in sorted order, so the order in which they were "
            "drawn was not tested."
        )
    return tests
