"""The rules that version 2 of blackjack adds. Stacks read as in blackjack_tables."""

import pytest

from engine.catalog.files import load_game
from engine.games.events import Peeked
from rng.chance import StreamChance
from tests.engine.games.blackjack_tables import classic, three_hand
from tests.support.cards import cards
from tests.support.games import game_with

EARLY = {"surrender": "early", "peek": "ace-and-ten"}


@pytest.mark.parametrize(
    "change",
    [
        {"decks": "infinite"},
        {"surrender": "early"},
        {"surrender": "early-not-ace"},
        {"dealer_22_pushes": True},
    ],
)
def test_each_new_rule_needs_version_2(change):
    assert game_with("blackjack-classic", **change).document["semantics"] == 2


def test_a_new_key_at_its_default_leaves_the_digest():
    spelt_out = game_with("blackjack-classic", dealer_22_pushes=False)
    assert spelt_out.digest == load_game("blackjack-classic").digest


def test_each_card_of_an_infinite_deck_is_one_draw_below_52():
    game = game_with("blackjack-classic", decks="infinite")
    words = iter([51, 51 + 52, 65535, 51, 0])  # the third is rejected
    state = game.deal(game.read_bet({"seats": [10]}), StreamChance(words))
    assert state.drawn == cards("As As As 2c")


def test_every_seat_insures_then_every_seat_surrenders_and_only_then_is_the_peek():
    actions = "insure decline decline surrender decline"
    played = classic("T A 9 A 6 K 7 K", actions, seats=(10, 10, 10), **EARLY)
    assert played.asked == ["seat 1", "seat 2", "seat 3", "seat 1", "seat 3"]
    assert [Peeked(True) in state.events for state in played.states] == [False] * 5 + [True]
    assert played.outcomes == ["win", "surrender", "push", "dealer_blackjack"]
    assert played.money["seat 1"] == (10, 5)


def test_nothing_before_an_early_surrender_depends_on_the_hole_card():
    def seen(hole):
        states = classic(f"T 9 K 6 7 {hole}", "surrender", seats=(10, 10), **EARLY).states
        return [(state.turn, state.events, state.view()) for state in states]

    assert seen("A") == seen("5")


def test_a_timeout_plays_on_and_surrender_is_not_offered_again():
    played = classic("T K 6 9", "decline", **EARLY)
    assert [state.stand_pat() for state in played.states] == ["decline", "stand"]
    assert played.offered == {"hit", "stand", "double"}


def test_with_no_peek_to_come_surrender_is_one_of_the_first_choices():
    assert classic("T 9 6 9", **EARLY).offered == {"hit", "stand", "double", "surrender"}
    assert classic("T A 6 K", "decline surrender", surrender="early").money == {"seat 1": (10, 5)}
    assert three_hand("T K 6", "surrender", surrender="early").money == {"seat 1": (10, 5)}


@pytest.mark.parametrize("peek", ["ace-and-ten", "ten"])
def test_early_not_ace_offers_no_surrender_at_all_against_an_ace(peek):
    played = classic("T A 6 9", "decline", surrender="early-not-ace", peek=peek)
    assert played.offered == {"hit", "stand", "double"}


@pytest.mark.parametrize(("last", "outcome"), [("6", "push"), ("7", "win")])
def test_a_dealers_22_pushes_only_with_standing_hands(last, outcome):
    rules = {"dealer_22_pushes": True, "charlie": 3}
    played = classic(f"T A 2 6 2 K 3 T 4 {last}", "stand hit", seats=(10, 10, 10), **rules)
    assert played.outcomes == [outcome, "blackjack", "charlie"]
    played = classic(f"T T 6 2 6 T T {last}", "stand hit", seats=(10, 10), **rules)
    assert played.outcomes == [outcome, "bust"]
