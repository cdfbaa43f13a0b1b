"""Splits. Stacks read as in blackjack_tables."""

import pytest

from tests.engine.games.blackjack_tables import classic, three_hand


@pytest.mark.parametrize(
    ("first", "second", "by_value", "by_rank"),
    [
        ("8c", "8d", True, True),
        ("Ac", "Ad", True, True),
        ("Kc", "Kd", True, True),
        ("Tc", "Tc", True, True),
        ("Kc", "Qc", True, False),
        ("Tc", "Jd", True, False),
        ("9c", "Tc", False, False),
    ],
)
def test_which_pairs_split(first, second, by_value, by_rank):
    assert ("split" in classic(f"{first} 7 {second} T").offered) == by_value
    assert ("split" in three_hand(f"{first} 7 {second}").offered) == by_rank


def test_a_split_hand_gets_its_second_card_when_its_turn_comes():
    waiting = classic("8c 7 8d T 2c 9c", "split hit")
    assert (waiting.cards_at("seat 1"), waiting.cards_at("seat 1b")) == ("8c 2c 9c", "8d")
    assert classic("8c 7 8d T 2c 9c 3d", "split hit stand").cards_at("seat 1b") == "8d 3d"


def test_each_split_hand_has_the_first_bet_and_its_own_result():
    played = three_hand("8 7 8 T 7 T", "split stand stand")
    assert played.money == {"seat 1": (10, 20), "seat 1b": (10, 0)}


def test_both_split_hands_play_before_the_next_seat():
    played = classic("8 T 7 8 9 T T T", "split stand stand stand", seats=(10, 20))
    assert played.asked == ["seat 1", "seat 1", "seat 1b", "seat 2"]


def test_both_sheets_allow_a_double_after_a_split():
    money = {"seat 1": (20, 40), "seat 1b": (20, 0)}
    assert classic("8 7 8 T 3 T 2 2", "split double double").money == money
    assert three_hand("8 7 8 3 T 2 2 T", "split double double").money == money


def test_a_double_after_a_split_can_be_forbidden_or_limited_to_its_totals():
    assert classic("8 7 8 T 3", "split", double_after_split=False).offered == {"hit", "stand"}
    assert classic("8 7 8 T 4", "split", double_on="9-11").offered == {"hit", "stand"}
    assert "double" in classic("8 7 8 T 3", "split", double_on="9-11").offered


def test_split_aces_get_one_card_each_and_no_choice():
    money = {"seat 1": (10, 0), "seat 1b": (10, 0)}
    assert classic("A 7 A T 2 A", "split").money == money
    assert three_hand("A 7 A 2 A T", "split").money == money


def test_split_aces_can_be_allowed_to_play_on():
    played = classic("A 7 A T 2 7 9", "split hit stand stand", hit_split_aces=True)
    assert played.money == {"seat 1": (10, 20), "seat 1b": (10, 20)}


def test_21_on_split_aces_is_no_blackjack():
    assert classic("A 7 A T K Q", "split").money == {"seat 1": (10, 20), "seat 1b": (10, 20)}
    assert three_hand("A 7 A K Q 4 T", "split").outcomes == ["push", "push"]
    assert three_hand("A T A K Q A", "split").last.paid == 0


def test_21_on_split_tens_is_no_blackjack():
    assert classic("K 7 Q T A A", "split stand stand").last.paid == 40
    assert three_hand("K 7 K A A T", "split").last.paid == 40


def test_neither_sheet_allows_a_resplit():
    assert "split" not in classic("8 7 8 T 8", "split").offered
    assert "split" not in three_hand("8 7 8 8", "split").offered
    assert "split" not in three_hand("8 7 8 T 8", "split stand").offered


@pytest.mark.parametrize("most", [1, 2, 3, 4])
def test_pairs_split_up_to_the_limit(most):
    for splits in range(most):
        played = classic("8 7 8 T" + " 8" * splits, "split " * splits, max_split_hands=most)
        assert ("split" in played.offered) == (splits + 1 < most)
        assert played.last.staked == 10 * (splits + 1)


def test_the_limit_on_splits_is_for_each_seat():
    played = classic("8 9 7 8 9 T T T", "split stand stand", seats=(10, 10))
    assert (played.last.turn.place, "split" in played.offered) == ("seat 2", True)


def test_a_resplit_hand_is_played_straight_after_its_parent():
    played = classic("8c 7 8d T 8h T 9 7", "split split stand stand stand", max_split_hands=4)
    assert [played.cards_at(place) for place in played.asked[2:]] == ["8c Ts", "8h 9s", "8d 7s"]
    assert played.outcomes == ["win", "push", "lose"]


def test_unlike_tens_are_not_resplit_where_they_are_not_split():
    assert "split" not in three_hand("K 7 K Q", "split", max_split_hands=4).offered
    assert "split" in three_hand("K 7 K K", "split", max_split_hands=4).offered


def test_aces_are_resplit_only_where_the_rules_say_so():
    assert classic("A 7 A T A 9", "split", max_split_hands=4).outcomes == ["lose", "win"]
    may_hit = classic("A 7 A T A", "split", max_split_hands=4, hit_split_aces=True)
    assert "split" not in may_hit.offered
    may_resplit = classic("A 7 A T A", "split", max_split_hands=4, resplit_aces=True)
    assert may_resplit.offered == {"stand", "split"}


def test_resplit_aces_stop_at_the_limit():
    played = classic("A 7 A T A A 9 A", "split split", max_split_hands=3, resplit_aces=True)
    assert played.outcomes == ["lose", "win", "lose"]
