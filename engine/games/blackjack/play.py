"""The order of a blackjack round: the deal, insurance, the peek, each hand in turn, the showdown.

The deal is a card to each seat from the left, the dealer's up card, a second card to each seat,
then the hole card if there is one. A split hand gets its second card when its turn comes.

Where the dealer will peek, every seat is asked about early surrender first, so that no seat has
learnt anything of the hole card when it answers.
"""

from msgspec import Struct
from msgspec.structs import replace

from engine.cards import ACE, CARD_NAMES, Card, names_of, rank_of
from engine.errors import IllegalActionError
from engine.games.blackjack import settlement
from engine.games.blackjack.hands import POINTS, Hand, is_blackjack, legal_actions, reading
from engine.games.blackjack.rules import (
    DECLINE,
    DOUBLE,
    HIT,
    INSURE,
    PEEKS_UNDER,
    SPLIT,
    STAND,
    SURRENDER,
    BlackjackBet,
    BlackjackRules,
    BlackjackSections,
)
from engine.games.blackjack.side_bets import SideStake
from engine.games.chance import CardSource, Chance
from engine.games.contract import HIDDEN_CARD, Family, HandView, Turn
from engine.games.events import Dealt, Event, FaceDown, Peeked, Revealed, Settled, Split, Staked
from engine.schema import quoted

DEALER = "dealer"


class BlackjackRound(Struct, frozen=True):
    """One moment of a blackjack round. It implements `Round`."""

    rules: BlackjackRules
    hands: tuple[Hand, ...]
    dealer: tuple[Card, ...] = ()
    insurance: tuple[Staked, ...] = ()
    side_stakes: tuple[SideStake, ...] = ()
    active: int = 0  # the index of the hand whose turn it is
    turn: Turn | None = None
    events: tuple[Event, ...] = ()
    showdown: tuple[Event, ...] = ()
    drawn: tuple[Card, ...] = ()
    staked: int = 0
    paid: int = 0

    @property
    def settlements(self) -> tuple[tuple[Settled, ...], ...]:
        results = [event for event in self.showdown if isinstance(event, Settled)]
        sides = len(self.side_stakes)  # they are settled first
        by_seat: dict[str, list[Settled]] = {hand.seat: [] for hand in self.hands}
        for event in results[sides:]:
            # A split hand's place, and an insurance bet's, begins with its seat's.
            by_seat[next(filter(event.on.startswith, by_seat))].append(event)
        return (*map(tuple, by_seat.values()), *zip(results[:sides]))

    def act(self, action: str, chance: Chance) -> "BlackjackRound":
        if self.turn is None:
            raise IllegalActionError("The round is over, so it takes no more actions.")
        if action not in self.turn.actions:
            choices = ", ".join(self.turn.actions)
            raise IllegalActionError(f"{quoted(action)} is not allowed now; choose from {choices}.")

        state, cards = replace(self, turn=None, events=()), self.rules.shoe.source(chance)
        hand = state.hands[state.active]
        if INSURE in self.turn.actions:
            state = _insure(state, hand) if action == INSURE else state
            return _offer_insurance(state, state.active + 1, cards)
        if DECLINE in self.turn.actions:
            state = _end_hand(state, SURRENDER) if action == SURRENDER else state
            return _offer_early_surrender(state, state.active + 1, cards)
        if action == HIT:
            state = _give_card(state, state.active, cards)
        elif action == SPLIT:
            state = _split(state, hand)
        elif action == DOUBLE:
            state = _stake(_end_hand(state, DOUBLE), Staked(hand.place, hand.bet))
            state = _give_card(state, state.active, cards)
        else:
            state = _end_hand(state, action)
        return _play_from(state, state.active, cards)

    def stand_pat(self) -> str:
        return DECLINE if self.turn and DECLINE in self.turn.actions else STAND

    def boards(self) -> tuple[()]:
        return ()

    def view(self) -> tuple[HandView, ...]:
        face_up = self.dealer[:1] if self.turn else self.dealer
        face_down = (HIDDEN_CARD,) * (len(self.dealer) - len(face_up))
        dealer_reading = reading(face_up, is_blackjack(face_up))
        return (
            HandView(DEALER, names_of(face_up) + face_down, dealer_reading, stake=0),
            *(
                HandView(
                    hand.place,
                    names_of(hand.cards),
                    reading(hand.cards, hand.is_blackjack),
                    hand.stake,
                )
                for hand in self.hands
            ),
            *(HandView(insurance.on, (), "", insurance.amount) for insurance in self.insurance),
            *(HandView(side.place, (), "", side.amount) for side in self.side_stakes),
        )


def deal(rules: BlackjackRules, bet: BlackjackBet, chance: Chance) -> BlackjackRound:
    """The round after the deal: at the player's first decision, or over if there is none."""
    seats, cards = bet.taken_seats, rules.shoe.source(chance)
    drawn = tuple([cards.draw() for _ in range(2 * len(seats) + 1)])
    hands, events = [], list[Event]()
    for index, (seat, amount) in enumerate(seats):
        hands.append(Hand(seat, seat, amount, (drawn[index], drawn[index + len(seats) + 1])))
        events.append(Staked(seat, amount))
    side_stakes = _side_stakes(rules, bet, hands) if bet.side_bets else ()
    events += [Staked(side.place, side.amount) for side in side_stakes]
    places = [hand.place for hand in hands]
    events += map(Dealt, [*places, DEALER, *places], names_of(drawn))
    dealer: tuple[Card, ...] = (drawn[len(seats)],)
    if rules.peek != "none":
        hole_card = cards.draw()
        dealer, drawn = (*dealer, hole_card), (*drawn, hole_card)
        events.append(FaceDown(DEALER))
    state = BlackjackRound(
        rules,
        tuple(hands),
        dealer,
        side_stakes=side_stakes,
        events=tuple(events),
        drawn=drawn,
        staked=bet.total,
    )
    return _offer_insurance(state, 0, cards)


