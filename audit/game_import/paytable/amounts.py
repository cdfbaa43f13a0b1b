"""The numbers in a paytable's columns of pays."""

import re
from decimal import Decimal

from audit.files.numbers import DecimalMark, possible_values
from audit.game_import.paytable.layout import Column, Layout
from engine.errors import InputError
from engine.games.video_poker.rules import MAX_PAY
from engine.schema import quoted

_UNIT = re.compile(r" ?(?:coin|credit)s?$", re.IGNORECASE)


def read_amounts(layout: Layout) -> dict[str, list[int]]:
    """For each hand, the whole number in each column of pays."""
    values = {
        (hand, column): possible_values(_UNIT.sub("", row.cell(column.position)))
        for hand, row in layout.hands.items()
        for column in layout.pay_columns
    }
    amounts: dict[str, list[int]] = {hand: [] for hand in layout.hands}
    for (hand, column), possible in values.items():
        candidates = set(possible.values())
        if len(candidates) > 1 and _marks_thousands(possible, list(values.values())):
            candidates = {max(candidates)}
        if len(candidates) > 1:
            problem = "may hold thousands or decimals; write each pay in plain digits"
            raise _refusal(layout, hand, column, problem)
        if not candidates or (amount := candidates.pop()) != int(amount):
            problem = "is not a whole number in plain digits; write the coins paid, stake included"
            raise _refusal(layout, hand, column, problem)
        if amount > MAX_PAY:
            raise _refusal(layout, hand, column, f"is above the limit of {MAX_PAY:,}; check it")
        amounts[hand].append(int(amount))
    return amounts


def _marks_thousands(
    doubtful: dict[DecimalMark, Decimal], table: list[dict[DecimalMark, Decimal]]
) -> bool:
    """4.000 is four thousand if its table writes small pays plainly, and none like 2.5 or 9.00."""
    decimal_mark = max(doubtful, key=doubtful.__getitem__)  # the one that makes it thousands
    numbers = [possible for possible in table if possible]
    return all(decimal_mark in possible for possible in numbers) and any(
        len(set(possible.values())) == 1 for possible in numbers
    )


def _refusal(layout: Layout, hand: str, column: Column, problem: str) -> InputError:
    row = layout.hands[hand]
    cell = row.cell(column.position)
    return row.refusal(
        f"The pay for {quoted(layout.label(hand))} in column {column.position + 1}, "
        f"{quoted(cell) if cell else 'a blank'}, {problem}."
    )
