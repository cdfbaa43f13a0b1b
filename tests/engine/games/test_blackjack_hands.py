"""The deal, and what a hand may do short of splitting. Stacks read as in blackjack_tables."""

import pytest

from engine.games.events import Dealt, FaceDown
from tests.engine.games.blackjack_tables import classic, three_hand

LATE_SURRENDER = {"peek": "ace-and-ten", "surrender": "late"}


def test_the_deal_goes_round_the_seats_then_the_dealer_twice():
    played = classic("2c 3c 4c 5c 6c 7c 8c 9c", seats=(10, 20, 30))
    assert [event for event in played.shown if isinstance(event, Dealt | FaceDown)] == [
        *(Dealt("seat 1", "2c"), Dealt("seat 2", "3c"), Dealt("seat 3", "4c")),
        Dealt("dealer", "5c"),
        *(Dealt("seat 1", "6c"), Dealt("seat 2", "7c"), Dealt("seat 3", "8c")),
        FaceDown("dealer"),
    ]
    assert played.cards_at("dealer") == "5c ??"


def test_with_no_hole_card_the_dealer_starts_with_one_card():
    played = three_hand("2c 3c 4c 5c 6c 7c 8c", seats=(10, 20, 30))
    places = ("seat 1", "seat 2", "seat 3", "dealer")
    assert [played.cards_at(place) for place in places] == ["2c 6c", "3c 7c", "4c 8c", "5c"]


def test_an_empty_seat_gets_no_cards():
    played = classic("T T 9 T 7 T", "stand stand", seats=(10, 0, 30))
    assert played.money == {"seat 1": (10, 20), "seat 3": (30, 0)}


def test_seats_play_from_the_left_and_settle_apart():
    # The classic sheet's own example: a blackjack, 16 and 19 against 17.
    played = classic("A T T 7 K 6 9 T", "stand stand", seats=(10, 10, 10))
    assert played.asked == ["seat 2", "seat 3"]
    assert played.money == {"seat 1": (10, 25), "seat 2": (10, 0), "seat 3": (10, 20)}


@pytest.mark.parametrize("table", [classic, three_hand])
@pytest.mark.parametrize(
    ("stack", "outcome", "paid"),
    [
        ("T 8 9 T", "win", 20),
        ("T 8 8 T", "push", 10),
        ("T 8 7 T", "lose", 0),
        ("T 6 2 T 6", "win", 20),
        ("T 6 T T 5", "lose", 0),
        ("A 8 8 T", "win", 20),
    ],
)
def test_a_standing_hand_is_compared_with_the_dealers(table, stack, outcome, paid):
    played = table(stack, "stand")
    assert (played.outcomes, played.money) == ([outcome], {"seat 1": (10, paid)})


@pytest.mark.parametrize(
    ("rank", "total"),
    [
        *[(str(points), str(points + 2)) for points in range(2, 10)],
        *[(rank, "12") for rank in "TJQK"],
        ("A", "soft 13"),
    ],
)
def test_card_values(rank, total):
    assert three_hand(f"2 7 {rank}").last.view()[1].reading == total


def test_an_ace_counts_eleven_only_while_it_fits():
    played = three_hand("A 7 A 5 9 A", "hit hit hit")
    readings = [state.view()[1].reading for state in played.states]
    assert readings == ["soft 12", "soft 17", "16", "17"]


def test_a_bust_hand_loses_though_the_dealer_busts_too():
    played = classic("T T 6 6 5 T 6 T", "hit stand", seats=(10, 10))
    assert played.outcomes == ["bust", "win"]
    assert played.last.paid == 20


@pytest.mark.parametrize(("odds", "paid"), [("3:2", 25), ("6:5", 22), ("1:1", 20), ("2:1", 30)])
def test_a_blackjack_stands_by_itself_and_is_paid_its_odds(odds, paid):
    assert classic("A 6 K T", blackjack_pays=odds).money == {"seat 1": (10, paid)}


def test_a_blackjack_beats_a_dealers_21_of_three_cards():
    played = classic("A T 6 Q T T 5", "stand", seats=(10, 10))
    assert played.money == {"seat 1": (10, 25), "seat 2": (10, 0)}


def test_21_of_three_cards_pays_even_money_and_ties_with_21():
    assert three_hand("7 8 7 7 T", "hit").money == {"seat 1": (10, 20)}
    assert three_hand("7 8 7 7 3 T", "hit").money == {"seat 1": (10, 10)}


