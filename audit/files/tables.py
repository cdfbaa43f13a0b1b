"""A user's small table as rows. The file's content, never its name, says what format it is in."""

import io
from collections.abc import Iterator
from pathlib import Path

from audit.files.bulk import MEGABYTE
from audit.files.delimited import delimited_rows
from audit.files.rows import Row
from audit.files.text import read_lines
from audit.files.workbook import has_no_sheets, is_workbook, sheets_with_data, workbook_rows
from engine.errors import InputError
from engine.files import read_small_file
from engine.text import Decoder

SMALL_TABLE_BYTES = 4 * MEGABYTE
SMALL_TABLE_ROWS = 500
SMALL_TABLE_COLUMNS = 100


def read_rows(path: Path, max_bytes: int, sheet: str | None, decoder: Decoder) -> Iterator[Row]:
    """The rows that hold anything, one at a time."""
    name, content = str(path), _content(path, max_bytes)
    if is_workbook(content):
        rows = workbook_rows(io.BytesIO(content), name, max_bytes, sheet)
    elif sheet is None:
        rows = delimited_rows(read_lines(io.BytesIO(content), name, decoder), name)
    else:
        raise has_no_sheets(name)
    return (row for row in rows if any(row.cells))


def read_small_table(
    path: Path, sheet: str | None, decoder: Decoder, max_rows: int = SMALL_TABLE_ROWS
) -> list[Row]:
    """All the rows of a table that fits on a page or two, such as a paytable or a chart."""
    rows: list[Row] = []
    for row in read_rows(path, SMALL_TABLE_BYTES, sheet, decoder):
        if len(rows) == max_rows or any(row.cells[SMALL_TABLE_COLUMNS:]):
            raise row.refusal(
                f"This table is larger than the limit of {max_rows:,} rows and "
                f"{SMALL_TABLE_COLUMNS} columns; save the table alone in a new file."
            )
        rows.append(row._replace(cells=row.cells[:SMALL_TABLE_COLUMNS]))
    return rows


def sheet_names(path: Path) -> tuple[str, ...]:
    """The visible sheets that hold data in a small workbook. Text, or a pipe, has none."""
    if not path.is_file() or not is_workbook(content := _content(path, SMALL_TABLE_BYTES)):
        return ()
    return sheets_with_data(io.BytesIO(content), str(path), SMALL_TABLE_BYTES)


def _content(path: Path, max_bytes: int) -> bytes:
    if (content := read_small_file(path, max_bytes)) is None:
        raise InputError(
            f"{path} is larger than the limit of {max_bytes / MEGABYTE:g} MB; "
            "check the path, or save the table alone in a new file."
        )
    return content
