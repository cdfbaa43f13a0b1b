"""Where a slot's tables are: in files of their own, or on the sheets of a workbook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from audit.files.question import UnclearFileError
from audit.files.rows import Row
from audit.files.tables import SMALL_TABLE_ROWS, read_small_table, sheet_names
from audit.game_import.account import Account, question
from audit.game_import.cells import words
from audit.game_import.row_marks import RowMarks
from audit.game_import.slot.cell_ranges import CellRange, filled, outside, read_ranges, transposed
from audit.game_import.slot.choices import NONE, SlotChoices
from engine.errors import InputError
from engine.games.slot.game_file import MAX_STOPS
from engine.schema import quoted
from engine.text import Decoder

SAYS_FREE = re.compile(r"\b(?:free\w*|fs|fg|feature)\b")
# By the name that --skip gives a table: what messages call it, and the option that finds it.
_TABLES = {
    "reels": ("the reel strips", "--sheet"),
    "free": ("the free-spin strips", "--free-reels"),
    "pays": ("the paytable", "--paytable"),
    "lines": ("the lines", "--lines"),
}
_MAX_ROWS = MAX_STOPS + SMALL_TABLE_ROWS
_MAX_OTHER_SHEETS = 20


class Note(NamedTuple):
    """Text that was not read as part of a table, but may speak of the game's rules."""

    row: Row
    text: str


@dataclass
class Table:
    """One of a slot's tables. Its reader adds to `notes` all the text that it passes over."""

    key: str
    source: str
    rows: list[Row]
    left_out: list[Row]  # by --skip, or just outside the range of --cells
    skip: RowMarks
    keep: RowMarks
    account: Account
    notes: list[Note] = field(default_factory=list)

    @property
    def title(self) -> str:
        return _TABLES[self.key][0]

    def pass_over(self, rows: Sequence[Row]) -> None:
        for row in rows:
            self.account.pass_over(row)
            self.notes.append(Note(row, row.text))

    def pass_over_column(self, column: int, heading: str, rows: Sequence[Row]) -> None:
        named = quoted(heading) if heading else "no heading"
        self.account.skipped.append(f"{self.source}, column {column + 1}: {named}")
        self.notes += [Note(row, row.cell(column)) for row in rows if row.cell(column)]

    def is_kept(self, row: Row) -> bool:
        return self.keep.has(row.number, self.key)

    def to_skip(self, row: Row) -> str:
        return self.skip.in_words(row.number, self.key)

    def to_keep(self, row: Row) -> str:
        return self.keep.in_words(row.number, self.key)

    def to_select(self) -> str:
        return f"give the cells of {self.title}, as in --cells {self.key}=A1:F40"

    def is_it_data(self, row: Row, other: str, data: str) -> UnclearFileError:
        """The question about a row that may be data, or something else such as a heading."""
        return question(
            row,
            f"{quoted(row.text)} may be {other} or {data}. Leave the {row.unit} out with "
            f"{self.to_skip(row)}, or read it as {data} with {self.to_keep(row)}.",
        )


class Tables(NamedTuple):
    """A slot's tables, and the text that is in none of them."""

    reels: Table
    pays: Table
    lines: Table | None
    free: Table | None
    other_sheets: dict[str, str]  # by name
    other_cells: dict[str, str]  # what --cells leaves of a file or sheet, by its source

    def each(self) -> list[Table]:
        return [table for table in (self.reels, self.free, self.pays, self.lines) if table]


def table_named(sheet: str) -> str | None:
    """Which table a sheet's name suggests."""
    name = words(sheet)
    if re.search(r"\b(?:pay|win|bet)?lines\b|\b(?:pay|win) ?line\b", name):
        return "lines"
    if re.search(r"\b(?:pay ?tables?|pays|payouts?|awards)\b", name):
        return "pays"
    if re.search(r"reel|strip|^(?:base|main|bg|free\w*|fs|fg)(?: games?| spins?)?$", name):
        is_free = SAYS_FREE.search(name) and not re.search(r"\b(?:base|main)\b", name)
        return "free" if is_free else "reels"
    return None


