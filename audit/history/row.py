"""One row of a history, whose cells and amounts are asked for by role."""

from collections.abc import Sequence
from functools import lru_cache

from audit.files.amounts import read_amount
from audit.files.rows import tidy_cell
from audit.files.units import SHARED_SIGNS, currency_of
from audit.history.columns import Columns
from audit.history.money import Money, Ticks, amounts_in
from audit.history.problems import UNREADABLE, UncheckedRowError
from engine.schema import quoted

_NOTHING = frozenset({"null", "NULL", "None", "N/A", "n/a", "NA", "NaN", "nan", "\\N", "[]"})


class HistoryRow:
    """A row. A role that no column has is blank. What cannot be read raises UncheckedRowError."""

    __slots__ = ("_cells", "_stakes", "columns", "currency", "line", "money", "round")

    def __init__(self, line: int, cells: list[str], columns: Columns, money: Money) -> None:
        self.line, self.columns, self.money = line, columns, money
        self._cells = cells + [""] * (len(columns.headings) - len(cells))
        self._stakes: dict[str, Sequence[int]] = {}  # by role, since each is asked for many times
        self.currency = _currency(self.text("currency")) or self._sign("stake") or money.currency
        self.round: Sequence[HistoryRow] = ()  # if rows are played together, all of them

    @property
    def is_sequel(self) -> bool:
        """Whether the row goes on with the round above it, as a free spin does."""
        return bool(self.round) and self.round[0] is not self

    def cell(self, column: int) -> str:
        """Return a cell by its place. It is not tidied, so that a workbook's number stays one."""
        cell = self._cells[column]
        return "" if cell in _NOTHING else cell

    @property
    def content(self) -> tuple[str, ...]:
        """Every cell, as it was written."""
        return tuple(self._cells)

    def cells(self, role: str) -> list[str]:
        """Return the role's cells, one for each of its columns."""
        return [tidy_cell(self.cell(at)) for at in self.columns.by_role.get(role, ())]

    def text(self, role: str) -> str:
        """Return the role's cells as one text, with spaces between them."""
        return " ".join(filter(None, self.cells(role))) if role in self.columns.by_role else ""

    def count(self, role: str) -> int | None:
        """Return the whole number that the role's cell holds, or None if it is blank."""
        if not (text := self.text(role)):
            return None
        whole = text.removesuffix(".0")
        if not (whole.isascii() and whole.isdecimal() and len(whole) < 19):
            raise self.unreadable(role, "a whole number")
        return int(whole)

    def amounts(self, role: str) -> list[Ticks]:
        """Return each amount that the role's cells list, in ticks. Blank cells list none."""
        found: list[Ticks] = []
        for at in self.columns.by_role.get(role, ()):
            if (amounts := self.money.read(self.cell(at), role, self.currency)) is None:
                raise self.unreadable(role, "an amount")
            found += amounts
        return found

    def stakes(self, role: str = "stake") -> Sequence[int]:
        """Return the role's amounts as stakes, of which our engine can work out every pay."""
        if role in self._stakes:
            return self._stakes[role]
        stakes = []
        for written in self.amounts(role):
            amount = -written if self.money.are_stakes_debits else written
            if amount < 0:
                raise self.unreadable(role, "a valid stake; it may be a correction")
            if amount % self.money.divisor:
                raise self.unreadable(
                    role, "a stake with at most as many decimals as the first rows have"
                )
            stakes.append(int(amount))
        self._stakes[role] = stakes
        return stakes

    def stake(self, role: str = "stake") -> int:
        """Return the sum of the role's stakes, of which the row must state at least one."""
        if not (stakes := self.stakes(role)):
            raise UncheckedRowError("no stake is stated", f"This row has no {role}.")
        return sum(stakes)

    def check_one_currency(self) -> None:
        """Raise UncheckedRowError if the stake or the win has the sign of another currency."""
        for sign in (self._sign("stake"), self._sign("win")):
            if sign and sign != self.currency and self.currency not in SHARED_SIGNS.get(sign, ()):
                raise UncheckedRowError(
                    "several currencies in one row",
                    f"This row names both {quoted(sign)} and {quoted(self.currency)}.",
                )

    def shown(self, amount: Ticks) -> str:
        """Return an amount of ticks in major units, for a message."""
        return self.money.shown(amount, self.currency)

    def unreadable(self, role: str, expected: str) -> UncheckedRowError:
        """Return the error for a cell that does not hold what was expected."""
        heading = quoted(self.columns.heading(role))
        return UncheckedRowError(
            UNREADABLE, f"{quoted(self.text(role))} under {heading} is not {expected}."
        )

    def _sign(self, role: str) -> str:
        columns = self.columns.by_role.get(role)
        return _sign_in(self._cells[columns[0]]) if columns else ""


@lru_cache(maxsize=2**10)
def _currency(text: str) -> str:
    return text and (currency_of(text) or text.upper())


@lru_cache(maxsize=2**14)
def _sign_in(cell: str) -> str:
    return next((read_amount(text)[1].currency for text in amounts_in(cell)), "")
