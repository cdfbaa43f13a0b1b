"""The ways in which a coup can end, and the names by which a game file groups them."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from engine.errors import InputError
from engine.schema import quoted, suggestion

NO_PAIR, PAIR, PERFECT_PAIR = range(3)
NATURAL = 8  # two cards that total this or more end the coup
STANDS_ON = 6  # the player, and the banker if the player stood
# By the banker's total, the points of the player's third card against which the banker draws.
BANKER_DRAWS_AGAINST = (
    *(range(10), range(10), range(10), (0, 1, 2, 3, 4, 5, 6, 7, 9)),
    *(range(2, 8), range(4, 8), range(6, 8), ()),
)


class Hand(NamedTuple):
    """The facts about a finished hand on which a bet can depend."""

    total: int
    cards: int
    pair: int  # of its first two cards

    @property
    def is_natural(self) -> bool:
        return self.cards == 2 and self.total >= NATURAL


class Ending(NamedTuple):
    """How a coup ended."""

    player: Hand
    banker: Hand


_OF_THE_CARDS: Mapping[str, Callable[[Hand, Hand], bool]] = {
    "player_pair": lambda player, _: player.pair != NO_PAIR,
    "banker_pair": lambda _, banker: banker.pair != NO_PAIR,
    "either_pair": lambda player, banker: (player.pair, banker.pair) != (NO_PAIR, NO_PAIR),
    "both_pairs": lambda player, banker: NO_PAIR not in (player.pair, banker.pair),
    "player_perfect_pair": lambda player, _: player.pair == PERFECT_PAIR,
    "banker_perfect_pair": lambda _, banker: banker.pair == PERFECT_PAIR,
    "one_perfect_pair": lambda player, banker: (player.pair, banker.pair).count(PERFECT_PAIR) == 1,
    "two_perfect_pairs": lambda player, banker: player.pair == banker.pair == PERFECT_PAIR,
    "4_cards": lambda player, banker: player.cards + banker.cards == 4,
    "5_cards": lambda player, banker: player.cards + banker.cards == 5,
    "6_cards": lambda player, banker: player.cards + banker.cards == 6,
}
_RESULT = re.compile(
    r"""
    (?:(?P<side>player|banker)_)? (?:(?P<natural>natural|non_natural)_)? (?(side)win|tie)
    (?:
        (?P<is_not>_not)?
        (?:
            (?(is_not)|_with)_(?P<total>[0-9])
          | _(?P<cards>[23])_card (?:_(?P<total_of_cards>[0-9]))?
          | _by_(?P<margin>[1-9])
        )
    )?
    """,
    re.VERBOSE,
)
_EXAMPLES = (
    *(
        f"{side}_{result}"
        for side in ("banker", "player")
        for result in ("win", "natural_win", "win_with_6", "win_not_6", "win_3_card_7", "win_by_9")
    ),
    *("tie", "natural_tie", "tie_with_6", *_OF_THE_CARDS),
)


@lru_cache(maxsize=1_000)
def endings_named(name: str, has_perfect_pairs: bool) -> frozenset[Ending]:
    """Every possible ending that makes this outcome. An unknown name raises InputError."""
    is_made = _OF_THE_CARDS.get(name) or _result_named(name)
    return frozenset(each for each in possible_endings(has_perfect_pairs) if is_made(*each))


def _result_named(name: str) -> Callable[[Hand, Hand], bool]:
    parts = _RESULT.fullmatch(name)
    # A tie has no margin, and its two hands may differ in their numbers of cards.
    if not parts or (not parts["side"] and (parts["cards"] or parts["margin"])):
        raise InputError(f"Unknown outcome {quoted(name)}; {suggestion(name, _EXAMPLES)}")
    side, natural, is_negated = parts["side"], parts["natural"], bool(parts["is_not"])
    asked = (parts["total"] or parts["total_of_cards"], parts["cards"], parts["margin"])

    def is_made(player: Hand, banker: Hand) -> bool:
        hand, other = (banker, player) if side == "banker" else (player, banker)
        margin = hand.total - other.total
        facts = zip(asked, (hand.total, hand.cards, margin), strict=True)
        return (
            (margin > 0 if side else margin == 0)
            and natural in (None, "natural" if hand.is_natural else "non_natural")
            and all(int(wanted) == fact for wanted, fact in facts if wanted) != is_negated
        )

    return is_made


@cache
def possible_endings(has_perfect_pairs: bool) -> frozenset[Ending]:
    """Every ending that the shoe can produce. A single deck can produce all but perfect pairs."""
    pairs = (NO_PAIR, PAIR, PERFECT_PAIR) if has_perfect_pairs else (NO_PAIR, PAIR)

    def pairs_with(total: int) -> tuple[int, ...]:
        return (NO_PAIR,) if total % 2 else pairs

    return frozenset(
        Ending(Hand(*player, player_pair), Hand(*banker, banker_pair))
        for first, second in product(range(10), repeat=2)
        for player, banker in _finishes(first, second)
        for player_pair, banker_pair in product(pairs_with(first), pairs_with(second))
    )


def _finishes(player: int, banker: int) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The possible final totals and card counts of both hands, given their two-card totals."""
    any_three = [(total, 3) for total in range(10)]
    if max(player, banker) >= NATURAL:
        yield (player, 2), (banker, 2)
    elif player >= STANDS_ON:
        yield from product([(player, 2)], any_three if banker < STANDS_ON else [(banker, 2)])
    else:
        for third in range(10):
            bankers = any_three if third in BANKER_DRAWS_AGAINST[banker] else [(banker, 2)]
            yield from product([((player + third) % 10, 3)], bankers)
