"""Which line of the paytable five cards make.

A hand makes a category if some choice of ranks for its wild cards does, and every choice is tried.
A wild card takes the suit of the others, and may repeat a card that the hand holds.
"""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement

from engine.cards import ACE, JOKER, TEN, Card, rank_of, suit_of
from engine.games.video_poker.categories import ALL_RANKS, Category, Kind
from engine.games.video_poker.rules import HAND_SIZE, PokerRules

_RANK_AND_SUIT = [(rank_of(card), suit_of(card)) for card in range(JOKER + 1)]
_ROYAL = tuple(range(TEN, ACE + 1))
_WHEEL = (*range(4), ACE)
_STRAIGHTS = {_WHEEL, *(tuple(range(low, low + HAND_SIZE)) for low in range(TEN + 1))}


def pay_line(rules: PokerRules, cards: tuple[Card, ...]) -> int:
    """The index of the first category that the hand makes; one past the last if it makes none."""
    wild_ranks = rules.wilds.ranks
    naturals, suits, wilds = [], set(), []
    for card in sorted(cards):
        rank, suit = _RANK_AND_SUIT[card]
        if card == JOKER or rank in wild_ranks:
            wilds.append(rank)
        else:
            naturals.append(rank)
            suits.add(suit)
    # Of five cards in order, four equal ones include the second.
    wild_four = wilds[1] if len(wilds) >= 4 and wilds.count(wilds[1]) == 4 else None
    return _best_line(rules.categories, tuple(naturals), len(suits) <= 1, wild_four)


@cache
def _best_line(
    categories: tuple[Category, ...], naturals: tuple[int, ...], suited: bool, wild_four: int | None
) -> int:
    """`wild_four` is the wild rank of which the hand holds all four real cards, if there is one."""
    wilds = HAND_SIZE - len(naturals)
    return min(
        _first_line(categories, tuple(sorted(naturals + chosen)), suited, wilds, wild_four)
        for chosen in combinations_with_replacement(ALL_RANKS, wilds)
    )


@cache
def _first_line(
    categories: tuple[Category, ...],
    ranks: tuple[int, ...],
    suited: bool,
    wilds: int,
    wild_four: int | None,
) -> int:
    groups = Counter(ranks).most_common()
    for line, category in enumerate(categories):
        if _makes(category, ranks, groups, suited, wilds, wild_four):
            return line
    return len(categories)


def _makes(
    category: Category,
    ranks: tuple[int, ...],
    groups: list[tuple[int, int]],
    suited: bool,
    wilds: int,
    wild_four: int | None,
) -> bool:
    """`groups` holds each rank and how many cards have it, the largest group first."""
    (main_rank, main_size), (other_rank, other_size) = [*groups, (groups[0][0], 0)][:2]
    is_four = main_size == 4 and main_rank in category.ranks and other_rank in category.kickers
    match category.kind:
        case Kind.FIVE_WILDS:
            return wilds == HAND_SIZE
        case Kind.ROYAL_FLUSH:
            return suited and ranks == _ROYAL and wilds == 0
        case Kind.FOUR_OF_A_WILD_RANK:
            return is_four and main_rank == wild_four
        case Kind.WILD_ROYAL_FLUSH:
            return suited and ranks == _ROYAL
        case Kind.FIVE_OF_A_KIND:
            return main_size == 5 and main_rank in category.ranks
        case Kind.STRAIGHT_FLUSH:
            return suited and ranks in _STRAIGHTS
        case Kind.FOUR_OF_A_KIND:
            return is_four
        case Kind.FULL_HOUSE:
            return (main_size, other_size) == (3, 2)
        case Kind.FLUSH:
            return suited
        case Kind.STRAIGHT:
            return ranks in _STRAIGHTS
        case Kind.THREE_OF_A_KIND:
            return main_size >= 3
        case Kind.TWO_PAIR:
            return other_size == 2
        case Kind.PAIR:
            return any(size >= 2 and rank in category.ranks for rank, size in groups)
