"""A game's arithmetic as sheets of a workbook, and the table of outcomes that most games share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from audit.render.model import Section
from audit.render.workbook.formulas import (
    COUNT,
    DECIMAL,
    ODDS,
    PERCENT,
    PROBABILITY,
    Entry,
    formula,
    sum_of,
    sum_where,
)
from audit.render.workbook.model import Grid, LiveCell, Sheet, facts

PARTS = ("Part of the RTP", "Part of the variance")


class WagerCells(NamedTuple):
    """The cells that hold a wager's chief figures. One that is not known exactly is None."""

    rtp: Entry
    hit_frequency: Entry | None
    variance: Entry | None
    hit: str = "anything is paid, if only a part of the stake"  # what counts as one


class Workings(NamedTuple):
    """A family's part of the PAR workbook."""

    sheets: Sequence[Sheet]
    wagers: Mapping[str, WagerCells]  # by name
    caveats: Sequence[str] = ()  # what a change to an input leaves as it was
    strategy: Sequence[Section] = ()  # the chart or list that the figures are for


class CountedOutcome(NamedTuple):
    """One row of a table of outcomes."""

    name: str
    pay: Entry  # stake included
    combinations: Entry


def odds_against(chance: Entry) -> LiveCell:
    """Return the N of "1 in N"."""
    return formula(1 / chance, ODDS) if chance.value else "never"


def outcome_grids(
    outcomes: Sequence[CountedOutcome], bet: Entry | None = None, heading: str = "Outcome"
) -> tuple[list[Grid], WagerCells]:
    """Return a table from pays and combinations to the RTP, and the figures that follow from it.

    The pays are for `bet` coins, or else for a bet of 1.
    """
    pays = [each.pay for each in outcomes]
    in_bets = [pay / bet if bet else pay for pay in pays]
    total = formula(sum_of([each.combinations for each in outcomes]), COUNT)
    chances = [formula(each.combinations / total, PROBABILITY) for each in outcomes]
    parts = [formula(pay * chance, PERCENT) for pay, chance in zip(in_bets, chances, strict=True)]
    rtp = formula(sum_of(parts), PERCENT)
    spreads = [
        formula(chance * (pay - rtp) ** 2, DECIMAL)
        for pay, chance in zip(in_bets, chances, strict=True)
    ]
    variance = formula(sum_of(spreads), DECIMAL)
    table = Grid(
        [heading, "Pays", "Combinations", "Probability", "1 in", *PARTS],
        [
            [*outcome, chance, odds_against(chance), part, spread]
            for outcome, chance, part, spread in zip(outcomes, chances, parts, spreads, strict=True)
        ],
        ["Total", "", total, formula(sum_of(chances), PROBABILITY), "", rtp, variance],
    )
    hits = formula(sum_where(chances, pays, ">", 0), PERCENT)
    figures = [
        *([("Bet, in coins", bet)] if bet else []),
        ("RTP", formula(rtp, PERCENT)),
        ("Variance", formula(variance, DECIMAL)),
        ("Hit frequency", hits),
        *rates(chances, pays, bet or 1),
    ]
    return [table, facts(figures)], WagerCells(rtp, hits, variance)


def rates(
    chances: Sequence[Entry], amounts: Sequence[Entry], push: Entry | int
) -> list[tuple[str, Entry]]:
    """Return the chances of an amount above, at and below that of a push, with their labels."""
    return [
        (f"{name} rate", formula(sum_where(chances, amounts, comparison, push), PERCENT))
        for name, comparison in (("Win", ">"), ("Push", "="), ("Loss", "<"))
    ]
