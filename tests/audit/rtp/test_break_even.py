import json
from fractions import Fraction

import pytest

from audit import api
from audit.rtp.video_poker.game_math import Math
from audit.rtp.video_poker.simple.hold_list import HoldList, Line
from engine.errors import InputError
from tests.support.games import game_with, poker_game, rules_in


@pytest.mark.slow
def test_the_reference_values(test_data):
    games = json.loads((test_data / "reference" / "card-variants.json").read_text())["games"]
    cases = [each for each in games.values() if "break_even" in each]
    found = [
        Math(rules_in("video-poker", each["game"]), None, None).break_even("royal_flush").pay
        for each in cases
    ]
    assert found == [each["break_even"] for each in cases] == [4880, 8666]


@pytest.mark.slow
def test_the_rtps_on_either_side_are_those_of_games_with_these_pays(audit):
    sheet = audit("rtp", "mega-jack", "--break-even", "Royal Flush", "--coins", 1, "--json").json
    assert sheet["break_even"] == 976  # a fifth of 4,880
    assert api.break_even("mega-jack", "royal_flush", coins=1) == 976
    assert api.par_sheet("mega-jack", coins=1, break_even="royal_flush") == sheet
    for key, pay in (("rtp", 976), ("rtp_one_coin_less", 975)):
        rtp = Math(game_with("mega-jack", royal_flush=pay).rules, None, None).rtp
        assert Fraction(sheet["break_even_details"][key]["fraction"]) == rtp
        assert (rtp >= 1) == (pay == 976)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "line"), [("mega-jack", "full_house"), ("double-joker", "wild_royal_flush")]
)
def test_any_line_has_a_break_even(game, line):
    pay = api.break_even(game, line, coins=1)
    below, at = (api.rtp(game, changes={line: each}, coins=1) for each in (pay - 1, pay))
    assert below < 1 <= at


@pytest.mark.slow
def test_a_game_above_100_percent_breaks_even_at_a_lower_pay_or_at_none(audit):
    result = audit("rtp", "deuces-wild", "--break-even", "royal_flush")
    assert (
        "That hand pays 4,000 coins now, so the game already returns 100% or more." in result.text
    )
    found = Math(game_with("mega-jack", two_pair=3).rules, None, None).break_even("royal_flush")
    assert (found.pay, found.rtp_below) == (0, None)
    assert found.rtp > 1


@pytest.mark.slow
def test_a_list_is_kept_at_every_pay(audit, saved):
    options = ("--strategy", saved("discard everything"), "--break-even", "royal_flush", "--json")
    game = saved(
        'id = "royal"\nname = "Royal"\nfamily = "video-poker"\n[pays]\nroyal_flush = 1\n'
        '[rules]\nwild = "none"\nmin_hold = 0\nmax_hold = 5\n',
        "game.toml",
    )
    sheet = audit("rtp", game, *options).json
    assert sheet["break_even"] == 5 * 649_740  # one hand in so many is a royal
    assert "with the same list" in sheet["break_even_details"]["conclusion"]


@pytest.mark.slow
def test_a_line_that_cannot_get_there_is_refused():
    rules = poker_game({"four_2_to_8": 9, "four_9_to_a": 9, "four_of_a_kind": 1}).rules
    with pytest.raises(InputError, match="four_of_a_kind is never paid"):
        Math(rules, None, None).break_even("four_of_a_kind")
    # This list breaks up a dealt four, and draws to nothing else.
    lines = ["three of a kind with 2 kickers", "three of a kind", "any 5 cards"]
    never_four = HoldList(tuple(Line(0, words) for words in lines))
    rules = poker_game({"four_of_a_kind": 1}).rules
    with pytest.raises(InputError, match="No pay for four_of_a_kind, up to the limit"):
        Math(rules, None, never_four).break_even("four_of_a_kind")


@pytest.mark.parametrize(
    ("game", "line", "message"),
    [
        ("mega-jack", "royal", "did you mean royal_flush?"),
        ("blackjack-european", "blackjack", "a hand in a video poker paytable"),
    ],
)
def test_an_unknown_line_is_refused(audit, game, line, message):
    result = audit("rtp", game, "--break-even", line)
    assert result.code == 2
    assert message in result.err
