"""Whether a row is one round, in a file with no count of rounds.

A sum of many rounds varies far less than one round does. Judged as one round, it would get a band
so wide that any RTP would pass. So rows count as rounds only on evidence, or on the user's word.
"""

import numpy as np

from audit.files import headings
from audit.files.headings import name_of, words_of
from audit.monitor.operator_export.coding import Integers, Mask
from audit.monitor.operator_export.dates import has_time
from audit.monitor.operator_export.figures import Figures
from audit.monitor.operator_export.layout import column_option
from audit.monitor.operator_export.model import Hints
from audit.monitor.operator_export.table import ExportTable
from engine.schema import quoted

_LEAST_SHARE_LOST = 1 / 4  # blackjack loses nearly half of its rounds, and most games more
_LEAST_SHARE_AT_PLAIN_ODDS = 9 / 10
_MOST_BET_SIZES = 20
_FEW_ROWS, _LARGEST_USUAL_BET = 10, 1_000  # so few may all be wins, and only their size can tell
_FEW_DAYS = 5  # fewer rounds than these may each fall on a day of their own
_SUMMED = {"total", "daily", "sum", "stakes", "bets", "wagers", "coin"}


def check_one_round_a_row(
    table: ExportTable, figures: Figures, rows: Mask, hints: Hints
) -> list[str]:
    """Refuses rows that may be sums, or returns a warning if only the user says they are not."""
    layout = table.layout
    if "rounds" in layout.columns:
        return []
    staked = rows & (figures.values["stake"] > 0)
    stakes, wins = figures.values["stake"][staked], figures.values["win"][staked]
    has_ids = "id" in layout.columns and name_of(layout.heading("id")) != "id"
    look_like_rounds = _look_like_rounds(stakes, wins, 10**figures.decimals, has_ids)
    losses = f"{np.count_nonzero(wins == 0):,} of {len(wins):,} rows lose their whole stake"
    if "rounds" in hints.columns:
        warning = (
            "Each row is taken as one round, as --column rounds=none asks, but the rows look like "
            f"sums: {losses}. If they are sums of many rounds, the band of RTPs that luck explains "
            "is far too wide, and the verdict means nothing."
        )
        return [] if look_like_rounds else [warning]

    counts = [at for at in layout.unread if name_of(layout.header.cells[at]) in headings.COUNTS]
    if has_ids:
        cause = ""
    elif counts:
        cause = f"The column {quoted(layout.header.cells[counts[0]])}"
    else:
        cause = _sign_of_periods(table, rows)
    if look_like_rounds and not cause:
        return []
    found = f"{cause} suggests" if cause else f"{losses}, which suggests"
    # A command that passes sums off as rounds is never offered.
    options = [
        column_option("rounds", layout.header, at)
        for at in counts
        if name_of(layout.header.cells[at]) != "players"
    ]
    if look_like_rounds and not wins.all():
        options = ["rounds=none"]
    raise layout.question(
        f"{found} that each row is a sum of many rounds, but no column was recognised as the "
        "number of rounds. Name that column with --column rounds=HEADING, or ask the operator for "
        "an export that has one. If each row is one round, add --column rounds=none.",
        {"--column": (options[0],)} if options else None,
    )


def _look_like_rounds(stakes: Integers, wins: Integers, unit: int, has_ids: bool) -> bool:
    """Whether stakes are often lost whole, or nearly always paid at plain odds, as sums are not."""
    if len(stakes) < _FEW_ROWS and (stakes <= _LARGEST_USUAL_BET * unit).all():
        return True
    if has_ids and ((wins == 0).any() or len(np.unique(stakes)) <= _MOST_BET_SIZES):
        return True
    larger = stakes >= np.median(stakes)  # among sums, the small ones may be of a round or two
    at_plain_odds = 2 * (wins % stakes) % stakes == 0  # 0, 1/2, 1, 3/2, ... times the stake
    return bool(
        (wins[larger] == 0).mean() >= _LEAST_SHARE_LOST
        or at_plain_odds[larger].mean() >= _LEAST_SHARE_AT_PLAIN_ODDS
    )


def _sign_of_periods(table: ExportTable, rows: Mask) -> str:
    """What in the headings and dates suggests a row for each day, if anything does."""
    layout = table.layout
    if "date" not in layout.columns:
        return ""
    stake, dates = layout.heading("stake"), table.keys["date"][rows]
    has_times = any(has_time(row.cell(layout.columns["date"])) for row in layout.sample)
    is_summed = not _SUMMED.isdisjoint(words_of(stake))
    if name_of(stake) in headings.OF_A_PERIOD or (is_summed and not has_times):
        return f"The heading {quoted(stake)}, beside a column of dates,"
    is_daily = not has_times and _FEW_DAYS <= len(dates) == len(np.unique(dates))
    return "A new date on every row" if is_daily else ""