def find_tables(path: Path, choices: SlotChoices, account: Account) -> Tables:
    """The tables that the options name, and any others that the names of sheets point to."""
    sheets_of = cache(sheet_names)
    sheets = sheets_of(path)
    options = {"free": choices.free_reels, "pays": choices.paytable, "lines": choices.lines}
    if choices.ways:
        options["lines"] = NONE
    if choices.free_columns:
        options["free"] = NONE
    places = {
        key: _place(option, path, sheets)
        for key, option in options.items()
        if option and option.casefold() != NONE
    }
    if choices.sheet or len(sheets) <= 1:
        places["reels"] = path, choices.sheet or next(iter(sheets), None)

    def unused() -> list[str]:
        used = {sheet.casefold() for file, sheet in places.values() if file == path and sheet}
        return [sheet for sheet in sheets if sheet.casefold() not in used]

    ranges = read_ranges(choices.cells, _TABLES)
    for key in _TABLES:
        is_open = key not in places and not options.get(key)
        if is_open and (sheet := _sheet_for(key, path, unused())):
            places[key] = path, sheet
    if "reels" not in places and len(unused()) == 1:
        places["reels"] = path, unused()[0]
    if "reels" in places:
        places = {key: places["reels"] for key in ranges if not options.get(key)} | places
    _require_tables(places, path, sheets, choices.ways)
    if unknown := {*ranges, *choices.transpose} - places.keys():
        raise InputError(
            f"--cells or --transpose names {quoted(min(unknown))}, but the tables of this slot are "
            f"{', '.join(places)}."
        )

    skip = RowMarks("--skip", choices.skip, [*_TABLES])
    keep = RowMarks("--keep", choices.keep, [*_TABLES])

    def rows_of(key: str) -> list[Row]:
        file, sheet = places[key]
        with Decoder(choices.encoding) as decoder:
            sheet = sheet or _sheet_for(key, file, sheets_of(file))
            rows = read_small_table(file, sheet, decoder, _MAX_ROWS)
        account.warnings += [f"{file}: {note}" for note in decoder.notes]
        if not rows:
            raise InputError(f"{file} has no rows to read as {_TABLES[key][0]}.")
        return rows

    whole_sheets = {key: rows_of(key) for key in places}
    rest = {
        rows[0].source: outside(
            rows, [ranges[each] for each in ranges if whole_sheets[each][0] == rows[0]]
        )
        for key, rows in whole_sheets.items()
        if key in ranges
    }

    def read(key: str) -> Table:
        rows, cut_off = whole_sheets[key], list[Row]()
        if cells := ranges.get(key):
            around = rest[rows[0].source]
            if any(map(cells.has_cells_beside, around)):
                _report_cells_beside(key, cells, key in choices.transpose, account)
            cut_off = cells.rows_touching(around)
            rows = filled([cells.part_of(row) for row in rows if row.number in cells.rows])
        if rows and key in choices.transpose:
            account.omit_rows(_TABLES[key][0], [row for row in cut_off if row > rows[0]])
            rows, cut_off = transposed(rows), []
        kept = [row for row in rows if not skip.has(row.number, key)]
        if not kept:
            raise InputError(f"{places[key][0]} has no rows to read as {_TABLES[key][0]}.")
        left_out = sorted(cut_off + [row for row in rows if skip.has(row.number, key)])
        for row in left_out:
            account.pass_over(row)
        return Table(key, rows[0].source, kept, left_out, skip, keep, account)

    lines, free = (read(key) if key in places else None for key in ("lines", "free"))
    others = {
        sheet: _text_of(path, sheet) if number < _MAX_OTHER_SHEETS else ""
        for number, sheet in enumerate(unused())
    }
    unread = {source: "\n".join(row.text for row in rows) for source, rows in rest.items() if rows}
    return Tables(read("reels"), read("pays"), lines, free, others, unread)


def _report_cells_beside(key: str, cells: CellRange, is_transposed: bool, account: Account) -> None:
    """A column next to a range may hold pays; or, if the table runs across, stops or lines."""
    title = _TABLES[key][0]
    if key == "pays" or is_transposed:
        account.omit(f"the cells right beside {cells.name}, which may be part of {title}")
    else:
        account.doubt(f"The cells right beside {cells.name} are not part of {title}.")


def _place(option: str, path: Path, sheets: Sequence[str]) -> tuple[Path, str | None]:
    """The file and sheet that an option gives as SHEET, FILE or FILE:SHEET."""
    if option.casefold() in map(str.casefold, sheets):
        return path, option
    if Path(option).exists():
        return Path(option), None
    file, _, sheet = option.rpartition(":")
    if file and Path(file).is_file():
        return Path(file), sheet
    among = f", nor such a sheet in {path}, which has {_listed(sheets)}" if sheets else ""
    raise InputError(f"There is no file called {quoted(option)}{among}.")


def _sheet_for(key: str, path: Path, sheets: Sequence[str]) -> str | None:
    found = [sheet for sheet in sheets if table_named(sheet) == key]
    if len(found) > 1:
        title, option = _TABLES[key]
        raise InputError(
            f"{path} has several sheets that may hold {title} ({_listed(found)}); "
            f"choose one with {option}."
            + (" Name any that is for free spins with --free-reels." if key == "reels" else "")
        )
    return next(iter(found), None)


def _require_tables(
    places: dict[str, tuple[Path, str | None]], path: Path, sheets: Sequence[str], ways: bool
) -> None:
    wanted = {
        "reels": "name the sheet of reel strips with --sheet",
        "pays": "name the paytable's file or sheet with --paytable",
        "lines": "name the file or sheet of lines with --lines, or give --ways",
    }
    missing = [
        how for key, how in wanted.items() if key not in places and not (ways and key == "lines")
    ]
    if missing:
        has = f" Its sheets are {_listed(sheets)}." if len(sheets) > 1 else ""
        raise InputError(
            f"To make a slot from the strips in {path}, {'; '.join(missing)}.{has} If tables share "
            "a sheet, give the cells of each, as in --cells reels=A1:F40 --cells pays=H1:L14."
        )


def _text_of(path: Path, sheet: str) -> str:
    """All the text on a sheet. One that cannot be read is still reported, by its name."""
    try:
        return "\n".join(row.text for row in read_small_table(path, sheet, Decoder(), _MAX_ROWS))
    except InputError:
        return ""


def _listed(sheets: Sequence[str]) -> str:
    return ", ".join(map(quoted, sheets))
