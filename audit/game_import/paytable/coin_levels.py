"""From the columns that a table has to the coins paid at 1, 2, ... coins bet."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from audit.game_import.paytable.layout import Layout
from engine.errors import InputError
from engine.games.video_poker.rules import MAX_COIN_LEVELS
from engine.schema import quoted

Basis: TypeAlias = Literal["per-coin", "total"]
Amounts: TypeAlias = dict[str, list[int]]

USUAL_COIN_LEVELS = 5


class Pays(NamedTuple):
    """Each hand's pay at each number of coins bet, and what was assumed to find them."""

    by_hand: Amounts  # coins paid, at each coin level
    assumptions: list[str]


def read_pays(layout: Layout, amounts: Amounts, basis: Basis | None, coins: int | None) -> Pays:
    """The pays that the table's numbers stand for, whether they are per coin or per bet."""
    headings = [column.heading for column in layout.pay_columns]
    if basis is None and all(heading and heading.per_coin for heading in headings):
        basis = "per-coin"
    if len(headings) == 1:
        return _from_one_column(layout, amounts, basis, coins)
    pays = _from_many_columns(layout, amounts, basis)
    if coins not in (None, levels := len(next(iter(pays.by_hand.values())))):
        raise _refusal(
            layout,
            f"The table has {levels} coin levels, which set the largest bet; leave out --coins "
            f"{coins}.",
        )
    return pays


def _from_one_column(
    layout: Layout, amounts: Amounts, basis: Basis | None, coins: int | None
) -> Pays:
    (column,) = layout.pay_columns
    pays = {hand: pay for hand, (pay,) in amounts.items()}
    named = column.heading.coins if column.heading else None
    is_one_bet = named is not None and len(named) == 1 and named[0] > 1
    # The lowest hand nearly always returns the stake, so a table per coin goes down to 1.
    goes_down_to_1 = min(filter(None, pays.values()), default=1) == 1
    if basis is None and named != range(1, 2) and (is_one_bet or not goes_down_to_1):
        title = f", {quoted(column.title)}," if column.title else ""
        raise _refusal(
            layout,
            f"The only column of pays{title} may give the pay for each coin or for the whole bet; "
            "say which with --pays per-coin or --pays total.",
        )

    top = named[-1] if named else None
    levels = coins or (top if top and top > 1 else USUAL_COIN_LEVELS)
    _check_level_count(layout, levels)
    if basis == "total":
        bet = named[0] if named and len(named) == 1 else coins
        if not bet:
            raise _refusal(
                layout,
                "The table does not say what bet it pays on; give the number of coins with "
                "--coins N.",
            )
        pays = {hand: _per_coin(layout, hand, pay, bet) for hand, pay in pays.items()}
    return Pays(
        {hand: [pay * level for level in range(1, levels + 1)] for hand, pay in pays.items()},
        [
            (
                f"The table has one column of pays. So the game is assumed to take 1 to {levels} "
                "coins and to pay the same for each coin, with no bonus at the top bet."
            )
        ],
    )


def _per_coin(layout: Layout, hand: str, total: int, bet: int) -> int:
    if total % bet:
        raise layout.hands[hand].refusal(
            f"The pay of {total} for {quoted(layout.label(hand))} does not divide evenly among "
            f"{bet} coins, so the pays for smaller bets are unknown; add a column for every coin "
            "level."
        )
    return total // bet


def _from_many_columns(layout: Layout, amounts: Amounts, basis: Basis | None) -> Pays:
    columns = _column_of_each_level(layout)
    lines = {hand: [line[column] for column in columns] for hand, line in amounts.items()}
    if basis is None and not _mostly_in_proportion(lines.values()):
        raise _refusal(
            layout,
            f"If the columns are for bets of 1 to {len(columns)} coins, most pays are not in "
            "proportion to the bet; check the columns, then say what they hold with --pays "
            "per-coin or --pays total.",
        )
    if basis == "per-coin":
        lines = {
            hand: [pay * level for level, pay in enumerate(line, 1)] for hand, line in lines.items()
        }
    unheaded = (
        f"The table's columns are assumed to be for bets of 1 to {len(columns)} coins, from left "
        "to right."
    )
    return Pays(lines, [] if _named_levels(layout) else [unheaded])


def _named_levels(layout: Layout) -> list[tuple[int, int]]:
    """Each coin level that a heading names, with the place of its column among the pays."""
    return sorted(
        (level, place)
        for place, column in enumerate(layout.pay_columns)
        if column.heading and column.heading.coins
        for level in column.heading.coins
    )


def _column_of_each_level(layout: Layout) -> list[int]:
    places = list(range(len(layout.pay_columns)))
    if layout.header is None:
        _check_level_count(layout, len(places))
        _refuse_several_games(layout)
        return places
    named = _named_levels(layout)
    levels, columns = [level for level, _ in named], [place for _, place in named]
    if levels != list(range(1, len(levels) + 1)) or set(columns) != set(places):
        titles = ", ".join(quoted(column.title) for column in layout.pay_columns)
        raise _refusal(
            layout,
            f"The headings {titles} do not name each coin level once, from 1 up; "
            'give every level a column, headed like "2 coins".',
        )
    _check_level_count(layout, len(levels))
    return columns


def _refuse_several_games(layout: Layout) -> None:
    """Refuses columns headed like "9/6" and "8/5", which are paytables and not coin levels."""
    for row in layout.skipped_rows:
        names = [cell for cell in row.cells if re.search(r"\b\d{1,2}/\d{1,2}\b(?!/\d{4})", cell)]
        if len(names) >= len(layout.pay_columns):
            raise row.refusal(
                f"{quoted(names[0])} and {quoted(names[1])} name different paytables, not coin "
                "levels; import a table with the column of just one."
            )


def _mostly_in_proportion(lines: Iterable[list[int]]) -> bool:
    fits = [all(pay == line[0] * level for level, pay in enumerate(line, 1)) for line in lines]
    return sum(fits) > len(fits) / 2


def _check_level_count(layout: Layout, levels: int) -> None:
    if levels > MAX_COIN_LEVELS:
        raise _refusal(
            layout,
            f"{levels} coin levels are more than the limit of {MAX_COIN_LEVELS}; give fewer.",
        )


def _refusal(layout: Layout, sentence: str) -> InputError:
    return (layout.header or min(layout.hands.values())).refusal(sentence)
