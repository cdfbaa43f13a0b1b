"""Each row's win, worked out from GGR, profit or a multiplier, or held against such columns."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from audit.files.headings import RATIOS, words_of
from audit.files.numbers import DECIMAL_MARKS, DecimalMark
from audit.files.units import Unit, unit_of
from audit.monitor.operator_export.amounts import AmountColumn
from audit.monitor.operator_export.coding import Integers, Mask, first
from audit.monitor.operator_export.figures import MOST_SUM, Figures, spare_decimals
from audit.monitor.operator_export.layout import column_option
from audit.monitor.operator_export.table import ExportTable
from engine.errors import InputError
from engine.schema import quoted

Reals = NDArray[np.float64]

_MOST_DESIGNS = 2  # a period may span a change of paytable
_BY_DESIGN = {"theoretical", "expected", "target"}
_FLOAT_NOISE = 1e-12
_ROUNDING_STEPS = 1.5  # half a step in each of three rounded figures


def with_wins(table: ExportTable, figures: Figures, rows: Mask) -> Figures:
    """The figures with stakes as positive amounts, and under "win" all that players were paid."""
    stakes, written = figures.values["stake"] * rows, figures.values["win"] * rows
    stakes = -stakes if are_debits(figures, rows) else stakes
    decimals = figures.decimals
    match table.layout.win_from:
        case "ggr":
            wins = stakes - written
        case "profit":
            wins = stakes + written
        case "multiplier":
            stakes, wins, decimals = _multiplied(table, stakes, written, decimals)
        case _:
            wins = written
    values = {**figures.values, "stake": stakes, "win": wins}
    return replace(figures, values=values, decimals=decimals)


def are_debits(figures: Figures, rows: Mask) -> bool:
    """Whether every stake is written as a negative amount."""
    stakes = figures.values["stake"][rows]
    return bool((stakes <= 0).all() and stakes.any())


def _multiplied(
    table: ExportTable, stakes: Integers, multipliers: Integers, decimals: int
) -> tuple[Integers, Integers, int]:
    """The stakes, the wins and their decimals, which are as many as the products need."""
    spare, unused = spare_decimals(stakes, decimals), spare_decimals(multipliers, decimals)
    stakes, multipliers, more = stakes // 10**spare, multipliers // 10**unused, decimals - unused
    sums = np.cumsum(np.abs(stakes) * np.maximum(np.abs(multipliers), 10.0**more))
    if (row := first(sums >= MOST_SUM)) is not None:
        raise table.refusal(
            row,
            f"With {table.cell('win', row)}, the sum of the wins is too large to be held exactly. "
            "Ask the operator for an export with the amounts paid, or of a shorter period.",
        )
    return stakes * 10**more, stakes * multipliers, decimals - spare + more


def check_against_other_columns(table: ExportTable, figures: Figures, rows: Mask) -> Iterator[str]:
    """Refuses a column that contradicts the stakes and wins, and notes each one that agrees."""
    wins = figures.values["win"] / 10**figures.decimals
    for at, column in table.cross_checks.items():
        heading = quoted(table.layout.header.cells[at])
        compared = rows & column.styles.each(lambda style: style.is_number) & ~column.blanks
        if table.layout.cross_checks[at] in RATIOS:
            compared &= figures.values["stake"] > 0
        if (row := first(_misfits(table, figures, at, compared, wins))) is not None:
            if not _may_be_theory(table, at, compared):
                raise _contradiction(table, figures, at, compared, row)
            yield (
                f"{heading} does not match the stakes and wins. It has at most {_MOST_DESIGNS} "
                "different values, so it was taken to be a theoretical figure, not a result. Check "
                "that it is."
            )
            continue
        if compared.any():
            yield f"{heading} agrees with the stakes and wins in {table.count(compared)}."
        if (others := rows & ~compared).any():
            yield f"{heading} was not compared in {table.tally(others)}, where it holds no number."


def _may_be_theory(table: ExportTable, at: int, rows: Mask) -> bool:
    """Whether a column such as "RTP" repeats the game's design, which seldom changes."""
    layout = table.layout
    words = set(words_of(layout.header.cells[at]))
    # Beside a sum, a plain "RTP" may well be what was paid. Beside one round, it hardly is.
    is_of_one_round = "rounds" not in layout.columns and "actual" not in words
    if layout.cross_checks[at] not in RATIOS or not (is_of_one_round or words & _BY_DESIGN):
        return False
    return len(np.unique(table.cross_checks[at].digits[rows])) <= _MOST_DESIGNS


