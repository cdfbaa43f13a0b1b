"""A prize table's weights, probabilities or odds, as whole weights. None is ever rounded."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor, lcm

from audit.files.rows import Row
from audit.game_import.account import Account, question
from audit.game_import.cells import Amounts, words
from audit.game_import.wheel.columns import Columns, role_of
from audit.game_import.wheel.prizes import TOO_LARGE_FOR_A_SHEET, WheelChoices
from audit.render.figures import decimal
from engine.errors import InputError
from engine.games.wheel.rules import MAX_WEIGHT
from engine.schema import quoted

MAX_CHANCES = 5_000  # since adding up unlike fractions takes time as the square of their number
_ONE_IN = re.compile(r"^1 ?(?:in|/|:) ?", re.IGNORECASE)


def number_in(cell: str) -> str:
    """The number in a cell such as 12, 2.5% or "1 in 40"."""
    return _ONE_IN.sub("", cell).removesuffix("%").strip()


def read_weights(
    rows: Sequence[Row], columns: Columns, amounts: Amounts, choices: WheelChoices, account: Account
) -> tuple[list[int], int]:
    """Each row's weight, and the weight of the losing rounds that the table does not list."""
    values = [_value(row, columns, amounts) for row in rows]
    cells = [row.cell(columns.chance_column) for row in rows]
    are_counts = all(value.denominator == 1 for value in values)
    if not are_counts and len(rows) > MAX_CHANCES:
        raise rows[MAX_CHANCES].refusal(
            f"This is past the limit of {MAX_CHANCES:,} prizes whose chances are not whole weights."
        )
    is_percent = "%" in columns.heading(columns.chance_column) or any("%" in each for each in cells)
    if columns.chance == "weight" and not is_percent and not any(map(_ONE_IN.match, cells)):
        if choices.rest_lose or (choices.tickets and not are_counts):
            raise InputError(
                "This table has weights. --rest-lose applies only to probabilities or odds, and "
                "--tickets only to those or to whole counts of tickets; leave the option out."
            )
        weights, _total = _in_whole_numbers(values, rows[0])
        if are_counts:
            return weights, _losing(weights, choices.tickets, rows[0])
        if sum(values) not in (1, 100) and not columns.is_stated:
            raise question(
                rows[0],
                f"The weights are not whole numbers, and add up to {_sum_of(values)}, "
                "so they may be rounded chances. If they are exact weights, give --column "
                f"weight={columns.chance_column + 1}.",
            )
        account.assumptions.append("The weights are exact as they are written.")
        return weights, 0

    total = sum(values, Fraction(0))
    # A workbook's cell that shows 25% holds 0.25, whatever its heading says.
    if is_percent and rows[0].unit == "row" and total <= Fraction(1, 100) and "%" not in cells[0]:
        if total < Fraction(1, 100):
            raise rows[0].refusal(
                "A workbook saves 25% as 0.25, so these chances may be percentages or shares of 1; "
                "save the table as CSV."
            )
        values, total = [100 * value for value in values], Fraction(1)
    if total != 1:
        _require_clear_odds(rows, columns)
    if choices.tickets:
        # One rounded chance shows that any of them may be, even if it gives a whole number.
        are_rounded = any((chance * choices.tickets).denominator > 1 for chance in values)
        weights = [
            _count(row, chance, choices.tickets, columns, are_rounded)
            for row, chance in zip(rows, values, strict=True)
        ]
        account.doubt(
            f"The numbers of winners among {choices.tickets:,} tickets were worked out from the "
            "chances, which "
            + ("are rounded." if are_rounded else "are exact as they are written.")
        )
        return weights, _losing(weights, choices.tickets, rows[0])
    if total > 1 or (total < 1 and not choices.rest_lose):
        rest = (
            "If they are exact and all other rounds lose, give --rest-lose. " if total < 1 else ""
        )
        raise InputError(
            f"{rows[0].source}: The chances add up to {_sum_of(values)}, not exactly 1. {rest}If "
            "they are rounded, ask the supplier for the exact counts of winning tickets, or give "
            "the number of tickets with --tickets."
        )
    record = account.assumptions.append if total == 1 else account.doubt
    record("The chances are exact as they are written, and were not rounded.")
    weights, denominator = _in_whole_numbers(values, rows[0])
    return weights, denominator - sum(weights)


