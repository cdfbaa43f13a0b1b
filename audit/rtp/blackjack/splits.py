"""The exact value of splitting a pair.

Each hand is played on its own cards alone, so the order in which cards go to the hands changes
no probability, and unknown cards in other hands might as well be in the shoe. One split is thus
worth twice one hand, with the other pair card removed.

With resplits, a hand's neighbours are known to have drawn a pair card, or known not to have.
"Not a pair card" is "any card" less "a pair card", so every case expands into the values of
single hands with further pair cards removed.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb

from audit.rtp.blackjack.hands import ACE, ALL_POINTS, HANDS, ONE, TEN, Cards
from audit.rtp.blackjack.odds import Odds, Value
from audit.rtp.blackjack.shoe import ways_to_deal
from audit.rtp.blackjack.strategy import Plays, drawing_actions
from engine.games.blackjack.rules import DOUBLE, HIT, STAND, BlackjackRules


def most_hands(rules: BlackjackRules, pair: int) -> int:
    """Return how many hands a pair of these points may be split into."""
    may_resplit = pair != ACE or rules.resplit_aces
    return rules.max_split_hands if may_resplit else min(2, rules.max_split_hands)


def chance_alike(
    rules: BlackjackRules, ten_ranks: Sequence[int], pair: int, cards: int
) -> Fraction:
    """The chance that so many cards of the pair's points may all be split from one another."""
    if pair != TEN or rules.split_tens == "any":
        return Fraction(1)
    alike = sum(ways_to_deal(rules, count, cards) for count in ten_ranks)
    return Fraction(alike, ways_to_deal(rules, sum(ten_ranks), cards)) if alike else Fraction(0)


def first_actions(rules: BlackjackRules, plays: Plays, pair: int) -> dict[Cards, str]:
    """What a split hand that is not split again does, for each second card."""
    openings = [ONE[pair] + ONE[second] for second in ALL_POINTS]
    if pair == ACE and not rules.hit_split_aces:
        return dict.fromkeys(openings, STAND)
    return {
        hand: plays.choose(hand, drawing_actions(rules, hand, after_split=True))
        for hand in openings
    }


def split_values(
    odds: Odds, plays: Plays, pairs: Sequence[int], ten_ranks: Sequence[int]
) -> dict[int, Value]:
    """The value of splitting each pair, resplitting whenever allowed."""
    terms = {pair: _expansion(most_hands(odds.rules, pair)) for pair in pairs}
    cases = [
        _SplitHand(odds, plays, pair, further)
        for pair, (any_card, _pair_card) in terms.items()
        for further in any_card
        if ways_to_deal(odds.rules, odds.left[pair], further + 2)
    ]
    # The dealer is counted for every case in one go, since that is where the time goes.
    returns = iter(
        odds.standing_returns(
            [hand for case in cases for hand in case.final_hands],
            [hand + case.removed for case in cases for hand in case.final_hands],
        )
    )
    values = dict.fromkeys(pairs, Value(0, 0))
    for case in cases:
        pair, further = case.pair, case.further
        any_card, pair_card = terms[pair]
        alike = [
            chance_alike(odds.rules, ten_ranks, pair, 2 + n) for n in (0, further, further + 1)
        ]
        ways = ways_to_deal(odds.rules, odds.left_of(pair, 2 * ONE[pair]), further) / alike[0]
        net, staked = values[pair]
        for second, value in case.values_by_second_card(returns).items():
            weight = any_card[further] * alike[1] + (second == pair) * pair_card[further] * alike[2]
            net += ways * weight * value.net
            staked += ways * weight * value.staked
        values[pair] = Value(net, staked)
    return values


class _SplitHand:
    """One hand of a split, with the other pair card and `further` ones out of the shoe."""

    def __init__(self, odds: Odds, plays: Plays, pair: int, further: int) -> None:
        self.pair, self.further = pair, further
        self.removed = (1 + further) * ONE[pair]
        self._odds = odds
        self._left = odds.left_without(self.removed)
        actions = first_actions(odds.rules, plays, pair)
        self._actions = {hand: actions[hand] for hand in self._after_a_card(ONE[pair])}

        # Follow the strategy to find the hands on which it hits, and those on which it can end.
        self._hitting: set[Cards] = set()
        self.final_hands: set[Cards] = set()
        for hand, action in self._actions.items():
            if action == HIT:
                self._follow(hand, plays)
            else:
                self.final_hands.update(self._after_a_card(hand) if action == DOUBLE else [hand])

    def _follow(self, hand: Cards, plays: Plays) -> None:
        self._hitting.add(hand)
        for bigger in self._after_a_card(hand):
            if bigger not in plays.hits:
                self.final_hands.add(bigger)
            elif bigger not in self._hitting:
                self._follow(bigger, plays)

    def _after_a_card(self, hand: Cards) -> list[Cards]:
        left, taken = self._left, self._odds.depletion
        return [bigger for points, held, bigger in HANDS[hand].draws if left[points] > taken * held]

    def values_by_second_card(self, final_returns: Iterator[int]) -> dict[int, Value]:
        """Each value is multiplied by the number of such second cards in the shoe."""
        standing = dict(zip(self.final_hands, final_returns, strict=False))
        played = dict(standing)
        for hand in sorted(self._hitting, reverse=True):
            played[hand] = self._odds.one_card_more(hand, self._left, played)

        values = {}
        for second, _held, hand in HANDS[ONE[self.pair]].draws:
            if hand in self._actions:
                doubles = self._actions[hand] == DOUBLE
                hand_return = (
                    self._odds.one_card_more(hand, self._left, standing)
                    if doubles
                    else played[hand]
                )
                net, staked = self._odds.wager(
                    hand_return, 2 if doubles else 1, hand + self.removed, size=3 + self.further
                )
                ways = self._odds.left_of(second, self.removed + ONE[self.pair])
                values[second] = Value(ways * net, ways * staked)
        return values


def _expansion(most: int) -> tuple[Counter[int], Counter[int]]:
    """How often a single hand counts, by the number of further pair cards that are removed.

    The first count is for a hand with any second card, the second for one that gets a pair card.
    """
    any_card: Counter[int] = Counter()
    pair_card: Counter[int] = Counter()
    for resplits, unpaired, free in _second_cards(most):
        for flipped in range(unpaired + 1):
            sign = (-1) ** flipped
            any_card[resplits + flipped] += free * sign * comb(unpaired, flipped)
            if flipped < unpaired:
                each_unpaired = unpaired * sign * comb(unpaired - 1, flipped)
                any_card[resplits + flipped] += each_unpaired
                pair_card[resplits + flipped] -= each_unpaired
    needed = [further for further in any_card if any_card[further] or pair_card[further]]
    return Counter({further: any_card[further] for further in needed}), pair_card


def _second_cards(
    most: int, resplits: int = 0, unpaired: int = 0
) -> Iterator[tuple[int, int, int]]:
    """Each way for the second cards to fall.

    It gives the resplits, the hands known to have drawn no pair card, and the hands that may draw
    any card because the limit has been reached.
    """
    hands = 2 + resplits
    if hands in (most, unpaired):
        yield resplits, unpaired, hands - unpaired
    else:
        yield from _second_cards(most, resplits + 1, unpaired)
        yield from _second_cards(most, resplits, unpaired + 1)
