"""A refusal that the user can settle by giving options."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from engine.errors import InputError
from engine.schema import quoted

# Each option's values. A flag has none, and None means that the option should be left out.
Options: TypeAlias = Mapping[str, tuple[str, ...] | None]

_COLUMNS_SHOWN, _CHARACTERS_SHOWN = 30, 32
_MOST_LISTED = 12


class UnclearFileError(InputError):
    """The file can be read in more than one way, or not in the way that was asked."""

    def __init__(
        self,
        problem: str,
        options: Options | None = None,
        preview: Sequence[str] = (),
        further: Sequence[str] = (),
    ) -> None:
        super().__init__(problem)
        self.options: Options = options or {}  # the likeliest answer
        self.preview = preview  # lines that show how the start of the file was read
        self.further = list(further)  # what else would be asked once this is answered


def preview(rows: Sequence[tuple[str, Sequence[str]]]) -> list[str]:
    """Labelled rows in aligned columns, under the numbers that --column takes."""
    width = max((len(cells) for _label, cells in rows), default=0)
    numbered = [("column", [str(column + 1) for column in range(width)]), *rows]
    grid = [[label, *_abridged([*cells, *[""] * width][:width])] for label, cells in numbered]
    sizes = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return ["  ".join(map(str.ljust, line, sizes)).rstrip() for line in grid] if rows else []


def _abridged(cells: Sequence[str]) -> list[str]:
    if len(cells) > _COLUMNS_SHOWN:
        cells = [*cells[: _COLUMNS_SHOWN // 2], "...", *cells[-_COLUMNS_SHOWN // 4 :]]
    size = _CHARACTERS_SHOWN
    return [cell if len(cell) <= size else f"{cell[: size - 3]}..." for cell in cells]


def listed(texts: Sequence[str]) -> str:
    """The first few texts in quotation marks, for a message."""
    more = f" and {len(texts) - _MOST_LISTED:,} more" if len(texts) > _MOST_LISTED else ""
    return ", ".join(map(quoted, texts[:_MOST_LISTED])) + more