def compare_probabilities(
    rows: Sequence[Row], columns: Columns, weights: Sequence[int], total: int, account: Account
) -> None:
    """Warn if a column of probabilities, to its last digit, is not what the weights give."""
    headings = columns.header.cells if columns.header and total else ()
    for column in (at for at, cell in enumerate(headings) if role_of(cell) == "probability"):
        for row, weight in zip(rows, weights, strict=True):
            found = re.fullmatch(r"([0-9]{1,3})[.,]?([0-9]{0,30}) ?%?", row.cell(column))
            if not found:
                continue
            unit = Fraction(1, 10 ** len(found[2]))
            said, share = int(found[1] + found[2]) * unit, Fraction(weight, total)
            slack = max(unit, said / 10**12)  # a workbook's own rounding
            if all(abs(share * scale - said) >= slack for scale in (1, 100)):
                account.doubt(
                    f"The weights were used, but {row.place} gives {quoted(row.cell(column))} as "
                    f"the probability of {weight:,} in {total:,}."
                )
                return


def _sum_of(values: Sequence[Fraction]) -> str:
    return decimal(sum(values, Fraction(0)), 18).rstrip("0").rstrip(".")


def _value(row: Row, columns: Columns, amounts: Amounts) -> Fraction:
    """The row's weight, or its chance."""
    cell = row.cell(columns.chance_column)
    value = amounts.read(number_in(cell), row, f"The {columns.chance}")
    if row.unit == "row" and value >= TOO_LARGE_FOR_A_SHEET:
        raise row.refusal(
            f"A spreadsheet keeps only 15 digits, so {cell} may have been rounded; ask the "
            "supplier for the table as CSV."
        )
    if _is_one_in(cell, columns):
        if value < 1:
            raise row.refusal(f"{quoted(cell)} is not a chance like 1 in 40.")
        return 1 / value
    return value / 100 if _is_percent(cell, columns) else value


def _is_one_in(cell: str, columns: Columns) -> bool:
    return bool(_ONE_IN.match(cell)) or (columns.chance == "odds" and not re.search("[%/]", cell))


def _is_percent(cell: str, columns: Columns) -> bool:
    return cell.endswith("%") or "%" in columns.heading(columns.chance_column)


def _require_clear_odds(rows: Sequence[Row], columns: Columns) -> None:
    """Odds of 1:4, or 4, may mean one in four or one in five."""
    if columns.is_stated or "1 in" in words(columns.heading(columns.chance_column)):
        return
    for row in rows:
        cell = row.cell(columns.chance_column)
        if _is_one_in(cell, columns) and not re.search("in|/", cell, re.IGNORECASE):
            raise question(
                row,
                f"Odds of {quoted(cell)} may mean 1 in {number_in(cell)}, or 1 win to that many "
                f"losses. If they mean the first, give --column odds={columns.chance_column + 1}.",
            )


def _count(row: Row, chance: Fraction, tickets: int, columns: Columns, is_rounded: bool) -> int:
    """How many of the tickets have this chance, if only one number can be meant."""
    cell = row.cell(columns.chance_column)
    low = high = chance
    if is_rounded and chance and "/" not in cell:
        # Half of its last digit, as a share of the number, by which it may have been rounded.
        error = Fraction(1, 2 * int(re.sub(r"\D", "", number_in(cell))))
        low, high = chance * (1 - error), chance * (1 + error)
        if _is_one_in(cell, columns):
            low, high = chance / (1 + error), chance / (1 - error)
    least, most = ceil(low * tickets), floor(high * tickets)
    if least != most:
        fits = f"any number from {least:,} to {most:,}" if least < most else "no whole number"
        raise row.refusal(
            f"{quoted(cell)} fits {fits} of winners among {tickets:,} tickets, so it cannot be "
            "made exact; ask the supplier for the exact counts of winning tickets."
        )
    return least


def _in_whole_numbers(values: Sequence[Fraction], first: Row) -> tuple[list[int], int]:
    """The values over their least common denominator."""
    denominator = 1
    for value in values:
        if (denominator := lcm(denominator, value.denominator)) > MAX_WEIGHT:
            raise InputError(
                f"{first.source}: As whole weights these chances would need over 30 digits, so "
                "they are probably rounded; ask the supplier for the exact counts of winning "
                "tickets."
            )
    return [int(value * denominator) for value in values], denominator


def _losing(weights: Sequence[int], tickets: int | None, first: Row) -> int:
    if tickets and tickets < sum(weights):
        raise InputError(
            f"{first.source} lists {sum(weights):,} tickets, but --tickets is only {tickets:,}."
        )
    return tickets - sum(weights) if tickets else 0
