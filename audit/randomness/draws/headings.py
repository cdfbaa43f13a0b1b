"""Where the headings end. A line that may be damaged data is never taken for one."""

from collections.abc import Collection, Sequence

from audit.files.rows import Row
from audit.randomness.draws.words import ValueOf, is_mostly, may_be_data, number_of, words_in
from engine.schema import quoted

_MOST_HEADINGS = 30
_HEADINGS_SHOWN = 5


def count_headings(
    rows: Sequence[Row], ignored: Collection[int], dated: Collection[int], value_of: ValueOf
) -> int | None:
    """How many rows come before the data, or None if no row looks like data."""

    def cells_of(row: Row) -> list[str]:
        return [cell for column, cell in enumerate(row.cells) if cell and column not in ignored]

    def is_data(at: int) -> bool:
        row, cells = rows[at], cells_of(rows[at])
        if any(row.cell(column).replace(" ", "").isalpha() for column in dated):
            return False
        is_numbering = len(row.cells) == len(rows[-1].cells) and _numbers_its_columns(row)
        if is_numbering and not any(map(_numbers_its_columns, rows[at + 1 : at + 2])):
            return False
        words = words_in(cells)
        values = sum(value_of(word) is not None for word in words)
        is_damaged = len(words) == len(words_in(cells_of(rows[-1]))) > 3 and 4 * values >= len(
            words
        )
        is_whole = bool(cells) and all(may_be_data(cell, value_of) for cell in cells)
        return is_whole or is_damaged or is_mostly(value_of, words)

    count = next(filter(is_data, range(len(rows))), None)
    texts = [row.text for row in rows[: count or 0]]
    for at, text in enumerate(texts):
        if at >= _MOST_HEADINGS or (text in texts[:at] and any(map(str.isalnum, text))):
            raise rows[at].refusal(f"{quoted(text)} is neither data nor a heading; remove it.")
    return count


def heading_notes(headings: Sequence[Row]) -> list[str]:
    """Notes for the report that quote the lines taken as headings."""
    notes = [f"Line {row.number} was taken as a heading: {quoted(row.text)}." for row in headings]
    if len(notes) > _HEADINGS_SHOWN:
        return [*notes[:_HEADINGS_SHOWN], f"So were the others to line {headings[-1].number}."]
    return notes


def _numbers_its_columns(row: Row) -> bool:
    """As in "0,1,2,3" or "Deck,1,2,3". If it were data, the loss of one row would do no harm."""
    numbers = [number_of(cell) for cell in row.cells if cell]
    numbers = numbers[1:] if numbers[0] is None else numbers
    counts = ([*range(first, first + len(numbers))] for first in (0, 1))
    return len(numbers) > 2 and numbers in counts
