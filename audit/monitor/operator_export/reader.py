"""An operator's export as exact arrays, with notes that say how it was read."""

from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from audit.monitor.operator_export import checks, notes
from audit.monitor.operator_export.coding import Integers, Mask, first
from audit.monitor.operator_export.currencies import currency_clues, split_by_currency
from audit.monitor.operator_export.dates import read_days
from audit.monitor.operator_export.figures import Figures, read_figures, spare_decimals
from audit.monitor.operator_export.grid import open_grid
from audit.monitor.operator_export.headings import is_minor
from audit.monitor.operator_export.layout import find_layout, merit
from audit.monitor.operator_export.model import Export, Hints, Takings
from audit.monitor.operator_export.selection import check_filled, select
from audit.monitor.operator_export.table import Table, read_table
from audit.monitor.operator_export.totals import find_totals
from engine.errors import InputError
from engine.money import decimals_of
from engine.text import Decoder

_SAMPLE_ROWS = 100  # the headings must be among these
_MOST_CHANNEL_CHARACTERS = 40


def read_export(path: Path, hints: Hints) -> Export:
    """The stakes and wins in the export at `path`, less the rows that are not play of the game."""
    with Decoder(hints.encoding) as decoder:
        export = _interpret(_table(path, hints, decoder), hints)
    return Export(export.by_currency, [*decoder.notes, *export.notes])


def _interpret(table: Table, hints: Hints) -> Export:
    checks.check_widths(table)
    rows, left_out = select(table, hints.game_names)
    figures = read_figures(table, rows, hints.decimal_mark)
    clues = currency_clues(table)
    groups = [*clues, *filter(None, map(table.column, ("channel", "game", "mode", "status")))]
    totals = find_totals(table, figures, rows, groups)
    rows &= ~totals

    checks.check_amounts(table, figures, rows, hints)
    checks.check_gaps(table, figures, rows)
    idle = rows & (figures.values["stake"] == 0) & (figures.values["win"] == 0)
    rows &= ~idle
    if not rows.any():
        raise InputError(
            " ".join([f"{table.source.name} has no settled, real-money stakes to test.", *left_out])
        )
    check_filled(table, rows)
    checks.check_labels(table, rows)
    checks.check_one_round_a_row(table, rows, hints)
    checks.check_repeats(table, figures, rows)
    repeats = checks.check_repeated_dates(table, clues, rows)

    days, order = None, None
    if dates := table.column("date"):
        days, order = read_days(dates, rows, hints.date_order, table.refusal)
    said = [
        *notes.on_reading(table, figures, rows, order),
        *left_out,
        *notes.on_leaving_out(table, totals, idle),
        *repeats,
        *checks.outweighing_row(table, figures, rows),
    ]
    currencies = split_by_currency(table, clues, rows)
    return Export([_takings(table, figures, days, *each) for each in currencies], said)


def _table(path: Path, hints: Hints, decoder: Decoder) -> Table:
    with open_grid(path, hints.sheet, decoder, partial(merit, hints=hints)) as (source, lines):
        sample = list(islice(lines, _SAMPLE_ROWS))
        rows = [row for row in map(source.row, sample) if row.text]
        layout = find_layout(source.name, rows, hints)
        below = [line for line in sample if line[0] > layout.header.number]
        return read_table(source, layout, chain(below, lines), hints)


def _takings(
    table: Table, figures: Figures, days: Integers | None, currency: str, rows: Mask
) -> Takings:
    stakes, wins = np.abs(figures.values["stake"][rows]), figures.values["win"][rows]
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
        rounds=figures.values["rounds"][rows] if "rounds" in figures.values else None,
        days=None if days is None else days[rows],
        channels=_channels(table, rows),
    )


def _beyond_hundredths(table: Table, currency: str) -> int:
    """Minor units are read as hundredths until the currency is known."""
    are_minor = [is_minor(table.layout.heading(role)) for role in ("stake", "win")]
    extra = decimals_of(currency) - 2 if any(are_minor) else 0
    if extra and not all(are_minor):
        raise table.layout.header.refusal(
            f"Only one of the stake and the win is in minor units of {currency}; "
            "put both in one unit."
        )
    return extra


def _channels(table: Table, rows: Mask) -> NDArray[np.str_] | None:
    if not (column := table.column("channel")):
        return None
    too_long = rows & column.each(lambda text: len(text) > _MOST_CHANNEL_CHARACTERS)
    if (row := first(too_long)) is not None:
        raise table.refusal(
            row,
            f"This channel's name is over the limit of {_MOST_CHANNEL_CHARACTERS} characters; "
            "shorten it, or use --column channel=none.",
        )
    spellings = {text.casefold(): text for text in reversed(column.among(rows))}
    names = np.array([spellings.get(text.casefold(), "") for text in column.texts], np.str_)
    return names[column.codes[rows]]
