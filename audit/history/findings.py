"""What the rows of a history come to: the lines named, their causes, and the money."""

from dataclasses import dataclass, field
from typing import NamedTuple

from audit.history.money import Ticks
from audit.verdict import Verdict

MAX_FINDINGS = 100_000  # of wrong lines, and as many of unchecked ones; the rest are only counted
MAX_CAUSES = 200
MAX_CURRENCIES = 200
LINES_OF_A_CAUSE = 10
OTHER_CAUSES = "other causes"


class Finding(NamedTuple):
    """A line that is wrong (FAIL), or that could not be checked (INSUFFICIENT)."""

    line: int
    round_id: str | None
    detail: str
    cause: str
    verdict: Verdict


@dataclass
class Cause:
    """The lines that have one thing wrong with them."""

    count: int
    lines: list[int]  # the first few
    example: str = ""  # the cause in amounts, as long as they are the same on every line

    def add(self, later: "Cause") -> None:
        self.count += later.count
        self.lines = (self.lines + later.lines)[:LINES_OF_A_CAUSE]
        self.example = self.example if self.example == later.example else ""


@dataclass
class Totals:
    """One currency's rounds that could be played to their end, in ticks."""

    staked: Ticks = 0
    due: Ticks = 0  # by the rules, stakes included
    overpaid: Ticks = 0
    underpaid: Ticks = 0
    rounded_up: Ticks = 0
    rounded_down: Ticks = 0

    @property
    def paid(self) -> Ticks:
        """What the file says was paid, stakes included."""
        return self.due + self.overpaid - self.underpaid + self.rounded_up - self.rounded_down

    def add(self, later: "Totals") -> None:
        for name, amount in vars(later).items():
            setattr(self, name, getattr(self, name) + amount)


@dataclass
class Tally:
    """What some rows come to. Each is a right, wrong or unchecked round, or else a remark."""

    right: int = 0
    named: dict[Verdict, int] = field(default_factory=dict)  # how many lines
    findings: dict[Verdict, list[Finding]] = field(default_factory=dict)
    causes: dict[tuple[Verdict, str], Cause] = field(default_factory=dict)
    money: dict[str, Totals] = field(default_factory=dict)  # by currency
    settled: int = 0  # rounds that could be played to their end, and so are in `money`
    rounded: int = 0  # rounds whose pay was rounded to the minor unit
    remarks: Cause = field(default_factory=lambda: Cause(0, []))  # totals, footers and headings
    unread_money: dict[int, int] = field(default_factory=dict)  # by column, the first line with any

    @property
    def wrong(self) -> int:
        return self.named.get(Verdict.FAIL, 0)

    @property
    def unchecked(self) -> int:
        return self.named.get(Verdict.INSUFFICIENT, 0)

    def name(self, finding: Finding) -> None:
        """Count a line as wrong or unchecked."""
        self._name(finding.verdict, 1, [finding])

    def blame(self, verdict: Verdict, name: str, cause: Cause) -> None:
        """Count lines under a cause."""
        if (verdict, name) not in self.causes and len(self.causes) >= MAX_CAUSES:
            name, cause = OTHER_CAUSES, Cause(cause.count, cause.lines)
        if (verdict, name) in self.causes:
            self.causes[verdict, name].add(cause)
        else:
            self.causes[verdict, name] = cause

    def totals(self, currency: str) -> Totals:
        """Return a currency's totals, to be added to."""
        if currency not in self.money:
            self.money[currency] = Totals()
        return self.money[currency]

    def add(self, later: "Tally") -> None:
        self.right += later.right
        self.settled += later.settled
        self.rounded += later.rounded
        self.remarks.add(later.remarks)
        self.unread_money = later.unread_money | self.unread_money
        for verdict, count in later.named.items():
            self._name(verdict, count, later.findings[verdict])
        for (verdict, name), cause in later.causes.items():
            self.blame(verdict, name, cause)
        for currency, totals in later.money.items():
            self.totals(currency).add(totals)

    def _name(self, verdict: Verdict, count: int, findings: list[Finding]) -> None:
        self.named[verdict] = self.named.get(verdict, 0) + count
        kept = self.findings.setdefault(verdict, [])
        kept += findings[: MAX_FINDINGS - len(kept)]
