"""What a game says of its own rules, to a player in words and to a verifier in its document."""

import pytest

from engine.catalog.files import load_game, shipped_ids
from tests.support.games import game_with, poker_game

NO_PEEK = {"peek": "none", "surrender": "none"}


@pytest.mark.parametrize(
    ("rule", "told", "others"),
    [
        ("decks", {1: "1 deck,", 2: "2 decks,"}, {}),
        ("double_on", {"any": "any two cards", "10-11": "hard total of 10-11"}, {}),
        (
            "surrender",
            {"late": "Late surrender", "none": "may not surrender"},
            {"peek": "ace-and-ten"},
        ),
        ("peek", {"ace-and-ten": "an ace or a ten", "none": "no face-down"}, NO_PEEK),
        ("blackjack_takes", {"all-bets": "all bets", "original-bet": "original bet"}, NO_PEEK),
        ("max_split_hands", {1: "may not be split", 2: "up to 2 hands"}, {}),
        ("split_tens", {"any": "Any two ten-value cards", "same-rank": "the same rank"}, {}),
        ("hit_split_aces", {True: "may be hit", False: "get one card"}, {}),
        ("resplit_aces", {True: "may be resplit", False: "not resplit"}, {"max_split_hands": 3}),
    ],
)
def test_each_setting_of_a_blackjack_rule_is_told_in_its_own_words(rule, told, others):
    for value, words in told.items():
        text = described(**{**others, rule: value})
        assert [each for each in told.values() if each in text] == [words]


@pytest.mark.parametrize(
    ("rule", "on", "off", "words"),
    [
        ("charlie", 7, 0, "has not bust"),
        ("stand_on_21", True, False, "21 stands automatically"),
        ("max_split_hands", 3, 2, "resplit"),
    ],
)
def test_a_blackjack_rule_that_does_not_apply_is_not_told(rule, on, off, words):
    assert words in described(**{rule: on})
    assert words not in described(**{rule: off})


def described(**changes):
    return " ".join(game_with("blackjack-classic", **changes).rules.describe())


def test_only_a_blackjack_that_pays_less_than_a_win_is_warned_of():
    even, short = (game_with("blackjack-classic", blackjack_pays=odds) for odds in ("1:1", "1:2"))
    assert (len(even.rules.warnings()), len(short.rules.warnings())) == (0, 1)


@pytest.mark.parametrize(
    ("pays", "warnings"),
    [
        ({"straight_flush": 50, "four_aces": 80}, 0),
        ({"straight_flush": 50, "four_of_a_kind": 80}, 1),
        ({"straight_flush": 50, "jacks_or_better": 80}, 1),
        ({"five_of_a_kind": 50, "four_aces": 80}, 1),
        ({"four_aces": 50, "four_5_to_k": 80}, 0),
    ],
)
def test_a_lower_hand_that_pays_more_is_warned_of_unless_it_is_a_bonus(pays, warnings):
    assert len(poker_game(pays, wild="joker").rules.warnings()) == warnings


@pytest.mark.parametrize("game", shipped_ids())
def test_games_are_logged_under_the_semantics_that_the_protocol_states(game):
    needs_version_2 = game in ("blackjack-side-bets", "bonus-deuces", "double-joker")
    assert load_game(game).document["semantics"] == 1 + needs_version_2
