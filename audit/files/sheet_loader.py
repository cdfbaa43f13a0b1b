"""The process that opens a workbook, within limits that the operating system enforces.

calamine loads a sheet whole, and aborts its process if memory runs out. A file of a few hundred
bytes can ask for gigabytes, in different ways in each format. So `workbook` runs this module, and
reads what it wrote: a pickled `Contents`, and then the chosen sheet's rows in pickled batches.
"""

import io
import pickle
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from audit.files.formulas import uncalculated_cell

ZIP = b"PK\x03\x04"
_SUFFIXES = {"content.xml": ".ods", "xl/workbook.bin": ".xlsb"}  # by a part that marks the format
_ROWS_A_BATCH = 256
# zipfile raises RuntimeError for a password, and for a method of packing that it lacks.
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ParseError)


class Request(NamedTuple):
    """A workbook, the sheet that is wanted, and what reading it may cost."""

    content: bytes
    sheet: str | None  # None for the visible sheets that hold data
    max_memory: int
    max_seconds: int
    max_unpacked: int
    max_cells: int


class Contents(NamedTuple):
    """What a workbook holds. The last three fields are of the first matching sheet."""

    damage: str = ""  # why it cannot be read
    unpacks_too_far: bool = False
    sheets: tuple[str, ...] = ()
    matching: tuple[str, ...] = ()
    height: int = 0
    width: int = 0
    uncalculated: str | None = None  # the place of a formula that has no result


def main() -> None:
    """Answers the pickled Request on standard input. The one argument is a scratch folder."""
    request: Request = pickle.load(sys.stdin.buffer)
    _limit_this_process(request)
    try:
        contents, rows = _load(request, Path(sys.argv[1]))
    except _DAMAGE as error:
        contents, rows = Contents(damage=str(error) or "it is cut short"), iter(())
    pickle.dump(contents, sys.stdout.buffer)
    while batch := list(islice(rows, _ROWS_A_BATCH)):
        pickle.dump(batch, sys.stdout.buffer)


def _limit_this_process(request: Request) -> None:
    if sys.platform == "linux":  # other systems lack these limits, or do not enforce them
        import resource

        for kind, wanted in (
            (resource.RLIMIT_AS, request.max_memory),
            (resource.RLIMIT_CPU, request.max_seconds),
            (resource.RLIMIT_CORE, 0),
        ):
            inherited, _hard = resource.getrlimit(kind)
            limit = wanted if inherited == resource.RLIM_INFINITY else min(wanted, inherited)
            resource.setrlimit(kind, (limit, limit))


def _load(request: Request, folder: Path) -> tuple[Contents, Iterator[list[object]]]:
    is_zip = request.content.startswith(ZIP)
    archive = zipfile.ZipFile(io.BytesIO(request.content)) if is_zip else None
    if archive and sum(part.file_size for part in archive.infolist()) > request.max_unpacked:
        return Contents(unpacks_too_far=True), iter(())
    # Only if a file's name gives its format does calamine say why it cannot read it.
    if archive:
        path = _repacked(archive, folder)
    else:
        path = folder / "book.xls"
        path.write_bytes(request.content)
    book = CalamineWorkbook.from_path(path)
    sheets = _matching_sheets(book, request.sheet)
    if (sheet := next(sheets, None)) is None:
        return Contents(sheets=tuple(book.sheet_names)), iter(())

    last_row, last_column = sheet.end or (-1, -1)
    contents = Contents(
        matching=(sheet.name, *(other.name for other in sheets)),
        height=last_row + 1,
        width=last_column + 1,
        uncalculated=uncalculated_cell(archive, sheet.name) if archive else None,
    )
    if sheet.start is None or contents.height * contents.width > request.max_cells:
        return contents, iter(())
    margin = ("",) * sheet.start[1]  # calamine leaves out empty columns on the left
    return contents, ([*margin, *values] for values in sheet.iter_rows())


def _repacked(archive: zipfile.ZipFile, folder: Path) -> Path:
    """The same parts under fresh headers: calamine rejects flaws there that spreadsheets ignore."""
    names = dict.fromkeys(archive.namelist())
    suffix = next((_SUFFIXES[name] for name in names if name in _SUFFIXES), ".xlsx")
    path = folder / f"book{suffix}"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in names:
            with archive.open(name) as source, copy.open(name, "w") as target:
                shutil.copyfileobj(source, target)
    return path


def _matching_sheets(book: CalamineWorkbook, wanted: str | None) -> Iterator[CalamineSheet]:
    for each in book.sheets_metadata:
        if wanted is None:
            is_visible = each.visible == SheetVisibleEnum.Visible
            if is_visible and (sheet := book.get_sheet_by_name(each.name)).end:
                yield sheet
        elif each.name.casefold() == wanted.casefold():
            yield book.get_sheet_by_name(each.name)
            return
