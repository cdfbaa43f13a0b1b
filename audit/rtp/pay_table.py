"""A wager with fixed pays, whose outcomes have been counted."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from audit.render.figures import exact, number, one_in, percent
from audit.render.model import Cell, Facts, Figure, Section, Table
from audit.rtp.contract import Distribution, Outcome, Wager
from engine.games.events import Settled


class PayLine(NamedTuple):
    """One way for a wager to end."""

    outcome: str  # as the engine's `Settled` event names it
    pay: Fraction  # for each unit bet, the stake included
    combinations: int


@dataclass(frozen=True)
class PayTable:
    """The `Wager` whose every outcome is one of these lines, the losing ones included."""

    name: str
    basis: str
    lines: Sequence[PayLine]

    @cached_property
    def total(self) -> int:
        """How many equally likely combinations there are."""
        return sum(line.combinations for line in self.lines)

    @cached_property
    def rtp(self) -> Fraction:
        return self._mean_of_power(1)

    @cached_property
    def variance(self) -> Fraction:
        return self._mean_of_power(2) - self.rtp**2

    @cached_property
    def hit_frequency(self) -> Fraction:
        """The chance that anything is paid, if only the stake or a part of it."""
        return Fraction(sum(line.combinations for line in self.lines if line.pay), self.total)

    def distribution(self) -> Distribution:
        return Distribution(
            {
                Outcome(_in_words(line.outcome), line.pay - 1): self._chance(line)
                for line in self.lines
                if line.combinations
            }
        )

    def outcome_of(self, results: Sequence[Settled], bet: int) -> Outcome:
        name = " and ".join(_in_words(each.outcome) for each in results)
        return Outcome(name, Fraction(sum(each.paid - each.staked for each in results), bet))

    def section(self, title: str) -> Section:
        """Return the wager's part of a PAR sheet."""
        rows: list[list[Cell]] = [
            [
                _in_words(line.outcome),
                pay_figure(line.pay),
                line.combinations,
                percent(self._chance(line)),
                one_in(self._chance(line)),
                percent(line.pay * self._chance(line)),
            ]
            for line in self.lines
        ]
        table = Table(
            ["Outcome", "Pays", "Combinations", "Probability", "1 in", "Part of the RTP"],
            rows,
            total=["Total", "", self.total, percent(1), "", percent(self.rtp)],
        )
        facts = Facts(
            [
                ("RTP", f"{percent(self.rtp).text} {self.basis}"),
                ("Exactly", exact(self.rtp)["fraction"]),
                ("Variance", number(self.variance)),
                ("Hit frequency", percent(self.hit_frequency)),
            ]
        )
        return Section(title, [facts, table, "A pay is for a bet of 1, and includes the stake."])

    def json(self) -> dict[str, object]:
        return {
            "hit_frequency": exact(self.hit_frequency),
            "outcomes": [
                {
                    "name": line.outcome,
                    "pay": exact(line.pay),
                    "combinations": line.combinations,
                    "probability": exact(self._chance(line)),
                    "contribution": exact(line.pay * self._chance(line)),
                }
                for line in self.lines
            ],
        }

    def _chance(self, line: PayLine) -> Fraction:
        return Fraction(line.combinations, self.total)

    def _mean_of_power(self, power: int) -> Fraction:
        return Fraction(sum(line.pay**power * line.combinations for line in self.lines), self.total)


def listed_returns(wager: Wager) -> frozenset[Fraction] | None:
    """Return each pay of a wager that has a table of them, even one that cannot come."""
    return frozenset(line.pay for line in wager.lines) if isinstance(wager, PayTable) else None


def pay_figure(pay: Fraction) -> Figure:
    """Return a pay without rounding: as a decimal if it has a short one, or else as a fraction."""
    places = next((places for places in range(7) if (pay * 10**places).denominator == 1), None)
    return Figure(str(pay), pay) if places is None else number(pay, places)


def _in_words(outcome: str) -> str:
    return outcome.replace("_", " ")
