"""The keys that name the wild cards, in a game file and as changes to one."""

import pytest

from engine.catalog.files import load_game
from engine.errors import InputError
from tests.support.games import game_with, poker_game


@pytest.mark.parametrize(
    ("game", "changes", "in_words", "semantics"),
    [
        ("deuces-wild", {"jokers": 1}, "deuces and one joker", 2),
        ("deuces-wild", {"wild_ranks": 7}, "sevens", 2),
        ("joker-poker", {"rules.wild_ranks": ["a", 10]}, "tens, aces and one joker", 2),
        ("mega-jack", {"wild": "deuces", "jokers": 2}, "deuces and two jokers", 2),
        ("double-joker", {"jokers": 1}, "one joker", 1),
        ("double-joker", {"wild": "deuces"}, "deuces", 1),
        ("bonus-deuces", {"wild_ranks": "none", "jokers": 1}, "one joker", 2),
    ],
)
def test_a_change_amends_the_wild_cards_in_either_form(game, changes, in_words, semantics):
    changed = game_with(game, **changes)
    assert (changed.rules.wilds.in_words(), changed.family.semantics) == (in_words, semantics)


def test_the_spelling_and_order_of_ranks_leave_the_digest_alone():
    games = [poker_game({"flush": 1}, wild_ranks=ranks) for ranks in (["2", "T"], ["10", "deuces"])]
    assert games[0].digest == games[1].digest
    assert game_with("deuces-wild", wild_ranks=["2"]).digest == load_game("deuces-wild").digest


@pytest.mark.parametrize(
    ("hand", "rules", "complaint"),
    [
        ("flush", {"wild": "deuces", "jokers": 1}, "means jokers = 0, not 1; remove wild"),
        ("flush", {"wild": "none", "wild_ranks": ["7"]}, "means wild_ranks = .., not"),
        ("flush", {"jokers": 3}, "rules.jokers must be a whole number from 0 to 2"),
        ("flush", {"wild_ranks": [2]}, "rules.wild_ranks must be a list of ranks in quotes"),
        ("flush", {"wild_ranks": ["Jk"]}, 'holds "Jk", which is not a rank'),
        ("flush", {"wild_ranks": ["T", "10"]}, "lists tens twice"),
        ("five_wilds", {"wild": "deuces"}, "needs five wild cards, and the deck has 4"),
        ("five_aces", {"wild_ranks": []}, "needs a wild card"),
        ("five_2_to_a", {"jokers": 2}, "write five_of_a_kind"),
        ("sequential_royal", {}, "Sequential and reversible royals are not modelled"),
        ("royal_flush_reversible", {}, "Sequential and reversible royals are not modelled"),
    ],
)
def test_what_has_no_meaning_is_refused(hand, rules, complaint):
    with pytest.raises(InputError, match=complaint):
        poker_game({hand: 1}, **rules)


def test_ranges_of_fives_may_not_overlap():
    with pytest.raises(InputError, match="neither is a special case"):
        poker_game({"five_3_to_5": 1, "five_5_to_k": 2}, jokers=1)
