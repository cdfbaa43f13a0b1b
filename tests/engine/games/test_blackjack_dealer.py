"""The dealer's play and blackjack: peeks, insurance, refunds. Stacks read as in blackjack_tables.

A round must use its whole stack, so each test also fixes how many cards the dealer takes.
"""

import pytest

from engine.games.events import Peeked
from tests.engine.games.blackjack_tables import classic, three_hand

ORIGINAL_BET = {"blackjack_takes": "original-bet"}


@pytest.mark.parametrize("table", [classic, three_hand])
@pytest.mark.parametrize("dealer", ["7 T", "6 T A", "6 A", "2 A 4", "5 A T A", "2 2 2 2 2 2 2 2 2"])
def test_the_dealer_draws_to_16_and_stands_on_every_17(table, dealer):
    up_card, draws = dealer.split(maxsplit=1)
    assert table(f"T {up_card} 9 {draws}", "stand").outcomes == ["win"]


@pytest.mark.parametrize(
    ("draws", "total"),
    [("A 2", "soft 19"), ("A T", "17"), ("A 5 8", "20"), ("T A", "17"), ("A A", "soft 18")],
)
def test_a_dealer_who_hits_soft_17_hits_nothing_higher(draws, total):
    played = classic(f"T 6 9 {draws}", "stand", dealer_hits_soft_17=True)
    assert played.last.view()[0].reading == total


@pytest.mark.parametrize(
    ("peek", "under_ten", "under_ace"),
    [("ace-and-ten", True, True), ("ten", True, False), ("ace", False, True)],
)
def test_a_peeked_blackjack_ends_the_round_before_any_play(peek, under_ten, under_ace):
    cases = [(f"6 {ten} 5 A", "", under_ten) for ten in "TJQK"]
    for stack, actions, peeks in [*cases, ("6 A 5 K", "decline", under_ace)]:
        played = classic(stack, actions, peek=peek)
        assert (played.last.turn is None) == (Peeked(True) in played.shown) == peeks


def test_the_classic_dealer_peeks_under_a_ten_only():
    assert Peeked(False) in classic("6 K 5 9").shown
    for played in (classic("6 9 5 A"), classic("6 A 5 K", "decline")):
        assert not any(isinstance(event, Peeked) for event in played.shown)
        assert "double" in played.offered


def test_a_dealer_blackjack_ties_with_a_blackjack_and_beats_the_rest():
    money = {"seat 1": (10, 10), "seat 2": (10, 0)}
    assert classic("A T K Q T A", seats=(10, 10)).money == money
    assert three_hand("A 7 K Q 7 7 A", "hit", seats=(10, 10)).money == money


def test_an_unpeeked_blackjack_takes_doubles_and_splits():
    money = {"seat 1": (20, 0), "seat 1b": (10, 0)}
    assert classic("8 A 8 K 3 T T", "decline split double stand").money == money
    assert three_hand("8 K 8 3 T T A", "split double stand").money == money


@pytest.mark.parametrize(
    ("stack", "actions", "staked"),
    [
        ("T K 9 A", "stand", 10),
        ("6 K 5 9 A", "double", 20),
        ("T K 2 T A", "double", 20),
        ("8 K 8 T T A", "split stand stand", 20),
        ("8 K 8 3 9 2 9 A", "split double double", 40),
        ("8 K 8 7 T T A", "split hit stand", 20),
        ("8 K 8 7 T 7 T A", "split hit hit", 20),
        ("8 K 8 8 7 T 3 9 T A", "split split double double stand", 50),
    ],
)
def test_under_original_bet_a_blackjack_takes_one_bet_bust_or_not(stack, actions, staked):
    played = three_hand(stack, actions, max_split_hands=4, **ORIGINAL_BET)
    assert set(played.outcomes) == {"dealer_blackjack"}
    assert (played.last.staked, played.last.paid) == (staked, staked - 10)


def test_under_original_bet_each_seat_loses_its_own_first_bet():
    played = classic("6 6 A 5 5 K 9 9", "decline decline double double", (10, 30), **ORIGINAL_BET)
    assert played.money == {"seat 1": (20, 10), "seat 2": (60, 30)}


def test_under_original_bet_a_21_of_three_cards_still_takes_everything():
    assert three_hand("6 K 5 9 6 5", "double", **ORIGINAL_BET).money == {"seat 1": (20, 0)}


@pytest.mark.parametrize("up_card", "23456789TJQKA")
def test_insurance_is_offered_under_an_ace_only(up_card):
    for played in (classic(f"9 {up_card} 7 5"), three_hand(f"9 {up_card} 7")):
        assert ("insure" in played.offered) == (up_card == "A")


