"""A blackjack hand: its total, and what it may do next."""

from msgspec import Struct

from engine.cards import ACE, JOKER, Card, rank_of
from engine.games.blackjack.rules import (
    DOUBLE,
    HARD_DOUBLES,
    HIT,
    POINTS_BY_RANK,
    SPLIT,
    STAND,
    SURRENDER,
    BlackjackRules,
)

POINTS = tuple(POINTS_BY_RANK[rank_of(card)] for card in range(JOKER))


class Hand(Struct, frozen=True):
    """One of the player's hands, with its bet."""

    seat: str
    place: str  # the seat's name, with a letter after it for a hand split off
    bet: int
    cards: tuple[Card, ...] = ()
    from_split: bool = False
    ended_by: str | None = None  # the action that finished it: stand, double or surrender

    @property
    def stake(self) -> int:
        """The amount at risk on the hand: its bet, or twice that after a double."""
        return 2 * self.bet if self.ended_by == DOUBLE else self.bet

    @property
    def is_blackjack(self) -> bool:
        return not self.from_split and is_blackjack(self.cards)


def count(cards: tuple[Card, ...]) -> tuple[int, bool]:
    """The best total, and whether it is soft: whether an ace counts 11 in it."""
    hard_total, has_ace = 0, False
    for card in cards:
        hard_total += POINTS[card]
        if POINTS[card] == 1:
            has_ace = True
    if has_ace and hard_total <= 11:
        return hard_total + 10, True
    return hard_total, False


def is_blackjack(cards: tuple[Card, ...]) -> bool:
    return len(cards) == 2 and count(cards)[0] == 21


def has_charlie_length(rules: BlackjackRules, hand: Hand) -> bool:
    """Whether the hand has as many cards as the Charlie rule asks for. It may still be bust."""
    return len(hand.cards) == rules.charlie


def reading(cards: tuple[Card, ...], blackjack: bool) -> str:
    """A hand's value in words, such as "soft 17", "23, bust" or "blackjack"."""
    total, soft = count(cards)
    if blackjack:
        return "blackjack"
    if total > 21:
        return f"{total}, bust"
    return f"soft {total}" if soft else str(total)


def legal_actions(
    rules: BlackjackRules, hand: Hand, hands_at_seat: int, up: Card
) -> tuple[str, ...]:
    """The actions that a hand may take, which are defined only here. Empty if it has no choice."""
    if hand.ended_by or has_charlie_length(rules, hand):
        return ()
    total, soft = count(hand.cards)
    if total > 21 or (total == 21 and (rules.stand_on_21 or hand.is_blackjack)):
        return ()
    if len(hand.cards) > 2:
        return (HIT, STAND)

    split_ace = hand.from_split and rank_of(hand.cards[0]) == ACE
    may_split = (
        _is_pair(rules, *hand.cards)
        and hands_at_seat < rules.max_split_hands
        and (rules.resplit_aces or not split_ace)
    )
    if split_ace and not rules.hit_split_aces:
        return (STAND, SPLIT) if may_split else ()

    actions = [HIT, STAND]
    total_allows = rules.double_on == "any" or (not soft and total in HARD_DOUBLES[rules.double_on])
    if total_allows and (rules.double_after_split or not hand.from_split):
        actions.append(DOUBLE)
    if may_split:
        actions.append(SPLIT)
    may_surrender = rules.allows_surrender(POINTS[up]) and not hand.from_split
    if may_surrender and not rules.asks_surrender_before_peek(POINTS[up]):
        actions.append(SURRENDER)
    return tuple(actions)


def _is_pair(rules: BlackjackRules, first: Card, second: Card) -> bool:
    if rules.split_tens == "same-rank":
        return rank_of(first) == rank_of(second)
    return POINTS[first] == POINTS[second]
