"""The last step of a round: the dealer's cards, which settle every hand at the table at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from audit.rtp.blackjack.dealer import DEALER_BLACKJACK, RESULTS
from audit.rtp.blackjack.hands import BLACKJACK, HANDS, Cards
from audit.rtp.blackjack.odds import Odds

_BUST = 0  # as a total, below any hand that has not bust
_ENDINGS = (*RESULTS, _BUST)
ENDING_NAMES = (*(f"dealer {total}" for total in RESULTS[:-1]), "dealer blackjack", "dealer bust")
_IF_BLACKJACK = _ENDINGS.index(DEALER_BLACKJACK)


@dataclass(slots=True)
class Showdown:
    """The table as the dealer finds it."""

    seen: Cards = 0  # all the players' cards
    if_blackjack: float = 0  # the net win against a dealer blackjack
    otherwise: float = 0  # against anything else, of the stakes that no total can change
    live: list[tuple[int, int]] = field(default_factory=list)  # each other hand's total and stake

    def net_wins(self) -> list[float]:
        """Return the table's net win against each of the dealer's endings, as in ENDING_NAMES."""
        nets = [self.otherwise] * len(_ENDINGS)
        for total, stake in self.live:
            nets = [
                net + stake * ((total > dealer) - (total < dealer))
                for net, dealer in zip(nets, _ENDINGS, strict=True)
            ]
        nets[_IF_BLACKJACK] = self.if_blackjack
        return nets


def ending_of(dealer: Cards) -> int:
    """The place in ENDING_NAMES of a dealer's finished hand."""
    if dealer == BLACKJACK:
        return _IF_BLACKJACK
    return _ENDINGS.index(HANDS[dealer].total if dealer in HANDS else _BUST)


def ending_chances(odds: Odds, showdowns: Sequence[Showdown]) -> list[list[float]]:
    """Return each showdown's chances of the dealer's endings, from the shoe that it leaves."""
    shoes = odds.shoes_without([each.seen for each in showdowns])
    ways = odds.dealer.ways(shoes)
    left = shoes.sum(axis=0) - np.arange(len(ways))[:, None]
    orders = np.maximum(left, 1.0).cumprod(axis=0)
    chances = (ways / orders[:, None]).sum(axis=0)
    chances = np.vstack([chances, np.maximum(1 - chances.sum(axis=0), 0)])
    if odds.peeks:
        chances[_IF_BLACKJACK] = 0
        chances /= chances.sum(axis=0)
    by_showdown: list[list[float]] = chances.T.tolist()
    return by_showdown