@pytest.mark.parametrize("table", [classic, three_hand])
@pytest.mark.parametrize(("second", "insurance", "hand"), [("K", 15, 0), ("7", 0, 20)])
def test_insurance_costs_half_the_bet_and_pays_two_to_one(table, second, insurance, hand):
    played = table(f"T A 9 {second}", "insure stand")
    assert played.money == {"seat 1 insurance": (5, insurance), "seat 1": (10, hand)}


def test_insurance_loses_to_a_21_of_three_cards():
    assert three_hand("T A 9 5 5", "insure stand").last.paid == 0


def test_insurance_is_offered_to_each_seat_before_the_peek():
    played = classic("T A 9 A 9 K 9 K", "insure insure decline", (10, 20, 30), peek="ace-and-ten")
    assert played.asked == ["seat 1", "seat 2", "seat 3"]
    assert played.money == {
        "seat 1 insurance": (5, 15),
        "seat 2 insurance": (10, 30),
        "seat 1": (10, 0),
        "seat 2": (20, 20),
        "seat 3": (30, 0),
    }


def test_insurance_is_offered_to_each_seat_before_any_play():
    played = three_hand("T 9 A 9 9", "decline insure", seats=(10, 10))
    assert played.asked == ["seat 1", "seat 2", "seat 1"]
    assert played.offered == {"hit", "stand", "double"}


@pytest.mark.parametrize("table", [classic, three_hand])
@pytest.mark.parametrize(
    ("second", "action", "staked", "paid"),
    [
        ("K", "insure", 15, 25),
        ("5", "insure", 15, 25),
        ("K", "decline", 10, 10),
        ("5", "decline", 10, 25),
    ],
)
def test_a_blackjack_is_offered_insurance_and_no_even_money(table, second, action, staked, paid):
    played = table(f"A A K {second}", action)
    assert set(played.states[0].turn.actions) == {"insure", "decline"}
    assert (played.last.turn, played.last.staked, played.last.paid) == (None, staked, paid)


def test_a_double_does_not_raise_the_insurance():
    played = classic("6 A 5 K 9", "insure double")
    assert played.money == {"seat 1 insurance": (5, 15), "seat 1": (20, 0)}


def test_the_hole_card_is_turned_up_but_not_drawn_to_when_no_hand_is_live():
    assert classic("T 2c 6 3c T", "hit").cards_at("dealer") == "2c 3c"
    assert classic("A 2c K 3c").cards_at("dealer") == "2c 3c"


@pytest.mark.parametrize(
    ("stack", "actions", "changes"),
    [
        ("T K 6 T", "hit", {}),
        ("T A 6 T", "decline hit", {}),
        ("T K 6 T", "double", {}),
        ("T K 6 T", "hit", ORIGINAL_BET),
    ],
)
def test_the_dealer_takes_no_second_card_when_nothing_depends_on_it(stack, actions, changes):
    played = three_hand(stack, actions, **changes)
    assert (played.outcomes, len(played.last.view()[0].cards)) == (["bust"], 1)


@pytest.mark.parametrize(
    ("stack", "actions", "changes", "blackjack_card", "paid_against_it", "paid_otherwise"),
    [
        pytest.param("T A 6 T", "insure hit", {}, "K", 15, 0, id="insurance"),
        pytest.param("A K K", "", {}, "A", 10, 25, id="a blackjack"),
        pytest.param("2 K 2 2 2 2", "hit hit hit", {"charlie": 5}, "A", 0, 20, id="a charlie"),
        pytest.param("T K 6 T", "double", ORIGINAL_BET, "A", 10, 0, id="a refund"),
    ],
)
def test_the_dealer_takes_just_a_second_card_when_only_a_blackjack_matters(
    stack, actions, changes, blackjack_card, paid_against_it, paid_otherwise
):
    for second, paid in ((blackjack_card, paid_against_it), ("2", paid_otherwise)):
        played = three_hand(f"{stack} {second}", actions, **changes)
        assert (played.last.turn, played.last.paid) == (None, paid)


def test_a_blackjack_gets_the_dealer_a_second_card_whatever_the_up_card():
    assert three_hand("A 5c K 2c").cards_at("dealer") == "5c 2c"


def test_one_live_hand_makes_the_dealer_draw_on():
    played = three_hand("A T T 2 K 6 8 T 3 4 8", "hit stand", seats=(10, 10, 10))
    assert played.outcomes == ["blackjack", "bust", "win"]
