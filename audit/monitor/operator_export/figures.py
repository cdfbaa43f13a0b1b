"""The columns of numbers as exact integers, under the decimal mark that the whole file shows."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from audit.files.amounts import MAX_DIGITS, is_amount, without_times_sign
from audit.files.numbers import DECIMAL_MARKS, DecimalMark
from audit.monitor.operator_export.amounts import AmountColumn
from audit.monitor.operator_export.coding import Integers, Mask, first
from audit.monitor.operator_export.layout import column_option
from audit.monitor.operator_export.table import ExportTable
from engine.errors import InputError
from engine.schema import quoted

MOST_SUM = 2.0**62  # half of what fits, since the check itself is in floating point
_UNREADABLE = -1


@dataclass(frozen=True)
class Figures:
    """Every row's stake, win and rounds as integers."""

    values: Mapping[str, Integers]  # by role; 0 where there is no number
    stated: Mapping[str, Mask]  # where there is one
    decimals: int  # of stakes and wins
    mark: DecimalMark | None  # None if no number has one

    def shown(self, role: str, value: int) -> str:
        """The value with its decimals, for a message."""
        return f"{Decimal(int(value)).scaleb(0 if role == 'rounds' else -self.decimals):f}"


def read_figures(table: ExportTable, needed: Mask, given: DecimalMark | None) -> Figures:
    """The table's numbers. The `needed` rows must hold numbers; any other may."""
    mark = given or _decimal_mark(table)
    digits, places, stated = {}, {}, {}
    for role, amounts in table.numbers.items():
        written = _places(amounts, mark or ".")
        if (unreadable := needed & (written == _UNREADABLE)).any():
            raise _unreadable(table, role, unreadable, mark)
        stated[role] = (written != _UNREADABLE) & ~amounts.blanks
        digits[role], places[role] = _reduced(amounts.digits * stated[role], written)
        if role != "rounds":
            places[role] -= table.layout.unit(role).power * (digits[role] != 0)
        elif (row := first(broken := needed & (places[role] > 0))) is not None:
            raise table.unusable(broken, f"{table.cell(role, row)} is not a whole number")
    if table.layout.win_from == "multiplier":
        stated["win"] &= ~table.labelled  # a total's multiplier is no sum
    decimals = max(0, int(places["stake"].max()), int(places["win"].max()))
    values = {}
    for role in table.numbers:
        shifts = np.maximum((0 if role == "rounds" else decimals) - places[role], 0)
        if (row := first(np.cumsum(abs(digits[role]) * 10.0**shifts) >= MOST_SUM)) is not None:
            raise table.refusal(
                row,
                f"With {table.cell(role, row)}, the sum of the column is too large to be held "
                f"exactly to {decimals} decimals. Check that value, or ask the operator for an "
                "export of a shorter period.",
            )
        values[role] = digits[role] * 10 ** np.minimum(shifts, MAX_DIGITS)
    return Figures(values, stated, decimals, mark)


def spare_decimals(values: Integers, decimals: int) -> int:
    """How many of the last decimals are zero in every value."""
    common = int(np.gcd.reduce(values))
    return max(spare for spare in range(decimals + 1) if common % 10**spare == 0)


def _places(amounts: AmountColumn, mark: DecimalMark) -> Integers:
    places = amounts.styles.map(lambda style: style.decimals(mark))
    return places.each(lambda count: _UNREADABLE if count is None else count, int)


def _reduced(digits: Integers, written: Integers) -> tuple[Integers, Integers]:
    """The digits and their count of decimals, without zeros at the end of the decimals."""
    places = np.where(digits == 0, 0, written)
    while (spare := (places > 0) & (digits % 10 == 0)).any():
        digits, places = np.where(spare, digits // 10, digits), places - spare
    return digits, places


def _decimal_mark(table: ExportTable) -> DecimalMark | None:
    proofs: dict[DecimalMark, tuple[str, int]] = {}
    doubt = None
    for role, amounts in table.numbers.items():
        places = {mark: _places(amounts, mark) for mark in DECIMAL_MARKS}
        allows = {mark: places[mark] != _UNREADABLE for mark in DECIMAL_MARKS}
        if role == "rounds":  # a count has no fraction, so 1,234 rounds is no riddle
            for mark in DECIMAL_MARKS:
                allows[mark] &= _reduced(amounts.digits, places[mark])[1] <= 0
        either = allows["."] & allows[","]
        for mark in DECIMAL_MARKS:
            if (row := first(allows[mark] & ~either)) is not None:
                proofs.setdefault(mark, (role, row))
        if not doubt and (row := first(either & (places["."] != places[","]))) is not None:
            doubt = role, row
    if len(proofs) > 1:
        earlier, later = sorted(proofs.values(), key=lambda proof: proof[1])
        raise table.unusable(
            later[1],
            f"{table.cell(*later)} has a different decimal mark from {table.cell(*earlier)} on "
            f"{table.place(earlier[1])}",
        )
    if doubt and not proofs:
        # Money seldom has three decimals, so the mark that is written is likelier for thousands.
        likelier = "," if "." in table.numbers[doubt[0]].cells.at(doubt[1]) else "."
        raise table.refusal(
            doubt[1],
            f"In {table.cell(*doubt)}, the mark may stand before decimals or between thousands, "
            "and no other number in the file settles that. Say which mark stands before decimals, "
            "with --decimal-mark . or --decimal-mark ,",
            {"--decimal-mark": (likelier,)},
        )
    return next(iter(proofs), None)


def _unreadable(table: ExportTable, role: str, rows: Mask, mark: DecimalMark | None) -> InputError:
    amounts, row = table.numbers[role], int(rows.argmax())
    cell = amounts.cells.at(row)
    is_multiplier = not is_amount(cell) and is_amount(without_times_sign(cell))
    if is_multiplier and role == table.layout.win_from:
        option = column_option("multiplier", table.layout.header, table.layout.columns[role])
        return table.refusal(
            row,
            f"{table.cell(role, row)} is a multiplier, not an amount. If the whole column holds "
            f"multipliers, add --column {shlex.quote(option)}.",
            {"--column": (option,)},
        )
    if amounts.styles.at(row).is_number:
        cause = (
            f"is not a number if {quoted(mark or '.')} is the decimal mark. Check --decimal-mark"
        )
    elif amounts.styles.at(row).is_too_long:
        cause = f"has more than the limit of {MAX_DIGITS} digits"
    elif "e+" in amounts.cells.at(row).lower():
        cause = "is written with an exponent, so its last digits may have been lost"
    else:
        cause = "is not a number, with or without a known currency"
    return table.unusable(rows, f"{table.cell(role, row)} {cause}")
