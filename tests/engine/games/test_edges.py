"""Single cases at the edges of the rules, each of which decides a card, a payout or a refusal."""

import pytest

from engine.errors import IllegalActionError, InputError
from engine.games.video_poker.rules import MAX_PAY
from tests.engine.games.blackjack_tables import three_hand
from tests.support.cards import cards
from tests.support.games import game_with, play_stacked, poker_game


def paid_as(pays, hand, **rules):
    bet = {"coin": 1, "coins": 1, "hands": 1}
    (outcome,) = play_stacked(poker_game(pays, **rules), bet, hand, "hold:12345").outcomes
    return outcome


def test_a_first_hand_may_double_where_a_split_one_may_not():
    assert "double" in three_hand("6 7 5", double_after_split=False).offered


def test_the_dealer_does_not_draw_against_a_hand_bust_at_22():
    played = three_hand("T 6 6 6", "hit")
    assert (played.cards_at("dealer"), played.outcomes) == ("6s", ["bust"])


def test_lost_insurance_is_settled_as_lost():
    assert three_hand("T A T 7", "insure stand").outcomes == ["lose", "win"]


def test_a_hand_cannot_take_an_action_that_is_not_on_offer():
    with pytest.raises(IllegalActionError, match="not allowed now"):
        three_hand("T 7 6", "surrender")


def test_empty_seats_do_not_make_room_for_a_fourth():
    with pytest.raises(InputError, match="The table has 3 seats"):
        game_with("blackjack-classic").read_bet({"seats": [0, 0, 0, 2]})


def test_a_level_blackjack_bet_is_the_amount_on_each_seat():
    rules = game_with("blackjack-classic").rules
    assert rules.level_bet(10, hands=2, coins=None, wagers={}) == {"seats": [10, 10]}
    with pytest.raises(InputError, match="no coin levels"):
        rules.level_bet(10, hands=2, coins=1, wagers={})
    with pytest.raises(InputError, match="1 to 3 seats"):
        rules.level_bet(10, hands=4, coins=None, wagers={})


@pytest.mark.parametrize(
    ("split_hands", "double_after_split", "odds", "most"),
    [
        (1, False, "3:2", 40),  # a double
        (4, False, "3:2", 80),
        (4, True, "3:2", 160),
        (1, False, "9:1", 100),  # a blackjack
    ],
)
def test_the_most_that_a_blackjack_bet_can_be_paid(split_hands, double_after_split, odds, most):
    game = game_with(
        "blackjack-classic",
        max_split_hands=split_hands,
        double_after_split=double_after_split,
        blackjack_pays=odds,
    )
    assert game.rules.max_payout(game.read_bet({"seats": [10]})) == most


def test_a_level_poker_bet_keeps_its_coins_and_can_win_a_royal_on_each_hand():
    game = game_with("mega-jack")
    bet = game.read_bet(game.level_bet(3, hands=10, coins=2))
    assert (bet.total, game.rules.max_payout(bet)) == (3 * 2 * 10, 3 * 500 * 10)
    with pytest.raises(InputError, match="1 to 5 coins"):
        game.rules.read_bet({"coin": 1, "coins": 0, "hands": 1})


@pytest.mark.parametrize(("most", "hold"), [(5, "hold:12345"), (3, "hold:123"), (0, "hold:none")])
def test_an_absent_poker_player_holds_all_that_may_be_held(most, hold):
    game, bet = game_with("mega-jack", max_hold=most), {"coin": 1, "coins": 1, "hands": 1}
    assert play_stacked(game, bet, "2c 3c 4c 5c 7h").last.stand_pat() == hold


def test_a_poker_rounds_cards_are_the_deal_and_then_each_hands_draw():
    stack, bet = "2c 3c 4c 5c 7h 9d Td Jd Qd Kd", {"coin": 1, "coins": 1, "hands": 5}
    assert play_stacked(game_with("mega-jack"), bet, stack, "hold:1234").last.drawn == cards(stack)


def test_a_wild_royal_must_be_of_one_suit():
    pays = {"wild_royal_flush": 25, "straight": 2}
    assert paid_as(pays, "2c Jh Qh Kh Ah", wild="deuces") == "wild_royal_flush"
    assert paid_as(pays, "2c Js Qh Kh Ah", wild="deuces") == "straight"


def test_a_deuces_game_may_pay_a_bonus_for_another_four():
    pays = {"four_deuces": 200, "four_aces": 20, "four_of_a_kind": 5}
    assert paid_as(pays, "Ac Ad Ah 2s 9c", wild="deuces") == "four_aces"
    assert paid_as(pays, "2c 2d 2h 2s 9c", wild="deuces") == "four_deuces"


def test_a_line_with_a_kicker_outranks_one_without_whatever_their_ranks():
    pays = {"four_aces": 160, "four_k_to_a_with_2": 400}
    assert paid_as(pays, "Ac Ad Ah As 2c") == "four_k_to_a_with_2"
    assert paid_as(pays, "Ac Ad Ah As 3c") == "four_aces"


def test_lines_for_the_same_four_may_have_kickers_apart_or_nested_but_not_crossed():
    apart = {"four_aces_with_2_to_4": 400, "four_aces_with_5_to_7": 300}
    assert paid_as(apart, "Ac Ad Ah As 5c") == "four_aces_with_5_to_7"
    nested = {"four_aces_with_2_to_4": 400, "four_aces_with_3": 500}
    assert paid_as(nested, "Ac Ad Ah As 3c") == "four_aces_with_3"
    with pytest.raises(InputError, match="share some hands"):
        poker_game({"four_aces_with_2_to_4": 400, "four_aces_with_4_to_6": 300})


def test_a_plain_pay_has_five_coin_levels_and_a_list_from_one_to_25():
    assert poker_game({"flush": 2}).rules.pays == ((2, 4, 6, 8, 10),)
    for line in ([0], [MAX_PAY] * 25):
        assert poker_game({"flush": line}).rules.pays == (tuple(line),)


@pytest.mark.parametrize(
    ("pays", "complaint"),
    [
        ({"flush": [5, -10]}, "whole number"),
        ({"flush": [5, 10.5]}, "whole number"),
        ({"flush": [5, 10**9 + 1]}, "above the limit"),
        ({}, "must list 1 to 64 hands"),
    ],
)
def test_every_entry_of_a_paytable_is_checked(pays, complaint):
    with pytest.raises(InputError, match=complaint):
        poker_game(pays)
