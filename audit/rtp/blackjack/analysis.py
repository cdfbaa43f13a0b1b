"""The exact return of one blackjack seat, from a fresh shoe, with insurance declined.

Further seats do not change it: their cards are unknown to the strategy, so might as well be
in the shoe.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from audit.rtp.blackjack.hands import ALL_POINTS, TEN
from audit.rtp.blackjack.odds import Odds
from audit.rtp.blackjack.shoe import full_shoe
from audit.rtp.blackjack.strategy import BlackjackStrategy
from audit.rtp.blackjack.up_card import NATURAL, PEEKED, Share, UpCard
from engine.games.blackjack.rules import (
    DOUBLE,
    HIT,
    POINTS_BY_RANK,
    SPLIT,
    STAND,
    SURRENDER,
    BlackjackRules,
)

_START_ORDER = (NATURAL, STAND, HIT, DOUBLE, SPLIT, SURRENDER, PEEKED)


@dataclass(frozen=True)
class Start:
    """The rounds that start in one way: their part of the probability and of each mean."""

    chance: Fraction
    net: Fraction
    staked: Fraction


@dataclass(frozen=True)
class BlackjackAnalysis:
    """The exact values of one strategy, by up card and by how a round starts."""

    up_cards: dict[int, UpCard]
    up_card_chances: dict[int, Fraction]
    starts: dict[str, Start]

    @property
    def net(self) -> Fraction:
        """The mean net win for an original bet of 1."""
        return sum((start.net for start in self.starts.values()), Fraction(0))

    @property
    def staked(self) -> Fraction:
        """The mean total stake, with doubles and splits."""
        return sum((start.staked for start in self.starts.values()), Fraction(0))

    @property
    def rtp(self) -> Fraction:
        """The return to player, as a share of the initial bet."""
        return 1 + self.net

    @property
    def rtp_total_staked(self) -> Fraction:
        """The return to player, as a share of all stakes, with doubles and splits."""
        return 1 + self.net / self.staked

    @property
    def strategy(self) -> BlackjackStrategy:
        return BlackjackStrategy({up: each.plays for up, each in self.up_cards.items()})


def analyse(
    rules: BlackjackRules,
    strategy: BlackjackStrategy | None = None,
    cards_by_rank: Sequence[int] | None = None,
) -> BlackjackAnalysis:
    """Return the exact analysis of `strategy`, or else of the composition strategy.

    `cards_by_rank`, from deuces to aces, replaces the rules' decks. No round may be able to
    empty that shoe. With an infinite deck, they are the cards drawn with replacement.
    """
    by_rank = list(zip(POINTS_BY_RANK, cards_by_rank or full_shoe(rules), strict=True))
    shoe = [sum(count for each, count in by_rank if each == points) for points in ALL_POINTS]
    ten_ranks = [count for points, count in by_rank if points == TEN]

    chances = {up: Fraction(shoe[up - 1], sum(shoe)) for up in ALL_POINTS if shoe[up - 1]}
    up_cards = {
        up: UpCard(Odds(rules, shoe, up), ten_ranks, strategy.by_up_card[up] if strategy else None)
        for up in chances
    }
    starts = dict.fromkeys(_START_ORDER, Share())
    for up, up_card in up_cards.items():
        scaled: defaultdict[str, Share] = defaultdict(Share)
        for name, share in up_card.starts():
            scaled[name] = scaled[name].plus(share)
        for name, share in scaled.items():
            starts[name] = starts[name].plus(share.times(chances[up] / up_card.odds.scale[0]))
    return BlackjackAnalysis(
        up_cards,
        chances,
        starts={name: Start(*map(Fraction, each)) for name, each in starts.items() if each.chance},
    )
