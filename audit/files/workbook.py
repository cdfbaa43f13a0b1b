"""One sheet of a workbook (XLSX, XLS or ODS) as rows."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from audit.files.bulk import MEGABYTE
from audit.files.rows import Row, tidy_cells
from audit.files.sheet_loader import ZIP, Contents, Request
from engine.errors import InputError
from engine.schema import quoted

# Limits, for each byte that the caller allows the file itself.
_UNPACKED_BYTES_PER_BYTE = 16
_CELLS_PER_BYTE = 1
# Limits that grow with the file's real size, since only a large file has cause to be costly.
_FREE_MEMORY, _MEMORY_PER_BYTE = 256 * MEGABYTE, 128
_FREE_SECONDS, _SECONDS_PER_MEGABYTE = 5, 20
_MEMORY_PER_CELL = 64
_COPIES_OF_TEXT = 4  # that a reader may come to hold

_LOADER = [sys.executable, "-P", "-c", "from audit.files.sheet_loader import main; main()"]
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_SIGNIFICANT_DIGITS = 15  # all that a spreadsheet shows; the rest is rounding noise


def is_workbook(head: bytes) -> bool:
    return head.startswith((ZIP, _COMPOUND_FILE))


def workbook_rows(stream: IO[bytes], name: str, max_bytes: int, sheet: str | None) -> Iterator[Row]:
    """The sheet's rows from the first, with each cell as text."""
    source, rows = workbook_values(stream, name, max_bytes, sheet)
    for number, values in enumerate(rows, 1):
        yield Row(source, "row", number, tidy_cells(map(_as_text, values)))


def workbook_values(
    stream: IO[bytes], name: str, max_bytes: int, sheet: str | None
) -> tuple[str, Iterator[list[object]]]:
    """What to call the sheet in a message, and its rows from the first, with cells as typed."""
    request = _request(stream, name, max_bytes, sheet)
    answer = _answer(request, name)
    contents: Contents = next(answer)
    source = f"{name}, sheet {quoted(_chosen_sheet(contents, request, name))}"
    if contents.height * contents.width > request.max_cells:
        raise InputError(
            f"{source}: The cells in use reach row {contents.height:,} and column "
            f"{contents.width:,}, past the limit of {request.max_cells:,} cells; "
            "ask for the table alone, as CSV."
        )
    if contents.uncalculated:
        raise InputError(
            f"{source}: The formula in {contents.uncalculated} was never calculated, so the file "
            "does not hold its value; ask for a copy that a spreadsheet program has calculated "
            "and saved, or for CSV."
        )
    return source, (row for batch in answer for row in batch)


def sheets_with_data(stream: IO[bytes], name: str, max_bytes: int) -> tuple[str, ...]:
    """The names of the visible sheets that hold anything."""
    request = _request(stream, name, max_bytes, None)._replace(max_cells=0)
    (contents,) = _answer(request, name)
    if not contents.matching:
        _chosen_sheet(contents, request, name)  # which says why there is none
    return tuple(contents.matching)


def _request(stream: IO[bytes], name: str, max_bytes: int, sheet: str | None) -> Request:
    if len(content := stream.read(max_bytes + 1)) > max_bytes:
        raise InputError(
            f"{name} is over the limit of {max_bytes // MEGABYTE} MB for a workbook; "
            "save it as CSV."
        )
    memory = _FREE_MEMORY + _MEMORY_PER_BYTE * len(content)
    return Request(
        content,
        sheet,
        max_memory=memory,
        max_seconds=_FREE_SECONDS + _SECONDS_PER_MEGABYTE * len(content) // MEGABYTE,
        max_unpacked=max_bytes * _UNPACKED_BYTES_PER_BYTE,
        max_cells=min(max_bytes * _CELLS_PER_BYTE, memory // _MEMORY_PER_CELL),
    )


def _answer(request: Request, name: str) -> Iterator[Any]:
    """Each thing that `sheet_loader` writes in answer to the request."""
    with tempfile.TemporaryFile() as answer:
        with tempfile.TemporaryDirectory() as folder:
            loader = subprocess.run(
                [*_LOADER, folder],
                input=pickle.dumps(request),
                stdout=answer,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                check=False,
            )
        size = answer.seek(0, os.SEEK_END)
        if loader.returncode or size * _COPIES_OF_TEXT > request.max_memory:
            raise InputError(
                f"{name} cannot be read within the limit of {request.max_memory // MEGABYTE:,} MB "
                f"of memory and {request.max_seconds:,} seconds for a workbook of its size. It is "
                "damaged, repeats cells or text very many times, or has a cell far from the rest; "
                "ask for the table alone, as CSV."
            )
        answer.seek(0)
        while answer.tell() < size:
            yield pickle.load(answer)


def _chosen_sheet(contents: Contents, request: Request, name: str) -> str:
    if contents.damage:
        raise InputError(
            f"{name} cannot be read as a workbook ({contents.damage}); "
            "ask for the table as XLSX or CSV, with no password."
        )
    if contents.unpacks_too_far:
        raise InputError(
            f"{name} unpacks to more than the limit of {request.max_unpacked / MEGABYTE:g} MB; "
            "ask for the table alone, as CSV."
        )
    if len(contents.matching) > 1:
        raise InputError(
            f"{name} has data on several sheets ({', '.join(map(quoted, contents.matching))}); "
            "choose one with --sheet."
        )
    if contents.matching:
        return contents.matching[0]
    if request.sheet is None:
        raise InputError(f"{name} has no visible sheet that holds data; check the path.")
    raise InputError(
        f"{name} has no sheet called {quoted(request.sheet)}; "
        f"use one of: {', '.join(map(quoted, contents.sheets))}."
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
