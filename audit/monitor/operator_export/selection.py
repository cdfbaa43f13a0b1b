"""The rows that count: the game's, played for real money, and settled."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from audit.files.headings import bare
from audit.files.question import listed
from audit.monitor.operator_export.coding import Coded, Mask, first
from audit.monitor.operator_export.table import ExportTable
from engine.schema import quoted


class _Meanings(NamedTuple):
    counted: str  # patterns for a cell in small letters, with no spaces or punctuation
    left_out: str


_YES, _NO = "true|yes|y|t|1", "false|no|n|f|0"
_MEANINGS = {
    "mode": _Meanings(
        "(playfor)?(real|cash|money|paid|live)(money|play|mode)?",
        "(playfor)?(demo|fun|test|free|practice|trial|bonus|promo)(money|play|mode)?|playmoney",
    ),
    "status": _Meanings(
        "settled|completed?|closed|finished|ended|done|ok|success(ful)?|paid|resolved|valid"
        "|win|won|lose|loss|lost|push|tie|draw",
        "void(ed)?|cancell?ed|cancel|refund(ed)?|rollback|rolledback|reversed|rejected|failed"
        "|aborted|error|open|pending|unsettled|unfinished|incomplete|inprogress|demo|test",
    ),
}


def select(table: ExportTable, game_names: Sequence[str]) -> tuple[Mask, list[str]]:
    """The rows that count, and notes on the rest. Blanks are left for `check_filled`."""
    rows = ~table.labelled
    notes = []
    if games := table.column("game"):
        others = rows & _other_games(table, games, rows, game_names)
        if others.any():
            notes.append(
                f"Left out {table.tally(others)} of other games: {listed(games.among(others))}."
            )
        rows &= ~others
    for column, meanings in _filters(table):
        cells, heading = table.words[column], quoted(table.layout.header.cells[column])
        out = rows & _matching(cells, meanings.left_out)
        unknown = rows & ~out & cells.each(bool) & ~_matching(cells, meanings.counted)
        if (row := first(unknown)) is not None:
            raise table.refusal(
                row,
                f"It is not clear whether {quoted(cells.at(row))} under {heading} means settled "
                "play for real money. Leave such rows out with --skip, or count every row with "
                f"--ignore-column {shlex.quote(table.layout.reference(column))}.",
            )
        if out.any():
            notes.append(f"Left out {table.tally(out)} with {heading} {listed(cells.among(out))}.")
        rows &= ~out
    return rows, notes


def check_filled(table: ExportTable, rows: Mask) -> None:
    """Refuses a row with no game, currency, mode or status, if other rows have one."""
    columns = [table.layout.columns.get(role) for role in ("game", "currency", *_MEANINGS)]
    for column in (*columns, *table.layout.flags):
        # Some exports mark only the exceptions.
        if column is None or table.layout.flags.get(column) is False:
            continue
        filled = table.words[column].each(bool)
        if (rows & ~filled).any() and (rows & filled).any():
            heading = quoted(table.layout.header.cells[column])
            cause = f"This row has nothing under {heading}, although other rows have a value there"
            raise table.unusable(rows & ~filled, cause)


def _other_games(
    table: ExportTable, games: Coded[str], rows: Mask, game_names: Sequence[str]
) -> Mask:
    wanted = {bare(name) for name in game_names}
    found = [name for name in games.among(rows) if name]
    if not found or (not wanted and len({*map(bare, found)}) == 1):
        return rows & False
    if wanted.isdisjoint(map(bare, found)):
        raise table.layout.header.refusal(
            f"{quoted(table.layout.heading('game'))} holds {listed(found)}, but not this game's "
            "name. Say what the file calls the game with --game-name NAME, or read every row with "
            "--column game=none."
        )
    return games.each(lambda name: name != "" and bare(name) not in wanted)


def _filters(table: ExportTable) -> Iterator[tuple[int, _Meanings]]:
    for role, meanings in _MEANINGS.items():
        if role in table.layout.columns:
            yield table.layout.columns[role], meanings
    for column, answer in table.layout.flags.items():
        yield column, _Meanings(_YES, _NO) if answer else _Meanings(_NO, _YES)


def _matching(cells: Coded[str], pattern: str) -> Mask:
    return cells.each(lambda text: re.fullmatch(pattern, bare(text)) is not None)
