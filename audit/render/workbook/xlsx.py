"""Sheets as an XLSX file, in which each formula is stored with its value."""

import io
import textwrap
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_range

from audit.render.model import Figure, Marked, text_of
from audit.render.spreadsheet import (
    COLOURS,
    LARGEST_EXACT_INTEGER,
    new_workbook,
    number_format_of,
    write_text,
)
from audit.render.workbook.formulas import COUNT, Entry, Run, fixed, spelt
from audit.render.workbook.layout import Line, Page, is_too_long, lay_out
from audit.render.workbook.model import LiveCell, Sheet

_Style = dict[str, object]

_ROLES: dict[str, _Style] = {
    "title": {"bold": True, "font_size": 14},
    "note": {"italic": True},
    "heading": {"bold": True, "font_size": 12},
    "columns": {"bold": True, "bg_color": "#dde5ee", "bottom": 1, "valign": "bottom"},
    "total": {"bold": True, "top": 1},
}
_KINDS: dict[str, _Style] = {
    "input": {"font_color": "#0000ff", "bg_color": "#fff6cc", "border": 1, "border_color": "gray"},
    "fixed": {"font_color": "#57606a", "italic": True},
    "formula": {},
}
_FIFTEEN_DIGITS = "0.00000000000000E+00"
_A4 = 9
_LINE_HEIGHT, _HIGHEST_ROW = 15, 409  # in points


class _Place(NamedTuple):
    sheet: str
    column: int
    row: int


def workbook_xlsx(sheets: Sequence[Sheet]) -> bytes:
    """Return the workbook. The same sheets always give the same bytes."""
    pages, file = lay_out(sheets), io.BytesIO()
    with new_workbook(file) as book:
        writer = _Writer(book, pages)
        for page in pages:
            writer.write(page)
    return file.getvalue()


class _Writer:
    def __init__(self, book: Any, pages: Sequence[Page]) -> None:
        self._book = book
        self._format = cache(lambda **style: book.add_format(style))
        self._places = {
            cell: _Place(page.name, column, row)
            for page in pages
            for row, line in enumerate(page.lines)
            for column, cell in enumerate(line.cells)
            if isinstance(cell, Entry)
        }

    def write(self, page: Page) -> None:
        sheet = self._book.add_worksheet(page.name)
        sheet.freeze_panes(page.frozen_rows, 0)
        sheet.hide_gridlines(2)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        sheet.set_paper(_A4)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0, page.frozen_rows - 1)
        sheet.set_footer("&L&A&RPage &P of &N")
        for column, width in enumerate(page.widths):
            sheet.set_column(column, column, width)
        for row, line in enumerate(page.lines):
            sheet.set_row(row, _height(line, page.widths))
            for column, cell in enumerate(line.cells):
                self._write_cell(sheet, page, row, column, _as_written(cell))

    def _write_cell(
        self, sheet: Any, page: Page, row: int, column: int, cell: Entry | str | Marked
    ) -> None:
        line, edge = page.lines[row], len(page.widths) - 1
        style = {"valign": "top", **_ROLES.get(line.role, {})}
        if isinstance(cell, Entry):
            shown = _FIFTEEN_DIGITS if is_too_long(cell) else cell.number_format
            look = self._format(**style | _KINDS[cell.kind], num_format=shown)
            if cell.kind == "formula":
                text = spelt(cell, partial(self._address, page.name))
                sheet.write_formula(row, column, text, look, float(cell.value))
            else:
                sheet.write_number(row, column, float(cell.value), look)
            return
        if isinstance(cell, Marked):
            style["font_color"] = COLOURS[cell.tone]
            style.setdefault("bold", cell.tone != "faint")
        if column in line.numeric:
            style["align"] = "right"
        elif column - 1 in line.numeric or (column > 1 and line.role == "fact"):
            style |= {"align": "left", "indent": 1}
        look = self._format(**style, text_wrap=True)
        if line.spreading == column and column < edge:
            sheet.merge_range(row, column, row, edge, "", look)
        write_text(sheet, row, column, text_of(cell), look)

    def _address(self, from_sheet: str, cells: Run) -> str:
        first, last = self._places[cells[0]], self._places[cells[-1]]
        assert last == first._replace(row=first.row + len(cells) - 1), "the cells are not a run"
        sheet = "" if first.sheet == from_sheet else f"'{first.sheet}'!"
        return f"{sheet}{xl_range(first.row, first.column, last.row, last.column)}"


def _as_written(cell: LiveCell) -> Entry | str | Marked:
    """A document's figures are fixed numbers, but those that a number would misstate are text."""
    if isinstance(cell, Figure):
        has_words = " " in cell.text or "<" in cell.text  # such as a currency
        return (
            Marked(cell.text, "faint") if has_words else fixed(cell.value, number_format_of(cell))
        )
    if isinstance(cell, int):
        is_kept = abs(cell) <= LARGEST_EXACT_INTEGER
        return fixed(cell, COUNT) if is_kept else Marked(text_of(cell), "faint")
    return cell


def _height(line: Line, widths: Sequence[int]) -> float:
    """The height that a row's wrapped text needs. Spreadsheets do not find it for merged cells."""
    scale = {"title": 1.4, "heading": 1.2}.get(line.role, 1)
    most = 1
    for column, cell in enumerate(line.cells):
        if isinstance(cell, str | Marked):
            room = sum(widths[column:]) if line.spreading == column else widths[column]
            if line.role == "prose" and isinstance(cell, Marked):
                room = room * 7 // 8  # it is bold
            most = max(most, len(textwrap.wrap(text_of(cell), int(room / scale) - 1)))
    return min(most * _LINE_HEIGHT * scale, _HIGHEST_ROW)
