"""Played rounds of video poker: one step for the deal, and one for each hand's draw."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from audit.rtp.appraisal import Appraisal, LuckStep, Played, Trial
from audit.rtp.video_poker.analysis import PokerAnalysis
from audit.rtp.video_poker.draws import DrawTables
from engine.cards import JOKER
from engine.games.events import Settled
from engine.games.video_poker.rules import HOLD_ACTIONS, PokerBet, PokerRules
from engine.words import counted

_HOLD_OF = {action: hold for hold, action in enumerate(HOLD_ACTIONS)}


class PokerAppraiser:
    """The `Appraiser` of video poker, which values each hold at the coins really bet."""

    method = (
        "The band of results that luck can explain comes from two exact distributions: that of the "
        "deal, which a round's hands share, and that of each hand's draw. It uses the cards that "
        "the player actually held, and the coins actually bet."
    )

    def __init__(
        self,
        rules: PokerRules,
        tables: DrawTables,
        lines: Sequence[str],
        analysis_at: Callable[[int], PokerAnalysis],
    ) -> None:
        self._tables = tables
        self._level = cache(lambda coins: _Level(analysis_at(coins)))
        self._names = tuple(line.replace("_", " ") for line in lines)
        self._line_of = {line: at for at, line in enumerate(lines)}
        self._cards = np.array([tables.deck.rank_and_suit(card) for card in range(JOKER + 1)])
        is_allowed = np.array([action in rules.holds for action in HOLD_ACTIONS])
        self._weights = (is_allowed * tables.combinations_per_deal // tables.draws)[:, None]

    def appraise(self, rounds: Sequence[Played]) -> list[Appraisal]:
        deals = self._cards[np.array([each.decisions[0][0].cards for each in rounds])]
        draws = self._tables.outcomes_of_each(deals[..., 0], deals[..., 1])
        pays = np.array([self._level(each.bet.coins).pays for each in rounds])
        values = (draws * pays).sum(axis=2) * self._weights

        chosen = np.array([_HOLD_OF[each.decisions[0][1]] for each in rounds])
        index = np.arange(len(rounds))
        shortfalls = values.max(axis=0) - values[chosen, index]
        chances = draws[chosen, index] / self._tables.draws[chosen, None]
        sizes = pays - (chances * pays).sum(axis=1, keepdims=True)
        columns = (values.argmax(axis=0), shortfalls, sizes, chances)
        return list(map(self._appraise_one, rounds, *(column.tolist() for column in columns)))

    def _appraise_one(
        self, played: Played, best: int, shortfall: int, sizes: list[float], chances: list[float]
    ) -> Appraisal:
        bet: PokerBet = played.bet
        level = self._level(bet.coins)
        appraisal = Appraisal(bet.hands, level.net * bet.total, level.rtp * bet.total)
        appraisal.steps = [
            (level.deal, bet.total),
            *[(LuckStep(sizes, chances), bet.coin)] * bet.hands,
        ]
        results = [each for each in played.final.showdown if isinstance(each, Settled)]
        seen = [self._line_of[result.outcome] for result in results]
        appraisal.trials = [Trial(self._names, chances, bet.hands, seen)]
        if shortfall:
            cost = Fraction(shortfall * bet.coin * bet.hands, self._tables.combinations_per_deal)
            appraisal.mistakes = [(_mistake(_HOLD_OF[played.decisions[0][1]], best), cost)]
        return appraisal


class _Level:
    def __init__(self, analysis: PokerAnalysis) -> None:
        self.pays = analysis.pays
        self.rtp, self.net = float(analysis.rtp), analysis.rtp - 1
        deals, total = analysis.deals_by_value, analysis.deals_by_value.total()
        self.deal = LuckStep.between(
            [value / analysis.value_of_a_bet for value in deals],
            [count / total for count in deals.values()],
        )


def _mistake(chosen: int, best: int) -> str:
    held, better = chosen.bit_count(), best.bit_count()
    cards = counted(held, "card")
    return f"held the wrong {cards}" if held == better else f"held {cards} instead of {better}"
