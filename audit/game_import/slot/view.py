"""An imported slot as it was read: where each table was, the strips, the pays and the lines."""

from collections.abc import Mapping, Sequence

from audit.game_import.slot.sources import Table as Source
from audit.render.model import Bullets, Cell, Facts, Section, Table
from engine.games.pays import written
from engine.games.slot.rules import Reels, SlotRules


def slot_sections(rules: SlotRules, sources: Sequence[Source]) -> list[Section]:
    places = Facts(
        [(each.title.removeprefix("the ").capitalize(), each.source) for each in sources]
    )
    counts = [str(count) for count in range(1, len(rules.base) + 1)]
    pays: list[list[Cell]] = [
        [symbol, *map(written, each), "total bets" if symbol == rules.scatter else "credits"]
        for symbol, each in rules.pays.items()
    ]
    sections = [
        Section("Read from", [places]),
        Section("Rules", [Bullets(rules.describe())]),
        Section("Symbols on each reel", [_symbol_counts(rules.base)]),
    ]
    if rules.free != rules.base:
        sections.append(Section("Symbols on each free-spin reel", [_symbol_counts(rules.free)]))
    sections.append(Section("Pays, by count", [Table(["Symbol", *counts, "In"], pays)]))
    if rules.lines:
        lines = "  ".join("-".join(map(str, line)) for line in rules.lines)
        sections.append(Section("Lines, with 0 as the top row", [lines]))
    return sections


def _symbol_counts(reels: Reels) -> Table:
    symbols = sorted({symbol for strip in reels for symbol in strip})
    rows: list[list[Cell]] = [[each, *(strip.count(each) for strip in reels)] for each in symbols]
    ends: list[list[Cell]] = [
        ["(first stop)", *(strip[0] for strip in reels)],
        ["(last stop)", *(strip[-1] for strip in reels)],
    ]
    columns = ["Symbol", *(f"Reel {number}" for number in range(1, len(reels) + 1))]
    return Table(columns, rows + ends, ["Stops", *map(len, reels)])


def slot_json(rules: SlotRules, sources: Mapping[str, str]) -> dict[str, object]:
    """The file and sheet of each table, and the tables of the game file."""
    pays = {symbol: [*map(written, each)] for symbol, each in rules.pays.items()}
    return {"sources": sources, **rules.sections(), "pays": pays}
