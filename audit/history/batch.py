"""A worker's share of a history's rows. It runs in other processes."""

import pickle
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from audit.files.grid import Line
from audit.history.contract import Replayed
from audit.history.findings import Cause, Finding, Tally
from audit.history.judge import ANOTHER_GAME, Judge, Judged
from audit.history.problems import REPEATED_ID, RowError, UncheckedRowError, WrongRoundError
from audit.history.row import HistoryRow
from audit.history.source import Damaged
from audit.history.statistics import RoundParts, Statistics
from audit.history.unread import is_remark, may_be_money
from audit.verdict import Verdict
from engine.schema import quoted

DISAGREEMENT = "rows of one round that disagree"
_MOST_ID_CHARACTERS = 100


class Batch(NamedTuple):
    """Rows in the file's order. Neighbouring rows of one round are in the same batch."""

    judge: bytes  # pickled once, and unpickled once in each process
    unit: str  # what the file's rows are called
    lines: Sequence[Line]
    repeats: Mapping[int, int]  # for each line whose ID came before, the line where it first did
    # For each line that stands apart from its round's first: that line, and whether they agree.
    strays: Mapping[int, tuple[int, bool]]


def examine_batch(batch: Batch) -> tuple[Tally, Statistics]:
    """Return what the batch's rows come to."""
    examiner = _Examiner(_unpickled(batch.judge), batch)
    reader, setup = examiner.judge.reader, examiner.judge.reader.setup
    rows = {
        number: HistoryRow(number, cells, setup.columns, setup.money)
        for number, cells in batch.lines
        if not isinstance(cells, Damaged)
    }
    reader.link(list(rows.values()))
    for line in batch.lines:
        examiner.take(line, rows.get(line[0]))
    return examiner.tally, Statistics.of(reader, examiner.rounds, examiner.is_scattered)


@lru_cache(maxsize=1)
def _unpickled(judge: bytes) -> Judge:
    unpickled: Judge = pickle.loads(judge)
    return unpickled


class _Examiner:
    def __init__(self, judge: Judge, batch: Batch) -> None:
        self.judge, self._batch, self._setup = judge, batch, judge.reader.setup
        self.tally = Tally()
        self.rounds: list[RoundParts] = []
        self.is_scattered = False
        self._has_parts = any(role in self._setup.columns for role in judge.reader.part_roles)
        self._unread = self._setup.columns.unread
        self._parts: list[HistoryRow] = []  # the sound rows so far of the latest round

    def take(self, line: Line, row: HistoryRow | None) -> None:
        number, cells = line
        columns = self._setup.columns
        if row is None:
            self.rounds.append(RoundParts("", [None]))
            self._name(number, None, [UncheckedRowError("a damaged row", cells[0])])
            return
        problems: list[RowError] = []
        example, replayed = "", None
        try:
            if "".join(cells[len(columns.headings) :]).strip():
                raise UncheckedRowError("a damaged row", "This row has more cells than headings.")
            judged = self.judge.judge(row)
            self._check_with_other_parts(row)
            self._count(row, judged)
            replayed = judged.replayed
            if wrong := judged.payment.wrong:
                problems.append(WrongRoundError(wrong.cause, wrong.detail))
                example = wrong.example
            problems += filter(None, [replayed.misstated])
        except RowError as problem:
            if is_remark(row, self.judge.reader.roles):
                self.tally.remarks.add(Cause(1, [number]))
                return
            problems.append(problem)
        # A void round may well be followed by the round that replaced it, under the same ID.
        is_repeat = number in self._batch.repeats and not row.is_sequel
        if is_repeat and not any(map(_is_unchecked, problems)):
            first = f"{self._batch.unit} {self._batch.repeats[number]}"
            problems.append(WrongRoundError(REPEATED_ID, f"This round's ID is also on {first}."))
        if not (problems and problems[0].cause == ANOTHER_GAME):
            self._sample(row, None if is_repeat else replayed)
        self._look_for_money(row)
        if problems:
            self._name(number, row.text("id")[:_MOST_ID_CHARACTERS] or None, problems, example)
        else:
            self.tally.right += 1

    def _check_with_other_parts(self, row: HistoryRow) -> None:
        round_id = row.text("id") if self._has_parts else ""
        first_line, agrees = self._batch.strays.get(row.line, (0, True))
        if not agrees:
            raise WrongRoundError(
                DISAGREEMENT,
                f"This row has the same round ID as {self._batch.unit} {first_line}, but different "
                "cards or numbers.",
            )
        if not (round_id and self._parts and self._parts[0].text("id") == round_id):
            self._parts = [row]
        elif row.line not in self._batch.repeats:
            first, reader = self._parts[0], self.judge.reader
            for role in reader.shared_roles:
                if row.text(role) != first.text(role):
                    raise WrongRoundError(
                        DISAGREEMENT,
                        f"This row has {quoted(row.text(role))} where {self._batch.unit} "
                        f"{first.line}, of the same round, has {quoted(first.text(role))}.",
                    )
            reader.check_together([*self._parts, row])
            self._parts.append(row)

    def _count(self, row: HistoryRow, judged: Judged) -> None:
        final, (excess, wrong, misplaced) = judged.replayed.played.final, judged.payment
        totals = self.tally.totals(row.currency)
        self.tally.settled += 1
        totals.staked += final.staked
        totals.due += final.paid
        if wrong:
            totals.overpaid += max(excess, 0) + misplaced
            totals.underpaid += max(-excess, 0) + misplaced
        elif excess:
            self.tally.rounded += 1
            totals.rounded_up += max(excess, 0)
            totals.rounded_down += max(-excess, 0)

    def _sample(self, row: HistoryRow, replayed: Replayed | None) -> None:
        """Keep a row for the statistics, in which a round counts once."""
        round_id, latest = row.text("id"), self.rounds[-1] if self.rounds else None
        if row.line in self._batch.strays and row.line not in self._batch.repeats:
            self.is_scattered |= replayed is not None
        elif latest and (row.is_sequel or (self._has_parts and latest.round_id == round_id != "")):
            latest.parts.append(replayed)
        else:
            self.rounds.append(RoundParts(round_id, [replayed]))

    def _look_for_money(self, row: HistoryRow) -> None:
        found = self.tally.unread_money
        for at in self._unread:
            if at not in found and may_be_money(row.columns.headings[at], row.cell(at)):
                found[at] = row.line

    def _name(
        self, line: int, round_id: str | None, problems: Sequence[RowError], example: str = ""
    ) -> None:
        verdict = Verdict.INSUFFICIENT if _is_unchecked(problems[0]) else Verdict.FAIL
        detail = " ".join(each.detail for each in problems)
        self.tally.name(Finding(line, round_id, detail, problems[0].cause, verdict))
        for each in problems:
            shown = example if each is problems[0] else ""
            self.tally.blame(verdict, each.cause, Cause(1, [line], shown))


def _is_unchecked(problem: RowError) -> bool:
    return isinstance(problem, UncheckedRowError)
