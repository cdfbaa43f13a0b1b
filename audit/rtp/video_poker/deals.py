"""Every five-card deal, once for each class that differs by more than the names of its suits.

Deals are grouped by shape, such as "a pair and three odd cards". Within a shape, each choice of
ranks goes with each pattern of suits. Wild cards come last, with their kinds for ranks.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from math import comb, prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from audit.rtp.video_poker.deck import NO_SUIT, SUITS, WILD, Deck
from engine.games.video_poker.rules import HAND_SIZE

Integers: TypeAlias = NDArray[np.int64]

HOLDS = range(1 << HAND_SIZE)
# A row for each hold, with 1 at the positions held.
HELD: Integers = np.array([[hold >> at & 1 for at in range(HAND_SIZE)] for hold in HOLDS])


@dataclass(frozen=True)
class SuitPattern:
    """A class of ways to give suits to a deal, which differ only in the suits' names."""

    suits: tuple[int, ...]  # of one deal that stands for the class
    deals: int  # how many real deals the class holds, for one choice of ranks


@dataclass(frozen=True)
class DealShape:
    """The deals with the same sizes of rank groups, and of groups of wild cards of one kind."""

    ranks: Integers  # a row for each choice of ranks
    patterns: tuple[SuitPattern, ...]


@cache
def shapes(deck: Deck) -> tuple[DealShape, ...]:
    """Return every shape of deal that this deck allows."""
    found = []
    for wilds in range(min(deck.wilds.count, HAND_SIZE) + 1):
        for sizes in _group_sizes(HAND_SIZE - wilds, largest=SUITS):
            naturals = list(_ranks(sizes, deck.natural_ranks))
            for kinds, ways in _wild_groups(deck, wilds):
                if ranks := [natural + wild for natural in naturals for wild in kinds]:
                    found.append(DealShape(np.array(ranks), _suit_patterns(sizes, wilds, ways)))
    return tuple(found)


def _wild_groups(deck: Deck, wilds: int) -> Iterator[tuple[list[tuple[int, ...]], int]]:
    """For each shape of so many wild cards: the choices of kinds, and the ways to deal one."""
    plain_cards = len(deck.wild_cards[WILD])
    own_kinds = [kind for kind in deck.wild_cards if kind != WILD]
    for plain in range(min(wilds, plain_cards) + 1):
        for sizes in _group_sizes(wilds - plain, largest=SUITS):
            ways = comb(plain_cards, plain) * prod(comb(SUITS, size) for size in sizes)
            yield [kinds + (WILD,) * plain for kinds in _ranks(sizes, own_kinds)], ways


def flush_suits(suits: Sequence[int] | Integers) -> Integers:
    """For each hold of a deal, or of each of many: in how many suits it could become a flush."""
    held_by_suit = HELD @ (np.array(suits)[..., None] == np.arange(SUITS))
    suits_held = np.count_nonzero(held_by_suit, axis=-1)
    return np.where(suits_held == 0, SUITS, suits_held == 1)


def _group_sizes(cards: int, largest: int) -> Iterator[tuple[int, ...]]:
    if cards == 0:
        yield ()
    for size in range(min(cards, largest), 0, -1):
        for rest in _group_sizes(cards - size, size):
            yield (size, *rest)


def _ranks(sizes: tuple[int, ...], unused: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Each way to give groups of these sizes different ranks, written out card by card."""
    if not sizes or sizes[0] == 1:
        yield from combinations(unused, len(sizes))
        return
    equal_groups = sizes.count(sizes[0])
    for chosen in combinations(unused, equal_groups):
        cards = tuple(sorted(chosen * sizes[0]))
        others = [rank for rank in unused if rank not in chosen]
        for rest in _ranks(sizes[equal_groups:], others):
            yield cards + rest


def _suit_patterns(sizes: tuple[int, ...], wilds: int, wild_ways: int) -> tuple[SuitPattern, ...]:
    deals: Counter[tuple[int, ...]] = Counter()
    example: dict[tuple[int, ...], tuple[int, ...]] = {}
    for suits_by_group in product(*(combinations(range(SUITS), size) for size in sizes)):
        groups_by_suit = [0] * SUITS
        for group, suits in enumerate(suits_by_group):
            for suit in suits:
                groups_by_suit[suit] |= 1 << group
        pattern = tuple(sorted(groups_by_suit))
        deals[pattern] += wild_ways
        example.setdefault(pattern, sum(suits_by_group, ()) + (NO_SUIT,) * wilds)
    return tuple(SuitPattern(example[pattern], count) for pattern, count in deals.items())
