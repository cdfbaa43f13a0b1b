"""What the audit of a history found, and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from audit.files.grid import Origin
from audit.files.question import listed
from audit.history.contract import RoundReader
from audit.history.fairness import view as fairness_view
from audit.history.fairness.result import Fairness
from audit.history.findings import Finding, Tally
from audit.history.money import shown
from audit.verdict import Verdict, worst_of
from engine.catalog.game import Game
from engine.words import counted


class CauseOfLines(NamedTuple):
    """One thing that is wrong with some lines, or that kept them from being checked."""

    words: str
    verdict: Verdict
    rounds: int
    first_lines: Sequence[int]


class MoneyTotals(NamedTuple):
    """One currency's rounds that could be played to their end, exactly, in major units."""

    currency: str  # empty if nothing names it
    decimals: int  # of its minor unit
    staked: Fraction
    paid: Fraction  # as the file states it, stakes included
    due: Fraction
    overpaid: Fraction
    underpaid: Fraction
    rounded_up: Fraction
    rounded_down: Fraction

    def shown(self, amount: Fraction) -> str:
        return f"{shown(amount, self.decimals)} {self.currency}".rstrip()


@dataclass(frozen=True)
class HistoryResult:
    """The audit of one file. `audit.history.view` lays it out as a document and as JSON."""

    reader: RoundReader
    origin: Origin
    sha256: str  # of the file as it was given
    tally: Tally
    fairness: Fairness
    readings: Sequence[str]  # how the file was read

    @property
    def game(self) -> Game:
        return self.reader.game

    @property
    def rounds(self) -> int:
        """The rows that are rounds, whether right, wrong or unchecked."""
        return self.tally.right + self.tally.wrong + self.tally.unchecked

    @property
    def verdict(self) -> Verdict:
        """The worse verdict of the rounds and the statistics. Statistics that did not run pass."""
        return worst_of(filter(None, (self.verdict_on_rounds, self.fairness.verdict)))

    @property
    def verdict_on_rounds(self) -> Verdict:
        """The verdict on how the rounds were played and paid, without the statistics."""
        if self.tally.wrong:
            return Verdict.FAIL
        is_whole = self.tally.right and not (self.tally.unchecked or self.unread_money)
        return Verdict.PASS if is_whole else Verdict.INSUFFICIENT

    @cached_property
    def findings(self) -> list[Finding]:
        """The lines that are wrong or unchecked, in order, up to `MAX_FINDINGS` of each."""
        return sorted(each for kind in self.tally.findings.values() for each in kind)

    @property
    def findings_left_out(self) -> int:
        """How many more lines there are than `findings` lists."""
        return self.tally.wrong + self.tally.unchecked - len(self.findings)

    @property
    def causes(self) -> list[CauseOfLines]:
        """The causes of wrong lines and then of unchecked ones, the commonest first."""
        causes = [
            CauseOfLines(cause.example or name, verdict, cause.count, cause.lines)
            for (verdict, name), cause in self.tally.causes.items()
        ]
        return sorted(causes, key=lambda each: (each.verdict != Verdict.FAIL, -each.rounds))

    @property
    def money(self) -> list[MoneyTotals]:
        money = self.reader.setup.money
        return [
            MoneyTotals(
                currency,
                money.decimals_of(currency),
                *(Fraction(getattr(totals, name), money.ticks) for name in MoneyTotals._fields[2:]),
            )
            for currency, totals in sorted(self.tally.money.items())
        ]

    @property
    def unread_money(self) -> list[str]:
        """The headings of the columns that were not read, and may hold stakes or pays."""
        headings = self.reader.setup.columns.headings
        return [headings[at] or f"column {at + 1}" for at in sorted(self.tally.unread_money)]

    @property
    def passed_over(self) -> str:
        """The unchecked columns and lines that do not prevent a pass, as a noun phrase, if any."""
        columns, remarks, parts = self.reader.setup.columns, self.tally.remarks, []
        places = {*columns.unread, *columns.ignored}.difference(self.tally.unread_money)
        if headings := columns.headings_at(places):
            parts.append(f"the column{'s' * (len(headings) > 1)} {listed(headings)}")
        if remarks.count:
            lines = counted(remarks.count, self.origin.unit)
            parts.append(f"{lines} with no round (such as a title or a total)")
        return " and ".join(parts)

    @property
    def gaps(self) -> list[str]:
        """What the file's columns cannot show, each a noun phrase."""
        has_ids = "id" in self.reader.setup.columns
        return [*self.reader.gaps, *["repeated rounds (it has no round IDs)"] * (not has_ids)]

    @property
    def conclusion(self) -> str:
        """What was checked, what was found, and what was not checked."""
        return f"{self.conclusion_on_rounds} {fairness_view.conclusion(self.fairness)}"

    @property
    def conclusion_on_rounds(self) -> str:
        """The conclusion on how the rounds were played and paid, without the statistics."""
        tally, sentences = self.tally, []
        played = tally.right + tally.wrong
        if tally.wrong:
            are = "is" if tally.wrong == 1 else "are"
            sentences.append(
                f"Of {counted(played, 'round')} checked against the rules of {self.game.id}, "
                f"{tally.wrong:,} {are} wrong."
            )
            sentences += self._money_sentences()
        elif played:
            were = "was" if played == 1 else "were all"
            sentences.append(
                f"{counted(played, 'round')} {were} played and paid by the rules of {self.game.id}."
            )
        else:
            sentences.append("No round was checked.")
        if tally.unchecked:
            first = tally.findings[Verdict.INSUFFICIENT][0].line
            which = "" if tally.unchecked == 1 else "the first on "
            sentences.append(
                f"{counted(tally.unchecked, 'row')} could not be checked "
                f"({which}{self.origin.unit} {first})."
            )
        if self.unread_money:
            sentences.append(
                f"The amounts under {listed(self.unread_money)} may be stakes or payouts, and were "
                "not checked."
            )
        if self.passed_over:
            sentences.append(f"The check left out {self.passed_over}.")
        if self.gaps:
            sentences.append(
                f"The file does not hold enough to check for {'; or for '.join(self.gaps)}."
            )
        return " ".join(sentences)

    def _money_sentences(self) -> list[str]:
        ways = {
            "underpaid": [each.shown(each.underpaid) for each in self.money if each.underpaid],
            "overpaid": [each.shown(each.overpaid) for each in self.money if each.overpaid],
        }
        return [f"Players were {way} {', '.join(sums)}." for way, sums in ways.items() if sums]
