"""A path as numbered rows of untidied text, fast enough for millions of them."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from audit.files.bulk import MEGABYTE, open_bulk, size_of
from audit.files.delimited import delimited_cells
from audit.files.rows import Row, tidy_cells
from audit.files.text import read_blocks
from audit.files.workbook import has_no_sheets, workbook_values
from engine.errors import InputError
from engine.text import Decoder

MAX_TEXT_BYTES = 512 * MEGABYTE
MAX_WORKBOOK_BYTES = 64 * MEGABYTE
# Stands for the point of a workbook's numeric cell, which no decimal mark can put in doubt.
SURE_POINT = "\N{DECIMAL SEPARATOR KEY SYMBOL}"

Line: TypeAlias = tuple[int, list[str]]


@dataclass(frozen=True)
class Source:
    name: str
    unit: str  # "line" or "row"

    def row(self, line: Line) -> Row:
        cells = tidy_cells(cell.replace(SURE_POINT, ".") for cell in line[1])
        return Row(self.name, self.unit, line[0], cells)

    def refusal(self, number: int, sentence: str) -> InputError:
        return self.row((number, [])).refusal(sentence)


@contextmanager
def open_grid(
    path: Path, sheet: str | None, decoder: Decoder, merit: Callable[[list[str]], int]
) -> Iterator[tuple[Source, Iterator[Line]]]:
    """`merit` scores cells as headings, which settles the delimiter."""
    if (size_of(str(path)) or 0) > MAX_TEXT_BYTES:
        raise _too_large(str(path))
    with open_bulk(str(path), lambda _count: None) as file:
        if file.is_workbook:
            name, rows = workbook_values(file.stream, file.name, MAX_WORKBOOK_BYTES, sheet)
            yield Source(name, "row"), _sheet_lines(rows)
        elif sheet is None:
            lines = chain.from_iterable(_blocks_of_lines(file.stream, file.name, decoder))
            yield Source(file.name, "line"), delimited_cells(lines, file.name, merit)
        else:
            raise has_no_sheets(path)


def _blocks_of_lines(stream: io.BufferedReader, name: str, decoder: Decoder) -> Iterator[list[str]]:
    passed = 0
    for _number, block in read_blocks(stream, name, decoder):
        passed += len(block)
        if passed > MAX_TEXT_BYTES:
            raise _too_large(name)
        yield block.removesuffix("\n").split("\n")


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name} holds more than the limit of {MAX_TEXT_BYTES // MEGABYTE} MB; "
        "export a shorter period, or a row for each day."
    )


def _sheet_lines(rows: Iterator[list[object]]) -> Iterator[Line]:
    for number, values in enumerate(rows, 1):
        cells = [_number_text(each) if type(each) is float else str(each) for each in values]
        if any(cells):
            yield number, cells


@lru_cache(maxsize=2**14)
def _number_text(value: float) -> str:
    if value.is_integer():
        return str(int(value))
    return format(Decimal(repr(value)), "f").replace(".", SURE_POINT)
