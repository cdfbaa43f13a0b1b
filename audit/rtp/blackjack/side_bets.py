"""The exact chances of a side bet's lines, by counting every deal.

A deal is the up card, a seat's two cards, and whether the dealer's second card makes a blackjack.
Those are the four axes of the arrays here. Other seats and the player's own draws do not change
the chances: any card that is still unseen is as likely to come at one point as at another.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from audit.rtp.blackjack.shoe import depletion
from audit.rtp.pay_table import PayLine, PayTable
from engine.cards import CARD_NAMES, JOKER, RANK_LETTERS
from engine.games.blackjack.rules import BlackjackRules
from engine.games.blackjack.side_bet_rules import (
    LUCKY_LADIES,
    NO_LINE,
    PERFECT_PAIRS,
    TWENTY_ONE_PLUS_THREE,
    SideBet,
)

_Table: TypeAlias = NDArray[np.int64]

_DEALS = (JOKER, JOKER, JOKER, 2)
_UP, _FIRST, _SECOND, _DEALER_BLACKJACK = np.indices(_DEALS, sparse=True)

# By card.
_NAMES = CARD_NAMES[:JOKER]
_RANK = np.array([RANK_LETTERS.index(name[0]) for name in _NAMES])
_SUIT = np.array([name[1] for name in _NAMES])
_IS_BLACK = np.isin(_SUIT, ["c", "s"])
_VALUE = np.array([2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11])[_RANK]

# The cards of a hand, and any of the dealer's that are counted apart from them.
_CARDS_COUNTED = {PERFECT_PAIRS: (2, 0), TWENTY_ONE_PLUS_THREE: (3, 0), LUCKY_LADIES: (2, 2)}
_STRAIGHTS = ["A23456789TJQKA"[start : start + 3] for start in range(12)]


def pay_table(rules: BlackjackRules, side_bet: SideBet) -> PayTable:
    """Return a side bet's lines, each with its number of hands."""
    chances, hands = line_chances(side_bet, ways_in_shoe(rules)), _hands_counted(rules, side_bet)
    lines = [
        PayLine(line, pay, int(chance * hands))
        for (line, pay), chance in zip(
            [*side_bet.pays, (NO_LINE, Fraction(0))], chances, strict=True
        )
    ]
    table = PayTable(side_bet.name, f"of a {side_bet.title} bet", lines)
    assert table.total == hands, "a line's hands are not a whole number"
    return table


def ways_in_shoe(rules: BlackjackRules, copies: Sequence[int] | None = None) -> _Table:
    """The number of ordered draws of four cards that give each deal.

    `copies`, of each of the 52 cards, replaces the rules' decks.
    """
    held, taken = np.array(copies or [_decks(rules)] * JOKER), depletion(rules)
    firsts = held[_FIRST] - taken * (_FIRST == _UP)
    seconds = held[_SECOND] - taken * (_SECOND == _UP) - taken * (_SECOND == _FIRST)
    completes = _VALUE[:, None] + _VALUE == 21  # by the up card, then the dealer's second
    blackjacks = (completes @ held)[_UP]
    blackjacks = blackjacks - taken * completes[_UP, _FIRST] - taken * completes[_UP, _SECOND]
    dealers = np.where(_DEALER_BLACKJACK, blackjacks, held.sum() - 3 * taken - blackjacks)
    return np.asarray(held[_UP] * firsts * seconds * dealers)


def line_of_each_deal(side_bet: SideBet) -> _Table:
    """For each deal, the place in `side_bet.pays` of the line that pays it; one past for none."""
    makes = _conditions(side_bet.name)
    listed = [np.broadcast_to(makes[line], _DEALS) for line, _pay in side_bet.pays]
    return np.asarray(np.select(listed, [*range(len(listed))], default=len(listed)))


def line_chances(side_bet: SideBet, ways: _Table) -> list[Fraction]:
    """The chance of each listed line, and then that of none."""
    lines, total = line_of_each_deal(side_bet), int(ways.sum())
    places = range(len(side_bet.pays) + 1)
    return [Fraction(int(ways[lines == place].sum()), total) for place in places]


def _hands_counted(rules: BlackjackRules, side_bet: SideBet) -> int:
    """How many equally likely hands there are. Their order counts only in an infinite deck."""
    cards, (first, then) = JOKER * _decks(rules), _CARDS_COUNTED[side_bet.name]
    if depletion(rules):
        return comb(cards, first) * comb(cards - first, then)
    return int(cards ** (first + then))


def _decks(rules: BlackjackRules) -> int:
    return 1 if rules.decks == "infinite" else rules.decks


def _conditions(name: str) -> Mapping[str, NDArray[np.bool_]]:
    """Whether each deal makes each line of a side bet."""
    paired, suited = _RANK[_FIRST] == _RANK[_SECOND], _SUIT[_FIRST] == _SUIT[_SECOND]
    if name == PERFECT_PAIRS:
        return {
            "perfect_pair": paired & suited,
            "coloured_pair": paired & (_IS_BLACK[_FIRST] == _IS_BLACK[_SECOND]),
            "mixed_pair": paired,
        }
    if name == TWENTY_ONE_PLUS_THREE:
        trips = paired & (_RANK[_UP] == _RANK[_FIRST])
        flush = suited & (_SUIT[_UP] == _SUIT[_FIRST])
        ranks_held = 1 << _RANK[_UP] | 1 << _RANK[_FIRST] | 1 << _RANK[_SECOND]
        runs = [sum(1 << RANK_LETTERS.index(rank) for rank in run) for run in _STRAIGHTS]
        straight = np.isin(ranks_held, runs)
        return {
            "suited_trips": trips & flush,
            "straight_flush": straight & flush,
            "three_of_a_kind": trips,
            "straight": straight,
            "flush": flush,
        }
    twenty = _VALUE[_FIRST] + _VALUE[_SECOND] == 20
    queens = paired & suited & (_NAMES.index("Qh") == _FIRST)
    return {
        "queen_of_hearts_pair_dealer_blackjack": queens & (_DEALER_BLACKJACK == 1),
        "queen_of_hearts_pair": queens,
        "matched_20": twenty & paired & suited,
        "suited_20": twenty & suited,
        "unsuited_20": twenty,
    }
