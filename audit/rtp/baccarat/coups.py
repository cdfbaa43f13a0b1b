"""Every coup of baccarat, counted in whole numbers.

A combination is an order of the shoe's first six cards, whether or not the coup uses them all. The
first four cards are counted by rank and suit, for the pairs; third cards matter only by their
points. The rules for third cards are stated here apart from the engine's.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from typing import TypeAlias

from engine.games.baccarat.outcomes import NO_PAIR, PAIR, PERFECT_PAIR, Ending, Hand

_POINTS = (2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0, 1)  # by rank, from the deuce

_Pairs: TypeAlias = tuple[int, int]  # the player's and the banker's
_Finish: TypeAlias = tuple[int, int, int, int]  # the player's total and cards, then the banker's


@lru_cache(maxsize=4)
def count_endings(cards: bytes, is_replaced: bool) -> Counter[Ending]:
    """Return the combinations that give each ending, from a shoe of these cards."""
    taken = 0 if is_replaced else 1  # what dealing a card takes from the shoe
    by_points = [sum(_POINTS[card // 4] == points for card in cards) for points in range(10)]
    counts: defaultdict[tuple[_Finish, _Pairs], int] = defaultdict(int)
    for points, by_pairs in _openings(cards, taken).items():
        for finish, later in _finishes(points, by_points, taken).items():
            for pairs, first_four in by_pairs.items():
                counts[finish, pairs] += first_four * later
    return Counter(
        {
            Ending(Hand(*finish[:2], pairs[0]), Hand(*finish[2:], pairs[1])): count
            for (finish, pairs), count in counts.items()
            if count
        }
    )


def _openings(cards: bytes, taken: int) -> dict[tuple[int, ...], Counter[_Pairs]]:
    """The ways to deal the player's two cards and the banker's, by their points and pairs."""
    by_suit = [tuple(cards.count(4 * rank + suit) for suit in range(4)) for rank in range(13)]
    hands = [*combinations_with_replacement(range(13), 2)]
    openings: dict[tuple[int, ...], Counter[_Pairs]] = defaultdict(Counter)
    for player, banker in product(hands, repeat=2):
        ranks, orders = player + banker, len({*player}) * len({*banker})
        likeness = tuple(map(ranks.index, ranks))
        for pairs, ways in _suit_ways(likeness, tuple(by_suit[rank] for rank in ranks), taken):
            openings[tuple(_POINTS[rank] for rank in ranks)][pairs] += orders * ways
    return openings


@cache
def _suit_ways(
    likeness: tuple[int, ...], copies: tuple[tuple[int, ...], ...], taken: int
) -> list[tuple[_Pairs, int]]:
    """The ways to give suits to four ranks. Ranks that are equal have equal `likeness`."""
    counts = Counter[_Pairs]()
    for suits in product(*([suit for suit in range(4) if each[suit]] for each in copies)):
        cards, ways = [*zip(likeness, suits, strict=True)], 1
        for at, card in enumerate(cards):
            ways *= copies[at][suits[at]] - taken * cards[:at].count(card)
        counts[_pair(*cards[:2]), _pair(*cards[2:])] += ways
    return [(pairs, ways) for pairs, ways in counts.items() if ways]


def _pair(first: tuple[int, int], second: tuple[int, int]) -> int:
    return NO_PAIR if first[0] != second[0] else PAIR if first != second else PERFECT_PAIR


def _finishes(points: Sequence[int], by_points: Sequence[int], taken: int) -> dict[_Finish, int]:
    """The orders of the fifth and sixth cards that give each finish, after these four."""
    player, banker = sum(points[:2]) % 10, sum(points[2:]) % 10
    left = [count - taken * points.count(value) for value, count in enumerate(by_points)]
    any_sixth, has_natural = sum(left) - taken, player > 7 or banker > 7
    finishes: defaultdict[_Finish, int] = defaultdict(int)
    for fifth, ways in enumerate(left):
        if has_natural or (player > 5 and banker > 5):
            finishes[player, 2, banker, 2] += ways * any_sixth
        elif player > 5:
            finishes[player, 2, (banker + fifth) % 10, 3] += ways * any_sixth
        elif not _banker_draws(banker, fifth):
            finishes[(player + fifth) % 10, 3, banker, 2] += ways * any_sixth
        else:
            for sixth, count in enumerate(left):
                then = count - taken * (sixth == fifth)
                finishes[(player + fifth) % 10, 3, (banker + sixth) % 10, 3] += ways * then
    return finishes


def _banker_draws(total: int, players_third: int) -> bool:
    if total <= 3:
        return (total, players_third) != (3, 8)
    return 2 * (total - 3) <= players_third <= 7
