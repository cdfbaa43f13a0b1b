"""A sheet as rows of cells, with a valid name, the widths of its columns and its frozen rows."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Literal, NamedTuple

from audit.render.model import Bullets, Facts, Marked, Picture, Section, Table, text_of
from audit.render.spreadsheet import LARGEST_EXACT_INTEGER
from audit.render.workbook.formulas import AS_TYPED, COUNT, Entry
from audit.render.workbook.model import Grid, LiveCell, Part, Sheet

_LONGEST_NAME = 31
_RESERVED_NAME = "history"  # Excel's
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_+(),-]+")
_LONGEST_PARAGRAPH = 1_500  # a row can be only so high
# Widths are in characters.
_NARROWEST_COLUMN, _WIDEST_COLUMN, _NARROWEST_SHEET, _MARGIN = 6, 56, 110, 3


class Line(NamedTuple):
    """One row of a sheet."""

    role: Literal["title", "note", "heading", "prose", "fact", "columns", "row", "total"]
    cells: Sequence[LiveCell] = ()
    numeric: frozenset[int] = frozenset()  # the columns of its table that hold numbers

    @property
    def spreading(self) -> int | None:
        """The column whose text spreads to the sheet's right edge, if there is one."""
        if self.role in ("columns", "row", "total") or not self.cells:
            return None
        return len(self.cells) - 1 if isinstance(self.cells[-1], str | Marked) else None


class Page(NamedTuple):
    """A sheet that is ready to write."""

    name: str
    lines: Sequence[Line]
    widths: Sequence[int]
    frozen_rows: int


def lay_out(sheets: Sequence[Sheet]) -> list[Page]:
    pages = []
    for name, sheet in zip(_valid_names(each.name for each in sheets), sheets, strict=True):
        body = list(_lines(sheet.parts))
        lines = [Line("title", [sheet.title]), Line("note", [sheet.note]), *body]
        # Headings that stayed in view over a second table would mislead.
        headings = [row for row, line in enumerate(lines) if line.role == "columns"]
        frozen_rows = headings[0] + 1 if len(headings) == 1 and headings[0] <= 4 else 2
        pages.append(Page(name, lines, _widths(body), frozen_rows))
    return pages


def _valid_names(wishes: Iterable[str]) -> Iterator[str]:
    taken = {_RESERVED_NAME}
    for wish in wishes:
        stem = _NOT_IN_A_NAME.sub(" ", wish).strip() or "Sheet"
        endings = (f" {number}" if number > 1 else "" for number in count(1))
        names = (stem[: _LONGEST_NAME - len(ending)].rstrip() + ending for ending in endings)
        name = next(each for each in names if each.lower() not in taken)
        taken.add(name.lower())
        yield name


def _lines(parts: Iterable[Part]) -> Iterator[Line]:
    """The rows of the parts, with an empty one before each part that does not follow a heading."""
    for part in parts:
        if isinstance(part, Section):
            lines = list(_lines(part.blocks))
            if part.title and (lines or not part.blocks):
                lines[:1] = [Line("prose"), Line("heading", [part.title])]
            yield from lines
        elif not isinstance(part, Picture):
            yield Line("prose")
            yield from _block_lines(part)


def _block_lines(block: str | Marked | Bullets | Facts | Table | Grid) -> Iterator[Line]:
    if isinstance(block, Facts):
        yield from _grid_lines(Grid((), block.pairs))
    elif isinstance(block, Table | Grid):
        yield from _grid_lines(Grid(block.columns, block.rows, block.total))
    elif isinstance(block, Bullets):
        for item in block.items:
            yield from _block_lines(f"• {item}")
    else:
        for text in textwrap.wrap(text_of(block), _LONGEST_PARAGRAPH):
            yield Line("prose", [Marked(text, block.tone) if isinstance(block, Marked) else text])


def _grid_lines(grid: Grid) -> Iterator[Line]:
    """A grid's rows. Counts that a spreadsheet would round are repeated as text, at the right."""
    rows = [*grid.rows, *([grid.total] if grid.total else [])]
    if not grid.columns:
        for row in rows:
            yield Line("fact", [*row, *map(_in_full, filter(_is_rounded, row))])
        return
    rounded = sorted({at for row in rows for at, cell in enumerate(row) if _is_rounded(cell)})
    columns = [*grid.columns, *(f"{grid.columns[at]}, as exact text" for at in rounded)]
    numeric = frozenset(range(len(grid.columns), len(columns))) | {
        at for row in rows for at, cell in enumerate(row) if not isinstance(cell, str | Marked)
    }
    yield Line("columns", columns, numeric)
    for row in rows:
        cells = [*row, *(_in_full(row[at]) for at in rounded)]
        yield Line("total" if row is grid.total else "row", cells, numeric)


def is_too_long(entry: Entry) -> bool:
    """Return whether the entry is a count with more digits than a spreadsheet keeps."""
    return entry.number_format == COUNT and entry.value > LARGEST_EXACT_INTEGER


def _is_rounded(cell: LiveCell) -> bool:
    return isinstance(cell, Entry) and is_too_long(cell)


def _in_full(cell: LiveCell) -> Marked:
    return Marked(f"{cell.value:,}" if isinstance(cell, Entry) else text_of(cell), "faint")


def _widths(lines: Sequence[Line]) -> list[int]:
    """Each column's width, and then that of one more if prose needs the room."""
    longest: dict[int, int] = {}
    for line in lines:
        for at, cell in enumerate(line.cells[: line.spreading]):
            length = _length(cell)
            if line.role == "columns":  # a heading may take two lines
                length = max([length * 2 // 3, *map(len, str(cell).split())])
            longest[at] = max(longest.get(at, _NARROWEST_COLUMN), length)
    # A digit is wider than the mean letter, and a total's are bold.
    widths = [min(each * 11 // 10 + _MARGIN, _WIDEST_COLUMN) for each in longest.values()]
    spare = _NARROWEST_SHEET - sum(widths)
    needs_one_more = spare > 0 or any(line.spreading == len(widths) for line in lines)
    return [*widths, max(spare, _NARROWEST_COLUMN)] if needs_one_more else widths


def _length(cell: LiveCell) -> int:
    """About how many characters a cell shows, with room for a changed number to grow."""
    if not isinstance(cell, Entry):
        return len(text_of(cell))
    if is_too_long(cell):
        return len("1.00000000000000E+15")
    if cell.number_format == AS_TYPED:
        return max(len(f"{float(cell.value):.10g}"), 8)
    shown = float(cell.value) * (100 if "%" in cell.number_format else 1)
    decimals = cell.number_format.partition(";")[0].partition(".")[2]
    return len(f"{shown:+,.0f}.{decimals}") + 2 * cell.is_live
