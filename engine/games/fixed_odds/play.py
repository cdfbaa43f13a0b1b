"""Taking and paying the stakes of a game of fixed odds."""

from collections.abc import Iterable

from engine.games.events import Settled, Staked
from engine.games.fixed_odds.rules import FixedOddsBet, FixedOddsRules


def staking(bet: FixedOddsBet) -> list[Staked]:
    """The events that open a round."""
    return [Staked(stake.place, stake.amount) for stake in bet.stakes]


def settle(
    rules: FixedOddsRules, bet: FixedOddsBet, outcomes: Iterable[str]
) -> tuple[tuple[Settled], ...]:
    """The settlement of each stake, given the outcome of each."""
    settlements = []
    for stake, outcome in zip(bet.stakes, outcomes, strict=True):
        pay = rules.pays[stake.wager].get(outcome, 0)
        paid = stake.amount * pay.numerator // pay.denominator  # the bet's unit makes this exact
        settlements.append((Settled(stake.place, outcome, stake.amount, paid),))
    return tuple(settlements)
