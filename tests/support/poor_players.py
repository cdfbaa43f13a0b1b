"""Poor ways to play. Each looks only at its own hand and the up card."""

import random
from functools import cache

from audit.rtp.blackjack.strategy import POINTS
from engine.cards import rank_of, suit_of
from engine.games.blackjack.hands import count
from engine.games.video_poker.rules import HOLD_ACTIONS

_TEN = 8  # as a rank


def mimic(turn):
    """As the dealer plays."""
    if "decline" in turn.actions:
        return "decline"
    return "hit" if count(turn.cards)[0] < 17 and "hit" in turn.actions else "stand"


def always(*favourites):
    def choose(turn):
        return next((each for each in favourites if each in turn.actions), None) or mimic(turn)

    return choose


def at_random(turn):
    """The same choice whenever the same hand comes."""
    points = tuple(sorted(POINTS[card] for card in turn.cards))
    return _whim(points, POINTS[turn.dealer_card], turn.actions)


@cache
def _whim(points, up, actions):
    return random.Random(f"{points} {up}").choice(actions)


def chase_royals(turn):
    """Holds the most cards of one royal flush."""
    holds = [
        sum(
            1 << at
            for at, card in enumerate(turn.cards)
            if rank_of(card) >= _TEN and suit_of(card) == suit
        )
        for suit in range(4)
    ]
    return HOLD_ACTIONS[max(holds, key=int.bit_count)]
