"""The columns of a prize table, found by their headings or named by --column."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from audit.files.rows import Row
from audit.game_import.account import question
from audit.game_import.cells import whole, words
from engine.errors import InputError
from engine.schema import quoted

CHANCES = ("weight", "probability", "odds")  # the first of these that a table has is used
_HEADER_WITHIN_ROWS = 100
_COUNTED = r"(?:winning )?(?:tickets|winners|prizes|segments|sectors|slots|stops|ways|hits|cards)"
_HEADINGS = {
    "weight": rf"(?:\w+ )?(?:weight(?:s|ing)?|counts?)|freq(?:uency)?|quantity|qty|combinations"
    rf"|combos|occurrences|(?:(?:total|number of|no of|no|num) )?{_COUNTED}(?: (?:in|per) \w+)?",
    "probability": r"(?:\w+ )?(?:prob(?:ability)?|chances?|likelihood)(?: of winning)?|p",
    "odds": r"(?:approx\w* )?odds(?: of winning)?(?: 1(?: in)?)?|(?:chances? )?1 in(?: [nx])?",
    "pay": r"(?:net )?(?:(?:pay|pays|pay ?outs?|payoff|prize|win|award)"
    r"(?: (?:amount|value|multiplier))?|multiplier|amount|value)"
    r"(?: (?:x|x bet|x stake|to 1|for 1|credits|coins|usd|eur|gbp))?",
}
_RUNNING_TOTAL = re.compile(r"\b(?:cum|cumul\w*|accum\w*|running)\b")


class Columns(NamedTuple):
    """A prize table's header, and its columns from 0."""

    header: Row | None
    chance: str  # one of CHANCES
    chance_column: int
    pay_column: int
    is_stated: bool  # whether the user named the column of chances

    def heading(self, column: int) -> str:
        return self.header.cell(column) if self.header else ""

    def in_words(self, column: int) -> str:
        return f"column {column + 1}" + (f", {quoted(self.heading(column))}" if self.header else "")


def role_of(heading: str) -> str | None:
    """What a column under this heading usually holds."""
    name = words(heading)
    if _RUNNING_TOTAL.search(name):
        return None
    return next((role for role, names in _HEADINGS.items() if re.fullmatch(names, name)), None)


def is_header(row: Row) -> bool:
    """Whether the row has usual headings for both the chances and the pays."""
    roles = set(map(role_of, row.cells))
    return "pay" in roles and not roles.isdisjoint(CHANCES)


def find_columns(rows: Sequence[Row], options: Sequence[str]) -> Columns:
    """The columns. `options` are the values of --column."""
    stated = _stated(options)
    header = next((row for row in rows[:_HEADER_WITHIN_ROWS] if _fits(row, stated)), None)
    kinds = [role for role in CHANCES if role in stated]
    if header is None and not stated:
        _refuse_running_totals(rows[:_HEADER_WITHIN_ROWS])
    if header is None and not (kinds and "pay" in stated and all(map(whole, stated.values()))):
        raise InputError(
            f"{rows[0].source} has no row with "
            + ("the headings that --column names and " if stated else "")
            + (
                "headings for both the pays and their chances, such as Pay and Weight. Name the "
                "columns by heading or by number, as in --column pay=1 --column weight=2. If this "
                "is a lookup table in Stake Engine's format, give --lookup."
            )
        )
    below = [row for row in rows if not header or row > header]

    def candidates(role: str) -> list[int]:
        if number := whole(stated.get(role, "")):
            return [number - 1]
        found = _headed(header, role, stated) if header else []
        # "Prize" may head the prizes' names, beside "Value".
        with_numbers = [at for at in found if _has_numbers(below, at)]
        found = with_numbers or found
        if header and len(found) > 1:
            both = " and ".join(f"{at + 1}, {quoted(header.cell(at))}," for at in found)
            raise question(
                header, f"Columns {both} may each hold the {role}; choose with --column {role}=N."
            )
        return found

    chance = next(role for role in kinds or CHANCES if candidates(role))
    columns = Columns(header, chance, candidates(chance)[0], candidates("pay")[0], bool(kinds))
    if columns.chance_column == columns.pay_column:
        raise InputError(
            f"Column {columns.pay_column + 1} cannot be both the pay and the {chance}."
        )
    return columns


def has_running_totals(row: Row) -> bool:
    """Whether the row has headings for the pays and for a running total of their chances."""
    is_running = any(_RUNNING_TOTAL.search(words(cell)) for cell in row.cells)
    return is_running and "pay" in map(role_of, row.cells)


def _refuse_running_totals(rows: Sequence[Row]) -> None:
    if row := next(filter(has_running_totals, rows), None):
        raise row.refusal(
            f"{quoted(row.text)} gives the chances only as running totals. Ask the supplier for "
            "each prize's own weight. If the column does hold those, name the column as in "
            "--column weight=2."
        )


def _stated(options: Sequence[str]) -> dict[str, str]:
    stated = {}
    for option in options:
        role, _, heading = (part.strip() for part in option.partition("="))
        if role not in _HEADINGS or not heading or role in stated:
            raise InputError(
                f"--column must be ROLE=HEADING or ROLE=NUMBER, once for each role, not "
                f"{option!r:.60}. The roles are {', '.join(_HEADINGS)}."
            )
        stated[role] = heading
    if len(stated.keys() & CHANCES) > 1:
        raise InputError(f"--column may name only one of {', '.join(CHANCES)}.")
    return stated


def _headed(row: Row, role: str, stated: dict[str, str]) -> list[int]:
    """The columns of this row whose headings fit a role."""
    if number := whole(stated.get(role, "")):
        cell = row.cell(number - 1)
        return [number - 1] if role_of(cell) or re.fullmatch(r"\D*[^\W\d]{2}\D*", cell) else []
    if role in stated:
        return [
            at for at, cell in enumerate(row.cells) if cell.casefold() == stated[role].casefold()
        ]
    taken = {at for other in stated for at in _headed(row, other, stated)}
    return [at for at, cell in enumerate(row.cells) if role_of(cell) == role and at not in taken]


def _fits(row: Row, stated: dict[str, str]) -> bool:
    chances = stated.keys() & CHANCES or CHANCES
    return bool(_headed(row, "pay", stated)) and any(_headed(row, each, stated) for each in chances)


def _has_numbers(rows: Sequence[Row], column: int) -> bool:
    return any(re.match(r"\W*x?[0-9]", row.cell(column)) for row in rows)
