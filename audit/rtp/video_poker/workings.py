"""Video poker's sheets of the PAR workbook: the paytable, and the outcomes at each coin level."""

from collections.abc import Sequence

from audit.render.figures import exact
from audit.render.workbook.formulas import (
    COUNT,
    DECIMAL,
    PERCENT,
    Entry,
    changeable,
    fixed,
    formula,
)
from audit.render.workbook.model import Grid, Sheet, fixed_sheet
from audit.rtp.video_poker.analysis import PokerAnalysis
from audit.rtp.video_poker.sheet import coins_in_words, several_hands
from audit.rtp.workings import CountedOutcome, WagerCells, Workings, outcome_grids
from engine.games.contract import MAIN_WAGER
from engine.games.video_poker.categories import hand_in_words


def workings(
    names: Sequence[str], levels: Sequence[PokerAnalysis], coins: int, hand_counts: Sequence[int]
) -> Workings:
    """Return the sheets. The headline is the level of `coins`, and the last name pays nothing."""
    hands = list(map(hand_in_words, names))
    pays = [[changeable(pay) for pay in level.pays[:-1]] for level in levels]
    labels = [coins_in_words(level.coins) for level in levels]
    paytable = Sheet(
        "Pays",
        "The paytable",
        "Each pay is in coins, for the whole bet, and includes the stake. Every coin level has "
        "its own pays, so a change at one level does not affect the others.",
        [Grid(["Hand", *labels], list(zip(hands[:-1], *pays, strict=True)))],
    )
    sheets, cells = zip(
        *(_level(hands, *each) for each in zip(levels, pays, strict=True)), strict=True
    )
    by_level = Grid(
        ["Bet", "RTP", "Hit frequency", "Variance", "Exact RTP (fixed)"],
        [
            [label, *map(formula, figures[:3], (PERCENT, PERCENT, DECIMAL)), rtp]
            for label, figures, level in zip(labels, cells, levels, strict=True)
            for rtp in [exact(level.rtp)["fraction"]]
        ],
    )
    several = several_hands(levels[coins - 1], hand_counts)
    title = f"{several.title}, at {labels[coins - 1]}"
    return Workings(
        [
            paytable,
            Sheet(
                "Coin levels",
                "Coin levels",
                "A coin level is the number of coins bet on a hand. Each level has a sheet of its "
                "own.",
                [by_level],
            ),
            *reversed(sheets),
            fixed_sheet("Several hands", title, several.blocks),
        ],
        {MAIN_WAGER: cells[coins - 1]},
    )


def _level(
    hands: Sequence[str], level: PokerAnalysis, pays: Sequence[Entry]
) -> tuple[Sheet, WagerCells]:
    lines = zip(hands, [*map(formula, pays), fixed(0)], level.combinations, strict=True)
    outcomes = [CountedOutcome(hand, pay, fixed(count, COUNT)) for hand, pay, count in lines]
    grids, cells = outcome_grids(outcomes, fixed(level.coins), "Hand")
    bet = coins_in_words(level.coins)
    note = (
        "The pays come from the sheet Pays. The combinations are those of the strategy for the "
        "original pays: changing a pay does not optimise the strategy again."
    )
    return Sheet(bet, f"Outcomes at {bet}", note, grids), cells
