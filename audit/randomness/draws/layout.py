"""Where the data stands in a file: after which headings, and in which columns."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from audit.files.delimited import DELIMITER_HINT, DELIMITERS
from audit.files.rows import Row, tidy_cells
from audit.randomness.draws.columns import (
    column_names,
    find_column,
    label_columns,
    refuse_if_draws_are_left_out,
    text_columns,
)
from audit.randomness.draws.headings import count_headings, heading_notes
from audit.randomness.draws.words import (
    ValueOf,
    card_of,
    hold_cards,
    is_date_or_time,
    is_mostly,
    number_of,
    plain_words,
    words_in,
)
from engine.errors import InputError
from engine.schema import quoted

SAMPLE_LINES = 400
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+")


@dataclass(frozen=True)
class Layout:
    """How a file writes its draws: where they start, and in which columns."""

    source: str
    delimiter: str | None  # None for white space
    first_line: int
    has_card_names: bool
    columns: tuple[int, ...] | None  # as the user chose them; None for all but `ignored`
    ignored: frozenset[int]
    worded: frozenset[int]  # those of `ignored` that hold words
    may_group_thousands: bool
    notes: tuple[str, ...]

    @property
    def value_of(self) -> ValueOf:
        return card_of if self.has_card_names else number_of

    def data_columns(self, width: int) -> Sequence[int]:
        return self.columns or [column for column in range(width) if column not in self.ignored]


def split_line(source: str, number: int, line: str, delimiter: str | None) -> Row:
    """One line as a row of cells."""
    if delimiter is None:
        cells = plain_words(line)
    elif '"' in line:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = line.split(delimiter)
    return Row(source, "line", number, tidy_cells(cells))


def find_layout(
    source: str,
    lines: Sequence[str],
    chosen: Sequence[str],
    expects_cards: bool,
    has_card_names: bool = False,
) -> Layout:
    """The layout that a file's first lines show. `chosen` are the columns that the user named."""
    delimiter = _delimiter(lines)
    rows = [split_line(source, at, line, delimiter) for at, line in enumerate(lines, 1)]
    rows = [row for row in rows if any(row.cells)]
    has_card_names |= expects_cards and any(is_mostly(card_of, words_in(row.cells)) for row in rows)
    value_of: ValueOf = card_of if has_card_names else number_of

    # Headings come first, so the later rows show what the data looks like.
    typical = rows[len(rows) // 2 :]
    width = max((len(row.cells) - (not row.cells[-1]) for row in typical), default=0)
    text = text_columns(typical, width, value_of)
    dated = {column for column in text if all(is_date_or_time(row.cell(column)) for row in typical)}
    if (start := count_headings(rows, text, dated, value_of)) is None:
        what = "cards such as As or 10h, nor numbers" if expects_cards else "whole numbers"
        raise InputError(f"{source} has no line of {what} at its start; check --kind.")

    headings, data = rows[:start], rows[start:]
    names = column_names(headings, width, is_spaced=delimiter is None)
    columns = tuple(find_column(source, name, names) for name in chosen)
    if len(set(columns)) < len(columns):
        raise InputError("--column names the same column twice; give each once.")
    ignored = text if columns else text | label_columns(data, text, names, expects_cards)
    left_out = [
        f"Column {quoted(names.get(column, column + 1))} was left out, as dates, labels or text."
        for column in ([] if columns else sorted(ignored))
    ]
    wanted = columns or [column for column in range(width) if column not in ignored]
    cells = [row.cell(column) for row in data for column in wanted]
    if not columns:
        refuse_if_draws_are_left_out(data, text, wanted, names, expects_cards)
    elif expects_cards and not has_card_names and hold_cards(cells):
        return find_layout(source, lines, chosen, expects_cards, has_card_names=True)
    if {"0", "00"} <= set(words_in(cells)):
        raise InputError(f"{source} has both 0 and 00; give 00 a number of its own, such as 37.")
    return Layout(
        source,
        delimiter,
        data[0].number,
        has_card_names,
        columns or None,
        frozenset(ignored),
        worded=frozenset(() if columns else text - dated),
        may_group_thousands=any(map(_THOUSANDS.fullmatch, cells)),
        notes=(*heading_notes(headings), *left_out),
    )


def _delimiter(lines: Sequence[str]) -> str | None:
    if lines and (hint := DELIMITER_HINT.fullmatch(lines[0])):
        return hint[1]
    filled = [re.sub(r'"[^"]*"', "_", line).strip(" ") for line in lines if line.strip()]
    typical = filled[len(filled) // 2 :]
    for delimiter in DELIMITERS:
        if 2 * sum(delimiter in line for line in typical) > len(typical):
            return delimiter
    return None
