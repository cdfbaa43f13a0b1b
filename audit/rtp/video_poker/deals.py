"""Every five-card deal, once for each class that differs by more than the names of its suits.

Deals are grouped by shape, such as "a pair and three odd cards". Within a shape, each choice of
ranks goes with each pattern of suits. Wild cards count as a fourteenth rank that has no suit.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from math import comb
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.cards import ACE, DEUCE, JOKER, Card, rank_of, suit_of
from engine.games.video_poker.rules import HAND_SIZE

Integers: TypeAlias = NDArray[np.int64]

SUITS = 4
WILD = ACE + 1
NO_SUIT = -1
WILD_CARDS = {"none": 0, "deuces": 4, "joker": 1}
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
    """The deals with the same sizes of rank groups and the same number of wild cards."""

    ranks: Integers  # a row for each choice of ranks
    patterns: tuple[SuitPattern, ...]


def deck_size(wild: str) -> int:
    return SUITS * len(natural_ranks(wild)) + WILD_CARDS[wild]


def natural_ranks(wild: str) -> range:
    """Return the ranks that are not wild."""
    return range(DEUCE + (wild == "deuces"), ACE + 1)


def rank_and_suit(card: Card, wild: str) -> tuple[int, int]:
    """Return a card's rank and suit, or WILD and NO_SUIT for a wild card."""
    is_wild = card == JOKER or rank_of(card) not in natural_ranks(wild)
    return (WILD, NO_SUIT) if is_wild else (rank_of(card), suit_of(card))


@cache
def shapes(wild: str) -> tuple[DealShape, ...]:
    """Return every shape of deal, for a deck with these wild cards."""
    return tuple(
        DealShape(
            np.array([ranks + (WILD,) * wilds for ranks in _ranks(sizes, natural_ranks(wild))]),
            _suit_patterns(sizes, wilds, comb(WILD_CARDS[wild], wilds)),
        )
        for wilds in range(WILD_CARDS[wild] + 1)
        for sizes in _group_sizes(HAND_SIZE - wilds, largest=SUITS)
    )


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
    if sizes[0] == 1:
        yield from combinations(unused, len(sizes))
        return
    equal_groups = sizes.count(sizes[0])
    for chosen in combinations(unused, equal_groups):
        cards = tuple(sorted(chosen * sizes[0]))
        others = [rank for rank in unused if rank not in chosen]
        for rest in _ranks(sizes[equal_groups:], others) if sizes[equal_groups:] else [()]:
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
