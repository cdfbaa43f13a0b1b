"""What the HTML and the PDF lay out alike: headings, the first page, and kinds of column."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from audit.render.model import Document, Marked, Section, Table, is_numeric, text_of

ColumnKind: TypeAlias = Literal["number", "move", "prose", "label"]

_SHORTEST_PROSE = 30
_WRAPPED_PROSE = 16
_LONGEST_MOVE = 3
# Digests, keys, IDs and long fractions: they are read sign by sign, and may break anywhere.
_CODE = re.compile(r"((?<!\S)(?=\S*\d)\S{32,})")
_COMMAND = re.compile(r"`(audit [^`]+)`")


class Placed(NamedTuple):
    """A section, with its place in the outline."""

    section: Section
    depth: int  # 1 under a part, otherwise 0
    number: str  # a part's, otherwise empty
    anchor: str


def outline(sections: Sequence[Section]) -> list[Placed]:
    """Each section with its depth, its number and its anchor."""
    placed, parts = [], 0
    for index, section in enumerate(sections, start=1):
        parts += section.is_part
        depth = int(parts > 0 and not section.is_part)
        number = str(parts) if section.is_part else ""
        placed.append(Placed(section, depth, number, f"section-{index}"))
    return placed


def around_contents(document: Document) -> tuple[list[Placed], list[Placed]]:
    """The sections before the contents, and those after. With no contents, all come after."""
    placed = outline(document.sections)
    starts = (index for index, each in enumerate(placed) if each.section.starts_page)
    split = next(starts, 0) if document.has_contents else 0
    return placed[:split], placed[split:]


def column_kinds(table: Table) -> list[ColumnKind]:
    """The kind of each column, which decides its alignment and whether it is wrapped.

    Moves are the short, toned cells that fill a strategy chart. Only prose is wrapped.
    """
    inner = [cell for row in table.rows for cell in row[1:]]
    is_chart = len(table.columns) > 2 and bool(inner)
    is_chart &= all(isinstance(cell, Marked) and len(cell.text) <= _LONGEST_MOVE for cell in inner)

    def kind(column: int) -> ColumnKind:
        if is_chart and column:
            return "move"
        if is_numeric(table, column):
            return "number"
        longest = max((len(text_of(row[column])) for row in table.rows), default=0)
        return "prose" if longest > _SHORTEST_PROSE else "label"

    return [kind(column) for column in range(len(table.columns))]


def least_characters(table: Table) -> int:
    """About how wide a table is, gaps included, with its headings and its prose wrapped."""
    rows, width = [*table.rows, *([table.total] if table.total else [])], 0
    for column, heading in enumerate(table.columns):
        texts = [*heading.split(), *(text_of(row[column]) for row in rows)]
        longest = max(map(len, texts), default=0)
        width += 2 + (longest if longest <= _SHORTEST_PROSE else _WRAPPED_PROSE)
    return width


def split_codes(text: str) -> list[str]:
    """The text split into words and codes in turn, so the codes are at the odd places."""
    pieces = []
    for index, piece in enumerate(_COMMAND.split(text)):
        pieces += [piece] if index % 2 else _CODE.split(piece)
    return pieces
