"""Rows that add up other rows. Counting one would count its rounds twice.

A row adds up if, in every column of numbers, it is the sum of some stretch of the table: all of it,
or the rows from it to another total or to either end. The sum may take in every row of the stretch,
or only those that count, or only those of one currency, channel, game, mode or status.

    A row labelled as a total       is left out, and must add up, or the file is refused.
    Rows with no date or round ID   are left out if they are few and all of them add up.
    The first or the last row       is left out if it is the largest, and adds up the whole table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from audit.monitor.operator_export.coding import Coded, Integers, Mask, first
from audit.monitor.operator_export.figures import Figures, spare_decimals
from audit.monitor.operator_export.table import ExportTable

# Limits on the search, which keep it quick.
_MOST_GROUPS = 100  # currencies, channels or games that may each have totals
_MOST_SPANNED = 400  # subtotals within one total, unless it runs to an end of the table
_MOST_KEYLESS = 10_000

# Among fewer rows than these, a round may equal all the others, or dwarf them, by chance.
_FEW_TO_EQUAL, _FEW_TO_DWARF = 10, 50
# A first or last row that does not add up is still too like a total to count, if its stake is this
# share of all the others. A total that is wrong, or of other rows, would otherwise pass for play.
_SHARE_AMONG_MANY, _SHARE_WITHOUT_KEY = Fraction(2, 5), Fraction(3, 4)

# Rounding may explain a difference, but only these shares of the total.
_MOST_ERROR_WITHOUT_LABEL = 1 / 10_000  # or a small round could pass for the sum of two others
_MOST_ERROR_FROM_DROPPED_CENTS = 1 / 1_000


def find_totals(
    table: ExportTable, figures: Figures, counted: Mask, groups: Sequence[Coded[str]]
) -> Mask:
    """The totals, labelled or not. A total may be of the `counted` rows, or of one group's."""
    adder = _Adder(table, figures, counted, groups)
    totals = table.labelled | _unlabelled_totals(table, figures, adder)
    if (row := first(adder.misfits(table.labelled, totals, data=~totals, fewest=0))) is not None:
        roles = [role for role in figures.values if figures.stated[role][row]]
        stated = " and ".join(table.cell(role, row) for role in roles)
        found = [figures.shown(role, figures.values[role][~totals].sum()) for role in roles]
        raise table.unusable(
            row,
            f"This total has {stated}, but the rows add up to {' and '.join(found)}. No group of "
            "the rows adds up to it either, so the export may be incomplete",
        )
    return totals


