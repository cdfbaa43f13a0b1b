"""One pass over the rows, which keeps only the columns that matter, in compact form."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import filterfalse, islice

import numpy as np

from audit.files.amounts import is_amount, without_percent_sign, without_times_sign
from audit.files.grid import Line, Origin
from audit.files.headings import RATIOS
from audit.files.question import Options, UnclearFileError
from audit.files.rows import Row, tidy_cell
from audit.monitor.operator_export import remarks
from audit.monitor.operator_export.amounts import AmountColumn
from audit.monitor.operator_export.coding import Coded, Coder, Integers, Mask
from audit.monitor.operator_export.dates import WrittenDate, read_date
from audit.monitor.operator_export.layout import ExportLayout, refuse_unread_games
from audit.monitor.operator_export.model import Hints
from audit.monitor.operator_export.unread import UnreadColumns
from engine.schema import quoted
from engine.words import counted

MAX_ROWS = 10**7
_CHUNK_ROWS = 256  # few enough to be freed before the garbage collector looks at them
_MOST_FOOTERS = 50
_MOST_TO_SKIP = 20  # a fault in more rows is the export's, and leaving them out would bias it
_NUMBERS = ("stake", "win", "rounds")
_WORDS = ("currency", "channel", "game", "mode", "status")


@dataclass(frozen=True)
class ExportTable:
    """An export's rows of data and of totals, by column. A row is known by its position here."""

    origin: Origin
    layout: ExportLayout
    lines: Integers
    widths: Integers  # cells in each row; negated if one past the last heading is filled
    numbers: Mapping[str, AmountColumn]  # by role
    cross_checks: Mapping[int, AmountColumn]  # by column
    words: Mapping[int, Coded[str]]  # by column
    keys: Mapping[str, Integers]  # a hash of each date and round ID; 0 for a blank
    labelled: Mask  # rows that call themselves totals
    comparisons: Mapping[int, str]  # labels such as "YTD", by row
    dates: Coded[WrittenDate] | None
    page_breaks: int
    captions: Sequence[Row]  # text between the headings and the data
    footers: Sequence[Row]

    def column(self, role: str) -> Coded[str] | None:
        return self.words.get(self.layout.columns.get(role, -1))

    @property
    def keyless(self) -> Mask:
        """The rows with no date or no round ID, in a file that has them."""
        rows = np.zeros(len(self.lines), bool)
        for keys in filter(np.any, self.keys.values()):
            rows |= keys == 0
        return rows

    def cell(self, role: str, row: int) -> str:
        """An amount and its heading, for a message."""
        text = tidy_cell(self.numbers[role].cells.at(row))
        return f"{quoted(text)} under {quoted(self.layout.heading(role))}"

    def place(self, row: int) -> str:
        return f"{self.origin.unit} {self.lines[row]}"

    def refusal(self, row: int, sentence: str, options: Options | None = None) -> UnclearFileError:
        return UnclearFileError(str(self.origin.refusal(int(self.lines[row]), sentence)), options)

    def unusable(self, rows: Mask | int, cause: str) -> UnclearFileError:
        """A refusal of the first of these rows, which offers to leave them out if they are few."""
        positions = [rows] if isinstance(rows, int) else np.flatnonzero(rows).tolist()
        if len(positions) > _MOST_TO_SKIP:
            remedy = f"{len(positions):,} rows are like this, so ask the operator for a new export"
            return self.refusal(positions[0], f"{cause}. {remedy}.")
        lines = tuple(map(str, self.lines[positions]))
        skips = " ".join(f"--skip {line}" for line in lines)
        which = "this row" if len(lines) == 1 else f"the {len(lines)} rows like this"
        sentence = f"{cause}. To judge the file without {which}, add {skips}."
        return self.refusal(positions[0], sentence, {"--skip": lines})

    def count(self, rows: Mask) -> str:
        """A count for a message, as in "3 rows"."""
        return counted(rows.sum(), "row")

    def tally(self, rows: Mask) -> str:
        """A count for a message, as in "3 rows (the first on line 7)"."""
        count, place = int(rows.sum()), self.place(int(rows.argmax()))
        return f"1 row ({place})" if count == 1 else f"{count:,} rows (the first on {place})"


