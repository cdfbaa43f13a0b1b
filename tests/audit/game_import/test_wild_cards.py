"""The wild cards of a paytable are worked out from its words, or asked for; never guessed."""

import pytest

from audit.game_import.paytable.importer import Choices, import_paytable
from engine.catalog.files import load_game
from engine.errors import InputError

TABLE = """\
Hand,Per coin
Royal Flush,800
Wild Royal,100
Five of a Kind,50
Straight Flush,25
Full House,8
Three of a Kind,1
"""
BONUS_DEUCES = """\
Bonus Deuces 9/4/4
Hand,1 coin,2 coins,3 coins,4 coins,5 coins
Natural Royal Flush,250,500,750,1000,4000
Four Deuces with Ace,400,800,1200,1600,2000
Four Deuces,200,400,600,800,1000
Wild Royal Flush,25,50,75,100,125
Five Aces,80,160,240,320,400
"Five 3s, 4s, 5s",40,80,120,160,200
Five 6s thru Ks,20,40,60,80,100
Straight Flush,9,18,27,36,45
Four of a Kind,4,8,12,16,20
Full House,4,8,12,16,20
Flush,3,6,9,12,15
Straight,1,2,3,4,5
Three of a Kind,1,2,3,4,5
"""
READINGS = {
    "joker": (
        *("Joker Poker", "Jokers Wild", "Joker Wild - Kings or Better", "Joker Wild (Two Pair)"),
        *("Double Bonus Joker Poker", "Joker Poker, 53 cards", "Joker Wild Five Play"),
        *("20/7/5 Joker Poker", "Joker Poker\nFour Aces,80", "Joker Poker\nFive Deuces,80"),
        *("Joker Poker\nThe joker is wild", "Joker Poker (Kings)"),
    ),
    "deuces": ("Deuces Wild (no joker)", "9/5 Deuces Wild", "2's are wild", "Deuces Wild Poker"),
    "two jokers": (
        *("Double Joker Poker", "Double-Joker", "2 Jokers Wild", "Joker Poker (54-card deck)"),
        "Joker Poker\nDealt from 54 cards",
    ),
    "sevens": ("Sevens Wild", "7's are wild", "Wild cards: sevens", "Wild 7s\nFour Sevens,200"),
    "deuces and one joker": (
        *("Deuces and Joker Wild", "Deuces & Joker", "Deuces/Joker Wild", "Joker + Deuces"),
        *("Deuces Wild with a joker", "Four Deuces + Joker,2000\nFour Deuces,25"),
        *("Deuces and Jokers Wild\n53 cards", "Deuces and Joker\n5 wilds,2000\n4 deuces,25"),
    ),
    "deuces and two jokers": ("Deuces and Double Joker", "Deuces and two jokers are wild"),
    "sevens and one joker": ("Sevens and Joker Wild", "Sevens & Joker Wild\n4 7s + Joker,600"),
    "deuces and sevens": ("Deuces and Sevens Wild", "Wild cards: 2s & 7s"),
}


@pytest.fixture
def imported(saved):
    return lambda text, **choices: import_paytable(saved(text), Choices(**choices))


@pytest.mark.parametrize(
    ("words", "wild"), [(words, wild) for wild in READINGS for words in READINGS[wild]]
)
def test_plain_words_settle_the_wild_cards(imported, words, wild):
    assert imported(f"{TABLE}{words}\n").wild == wild


@pytest.mark.parametrize(
    "words",
    [
        *("Deuces and Jokers Wild", "Lucky Sevens Joker Wild", "Aces and Eights, Deuces Wild"),
        *("2s-4s Wild", "Anything's Wild", "Faces and Joker Wild", "Multi Joker Poker"),
        *("Joker Poker\nWild card: 7", "Deuces Wild\n53 cards", "Deuces Wild\nSevens Wild"),
        *("Deuces Wild\nFive Wilds,2000", "Double Joker\n53 cards", "Four Sevens,200"),
        *("Sevens Wild\nFour Deuces,200", "Deuces Wild and Sevens", "Seven and Joker Wild"),
        *("Deuces or Sevens Wild", "Double Joker\nFour Deuces,25", "2 Joker Poker"),
        *("Joker Poker\nFour Aces with Joker,400", "Joker Poker\nFour Deuces + Joker,400"),
    ],
)
def test_any_other_words_lead_to_a_question(imported, words):
    with pytest.raises(
        InputError, match=r"does not say which cards are wild; .* --wild-ranks and --jokers"
    ):
        imported(f"{TABLE}{words}\n")


@pytest.mark.parametrize(
    "title",
    ["One-Eyed Jacks", "Triple Joker", "Joker Poker (55 cards)", "Red 7s wild", "Semi-wild joker"],
)
def test_wild_cards_that_are_not_modelled_are_refused(imported, title):
    with pytest.raises(InputError, match="which cutcard cannot analyse"):
        imported(f"{title}\n{TABLE}", wild="joker")


@pytest.mark.parametrize(
    ("choices", "wild"),
    [
        ({"wild_ranks": "7, j"}, "sevens and jacks"),
        ({"jokers": 2}, "two jokers"),
        ({"wild": "deuces", "jokers": 1}, "deuces and one joker"),
        ({"wild_ranks": "2", "jokers": 0}, "deuces"),
    ],
)
def test_the_user_can_state_any_wild_cards(imported, choices, wild):
    assert imported(TABLE, **choices).wild == wild


def test_options_that_contradict_the_table_do_not_pass_in_silence(imported):
    with pytest.raises(
        InputError, match='"Double Joker" names different wild cards from the options'
    ):
        imported(f"Double Joker\n{TABLE}", wild="joker")
    doubted = imported(f"{TABLE}Four Deuces,200", jokers=1)
    assert '"Four Deuces" may mean others' in doubted.warnings[0]
    assert doubted.warnings[0] == doubted.game.assumptions[0].text


@pytest.mark.parametrize("hand", ["Five Deuces", "Four Deuces + Joker"])
def test_a_name_that_may_mean_five_wilds_is_not_guessed(imported, hand):
    with pytest.raises(InputError, match='name it "Five Wilds"'):
        imported(f"{TABLE}{hand},900", wild="deuces", jokers=2)


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        ("5 of a Kind w/ 1 Deuce", "how many wild cards a hand uses are not modelled"),
        ("Straight Flush (no deuces)", "how many wild cards a hand uses are not modelled"),
        ("Natural Straight Flush", "how many wild cards a hand uses are not modelled"),
        ("4 Wilds", "only as all four cards of one wild rank"),
    ],
)
def test_a_hand_that_counts_its_wild_cards_is_refused_by_name(imported, hand, cause):
    with pytest.raises(InputError, match=cause):
        imported(f"Deuces Wild\n{TABLE}{hand},160")


def test_a_files_name_must_agree_with_the_table(saved):
    path = saved("Joker Poker\n" + TABLE, "double_joker.csv")
    with pytest.raises(InputError, match="This name suggests different wild cards"):
        import_paytable(path, Choices())
    assert import_paytable(path, Choices(wild="joker")).wild == "joker"
    path = saved("Double Joker\n" + TABLE, "double-joker-8-5.csv")
    assert import_paytable(path, Choices()).wild == "two jokers"


def test_bonus_deuces_is_the_shipped_game(imported):
    result = imported(BONUS_DEUCES)
    assert result.game.document["pays"] == load_game("bonus-deuces").document["pays"]
    assert (result.wild, result.warnings) == ("deuces", [])
