"""One whole round of each shipped game. These events are logged, so a change here breaks replay."""

from engine.games.events import Dealt, FaceDown, Peeked, Revealed, Settled, Split, Staked
from tests.support.games import game_with, play_stacked


def transcript(game_id, bet, stack, actions):
    """The events of each step, and then of the showdown."""
    played = play_stacked(game_with(game_id), bet, stack, actions)
    return [*(list(state.events) for state in played.states), list(played.last.showdown)]


def test_blackjack_classic():
    stack = "8c Ad Kh 8d Qs 6h 3c 9c 7d Td 2s"
    assert transcript("blackjack-classic", {"seats": [10, 0, 20]}, stack, "split double hit") == [
        [
            *(Staked("seat 1", 10), Staked("seat 3", 20)),
            *(Dealt("seat 1", "8c"), Dealt("seat 3", "Ad"), Dealt("dealer", "Kh")),
            *(Dealt("seat 1", "8d"), Dealt("seat 3", "Qs"), FaceDown("dealer")),
            Peeked(blackjack=False),
        ],
        [Split("seat 1", "seat 1b"), Staked("seat 1b", 10), Dealt("seat 1", "3c")],
        [Staked("seat 1", 10), Dealt("seat 1", "9c"), Dealt("seat 1b", "7d")],
        [Dealt("seat 1b", "Td")],
        [
            Revealed("dealer", "6h"),
            Dealt("dealer", "2s"),
            Settled("seat 1", "win", staked=20, paid=40),
            Settled("seat 1b", "bust", staked=10, paid=0),
            Settled("seat 3", "blackjack", staked=20, paid=50),
        ],
    ]


def test_blackjack_3_hand():
    stack, actions = "Tc 5d Ah 9c 6d Ks Jh", "insure decline stand hit"
    assert transcript("blackjack-3-hand", {"seats": [10, 20]}, stack, actions) == [
        [
            *(Staked("seat 1", 10), Staked("seat 2", 20)),
            *(Dealt("seat 1", "Tc"), Dealt("seat 2", "5d"), Dealt("dealer", "Ah")),
            *(Dealt("seat 1", "9c"), Dealt("seat 2", "6d")),
        ],
        [Staked("seat 1 insurance", 5)],
        [],
        [],
        [Dealt("seat 2", "Ks")],
        [
            Dealt("dealer", "Jh"),
            Settled("seat 1 insurance", "win", staked=5, paid=15),
            Settled("seat 1", "dealer_blackjack", staked=10, paid=0),
            Settled("seat 2", "dealer_blackjack", staked=20, paid=0),
        ],
    ]


def test_mega_jack():
    stack = "Jh 4c Qh Kh 7s Th Ah 2h 3h Jc Jd 9s Td 2c 5d"
    assert transcript("mega-jack", {"coin": 2, "coins": 5, "hands": 5}, stack, "hold:134") == [
        [Staked("player", 50), Dealt("player", "Jh 4c Qh Kh 7s")],
        [
            Dealt("hand 1", "Th Ah"),
            Dealt("hand 2", "2h 3h"),
            Dealt("hand 3", "Jc Jd"),
            Dealt("hand 4", "9s Td"),
            Dealt("hand 5", "2c 5d"),
        ],
        [
            Settled("hand 1", "royal_flush", staked=10, paid=8000),
            Settled("hand 2", "flush", staked=10, paid=60),
            Settled("hand 3", "three_of_a_kind", staked=10, paid=30),
            Settled("hand 4", "straight", staked=10, paid=40),
            Settled("hand 5", "nothing", staked=10, paid=0),
        ],
    ]
