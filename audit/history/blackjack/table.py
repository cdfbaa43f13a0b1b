"""A row's hands played by our engine, and the dealer's cards held against the rules."""

from collections import deque
from collections.abc import Sequence

from audit.history.blackjack.hands import FileHand, FileRound, Seat
from audit.history.cards import spelt
from audit.history.contract import GivenChance
from audit.history.problems import ILLEGAL_ACTION, MISSING_CARDS, WrongRoundError
from audit.rtp.appraisal import Played
from engine.cards import ACE, CARD_NAMES, Card, rank_of
from engine.games.blackjack.hands import POINTS, Hand, count, is_blackjack, reading
from engine.games.blackjack.play import BlackjackRound, deal
from engine.games.blackjack.rules import (
    DECLINE,
    INSURE,
    PEEKS_UNDER,
    SPLIT,
    STAND,
    SURRENDER,
    BlackjackBet,
    BlackjackRules,
)
from engine.games.blackjack.settlement import complete_dealer

DEALER_DREW = "the dealer drew against the rules"
DEALER_STOOD = "the dealer stood against the rules"
# They stand in for cards that a row lacks, so that the engine can show what it wanted. A seven
# never makes a blackjack.
_SPARE_CARDS = [CARD_NAMES.index("7c")] * 40
_LIVE_HAND = Hand("", "", 2, (CARD_NAMES.index("Tc"), CARD_NAMES.index("Td")), ended_by=STAND)


def play_hands(
    rules: BlackjackRules, bet: BlackjackBet, told: FileRound, has_suits: bool
) -> tuple[Played, BlackjackRound]:
    """Return the round as our engine plays it. A hand that has no action left stands."""
    if any(seat.is_insured for seat in told.seats) and rank_of(told.dealer[0]) != ACE:
        up = spelt(told.dealer[:1], has_suits)
        raise WrongRoundError(ILLEGAL_ACTION, f"Insurance was taken against {up}, not an ace.")
    hands = [hand for seat in told.seats for hand in seat.hands]
    left = {id(hand): deque(hand.actions) for hand in hands}
    chance = GivenChance(_in_our_order(rules, told) + _SPARE_CARDS)
    state, decisions = deal(rules, bet, chance), []
    while turn := state.turn:
        if INSURE in turn.actions:
            action = INSURE if told.seats[state.active].is_insured else DECLINE
        elif DECLINE in turn.actions:
            actions = left[id(told.seats[state.active].hands[0])]
            action = actions.popleft() if actions and actions[0] == SURRENDER else DECLINE
        else:
            for at in range(state.active):
                _check_none_left(state, at, left[id(hands[at])], has_suits)
            actions = left[id(hands[state.active])]
            action = actions.popleft() if actions else STAND
        if action not in turn.actions:
            raise WrongRoundError(
                ILLEGAL_ACTION,
                f"The player chose to {action} on {spelt(turn.cards, has_suits)} against "
                f"{spelt(state.dealer[:1], has_suits)}, where the rules allow only "
                f"{', '.join(turn.actions)}.",
            )
        decisions.append((turn, action))
        state = state.act(action, chance)
    for at, hand in enumerate(hands[: len(state.hands)]):
        _check_none_left(state, at, left[id(hand)], has_suits)
    if [list(hand.cards) for hand in state.hands] != [hand.cards for hand in hands]:
        raise WrongRoundError(MISSING_CARDS, "The actions call for more cards than are listed.")
    return Played(bet, decisions, state), state


def _in_our_order(rules: BlackjackRules, told: FileRound) -> list[Card]:
    """Return the cards in the order in which our engine draws them."""
    later = [_after_the_first(seat) for seat in told.seats]
    cards = [seat.hands[0].cards[0] for seat in told.seats]
    cards += [told.dealer[0], *(each[0] for each in later)]
    dealer = told.dealer[1:]
    if rules.peek != "none":
        cards.append(dealer.pop(0) if dealer else _SPARE_CARDS[0])
    return cards + [card for each in later for card in each[1:]] + dealer


def _after_the_first(seat: Seat) -> list[Card]:
    """Return a seat's cards but the first. A split's card starts the hand that is played next."""
    cards: list[Card] = []
    waiting: list[int] = []  # the places in `cards` of those that were split off
    for at, hand in enumerate(seat.hands):
        if at:
            cards[waiting.pop()] = hand.cards[0]
        for _ in range(splits_of(hand)):
            waiting.append(len(cards))
            cards.append(hand.cards[0])
        cards += hand.cards[1:]
    return cards


def splits_of(hand: FileHand) -> int:
    """Return how many times the hand was split before it was played."""
    return next((at for at, each in enumerate(hand.actions) if each != SPLIT), len(hand.actions))


def _check_none_left(state: BlackjackRound, at: int, left: Sequence[str], has_suits: bool) -> None:
    """Check a hand that has ended. One stand may be recorded where none was asked for."""
    if not left:
        return
    hand = state.hands[at]
    is_bust = count(hand.cards)[0] > 21
    if list(left) == [STAND] and not is_bust and hand.ended_by != STAND:
        return
    if is_blackjack(state.dealer) and POINTS[state.dealer[0]] in PEEKS_UNDER[state.rules.peek]:
        why = "the dealer's check for blackjack had ended the round"
    elif hand.ended_by:
        why = f"the hand had ended with its {hand.ended_by}"
    else:
        why = f"the rules leave that hand no choice ({reading(hand.cards, hand.is_blackjack)})"
    action = next((each for each in left if each != STAND), STAND)
    raise WrongRoundError(
        ILLEGAL_ACTION,
        f"The player chose to {action} on {spelt(hand.cards, has_suits)}, but {why}.",
    )


def check_dealer(final: BlackjackRound, told: Sequence[Card], has_suits: bool) -> None:
    """Raise WrongRoundError unless the rules allow the dealer's cards.

    If no hand is left to compare, the dealer may hide the hole card, show it, or play out in full.
    """
    rules = final.rules
    if len(told) == len(final.dealer) and len(told) != 1:
        return
    if len(told) <= 2 and not _has_live_hand(final):
        return
    chance = GivenChance([*told[1:], *_SPARE_CARDS])
    in_full = complete_dealer(rules, (told[0],), (_LIVE_HAND,), False, chance)
    if len(told) > len(in_full):
        raise WrongRoundError(
            DEALER_DREW,
            f"The dealer drew {spelt(told[len(in_full) :], has_suits)} to "
            f"{_described(in_full, has_suits)}, but the rules require the dealer to stand on that "
            "hand.",
        )
    if len(told) < len(in_full):
        raise WrongRoundError(
            DEALER_STOOD if len(told) > 1 else MISSING_CARDS,
            f"The dealer's cards end at {_described(told, has_suits)}, but the rules require the "
            "dealer to draw to that hand.",
        )


def _has_live_hand(final: BlackjackRound) -> bool:
    """Return whether some hand was compared with the dealer's total."""
    naturals = {hand.place for hand in final.hands if hand.is_blackjack}
    places = {hand.place for hand in final.hands} - naturals
    results = (each for stake in final.settlements for each in stake if each.on in places)
    return any(each.outcome in ("win", "lose", "push") for each in results)


def _described(cards: Sequence[Card], has_suits: bool) -> str:
    return f"{spelt(cards, has_suits)} ({reading(tuple(cards), is_blackjack(tuple(cards)))})"
