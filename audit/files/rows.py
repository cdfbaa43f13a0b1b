"""A row of a user's table, which knows where it came from."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.errors import InputError

_INVISIBLE = "\u200b\u200e\u200f\ufeff"
_TEXT_MARK = "'"  # typed before a cell so that a spreadsheet does not take it for a formula


class Row(NamedTuple):
    """A row's cells, and its place in a file. Rows of one source compare by that place."""

    source: str  # the file, and the sheet if there is one
    unit: str  # "line" or "row", as the user's editor calls it
    number: int
    cells: tuple[str, ...]

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number}"

    @property
    def text(self) -> str:
        return ", ".join(filter(None, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def refusal(self, sentence: str) -> InputError:
        return InputError(f"{self.source}, {self.place}: {sentence}")


def tidy_cell(cell: str) -> str:
    """A cell as it looks, with each run of any kind of space as one plain space."""
    return " ".join(cell.strip(_INVISIBLE).split()).removeprefix(_TEXT_MARK)


def tidy_cells(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(tidy_cell, cells))
