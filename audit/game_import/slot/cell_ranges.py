"""A table that shares its sheet with others, or runs across it: --cells and --transpose."""

import re
from collections.abc import Collection, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from audit.files.rows import Row
from audit.files.tables import SMALL_TABLE_COLUMNS
from engine.errors import InputError

_CORNER = r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,6})"
_RANGE = re.compile(rf"{_CORNER}:{_CORNER}")


class CellRange(NamedTuple):
    """A block of cells. Rows count from 1, and columns from 0."""

    name: str  # such as A1:F40
    rows: range
    columns: range

    def part_of(self, row: Row) -> Row:
        """The row with only the cells of these columns, each still in its place."""
        return _only(row, self.columns)

    def rows_touching(self, rows: Sequence[Row]) -> list[Row]:
        """The cells just above and below the range, which may be part of its table."""
        edges = self.rows.start - 1, self.rows.stop
        return filled([self.part_of(row) for row in rows if row.number in edges])

    def has_cells_beside(self, row: Row) -> bool:
        sides = self.columns.start - 1, self.columns.stop
        return row.number in self.rows and any(row.cell(at) for at in sides if at >= 0)


def read_ranges(options: Sequence[str], tables: Collection[str]) -> dict[str, CellRange]:
    """The range that --cells gives each of some of the `tables`."""
    ranges: dict[str, CellRange] = {}
    for option in options:
        table, _, name = option.replace(" ", "").partition("=")
        found = _RANGE.fullmatch(name.upper())
        rows = range(int(found[2]), int(found[4]) + 1) if found else None
        columns = range(_column(found[1]), _column(found[3]) + 1) if found else None
        if not (rows and columns and table in tables and table not in ranges):
            raise InputError(
                f"--cells must be like pays=H1:L14, once for each table, not {option!r:.60}. "
                f"The tables are {', '.join(tables)}."
            )
        ranges[table] = CellRange(name.upper(), rows, columns)
    return ranges


def _column(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ascii_uppercase.index(letter) + 1
    return number - 1


def _only(row: Row, columns: Collection[int]) -> Row:
    return row._replace(cells=tuple(c if at in columns else "" for at, c in enumerate(row.cells)))


def filled(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if any(row.cells)]


def outside(rows: Sequence[Row], ranges: Collection[CellRange]) -> list[Row]:
    """What the rows hold in none of the ranges."""

    def rest(row: Row) -> Row:
        taken = [each.columns for each in ranges if row.number in each.rows]
        return _only(row, {at for at in range(len(row.cells)) if all(at not in c for c in taken)})

    return filled([rest(row) for row in rows])


def transposed(rows: Sequence[Row]) -> list[Row]:
    """The table with its columns as rows. The first column becomes row 1, and so on."""
    if rows[-1].number - rows[0].number >= SMALL_TABLE_COLUMNS:
        raise rows[-1].refusal(f"--transpose takes a table of at most {SMALL_TABLE_COLUMNS} rows.")
    by_number = {row.number: row for row in rows}
    lines = [by_number.get(number) for number in range(rows[0].number, rows[-1].number + 1)]
    source = f"{rows[0].source} (transposed)"
    return filled(
        [
            Row(source, "row", at + 1, tuple(line.cell(at) if line else "" for line in lines))
            for at in range(max(len(row.cells) for row in rows))
        ]
    )
