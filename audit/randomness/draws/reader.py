"""A file of draws or decks as a stream of equally long rows."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from audit.files.bulk import HEAD_BYTES, MEGABYTE
from audit.files.text import read_blocks
from audit.files.workbook import has_no_sheets, is_workbook, workbook_rows
from audit.randomness.draws.blocks import read_block
from audit.randomness.draws.layout import SAMPLE_LINES, Layout, find_layout
from audit.randomness.draws.lines import read_line
from engine.errors import InputError
from engine.text import Decoder

_MAX_WORKBOOK_BYTES = 32 * MEGABYTE


@dataclass(frozen=True)
class Selection:
    """Which of a file's values are wanted."""

    columns: Sequence[str] = ()
    take: tuple[int, ...] | None = None  # positions within a row, counting from 0
    flatten: bool = False  # each value is a row of its own
    sheet: str | None = None


@dataclass(frozen=True)
class Chunk:
    """Consecutive rows of a file, all of one length."""

    values: NDArray[np.int64]
    lines: NDArray[np.intp]  # each row's line in the file


def read_outcomes(
    stream: io.BufferedReader,
    name: str,
    selection: Selection,
    expects_cards: bool,
    decoder: Decoder,
) -> tuple[Layout, Iterator[Chunk]] | None:
    """The file's layout and its rows, or None if it holds nothing but white space."""
    blocks = _text_blocks(stream, name, selection.sheet, decoder)
    _number, head = next(blocks, (1, ""))
    if not head.strip() and next(blocks, None) is None:
        return None
    lines = head.split("\n", SAMPLE_LINES)
    layout = find_layout(name, lines[:SAMPLE_LINES], selection.columns, expects_cards)
    first = (layout.first_line, "\n".join(lines[layout.first_line - 1 :]))
    return layout, _chunks(layout, chain([first], blocks), selection)


def _text_blocks(
    stream: io.BufferedReader, name: str, sheet: str | None, decoder: Decoder
) -> Iterator[tuple[int, str]]:
    if not is_workbook(stream.peek(HEAD_BYTES)):
        if sheet is not None:
            raise has_no_sheets(name)
        yield from read_blocks(stream, name, decoder)
        return
    rows = workbook_rows(stream, name, _MAX_WORKBOOK_BYTES, sheet)
    lines = ["\t".join(row.cells) + "\t\n" for row in rows]
    rows_a_block = max(SAMPLE_LINES, MEGABYTE // max(map(len, lines), default=1))
    for start in range(0, len(lines), rows_a_block):
        yield start + 1, "".join(lines[start : start + rows_a_block])


def _chunks(
    layout: Layout, blocks: Iterator[tuple[int, str]], selection: Selection
) -> Iterator[Chunk]:
    length = None
    for number, text in blocks:
        regular = read_block(layout, text, selection.take)
        if regular and (selection.flatten or length in (None, regular[0].shape[1])):
            values, lines = regular[0], number + regular[1]
            # The columns that were left out are looked at once a block.
            read_line(layout, int(lines[-1]), text.rstrip().rpartition("\n")[2], selection.take)
            if selection.flatten:
                values, lines = values.reshape(-1, 1), lines.repeat(values.shape[1])
            chunk = Chunk(values, lines)
        else:
            chunk = _line_by_line(layout, number, text, selection, length)
        if len(chunk.values):
            length = chunk.values.shape[1]
            yield chunk


def _line_by_line(
    layout: Layout, first: int, text: str, selection: Selection, length: int | None
) -> Chunk:
    rows: list[list[int]] = []
    lines: list[int] = []
    for number, line in enumerate(text.split("\n"), first):
        values = read_line(layout, number, line, selection.take)
        for row in [[value] for value in values] if selection.flatten else filter(None, [values]):
            length = length or len(row)
            if len(row) != length:
                raise InputError(
                    f"{layout.source}, line {number}: This line has {len(row)} values, but line "
                    f"{layout.first_line} has {length}; mend it, choose the draws with --column, "
                    "or use --take 1-N for as many as every row is sure to have."
                )
            rows.append(row)
            lines.append(number)
    return Chunk(np.array(rows, dtype=np.int64), np.array(lines))
