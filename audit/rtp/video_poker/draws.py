"""How many draws to any hold make each line of the paytable, without listing the draws.

The draws to a hold are the hands that contain the held cards and none of the discards. By
inclusion and exclusion, that is a signed sum over the subsets of the deal that contain the hold,
of the number of hands containing each subset.

That number depends only on the subset's ranks, but for flushes. So there are two tables by ranks:
`mixed` counts hands as if no flush existed, and `flush_change` corrects it for one suit.
"""

from collections.abc import Sequence
from math import comb, lcm

import numpy as np

from audit.rtp.video_poker.classify import pay_lines
from audit.rtp.video_poker.deals import HELD, Integers, flush_suits, shapes
from audit.rtp.video_poker.deck import SUITS, Deck
from engine.games.video_poker.rules import HAND_SIZE, PokerRules

_BASE = HAND_SIZE + 1  # a multiset of ranks is a number with a digit, 0 to 5, for each rank


class DrawTables:
    """For any subset of a deal, how many hands that contain it make each paytable line."""

    def __init__(self, rules: PokerRules) -> None:
        self.deck = deck = Deck.of(rules)
        self.shapes = shapes(deck)
        self.lines = len(rules.categories) + 1
        unseen = deck.size - HAND_SIZE
        self.draws: Integers = np.array([comb(unseen, HAND_SIZE - held) for held in HELD.sum(1)])
        # Every deal is given this many combinations, shared equally among its hold's draws.
        self.combinations_per_deal = lcm(*self.draws.tolist())

        ranks = [*deck.natural_ranks, *deck.wild_cards]
        self._digits = np.zeros(max(ranks) + 1, dtype=np.int64)  # what a card adds to a key
        self._digits[ranks] = _BASE ** np.arange(len(ranks))
        hands = np.concatenate([shape.ranks for shape in self.shapes])
        self._keys, subsets = np.unique(self._subset_keys(hands), return_inverse=True)
        subsets = subsets.reshape(len(HELD), len(hands))
        # For each shape: the row of the tables for each hold and each choice of ranks.
        ends = np.cumsum([len(shape.ranks) for shape in self.shapes])
        self.subsets: list[Integers] = np.split(subsets, ends[:-1], axis=1)

        any_suit_ways, one_suit_ways = self._ways(SUITS), self._ways(1)
        if_mixed, if_suited = pay_lines(rules.categories, hands)
        self.mixed = self._containing(subsets, any_suit_ways, if_mixed)
        self.flush_change = self._containing(subsets, one_suit_ways, if_suited)
        self.flush_change -= self._containing(subsets, one_suit_ways, if_mixed)

    def _subset_keys(self, hands: Integers) -> Integers:
        return HELD @ self._digits[hands.T]

    def _ways(self, suits: int) -> Integers:
        """For each subset's ranks, the ways to choose real cards for it from so many suits."""
        cards_by_rank = dict.fromkeys(self.deck.natural_ranks, suits)
        cards_by_rank |= {kind: len(cards) for kind, cards in self.deck.wild_cards.items()}
        ways = np.ones_like(self._keys)
        for rank, cards in cards_by_rank.items():
            choose = np.array([comb(cards, count) for count in range(_BASE)])
            ways *= choose[self._keys // self._digits[rank] % _BASE]
        return ways

    def _containing(self, subsets: Integers, ways: Integers, lines: Integers) -> Integers:
        """By subset and line, the hands containing it. `ways` counts the cards that fit ranks."""
        table = np.zeros(len(ways) * self.lines, dtype=np.int64)
        ways_of_hands = np.tile(ways[subsets[-1]], len(subsets))
        np.add.at(table, (subsets * self.lines + lines).ravel(), ways_of_hands)
        # That counted every choice of real cards for the subset, and each has an equal share.
        return table.reshape(-1, self.lines) // np.maximum(ways, 1)[:, None]

    def hands_by_line(self) -> list[int]:
        """Return how many five-card hands make each line.

        Every hand contains the empty subset, which is the first row.
        """
        return [int(count) for count in self.mixed[0] + SUITS * self.flush_change[0]]

    def outcomes(self, ranks: Sequence[int], suits: Sequence[int]) -> Integers:
        """For one deal: a row for each hold, with the number of draws that make each line."""
        return self.outcomes_of_each(np.array([ranks]), np.array([suits]))[:, 0]

    def outcomes_of_each(self, ranks: Integers, suits: Integers) -> Integers:
        """Return `outcomes` for many deals at once, indexed by hold, deal and line."""
        rows = np.searchsorted(self._keys, self._subset_keys(ranks))
        flush_change = flush_suits(suits).T[..., None] * self.flush_change[rows]
        return exclude_discards(self.mixed[rows] + flush_change)


def exclude_discards(containing: Integers) -> Integers:
    """From totals over hands containing each subset of a deal, to totals over each hold's draws."""
    totals = np.ascontiguousarray(containing)
    for position in range(HAND_SIZE):
        without_and_with = totals.reshape(len(HELD) >> position + 1, 2, totals[0].size << position)
        without_and_with[:, 0] -= without_and_with[:, 1]
    return totals
