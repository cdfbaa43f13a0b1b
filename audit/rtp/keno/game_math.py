"""Keno's analysis, as `audit.rtp.contract` asks for it."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import NDArray

from audit.rtp.appraisal import LuckStep, Played
from audit.rtp.fixed_odds import FixedOddsMath
from engine.games.keno.rules import KenoRules, catch_name


class Math(FixedOddsMath[KenoRules]):
    """The analysis of keno. A combination is one ticket, against any one draw."""

    method = (
        "For any one draw, the number of possible tickets with each number of catches is given by "
        "the hypergeometric formula. Which numbers a player picks does not change the figures."
    )
    appraisal_method = (
        "The band of results that luck can explain comes from the exact distribution of each "
        "ticket. Several tickets on one draw are followed together, ball by ball, so the band "
        "allows for numbers that they share."
    )

    def combinations(self, wager: str) -> Mapping[str, int]:
        picks, drawn = self.rules.picks(wager), self.rules.drawn
        left = self.rules.balls - drawn
        return {
            catch_name(catches): comb(drawn, catches) * comb(left, picks - catches)
            for catches in range(picks + 1)
        }

    def luck_steps(self, played: Played) -> list[LuckStep]:
        """Return one step for one ticket, or else a step for each ball.

        The ways for many tickets to end together are too many to list. But each ball has only as
        many ways to move the whole bet's worth as there are balls left.
        """
        if len(played.bet.stakes) == 1:
            return super().luck_steps(played)
        holds = np.zeros((len(played.bet.stakes), self.rules.balls + 1), np.int64)
        for row, ticket in zip(holds, played.bet.numbers, strict=True):
            row[list(ticket)] = 1
        balls, turns = list(played.final.drawn), np.arange(self.rules.drawn)
        catches_before = holds[:, balls].cumsum(axis=1) - holds[:, balls]
        gains = [
            stake.amount * self._worth_of_a_catch[stake.wager][turns, catches]
            for stake, catches in zip(played.bet.stakes, catches_before, strict=True)
        ]
        steps, left = [], set(range(1, self.rules.balls + 1))
        for ball, gain_of in zip(balls, (np.transpose(gains) @ holds).tolist(), strict=True):
            ways = Counter([gain_of[each] for each in left])
            steps.append(LuckStep.between([*ways], [count / len(left) for count in ways.values()]))
            left.remove(ball)
        return steps

    @cached_property
    def _worth_of_a_catch(self) -> dict[str, NDArray[np.float64]]:
        """How much more a ticket is worth if the next ball is a catch than if it is not.

        It is given for each wager, by the balls drawn so far and then by the catches so far.
        """
        rules, tables = self.rules, {}
        for wager, pays in rules.pays.items():
            worths, rows = np.array([*map(float, pays.values())]), []
            not_yet_caught = np.arange(rules.picks(wager), -1, -1)
            for drawn_so_far in reversed(range(rules.drawn)):
                rows.append(np.diff(worths, append=worths[-1]))
                chances = np.minimum(not_yet_caught / (rules.balls - drawn_so_far), 1)
                worths = worths + chances * rows[-1]
            tables[wager] = np.array(rows[::-1])
        return tables

    def outcome_space(self) -> tuple[str, int]:
        return "sets of balls that can be drawn", comb(self.rules.balls, self.rules.drawn)