def _unlabelled_totals(table: ExportTable, figures: Figures, adder: "_Adder") -> Mask:
    stakes, data = np.abs(figures.values["stake"]), ~table.labelled
    keyless: Mask = table.keyless & data & (stakes != 0)
    # A subtotal has at least two rows of its own, so at most a third of all rows can be subtotals.
    if 0 < keyless.sum() <= min(len(keyless) // 3, _MOST_KEYLESS):
        totals = table.labelled | keyless
        if not adder.misfits(keyless, totals, data=~totals, fewest=2).any():
            return keyless

    rows = np.flatnonzero(data).tolist()
    for row in (rows[-1], rows[0]) if len(rows) > 2 else ():
        if stakes[row] == 0 or stakes[row] < stakes[data].max():
            continue
        alone: Mask = np.arange(len(data)) == row
        others = data & ~alone
        is_like_a_round = table.keys and "rounds" not in figures.values and not keyless[row]
        if not adder.misfits(alone, alone, others, _FEW_TO_EQUAL if is_like_a_round else 2).any():
            return alone
        if _looks_like_total(int(stakes[row]), stakes[others], np.array_equal(keyless, alone)):
            raise table.unusable(
                row,
                f"With {table.cell('stake', row)}, this row looks like a total, but it is not the "
                "sum of the other rows",
            )
    return np.zeros_like(data)


def _looks_like_total(stake: int, others: Integers, alone_lacks_key: bool) -> bool:
    rest = int(others.sum())
    return (
        (stake == rest and len(others) >= _FEW_TO_EQUAL)
        or (stake >= _SHARE_AMONG_MANY * rest and len(others) >= _FEW_TO_DWARF)
        or (stake >= _SHARE_WITHOUT_KEY * rest and alone_lacks_key)
    )


@dataclass(frozen=True)
class _Adder:
    table: ExportTable
    figures: Figures
    counted: Mask
    groups: Sequence[Coded[str]]

    def misfits(self, asked: Mask, totals: Mask, data: Mask, fewest: int) -> Mask:
        """Return those `asked` totals that no `fewest` or more rows of `data` add up to."""
        misfits = asked.copy()
        for rows in self._selections(data):
            if not misfits.any():
                break
            counts = _Stretches.of(rows.astype(np.int64), totals)
            columns = {
                role: _Stretches.of(values * rows, totals)
                for role, values in self.figures.values.items()
            }
            for row in np.flatnonzero(misfits).tolist():
                sizes = counts.sums_for(row)
                fits = sizes >= fewest
                for role, column in columns.items():
                    fits &= self._agrees(role, row, column.sums_for(row), sizes)
                misfits[row] = not fits.any()
        return misfits

    def _selections(self, data: Mask) -> Iterator[Mask]:
        """The sets of rows that a report may have totalled."""
        for rows in (data, data & self.counted) if (data & ~self.counted).any() else (data,):
            yield rows
            for group in self.groups:
                if 1 < len(group.values) <= _MOST_GROUPS:
                    yield from (rows & (group.codes == code) for code in range(len(group.values)))

    def _agrees(self, role: str, row: int, sums: Integers, sizes: Integers) -> Mask:
        """Which `sums`, of `sizes` rows each, equal the row's figure to within rounding."""
        total, is_labelled = int(self.figures.values[role][row]), self.table.labelled[row]
        if is_labelled and not self.figures.stated[role][row]:
            return np.ones(len(sums), bool)
        # Each of the n rows, and the total, may be out by half a step. But such errors mostly
        # cancel: each has a standard deviation of 0.29 steps, so five of their sum's are 1.5 √n.
        allowed = self._rounding_steps[role] * np.minimum((sizes + 1) / 2, 1.5 * np.sqrt(sizes))
        whole_unit = 10**self.figures.decimals
        if not is_labelled:
            allowed = np.minimum(allowed, abs(total) * _MOST_ERROR_WITHOUT_LABEL)
        elif role != "rounds" and total % whole_unit == 0:  # it may be rounded to whole euros
            dropped_cents = min(whole_unit / 2, abs(total) * _MOST_ERROR_FROM_DROPPED_CENTS)
            allowed = np.maximum(allowed, dropped_cents)
        return np.asarray(np.abs(sums - total) <= allowed)

    @cached_property
    def _rounding_steps(self) -> dict[str, int]:
        """What each column may have been rounded to: the last decimal that it uses."""
        figures, steps = self.figures, {"rounds": 0}
        for role in ("stake", "win"):
            spare = spare_decimals(figures.values[role][~self.table.labelled], figures.decimals)
            # Single rounds in whole units are exact. Thousands are taken to show two decimals.
            is_exact = "rounds" not in figures.values and spare == figures.decimals
            scale = max(self.table.layout.unit(role).power - 2, 0)
            steps[role] = 0 if is_exact else 10 ** (spare + scale)
        return steps


@dataclass(frozen=True)
class _Stretches:
    """One column's running sum at each total, so that a stretch's sum is a difference of two."""

    total_rows: Integers
    running: Integers
    whole: int

    @classmethod
    def of(cls, values: Integers, totals: Mask) -> "_Stretches":
        return cls(np.flatnonzero(totals), np.cumsum(values)[totals], int(values.sum()))

    def sums_for(self, row: int) -> Integers:
        """The sum of each stretch that the total in `row` may stand for."""
        place = int(np.searchsorted(self.total_rows, row))
        earlier, here, later = self.running[:place], self.running[place], self.running[place:]
        to_ends = [self.whole, here, self.whole - here]
        upwards, downwards = here - earlier[-_MOST_SPANNED:], later[:_MOST_SPANNED] - here
        return np.concatenate([to_ends, upwards, downwards])
