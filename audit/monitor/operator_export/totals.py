"""Rows that add up other rows. Counting one would count its rounds twice."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit.monitor.operator_export.coding import Coded, Integers, Mask, first
from audit.monitor.operator_export.figures import Figures, cell, spare_decimals
from audit.monitor.operator_export.table import Table

_MOST_GROUPS = 100  # currencies, channels or games that may each have totals
_REACH = 400  # how many subtotals a total may span, unless it runs to an end of the table
_MOST_UNLABELLED = 10_000
# Among fewer rounds than these, one may equal the rest, or dwarf them, by chance.
_FEW_ROUNDS, _FEW_FOR_SIZE = 10, 50


def find_totals(table: Table, figures: Figures, counted: Mask, groups: Sequence[Coded]) -> Mask:
    """The totals, labelled or not. A total may be of the `counted` rows, or of one group's."""
    sums = _Sums(table, figures, counted, groups)
    totals = table.labelled.copy()
    keyless = _keyless(table) & ~totals & (figures.values["stake"] != 0)
    are_few = 0 < keyless.sum() <= min(len(keyless) // 3, _MOST_UNLABELLED)
    if are_few and not sums.unexplained(keyless, totals | keyless, fewest=2).any():
        totals |= keyless
    elif (edge := _edge_total(table, figures, sums, totals, keyless)) is not None:
        totals[edge] = True
    if (row := first(sums.unexplained(table.labelled, totals, fewest=0))) is not None:
        roles = [role for role in figures.values if figures.stated[role][row]]
        stated = " and ".join(cell(table, role, row) for role in roles)
        found = [figures.shown(role, figures.values[role][~totals].sum()) for role in roles]
        raise table.refusal(
            row,
            f"This total has {stated}, but the rows add up to {' and '.join(found)}, and no part "
            "of them fits either; check that the export is complete, or remove this row.",
        )
    return totals


def _keyless(table: Table) -> Mask:
    """Rows with no date or no round ID, in a file that has them."""
    rows = np.zeros(len(table.lines), bool)
    for keys in table.keys.values():
        if keys.any():
            rows |= keys == 0
    return rows


def _edge_total(
    table: Table, figures: Figures, sums: "_Sums", totals: Mask, keyless: Mask
) -> int | None:
    data = np.flatnonzero(~totals)
    if (others := len(data) - 1) < 2:
        return None
    stakes = np.abs(figures.values["stake"])
    for row in (int(data[-1]), int(data[0])):
        stake, rest = int(stakes[row]), int(stakes[data].sum() - stakes[row])
        if stake == 0 or stake < stakes[data].max():
            continue
        alone = np.arange(len(totals)) == row
        has_key = bool(table.keys) and "rounds" not in figures.values and not keyless[row]
        fewest = _FEW_ROUNDS if has_key else 2
        if not sums.unexplained(alone, totals | alone, fewest, reach=0).any():
            return row
        is_large = 5 * stake >= 2 * rest and others >= _FEW_FOR_SIZE
        is_odd = keyless[row] and keyless.sum() == 1 and 4 * stake >= 3 * rest
        if is_large or is_odd or (stake == rest and others >= _FEW_ROUNDS):
            raise table.refusal(
                row,
                f"With {cell(table, 'stake', row)} this looks like a total, but it is not the sum "
                "of the other rows; remove it, or if it is play, move it among them.",
            )
    return None


class _Sums:
    def __init__(
        self, table: Table, figures: Figures, counted: Mask, groups: Sequence[Coded]
    ) -> None:
        self._figures, self._counted, self._groups = figures, counted, groups
        self._steps = {"rounds": 0}  # what each row may have been rounded to
        for role in ("stake", "win"):
            spare = spare_decimals(figures.values[role][~table.labelled], figures.decimals)
            power = table.layout.unit(role).power
            is_exact = "rounds" not in figures.values and spare == figures.decimals
            self._steps[role] = 0 if is_exact else 10 ** (spare + max(power - 2, 0))

    def unexplained(self, asked: Mask, totals: Mask, fewest: int, reach: int = _REACH) -> Mask:
        """Those `asked` that are the sum of no stretch of rows from them to another total."""
        pending = asked.copy()
        bounds = np.array([0, *np.flatnonzero(totals), len(totals)])
        for pool in self._pools(~totals):
            if not pending.any():
                break
            counts = _running(pool.astype(np.int64), bounds)
            running = {
                role: _running(values * pool, bounds)
                for role, values in self._figures.values.items()
            }
            for at in (np.flatnonzero(pending[bounds[1:-1]]) + 1).tolist():
                near = np.arange(max(at - reach, 0), min(at + reach, len(bounds)))
                starts = np.r_[0, 0, at, np.minimum(near, at)]
                ends = np.r_[-1, at, -1, np.maximum(near, at)]
                count = counts[ends] - counts[starts]
                fits = count >= fewest
                for role, sums in running.items():
                    fits &= self._agree(role, bounds[at], sums[ends] - sums[starts], count, fewest)
                pending[bounds[at]] = not fits.any()
        return pending

    def _pools(self, data: Mask) -> Iterator[Mask]:
        for rows in [data, data & self._counted][: 1 + bool((data & ~self._counted).any())]:
            yield rows
            for group in self._groups:
                if 1 < len(group.texts) <= _MOST_GROUPS:
                    yield from (rows & (group.codes == code) for code in range(len(group.texts)))

    def _agree(self, role: str, row: int, sums: Integers, counts: Integers, fewest: int) -> Mask:
        total, is_labelled = int(self._figures.values[role][row]), fewest == 0
        if is_labelled and not self._figures.stated[role][row]:
            return np.ones(len(sums), bool)
        # Rounding errors mostly cancel: 1.5 * sqrt(n) steps is five standard deviations.
        slack = self._steps[role] * np.minimum((counts + 1) / 2, 1.5 * np.sqrt(counts))
        unit = 10**self._figures.decimals
        if not is_labelled:
            slack = np.minimum(slack, abs(total) / 10_000)
        elif role != "rounds" and total % unit == 0:
            slack = np.maximum(slack, min(unit / 2, abs(total) / 1_000))  # a total in whole euros
        return np.asarray(np.abs(sums - total) <= slack)


def _running(values: Integers, bounds: Integers) -> Integers:
    """The sum of the values before each bound."""
    return np.concatenate([[0], np.cumsum(values)])[bounds]
