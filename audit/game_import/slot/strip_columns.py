"""Which columns of a table hold reels, and which row holds the first stop."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from audit.files.question import UnclearFileError
from audit.files.rows import Row
from audit.game_import.account import question
from audit.game_import.cells import whole, words
from audit.game_import.slot.sources import SAYS_FREE, Note, Table
from engine.errors import InputError
from engine.schema import quoted

_AROUND_A_REEL = re.compile(
    r"(?:reel|strip|reelstrip|band|col|column|symbol|spin|game|freespin|freegame)s?|r|rl|no|nr"
    r"|st|nd|rd|th|base|basegame|main|bg|free|fs|fg|feature"
)
_STOP = re.compile(r"(?:reel |strip )?(?:stop|pos|position|index|idx|row|no|nr)s?(?: no| number)?")
_REMARK = re.compile(r"(?:note|comment|remark)s?")
_WEIGHT = re.compile(r"\b(?:weight\w*|wt|wgt|prob\w*|virtual)\b")


class StripColumns(NamedTuple):
    """Where a table has its strips. Columns count from 0."""

    sets: list[list[int]]  # the base reels from the left, and perhaps the free-spin reels
    stops: list[int]  # columns that number the stops
    rows: list[Row]  # from the first stop on


def find_columns(
    table: Table, known: Collection[str], stated: list[list[int]], reels: int
) -> StripColumns:
    """The layout of the strips. `known` symbols are in small letters; the paytable has `reels`."""
    header = next((row for row in table.rows if is_header(row, known)), None)
    below = [row for row in table.rows if not header or row > header]
    if not below:
        raise InputError(f"{table.source} has headings for reels, but no symbols under them.")
    _refuse_reels_in_rows(table)
    _refuse_symbol_counts(table, known)
    width = max(len(row.cells) for row in table.rows)
    counting = [at for at in range(width) if _counts_up([row.cell(at) for row in below])]
    if stated:
        sets = stated
    elif header:
        sets = _headed_sets(table, header, known)
    else:
        sets = [_bare_reels(table, counting, known, reels)]
    columns = [column for each in sets for column in each]
    stops = [column for column in counting if column not in columns]
    if not header:
        header, below = _first_stop(table, columns, stops, known)

    above = [row for row in table.rows if row < (header or below[0])]
    for row in above:
        if sum(row.cell(column).casefold() in known for column in columns) * 2 > len(columns):
            raise row.refusal(
                f"{quoted(row.text)} looks like a stop, but stands above the headings. If it is "
                f"part of another table, {table.to_select()}. Or leave the {row.unit} out with "
                f"{table.to_skip(row)}."
            )
    table.pass_over(above)
    for column in range(width):
        if column not in columns + stops and any(row.cell(column) for row in below):
            _pass_over_column(table, column, header, below, sets, bool(stated), known)
    if header:
        table.notes.append(Note(header, header.text))
    # Numbers to the right of the reels may belong to another table.
    return StripColumns(sets, [column for column in stops if column < max(columns)], below)


def is_header(row: Row, known: Collection[str]) -> bool:
    """Whether the row has headings such as "Reel 1" and "Reel 2"."""
    return len({reel_in(cell) for cell in row.cells if cell.casefold() not in known} - {None}) > 1


def is_series(cells: Sequence[str]) -> bool:
    """Whether the cells run like 1, 2, 3, or R1, R2, R3, or A, B, C."""
    names = [re.sub(r"^[^\W\d]+ ?(?=[0-9])", "", cell.casefold()) for cell in cells]
    numbers = [str(number) for number in range(len(cells) + 1)]
    return names in (numbers[1:], numbers[:-1], list(ascii_lowercase[: len(cells)]))


def reel_in(cell: str) -> tuple[str, int] | None:
    """The words and the number of a heading such as "Free reel 2" or "Reel B"."""
    parts = words(cell).split()
    around = [part for part in parts if _AROUND_A_REEL.fullmatch(part)]
    rest = [part for part in parts if part not in around]
    if not around or len(rest) != 1:
        return None
    if "reel" in around and len(rest[0]) == 1 and rest[0] in ascii_lowercase:
        return "", ascii_lowercase.index(rest[0]) + 1
    kind = " ".join(part for part in around if SAYS_FREE.fullmatch(part))
    return None if (number := whole(rest[0])) is None else (kind, number)


def _refuse_reels_in_rows(table: Table) -> None:
    if {"reel", "symbol"} <= set(map(words, table.rows[0].cells)):
        raise table.rows[0].refusal(
            "The reels are listed one under another. Each needs a column of its own."
        )
    named = [row for row in table.rows if re.match(r"reel [0-9]+$", words(row.cell(0)))]
    if len({row.cell(0) for row in named}) > 1:
        raise named[0].refusal(
            f"Each reel has a row here. If each stop has a cell, give --transpose {table.key}."
        )


def _counts_symbols(
    table: Table, header: Row, columns: Sequence[int], known: Collection[str]
) -> bool:
    """Whether these columns begin with a symbol's count on each reel, after its name."""
    first = next((row for row in table.rows if row > header), header)
    cells = [first.cell(column) for column in columns]
    name = first.cell(min(columns) - 1).casefold() if min(columns) else ""
    are_counts = all(whole(cell) is not None for cell in cells)
    return are_counts and name in known and not name.isdecimal() and not set(cells) <= set(known)


