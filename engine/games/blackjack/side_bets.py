"""Side bets in play: which lines the cards make, and what each stake is paid."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from msgspec import Struct

from engine.cards import ACE, CARD_NAMES, DEUCE, SUIT_LETTERS, Card, rank_of, suit_of
from engine.games.blackjack.hands import count, is_blackjack
from engine.games.blackjack.side_bet_rules import (
    LUCKY_LADIES,
    NO_LINE,
    PERFECT_PAIRS,
    TWENTY_ONE_PLUS_THREE,
    SideBet,
)
from engine.games.events import Settled

_Cards: TypeAlias = tuple[Card, ...]

_QUEEN_OF_HEARTS = CARD_NAMES.index("Qh")
_ACE_LOW_STRAIGHT = [DEUCE, DEUCE + 1, ACE]


class SideStake(Struct, frozen=True):
    """An amount on one seat's side bet, with the two cards that the seat was dealt."""

    place: str
    side_bet: SideBet
    amount: int
    cards: _Cards

    @property
    def needs_dealers_second_card(self) -> bool:
        return self.side_bet.name == LUCKY_LADIES

    def settle(self, dealer: _Cards) -> Settled:
        """The first listed line that the cards make, and its pay."""
        makes = _LINES[self.side_bet.name](self.cards, dealer)
        for line, pay in self.side_bet.pays:
            if makes[line]:
                return Settled(self.place, line, self.amount, int(self.amount * pay))
        return Settled(self.place, NO_LINE, self.amount, 0)


def _perfect_pairs(cards: _Cards, _dealer: _Cards) -> dict[str, bool]:
    first, second = cards
    is_pair = rank_of(first) == rank_of(second)
    return {
        "perfect_pair": first == second,
        "coloured_pair": is_pair and _is_red(first) == _is_red(second),
        "mixed_pair": is_pair,
    }


def _twenty_one_plus_three(cards: _Cards, dealer: _Cards) -> dict[str, bool]:
    three = (*cards, dealer[0])
    low, _, high = ranks = sorted(map(rank_of, three))
    is_flush = len(set(map(suit_of, three))) == 1
    is_straight = ranks in ([low, low + 1, low + 2], _ACE_LOW_STRAIGHT)
    return {
        "suited_trips": low == high and is_flush,
        "straight_flush": is_straight and is_flush,
        "three_of_a_kind": low == high,
        "straight": is_straight,
        "flush": is_flush,
    }


def _lucky_ladies(cards: _Cards, dealer: _Cards) -> dict[str, bool]:
    first, second = cards
    is_20, are_the_queens = count(cards)[0] == 20, first == second == _QUEEN_OF_HEARTS
    return {
        "queen_of_hearts_pair_dealer_blackjack": are_the_queens and is_blackjack(dealer),
        "queen_of_hearts_pair": are_the_queens,
        "matched_20": is_20 and first == second,
        "suited_20": is_20 and suit_of(first) == suit_of(second),
        "unsuited_20": is_20,
    }


def _is_red(card: Card) -> bool:
    return SUIT_LETTERS[suit_of(card)] in "dh"


# For each side bet: whether a seat's two cards and the dealer's make each of its lines.
_LINES: Mapping[str, Callable[[_Cards, _Cards], Mapping[str, bool]]] = {
    PERFECT_PAIRS: _perfect_pairs,
    TWENTY_ONE_PLUS_THREE: _twenty_one_plus_three,
    LUCKY_LADIES: _lucky_ladies,
}
