"""Baccarat's analysis, as `audit.rtp.contract` asks for it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from audit.rtp.baccarat.coups import count_endings
from audit.rtp.fixed_odds import FixedOddsMath
from engine.games.baccarat.outcomes import Ending
from engine.games.baccarat.rules import BaccaratRules
from engine.games.fixed_odds.rules import LOSE, FixedOddsBet


class Math(FixedOddsMath[BaccaratRules]):
    """The analysis of baccarat. A combination is an order of the shoe's first six cards."""

    method = (
        "A round of baccarat uses at most six cards. Every possible order of the first six cards "
        "of a fresh shoe is counted exactly, by how the round ends: each hand's total, its number "
        "of cards and whether it starts with a pair."
    )

    @cached_property
    def _endings(self) -> Counter[Ending]:
        (shoe,) = self.rules.draws
        return count_endings(shoe.items, is_replaced=shoe.copies is None)

    def combinations(self, wager: str) -> Mapping[str, int]:
        listed = {
            outcome: sum(self._endings[ending] for ending in self.rules.endings_of(outcome))
            for outcome in self.rules.pays[wager]
        }
        return listed | {LOSE: self._endings.total() - sum(listed.values())}

    def outcomes_together(self, bet: FixedOddsBet) -> Iterable[tuple[tuple[str, ...], int]]:
        tables = [self.rules.outcomes[stake.wager] for stake in bet.stakes]
        counts = Counter[tuple[str, ...]]()
        for ending, count in self._endings.items():
            counts[tuple([table.get(ending, LOSE) for table in tables])] += count
        return counts.items()

    def outcome_space(self) -> tuple[str, int]:
        return "orders of the six cards that a coup may use", self._endings.total()
