"""A document as rows of cells, in CSV or XLSX. Text always stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, BinaryIO

from audit.render.model import (
    Bullets,
    Cell,
    Document,
    Facts,
    Figure,
    Marked,
    Picture,
    Table,
    printable,
    sections_in_words,
    text_of,
)

Row = Sequence[Cell]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Control characters, and those that break a line or turn its direction.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
LARGEST_EXACT_INTEGER = 10**15 - 1  # spreadsheets keep 15 digits
_XLSX_ROWS = 1_048_576
COLOURS = {
    "good": "#1a7f37",
    "bad": "#c62828",
    "doubt": "#9a6700",
    "blue": "#0b63c5",
    "violet": "#8250df",
    "faint": "#6e7781",
    "strong": "#000000",
}


def rows_of_table(table: Table) -> Iterator[Row]:
    if any(table.columns):
        yield [Marked(heading, "strong") for heading in table.columns]
    yield from table.rows
    if table.total:
        yield table.total


def rows_of_document(document: Document) -> Iterator[Row]:
    yield [Marked(document.title, "strong")]
    for section in sections_in_words(document):
        yield []
        if section.title:
            yield [Marked(section.title, "strong")]
        for block in section.blocks:
            if isinstance(block, Table):
                yield from rows_of_table(block)
            elif isinstance(block, Facts):
                yield from block.pairs
            elif not isinstance(block, Picture):
                yield from (
                    [line] for line in (block.items if isinstance(block, Bullets) else [block])
                )


def write_csv(rows: Iterable[Row], file: BinaryIO, delimiter: str = ",") -> None:
    """Writes the rows as UTF-8, with formulas marked as text and control characters spelt out."""
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    csv.writer(text, delimiter=delimiter).writerows(
        [_csv_value(cell) for cell in row] for row in rows
    )
    text.detach()


def _csv_value(cell: Cell) -> object:
    if isinstance(cell, int):
        return cell
    if isinstance(cell, Figure):
        return float(cell.value)
    text = text_of(cell)
    # A leading quote stops a spreadsheet from running the text. A lone sign is no formula.
    is_formula = len(text) > 1 and text.lstrip(" ").startswith(_FORMULA_STARTS)
    return "'" * is_formula + _CONTROLS.sub(lambda found: printable(found[0]), text)


def new_workbook(file: BinaryIO) -> Any:
    """An XlsxWriter workbook, to be written row by row. Its bytes do not depend on the time."""
    import xlsxwriter

    book = xlsxwriter.Workbook(file, {"constant_memory": True})
    book.set_properties({"created": datetime(1980, 1, 1)})
    return book


def write_text(sheet: Any, row: int, column: int, text: str, style: object = None) -> None:
    """Writes a cell that is text, whatever it looks like."""
    # XlsxWriter 3.2 copies text of this form into the file as XML, where it could add a formula.
    is_markup = text.startswith("<r>") and text.endswith("</r>")
    sheet.write_string(row, column, text + " " * is_markup, style)


def write_xlsx(rows: Iterable[Row], file: BinaryIO) -> None:
    """Writes the rows as a workbook, starting another sheet whenever one is full."""
    with new_workbook(file) as book:
        formats: dict[tuple[str, str], object] = {}

        def style(key: str, value: str) -> object:
            if (key, value) not in formats:
                bold = key == "font_color" and value != COLOURS["faint"]
                formats[key, value] = book.add_format({key: value, "bold": bold})
            return formats[key, value]

        for count, row in enumerate(rows):
            if (line := count % _XLSX_ROWS) == 0:
                sheet = book.add_worksheet()
                sheet.set_column(0, 0, 34)
                sheet.set_column(1, 30, 20)
            for column, cell in enumerate(row):
                if isinstance(cell, Figure):
                    number_format = style("num_format", number_format_of(cell))
                    sheet.write_number(line, column, float(cell.value), number_format)
                elif isinstance(cell, int) and abs(cell) <= LARGEST_EXACT_INTEGER:
                    sheet.write_number(line, column, cell, style("num_format", "#,##0"))
                elif isinstance(cell, Marked):
                    colour = style("font_color", COLOURS[cell.tone])
                    write_text(sheet, line, column, cell.text, colour)
                elif cell != "":
                    write_text(sheet, line, column, str(cell))


def number_format_of(figure: Figure) -> str:
    """A spreadsheet's number format with as many decimals as the figure has in print."""
    decimals = figure.text.partition(".")[2].removesuffix("%")
    if not decimals.isdigit():
        return "General"
    return "#,##0." + "0" * len(decimals) + ("%" if figure.text.endswith("%") else "")
