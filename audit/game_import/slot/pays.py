"""A slot's paytable: a row for each symbol, or a row for each symbol and count."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from audit.files.rows import Row
from audit.game_import.account import INCOMPLETE, question
from audit.game_import.cells import NOTHING, Amounts, is_amount, is_total, whole, words
from audit.game_import.slot.choices import SlotChoices
from audit.game_import.slot.combinations import split_combinations
from audit.game_import.slot.sources import SAYS_FREE, Note, Table
from engine.errors import InputError
from engine.games.slot.game_file import MAX_REELS
from engine.schema import quoted

_AROUND_A_COUNT = re.compile(
    r"x|of|a|kind|oak|oa|ak|k|in|row|line|match(?:es|ing)?|symbols?|pays?|payout|win|for|credits"
)
_SYMBOL = re.compile(r"(?:sym(?:bol)?s?|icons?)(?: (?:name|id|code|no|number))?|name|id|code")
_COUNT = re.compile(
    r"(?:symbol |match |run )?(?:count|length)|(?:n |x )?(?:of a )?kind|n|oak|match(?:es)?|run"
    r"|(?:number|no|num)(?: of \w+)?|qty|quantity|in a row"
)
_PAY = re.compile(r"(?:line )?(?:pay|pay ?out|win|award|prize|credit|coin|value|amount)s?(?: .*)?")
_STATISTIC = re.compile(r"\b(?:hits?|prob\w*|rtp|return|contribution|combinations|freq\w*|odds)\b")
_ABOUT_THE_TABLE = re.compile(
    r"(?:.* )?(?:rtp|return|payback)|version|rev(?:ision)?|date|page"
    r"|free (?:spins|games)(?: awarded| won)?"
)
# Wider than what can be read as a pay, so that "$500" or "1E+03" is not taken for a remark.
_FIGURE = re.compile(r"\W*x?[0-9][0-9\W]*(?:e[-+]?[0-9]+|[a-z]{1,7})?\W*", re.IGNORECASE)
_UNIT = re.compile(r"^[x\u00d7] ?| ?(?:[x\u00d7]|credits?|coins?)$", re.IGNORECASE)


@dataclass
class Entry:
    """One symbol's pays."""

    row: Row  # the first that names it
    labels: tuple[str, ...]  # its names, such as a code and a word, in the order of their columns
    pays: dict[int, Fraction] = field(default_factory=dict)  # by count; a blank cell is left out


class Paytable(NamedTuple):
    """The symbols' pays, and the longest run that the table speaks of."""

    entries: list[Entry]
    longest: int


class _Layout(NamedTuple):
    header: Row | None
    counts: dict[int, int]  # by column, if each symbol has one row
    count_and_pay: tuple[int, int] | None = None  # the two columns, if it has one for each count

    @property
    def pay_columns(self) -> Sequence[int]:
        return [self.count_and_pay[1]] if self.count_and_pay else [*self.counts]


def read_paytable(table: Table, on_reels: Collection[str], choices: SlotChoices) -> Paytable:
    """The paytable. `on_reels` is every cell of the strips' tables, in small letters."""
    split_combinations(table, on_reels)
    layout = _headed_layout(table, on_reels) if not choices.counts else None
    layout = layout or _bare_layout(table, on_reels, choices.counts)
    rows = _rows_of_symbols(table, layout, on_reels)
    label_columns = _label_columns(table, layout, rows, on_reels)
    cells = (_number(row.cell(column)) for row in rows for column in layout.pay_columns)
    amounts = Amounts(cells, choices.decimal_mark)

    entries: dict[tuple[str, ...], Entry] = {}
    labels: tuple[str, ...] = ()
    longest = max(layout.counts.values(), default=0)
    for row in rows:
        if any(named := tuple(map(row.cell, label_columns))):
            labels = named
        elif not (labels and layout.count_and_pay):  # where merged cells name a symbol only once
            raise row.refusal(f"{quoted(row.text)} has pays, but names no symbol.")
        entry = entries.setdefault(labels, Entry(row, labels))
        for count, cell in _pay_cells(row, layout).items():
            if count in entry.pays or (layout.counts and entry.row != row):
                raise row.refusal(
                    f"{quoted(' '.join(labels))} has a pay here and on an earlier {row.unit}; "
                    f"leave one out with --skip, as in {table.to_skip(row)}. {INCOMPLETE}"
                )
            longest = max(longest, count)
            if NOTHING.fullmatch(cell):
                entry.pays[count] = Fraction(0)
            elif cell:
                what = f"The pay for {count} of {quoted(' '.join(labels).strip())}"
                entry.pays[count] = amounts.read(_number(cell), row, what)
    table.account.omit_rows(
        table.title, [row for row in table.left_out if _may_pay(row, layout, rows[0], on_reels)]
    )
    return Paytable([*entries.values()], longest)


