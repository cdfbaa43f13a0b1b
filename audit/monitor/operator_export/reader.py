"""An operator's export as exact arrays, with notes that say how it was read."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from audit.files.bulk import MEGABYTE
from audit.files.grid import Line, Origin, open_grid
from audit.files.headings import is_minor
from audit.files.question import UnclearFileError, listed, preview
from audit.files.rows import Row
from audit.monitor.operator_export import checks
from audit.monitor.operator_export.coding import Integers, Mask, first
from audit.monitor.operator_export.corrections import find_corrections, net, note_on_netting
from audit.monitor.operator_export.currencies import currency_clues, split_by_currency
from audit.monitor.operator_export.dates import read_days
from audit.monitor.operator_export.figures import Figures, read_figures, spare_decimals
from audit.monitor.operator_export.granularity import check_one_round_a_row
from audit.monitor.operator_export.layout import find_layout, merit
from audit.monitor.operator_export.model import Export, Hints, Takings
from audit.monitor.operator_export.questions import with_further_questions
from audit.monitor.operator_export.selection import check_filled, select
from audit.monitor.operator_export.table import ExportTable, read_table
from audit.monitor.operator_export.totals import find_totals
from audit.monitor.operator_export.unread import draw_headings
from audit.monitor.operator_export.wins import are_debits, check_against_other_columns, with_wins
from engine.errors import InputError
from engine.money import decimals_of
from engine.schema import quoted
from engine.text import Decoder

_SAMPLE_ROWS = 100  # the headings must be among these
_ROWS_SHOWN = 6
_WORTH_READING_AGAIN = 16 * MEGABYTE
_MOST_CHANNEL_CHARACTERS = 40
_MARKS = {".": "point", ",": "comma"}
_WINS = {
    "win": "is taken to include any stake returned",
    "ggr": "is the stake minus the gross gaming revenue (GGR)",
    "profit": "is the stake plus the player's profit",
    "multiplier": "is the stake times the multiplier",
}
_ORDERS = {"dmy": "day", "mdy": "month"}
_SCALES = {-2: "hundredths", 3: "thousands", 6: "millions"}


def read_export(path: Path, hints: Hints) -> Export:
    """The stakes and wins in the export at `path`, less the rows that are not play of the game."""
    try:
        return _read(path, hints)
    except UnclearFileError as question:
        may_read_again = path.is_file() and path.stat().st_size <= _WORTH_READING_AGAIN
        read = partial(_read, path) if may_read_again else lambda _hints: None
        raise with_further_questions(question, hints, read) from None


def _read(path: Path, hints: Hints) -> Export:
    decoder = Decoder(hints.encoding)
    skipped: list[Row] = []
    shown: list[Row] = []
    try:
        with open_grid(path, hints.sheet, decoder, partial(merit, hints=hints)) as (origin, lines):
            lines = _without_skipped(origin, lines, set(hints.skip), skipped)
            sample = list(islice(lines, _SAMPLE_ROWS))
            shown = rows = [row for row in map(origin.row, sample) if row.text]
            layout = find_layout(origin.name, rows, hints)
            shown = rows[len(layout.titles) :]
            data = {row.number for row in layout.sample}
            below = [line for line in sample if line[0] in data]
            table = read_table(origin, layout, chain(below, lines), hints)
        export = _interpret(table, hints)
    except InputError as error:
        raise UnclearFileError(
            " ".join([str(error), *(decoder.notes if decoder.is_assumed else ())]),
            error.options if isinstance(error, UnclearFileError) else None,
            preview([(row.place, row.cells) for row in shown[:_ROWS_SHOWN]]),
        ) from None
    on_request = [
        f"Left out {row.place}, because of --skip: {quoted(row.text)}." for row in skipped
    ]
    notes = [*decoder.notes, *export.notes, *on_request]
    return Export(export.by_currency, notes, draw_headings(layout))


def _without_skipped(
    origin: Origin, lines: Iterator[Line], numbers: set[int], skipped: list[Row]
) -> Iterator[Line]:
    """The lines that do not have those numbers. The others are added to `skipped`."""
    for line in lines:
        if line[0] in numbers:
            skipped.append(origin.row(line))
        else:
            yield line


def _interpret(table: ExportTable, hints: Hints) -> Export:
    checks.check_widths(table)
    rows, left_out = select(table, hints.game_names)
    written = read_figures(table, rows, hints.decimal_mark)
    clues = currency_clues(table)
    groups = [*clues, *filter(None, map(table.column, ("channel", "game", "mode", "status")))]
    totals = find_totals(table, written, rows, groups)
    rows &= ~totals

    figures = with_wins(table, written, rows)
    agreements = list(check_against_other_columns(table, figures, rows))
    checks.check_amounts(table, written, rows, hints)
    corrections = find_corrections(table, figures, rows, hints.nets_corrections)
    rows &= ~corrections
    checks.check_gaps(table, figures, rows)
    accounts = [*clues, *filter(None, [table.column("channel")])]
    figures, corrected = net(table, figures, rows, corrections, accounts)
    idle = rows & (figures.values["stake"] == 0) & (figures.values["win"] == 0)
    rows &= ~idle
    if not rows.any():
        raise InputError(
            " ".join([f"{table.origin.name} has no settled, real-money stakes to test.", *left_out])
        )
    check_filled(table, rows)
    checks.check_labels(table, rows)
    checks.check_repeats(table, figures, rows)
    repeats = checks.check_repeated_dates(table, clues, rows)

    days, order = None, None
    if table.dates and hints.needs_dates:
        days, order = read_days(table.dates, rows, hints.date_order, table.refusal)
    takings = [
        _takings(table, figures, days, corrected, *each)
        for each in split_by_currency(table, clues, rows)
    ]
    said = [
        *_notes_on_columns(table, rows, agreements, hints),
        *check_one_round_a_row(table, figures, rows, hints),
        *_notes_on_reading(table, written, rows, order),
        *left_out,
        *note_on_netting(table, figures, corrections),
        *_notes_on_leaving_out(table, totals, idle),
        *repeats,
        *checks.check_running_totals(table, figures, rows, hints),
        *checks.outweighing_row(table, figures, rows),
    ]
    return Export(takings, said)


def _takings(
    table: ExportTable,
    figures: Figures,
    days: Integers | None,
    corrected: Mask,
    currency: str,
    rows: Mask,
) -> Takings:
    stakes, wins = figures.values["stake"][rows], figures.values["win"][rows]
    decimals = figures.decimals + _beyond_hundredths(table, currency)
    if decimals < 0:
        stakes, wins, decimals = stakes * 10**-decimals, wins * 10**-decimals, 0
    spare = min(spare_decimals(amounts, decimals) for amounts in (stakes, wins))
    return Takings(
        currency=currency,
        decimals=decimals - spare,
        stakes=stakes // 10**spare,
        wins=wins // 10**spare,
        lines=table.lines[rows],
        corrected=corrected[rows],
        rounds=figures.values["rounds"][rows] if "rounds" in figures.values else None,
        days=None if days is None else days[rows],
        channels=_channels(table, rows),
    )


def _beyond_hundredths(table: ExportTable, currency: str) -> int:
    """Minor units are read as hundredths until the currency is known."""
    are_minor = [is_minor(table.layout.heading(role)) for role in ("stake", "win")]
    extra = decimals_of(currency) - 2 if any(are_minor) else 0
    if extra and not all(are_minor) and table.layout.win_from != "multiplier":
        raise table.layout.header.refusal(
            f"Only one of the stake and the win is in minor units of {currency} (such as cents). "
            "Ask the operator for an export with both in one unit."
        )
    return extra


def _channels(table: ExportTable, rows: Mask) -> NDArray[np.str_] | None:
    if not (column := table.column("channel")):
        return None
    too_long = rows & column.each(lambda text: len(text) > _MOST_CHANNEL_CHARACTERS)
    if (row := first(too_long)) is not None:
        raise table.refusal(
            row,
            f"This channel's name is longer than the limit of {_MOST_CHANNEL_CHARACTERS} "
            "characters. To read the file without channels, add --column channel=none.",
            {"--column": ("channel=none",)},
        )
    spellings = {text.casefold(): text for text in reversed(column.among(rows))}
    names = np.array([spellings.get(text.casefold(), "") for text in column.values], np.str_)
    return names[column.codes[rows]]


def _notes_on_columns(
    table: ExportTable, rows: Mask, agreements: list[str], hints: Hints
) -> Iterator[str]:
    layout = table.layout
    read = {at: role for role, at in layout.columns.items() if role != "date" or hints.needs_dates}
    read |= {layout.columns["win"]: layout.win_from} | dict.fromkeys(layout.flags, "a filter")
    pairs = ", ".join(f"{quoted(layout.header.cells[at])} as {role}" for at, role in read.items())
    each = "sums many rounds" if "rounds" in layout.columns else "is one round"
    win = _WINS[layout.win_from]
    yield f"Columns read, in {table.count(rows)}: {pairs}. Each row {each}, and a win {win}."
    yield from agreements
    if unread := sorted({*layout.unread, *layout.columns.values()} - read.keys()):
        names = (quoted(layout.header.cell(at) or f"column {at + 1}") for at in unread)
        yield f"Columns not read: {', '.join(names)}."


def _notes_on_reading(
    table: ExportTable, figures: Figures, rows: Mask, order: str | None
) -> Iterator[str]:
    layout = table.layout
    if figures.mark:
        yield f"The decimal mark is the {_MARKS[figures.mark]}."
    if order:
        yield f"Dates have the {_ORDERS[order]} first."
    for role in ("stake", "win"):
        if power := layout.unit(role).power:
            scale = _SCALES.get(power, f"units of 10^{power}")
            scale = "the currency's minor units" if is_minor(layout.heading(role)) else scale
            yield f"{quoted(layout.heading(role))} is in {scale}, and was converted."
    if are_debits(figures, rows):
        yield "Every stake is written as a debit, with a minus sign. The signs were dropped."
    if (losses := rows & table.numbers["win"].blanks).any():
        yield f"A blank win was read as 0 in {table.tally(losses)}."
    styles = [amounts.styles for amounts in table.numbers.values()]
    if rounded := sum(column.each(lambda style: style.is_rounded).sum() for column in styles):
        yield (
            f"Some numbers ({rounded:,}) had floating-point noise in their last digits. Each was "
            "rounded by less than one part in 10^9."
        )


def _notes_on_leaving_out(table: ExportTable, totals: Mask, idle: Mask) -> Iterator[str]:
    if table.labelled.any():
        yield f"Left out {table.tally(table.labelled)} labelled as a total."
    if (unlabelled := totals & ~table.labelled).any():
        yield (
            f"Left out {table.tally(unlabelled)} as a total: it has no label, but equals the sum "
            "of other rows."
        )
    if idle.any():
        yield f"Left out {table.tally(idle)} with no stake and no win."
    titles = [*table.layout.titles, *table.captions]
    for where, rows in (("above", titles), ("below", table.footers)):
        if rows:
            yield f"Text {where} the table was skipped: {listed([row.text for row in rows])}."
    if table.page_breaks:
        yield (
            "Lines skipped as repeated headings, ruled lines or page numbers: "
            f"{table.page_breaks:,}."
        )
