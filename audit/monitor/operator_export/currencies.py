"""Each row's currency, from the headings, a column, and the signs on its amounts."""

from collections.abc import Iterator

import numpy as np

from audit.monitor.operator_export.amounts import read_shape
from audit.monitor.operator_export.coding import Coded, Mask, first
from audit.monitor.operator_export.layout import listed
from audit.monitor.operator_export.table import Table
from audit.monitor.operator_export.units import SHARED_SIGNS, currency_of
from engine.schema import quoted

_MOST_CURRENCIES = 200


def currency_clues(table: Table) -> list[Coded]:
    clues = [
        _merged([read_shape(text).currency for text in shapes.texts], shapes)
        for shapes in (table.numbers["stake"].shapes, table.numbers["win"].shapes)
    ]
    if column := table.column("currency"):
        clues.append(_merged([currency_of(text) or text.upper() for text in column.texts], column))
        if len(clues[-1].texts) > _MOST_CURRENCIES:
            raise table.layout.header.refusal(
                f"{quoted(table.layout.heading('currency'))} has more than {_MOST_CURRENCIES} "
                "values; name the right column with --column currency=HEADING, or none."
            )
    return clues


def split_by_currency(table: Table, clues: list[Coded], rows: Mask) -> Iterator[tuple[str, Mask]]:
    sizes = [len(clue.texts) for clue in clues]
    mixes = np.ravel_multi_index([clue.codes for clue in clues], sizes)
    _mixes, starts, codes = np.unique(mixes[rows], return_index=True, return_inverse=True)
    names = [_currency(table, clues, int(row)) for row in np.flatnonzero(rows)[starts]]
    named = [name for _start, name in sorted(zip(starts, names, strict=True)) if name]
    found = list(dict.fromkeys(named))
    if len(found) <= 1:
        yield next(iter(found), ""), rows
        return

    def rows_in(currency: str) -> Mask:
        chosen = rows.copy()
        chosen[rows] = np.array([name == currency for name in names])[codes]
        return chosen

    if (row := first(rows_in(""))) is not None:
        raise table.refusal(row, f"This row has no currency, in a file of {listed(found)}; add it.")
    yield from ((currency, rows_in(currency)) for currency in found)


def _merged(names: list[str], column: Coded) -> Coded:
    distinct, codes = np.unique(names, return_inverse=True)
    return Coded(distinct.tolist(), codes.astype(np.int32)[column.codes])


def _currency(table: Table, clues: list[Coded], row: int) -> str:
    said = {table.layout.unit(role).currency for role in ("stake", "win")}
    said = (said | {clue.text(row) for clue in clues}) - {""}
    said -= {sign for sign, codes in SHARED_SIGNS.items() if codes & said}
    if len(said) > 1:
        has_column = "currency" in table.layout.columns
        aside = ", or if the amounts were converted, use --column currency=none" * has_column
        raise table.refusal(
            row,
            f"This row and its headings name several currencies ({listed(sorted(said))}); "
            f"give its stake and win in one{aside}.",
        )
    return next(iter(said), "")
