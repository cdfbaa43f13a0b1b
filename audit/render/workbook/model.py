"""The sheets of a workbook. They hold a document's sections, and grids whose cells calculate."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from audit.render.model import Block, Cell, Section
from audit.render.workbook.formulas import Entry

LiveCell: TypeAlias = Cell | Entry


class Grid(NamedTuple):
    """A table that may hold inputs and formulas. With no headings, it is a list of facts."""

    columns: Sequence[str]
    rows: Sequence[Sequence[LiveCell]]
    total: Sequence[LiveCell] | None = None


Part: TypeAlias = Block | Grid | Section


class Sheet(NamedTuple):
    """One tab. Its title and note stay in view, as do the headings of a table that opens it."""

    name: str  # any text; it is made valid and unique when the workbook is laid out
    title: str
    note: str
    parts: Sequence[Part]


def labelled(label: str, cell: LiveCell) -> str:
    """Return a figure's label, which says so if the figure follows no input."""
    return f"{label} (fixed)" if isinstance(cell, Entry) and not cell.is_live else label


def facts(pairs: Iterable[tuple[str, LiveCell]]) -> Grid:
    """Return labelled figures, one under another."""
    return Grid((), [(labelled(label, cell), cell) for label, cell in pairs])


def fixed_sheet(name: str, title: str, parts: Sequence[Part]) -> Sheet:
    """Return a sheet on which nothing calculates."""
    note = "Everything on this sheet is fixed: it does not follow a change to an input."
    return Sheet(f"{name} (fixed)", title, note, parts)
