"""A path as numbered rows of untidied text, fast enough for millions of them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeAlias

from audit.files.amounts import NumericCell
from audit.files.bulk import MEGABYTE, BulkFile, open_bulk, size_of
from audit.files.delimited import delimited_cells
from audit.files.rows import Row, tidy_cells
from audit.files.text import read_blocks
from audit.files.workbook import has_no_sheets, workbook_values
from engine.errors import InputError
from engine.text import Decoder

MAX_TEXT_BYTES = 512 * MEGABYTE
MAX_WORKBOOK_BYTES = 64 * MEGABYTE

Line: TypeAlias = tuple[int, list[str]]


class Origin(NamedTuple):
    """Where the rows come from, as messages name it."""

    name: str
    unit: str  # "line" or "row"

    def row(self, line: Line) -> Row:
        return Row(self.name, self.unit, line[0], tidy_cells(line[1]))

    def refusal(self, number: int, sentence: str) -> InputError:
        return self.row((number, [])).refusal(sentence)


@contextmanager
def open_grid(
    path: Path, sheet: str | None, decoder: Decoder, merit: Callable[[list[str]], int]
) -> Iterator[tuple[Origin, Iterator[Line]]]:
    """The file's rows. `merit` scores cells as headings, which settles the delimiter."""
    if (size_of(str(path)) or 0) > MAX_TEXT_BYTES:
        raise _too_large(str(path))
    with open_bulk(str(path), lambda _count: None) as file:
        if file.is_workbook:
            name, rows = workbook_values(file.stream, file.name, MAX_WORKBOOK_BYTES, sheet)
            yield Origin(name, "row"), sheet_lines(rows)
        elif sheet is None:
            lines = chain.from_iterable(_blocks_of_lines(file, decoder))
            yield Origin(file.name, "line"), delimited_cells(lines, file.name, merit)
        else:
            raise has_no_sheets(path)


def _blocks_of_lines(file: BulkFile, decoder: Decoder) -> Iterator[list[str]]:
    passed = 0
    for _number, block in read_blocks(file.stream, file.name, decoder):
        if (passed := passed + len(block)) > MAX_TEXT_BYTES:
            raise _too_large(file.name)
        yield block.removesuffix("\n").split("\n")


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name} holds more than the limit of {MAX_TEXT_BYTES // MEGABYTE} MB; "
        "export a shorter period, or a row for each day."
    )


def sheet_lines(rows: Iterator[list[object]]) -> Iterator[Line]:
    for number, values in enumerate(rows, 1):
        cells = [_number_text(each) if type(each) is float else str(each) for each in values]
        if any(cells):
            yield number, cells


@lru_cache(maxsize=2**14)
def _number_text(value: float) -> str:
    return str(int(value)) if value.is_integer() else NumericCell(f"{Decimal(repr(value)):f}")
