"""Spins of a wheel, from the ticket drawn, or else from the prize."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from random import Random

from audit.files.amounts import without_times_sign
from audit.files.headings import USUAL, name_of, names
from audit.files.numbers import DECIMAL_MARKS, DecimalMark
from audit.history.columns import Role
from audit.history.contents import Contents
from audit.history.contract import Replayed, Setup
from audit.history.fixed_odds import ACCOUNT, FixedOddsReader
from audit.history.money import shown, value_of
from audit.history.numbers import IMPOSSIBLE_NUMBER, first_number, read_numbers
from audit.history.problems import UncheckedRowError, WrongRoundError
from audit.history.row import HistoryRow
from engine.catalog.game import Game
from engine.games.contract import MAIN_WAGER
from engine.games.fixed_odds.rules import Choice
from engine.games.wheel.rules import WheelRules
from engine.schema import quoted

_USUAL_FIRST = {"ticket": 0, "segment": 1}


class WheelReader(FixedOddsReader):
    """Reads a wheel. A segment is a prize's place in the game file's list."""

    roles = (
        Role(
            "ticket",
            names("ticket, ticket number, ticket no, ticket drawn, roll, rng, random number"),
            names("number, draw, draws, drawn, random"),
        ),
        Role(
            "segment",
            names(
                """segment, segment index, segment no, sector, slot, slot index, bucket, bin,
                prize number, prize no, prize index, prize id"""
            ),
        ),
        ACCOUNT,
    )
    options = ("numbered_from",)
    shared_roles = ("ticket", "segment", "multiplier")

    def __init__(self, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        super().__init__(setup, sample)
        assert isinstance(self.game.rules, WheelRules)
        self._rules, columns = self.game.rules, setup.columns
        self._sizes = {
            "ticket": self._rules.running_totals[-1],
            "segment": len(self._rules.weights),
        }
        self._firsts: dict[str, int] = {}
        for role in filter(columns.__contains__, _USUAL_FIRST):
            seen = [(it, self._sizes[role]) for row in sample for it in _numbers(row, role) or ()]
            given = None if self._firsts else setup.request.numbered_from
            self._firsts[role] = first_number(seen, _USUAL_FIRST[role]) if given is None else given
            self.readings.append(
                f"{quoted(columns.heading(role))} numbers the {role}s from {self._firsts[role]}, "
                "in the order of the game file."
            )
        if any(role in columns for role in self.shared_roles):
            self.part_roles = ("part", "account")
        if self._firsts:
            return
        if "multiplier" not in columns and setup.request.win_is not in (None, "with-stake", "net"):
            raise columns.missing("the ticket or the prize", "ticket", "segment", "multiplier")
        self.gaps.append("a prize other than the one drawn (it has no tickets)")
        self.readings.append(
            "The file identifies a prize only by its payout. Where several prizes pay the same, "
            "the statistical tests pick one of them at random, in proportion to their weights."
        )

    @classmethod
    def columns_by_content(cls, game: Game, contents: Contents) -> Mapping[str, Sequence[int]]:
        """Beside the win, "prize" or "result" is a multiple of the stake or a prize's number."""
        assert isinstance(game.rules, WheelRules)
        pays, found = set(game.rules.pays[MAIN_WAGER].values()), contents.ids()
        wins = [at for at, each in enumerate(contents.headings) if name_of(each) in USUAL["win"]]
        for at in contents.headed("prize|result|outcome")[:1]:
            if not {*wins} - {at} or not (cells := contents.cells(at)):
                continue
            if all(cell.lower().startswith("prize") for cell in cells):
                found["segment"] = [at]
            elif all(
                any(_multiple(it, mark) in pays for mark in DECIMAL_MARKS) for it in cells
            ) or contents.mostly(at, lambda it: "x" in it.lower()):
                found["multiplier"] = [at]
        return found

    def other_readings(self) -> Iterator[Mapping[str, object]]:
        for first in list(self._firsts.values())[:1]:
            yield {"numbered_from": 1 - first}

    def replay(self, row: HistoryRow) -> Replayed:
        stake, totals, misstated = row.stake(), self._rules.running_totals, None
        numbers = {role: self._number(row, role) for role in self._firsts}
        if "ticket" in numbers:
            ticket = numbers["ticket"]
            if numbers.get("segment", prize := bisect_right(totals, ticket)) != prize:
                misstated = WrongRoundError(
                    "a prize that does not match the ticket",
                    f"Ticket {row.text('ticket')} wins prize {prize + self._firsts['segment']}, "
                    f"but the row has {quoted(row.text('segment'))}.",
                )
        else:
            ticket = totals[numbers["segment"] if numbers else self._prize_paid(row, stake)] - 1
        played = self.played([((MAIN_WAGER, Choice()), stake)], [ticket])
        return Replayed(played, misstated=misstated)

    def _number(self, row: HistoryRow, role: str) -> int:
        """Return the row's ticket or segment, counted from 0."""
        if not row.text(role):
            raise UncheckedRowError(f"no {role} stated", f"This row has no {role}.")
        if len(numbers := _numbers(row, role) or []) != 1:
            raise row.unreadable(role, "a whole number")
        first, size = self._firsts[role], self._sizes[role]
        if not first <= numbers[0] < first + size:
            detail = (
                f"The {role} is {numbers[0]}, but the game numbers them from {first} to "
                f"{first + size - 1}."
            )
            raise WrongRoundError(IMPOSSIBLE_NUMBER, detail)
        return numbers[0] - first

    def _prize_paid(self, row: HistoryRow, stake: int) -> int:
        """Return a prize whose pay is the one that the row states, but for rounding."""
        if "multiplier" in row.columns:
            if (stated := _multiple(row.text("multiplier"), row.money.mark)) is None:
                raise row.unreadable("multiplier", "a number")
            margin = Fraction(1, 10 ** max(2, len(shown(stated, 0).partition(".")[2])))
        else:
            role = next(each for each in ("win", "profit", "ggr") if each in row.columns)
            if not (amounts := row.amounts(role)):
                raise UncheckedRowError("no win is stated", "This row shows no prize and no win.")
            is_net = role != "win" or self.setup.request.win_is == "net"
            stated = Fraction(sum(amounts) * (-1 if role == "ggr" else 1), stake or 1) + is_net
            margin = Fraction(row.money.minor_unit(row.currency), stake or 1)
        pays = self._distinct_pays
        above = bisect_left(pays, stated)
        pay = min(pays[max(above - 1, 0) : above + 1], key=lambda each: abs(each - stated))
        if abs(pay - stated) >= margin:
            times = shown(round(stated, 4), 0)
            raise WrongRoundError(
                f"a prize of {times} times the stake, which the wheel does not have",
                f"The prize is {times} times the stake, but the wheel has no such prize.",
            )
        prizes, totals = self._prizes_by_pay[pay]
        return prizes[bisect_right(totals, Random(f"line {row.line}").randrange(totals[-1]))]

    @cached_property
    def _prizes_by_pay(self) -> dict[Fraction, tuple[list[int], list[int]]]:
        """For each pay, the prizes that have it and the running totals of their weights."""
        prizes: dict[Fraction, list[int]] = {}
        for index, pay in enumerate(self._pays[MAIN_WAGER].values()):
            prizes.setdefault(pay, []).append(index)
        weights = self._rules.weights
        return {pay: (it, [*accumulate(weights[at] for at in it)]) for pay, it in prizes.items()}

    @cached_property
    def _distinct_pays(self) -> list[Fraction]:
        return sorted(self._prizes_by_pay)


def _numbers(row: HistoryRow, role: str) -> list[int] | None:
    return read_numbers(row.text(role).lower().removeprefix("prize").lstrip("_ #"))


def _multiple(text: str, mark: DecimalMark) -> Fraction | None:
    return value_of(without_times_sign(text), mark) if text else None
