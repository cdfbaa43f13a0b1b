from dataclasses import replace

import pytest

from engine.catalog.game import TableTerms
from engine.errors import InputError
from engine.money import format_money
from tests.support.games import game_with, play_stacked, poker_game


def limited(game_id, low, high):
    return replace(game_with(game_id), table=TableTerms(min_bet=low, max_bet=high))


@pytest.mark.parametrize("seats", [[10], [100], [100, 100, 100], [0, 0, 10]])
def test_the_limits_are_inclusive_and_for_each_seat(seats):
    assert limited("blackjack-3-hand", 10, 100).read_bet({"seats": seats}).total == sum(seats)


@pytest.mark.parametrize("seats", [[8], [102], [10, 8], [10, 0, 102], [10**30]])
def test_a_first_bet_outside_the_limits_is_refused(seats):
    with pytest.raises(InputError, match="bet from 10 to 100"):
        limited("blackjack-3-hand", 10, 100).read_bet({"seats": seats})


def test_the_limits_do_not_bind_insurance_splits_or_doubles():
    game = limited("blackjack-3-hand", 100, 100)
    played = play_stacked(game, {"seats": [100]}, "8 A 8 3 T 3 T 7", "insure split double double")
    assert played.money == {
        "seat 1 insurance": (50, 0),
        "seat 1": (200, 400),
        "seat 1b": (200, 400),
    }


@pytest.mark.parametrize(
    ("odds", "unit"), [("3:2", 2), ("6:5", 10), ("1:1", 2), ("6:4", 2), ("7:3", 6)]
)
def test_a_bet_is_refused_if_a_blackjack_or_a_half_bet_would_need_rounding(odds, unit):
    game = game_with("blackjack-classic", blackjack_pays=odds)
    for amount in range(2, 32):
        if amount % unit:
            with pytest.raises(InputError, match=f"rounded; bet a multiple of {unit}"):
                game.read_bet({"seats": [30, amount]})
        else:
            assert game.read_bet({"seats": [30, amount]}).total == 30 + amount


@pytest.mark.parametrize(
    ("bet", "complaint"),
    [
        ({"seats": []}, "Nothing is bet"),
        ({"seats": [0, 0]}, "Nothing is bet"),
        ({"seats": [2, 2, 2, 2]}, "3 seats, not 4"),
        ({"seats": [-2]}, "list of amounts"),
        ({"seats": [2.0]}, "list of amounts"),
        ({"seats": [True]}, "list of amounts"),
        ({"seats": "2"}, "list of amounts"),
        ({"seat": [2]}, "did you mean seats"),
        ({}, "seats is missing"),
    ],
)
def test_bad_blackjack_bets(bet, complaint):
    with pytest.raises(InputError, match=complaint):
        game_with("blackjack-classic").read_bet(bet)


def test_seats_that_could_empty_the_shoe_are_refused():
    game = game_with("blackjack-classic", decks=1, max_split_hands=4)
    with pytest.raises(InputError, match="1 to 2 seats"):
        game.read_bet({"seats": [2, 2, 2]})


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"hands": 2}, "1, 5 or 10 hands"),
        ({"hands": 0}, "1, 5 or 10 hands"),
        ({"coins": 0}, "1 to 5 coins"),
        ({"coins": 6}, "1 to 5 coins"),
        ({"coin": 0}, "limits"),
        ({"coin": -1}, "limits"),
        ({"coin": 0.25}, "whole number"),
        ({"seats": [2]}, "Unknown key"),
    ],
)
def test_bad_poker_bets(change, complaint):
    with pytest.raises(InputError, match=complaint):
        game_with("mega-jack").read_bet({"coin": 1, "coins": 5, "hands": 1, **change})


def test_a_bet_whose_win_could_not_be_logged_is_refused():
    game = replace(poker_game({"royal_flush": 10**6}), table=TableTerms(max_bet=10**12))
    with pytest.raises(InputError, match="bet less"):
        game.read_bet({"coin": 10**10, "coins": 1, "hands": 1})


@pytest.mark.parametrize(
    ("amount", "currency", "text"),
    [
        (123456, "EUR", "1,234.56 EUR"),
        (0, "USD", "0.00 USD"),
        (-5, "EUR", "-0.05 EUR"),
        (1234, "JPY", "1,234 JPY"),
        (1005, "KWD", "1.005 KWD"),
        (2**53 - 1, "EUR", "90,071,992,547,409.91 EUR"),
    ],
)
def test_money_is_written_in_the_currencys_own_decimals(amount, currency, text):
    assert format_money(amount, currency) == text
