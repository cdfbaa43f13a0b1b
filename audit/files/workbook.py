"""One sheet of a workbook (XLSX, XLS or ODS) as rows."""

import io
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from audit.files.bulk import MEGABYTE
from audit.files.rows import Row, tidy_cells
from engine.errors import InputError
from engine.schema import quoted

# Limits, for each byte that the caller allows the file itself.
_UNPACKED_BYTES_PER_BYTE = 16
_CELLS_PER_BYTE = 1

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SIGNIFICANT_DIGITS = 15  # all that a spreadsheet shows; the rest is rounding noise


def is_workbook(head: bytes) -> bool:
    return head.startswith((_ZIP, _COMPOUND_FILE))


def workbook_rows(stream: IO[bytes], name: str, max_bytes: int, sheet: str | None) -> Iterator[Row]:
    """The sheet's rows from the first, with each cell as text."""
    source, rows = workbook_values(stream, name, max_bytes, sheet)
    for number, values in enumerate(rows, 1):
        yield Row(source, "row", number, tidy_cells(map(_as_text, values)))


def workbook_values(
    stream: IO[bytes], name: str, max_bytes: int, sheet: str | None
) -> tuple[str, Iterator[list[object]]]:
    """What to call the sheet in a message, and its rows from the first, with cells as typed."""
    if len(content := stream.read(max_bytes + 1)) > max_bytes:
        raise InputError(
            f"{name} is over the limit of {max_bytes // MEGABYTE} MB for a workbook; "
            "save it as CSV."
        )
    try:
        _check_unpacked_size(content, name, max_bytes * _UNPACKED_BYTES_PER_BYTE)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        chosen = _only_sheet(book, name) if sheet is None else _named_sheet(book, name, sheet)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({error}); "
            "save the table alone as XLSX or CSV, with no password."
        ) from None
    source = f"{name}, sheet {quoted(chosen.name)}"
    if chosen.start is None or chosen.end is None:
        return source, iter(())

    height, width = chosen.end[0] + 1, chosen.end[1] + 1
    if height * width > (max_cells := max_bytes * _CELLS_PER_BYTE):
        raise InputError(
            f"{source}: The cells in use reach row {height:,} and column {width:,}, past the limit "
            f"of {max_cells:,} cells; clear what lies outside the table."
        )
    margin = ("",) * chosen.start[1]  # calamine leaves out empty columns on the left
    return source, ([*margin, *values] for values in chosen.iter_rows())


def _check_unpacked_size(content: bytes, name: str, limit: int) -> None:
    if content.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limit:
                raise InputError(
                    f"{name} unpacks to more than the limit of {limit / MEGABYTE:g} MB; "
                    "save the table alone in a new file."
                )


def _only_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    filled, first = [], None
    for each in book.sheets_metadata:
        is_visible = each.visible == SheetVisibleEnum.Visible
        if is_visible and (sheet := book.get_sheet_by_name(each.name)).end:
            filled.append(each.name)
            first = first or sheet  # kept, since a large sheet is slow to parse again
    if first is None:
        raise InputError(f"{name} has no visible sheet that holds data; check the path.")
    if len(filled) > 1:
        raise InputError(
            f"{name} has data on several sheets ({', '.join(map(quoted, filled))}); "
            "choose one with --sheet."
        )
    return first


def _named_sheet(book: CalamineWorkbook, name: str, sheet: str) -> CalamineSheet:
    for title in book.sheet_names:
        if title.casefold() == sheet.casefold():
            return book.get_sheet_by_name(title)
    raise InputError(
        f"{name} has no sheet called {quoted(sheet)}; "
        f"use one of: {', '.join(map(quoted, book.sheet_names))}."
    )


def _as_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    text = format(Decimal(f"{value:.{_SIGNIFICANT_DIGITS}g}"), "f")
    # A numeric cell is never ambiguous, so 2.125 must not come to look like 2,125.
    return text + "0" if len(text.partition(".")[2]) == 3 else text


def has_no_sheets(name: str | Path) -> InputError:
    """The error for --sheet with a file of text."""
    return InputError(f"{name} is not a workbook, so it has no sheets; leave out --sheet.")
