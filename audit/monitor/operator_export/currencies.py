"""Each row's currency, from the headings, a column, and the signs on its amounts."""

from collections.abc import Iterator, Sequence

from audit.files.question import listed
from audit.files.units import SHARED_SIGNS, currency_of
from audit.monitor.operator_export.coding import Coded, Coder, Mask, first
from audit.monitor.operator_export.table import ExportTable
from engine.schema import quoted

_MOST_CURRENCIES = 200


def currency_clues(table: ExportTable) -> list[Coded[str]]:
    """The currency that each row names in its stake, in its win, and in any column for it."""
    clues = [table.numbers[role].styles.map(lambda s: s.currency) for role in ("stake", "win")]
    if column := table.column("currency"):
        clues.append(column.map(lambda text: currency_of(text) or text.upper()))
        if len(clues[-1].values) > _MOST_CURRENCIES:
            raise table.layout.header.refusal(
                f"{quoted(table.layout.heading('currency'))} has more than {_MOST_CURRENCIES} "
                "different values, so it cannot be the currency. Name the right column with "
                "--column currency=HEADING, or add --column currency=none."
            )
    return clues


def split_by_currency(
    table: ExportTable, clues: Sequence[Coded[str]], rows: Mask
) -> Iterator[tuple[str, Mask]]:
    """Each currency with its share of those rows. It is "" if the file names none."""
    in_headings = [table.layout.unit(role).currency for role in ("stake", "win")]
    in_rows = Coder(zip(*(clue.each(str, object) for clue in clues), strict=True)).finish()
    named = in_rows.map(lambda names: _distinct({*names, *in_headings}))
    if (row := first(rows & named.each(lambda names: len(names) > 1))) is not None:
        has_column = "currency" in table.layout.columns
        aside = ", or if the amounts were converted, use --column currency=none" * has_column
        raise table.refusal(
            row,
            f"This row and its headings name several currencies ({listed(named.at(row))}). Ask the "
            f"operator for stakes and wins in one currency{aside}.",
        )
    found = [names[0] for names in named.among(rows) if names]
    if len(found) <= 1:
        yield next(iter(found), ""), rows
    elif (unnamed := rows & ~named.each(bool)).any():
        raise table.unusable(
            unnamed, f"This row names no currency, but the other rows are in {listed(found)}"
        )
    else:
        yield from ((name, rows & named.each((name,).__eq__)) for name in found)


def _distinct(names: set[str]) -> tuple[str, ...]:
    """The currencies named, where "$" beside "USD" is only one."""
    explained = {sign for sign, codes in SHARED_SIGNS.items() if codes & names}
    return tuple(sorted(names - explained - {""}))
