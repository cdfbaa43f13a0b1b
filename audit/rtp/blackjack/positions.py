"""What a hand in play is worth, on its own cards and the up card, for a bet of 1.

Where the dealer peeks, these are the values once no blackjack has been found. A split hand knows
that the other cards of its pair are out of the shoe, and goes on by the unsplit hands' strategy.
"""

from collections.abc import Collection
from fractions import Fraction
from functools import cache
from operator import mul

from audit.rtp.appraisal import LuckStep
from audit.rtp.blackjack.hands import ACE, BLACKJACK, HANDS, ONE, Cards, count_in
from audit.rtp.blackjack.strategy import drawing_actions
from audit.rtp.blackjack.up_card import UpCard
from engine.games.blackjack.rules import DOUBLE, HIT, STAND


class Positions:
    """The values of actions, and the steps of luck, for hands in play against one up card."""

    def __init__(self, up_card: UpCard, pair: int = 0, other_hands: int = 0) -> None:
        """Value unsplit hands, or with `pair`, one hand of a split that has `other_hands`."""
        self._up_card, self._odds = up_card, up_card.odds
        self._pair, self._other_hands = pair, other_hands
        self._removed = other_hands * ONE[pair] if pair else 0
        self._left = self._odds.left_without(self._removed)
        self._standing = self._standing_returns() if pair else up_card.standing
        self._played = dict(self._standing)
        for hand in sorted(self._standing.keys() & up_card.plays.hits, reverse=True):
            self._played[hand] = self._odds.one_card_more(hand, self._left, self._played)
        self.value, self.draw = cache(self._value), cache(self._draw)
        self.second_card = cache(self._second_card)

    def choice(self, hand: Cards, allowed: Collection[str]) -> str:
        """Return the allowed action that the strategy takes."""
        return self._up_card.plays.choose(hand, allowed)

    def actions(self, hand: Cards) -> tuple[str, ...]:
        """Return what a split hand may do, other than splitting again."""
        rules = self._odds.rules
        must_stand = self._pair == ACE and not rules.hit_split_aces
        return (STAND,) if must_stand else drawing_actions(rules, hand, after_split=True)

    def charge(self, hand: Cards, size: int) -> Fraction:
        """The mean loss of the original bet alone to a dealer blackjack, which `wager` leaves out.

        A seat bears it once, so its split hands do not.
        """
        if self._pair or hand == BLACKJACK or not self._odds.spares_later_stakes:
            return Fraction(0)
        return 1 - Fraction(self._odds.no_blackjack(hand, size), self._still_playing(hand, size))

    def chance_of_pairing(self) -> Fraction:
        """Return the chance that a split hand's second card makes the pair again."""
        return self._next_hands(ONE[self._pair]).get(2 * ONE[self._pair], Fraction(0))

    def _standing_returns(self) -> dict[Cards, int]:
        holding = [hand for hand in self._up_card.standing if count_in(hand, self._pair)]
        hands = self._odds.possible(holding, self._removed)
        returns = self._odds.standing_returns(hands, [hand + self._removed for hand in hands])
        return dict(zip(hands, returns, strict=True))

    def _value(self, hand: Cards, action: str) -> Fraction:
        """A split hand may only stand, hit or double here."""
        size = HANDS[hand].size
        if not self._pair:
            return self._mean(self._up_card.values(hand)[action].net, hand, size)
        if action == STAND:
            return self._wager(self._standing[hand], 1, hand, size)
        returns, stake = (self._played, 1) if action == HIT else (self._standing, 2)
        return self._wager(self._odds.one_card_more(hand, self._left, returns), stake, hand, size)

    def _draw(self, hand: Cards, action: str) -> tuple[LuckStep, float]:
        """The step that a hit or a double takes, and the chance that it busts."""
        returns, stake = (self._standing, 2) if action == DOUBLE else (self._played, 1)
        chances, size = self._next_hands(hand), HANDS[hand].size + 1
        worths = [float(self._wager(returns.get(each, 0), stake, each, size)) for each in chances]
        busts = sum(chance for bigger, chance in chances.items() if bigger not in HANDS)
        return LuckStep.between(worths, [*map(float, chances.values())]), float(busts)

    def _second_card(self) -> tuple[Fraction, LuckStep]:
        """The worth of a split hand that has one card, and the step that the next one takes."""
        chances = self._next_hands(ONE[self._pair])
        worths = [self.value(hand, self.choice(hand, self.actions(hand))) for hand in chances]
        step = LuckStep.between([*map(float, worths)], [*map(float, chances.values())])
        return sum(map(mul, worths, chances.values()), Fraction(0)), step

    def _next_hands(self, hand: Cards) -> dict[Cards, Fraction]:
        size = HANDS[hand].size
        now = self._still_playing(hand, size)
        return {
            hand + ONE[points]: Fraction(
                left * self._still_playing(hand + ONE[points], size + 1), now
            )
            for points, left in self._odds.left_without(hand + self._removed).items()
            if left > 0
        }

    def _still_playing(self, hand: Cards, size: int) -> int:
        """The scaled chance that no peek has ended the round."""
        odds, size = self._odds, size + self._other_hands
        return odds.no_blackjack(hand + self._removed, size) if odds.peeks else odds.scale[size]

    def _wager(self, hand_return: int, stake: int, hand: Cards, size: int) -> Fraction:
        gone, gone_size = hand + self._removed, size + self._other_hands
        return self._mean(self._odds.wager(hand_return, stake, gone, gone_size).net, hand, size)

    def _mean(self, net: int | Fraction, hand: Cards, size: int) -> Fraction:
        return Fraction(net) / self._still_playing(hand, size) - self.charge(hand, size)
