"""Negative rows, which take back stakes or wins that other rows report."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from audit.monitor.operator_export.coding import Coded, Mask, first
from audit.monitor.operator_export.figures import Figures
from audit.monitor.operator_export.layout import column_option
from audit.monitor.operator_export.table import ExportTable
from engine.errors import InputError
from engine.schema import quoted

MAX_CORRECTIONS = 1_000
_ROWS_PER_CORRECTION = 4  # at least; more negative rows than that are net results


def find_corrections(table: ExportTable, figures: Figures, rows: Mask, may_net: bool) -> Mask:
    """The rows with a negative figure, if they are few and the user has asked to net them."""
    negative: Mask = rows & np.any([values < 0 for values in figures.values.values()], axis=0)
    if (row := first(negative)) is None:
        return negative
    are_few = negative.sum() <= min(max(1, rows.sum() // _ROWS_PER_CORRECTION), MAX_CORRECTIONS)
    if not (are_few and may_net):
        raise _question(table, figures, rows, row, bool(are_few))
    return negative


def _question(
    table: ExportTable, figures: Figures, rows: Mask, row: int, are_few: bool
) -> InputError:
    layout, stakes, wins = table.layout, figures.values["stake"], figures.values["win"]
    role = next(role for role, values in figures.values.items() if values[row] < 0)
    is_derived = role == "win" and layout.win_from != "win"
    found = f"{table.cell(role, row)} {'makes the win' if is_derived else 'is'} negative"
    if role == "win" and stakes[row] > 0:
        if layout.win_from == "win" and (wins >= -stakes)[rows].all() and wins[row] == -stakes[row]:
            option = column_option("profit", layout.header, layout.columns["win"])
            remedy = f"if the column holds the player's profit, say so with --column {option}"
            return table.refusal(row, f"{found}; {remedy}.", {"--column": (option,)})
        return table.refusal(
            row,
            f"{found}. If {quoted(layout.heading('win'))} holds what the house kept, name it with "
            "--column ggr=HEADING; if the player's result, with --column profit=HEADING."
            + " If this row includes a correction, add --net-corrections."
            * are_few,
        )
    if are_few:
        remedy = "if this row corrects other rows, add --net-corrections to subtract it from them"
        return table.refusal(row, f"{found}; {remedy}.", {"--net-corrections": ()})
    return table.refusal(
        row,
        f"{found}, and too many rows are negative for them to be corrections. The limit is one row "
        f"in {_ROWS_PER_CORRECTION}, and {MAX_CORRECTIONS:,} in all. Ask the operator for an "
        "export of what was staked and paid, with the corrections already applied.",
    )


def net(
    table: ExportTable,
    figures: Figures,
    rows: Mask,
    corrections: Mask,
    groups: Sequence[Coded[str]],
) -> tuple[Figures, Mask]:
    """The figures with each correction added to a row of its group, and the rows so changed.

    Left as rows of their own, a stake and its reversal would both widen the band.
    """
    values = {role: column.copy() for role, column in figures.values.items()}
    changed = np.zeros_like(rows)
    for row in np.flatnonzero(corrections).tolist():
        sums = {role: column + column[row] for role, column in values.items()}
        cancelled = np.all([column == 0 for column in sums.values()], axis=0)
        fits = rows & np.all([column >= 0 for column in sums.values()], axis=0)
        fits &= cancelled | (sums["stake"] > 0) & (sums.get("rounds", 1) > 0)
        for group in groups:
            fits &= group.codes == group.codes[row]
        if not fits.any():
            raise table.unusable(
                row,
                "This correction is larger than any one row of the same currency and channel, so "
                "it may belong to another period",
            )
        same = {role: (keys == keys[row]) & (keys != 0) for role, keys in table.keys.items()}
        for preferred in (same.get("id"), cancelled, same.get("date"), np.arange(len(rows)) < row):
            if preferred is not None and (fits & preferred).any():
                fits &= preferred
        candidates = np.flatnonzero(fits)
        target = candidates[np.abs(candidates - row).argmin()]
        for role, column in values.items():
            column[target] = sums[role][target]
        changed[target] = True
    return replace(figures, values=values), changed


def note_on_netting(table: ExportTable, figures: Figures, corrections: Mask) -> list[str]:
    """What was netted, if anything was."""
    if not corrections.any():
        return []
    stakes, wins = (
        figures.shown(role, figures.values[role][corrections].sum()) for role in ("stake", "win")
    )
    return [
        f"The corrections in {table.tally(corrections)} were applied: {stakes} in stakes and "
        f"{wins} in wins. Each was added to the row that it reverses, or else to the nearest row "
        "that is large enough."
    ]
