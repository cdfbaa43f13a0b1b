"""A user's blackjack strategy chart: a header of up cards, then a row of moves for each hand."""

from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from audit.files.rows import Row
from audit.files.tables import read_small_table
from audit.rtp.blackjack.chart import (
    LINES,
    MOVES,
    PAIR_MOVES,
    UP_CARDS,
    ChartLine,
    StrategyChart,
    card_label,
)
from audit.rtp.blackjack.chart_labels import read_lines, read_section, read_up_card
from audit.rtp.blackjack.chart_moves import Notation, read_move
from engine.errors import InputError
from engine.schema import quoted
from engine.text import Decoder

# Printed charts leave these out, and nobody doubts how they are played.
_OBVIOUS = {
    ChartLine("hard", 4): "H",
    ChartLine("hard", 21): "S",
    ChartLine("soft", 12): "H",
    ChartLine("soft", 21): "S",
}
_SPLIT_IF_DOUBLING = ("ph", "p/h", "pd", "p/d", "ps", "p/s", "y/n")
_HEADER = ",".join(["hand", *map(card_label, UP_CARDS)])
_MOST_OF_A_ROW = len(UP_CARDS) // 2 + 1


class _Header(NamedTuple):
    up_cards: dict[int, int]  # by column
    label_columns: list[int]

    def label(self, row: Row) -> str:
        return " ".join(map(row.cell, self.label_columns)).strip()


class _Entry(NamedTuple):
    row: Row
    line: ChartLine
    up: int
    cell: str

    @property
    def subject(self) -> str:
        return f"{self.line} against {card_label(self.up)}"


def read_chart(
    path: Path | str, sheet: str | None = None, decoder: Decoder | None = None
) -> StrategyChart:
    """Read a chart from a CSV file or a workbook, refusing any missing or doubtful move."""
    entries, notes = _entries_and_notes(read_small_table(Path(path), sheet, decoder or Decoder()))
    if not entries:
        raise InputError(
            f"{path} holds no strategy chart; it needs the header {_HEADER} and a row for each "
            "hand, as `audit strategy` exports."
        )
    notation = Notation((entry.cell for entry in entries), notes)
    moves: dict[tuple[ChartLine, int], str] = {}
    first_rows: dict[ChartLine, Row] = {}
    for entry in entries:
        move, first_row = _move(entry, notation), first_rows.setdefault(entry.line, entry.row)
        if (earlier := moves.setdefault((entry.line, entry.up), move)) != move:
            raise entry.row.refusal(
                f"The move for {entry.subject} is {move} here, but {earlier} on "
                f"{first_row.place}; keep one of them."
            )

    if missing := [str(line) for line in LINES if line not in first_rows and line not in _OBVIOUS]:
        raise InputError(f"{path} has no row for {', '.join(missing)}; add a row for each.")
    obvious = {(line, up): _OBVIOUS[line] for line, up in product(_OBVIOUS, UP_CARDS)}
    return StrategyChart(obvious | moves)


def _entries_and_notes(rows: Iterable[Row]) -> tuple[list[_Entry], list[Row]]:
    """Return the moves, and the other rows. Each section may have its own heading or header."""
    entries: list[_Entry] = []
    notes: list[Row] = []
    header, section = None, None
    for row in rows:
        if new_header := _read_header(row):
            header = new_header
            section = read_section(header.label(row)) or section
        elif new_section := read_section(row.text):
            section = new_section
        elif header and (lines := read_lines(header.label(row), section)):
            entries += _row_entries(row, header, lines)
        else:
            _refuse_stray_moves(row, header)
            notes.append(row)
    return entries, notes


def _read_header(row: Row) -> _Header | None:
    up_cards = {column: up for column, cell in enumerate(row.cells) if (up := read_up_card(cell))}
    if len(set(up_cards.values())) < _MOST_OF_A_ROW:
        return None
    if missing := [card_label(up) for up in UP_CARDS if up not in up_cards.values()]:
        raise row.refusal(f"The header has no column for {', '.join(missing)}; write {_HEADER}.")
    named = [column for column, cell in enumerate(row.cells) if cell.lower() == "hand"]
    return _Header(up_cards, named or list(range(min(up_cards))))


def _row_entries(row: Row, header: _Header, lines: list[ChartLine]) -> Iterator[_Entry]:
    # A blank may be a move, so a row that is cut short or shifted must not pass for a whole one.
    width = max(header.up_cards) + 1
    if len(row.cells) < width or (row.cell(width) and read_move(row.cell(width))):
        raise row.refusal(
            f"The moves for {quoted(header.label(row))} do not line up with the header; give one "
            "under each of the dealer's up cards."
        )
    for line, (column, up) in product(lines, header.up_cards.items()):
        yield _Entry(row, line, up, row.cells[column])


def _refuse_stray_moves(row: Row, header: _Header | None) -> None:
    """Refuse a row of moves that names no known hand. Titles and legends are passed over."""
    cells = [cell for cell in (map(row.cell, header.up_cards) if header else row.cells) if cell]
    codes = [cell for cell in cells if len(cell) <= 2 and read_move(cell)]
    if header is None:
        if len(codes) >= _MOST_OF_A_ROW and len(codes) > len(cells) / 2:
            raise row.refusal(f"These moves have no header above them; add {_HEADER}.")
    elif len(codes) > len(cells) / 2 or sum(map(bool, map(read_move, cells))) == len(UP_CARDS):
        raise row.refusal(
            f"Unknown hand {quoted(header.label(row))}; write it in one cell, like hard 16, "
            "hard 13-16, soft 19+, pair 8 or hard 16 with 4 cards."
        )


def _move(entry: _Entry, notation: Notation) -> str:
    allowed = PAIR_MOVES if entry.line.kind == "pair" else MOVES
    meanings = sorted(notation.meanings(entry.cell, entry.line) & allowed.keys())
    if not meanings:
        if entry.line.kind == "pair" and entry.cell.lower() in _SPLIT_IF_DOUBLING:
            raise entry.row.refusal(
                f"The move for {entry.subject} is {quoted(entry.cell)}, which splits only if a "
                "double is allowed after a split; write P if this game allows that, and - if not."
            )
        found = quoted(entry.cell) if entry.cell else "blank"
        raise entry.row.refusal(
            f"The move for {entry.subject} is {found}; write one of {', '.join(allowed)}."
        )
    if len(meanings) > 1:
        letter = meanings[0]
        raise entry.row.refusal(
            f"It is unclear whether {quoted(entry.cell)} for {entry.subject} means to hit or to "
            "stand when the move is not allowed, since charts use capital and small letters "
            f"differently; write {letter}h or {letter}s."
        )
    return meanings[0]