def _contradiction(
    table: ExportTable, figures: Figures, at: int, rows: Mask, row: int
) -> InputError:
    """The refusal, with any other meaning of the win's column under which every row agrees."""
    layout, heading = table.layout, quoted(table.layout.header.cells[at])
    found = (
        f"{quoted(table.cross_checks[at].cells.at(row))} under {heading} contradicts "
        f"{table.cell('stake', row)} and {table.cell('win', row)}"
    )
    stakes, written = (figures.values[role] / 10**figures.decimals for role in ("stake", "win"))
    meanings = {"multiplier": stakes * written, "profit": stakes + written, "ggr": stakes - written}
    for role, wins in meanings.items() if layout.win_from == "win" else ():
        if (wins[rows] >= 0).all() and not _misfits(table, figures, at, rows, wins).any():
            option = column_option(role, layout.header, layout.columns["win"])
            return table.refusal(
                row,
                f"{found}. Every row agrees if {quoted(layout.heading('win'))} holds the {role}, "
                f"not the amount paid. If it does, add --column {option}.",
                {"--column": (option,)},
            )
    return table.refusal(
        row,
        f"{found}. Ask the operator which is right. If {heading} means something else, such as a "
        "theoretical figure or a result after bonuses, leave it out with --ignore-column.",
        {"--ignore-column": (layout.reference(at),)},
    )


def _misfits(table: ExportTable, figures: Figures, at: int, rows: Mask, wins: Reals) -> Mask:
    """Those of the rows that the column does not fit, under the reading of it that fits most."""
    layout, column = table.layout, table.cross_checks[at]
    stakes = figures.values["stake"] / 10**figures.decimals
    unit = unit_of(words_of(layout.header.cells[at]))
    power = (layout.unit("stake") if unit == Unit() else unit).power
    are_sums = "rounds" in layout.columns
    # Whole numbers are exact in one round, but a report may round its sums to them.
    money_step = max(
        _step(amounts, figures.mark or ".", are_sums) * 10.0 ** layout.unit("stake").power
        for amounts in (table.numbers["stake"], table.numbers["win"])
    )
    readings: list[Mask] = []
    # A ratio has no thousands, so it may use either mark.
    is_ratio = layout.cross_checks[at] in RATIOS
    for mark in (figures.mark,) if figures.mark and not is_ratio else DECIMAL_MARKS:
        values, step = _values(column, mark), _step(column, mark, are_sums)
        if is_ratio:
            shares = stakes - wins if layout.cross_checks[at] == "hold" else wins
            readings += [
                rows & each for each in _off_ratio(shares, stakes, values, step, money_step)
            ]
            continue
        if layout.cross_checks[at] == "multiplier":
            # A dice game lists the multiplier that was played for, even in a round that was lost.
            is_target = bool(values[rows].all())
            expected = [np.where(is_target & (wins == 0), 0, stakes * values)]
            allowed = stakes * step + money_step
        else:
            values, step = values * 10.0**power, step * 10.0**power
            is_win = layout.cross_checks[at] == "win"
            # A net result may be the player's or the house's.
            expected = [values] if is_win else [stakes + values, stakes - values]
            allowed = np.full(len(rows), _ROUNDING_STEPS * max(step, money_step))
        allowed += _FLOAT_NOISE * (np.abs(stakes) + np.abs(wins))
        readings += [rows & ~(np.abs(each - wins) <= allowed) for each in expected]
    return min(readings, key=np.count_nonzero)


def _off_ratio(
    parts: Reals, stakes: Reals, ratios: Reals, step: float, money_step: float
) -> Iterator[Mask]:
    """The rows whose ratio is not that of part to stake: in percent, then as a fraction."""
    for whole in (100, 1) if step < 1 else (100,):
        allowed = abs(stakes) * (step / whole + _FLOAT_NOISE) + money_step * (
            1 + abs(ratios) / whole
        )
        yield ~(abs(stakes * ratios / whole - parts) <= allowed)


def _values(column: AmountColumn, mark: DecimalMark) -> Reals:
    """The column's numbers, with NaN for any that this decimal mark does not allow."""
    decimals: Reals = column.styles.each(lambda style: style.decimals(mark), float)
    return column.digits / 10.0**decimals


def _step(column: AmountColumn, mark: DecimalMark, may_be_rounded_whole: bool) -> float:
    """What the column may have been rounded to: the last decimal that it uses."""
    decimals = max(style.decimals(mark) or 0 for style in column.styles.values)
    return 10.0**-decimals if decimals or may_be_rounded_whole else 0.0