def read_table(
    origin: Origin, layout: ExportLayout, lines: Iterator[Line], hints: Hints
) -> ExportTable:
    """The table that the `lines` below the headings hold."""
    builder = _Builder(origin, layout, hints)
    held: list[Line] = []
    while chunk := list(islice(lines, _CHUNK_ROWS)):
        chunk = held + chunk
        builder.add(chunk[:-_MOST_FOOTERS])
        held = chunk[-_MOST_FOOTERS:]
    data, footers = _without_footers(origin, layout, held)
    builder.add(data)
    return builder.finish(footers)


def _without_footers(
    origin: Origin, layout: ExportLayout, tail: list[Line]
) -> tuple[list[Line], list[Row]]:
    amounts = [layout.columns["stake"], layout.columns["win"]]
    footers: list[Row] = []
    for row in map(origin.row, reversed(tail)):
        if remarks.is_footer(row, amounts, len(layout.header.cells)):
            footers.insert(0, row)
        elif not any(map(remarks.is_total_label, row.cells)):
            break
    numbers = {row.number for row in footers}
    return [line for line in tail if line[0] not in numbers], [row for row in footers if row.text]


def _amounts(cells: Coder[str], kind: str) -> AmountColumn:
    column = cells.finish()
    if kind in RATIOS:
        return AmountColumn(column.map(without_percent_sign))
    return AmountColumn(column.map(without_times_sign) if kind == "multiplier" else column)