def _side_stakes(
    rules: BlackjackRules, bet: BlackjackBet, hands: list[Hand]
) -> tuple[SideStake, ...]:
    side_bets = {each.name: each for each in rules.side_bets}
    return tuple(
        SideStake(stake.place, side_bets[stake.wager], stake.amount, hand.cards)
        for hand in hands
        for stake in bet.side_stakes
        if stake.place.startswith(hand.seat)
    )


def _offer_insurance(state: BlackjackRound, index: int, cards: CardSource) -> BlackjackRound:
    if rank_of(state.dealer[0]) == ACE and index < len(state.hands):
        return _ask(state, index, (INSURE, DECLINE))
    return _offer_early_surrender(state, 0, cards)


def _offer_early_surrender(state: BlackjackRound, first: int, cards: CardSource) -> BlackjackRound:
    if state.rules.asks_surrender_before_peek(POINTS[state.dealer[0]]):
        for index in range(first, len(state.hands)):
            if not state.hands[index].is_blackjack:
                return _ask(state, index, (SURRENDER, DECLINE))
    return _peek(state, cards)


def _peek(state: BlackjackRound, cards: CardSource) -> BlackjackRound:
    if POINTS[state.dealer[0]] in PEEKS_UNDER[state.rules.peek]:
        found = is_blackjack(state.dealer)
        state = replace(state, events=(*state.events, Peeked(found)))
        if found:
            return _show_down(state, cards)
    return _play_from(state, 0, cards)


def _play_from(state: BlackjackRound, first: int, cards: CardSource) -> BlackjackRound:
    """Go on to the next hand that has a choice, or else to the showdown."""
    for index in range(first, len(state.hands)):
        if state.hands[index].ended_by:
            continue
        if len(state.hands[index].cards) == 1:
            state = _give_card(state, index, cards)
        hand = state.hands[index]
        hands_at_seat = _hands_at(state, hand.seat) if hand.from_split else 1
        if actions := legal_actions(state.rules, hand, hands_at_seat, state.dealer[0]):
            return _ask(state, index, actions)
    return _show_down(state, cards)


def _show_down(state: BlackjackRound, cards: CardSource) -> BlackjackRound:
    rules, sides = state.rules, state.side_stakes
    is_bet_on = bool(state.insurance) or any(side.needs_dealers_second_card for side in sides)
    dealer = settlement.complete_dealer(rules, state.dealer, state.hands, is_bet_on, cards)
    new_cards = dealer[len(state.dealer) :]
    shown: list[Event] = [Revealed(DEALER, CARD_NAMES[state.dealer[1]])] if state.dealer[1:] else []
    for card in new_cards:
        shown.append(Dealt(DEALER, CARD_NAMES[card]))
    paid = 0
    results = [side.settle(dealer) for side in sides]
    for result in results + settlement.settle(rules, state.hands, state.insurance, dealer):
        shown.append(result)
        paid += result.paid
    drawn = state.drawn + new_cards
    return replace(state, dealer=dealer, drawn=drawn, showdown=tuple(shown), paid=paid)


def _ask(state: BlackjackRound, index: int, actions: tuple[str, ...]) -> BlackjackRound:
    hand = state.hands[index]
    return replace(state, active=index, turn=Turn(hand.place, hand.cards, actions, state.dealer[0]))


def _insure(state: BlackjackRound, hand: Hand) -> BlackjackRound:
    insurance = Staked(f"{hand.seat} insurance", hand.bet // 2)
    return _stake(replace(state, insurance=(*state.insurance, insurance)), insurance)


def _split(state: BlackjackRound, hand: Hand) -> BlackjackRound:
    """The second card starts a new hand, which is played straight after this one."""
    place = hand.seat + "abcd"[_hands_at(state, hand.seat)]
    kept = replace(hand, cards=hand.cards[:1], from_split=True)
    moved = replace(hand, cards=hand.cards[1:], from_split=True, place=place)
    state = replace(
        state,
        hands=_with(state.hands, state.active, kept, moved),
        events=(*state.events, Split(hand.place, place)),
    )
    return _stake(state, Staked(place, hand.bet))


def _end_hand(state: BlackjackRound, action: str) -> BlackjackRound:
    ended = replace(state.hands[state.active], ended_by=action)
    return replace(state, hands=_with(state.hands, state.active, ended))


def _stake(state: BlackjackRound, stake: Staked) -> BlackjackRound:
    return replace(state, staked=state.staked + stake.amount, events=(*state.events, stake))


def _give_card(state: BlackjackRound, index: int, cards: CardSource) -> BlackjackRound:
    hand, card = state.hands[index], cards.draw()
    return replace(
        state,
        hands=_with(state.hands, index, replace(hand, cards=(*hand.cards, card))),
        drawn=(*state.drawn, card),
        events=(*state.events, Dealt(hand.place, CARD_NAMES[card])),
    )


def _hands_at(state: BlackjackRound, seat: str) -> int:
    return [hand.seat for hand in state.hands].count(seat)


def _with(hands: tuple[Hand, ...], index: int, *replacements: Hand) -> tuple[Hand, ...]:
    return hands[:index] + replacements + hands[index + 1 :]


FAMILY = Family(
    "blackjack",
    1,
    BlackjackSections,
    BlackjackSections.joined,
    deal,
    has_decisions=True,
    staked_on="seat",
)
# Version 2 only adds rules, so the same code plays both. `BlackjackRules.semantics` tells which.
FAMILY_2 = replace(FAMILY, semantics=2)