@pytest.mark.parametrize(("hand", "hit"), [("T 8 6", "5"), ("A 8 4", "6")])
def test_21_stands_by_itself_only_where_the_rules_say_so(hand, hit):
    assert three_hand(f"{hand} {hit} T", "hit").outcomes == ["win"]
    assert classic(f"{hand} T {hit}", "hit").offered == {"hit", "stand"}


@pytest.mark.parametrize("table", [classic, three_hand])
def test_a_double_doubles_the_stake_and_takes_one_card(table):
    stack = "2 6 3 T 2 T" if table is classic else "2 6 3 2 T T"
    played = table(stack, "double")
    assert played.cards_at("seat 1") == "2s 3s 2s"
    assert played.money == {"seat 1": (20, 40)}


@pytest.mark.parametrize(("draw", "paid"), [("5", 0), ("6", 20), ("7", 40), ("T", 0)])
def test_a_double_loses_ties_wins_or_busts_for_the_whole_stake(draw, paid):
    assert classic(f"T 8 2 T {draw}", "double").money == {"seat 1": (20, paid)}


@pytest.mark.parametrize(
    ("double_on", "allowed"),
    [
        ("any", "53 54 64 65 T2 T9 A8 A9 AA"),
        ("9-11", "54 64 65"),
        ("10-11", "64 65"),
    ],
)
def test_doubling_totals_are_hard_totals(double_on, allowed):
    hands = ["53", "54", "64", "65", "T2", "T9", "A8", "A9", "AA"]
    offers = {hand: classic(f"{hand[0]} 7 {hand[1]} T", double_on=double_on) for hand in hands}
    assert [hand for hand in hands if "double" in offers[hand].offered] == allowed.split()


def test_after_a_hit_there_is_only_hit_or_stand():
    assert classic("4 7 4 T", **LATE_SURRENDER).offered == {
        *("hit", "stand", "double", "split", "surrender")
    }
    assert classic("4 7 4 T 2", "hit", **LATE_SURRENDER).offered == {"hit", "stand"}


def test_neither_sheet_allows_surrender():
    assert classic("T 9 6 T").offered == three_hand("T 9 6").offered == {"hit", "stand", "double"}


def test_surrender_returns_half_and_the_dealer_does_not_draw():
    played = classic("T T 6 2", "surrender", **LATE_SURRENDER)
    assert (played.outcomes, played.money) == (["surrender"], {"seat 1": (10, 5)})


def test_late_surrender_is_no_escape_from_a_blackjack():
    assert classic("T T 6 A", **LATE_SURRENDER).money == {"seat 1": (10, 0)}
    assert classic("T A 6 T", "decline", **LATE_SURRENDER).money == {"seat 1": (10, 0)}


def test_a_split_hand_cannot_surrender():
    assert "surrender" not in classic("8 9 8 T 7", "split", **LATE_SURRENDER).offered


def test_ten_cards_without_busting_win_even_money_at_once():
    played = classic("2 T 2 T 2 2 2 2 A A A A", "hit " * 8)
    assert (played.outcomes, played.money) == (["charlie"], {"seat 1": (10, 20)})


def test_nine_cards_are_no_charlie():
    assert classic("2 T 2 T 2 2 2 2 A A A", "hit " * 7 + "stand").outcomes == ["lose"]


def test_a_tenth_card_that_busts_is_no_charlie():
    assert classic("2 T 2 T 2 2 2 2 A A A 7", "hit " * 8).money == {"seat 1": (10, 0)}


def test_a_charlie_loses_to_a_blackjack_under_an_ace():
    played = classic("2 A 2 K 2 2 2 2 A A A A", "decline " + "hit " * 8)
    assert (played.outcomes, played.last.paid) == (["dealer_blackjack"], 0)


def test_a_charlie_beats_a_dealers_21_of_three_cards():
    played = classic("2 T 6 2 T T 2 2 2 5", "hit hit hit stand", seats=(10, 10), charlie=5)
    assert played.outcomes == ["charlie", "lose"]


def test_a_charlie_counts_after_a_split():
    played = classic("2 T 2 T 2 2 2 2 A A A A A 9", "split " + "hit " * 8 + "stand")
    assert played.money == {"seat 1": (10, 20), "seat 1b": (10, 0)}


def test_the_three_hand_game_has_no_charlie():
    assert three_hand("2 T 2 2 2 2 2 A A A A", "hit " * 8).offered == {"hit", "stand"}