def _count_in(cell: str) -> int | None:
    """The count that a cell such as 3, x3 or "3 of a kind" gives."""
    parts = [part for part in words(cell).split() if not _AROUND_A_COUNT.fullmatch(part)]
    count = whole(cell) or (whole(parts[0]) if len(parts) == 1 and "+" not in cell else None)
    return count if count and count <= MAX_REELS else None


def _number(cell: str) -> str:
    return _UNIT.sub("", cell)


def _has_pay(row: Row, columns: Collection[int]) -> bool:
    return any(is_amount(_number(row.cell(column))) for column in columns)


def _headed_layout(table: Table, on_reels: Collection[str]) -> _Layout | None:
    for row in table.rows:
        headings = [words(cell) for cell in row.cells]
        count_columns = [at for at, each in enumerate(headings) if _COUNT.fullmatch(each)]
        pay_columns = [at for at, each in enumerate(headings) if _PAY.fullmatch(each)]
        counts = {at: count for at, cell in enumerate(row.cells) if (count := _count_in(cell))}
        others = [cell for at, cell in enumerate(row.cells) if cell and at not in counts]
        if len(count_columns) == len(pay_columns) == 1 and not counts:
            return _Layout(row, {}, (count_columns[0], pay_columns[0]))
        has_corner = any(map(_SYMBOL.fullmatch, headings))
        if not has_corner and any(cell.casefold() in on_reels for cell in others):
            return None  # the symbols have begun
        distinct = sorted(set(counts.values()))
        is_run = bool(distinct) and distinct[-1] - distinct[0] == len(distinct) - 1
        has_other_numbers = any(map(is_amount, others))
        if is_run and not has_other_numbers and (has_corner or len(distinct) > 1):
            if len(distinct) < len(counts):
                raise row.refusal(
                    f"{quoted(row.text)} has several columns for the same count, so it is unclear "
                    f"which hold the pays; {table.to_select()}."
                )
            return _Layout(row, counts)
    return None


def _bare_layout(table: Table, on_reels: Collection[str], stated: Sequence[int] | None) -> _Layout:
    """The layout of a table whose headings, if any, say nothing. The symbol comes first."""
    rows = [
        row
        for row in table.rows
        if _first_cell(row).casefold() in on_reels and _has_pay(row, range(1, len(row.cells)))
    ]
    if not rows:
        raise InputError(
            f"{table.source} holds no paytable for these reels. Give each symbol a row, under "
            "headings such as Symbol,3,4,5; or each pay a row, under Symbol,Count,Pay. If "
            "each symbol has a column, give --transpose pays."
        )
    first = min(row.cells.index(_first_cell(row)) for row in rows) + 1
    last = max(at for row in rows for at in range(len(row.cells)) if _has_pay(row, [at]))
    columns = range(first, last + 1)
    symbols = [_first_cell(row) for row in rows]
    has_counts = len(columns) == 2 and all(_count_in(row.cell(first)) for row in rows)
    if not stated and has_counts and len(set(symbols)) < len(symbols):
        table.account.assumptions.append(
            "The paytable has no headings. Each row is a symbol, a count and a pay."
        )
        return _Layout(None, {}, (first, last))
    if not stated or len(stated) != len(columns):
        raise question(
            rows[0],
            f"No heading says how many symbols each of the {len(columns)} columns of pays is for. "
            "List those counts from the left, as in --counts 3,4,5 or --counts 5,4,3.",
        )
    table.account.assumptions.append(
        f"The paytable's columns are for {', '.join(map(str, stated))} symbols, as --counts says."
    )
    return _Layout(None, dict(zip(columns, stated, strict=True)))


def _first_cell(row: Row) -> str:
    return next(filter(None, row.cells))


