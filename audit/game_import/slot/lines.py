"""A slot's lines: a row of the table for each line, with the line's position on each reel."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from audit.files.rows import Row
from audit.game_import.account import INCOMPLETE, question
from audit.game_import.cells import is_total, whole, words
from audit.game_import.slot.sources import Note, Table
from audit.game_import.slot.strip_columns import is_header, is_series
from engine.errors import InputError
from engine.schema import quoted

_NAMED_ROWS = {
    **dict.fromkeys(["top", "t", "upper", "up"], 0),
    **dict.fromkeys(["middle", "m", "mid", "centre", "center", "c"], 1),
    **dict.fromkeys(["bottom", "b", "bot", "lower", "down"], 2),
}
_ROWS_WITH_NAMES = 3
_USUAL_ROWS = range(3, 7)
_LINE_NUMBER = re.compile(r"(?:pay ?line|win ?line|line|l|no|nr)? ?([0-9]{1,6})")
_CORNER = re.compile(r"(?:pay ?line|win ?line|line|reel)s?(?: no| number| id| reel)?|no|nr|id")


class Lines(NamedTuple):
    """Each line's row on each reel, from 0 at the top, and the number of rows in the window."""

    lines: list[list[int]]
    rows: int


class _Written(NamedTuple):
    row: Row
    number: int | None
    positions: list[str]


def read_lines(table: Table, reels: int, rows: int | None, counted_from: int | None) -> Lines:
    """The lines. `rows` and `counted_from` are what the user has said."""
    written = _written_lines(table, reels)
    table.account.omit_rows(
        table.title,
        [
            row
            for row in table.left_out
            if sum(map(_is_position, _parts(row, reels))) > 1
            and not (row < written[0].row and is_series(_parts(row, reels)[-reels:]))
        ],
    )
    if drawn := _from_pictures(table, written, rows):
        return drawn
    _check_numbers(table, written)
    for row in table.rows:
        has_numbers = row < written[0].row and _CORNER.fullmatch(words(row.cell(0)))
        if (
            has_numbers
            and is_header(row, ())
            and written[0].number is None
            and written[0].row.cell(0)
        ):
            raise _not_a_line(table, written[0].row, reels)
    are_words = [not cell.isdecimal() for line in written for cell in line.positions]
    if any(are_words):
        if not all(are_words) or rows not in (None, _ROWS_WITH_NAMES):
            raise InputError(
                f"{table.source} has rows named like top, middle and bottom. Those names can be "
                "read only if the window has 3 rows and no line gives its rows by number; "
                "otherwise number every row."
            )
        lines = [[_NAMED_ROWS[cell.casefold()] for cell in line.positions] for line in written]
        found = Lines(lines, _ROWS_WITH_NAMES)
    else:
        found = _from_numbers(table, written, rows, counted_from)
    if rows is None:
        table.account.assumptions.append(f"The window has {found.rows} rows, as the lines suggest.")
    _warn_of_repeats(table, found.lines)
    return found


def _from_pictures(table: Table, written: Sequence[_Written], rows: int | None) -> Lines | None:
    """The lines, if each is a picture of the window with one 1 on every reel and 0 elsewhere."""
    cells = [line.positions for line in written]
    if {cell for row in cells for cell in row} != {"0", "1"} or table.is_kept(written[0].row):
        return None
    for height in [rows] if rows else _USUAL_ROWS:
        pictures = [cells[top : top + height] for top in range(0, len(cells), height)]
        reels = [[*zip(*picture, strict=True)] for picture in pictures]
        if len(cells) % height or any(reel.count("1") != 1 for each in reels for reel in each):
            continue
        if height < min(_USUAL_ROWS):  # two rows of 0s and 1s may well be two lines
            return None
        table.account.assumptions.append(
            f"Each line is a picture of {height} rows, in which a 1 marks its place on each reel. "
            "The top row shows the stop that was drawn."
        )
        lines = [[reel.index("1") for reel in each] for each in reels]
        _warn_of_repeats(table, lines)
        return Lines(lines, height)
    return None


def _parts(row: Row, reels: int) -> list[str]:
    """The row's filled cells. A whole line in one cell, as 0-1-2-1-0 or 01210, is taken apart."""
    parts: list[str] = []
    for cell in filter(None, row.cells):
        inner = re.findall(r"-?\w+" if re.search(r"(?<!\w)-", cell) else r"\w+", cell)
        if len(inner) == 1 and len(cell) == reels > 2 and sum(map(bool, row.cells)) <= 2:
            inner = [*cell]
        is_line = len(inner) >= reels and all(map(_is_position, inner))
        parts += inner if is_line else [str(n) if (n := whole(cell)) is not None else cell]
    return parts


def _is_position(cell: str) -> bool:
    return whole(cell) is not None or cell.casefold() in _NAMED_ROWS


def _written_lines(table: Table, reels: int) -> list[_Written]:
    written: list[_Written] = []
    for row in _without_header(table, reels):
        parts = _parts(row, reels)
        if sum(map(_is_position, parts)) < min(2, reels) or any(map(is_total, parts)):
            if written and len(parts) >= reels and not any(map(is_total, parts)):
                raise _not_a_line(table, row, reels)
            table.pass_over([row])
            continue
        while not _is_position(parts[-1]) and not re.match(r"-?[0-9]", parts[-1]):
            table.notes.append(Note(row, parts.pop()))  # a name, such as "V shape"
        label = _LINE_NUMBER.fullmatch(words(parts[0])) if len(parts) == reels + 1 else None
        positions = parts[1:] if label else parts
        if len(positions) != reels or not all(map(_is_position, positions)):
            raise _not_a_line(table, row, reels)
        written.append(_Written(row, int(label[1]) if label else None, positions))
    if not written:
        raise InputError(
            f"{table.source} holds no lines; give each a row, like {','.join('1' * reels)}."
        )
    return written


