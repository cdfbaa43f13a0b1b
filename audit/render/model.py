"""A result as a document, which knows nothing of how it will be shown. All its text is plain."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

from msgspec import Struct

Tone: TypeAlias = Literal["strong", "faint", "good", "bad", "doubt", "blue", "violet"]


class Figure(Struct, frozen=True):
    """A number as it is printed, with its value for a spreadsheet."""

    text: str
    value: Fraction | float


class Marked(Struct, frozen=True):
    """Text with a tone, which each renderer shows as a colour or a weight."""

    text: str
    tone: Tone


Cell: TypeAlias = str | int | Figure | Marked


class Table(Struct, frozen=True):
    """Rows of cells under the headings of their columns, with an optional row of totals."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    total: Sequence[Cell] | None = None


class Facts(Struct, frozen=True):
    """Labelled values, one under another."""

    pairs: Sequence[tuple[str, Cell]]


class Bullets(Struct, frozen=True):
    items: Sequence[str]


class Series(Struct, frozen=True):
    """One named run of values in a chart. A value that is not a number leaves a gap."""

    name: str
    values: Sequence[float]  # one for each of the chart's `xs`
    style: Literal["line", "dashed", "dots", "bars"] = "line"
    tone: Tone = "blue"


class Band(Struct, frozen=True):
    """The area of a chart between a low and a high value at each of its `xs`."""

    name: str
    lows: Sequence[float]
    highs: Sequence[float]
    tone: Tone = "good"
    is_filled: bool = True


class Chart(Struct, frozen=True):
    """Series and bands over one x axis.

    It is shown only in HTML and PDF, so it must never hold the only copy of a result.
    """

    title: str
    x_label: str
    y_label: str
    xs: Sequence[float] | Sequence[str]  # names are spaced evenly
    series: Sequence[Series]
    bands: Sequence[Band] = ()
    x_is_logarithmic: bool = False
    y_is_share: bool = False  # 0.995 is printed as 99.5%
    note: str = ""  # how to read it: printed under it, and left out where it is


class HeatMap(Struct, frozen=True):
    """Standard scores, coloured by how far they are from zero and on which side."""

    title: str
    x_label: str
    y_label: str
    columns: Sequence[str]
    rows: Sequence[str]
    scores: Sequence[Sequence[float]]  # by row, then by column
    note: str = ""


Picture: TypeAlias = Chart | HeatMap
Block: TypeAlias = str | Marked | Table | Facts | Bullets | Picture


class Section(Struct, frozen=True):
    """A heading and the blocks under it."""

    title: str  # may be empty
    blocks: Sequence[Block]
    starts_page: bool = False
    is_part: bool = False  # numbered, with the sections that follow it one level lower


class Logo(Struct, frozen=True):
    """A picture for the head of the first page, as `logo.read_logo` makes it."""

    png: bytes


class Document(Struct, frozen=True):
    """A whole report: its title and its sections."""

    title: str
    sections: Sequence[Section]
    subtitle: str = ""
    reference: str = ""  # a report's ID, shown on every page
    has_contents: bool = False  # listed before the first section that starts a page
    logo: Logo | None = None


def sections_in_words(document: Document) -> list[Section]:
    """The sections for a format with no pictures: all but those that hold nothing else."""
    return [
        section
        for section in document.sections
        if not section.blocks or not all(isinstance(block, Picture) for block in section.blocks)
    ]


def text_of(cell: Cell) -> str:
    if isinstance(cell, int):
        return f"{cell:,}"
    return cell if isinstance(cell, str) else cell.text


def is_numeric(table: Table, column: int) -> bool:
    """Whether any cell of the column is a number."""
    return any(isinstance(row[column], int | Figure) for row in table.rows)


def printable(text: str) -> str:
    """Text from a user or a log, with control characters spelt out so no terminal obeys them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
