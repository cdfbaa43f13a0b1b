"""What a reviewer needs to check the reading against the original."""

from collections.abc import Iterator

from audit.monitor.operator_export.coding import Mask
from audit.monitor.operator_export.figures import Figures, blanks
from audit.monitor.operator_export.headings import is_minor
from audit.monitor.operator_export.layout import listed
from audit.monitor.operator_export.table import Table
from engine.schema import quoted

_MARKS = {".": "point", ",": "comma"}
_ORDERS = {"dmy": "day", "mdy": "month"}
_SCALES = {-2: "hundredths", 3: "thousands", 6: "millions"}


def on_reading(table: Table, figures: Figures, rows: Mask, order: str | None) -> Iterator[str]:
    layout = table.layout
    read = {at: role for role, at in layout.columns.items() if role != "date" or at in table.words}
    read |= dict.fromkeys(layout.flags, "a filter")
    pairs = ", ".join(f"{quoted(layout.header.cells[at])} as {role}" for at, role in read.items())
    each = "sums many rounds" if "rounds" in layout.columns else "is one round"
    yield f"Read {pairs}. Each row {each}, and a win is taken to include any stake returned."
    if unread := [text for at, text in enumerate(layout.header.cells) if text and at not in read]:
        yield f"Columns not read: {listed(unread)}."
    if figures.mark:
        yield f"The decimal mark is the {_MARKS[figures.mark]}."
    if order:
        yield f"Dates have the {_ORDERS[order]} first."
    for role in ("stake", "win"):
        if power := layout.unit(role).power:
            scale = _SCALES.get(power, f"units of 10^{power}")
            scale = "the currency's minor units" if is_minor(layout.heading(role)) else scale
            yield f"{quoted(layout.heading(role))} is in {scale}, and was converted."
    if (figures.values["stake"][rows] < 0).any():
        yield "Every stake is negative, as a debit is; the signs were dropped."
    if (losses := rows & blanks(table.numbers["win"])).any():
        yield f"A blank win was read as 0 in {table.tally(losses)}."
    if rounded := sum(amounts.rounded for amounts in table.numbers.values()):
        yield f"Numbers rounded by under one part in 10^9, as floating-point noise: {rounded:,}."


def on_leaving_out(table: Table, totals: Mask, idle: Mask) -> Iterator[str]:
    if table.labelled.any():
        yield f"Left out {table.tally(table.labelled)} labelled as a total."
    if (unlabelled := totals & ~table.labelled).any():
        yield f"Left out {table.tally(unlabelled)} with no label, but equal to the sum of others."
    if idle.any():
        yield f"Left out {table.tally(idle)} with no stake and no win."
    titles = [*table.layout.titles, *table.captions]
    for where, rows in (("above", titles), ("below", table.footers)):
        if rows:
            yield f"Skipped {where} the table: {listed([row.text for row in rows])}."
    if table.page_breaks:
        yield f"Repeated headings, rules and page numbers skipped: {table.page_breaks:,}."
