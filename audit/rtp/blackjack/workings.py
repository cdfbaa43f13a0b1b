"""The main bet's sheets of the PAR workbook.

Its only pay is that of a blackjack. No decision depends on that pay, so it can be an input.
"""

from fractions import Fraction

from audit.render.workbook.formulas import (
    DECIMAL,
    PERCENT,
    PROBABILITY,
    SIGNED,
    Entry,
    changeable,
    fixed,
    formula,
    sum_of,
    sum_where,
)
from audit.render.workbook.model import Grid, LiveCell, Sheet, facts
from audit.rtp.blackjack.analysis import BlackjackAnalysis
from audit.rtp.blackjack.up_card import NATURAL
from audit.rtp.contract import Distribution
from audit.rtp.workings import PARTS, WagerCells, odds_against, rates
from engine.games.blackjack.rules import SPLIT

CAVEAT = (
    "The main bet cannot be worked out from a simple table of combinations. Its probabilities and "
    "mean net wins come from playing out every hand, so they are fixed in this workbook. Only the "
    "pay for a blackjack can be changed."
)
_PAID_BLACKJACK = "blackjack that wins"
_HIT = "the seat wins or pushes"


class MainBet:
    """The main bet by net win and by first two cards. Both tables give the same RTP."""

    def __init__(self, analysis: BlackjackAnalysis, odds: Fraction) -> None:
        self._analysis, self._odds = analysis, changeable(odds)
        # A blackjack never loses, so all of its mean net win comes from those that are paid.
        self._paid = analysis.starts[NATURAL].net / odds

    def by_net_win(self, distribution: Distribution) -> tuple[Sheet, WagerCells]:
        """Return the sheet of net wins. With resplits, those of a split are only a mean."""
        rows = [(_PAID_BLACKJACK, fixed(self._paid, PROBABILITY), self._odds)]
        for (name, net), chance in reversed([*distribution.chances.items()]):
            if net is None:
                split = self._analysis.starts[SPLIT]
                name, win = f"{name}, on average", fixed(split.net / split.chance, SIGNED)
            else:
                chance, win = chance - self._paid * (net == self._odds.value), fixed(net)
            if chance:
                rows.append((name, fixed(chance, PROBABILITY), win))
        title = "The main bet, by net win"
        note = (
            "Net wins are for one seat, in initial bets. A row's part of the RTP is its "
            "probability times 1 plus its net win, so a lost double counts below 0."
        )
        if distribution.by_net is None:
            grid, rtp, _ = _table("Outcome", "Net win", rows, has_variance=False)
            note += (
                " Because pairs may be resplit, only the mean result of a split is known exactly. "
                "So all splits share one row, and no variance or hit frequency is given."
            )
            parts = [grid, facts([("RTP", formula(rtp, PERCENT))])]
            return Sheet("Main bet", title, note, parts), WagerCells(rtp, None, None, _HIT)
        grid, rtp, variance = _table("Outcome", "Net win", rows, has_variance=True)
        _, chances, wins = zip(*rows, strict=True)
        hits = formula(sum_where(chances, wins, ">=", 0), PERCENT)
        figures = [
            ("RTP", formula(rtp, PERCENT)),
            ("Variance", formula(variance, DECIMAL)),
            ("Hit frequency (win or push)", hits),
            *rates(chances, wins, 0),
        ]
        sheet = Sheet("Main bet", title, note, [grid, facts(figures)])
        return sheet, WagerCells(rtp, hits, variance, _HIT)

    def by_start(self, insurance_rtp: Fraction) -> Sheet:
        """Return the sheet that splits the RTP by how a seat starts, with the other bases."""
        starts = dict(self._analysis.starts)
        rows = [(_PAID_BLACKJACK, fixed(self._paid, PROBABILITY), formula(self._odds, SIGNED))]
        if pushed := starts.pop(NATURAL).chance - self._paid:
            rows.append(("blackjack that pushes", fixed(pushed, PROBABILITY), fixed(0, SIGNED)))
        rows += [
            (name, fixed(start.chance, PROBABILITY), fixed(start.net / start.chance, SIGNED))
            for name, start in starts.items()
        ]
        grid, rtp, _ = _table("First two cards", "Mean net win", rows, has_variance=False)
        staked = fixed(self._analysis.staked, DECIMAL)
        figures = [
            ("House edge on the initial bet", formula(1 - rtp, PERCENT)),
            ("Mean total stake, in initial bets", staked),
            ("RTP of the total staked", formula(1 - (1 - rtp) / staked, PERCENT)),
            ("RTP of insurance, as a separate bet", fixed(insurance_rtp, PERCENT)),
        ]
        note = "The pay for a blackjack comes from the sheet named Main bet."
        title = "The main bet, by what happens to a seat's first two cards"
        return Sheet("First two cards", title, note, [grid, facts(figures)])


def _table(
    outcome: str, amount: str, rows: list[tuple[str, Entry, Entry]], has_variance: bool
) -> tuple[Grid, Entry, Entry]:
    """Return a table of outcomes with their chances and net wins, its RTP and its variance."""
    parts = [formula(chance * (net + 1), PERCENT) for _, chance, net in rows]
    rtp = formula(sum_of(parts), PERCENT)
    spreads = [formula(chance * (net + 1 - rtp) ** 2, DECIMAL) for _, chance, net in rows]
    variance = formula(sum_of(spreads), DECIMAL)
    certain = formula(sum_of([chance for _, chance, _ in rows]), PROBABILITY)
    columns = [outcome, amount, "Probability", "1 in", *PARTS]
    body: list[list[LiveCell]] = [
        [name, net, chance, odds_against(chance), part, spread]
        for (name, chance, net), part, spread in zip(rows, parts, spreads, strict=True)
    ]
    total: list[LiveCell] = ["Total", "", certain, "", rtp, variance]
    shown = slice(None if has_variance else -1)
    return Grid(columns[shown], [row[shown] for row in body], total[shown]), rtp, variance
