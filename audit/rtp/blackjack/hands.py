"""Hands as multisets of points, where an ace is 1 and any ten-valued card is 10.

A multiset is packed into one integer, six bits for each kind of card, so adding cards to a hand is
plain addition. There are 3,072 hands of two cards or more that have not bust.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cards: TypeAlias = int

ACE, TEN = 1, 10
ALL_POINTS = range(ACE, TEN + 1)
_BITS = 6
ONE = {points: 1 << _BITS * (points - 1) for points in ALL_POINTS}
BLACKJACK = ONE[ACE] + ONE[TEN]


def cards_of(points: Iterable[int]) -> Cards:
    """Return the packed hand of cards with these points."""
    return sum([ONE[each] for each in points])


def count_in(cards: Cards, points: int) -> int:
    """Return how many cards with these points a packed hand holds."""
    return cards // ONE[points] % (1 << _BITS)


def counts_in(many: Iterable[Cards]) -> NDArray[np.int64]:
    """Return the counts of many hands: a row for each kind of card, a column for each hand."""
    shifts = _BITS * np.arange(len(ALL_POINTS))[:, None]
    return np.fromiter(many, dtype=np.int64) >> shifts & (1 << _BITS) - 1


class HandFacts(NamedTuple):
    """A hand's number of cards, its best total, and the hands that one more card can make."""

    size: int
    total: int
    soft: bool
    # Each card that does not bust the hand: its points, how many are held, the hand that it makes.
    draws: tuple[tuple[int, int, Cards], ...]


def _every_hand() -> dict[Cards, HandFacts]:
    facts = {}
    sizes_by_hard_total: list[dict[Cards, int]] = [{0: 0}, *({} for _ in range(21))]
    for hard_total, sizes in enumerate(sizes_by_hard_total):
        safe_points = ALL_POINTS[: 21 - hard_total]
        for hand, size in sizes.items():
            draws = [(each, count_in(hand, each), hand + ONE[each]) for each in safe_points]
            for points, _held, bigger in draws:
                sizes_by_hard_total[hard_total + points][bigger] = size + 1
            soft = hard_total <= 11 and count_in(hand, ACE) > 0
            facts[hand] = HandFacts(size, hard_total + 10 * soft, soft, tuple(draws))
    return facts


HANDS = _every_hand()
OPENINGS = tuple(hand for hand, facts in HANDS.items() if facts.size == 2)
PAIRS = {2 * ONE[points]: points for points in ALL_POINTS}
