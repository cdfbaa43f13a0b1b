"""A history's file as numbered rows of cells, whether it is text, a workbook or JSON."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from audit.files.bulk import BulkFile
from audit.files.delimited import delimited_cells
from audit.files.grid import MAX_WORKBOOK_BYTES, Line, Origin, sheet_lines
from audit.files.json_records import DAMAGE, Cells, is_json, read_json
from audit.files.text import text_blocks
from audit.files.workbook import has_no_sheets, workbook_values
from engine.errors import InputError
from engine.schema import quoted
from engine.text import Decoder

SAMPLE_ROWS = 2_000  # from which the file's conventions are settled
_MOST_KEYS = 500


class Damaged(list[str]):
    """Stands in for a row that could not be read, and says why."""


def read_lines(
    file: BulkFile,
    sheet: str | None,
    decoder: Decoder,
    merit: Callable[[list[str]], int],
    matters: Callable[[str], bool],
) -> tuple[Origin, Iterator[Line]]:
    """Return the file's rows. JSON's keys become a row of headings, numbered 0.

    `merit` scores cells as headings. `matters` says whether a key may bear on a round.
    """
    if file.is_workbook:
        name, rows = workbook_values(file.stream, file.name, MAX_WORKBOOK_BYTES, sheet)
        return Origin(name, "row"), sheet_lines(rows)
    if sheet is not None:
        raise has_no_sheets(file.name)
    chunks = decoder.chunks(file.stream, file.name)
    opening = next(chunks)
    chunks = chain([opening], chunks)
    if is_json(opening):
        found = read_json(chunks, file.name, (), keeps_damaged_lines=True)
        if found.other_lists:
            raise InputError(
                f"{file.name} holds several lists, such as {quoted(found.other_lists[0])}, so it "
                "is not clear which holds the rounds. Ask the supplier for JSON Lines, with one "
                "round on each line."
            )
        return Origin(file.name, found.unit), _json_lines(found.records, matters)
    blocks = (block.removesuffix("\n").split("\n") for _, block in text_blocks(chunks, file.name))
    return Origin(file.name, "line"), delimited_cells(chain.from_iterable(blocks), file.name, merit)


def _json_lines(
    records: Iterator[tuple[int, Cells]], matters: Callable[[str], bool]
) -> Iterator[Line]:
    records = ((number, _with_whole_cards(cells)) for number, cells in records)
    sample = list(islice(records, SAMPLE_ROWS))
    every_key = dict.fromkeys(key for _, cells in sample for key in cells if key != DAMAGE)
    keys = dict.fromkeys(islice(every_key, _MOST_KEYS))
    yield 0, list(keys)
    for number, cells in chain(sample, records):
        if DAMAGE in cells:
            yield number, Damaged([f"This line cannot be read as JSON ({cells[DAMAGE]})."])
        elif new := [key for key in cells if key not in keys and cells[key] and matters(key)]:
            sentence = (
                f"The key {quoted(new[0])} was not read, since none of the first {SAMPLE_ROWS:,} "
                "records has it."
            )
            yield number, Damaged([sentence])
        else:
            yield number, [cells.get(key, "") for key in keys]


def _with_whole_cards(cells: Cells) -> Cells:
    """Join the ranks and the suits of cards that were written as {"rank": "K", "suit": "h"}."""
    for path in [key.removesuffix(".suit") for key in cells if key.endswith(".suit")]:
        key = next((key for name in ("rank", "value") if (key := f"{path}.{name}") in cells), "")
        ranks, suits = cells.get(key, "").split(", "), cells[f"{path}.suit"].split(", ")
        if key and len(ranks) == len(suits):
            del cells[key], cells[f"{path}.suit"]
            cells[path] = ", ".join(map(" of ".join, zip(ranks, suits, strict=True)))
    return cells
