"""A slot's reel strips: a column for each reel, and a row for each stop."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import TypeAlias

from audit.files.rows import Row
from audit.game_import.account import INCOMPLETE, question
from audit.game_import.cells import is_total, whole, words
from audit.game_import.slot.choices import SlotChoices
from audit.game_import.slot.sources import Table
from audit.game_import.slot.strip_columns import StripColumns, find_columns, is_header, is_series
from engine.errors import InputError
from engine.games.slot.game_file import MAX_ROWS
from engine.games.slot.symbols import is_blank
from engine.schema import quoted

Strips: TypeAlias = list[list[str]]
BLANK = "BLANK"
_LENGTH = re.compile(r"(?:reel |strip )?(?:length|size|count|stops)s?|(?:number|no) of stops")


def read_strips(
    table: Table, known: Collection[str], stated: list[list[int]], reels: int, choices: SlotChoices
) -> list[Strips]:
    """The base strips, and then any free-spin strips beside them.

    The `known` symbols, in small letters, and the number of `reels` are the paytable's.
    """
    layout = find_columns(table, known, stated, reels)
    columns = [column for each in layout.sets for column in each]
    rows = _rows_of_stops(table, layout.rows, columns, known)
    strips = {at: _strip(table, rows, at, bool(layout.stops), choices.gaps) for at in columns}
    if choices.wrap_rows is None:
        for each in layout.sets:
            _ask_about_wrap_rows(table, rows[-1], [strips[column] for column in each])
    _check_stop_numbers(table, layout, rows[: len(rows) - (choices.wrap_rows or 0)])
    if choices.wrap_rows:
        strips = _without_wrap_rows(table, strips, choices.wrap_rows)

    symbols = {*known, *(symbol.casefold() for strip in strips.values() for symbol in strip)}
    table.account.omit_rows(
        table.title,
        [
            row
            for row in table.left_out
            if rows[0] < row < rows[-1] or _holds_symbols(row, columns, symbols)
            if any(map(row.cell, columns))
            and not (row < rows[0] and is_series([row.cell(column) for column in columns]))
            and not (_is_labelled_total(row, columns, known) or _gives_lengths(row, rows, columns))
        ],
    )
    return [[strips[column] for column in each] for each in layout.sets]


def _repeats_start(strip: Sequence[str], stops: int) -> bool:
    return len(strip) >= 2 * stops and strip[:stops] == strip[-stops:]


def _ask_about_wrap_rows(table: Table, last: Row, strips: Strips) -> None:
    """A workbook often repeats the first stops at the end, so that its formulas need not wrap."""
    for stops in range(MAX_ROWS, 0, -1):
        is_chance = len({symbol for strip in strips for symbol in strip[:stops]}) < 2
        if all(_repeats_start(strip, stops) for strip in strips) and not is_chance:
            raise question(
                last,
                f"Every strip ends by repeating its start, for {stops} of its stops. If those "
                f"{last.unit}s only show the strip wrapping round, give --wrap-rows {stops}. If "
                "they are stops of their own, give --wrap-rows 0.",
            )


def _without_wrap_rows(
    table: Table, strips: dict[int, list[str]], stops: int
) -> dict[int, list[str]]:
    for column, strip in strips.items():
        if not _repeats_start(strip, stops):
            raise InputError(
                f"{table.source}: Column {column + 1} does not end by repeating its start for "
                f"{stops} stops, as --wrap-rows says that it should."
            )
    table.account.assumptions.append(
        f"Each strip of {table.title} repeats its start in its last {stops} cells, which are not "
        "stops."
    )
    return {column: strip[:-stops] for column, strip in strips.items()}


def _holds_symbols(row: Row, columns: Sequence[int], symbols: Collection[str]) -> bool:
    return any(row.cell(column).casefold() in symbols for column in columns)


def _is_labelled_total(row: Row, columns: Sequence[int], known: Collection[str]) -> bool:
    if any(cell.casefold() in known and not cell.isdecimal() for cell in map(row.cell, columns)):
        return False
    labels = row.cells[: max(columns) + 2]
    return any(is_total(cell) or _LENGTH.fullmatch(words(cell)) for cell in labels)


def _gives_lengths(row: Row, above: Sequence[Row], columns: Sequence[int]) -> bool:
    return all(whole(row.cell(column)) == _length(above, column) for column in columns)


def _length(rows: Sequence[Row], column: int) -> int:
    return sum(bool(row.cell(column)) for row in rows)


def _rows_of_stops(
    table: Table, rows: list[Row], columns: Sequence[int], known: Collection[str]
) -> list[Row]:
    """The rows down to the last stop. Totals and notes below them are passed over."""
    if len(rows) > 1 and _heads_with_lengths(rows, columns, known):
        stops = _rows_of_stops(table, rows[1:], columns, known)
        _check_lengths(table, rows[0], stops, columns)
        table.pass_over(rows[:1])
        return stops
    end = next(
        (at for at, row in enumerate(rows) if _is_labelled_total(row, columns, known)), len(rows)
    )
    stops, totals = rows[:end], rows[end : end + 1]
    while len(stops) > 1 and _is_below_the_strips(table, stops, columns, known):
        stops.pop()
    if not stops:
        raise InputError(f"{table.source} has no stops above its totals.")
    *above, last = stops
    if above and _gives_lengths(last, above, columns) and not table.is_kept(last):
        if all(last.cell(column) in known for column in columns):
            raise table.is_it_data(last, "the lengths of the strips", "symbols")
        stops = above
    for row in totals:
        _check_lengths(table, row, stops, columns)

    below = rows[len(stops) :]
    for row in rows:
        cells = [cell.casefold() for cell in map(row.cell, columns) if cell]
        is_stop = row > stops[-1] and cells and all(cell in known for cell in cells)
        if (is_stop and row not in totals and not _gives_lengths(row, stops, columns)) or (
            row < stops[-1] and is_header(row, known)
        ):
            raise row.refusal(
                "A second set of strips seems to begin here. If it is for free spins, give the "
                "cells of both sets, as in --cells reels=A1:E40 --cells free=A42:E80. Or leave "
                f"its {row.unit}s out with {table.to_skip(row)}-{rows[-1].number}. {INCOMPLETE}"
            )
    # Stop numbers that run on past the longest strip need no mention.
    table.pass_over([row for row in below if not row.text.isdecimal()])
    return stops


def _heads_with_lengths(
    rows: Sequence[Row], columns: Sequence[int], known: Collection[str]
) -> bool:
    """Whether the first row gives the lengths of the strips below it."""
    first = rows[0]
    has_symbols = _holds_symbols(first, columns, known)
    return _is_labelled_total(first, columns, known) or (
        not has_symbols and _gives_lengths(first, rows[1:], columns)
    )


def _is_below_the_strips(
    table: Table, rows: Sequence[Row], columns: Sequence[int], known: Collection[str]
) -> bool:
    """Whether the last row is a note: it holds a sentence, or stands apart from the symbols."""
    last = rows[-1]
    if not any(map(last.cell, columns)):
        return True
    if _gives_lengths(last, rows[:-1], columns):
        return False
    seen = {row.cell(column).casefold() for row in rows[:-1] for column in columns} - {""}
    cells = [cell.casefold() for column in columns if (cell := last.cell(column))]
    if any(cell in known or cell in seen or is_blank(cell) for cell in cells):
        return False
    last_symbol = max((row for row in rows if _holds_symbols(row, columns, known)), default=last)
    between = [row for row in [*rows, *table.left_out] if last_symbol < row <= last]
    return len(last.text.split()) > 3 or len(between) < last.number - last_symbol.number


def _check_lengths(table: Table, totals: Row, rows: Sequence[Row], columns: Sequence[int]) -> None:
    for column in columns:
        last = max((at for at, row in enumerate(rows, 1) if row.cell(column)), default=0)
        if whole(totals.cell(column)) not in (None, last, _length(rows, column)):
            raise question(
                totals,
                f"This gives {totals.cell(column)} stops for column {column + 1}, which has "
                f"{_length(rows, column)}. If the strip is right, leave the {totals.unit} out with "
                f"{table.to_skip(totals)}.",
            )


def _check_stop_numbers(table: Table, layout: StripColumns, rows: Sequence[Row]) -> None:
    for column in layout.stops:
        numbered = [(row, whole(row.cell(column))) for row in rows]
        for (above, before), (row, number) in pairwise(numbered):
            skipped = sum(above < each < row for each in table.left_out)
            if number is not None and (before is None or not 0 < number - before <= 1 + skipped):
                raise row.refusal(
                    f"Stop {number} does not follow the one above it, "
                    f"{quoted(above.cell(column))}, so a stop is missing, repeated or out of order."
                )


def _strip(
    table: Table, rows: Sequence[Row], column: int, is_numbered: bool, gaps: str | None
) -> list[str]:
    """A column's symbols. Stop numbers show that a wholly empty row is not a stop."""
    by_number = {row.number: row for row in rows}
    last = max((row for row in rows if row.cell(column)), default=None)
    if last is None:
        raise InputError(f"{table.source}: Column {column + 1} should be a reel, but is empty.")
    skipped = {row.number for row in table.left_out}
    cells = {
        number: by_number[number].cell(column) if number in by_number else ""
        for number in range(rows[0].number, last.number + 1)
        if number in by_number or not (is_numbered or number in skipped)
    }
    if empty := [number for number, cell in cells.items() if not cell]:
        if not gaps:
            raise question(
                last._replace(number=empty[0]),
                f"Column {column + 1} is empty here, but its strip goes on below. If an empty "
                "cell is a stop with no symbol, give --gaps blank. If it is not a stop at all, "
                "give --gaps close.",
            )
        table.account.doubt(
            f"Column {column + 1} of {table.title} has gaps, {len(empty):,} in all. "
            + (
                f"Each is a {BLANK} stop, but the strip ends at its last symbol."
                if gaps == "blank"
                else "They are not stops."
            )
        )
    return [_symbol(cell) for cell in cells.values() if cell or gaps == "blank"]


def _symbol(cell: str) -> str:
    """A program that pads short columns of codes saves 7 as 7.0."""
    return re.sub(r"^([0-9]+)\.0$", r"\1", cell) or BLANK