def _not_a_line(table: Table, row: Row, reels: int) -> InputError:
    if len(table.rows) in (reels, reels + 1) and len(_parts(row, reels)) > reels + 1:
        return question(row, "Each line seems to have a column. If so, give --transpose lines.")
    return row.refusal(
        f"{quoted(row.text)} is not a line. A line gives one row of the window for each of the "
        f"{reels} reels, and may start with its own number. To leave it out, give "
        f"{table.to_skip(row)}. " + INCOMPLETE
    )


def _without_header(table: Table, reels: int) -> list[Row]:
    """The rows, less a first one that numbers the reels."""
    full = [row for row in table.rows if len(_parts(row, reels)) >= reels]
    if not full or table.is_kept(first := full[0]):
        return table.rows
    parts = _parts(first, reels)
    if is_header(first, ()):
        order = [words(cell).split()[-1] for cell in parts if re.search(r"[0-9]$", cell)]
        if order and not is_series(order):
            raise first.refusal(
                "The reels must come once each, in order from the left, and the lines one under "
                "another."
            )
    if not (parts[-1].isdecimal() and is_series(parts[-reels:])):
        return table.rows
    lower = [_parts(row, reels) for row in full[1:]]
    has_corner = len(parts) > reels and bool(_CORNER.fullmatch(words(parts[0])) or parts[0] == "#")
    highest = max((whole(cell) or 0 for each in lower for cell in each[-reels:]), default=reels)
    is_outside = int(parts[-1]) > highest + 1 and len(parts) == reels > _ROWS_WITH_NAMES
    lacks_number = len(parts) == reels and bool(lower) and all(len(each) > reels for each in lower)
    if has_corner or is_outside or lacks_number:
        table.pass_over([first])
        return [row for row in table.rows if row != first]
    if len(parts) == reels:
        raise table.is_it_data(first, "the numbers of the reels", "a line")
    return table.rows


def _check_numbers(table: Table, written: Sequence[_Written]) -> None:
    numbers = [line.number for line in written]
    if None in numbers:
        if any(number is not None for number in numbers):
            odd = next(line for line in written if (line.number is None) != (numbers[0] is None))
            raise odd.row.refusal(
                f"{quoted(odd.row.text)} has more or fewer cells than the first line has."
            )
        firsts = [line.positions[0] for line in written]
        highest = max(whole(cell) or 0 for line in written for cell in line.positions[1:] or "0")
        if len(firsts) > 2 and is_series(firsts) and int(firsts[-1]) > highest:
            raise InputError(
                f"{table.source}: The first column seems to number the lines, but then each line "
                "covers one reel too few. Check that no column is missing."
            )
        return
    ordered = sorted(written, key=lambda line: line.number or 0)
    for expected, line in enumerate(ordered, min(ordered[0].number or 0, 1)):
        if line.number != expected and not (table.is_kept(line.row) or table.left_out):
            raise question(
                line.row,
                f"This is numbered {line.number}, where {expected} was expected, so a line is "
                "missing or repeated, or the lines are for more reels than the strips. If the "
                f"lines are right as they stand, give {table.to_keep(line.row)}.",
            )
        if line.number != expected:
            break


def _from_numbers(
    table: Table, written: Sequence[_Written], rows: int | None, counted_from: int | None
) -> Lines:
    used = {int(cell) for line in written for cell in line.positions}
    low, high = min(used), max(used)
    if counted_from is None:
        if low > 0 and high != rows:
            likeliest = {"--lines-from": ("1",)} if low == 1 and high > 2 and not rows else None
            raise question(
                written[0].row,
                f"The lines use rows {low} to {high}, so the top row may be 0 or 1. Say which with "
                "--lines-from 0 or --lines-from 1.",
                likeliest,
            )
        counted_from = min(low, 1)
    if rows is None:
        rows = high - counted_from + 1
        if len(used) < rows or rows not in _USUAL_ROWS:
            raise question(
                written[0].row,
                "The lines do not show how many rows the window has; give that with --rows.",
            )
    for line in written:
        if not all(0 <= int(cell) - counted_from < rows for cell in line.positions):
            raise line.row.refusal(
                f"{quoted(line.row.text)} goes outside a window whose rows are {counted_from} to "
                f"{counted_from + rows - 1}; check --rows and --lines-from."
            )
    if len(used) < rows < len(written):
        table.account.doubt(f"The lines use only {len(used)} of the window's {rows} rows.")
    table.account.assumptions.append(
        f"In the table of lines, {counted_from} is the top row, which shows the stop that was "
        "drawn. The following stops of the strip show below it."
    )
    return Lines([[int(cell) - counted_from for cell in line.positions] for line in written], rows)


def _warn_of_repeats(table: Table, lines: Sequence[list[int]]) -> None:
    first_of: dict[tuple[int, ...], int] = {}
    repeats = [
        f"{first} and {number}"
        for number, line in enumerate(lines, 1)
        if (first := first_of.setdefault(tuple(line), number)) != number
    ]
    if repeats:
        table.account.doubt(f"Lines {'; '.join(repeats)} are the same, and each of them pays.")
