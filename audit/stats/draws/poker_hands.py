"""Poker hands of the deal: do five cards make each hand as often as they should?

The chances come from counting the ways to hold each set of five ranks, suited and not, in this
pool. The first hand gets a chi-square. Every kind of hand in every seat, dealt five at a time or
round the table, also gets an exact test, which is what finds a royal flush planted now and then.
Hands that hold a joker are one more kind, whatever else they hold.
"""

from collections import Counter
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from audit.stats.base import Measurement, OutcomeTest
from audit.stats.draws.tuples import KINDS_OF_HAND, equal_pairs
from audit.stats.methods.classes import Classes
from audit.stats.methods.counts import worst_count
from audit.stats.methods.row_chances import marked_chances
from audit.stats.shape import JOKER, RANKS, SUITS, Counts, Reals, Rows

_HAND = 5
_MAX_SEATS = 10
_TABLE_SIZES = (2, 4)  # for hands dealt a card at a time

# A hand from a shoe can be suited and paired. It counts by its pairs.
KINDS: tuple[str, ...] = (
    *KINDS_OF_HAND.values(),
    "a straight",
    "a flush",
    "a straight flush",
    "a royal flush",
)
_STRAIGHT, _FLUSH, _STRAIGHT_FLUSH, _ROYAL = range(len(KINDS_OF_HAND), len(KINDS))
_KIND_BY_PAIRS = np.searchsorted(list(KINDS_OF_HAND), np.arange(max(KINDS_OF_HAND) + 1))
# Sets of ranks, one bit each from the deuce up. The ace is also low.
_ROYAL_RANKS = 0b11111 << 8
_IS_STRAIGHT = np.isin(np.arange(2**RANKS), [1 << 12 | 0b1111, *(0b11111 << np.arange(9))])


class PokerHands(OutcomeTest[Counts]):
    """Tests how often five dealt cards make each kind of poker hand."""

    name = "poker hands"

    def why_not_applicable(self) -> str | None:
        shape = self.shape
        if shape.standard_cards is None:
            return "The test needs the 52 cards of a standard deck."
        if RANKS - len(shape.missing_ranks) < _HAND:
            return "The test needs a deck of five ranks or more."
        if shape.length < _HAND or (shape.is_sorted and shape.length > _HAND):
            return "The test needs at least five cards in each row, as they were dealt."
        return None

    def rows_needed(self) -> int:
        return self._first_hand.rows_needed()

    def tally(self, rows: Rows) -> Counts:
        seats, count = len(self._seats), len(self._first_hand.chances)
        hands = self._cards.take(rows[:, : self._seats.max() + 1])[:, self._seats].reshape(
            -1, _HAND
        )
        kinds = _kinds(hands % JOKER if self.shape.jokers else hands)
        if self.shape.jokers:
            kinds[(hands == JOKER).any(axis=1)] = len(KINDS)
        cells = kinds.reshape(-1, seats) + count * np.arange(seats)
        return np.bincount(cells.ravel(), minlength=seats * count).reshape(seats, -1)

    def measure(self, tally: Counts, sample: int) -> tuple[Measurement, ...]:
        def describe(cell: int) -> str:
            seat, kind = divmod(cell, len(chances))
            places = ", ".join(map(str, self._seats[seat] + 1))
            return f"In positions {places}, {self._first_hand.labels[kind]} is dealt"

        chances = self._first_hand.chances
        return (
            next(self._first_hand.measure(tally[0], sample)),
            worst_count("worst hand", sample, tally, sample, chances, describe),
        )

    @cached_property
    def _first_hand(self) -> Classes:
        shape, kinds = self.shape, KINDS
        chances = hand_chances(shape.copies, shape.missing_ranks)
        if shape.jokers:
            no_joker = marked_chances(replace(shape, length=_HAND), shape.jokers)[0]
            chances = np.append(chances * no_joker, 1 - no_joker)
            kinds += ("a hand with a joker",)
        return Classes("first hand", chances, kinds, source="the first five cards")

    @cached_property
    def _cards(self) -> NDArray[np.uint8]:
        return np.array(self.shape.standard_cards, np.uint8)

    @cached_property
    def _seats(self) -> Counts:
        """The places of each hand's cards."""
        hands = min(self.shape.length // _HAND, _MAX_SEATS)
        seats = [np.arange(hands * _HAND).reshape(hands, _HAND)]
        seats += [np.arange(n * _HAND).reshape(_HAND, n).T for n in _TABLE_SIZES if n <= hands]
        return np.concatenate(seats)


@lru_cache(maxsize=8)
def hand_chances(copies: int | None, missing_ranks: tuple[int, ...] = ()) -> Reals:
    """Return the chance of each of KINDS, from so many decks or else with replacement."""

    def ways(ranks: tuple[int, ...], suits: int) -> float:
        """In proportion to the chance of these ranks, using only so many suits."""
        held = Counter(ranks).values()
        if copies is None:
            return prod(suits**count / factorial(count) for count in held)
        return prod(comb(suits * copies, count) for count in held)

    present = [rank for rank in range(RANKS) if rank not in missing_ranks]
    every_ranks = list(combinations_with_replacement(present, _HAND))
    suited = np.array([SUITS * ways(ranks, 1) for ranks in every_ranks], np.float64)
    unsuited = np.array([ways(ranks, SUITS) for ranks in every_ranks], np.float64) - suited
    clubs = SUITS * np.array(every_ranks)
    kinds = _kinds(np.concatenate([clubs, clubs + np.array([0, 0, 0, 0, 1])]))
    totals = np.bincount(kinds, np.concatenate([suited, unsuited]), len(KINDS))
    return np.asarray(totals / totals.sum())


def _kinds(hands: NDArray[np.integer[Any]]) -> Counts:
    by_place = np.ascontiguousarray(hands.T, np.uint16)
    ranks, suits = by_place // SUITS, by_place & (SUITS - 1)
    rank_set = np.bitwise_or.reduce(1 << ranks)
    is_straight, is_suited = _IS_STRAIGHT.take(rank_set), (suits == suits[0]).all(axis=0)
    kinds = _KIND_BY_PAIRS.take(equal_pairs(ranks.T))
    kinds[is_suited & (kinds == 0)] = _FLUSH
    kinds[is_straight] = _STRAIGHT
    kinds[is_straight & is_suited] = _STRAIGHT_FLUSH
    kinds[is_suited & (rank_set == _ROYAL_RANKS)] = _ROYAL
    return kinds
