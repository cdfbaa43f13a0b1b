"""A wager with fixed pays, whose outcomes have been counted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from audit.render.figures import count_json, exact, number, one_in, percent
from audit.render.model import Cell, Facts, Figure, Section, Table
from audit.rtp.contract import Distribution, Outcome, TopAward, Wager
from audit.rtp.pay_bands import MOST_LISTED, band_of, in_bands
from engine.games.events import Settled


class PayLine(NamedTuple):
    """One way for a wager to end."""

    outcome: str  # as the engine's `Settled` event names it
    pay: Fraction  # for each unit bet, the stake included
    combinations: int


class LineGroup(NamedTuple):
    """One row of a pay table as it is shown: a single line, or all the lines in a band of pays."""

    name: str
    lines: Sequence[PayLine]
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
        return self._part_of_mean(self.lines)

    @cached_property
    def variance(self) -> Fraction:
        return self._part_of_mean(self.lines, power=2) - self.rtp**2

    @cached_property
    def hit_frequency(self) -> Fraction:
        """The chance that anything is paid, if only the stake or a part of it."""
        return Fraction(sum(line.combinations for line in self.lines if line.pay), self.total)

    @property
    def is_banded(self) -> bool:
        """Whether it has too many lines to show one by one."""
        return len(self.lines) > MOST_LISTED

    @cached_property
    def groups(self) -> list[LineGroup]:
        """The lines one by one, or in bands of pays if there are too many."""
        if not self.is_banded:
            return [LineGroup(in_words(it.outcome), [it], it.combinations) for it in self.lines]
        return [
            LineGroup(name, lines, sum(line.combinations for line in lines))
            for name, lines in in_bands(self.lines, lambda line: line.pay).items()
        ]

    def top_award(self) -> TopAward:
        """Return the highest listed pay, even if it cannot come."""
        pay = max(line.pay for line in self.lines)
        ways = sum(line.combinations for line in self.lines if line.pay == pay)
        chance, name = Fraction(ways, self.total), f"the pay of {pay_figure(pay).text} for 1"
        return TopAward(f"On the {in_words(self.name)} wager", name, chance, chance)

    def mean_pay(self, group: LineGroup) -> Fraction:
        """Return the mean pay of a group's combinations, of which there must be some."""
        return self._part_of_mean(group.lines) / self._chance(group)

    def distribution(self) -> Distribution:
        return self._distribution

    @cached_property
    def _distribution(self) -> Distribution:
        counts = Counter[Outcome]()
        for line in self.lines:
            counts[Outcome(self._class_of(line.outcome, line.pay), line.pay - 1)] += (
                line.combinations
            )
        return Distribution({it: Fraction(n, self.total) for it, n in counts.items() if n})

    def outcome_of(self, results: Sequence[Settled], bet: int) -> Outcome:
        net = Fraction(sum(each.paid - each.staked for each in results), bet)
        return Outcome(" and ".join(self._class_of(it.outcome, net + 1) for it in results), net)

    def _class_of(self, outcome: str, pay: Fraction) -> str:
        """The name under which a simulation counts an outcome. A wrong pay joins no band."""
        is_in_band = self.is_banded and self._pays.get(outcome) == pay
        return band_of(pay) if is_in_band else in_words(outcome)

    @cached_property
    def _pays(self) -> dict[str, Fraction]:
        return {line.outcome: line.pay for line in self.lines}

    def section(self, title: str) -> Section:
        """Return the wager's part of a PAR sheet."""
        rows: list[list[Cell]] = [
            [
                group.name,
                len(group.lines) if self.is_banded else pay_figure(group.lines[0].pay),
                group.combinations,
                percent(self._chance(group)),
                one_in(self._chance(group)),
                percent(self._part_of_mean(group.lines)),
            ]
            for group in self.groups
        ]
        first = ["Band", "Outcomes"] if self.is_banded else ["Outcome", "Pays"]
        table = Table(
            [*first, "Combinations", "Probability", "1 in", "Part of the RTP"],
            rows,
            total=["Total", "", self.total, percent(1), "", percent(self.rtp)],
        )
        note = "A pay is for a bet of 1, and includes the stake."
        if self.is_banded:
            note += (
                f" The {len(self.lines):,} outcomes are shown in bands of similar pays, but each "
                "is counted exactly."
            )
        facts = Facts(
            [
                ("RTP", f"{percent(self.rtp).text} {self.basis}"),
                ("Exactly", exact(self.rtp)["fraction"]),
                ("Variance", number(self.variance)),
                ("Hit frequency", percent(self.hit_frequency)),
            ]
        )
        return Section(title, [facts, table, note])

    def json(self) -> dict[str, object]:
        rows = list(map(self._group_json, self.groups))
        key = "pay_bands" if self.is_banded else "outcomes"
        return {"hit_frequency": exact(self.hit_frequency), key: rows}

    def _group_json(self, group: LineGroup) -> dict[str, object]:
        first = group.lines[0]
        return {
            **(
                {"name": group.name, "outcomes": len(group.lines)}
                if self.is_banded
                else {"name": first.outcome, "pay": exact(first.pay)}
            ),
            "combinations": count_json(group.combinations),
            "probability": exact(self._chance(group)),
            "contribution": exact(self._part_of_mean(group.lines)),
        }

    def _chance(self, group: LineGroup) -> Fraction:
        return Fraction(group.combinations, self.total)

    def _part_of_mean(self, lines: Iterable[PayLine], power: int = 1) -> Fraction:
        """What these lines add to the mean of a power of the pay."""
        # Few denominators occur, and adding whole numbers is far quicker than adding fractions.
        sums = Counter[int]()
        for _outcome, pay, combinations in lines:
            sums[pay.denominator] += pay.numerator**power * combinations
        parts = (Fraction(top, bottom**power * self.total) for bottom, top in sums.items())
        return sum(parts, Fraction(0))


def listed_returns(wager: Wager) -> frozenset[Fraction] | None:
    """Return each pay of a wager that has a table of them, even one that cannot come."""
    return frozenset(line.pay for line in wager.lines) if isinstance(wager, PayTable) else None


def pay_figure(pay: Fraction) -> Figure:
    """Return a pay without rounding: as a decimal if it has a short one, or else as a fraction."""
    places = next((places for places in range(7) if (pay * 10**places).denominator == 1), None)
    return Figure(str(pay), pay) if places is None else number(pay, places)


def in_words(outcome: str) -> str:
    """Return an outcome's name as a PAR sheet prints it."""
    return outcome.replace("_", " ")