def _refuse_symbol_counts(table: Table, known: Collection[str]) -> None:
    for header in (row for row in table.rows if is_header(row, known)):
        columns = [at for at, cell in enumerate(header.cells) if reel_in(cell)]
        if _counts_symbols(table, header, columns, known):
            raise header.refusal(
                "This table counts the symbols on each reel, but a slot needs the strips, with "
                f"their stops in order. If they stand above or below it, {table.to_select()}."
            )


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether a column numbers its rows, even if a few numbers are missing or out of place."""
    numbers = [number for cell in cells if (number := whole(cell)) is not None]
    steps = [after - before for before, after in pairwise(numbers)]
    return len(steps) > 1 and min(numbers) <= 1 and steps.count(1) * 4 >= len(steps) * 3


def _headed_sets(table: Table, header: Row, known: Collection[str]) -> list[list[int]]:
    """The sets of reels under a header. A new set begins where a heading is repeated."""
    seen: Counter[tuple[str, int]] = Counter()
    groups: dict[tuple[str, int], dict[int, int]] = {}
    for column, cell in enumerate(header.cells):
        if reel := reel_in(cell):
            groups.setdefault((reel[0], seen[reel]), {})[reel[1]] = column
            seen[reel] += 1
    # Symbol counts often stand beside the strips, under the same headings.
    groups = {
        key: group
        for key, group in groups.items()
        if not _counts_symbols(table, header, [*group.values()], known)
    } or groups
    sets = [[group[number] for number in sorted(group)] for group in groups.values()]
    for group in groups.values():
        if min(group) > 1 or max(group) - min(group) >= len(group):
            raise question(
                header,
                f"The reels are numbered {', '.join(map(str, sorted(group)))}, so one seems to be "
                "missing. If none is, list the reels' columns with --reel-columns.",
            )
    if len(sets) == 1:
        return sets
    # A title over several columns is saved in the first of them, which may number the stops.
    titles = [row for row in table.rows if row < header][-1:]
    starts = [0, *(max(each) + 1 for each in sets)]
    are_free = [
        bool(kind)
        or any(
            SAYS_FREE.search(words(text)) and "base" not in words(text)
            for row in titles
            for text in row.cells[start : max(columns) + 1]
            if start or sum(map(bool, row.cells)) > 1  # a lone title is of the whole table
        )
        for (kind, _), columns, start in zip(groups, sets, starts, strict=False)
    ]
    if sorted(are_free) != [False, True]:
        raise _which_sets(header, f"{len(sets)} sets of reels stand side by side", sets)
    return sets[::-1] if are_free[0] else sets


def _bare_reels(
    table: Table, counting: Sequence[int], known: Collection[str], reels: int
) -> list[int]:
    """The reels' columns, where no heading names them."""
    widest = max(table.rows, key=lambda row: sum(map(bool, row.cells)))
    filled = [at for at, cell in enumerate(widest.cells) if cell]
    columns = [at for at in filled if at not in counting]
    for column in counting:
        could_be_reel = all(row.cell(column) in ("", *known) for row in table.rows[1:])
        if could_be_reel and len(columns) != reels:
            raise question(
                widest,
                f"Column {column + 1} may number the stops or be a reel. List the reels' columns "
                "with --reel-columns.",
            )
    if len(columns) > 2 * reels and len(table.rows) == reels:
        raise question(
            widest, f"Each reel seems to have a row here. If so, give --transpose {table.key}."
        )
    if len(columns) > reels:
        sets = [columns[:reels], columns[reels:]] if len(columns) == 2 * reels else []
        problem = (
            f"The table has {len(columns)} columns, but the longest pay is for {reels} symbols"
        )
        raise _which_sets(widest, problem, sets)
    return columns


