"""A document on a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, ConsoleRenderable, RenderableType, RenderHook
from rich.segment import Segment, Segments
from rich.table import Table as Grid
from rich.text import Text

from audit.render.model import (
    Block,
    Bullets,
    Cell,
    Document,
    Facts,
    Marked,
    Picture,
    Table,
    Tone,
    is_numeric,
    printable,
    sections_in_words,
    text_of,
)

_STYLES: dict[Tone, str] = {
    "strong": "bold",
    "faint": "dim",
    "good": "bold green",
    "bad": "bold red",
    "doubt": "bold yellow",
    "blue": "bold cyan",
    "violet": "bold magenta",
}
_PROSE_WIDTH = 100
_SHORTEST_PROSE = 30


class TrimLineEnds(RenderHook):
    """Makes a console leave out the spaces with which rich pads the end of each line."""

    def process_renderables(self, renderables: list[ConsoleRenderable]) -> list[ConsoleRenderable]:
        return [_Trimmed(each) for each in renderables]


@dataclass(frozen=True)
class _Trimmed:
    renderable: ConsoleRenderable

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        spaces: list[Segment] = []  # held back until it is known whether the line goes on
        for text, style, control in console.render(self.renderable, options):
            if control or (console.is_terminal and style and style.bgcolor):  # these can be seen
                yield from (*spaces, Segment(text, style, control))
                spaces = []
                continue
            for number, line in enumerate(text.split("\n")):
                if number:
                    yield Segment.line()
                    spaces = []
                if words := line.rstrip(" "):
                    yield from (*spaces, Segment(words, style))
                    spaces = []
                spaces.append(Segment(line[len(words) :], style))
        yield from spaces  # as after a prompt


def print_document(console: Console, document: Document) -> None:
    console.print(_text(document.title, "bold"))
    for section in sections_in_words(document):
        console.print()
        if section.title:
            console.print(_text(section.title, "bold underline"))
        for block in section.blocks:
            print_block(console, block)


def print_block(console: Console, block: Block) -> None:
    if isinstance(block, Facts):
        _print_facts(console, block)
    elif isinstance(block, Table):
        _print_table(console, block)
    elif not isinstance(block, Picture):
        console.print(_prose(block), width=min(console.width, _PROSE_WIDTH))


def _prose(block: str | Marked | Bullets) -> RenderableType:
    if not isinstance(block, Bullets):
        return _text(block)
    grid = Grid.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for item in block.items:
        grid.add_row("-", _text(item))
    return grid


def _print_facts(console: Console, facts: Facts) -> None:
    """Prints the values unwrapped, so that a seed or a fraction can be copied whole."""
    width = max((len(label) for label, _value in facts.pairs), default=0) + 2
    for label, value in facts.pairs:
        fits = width + len(text_of(value)) <= console.width
        lead = Text(printable(label).ljust(width) if fits else f"{printable(label)}\n  ", "dim")
        console.print(Text.assemble(lead, _text(value)), soft_wrap=True)


def _print_table(console: Console, table: Table) -> None:
    """Prints the table, wrapping only prose. One that is too wide runs over, and is never cut."""
    widths = [
        max(cell_len(printable(text_of(cell))) for cell in column)
        for column in zip(table.columns, *table.rows, table.total or table.columns, strict=True)
    ]
    needed = sum(min(width, _SHORTEST_PROSE) + 2 for width in widths) - 2
    options = console.options.update(width=max(console.width, needed))
    lines = console.render(_table(table, widths), options)
    console.print(Segments(lines), crop=False)


def _table(table: Table, widths: Sequence[int]) -> Grid:
    grid = Grid(
        box=box.SIMPLE,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        show_header=any(table.columns),
        show_footer=table.total is not None,
    )
    for index, heading in enumerate(table.columns):
        numeric = is_numeric(table, index)
        grid.add_column(
            _text(heading),
            footer=_text(table.total[index]) if table.total else "",
            justify="right" if numeric else "left",
            overflow="fold",
            no_wrap=widths[index] <= _SHORTEST_PROSE,
        )
    for row in table.rows:
        grid.add_row(*map(_text, row))
    return grid


def _text(cell: Cell, style: str = "") -> Text:
    return Text(printable(text_of(cell)), _STYLES[cell.tone] if isinstance(cell, Marked) else style)
