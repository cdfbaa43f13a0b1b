"""The last value that each rule takes, the first that it refuses, and how hands are read out."""

import pytest

from engine.errors import InputError
from engine.games.events import Dealt
from engine.games.video_poker.categories import read_category
from engine.games.video_poker.wilds import Wilds
from tests.engine.games.blackjack_tables import classic
from tests.support.games import game_with, play_stacked, poker_game

FLUSH = {"flush": 6}


@pytest.mark.parametrize("charlie", [1, 2])
def test_a_charlie_needs_three_cards(charlie):
    with pytest.raises(InputError, match="win as soon as it is dealt"):
        game_with("blackjack-classic", charlie=charlie)


@pytest.mark.parametrize(
    ("stack", "actions", "reading"),
    [
        ("As 7c Kd Th", "", "blackjack"),
        ("Ts 7c 6d Th 5s", "hit", "21"),
        ("Ts 7c 6d Th 6s", "hit", "22, bust"),
    ],
)
def test_a_blackjack_hand_is_read_as_it_counts(stack, actions, reading):
    _dealer, seat = classic(stack, actions, stand_on_21=True).last.view()
    assert seat.reading == reading


def test_a_poker_hand_that_draws_nothing_is_dealt_nothing():
    bet = {"coin": 1, "coins": 1, "hands": 1}
    played = play_stacked(poker_game(FLUSH), bet, "2s 5s 7s 9s Js", "hold:12345")
    assert [event.to for event in played.shown if isinstance(event, Dealt)] == ["player"]


@pytest.mark.parametrize("name", ["wild_royal_flush", "five_of_a_kind", "four_wild_deuces", "pair"])
def test_a_game_with_no_wild_card_pays_for_no_wild_or_unranked_hand(name):
    with pytest.raises(InputError, match=name):
        poker_game({name: 1})


def test_each_rank_may_be_written_as_a_word():
    words = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces"
    for rank, word in enumerate(words.split()):
        assert read_category(f"four_{word}", Wilds()).ranks == {rank}


def test_poker_deals_from_one_hand_to_a_hundred():
    assert poker_game(FLUSH, hands=[100, 1, 5]).rules.max_hands == 100
    assert poker_game(FLUSH, hands=[1]).rules.max_hands == 1
    for hands in ([], [0], [101]):
        with pytest.raises(InputError, match="hands"):
            poker_game(FLUSH, hands=hands)


def test_poker_may_let_a_player_hold_no_cards_but_no_fewer():
    assert "hold:none" in poker_game(FLUSH, min_hold=0).rules.holds
    with pytest.raises(InputError, match="min_hold"):
        poker_game(FLUSH, min_hold=-1)


def test_a_hand_may_pay_up_to_a_thousand_million_coins():
    assert poker_game({"flush": [10**9]}).rules.pays == ((10**9,),)
    with pytest.raises(InputError, match="above the limit"):
        poker_game({"flush": [10**9 + 1]})