def _which_sets(row: Row, problem: str, sets: list[list[int]]) -> UnclearFileError:
    names = ("--reel-columns", "--free-columns")
    return question(
        row,
        f"{problem}. List the columns of the base game's reels with --reel-columns, and those of "
        "any free-spin reels with --free-columns.",
        _options(names, sets) if len(sets) == len(names) else None,
    )


def _options(names: Sequence[str], sets: list[list[int]]) -> dict[str, tuple[str, ...]]:
    return {
        name: (",".join(str(column + 1) for column in columns),)
        for name, columns in zip(names, sets, strict=False)
    }


def _first_stop(
    table: Table, columns: Sequence[int], stops: Sequence[int], known: Collection[str]
) -> tuple[Row | None, list[Row]]:
    """The header, if the first full row is one, and the rows from the first stop on."""

    def is_title(row: Row) -> bool:
        cells = [row.cell(column).casefold() for column in columns]
        symbols = sum(cell in known for cell in cells)
        has_other_text = symbols < sum(map(bool, row.cells))
        is_numbered = any(whole(row.cell(column)) is not None for column in stops)
        is_sparse = not all(cells) and symbols * 2 < len(cells)
        return is_sparse and has_other_text and not is_numbered

    start = next((at for at, row in enumerate(table.rows) if not is_title(row)), None)
    if start is None:
        raise InputError(
            f"{table.source} holds no reel strips; give each reel a column, with a symbol in each "
            "row. If --reel-columns is given, check it."
        )
    first, *rest = table.rows[start:]
    cells = [first.cell(column) for column in columns]
    lower = {row.cell(column).casefold() for row in rest for column in columns}
    are_symbols = [cell.casefold() in known or cell.casefold() in lower for cell in cells if cell]
    stop_numbers = [whole(first.cell(column)) for column in stops]
    if table.is_kept(first) or any(number is not None for number in stop_numbers):
        return None, [first, *rest]
    is_bare_series = is_series(cells) and cells[0].isdecimal() and not any(are_symbols)
    if rest and (is_bare_series or (stops and (is_series(cells) or not any(are_symbols)))):
        return first, rest
    if is_series(cells) or not all(are_symbols):
        raise table.is_it_data(first, "headings", "symbols")
    return None, [first, *rest]


def _pass_over_column(
    table: Table,
    column: int,
    header: Row | None,
    rows: Sequence[Row],
    sets: list[list[int]],
    is_stated: bool,
    known: Collection[str],
) -> None:
    """Report a column that is not a reel, or ask about it if it may be part of the strips."""
    heading = header.cell(column) if header else ""
    name, place = words(heading), header or rows[0]
    cells = [row.cell(column) for row in rows if row.cell(column)]
    are_data = any(cell.casefold() in known or whole(cell) is not None for cell in cells)
    is_remark = _REMARK.fullmatch(name) or _STOP.fullmatch(name) or heading == "#"
    if _WEIGHT.search(name):
        if not is_stated:
            raise place.refusal(
                f"{quoted(heading)} suggests that the stops have weights, but in a game file every "
                "stop is equally likely. List each stop as many times as its weight, if the slot "
                "has one line and no scatter; otherwise import its prize table as a wheel."
            )
        table.account.omit(f"column {column + 1} of {table.title}, {quoted(heading)}")
    elif are_data and not (is_stated or is_remark):
        raise question(
            place,
            f"Column {column + 1} holds symbols or numbers, under "
            f"{quoted(heading) if heading else 'no heading'}. List the reels' columns with "
            "--reel-columns, and any other will be left out.",
            _options(("--reel-columns", "--free-columns"), sets),
        )
    elif are_data and not is_remark:
        table.account.doubt(f"Column {column + 1} of {table.title} is not part of the game.")
    table.pass_over_column(column, heading, [] if are_data and not is_remark else rows)
