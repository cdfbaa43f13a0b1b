"""Blackjack rounds on stacked cards, at 10 a seat unless a test says otherwise.

With one seat a stack reads: player, up card, player, the hole card if there is one, then draws.
"""

from tests.support.games import game_with, play_stacked


def classic(stack, actions="", seats=(10,), **changes):
    return play_stacked(game_with("blackjack-classic", **changes), {"seats": seats}, stack, actions)


def three_hand(stack, actions="", seats=(10,), **changes):
    return play_stacked(game_with("blackjack-3-hand", **changes), {"seats": seats}, stack, actions)
