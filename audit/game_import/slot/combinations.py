"""A paytable that lists combinations, such as "3 Bell" or Bell, Bell, Bell, -, -."""

import re
from collections.abc import Collection, Sequence

from audit.files.rows import Row
from audit.game_import.account import INCOMPLETE
from audit.game_import.cells import NOTHING, is_amount, is_total, words
from audit.game_import.slot.sources import Table
from audit.game_import.slot.strip_columns import reel_in
from engine.schema import quoted

_HEADING = re.compile(r"(?:win(?:ning)? )?comb(?:o|ination)")
_ANY = re.compile(r"any|x+|\*|\?", re.IGNORECASE)
_TIMES = r"(?: | ?[x\u00d7] ?)"
_COUNTED = (
    re.compile(rf"(?P<count>[0-9]{{1,2}}){_TIMES}(?P<symbol>.+)"),
    re.compile(r"(?P<symbol>.+?) ?[x\u00d7] ?(?P<count>[0-9]{1,2})"),
)


def split_combinations(table: Table, on_reels: Collection[str]) -> None:
    """Rewrite each combination, if the table has them, as a symbol and a count."""
    header = next((row for row in table.rows if _columns(row)), None)
    if header is None:
        return
    columns = _columns(header)

    def rewritten(row: Row) -> Row:
        if row < header:
            return row
        cells = [row.cell(column) for column in columns]
        others = [cell for at, cell in enumerate(row.cells) if at not in columns]
        run = ("Symbol", "Count") if row.cells == header.cells else _run(cells, on_reels)
        is_pay = any(cells) and any(map(is_amount, others)) and not any(map(is_total, row.cells))
        if not run and is_pay and row not in table.left_out:
            raise row.refusal(
                f"{quoted(row.text)} is not a run of one of the reels' symbols starting from the "
                "left, which is the only kind of combination that cutcard models. To leave it out, "
                f"give {table.to_skip(row)}. {INCOMPLETE}"
            )
        return row._replace(cells=(*(run or (" ".join(filter(None, cells)), "")), *others))

    table.rows = [rewritten(row) for row in table.rows]
    table.left_out = [rewritten(row) for row in table.left_out]


def _columns(row: Row) -> list[int]:
    """The columns of the combinations, if this is the header of such a table."""
    if any(re.search(r"^(?:symbol|name|count|length)s?$|kind", words(cell)) for cell in row.cells):
        return []
    reels = [(reel[1], at) for at, cell in enumerate(row.cells) if (reel := reel_in(cell))]
    if len(reels) > 1 and any(re.match(r"pay|award|prize|win", words(cell)) for cell in row.cells):
        return [at for _, at in sorted(reels)]
    named = [at for at, cell in enumerate(row.cells) if _HEADING.fullmatch(words(cell))]
    return [] if any(cell[:1].isdecimal() for cell in row.cells) else named[:1]


def _run(cells: Sequence[str], on_reels: Collection[str]) -> tuple[str, str] | None:
    """The symbol and its count, if that is all that the cells say."""
    if len(cells) == 1:
        for found in (pattern.fullmatch(cells[0]) for pattern in _COUNTED):
            if found and found["symbol"].casefold() in on_reels:
                return found["symbol"], found["count"]
        cells = cells[0].replace(",", " ").split()
        if len(cells) < 2:
            return None
    count = next((at for at, cell in enumerate(cells) if cell != cells[0]), len(cells))
    is_open = all(
        not cell
        or ((NOTHING.fullmatch(cell) or _ANY.fullmatch(cell)) and cell.casefold() not in on_reels)
        for cell in cells[count:]
    )
    return (cells[0], str(count)) if is_open and cells[0].casefold() in on_reels else None