class _Builder:
    def __init__(self, origin: Origin, layout: ExportLayout, hints: Hints) -> None:
        self._origin, self._layout, self._hints = origin, layout, hints
        columns = layout.columns
        headed = [at for at, cell in enumerate(layout.header.cells) if cell]
        self._width = max([*headed, *columns.values()]) + 1
        self._top = set(map(remarks.without_page_number, (*layout.titles, layout.header)))
        self._numbers = {role: Coder[str]() for role in _NUMBERS if role in columns}
        self._cross_checks = {at: Coder[str]() for at in layout.cross_checks}
        worded = [*(columns[role] for role in _WORDS if role in columns), *layout.flags]
        self._words = {at: Coder[str]() for at in worded}
        self._unread = UnreadColumns(layout, hints, self._width)
        self._dates = Coder[WrittenDate]()
        self._keys: defaultdict[str, list[Integers]] = defaultdict(list)
        self._lines: list[Integers] = []
        self._widths: list[Integers] = []
        self._labelled: defaultdict[int, list[int]] = defaultdict(list)  # rows, by column
        self._comparisons: dict[int, str] = {}
        self._sound_stakes: set[str] = set()  # cells already known to be amounts
        self._captions: list[Row] = []
        self._texts: list[Row] = []  # below some data, so they must be below all of it
        self._count = self._page_breaks = 0

    def add(self, chunk: list[Line]) -> None:
        if not chunk or not (chunk := self._without_remarks(chunk)):
            return
        if self._count + len(chunk) > MAX_ROWS:
            raise self._origin.refusal(
                chunk[MAX_ROWS - self._count][0],
                f"The file has more than the limit of {MAX_ROWS:,} rows. Ask the operator for an "
                "export of a shorter period.",
            )
        numbers, rows = zip(*chunk, strict=True)
        self._lines.append(np.array(numbers, np.int64))
        columns = self._columns(rows)
        for at, words in self._words.items():
            words.add(columns[at])
        for at, cells in self._cross_checks.items():
            cells.add(columns[at])
        for role, at in self._layout.columns.items():
            if role in _NUMBERS:
                self._numbers[role].add(columns[at])
            if role == "date":
                self._dates.add(map(read_date, columns[at]))
            if role in ("date", "id"):
                self._keys[role].append(
                    np.fromiter(map(hash, map(str.strip, columns[at])), np.int64)
                )
        self._find_labels(columns)
        refuse_unread_games(columns, self._layout, self._hints)
        self._unread.add(columns)
        self._count += len(rows)

    def finish(self, footers: Sequence[Row]) -> ExportTable:
        if not self._count:
            raise self._layout.header.refusal(
                "No rows of data follow these headings. Check that the export is complete."
            )
        self._unread.check()
        labelled = np.zeros(self._count, bool)
        for rows in self._labelled.values():
            # A label on most rows, such as the channel "All", describes the data itself.
            if len(rows) == 1 or 3 * len(rows) <= 2 * self._count:
                labelled[rows] = True
        return ExportTable(
            self._origin,
            self._layout,
            np.concatenate(self._lines),
            np.concatenate(self._widths),
            {
                role: _amounts(cells, self._layout.win_from if role == "win" else role)
                for role, cells in self._numbers.items()
            },
            {
                at: _amounts(cells, self._layout.cross_checks[at])
                for at, cells in self._cross_checks.items()
            },
            {at: words.finish().map(tidy_cell) for at, words in self._words.items()},
            {role: np.concatenate(keys) for role, keys in self._keys.items()},
            labelled,
            self._comparisons,
            self._dates.finish() if "date" in self._layout.columns else None,
            self._page_breaks,
            self._captions,
            sorted([*self._texts, *footers]),
        )

    def _without_remarks(self, chunk: list[Line]) -> list[Line]:
        at = self._layout.columns["stake"]
        stakes = [cells[at] if at < len(cells) else "" for _number, cells in chunk]
        unseen = set(stakes) - self._sound_stakes
        odd = set(filterfalse(is_amount, unseen))
        self._sound_stakes |= unseen - odd
        if not odd and not self._texts:
            return chunk
        kept: list[Line] = []
        for line, stake in zip(chunk, stakes, strict=True):
            is_first = not (self._count or kept)
            if stake in odd and self._set_aside(self._origin.row(line), is_first):
                continue
            if self._texts:
                text = self._texts[0]
                problem = text.refusal(
                    f"The text {quoted(text.text)} comes between rows of data, so the rows below "
                    "it may belong to another game or kind of play. Ask the operator for a "
                    "separate file for each block of rows. If they belong together, leave out this "
                    f"row with --skip {text.number}."
                )
                raise UnclearFileError(str(problem), {"--skip": (str(text.number),)})
            kept.append(line)
        return kept

    def _set_aside(self, row: Row, is_first: bool) -> bool:
        columns = self._layout.columns
        if remarks.is_page_break(row, self._top):
            self._page_breaks += 1
        elif not remarks.is_text(row, columns):
            return False
        elif not is_first:
            self._texts.append(row)
        elif any(row.cell(columns[role]) for role in self._numbers):
            return False  # it may give the units, so it must not be skipped
        else:
            self._captions.append(row)
            self._top.add(remarks.without_page_number(row))
        return True

    def _columns(self, rows: Sequence[list[str]]) -> list[tuple[str, ...]]:
        width = self._width
        widths = np.fromiter(map(len, rows), np.int64)
        if (widths != width).any():
            widths[[bool("".join(cells[width:]).strip()) for cells in rows]] *= -1
            rows = [cells[:width] + [""] * (width - len(cells)) for cells in rows]
        self._widths.append(widths)
        return list(zip(*rows, strict=True))

    def _find_labels(self, columns: Sequence[Sequence[str]]) -> None:
        roles = self._layout.columns
        ids = columns[roles["id"]] if "id" in roles and "rounds" not in roles else ()
        for at, cells in enumerate(columns):
            totals, comparisons = remarks.labels_among(cells, are_games=at == roles.get("game"))
            if at in self._layout.ignored or not (labels := totals | comparisons):
                continue
            # A row with a round ID of its own is a round, whatever its player is called.
            is_aside = bool(ids) and at > 0 and at not in roles.values()
            for row, cell in enumerate(cells):
                if cell not in labels or (is_aside and ids[row].strip()):
                    continue
                if cell in totals:
                    self._labelled[at].append(self._count + row)
                if cell in comparisons:
                    self._comparisons.setdefault(self._count + row, cell)
