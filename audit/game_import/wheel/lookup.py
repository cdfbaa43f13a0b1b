"""Stake Engine's lookup table: rows of id, weight and payout, in unsigned 64-bit integers.

The payout is in hundredths of the bet. The rows are streamed, and only their IDs are kept.
"""

from array import array
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from audit.files.rows import Row, tidy_cells
from audit.game_import.account import INCOMPLETE, Account
from audit.game_import.cells import is_total
from audit.game_import.row_marks import RowMarks
from audit.game_import.wheel.columns import role_of
from audit.game_import.wheel.prizes import (
    TOO_LARGE_FOR_A_SHEET,
    Prize,
    Prizes,
    WheelChoices,
    too_many_prizes,
)
from engine.errors import InputError
from engine.games.wheel.rules import MAX_PRIZES
from engine.schema import quoted

MAX_ROWS = 20_000_000
FORMAT = "lookup"
_COLUMNS = {"id": "column 1", "weight": "column 2", "pay": "column 3"}
_TOO_LARGE, _MOST_DIGITS = 2**64, 20
_MAX_OTHER_ROWS = 500


def is_lookup_row(cells: Sequence[str]) -> bool:
    """Whether the cells are three unsigned integers."""
    digits = "".join(cells)
    is_digits = digits.isascii() and digits.isdigit() and len(digits) <= 3 * _MOST_DIGITS
    return is_digits and len(cells) == 3 and all(cells)


def read_lookup(
    origin: Row, rows: Iterable[tuple[int, Sequence[str]]], choices: WheelChoices, account: Account
) -> Prizes:
    """The prizes, in the order of their pays. `origin` is any row of the same file."""
    skip, left_out = RowMarks("--skip", choices.skip), []
    too_large = _TOO_LARGE if origin.unit == "line" else TOO_LARGE_FOR_A_SHEET
    ids, zero_weight_rows = array("Q"), 0
    weights: dict[int, int] = {}  # by payout
    for number, cells in rows:
        if not is_lookup_row(cells) or (choices.skip and number in skip):
            row = origin._replace(number=number, cells=tidy_cells(cells))
            cells = [cell for cell in row.cells if cell]
            if len(account.skipped) > _MAX_OTHER_ROWS:
                raise row.refusal(
                    f"More than {_MAX_OTHER_ROWS} rows have been left out, which is the limit; "
                    "check that this is a lookup table."
                )
            if number in skip:
                account.pass_over(row)
                left_out += [row] if _may_be_a_prize(cells) else []
                continue
            if not is_lookup_row(cells):
                _pass_over(row, cells, skip, account)
                continue
        row_id, weight, payout = map(int, cells)
        if row_id >= too_large or weight >= too_large or payout >= too_large:
            raise _too_large(origin._replace(number=number))
        ids.append(row_id)
        weights[payout] = weights.get(payout, 0) + weight
        zero_weight_rows += not weight
        if len(weights) > MAX_PRIZES:
            raise too_many_prizes(origin.source)
        if len(ids) > MAX_ROWS:
            raise InputError(f"{origin.source} is past the limit of {MAX_ROWS:,} rows.")

    account.omit_rows("the lookup table", left_out)
    _check_ids(ids, origin.source, choices, account)
    unit = 100 * (choices.price or Fraction(1))
    prizes = [Prize(weights[each], each / unit) for each in sorted(weights) if weights[each]]
    if prizes and not weights[max(weights)]:
        account.doubt(f"The highest payout, {max(weights):,}, has no weight, so it is never won.")
    account.assumptions.append(
        "The table is in Stake Engine's lookup format: each row is an ID, a weight and a payout "
        "in hundredths of the bet, with the stake. Rows with equal payouts are merged."
    )
    account.assumptions.append(
        f"A round costs {choices.price} times the bet in which the payouts are given."
        if choices.price
        else (
            "A round is assumed to cost one bet. A mode that costs more, such as a bought bonus, "
            "would have a lower RTP."
        )
    )
    return Prizes(FORMAT, prizes, len(ids), zero_weight_rows, _COLUMNS)


def _may_be_a_prize(cells: Sequence[str]) -> bool:
    figures = sum(cell.lstrip("+-")[:1].isdigit() for cell in cells)
    return figures > 0 and not is_total(cells[0]) and (figures > 1 or cells[0][0].isdigit())


def _pass_over(row: Row, cells: Sequence[str], skip: RowMarks, account: Account) -> None:
    """Report a title or a heading. Refuse a row that may be a prize."""
    if _may_be_a_prize(cells):
        raise row.refusal(
            f"{quoted(row.text)} is not an ID, a weight and a payout in plain digits. If a "
            "spreadsheet has rounded them, ask for the original file. To leave the "
            f"{row.unit} out, give {skip.in_words(row.number)}. {INCOMPLETE}"
        )
    roles = [role_of(cell) for cell in cells]
    if "pay" in roles[:2] or "weight" in roles[:1] + roles[2:]:
        raise row.refusal(
            f"{quoted(row.text)} does not list the columns in a lookup table's order, which is id, "
            "weight, payout; leave out --lookup, and give --price 100 if the pays are in "
            "hundredths of the bet."
        )
    if cells:
        account.pass_over(row)


def _too_large(row: Row) -> InputError:
    if row.unit == "line":
        return row.refusal("A number here is too large for an unsigned 64-bit integer.")
    return row.refusal(
        "A spreadsheet keeps only 15 digits, so a number here may have been rounded; ask for the "
        "original CSV file."
    )


def _check_ids(ids: "array[int]", source: str, choices: WheelChoices, account: Account) -> None:
    ordered = np.frombuffer(ids, np.uint64)
    ordered.sort()
    repeats = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeats):
        found = f"An ID is repeated on {len(repeats):,} of the rows, such as ID {int(repeats[0])}"
        if not choices.allow_repeated_ids:
            raise InputError(
                f"{source}: {found}, so the file may hold two tables, or some rows twice. To count "
                "every row's weight all the same, give --allow-repeated-ids."
            )
        account.doubt(f"{found}. The weight of every row is counted.")
    elif len(ids) and (missing := int(ordered[-1]) - int(ordered[0]) + 1 - len(ids)):
        account.doubt(
            f"The IDs run from {int(ordered[0])} to {int(ordered[-1])}, with {missing:,} of those "
            "unused. It is assumed that no row is missing from the file."
        )
