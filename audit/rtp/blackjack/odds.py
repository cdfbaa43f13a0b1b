"""What hands return against one up card, in exact integers.

With N cards in the shoe and n of them gone, a value is held multiplied by
`scale[n] = (N - n)(N - n - 1)...`, taken as deep as a round can go. The value of drawing a card is
then the sum, over the cards left, of the values that follow: nothing is divided until the end.
For an infinite deck, N is 52 and every factor is N.

A *return* is what a stake of 1 gets back: 2 for a win, 1 for a push, and 0 otherwise, a dealer
blackjack included. The hole card is treated as drawn last, which changes no probability.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from audit.rtp.blackjack.dealer import CHARLIE, DealerResults, net_win
from audit.rtp.blackjack.hands import ACE, ALL_POINTS, HANDS, TEN, Cards, count_in, counts_in
from audit.rtp.blackjack.shoe import depletion, ways_to_deal
from engine.games.blackjack.rules import PEEKS_UNDER, BlackjackRules

_DEEPEST_PLAYER = 21 + 5  # the longest hand, and the most pair cards that splits take besides
BATCH = 8192


class Value(NamedTuple):
    """The mean net win and the mean total stake, for an original bet of 1. Both are scaled."""

    net: int | Fraction
    staked: int | Fraction


class Odds:
    """The shoe and the dealer for one up card, from which scaled returns are counted."""

    def __init__(self, rules: BlackjackRules, shoe: Sequence[int], up: int) -> None:
        """`shoe` counts the cards of each kind, from ace to ten, before the up card is dealt."""
        self.rules = rules
        self.up = up
        self.depletion = depletion(rules)
        self.left = {
            points: shoe[points - 1] - self.depletion * (points == up) for points in ALL_POINTS
        }
        self.dealer = DealerResults(rules, up, list(self.left.values()))
        self.scale = self.scales(_DEEPEST_PLAYER)
        self.peeks = up in PEEKS_UNDER[rules.peek]
        # Whether a dealer blackjack costs exactly the original bet, however the hand is played.
        self.spares_later_stakes = self.peeks or rules.blackjack_takes == "original-bet"

    def scales(self, most_player_cards: int) -> list[int]:
        """Return `scale[n]` for each n, deep enough for so many player's cards and the dealer's."""
        cards = sum(self.left.values())
        deepest = most_player_cards + self.dealer.most_cards
        depth = min(cards, deepest) if self.depletion else deepest
        beyond_the_shoe = [0] * (deepest - depth)
        return [
            ways_to_deal(self.rules, cards - self.depletion * gone, depth - gone)
            for gone in range(depth + 1)
        ] + beyond_the_shoe

    def possible(self, hands: Sequence[Cards], removed: Cards = 0) -> list[Cards]:
        """Those hands that the shoe can make, and that no Charlie ends sooner."""
        can_deal = self.can_deal([hand + removed for hand in hands])
        longest = self.rules.charlie or 21
        return [
            hand
            for hand, in_shoe in zip(hands, can_deal.tolist(), strict=True)
            if in_shoe and HANDS[hand].size <= longest
        ]

    def can_deal(self, many: Sequence[Cards]) -> NDArray[np.bool_]:
        """Return, for each set of cards, whether the shoe holds it."""
        needed = counts_in(many) if self.depletion else counts_in(many) > 0
        return np.asarray((needed <= self._counts()).all(axis=0))

    def shoes_without(self, many: Sequence[Cards]) -> NDArray[np.int64]:
        """Return the shoe's counts less each set of cards, a column for each set."""
        return self._counts() - self.depletion * counts_in(many)

    def _counts(self) -> NDArray[np.int64]:
        return np.fromiter(self.left.values(), np.int64)[:, None]

    def ways(self, cards: Cards) -> int:
        """In how many ways these cards can be dealt in one given order."""
        ways = 1
        for points, left in self.left.items():
            ways *= ways_to_deal(self.rules, left, count_in(cards, points))
        return ways

    def no_blackjack(self, gone: Cards, size: int) -> int:
        """The scaled chance that the dealer has no blackjack, with `size` cards `gone`."""
        if self.up not in (ACE, TEN):
            return self.scale[size]
        partner = ACE + TEN - self.up
        return self.scale[size] - self.left_of(partner, gone) * self.scale[size + 1]

    def final_total(self, hand: Cards) -> float:
        """Return the total to compare with the dealer's, which is CHARLIE for a Charlie."""
        facts = HANDS[hand]
        return CHARLIE if facts.size == self.rules.charlie else facts.total

    def may_draw(self, hand: Cards) -> bool:
        size, total, _soft, _draws = HANDS[hand]
        return size != self.rules.charlie and not (total == 21 and self.rules.stand_on_21)

    def standing_returns(self, hands: Sequence[Cards], gone: Sequence[Cards]) -> list[int]:
        """The return of standing on each hand, when its own cards and maybe others are `gone`."""
        scale = np.array(self.scale, dtype=object)
        lengths = 1 + np.arange(self.dealer.most_cards)[:, None]
        returns: list[int] = []
        for start in range(0, len(hands), BATCH):
            batch = slice(start, start + BATCH)
            totals = [self.final_total(hand) for hand in hands[batch]]
            sizes = counts_in(gone[batch]).sum(axis=0)
            shortfall = self._shortfalls(totals)
            ways = (self.dealer.ways(self.shoes_without(gone[batch])) * shortfall).sum(axis=1)
            returns += (2 * scale[sizes] - (ways * scale[sizes + lengths]).sum(axis=0)).tolist()
        return returns

    def _shortfalls(self, totals: Sequence[float]) -> NDArray[np.int64]:
        """What each dealer result, in rows, takes from the 2 that each total returns if it wins."""
        distinct, column_of = np.unique(totals, return_inverse=True)
        results = self.dealer.results
        nets = [[net_win(total, result) for total in distinct.tolist()] for result in results]
        # Plain indexing would lay the table out by columns, which is slow to multiply.
        return np.asarray(1 - np.take(nets, column_of, axis=1))

    def left_of(self, points: int, gone: Cards) -> int:
        """Return how many cards with these points the shoe holds, once some cards are `gone`."""
        return self.left[points] - self.depletion * count_in(gone, points)

    def left_without(self, removed: Cards) -> dict[int, int]:
        """Return the shoe's count of each kind of card, once these cards are removed."""
        return {points: self.left_of(points, removed) for points in ALL_POINTS}

    def draws(self, hand: Cards, left: dict[int, int]) -> list[tuple[int, Cards]]:
        """Return each hand that one card more makes without busting, after its number of ways.

        `left` counts the shoe with the hand's own cards still in it.
        """
        return [
            (ways, bigger)
            for points, held, bigger in HANDS[hand].draws
            if (ways := left[points] - self.depletion * held) > 0
        ]

    def one_card_more(self, hand: Cards, left: dict[int, int], returns: dict[Cards, int]) -> int:
        """The return of drawing a card. A bust returns nothing, so it needs no term."""
        total, taken = 0, self.depletion
        for points, held, bigger in HANDS[hand].draws:  # as in `draws`, but this is the inner loop
            if (ways := left[points] - taken * held) > 0:
                total += ways * returns[bigger]
        return total

    def wager(self, hand_return: int, stake: int, gone: Cards, size: int) -> Value:
        """Value a stake, leaving out a dealer blackjack that costs only the original bet."""
        no_blackjack = self.no_blackjack(gone, size)
        at_risk = no_blackjack if self.spares_later_stakes else self.scale[size]
        reached = no_blackjack if self.peeks else self.scale[size]
        return Value(net=stake * (hand_return - at_risk), staked=stake * reached)
