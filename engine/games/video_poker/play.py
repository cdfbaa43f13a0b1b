"""A video poker round: one deal and one hold.

Each hand in turn then draws from its own copy of the cards left, filling its gaps from the left.
"""

from msgspec import Struct
from msgspec.structs import replace

from engine.cards import Card, names_of
from engine.errors import IllegalActionError
from engine.games.chance import Chance
from engine.games.contract import Family, HandView, Turn
from engine.games.events import Dealt, Event, Settled, Staked
from engine.games.video_poker.categories import NOTHING, hand_in_words
from engine.games.video_poker.evaluator import pay_line
from engine.games.video_poker.rules import (
    HAND_SIZE,
    HOLD_ACTIONS,
    PokerBet,
    PokerRules,
    PokerSections,
    make_rules,
)
from engine.games.video_poker.wilds import reconcile
from engine.schema import quoted

PLAYER = "player"
_GAPS = {
    action: [position for position in range(HAND_SIZE) if not hold >> position & 1]
    for hold, action in enumerate(HOLD_ACTIONS)
}


class PokerRound(Struct, frozen=True):
    """One moment of a video poker round, before or after the draw. It implements `Round`."""

    rules: PokerRules
    bet: PokerBet
    turn: Turn | None
    events: tuple[Event, ...]
    drawn: tuple[Card, ...]
    hands: tuple[tuple[Card, ...], ...] = ()
    showdown: tuple[Settled, ...] = ()
    paid: int = 0

    @property
    def staked(self) -> int:
        return self.bet.total

    @property
    def settlements(self) -> tuple[tuple[Settled, ...], ...]:
        return tuple((result,) for result in self.showdown)

    def act(self, action: str, chance: Chance) -> "PokerRound":
        if self.turn is None:
            raise IllegalActionError("The round is over, so it takes no more actions.")
        if action not in self.turn.actions:
            raise IllegalActionError(
                f"{quoted(action)} is not allowed; hold {self.rules.draw.min_hold} to "
                f"{self.rules.draw.max_hold} cards by position, as in {self.stand_pat()}."
            )
        gaps, cards = _GAPS[action], self.rules.deck.source(chance)
        drawn, hands, events, settled = self.drawn, [], [], []
        for number in range(1, self.bet.hands + 1):
            place, own_deck, hand = f"hand {number}", cards.fork(), list(self.turn.cards)
            new_cards = tuple([own_deck.draw() for _ in gaps])
            for position, card in zip(gaps, new_cards, strict=True):
                hand[position] = card
            drawn += new_cards
            hands.append(tuple(hand))
            settled.append(self._settle(place, hands[-1]))
            if new_cards:
                events.append(Dealt(place, " ".join(names_of(new_cards))))
        return replace(
            self,
            turn=None,
            events=tuple(events),
            drawn=drawn,
            hands=tuple(hands),
            showdown=tuple(settled),
            paid=sum([result.paid for result in settled]),
        )

    def stand_pat(self) -> str:
        return HOLD_ACTIONS[(1 << self.rules.draw.max_hold) - 1]

    def view(self) -> tuple[HandView, ...]:
        if self.turn:
            return (self._view_of(PLAYER, self.turn.cards, self.staked),)
        return tuple(
            self._view_of(result.on, hand, result.staked)
            for hand, result in zip(self.hands, self.showdown, strict=True)
        )

    def boards(self) -> tuple[()]:
        return ()

    def _view_of(self, place: str, hand: tuple[Card, ...], stake: int) -> HandView:
        reading = hand_in_words(self._settle(place, hand).outcome)
        return HandView(place, names_of(hand), reading, stake)

    def _settle(self, place: str, hand: tuple[Card, ...]) -> Settled:
        rules, bet = self.rules, self.bet
        line = pay_line(rules, hand)
        if line == len(rules.categories):
            return Settled(place, NOTHING, bet.coin * bet.coins, paid=0)
        paid = bet.coin * rules.pays[line][bet.coins - 1]
        return Settled(place, rules.categories[line].name, bet.coin * bet.coins, paid)


def deal(rules: PokerRules, bet: PokerBet, chance: Chance) -> PokerRound:
    """The round with five cards dealt, waiting for the player's hold."""
    cards = rules.deck.source(chance)
    dealt = tuple([cards.draw() for _ in range(HAND_SIZE)])
    events = (Staked(PLAYER, bet.total), Dealt(PLAYER, " ".join(names_of(dealt))))
    return PokerRound(rules, bet, Turn(PLAYER, dealt, rules.holds), events, drawn=dealt)


FAMILY = Family(
    "video-poker",
    1,
    PokerSections,
    make_rules,
    deal,
    reconcile,
    has_decisions=True,
    staked_on="coin",
)
# Version 2 adds wild cards and hands. It plays the games of version 1 just as that does.
FAMILY_2 = replace(FAMILY, semantics=2)
