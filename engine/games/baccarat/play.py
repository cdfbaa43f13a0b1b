"""A coup of baccarat: two cards each, dealt in turn, then any third cards by fixed rules."""

from collections.abc import Sequence
from functools import partial

from engine.cards import ACE, CARD_NAMES, TEN, Card, names_of, rank_of
from engine.games.baccarat.outcomes import (
    BANKER_DRAWS_AGAINST,
    NATURAL,
    NO_PAIR,
    PAIR,
    PERFECT_PAIR,
    STANDS_ON,
    Ending,
    Hand,
)
from engine.games.baccarat.rules import BaccaratRules, BaccaratSections, make_rules
from engine.games.chance import Chance
from engine.games.contract import Board, Family, HandView
from engine.games.events import Dealt, Event
from engine.games.fixed_odds.play import settle, staking
from engine.games.fixed_odds.rules import LOSE, FixedOddsBet
from engine.games.instant import InstantRound

# A bet may be named "player" or "banker", but no bet's name has a space.
PLAYER, BANKER = "player hand", "banker hand"


def deal(rules: BaccaratRules, bet: FixedOddsBet, chance: Chance) -> InstantRound:
    """The round, with its coup dealt to the end and every stake settled."""
    shoe = rules.draws[0].source(chance)
    player: list[Card] = []
    banker: list[Card] = []
    drawn: list[Card] = []
    events: list[Event] = [*staking(bet)]

    def give(place: str, hand: list[Card]) -> None:
        card = shoe.draw()
        hand.append(card)
        drawn.append(card)
        events.append(Dealt(place, CARD_NAMES[card]))

    for _ in range(2):
        give(PLAYER, player)
        give(BANKER, banker)
    if total_of(player) < NATURAL and total_of(banker) < NATURAL:
        if total_of(player) < STANDS_ON:
            give(PLAYER, player)
        if _banker_draws(total_of(banker), player):
            give(BANKER, banker)

    ending = Ending(_read(player), _read(banker))
    outcomes = [rules.outcomes[stake.wager].get(ending, LOSE) for stake in bet.stakes]
    return InstantRound(
        tuple(events),
        settle(rules, bet, outcomes),
        tuple(drawn),
        view=partial(_view, player, banker),
        boards=partial(_boards, ending),
    )


def _points(card: Card) -> int:
    rank = rank_of(card)
    return 1 if rank == ACE else 0 if rank >= TEN else rank + 2


def total_of(cards: Sequence[Card]) -> int:
    """The last digit of the cards' points."""
    return sum(map(_points, cards)) % 10


def _banker_draws(total: int, player: Sequence[Card]) -> bool:
    if len(player) == 2:
        return total < STANDS_ON
    return _points(player[2]) in BANKER_DRAWS_AGAINST[total]


def _read(cards: Sequence[Card]) -> Hand:
    first, second = cards[:2]
    is_pair = rank_of(first) == rank_of(second)
    pair = PERFECT_PAIR if first == second else PAIR if is_pair else NO_PAIR
    return Hand(total_of(cards), len(cards), pair)


def _view(player: Sequence[Card], banker: Sequence[Card]) -> tuple[HandView, ...]:
    return tuple(
        HandView(place, names_of(cards), _reading(_read(cards)), stake=0)
        for place, cards in ((PLAYER, player), (BANKER, banker))
    )


def _reading(hand: Hand) -> str:
    pair = {PAIR: ", pair", PERFECT_PAIR: ", perfect pair"}.get(hand.pair, "")
    return f"{'natural ' if hand.is_natural else ''}{hand.total}{pair}"


def _boards(ending: Ending) -> tuple[Board]:
    player, banker = ending.player.total, ending.banker.total
    title = "Tie" if player == banker else "Player wins" if player > banker else "Banker wins"
    return (Board(title, ((f"Player {player}", f"Banker {banker}"),)),)


FAMILY = Family("baccarat", 1, BaccaratSections, make_rules, deal)
