"""Text, a workbook or JSON as one kind of table: numbered lines of cells, in blocks."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from audit.files.bulk import HEAD_BYTES, MEGABYTE
from audit.files.delimited import DELIMITER_HINT, DELIMITERS
from audit.files.json_records import Cells, JsonRecords, is_json, read_json
from audit.files.question import preview
from audit.files.rows import Row, tidy_cells
from audit.files.text import MAX_LINE_CHARACTERS, text_blocks
from audit.files.workbook import has_no_sheets, is_workbook, workbook_rows
from audit.randomness.draws.notation import SEPARATORS
from audit.randomness.draws.request import Declared, Selection
from audit.stats.shape import MAX_LENGTH
from engine.errors import InputError
from engine.schema import quoted
from engine.text import Decoder

SAMPLE_LINES = 500
_MAX_WORKBOOK_BYTES = 32 * MEGABYTE
_TO_SPACES = str.maketrans(dict.fromkeys(SEPARATORS, " "))
_WITHIN_A_CELL = str.maketrans('\t\n\r"', "   '")
_DECIMAL_POINT = re.compile(r"(?<![0-9.:])0?\.[0-9]")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9])(?<![0-9.,][0-9]),(?=[0-9])")
_ROWS_SHOWN = 4
_KEYS_SHOWN = 50


class Block(NamedTuple):
    """Consecutive lines."""

    first: int  # the first one's number
    text: str


@dataclass(frozen=True)
class Table:
    """A file's lines. The head can be read again and again, and the rest only once."""

    source: str
    unit: str  # what the user would call a line: "line", "row" or "record"
    delimiter: str | None  # None if every word is a cell
    head: Block
    rest: Iterator[Block]
    keys: Sequence[str] | None = None  # for JSON, which has no line of headings
    notes: Sequence[str] = ()
    other_lists: Sequence[str] = ()  # in JSON, beside the one that holds the records
    other_members: Mapping[str, str] = field(default_factory=dict)  # and single values, by key

    def cells(self, line: str) -> list[str]:
        """The line's cells, untidied."""
        if self.delimiter is None:
            return line.translate(_TO_SPACES).split()
        if '"' in line:
            return next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))
        return line.split(self.delimiter)

    def sample(self, skipped: Sequence[range] = ()) -> list[Row]:
        """The first rows that hold anything."""
        lines = without_lines(self.head, skipped).text.split("\n")
        rows = (
            Row(self.source, self.unit, number, tidy_cells(self.cells(line)))
            for number, line in enumerate(lines, self.head.first)
            if line
        )
        return list(islice((row for row in rows if any(row.cells)), SAMPLE_LINES))

    def place(self, number: int) -> str:
        """A line as a message names it, with its file."""
        return f"{self.source}, {self.unit} {number}"

    def preview(self) -> list[str]:
        """The first rows in aligned columns, under the numbers that --column takes."""
        rows = self.sample()
        usual = len(rows[len(rows) // 2].cells) if rows else 0
        start = next((at for at, row in enumerate(rows) if len(row.cells) >= usual), 0)
        shown = [(row.place, row.cells) for row in rows[start : start + _ROWS_SHOWN]]
        if self.keys and any(self.keys):
            shown.insert(0, ("key", tuple(self.keys)))
        return preview(shown) if rows else []


def open_table(
    stream: io.BufferedReader, name: str, declared: Declared, selection: Selection, decoder: Decoder
) -> Table:
    """The table in a file, whose content says what format it is in."""
    if is_workbook(stream.peek(HEAD_BYTES)):
        rows = workbook_rows(stream, name, _MAX_WORKBOOK_BYTES, selection.sheet)
        blocks = _in_blocks((row.number, row.cells) for row in rows)
        blocks = _with_decimal_points(blocks) if declared.is_fractions else blocks
        return Table(name, "row", "\t", next(blocks), blocks)
    if selection.sheet is not None:
        raise has_no_sheets(name)
    chunks = decoder.chunks(stream, name)
    opening = next(chunks)
    if is_json(opening):
        return _json_table(read_json(chain([opening], chunks), name, selection.columns), name)
    blocks = map(Block._make, text_blocks(chain([opening], chunks), name))
    blocks = _with_decimal_points(blocks) if declared.is_fractions else blocks
    head = next(blocks, Block(1, ""))
    lines = head.text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES]
    if hint := DELIMITER_HINT.fullmatch(lines[0]):
        return Table(name, "line", hint[1], without_lines(head, [range(1, 2)]), blocks)
    phrases = {label.casefold() for label in declared.labels if " " in label}
    has_label_a_line = any(line.strip().casefold() in phrases for line in lines)
    return Table(
        name, "line", _delimiter(lines) or ("\t" if has_label_a_line else None), head, blocks
    )


def without_lines(block: Block, spans: Sequence[range]) -> Block:
    """The block with these lines made blank."""
    last = block.first + block.text.count("\n")
    if not (spans := [span for span in spans if span.start <= last and span.stop > block.first]):
        return block
    lines = block.text.split("\n")
    for span in spans:
        for number in range(max(span.start, block.first), min(span.stop, last + 1)):
            lines[number - block.first] = ""
    return Block(block.first, "\n".join(lines))


def _with_decimal_points(blocks: Iterator[Block]) -> Iterator[Block]:
    """Fractions such as 0,25 as 0.25, unless the first block has any with a point already."""
    head = next(blocks, Block(1, ""))
    has_points = _DECIMAL_POINT.search(head.text)
    for block in chain([head], blocks):
        yield block if has_points else block._replace(text=_DECIMAL_COMMA.sub(".", block.text))


def _delimiter(lines: Sequence[str]) -> str | None:
    filled = [re.sub(r'"[^"]*"', "_", line).strip(" ") for line in lines if line.strip()]
    typical = filled[len(filled) // 2 :]
    for delimiter in DELIMITERS:
        if 2 * sum(delimiter in line for line in typical) > len(typical):
            return delimiter
    return None


def _json_table(found: JsonRecords, name: str) -> Table:
    sample: list[tuple[int, Cells]] = []
    keys: dict[str, None] = {}
    for number, record in islice(found.records, SAMPLE_LINES):
        sample.append((number, record))
        keys |= dict.fromkeys(record)
        if len(keys) > MAX_LENGTH:
            raise InputError(
                f"The records in {name} have more than the limit of {MAX_LENGTH:,} keys."
            )
        if sum(map(len, record.values())) > MAX_LINE_CHARACTERS:
            break

    def cells(record: Cells) -> list[str]:
        # Keys that first come after the sample share a last column, where the reader sees them.
        later = [value for key, value in record.items() if key not in keys]
        known = [record.get(key, "") for key in keys]
        return known if any(known) and not later else [*known, ",".join(later) or "(empty)"]

    blocks = _in_blocks((number, cells(record)) for number, record in chain(sample, found.records))
    notes = []
    if outside := [*found.other_lists, *found.other_members]:
        listed = ", ".join(map(quoted, outside[:_KEYS_SHOWN]))
        more = f" and {len(outside) - _KEYS_SHOWN:,} more" if outside[_KEYS_SHOWN:] else ""
        notes.append(f"Keys outside the list of records were not tested: {listed}{more}.")
    names = ["" if key.startswith("#") else key for key in keys]
    return Table(
        name,
        found.unit,
        "\t",
        next(blocks),
        blocks,
        names,
        notes,
        found.other_lists,
        found.other_members,
    )


def _in_blocks(rows: Iterator[tuple[int, Sequence[str]]]) -> Iterator[Block]:
    """Rows as lines with tabs between their cells. There is always at least one block."""
    lines: list[str] = []
    first, size = 1, 0
    for number, cells in rows:
        if size > MEGABYTE or number - first > MEGABYTE:
            yield Block(first, "\n".join(lines))
            first, lines, size = number, [], 0
        lines += [""] * (number - first - len(lines))
        lines.append("\t".join([cell.translate(_WITHIN_A_CELL) for cell in cells]))
        size += len(lines[-1])
    yield Block(first, "\n".join(lines))
