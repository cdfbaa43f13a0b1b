"""What side bets add to a played round's theory and luck.

A side bet is decided by the cards that also decide what the hand is worth: two tens win Lucky
Ladies and most likely the hand. So it takes no steps of luck of its own. It joins the steps of the
up card and of its seat's first two cards, and whatever still hangs on a dealer's blackjack joins
the step in which that is found.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from audit.rtp.appraisal import Appraisal, LuckStep, Played, Trial
from audit.rtp.blackjack.against import Against
from audit.rtp.blackjack.side_bets import line_chances, line_of_each_deal
from audit.rtp.blackjack.strategy import AS_HAND, POINTS
from engine.cards import Card
from engine.games.blackjack.side_bet_rules import NO_LINE, SideBet
from engine.games.events import Settled

_Amounts: TypeAlias = tuple[int, ...]  # on the hand, then on each side bet on offer
_STEPS_REMEMBERED = 2_000


class _Worths(NamedTuple):
    """The ways in which some cards may fall."""

    chances: NDArray[np.float64]
    worths: NDArray[np.float64]  # a row for each way, and a column for each of the _Amounts

    def step(self, amounts: _Amounts) -> LuckStep:
        worths = self.worths @ np.array(amounts, float)
        return LuckStep((worths - self.chances @ worths).tolist(), self.chances.tolist())


class SideLuck:
    """Appraises the deal of a round that has side bets, given the `ways` of `ways_in_shoe`."""

    def __init__(
        self, side_bets: Sequence[SideBet], ways: NDArray[np.int64], against: Mapping[int, Against]
    ) -> None:
        self._side_bets, self._ways, self._against = side_bets, ways, against
        self._chances = [line_chances(each, ways) for each in side_bets]
        self._rtps = [
            sum(chance * pay for chance, (_line, pay) in zip(chances, each.pays, strict=False))
            for each, chances in zip(side_bets, self._chances, strict=True)
        ]
        # By deal, then by side bet.
        self._pays = np.stack([_pay_of_each_deal(each) for each in side_bets], axis=-1)
        self._up_cards, self._openings = self._worths_of_up_cards(), cache(self._worths_of_openings)
        remembered = lru_cache(_STEPS_REMEMBERED)
        self._up_card_step = remembered(self._up_cards.step)
        self._opening_step = remembered(lambda up, amounts: self._openings(up).step(amounts))

    def appraise_deal(self, played: Played, appraisal: Appraisal) -> float:
        """Add the side bets' theory and trials, and the steps of the up card and of each seat.

        Return how much more the side bets will pay if the dealer has a blackjack.
        """
        bet, drawn = played.bet, played.final.drawn
        none = (0,) * len(bet.seats)
        by_wager = [bet.seats, *(bet.side_bets.get(each.name, none) for each in self._side_bets)]
        seats = [amounts for amounts in zip(*by_wager, strict=True) if amounts[0]]
        totals, up, on_blackjack = tuple(map(sum, by_wager)), drawn[len(seats)], 0.0

        appraisal.steps.append((self._up_card_step(totals), 1))
        for at, amounts in enumerate(seats):
            appraisal.steps.append((self._opening_step(up, amounts), 1))
            without, with_blackjack = self._pays[up, drawn[at], drawn[at + len(seats) + 1]]
            on_blackjack += float((with_blackjack - without) @ amounts[1:])
        for at, total in enumerate(totals[1:]):
            if total:
                appraisal.theory += total * (self._rtps[at] - 1)
                appraisal.worst_luck += total * float(self._rtps[at])
                appraisal.trials.append(self._trial(at, played))
        return on_blackjack

    def _trial(self, at: int, played: Played) -> Trial:
        """The line that the first such bet made. Later seats' are not independent of it."""
        side_bet = self._side_bets[at]
        outcome = next(
            event.outcome
            for event in played.final.showdown
            if isinstance(event, Settled) and event.on.endswith(side_bet.title)
        )
        lines = [line for line, _pay in side_bet.pays]
        names = tuple(f"first seat's {side_bet.title}: {line.replace('_', ' ')}" for line in lines)
        chances = [*map(float, self._chances[at][:-1])]
        return Trial(names, chances, 1, [] if outcome == NO_LINE else [lines.index(outcome)])

    def _worths_of_up_cards(self) -> _Worths:
        ways = self._ways.sum(axis=(1, 2, 3))
        ups = np.flatnonzero(ways)
        hands = [self._against[POINTS[up]].worth for up in ups]
        sides = np.einsum("uabd,uabdw->uw", self._ways, self._pays)[ups] / ways[ups, None]
        return _Worths(ways[ups] / ways.sum(), np.column_stack([hands, sides]))

    def _worths_of_openings(self, up: Card) -> _Worths:
        ways, against = self._ways[up].sum(axis=-1), self._against[POINTS[up]]
        dealt = np.nonzero(ways)
        worth_of = dict(zip(against.after_peek, against.opening.sizes, strict=True))
        hands = [worth_of[AS_HAND[one] + AS_HAND[other]] for one, other in zip(*dealt, strict=True)]
        paid = np.einsum("abd,abdw->abw", self._ways[up], self._pays[up])
        rows = np.column_stack([hands, paid[dealt] / ways[dealt][:, None]])
        worths, kind = np.unique(rows, axis=0, return_inverse=True)
        return _Worths(np.bincount(kind.ravel(), ways[dealt]) / ways.sum(), worths)


def _pay_of_each_deal(side_bet: SideBet) -> NDArray[np.float64]:
    pays = np.array([*(float(pay) for _line, pay in side_bet.pays), 0])
    return pays[line_of_each_deal(side_bet)]