def _rows_of_symbols(table: Table, layout: _Layout, on_reels: Collection[str]) -> list[Row]:
    """The rows that give pays, or list a symbol as having none. The others are passed over."""
    rows, header = [], layout.header
    for row in table.rows:
        if header and row.cells == header.cells:
            continue
        labels = [cell for at, cell in enumerate(row.cells) if at not in layout.pay_columns]
        label = next(filter(None, labels), "")
        is_about_table = is_total(label) or (
            bool(_ABOUT_THE_TABLE.fullmatch(words(label))) and label.casefold() not in on_reels
        )
        is_symbol = not is_about_table and any(cell.casefold() in on_reels for cell in labels)
        has_pay = not is_about_table and _has_pay(row, layout.pay_columns)
        if header and row < header:
            if is_symbol and has_pay:
                raise row.refusal(
                    f"{quoted(row.text)} looks like a pay, but stands above the headings; "
                    f"move it, or leave it out with {table.to_skip(row)}. {INCOMPLETE}"
                )
            table.pass_over([row])
        elif has_pay or (is_symbol and (layout.counts or any(map(row.cell, layout.pay_columns)))):
            rows.append(row)
        elif any(labels) and not is_about_table and _has_figure(row, layout):
            raise row.refusal(
                f"{quoted(row.text)} may hold a pay, but none can be read; give plain numbers, or "
                f"leave the {row.unit} out with {table.to_skip(row)}. {INCOMPLETE}"
            )
        else:
            table.pass_over([row])
    if not rows:
        raise InputError(f"{table.source} has headings for pays, but no pays under them.")
    if header:
        table.notes.append(Note(header, header.text))
    return rows


def _has_figure(row: Row, layout: _Layout) -> bool:
    return any(re.match(r"\W*[0-9]", row.cell(column)) for column in layout.pay_columns)


def _may_pay(row: Row, layout: _Layout, first: Row, on_reels: Collection[str]) -> bool:
    """Whether a row that the user skipped may hold a pay."""
    is_symbol = _first_cell(row).casefold() in on_reels
    if (row < (layout.header or first) and not is_symbol) and (layout.header or _is_heading(row)):
        return False
    has_pays = _has_figure(row, layout) or (is_symbol and any(map(row.cell, layout.pay_columns)))
    return has_pays and not is_total(_first_cell(row))


def _is_heading(row: Row) -> bool:
    return all(_count_in(cell) or not is_amount(cell) for cell in row.cells)


def _label_columns(
    table: Table, layout: _Layout, rows: Sequence[Row], on_reels: Collection[str]
) -> list[int]:
    """The columns that may name the symbols. Any other, unless it holds pays, is passed over."""
    labels: list[int] = []
    for column in range(max(len(row.cells) for row in rows)):
        cells = [row.cell(column) for row in rows if row.cell(column)]
        if not cells or column in (layout.count_and_pay or layout.counts):
            continue
        heading = layout.header.cell(column) if layout.header else ""
        name = words(heading)
        has_numbers = heading[:1].isdecimal() or any(map(_FIGURE.fullmatch, cells))
        is_first = not labels and column < min(layout.pay_columns)
        has_symbols = 2 * sum(cell.casefold() in on_reels for cell in cells) > len(cells)
        if (
            _SYMBOL.fullmatch(name)
            or heading == "#"
            or (is_first and (has_symbols or not name))
            or (has_symbols and not any(is_amount(cell) for cell in cells))
        ):
            labels.append(column)
        elif has_numbers and not (_STATISTIC.search(name) or SAYS_FREE.search(name)):
            table.account.omit(
                f"column {column + 1} of the paytable, which holds numbers under "
                + (quoted(heading) if heading else "no heading")
            )
        else:
            table.pass_over_column(column, heading, rows)
    if not labels:
        raise rows[0].refusal(
            'No column names the symbols; give that column the heading "Symbol". If each symbol '
            "has a column, give --transpose pays."
        )
    return labels


def _pay_cells(row: Row, layout: _Layout) -> dict[int, str]:
    """The row's cells of pays, by the count that each is for."""
    if not layout.count_and_pay:
        return {count: row.cell(column) for column, count in layout.counts.items()}
    written, pay = map(row.cell, layout.count_and_pay)
    if not (count := _count_in(written)):
        raise row.refusal(
            f"{quoted(written) if written else 'A blank'} is not a number of symbols from 1 to "
            f"{MAX_REELS}; give each count a row of its own."
        )
    return {count: pay}
