"""The last step of a round: the dealer's cards, which settle every hand at the table at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from audit.rtp.blackjack.dealer import DEALER_BLACKJACK, DEALER_BUST, PUSHING_22, net_win
from audit.rtp.blackjack.hands import ALL_POINTS, BLACKJACK, HANDS, Cards, count_in
from audit.rtp.blackjack.odds import Odds

_NAMES = {DEALER_BLACKJACK: "blackjack", DEALER_BUST: "bust"}


@dataclass(slots=True)
class Showdown:
    """The table as the dealer finds it."""

    seen: Cards = 0  # all the players' cards
    if_blackjack: float = 0  # the net win against a dealer blackjack
    otherwise: float = 0  # against anything else, of the stakes that no total can change
    live: list[tuple[int, int]] = field(default_factory=list)  # each other hand's total and stake

    def net_wins(self, endings: Sequence[int]) -> list[float]:
        """Return the table's net win against each of the dealer's endings."""
        nets = [self.otherwise] * len(endings)
        for total, stake in self.live:
            nets = [
                net + stake * net_win(total, dealer)
                for net, dealer in zip(nets, endings, strict=True)
            ]
        nets[endings.index(DEALER_BLACKJACK)] = self.if_blackjack
        return nets


def ending_names(endings: Sequence[int]) -> tuple[str, ...]:
    """Return the dealer's endings in words."""
    return tuple(f"dealer {_NAMES.get(ending, ending)}" for ending in endings)


def ending_of(dealer: Cards, endings: Sequence[int]) -> int:
    """The place among `endings` of a dealer's finished hand."""
    if dealer in HANDS:
        return endings.index(DEALER_BLACKJACK if dealer == BLACKJACK else HANDS[dealer].total)
    total = sum(points * count_in(dealer, points) for points in ALL_POINTS)
    return endings.index(PUSHING_22 if total == 22 and PUSHING_22 in endings else DEALER_BUST)


def ending_chances(odds: Odds, showdowns: Sequence[Showdown]) -> list[list[float]]:
    """Return each showdown's chances of the dealer's endings, from the shoe that it leaves."""
    shoes = odds.shoes_without([each.seen for each in showdowns])
    ways = odds.dealer.ways(shoes)
    left = shoes.sum(axis=0) - odds.depletion * np.arange(len(ways))[:, None]
    orders = np.maximum(left, 1.0).cumprod(axis=0)
    chances = (ways / orders[:, None]).sum(axis=0)
    chances = np.vstack([chances, np.maximum(1 - chances.sum(axis=0), 0)])
    if odds.peeks:
        chances[odds.dealer.endings.index(DEALER_BLACKJACK)] = 0
        chances /= chances.sum(axis=0)
    by_showdown: list[list[float]] = chances.T.tolist()
    return by_showdown
