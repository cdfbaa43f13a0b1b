"""Roulette's analysis, as `audit.rtp.contract` asks for it."""

from collections.abc import Iterator, Mapping

from audit.rtp.fixed_odds import FixedOddsMath
from engine.games.fixed_odds.rules import LOSE, FixedOddsBet
from engine.games.roulette.rules import HALF_BACK, WIN, RouletteRules

_NUMBERS = 36
# Stated apart from the layout, so that a placement of the wrong size shows as a disagreement.
_POCKETS_COVERED = {
    "straight": 1,
    "split": 2,
    "street": 3,
    "corner": 4,
    "five_numbers": 5,
    "six_line": 6,
    "dozen": 12,
    "column": 12,
    "even_money": 18,
}


class Math(FixedOddsMath[RouletteRules]):
    """The analysis of roulette, whose pockets are its combinations."""

    method = (
        "For each wager, the pockets on which it wins, loses or gets half its stake back are "
        "counted. A wager covers the same number of pockets wherever it is placed, so all its "
        "placements have the same figures."
    )

    def combinations(self, wager: str) -> Mapping[str, int]:
        covered, zeros = _POCKETS_COVERED[wager], self.rules.zeros
        if HALF_BACK in self.rules.pays[wager]:
            return {WIN: covered, HALF_BACK: zeros, LOSE: _NUMBERS - covered}
        return {WIN: covered, LOSE: _NUMBERS + zeros - covered}

    def outcomes_together(self, bet: FixedOddsBet) -> Iterator[tuple[list[str], int]]:
        for pocket in range(_NUMBERS + self.rules.zeros):
            # A wager that has no pay for half back gets nothing for it.
            otherwise = LOSE if 1 <= pocket <= _NUMBERS else HALF_BACK
            yield [WIN if pocket in covered else otherwise for covered in bet.numbers], 1

    def outcome_space(self) -> tuple[str, int]:
        return "pockets of the wheel", _NUMBERS + self.rules.zeros
