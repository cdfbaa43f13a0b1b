"""What a slot's file may say, and how it is told of a mistake."""

import json
import re
from pathlib import Path

import pytest

from audit.rtp.variant import Variant
from engine import canonical
from engine.catalog.files import game_from_text, load_game, read_game, with_changes
from engine.catalog.game import game_from_document
from engine.errors import InputError
from tests.support.games import game_with
from tests.support.slots import slot_file, slot_game, spun

STRIPS, PAYS = "A S - | A W S -", {"A": [0, 5], "S": [0, 1]}
FEATURE = {"award": [0, 2], "retrigger": True}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (
            {"pays": {"a": [0, 1]}},
            '[pays] names the symbol "a", which is on no reel; did you mean "A"',
        ),
        ({"wild": "JOKER"}, 'rules.wild names the symbol "JOKER", which is on no reel'),
        ({"scatter": ""}, 'rules.scatter names the symbol ""'),
        ({"wild": 7}, "rules.wild must be a symbol in quotes"),
        ({"scatter": "W"}, "both the wild and the scatter"),
        ({"pays": {}}, "[pays] is empty"),
        ({"pays": {"A": [1]}}, "pays.A must have one pay for each reel, which makes 2"),
        ({"pays": {"A": [0, -1]}}, "pays.A must be"),
        ({"pays": {"A": [0, 2.5]}}, "pays.A must be"),
        ({"lines": [[0, 0], [0, 1]]}, "Line 2 of rules.lines, [0, 1], goes outside the window"),
        ({"lines": [[0, -1]]}, "goes outside the window"),
        ({"lines": [[0, 0, 0]]}, "must have one row for each reel"),
        ({"lines": []}, "needs 1 to 1,000 lines"),
        ({"lines": [[0, 0]] * 1001}, "needs 1 to 1,000 lines"),
        ({"rows": 11}, "rules.rows must be a whole number from 1 to 10"),
        ({"ways": True, "lines": [[0, 0]]}, "leave out rules.lines"),
        ({"ways": True, "wild_multiplier": 2}, "wild_multiplier is only for"),
        ({"ways": True, "strips": "A W | S"}, "Reel 1 of reels.base holds the wild"),
        ({"ways": True, "free": "W | A", "free_spins": FEATURE}, "Reel 1 of reels.free holds"),
        ({"strips": "A | S", "wild_multiplier": 2}, "needs a wild"),
        ({"strips": "A S | "}, "Reel 2 of reels.base must have 1 to 10,000 stops"),
        ({"strips": "A | " + "S " * 10_001}, "must have 1 to 10,000 stops"),
        ({"strips": "A | " * 10 + "S"}, "must hold 1 to 10 strips"),
        ({"strips": "A S | " + " ".join(map(str, range(63)))}, "65 different symbols"),
        ({"strips": "A S | \x1b[2J"}, "the unprintable character U+001B"),
        ({"strips": "A S | \u202eA"}, "the unprintable character U+202E"),
        ({"strips": "A S | " + "X" * 33}, "1 to 32 characters"),
        ({"strips": r"A S | \u{c9}"}, "may not hold a backslash"),
        ({"strips": "É | É", "pays": {"É": [0, 1], r"\u{c9}": [0, 2]}}, "twice"),
        ({"free": "A | A"}, "there is no [free_spins]"),
        ({"free": "A", "free_spins": FEATURE}, "reels.free must have one strip for each reel"),
        ({"strips": "A | A", "pays": {"A": [0, 1]}, "free_spins": FEATURE}, "rules.scatter"),
        ({"free_spins": FEATURE | {"award": [2]}}, "award must have one entry for each reel"),
        ({"free_spins": FEATURE | {"award": [0, 0]}}, "awards no spins"),
        ({"free_spins": FEATURE | {"cap": 501}}, "cap must be a whole number from 1 to 500"),
        ({"free_spins": {"award": [0, 2]}}, "free_spins.retrigger is missing"),
    ],
)
def test_a_mistake_is_named(keys, words):
    with pytest.raises(InputError, match=re.escape(words)):
        slot_game(**{"strips": STRIPS, "pays": PAYS} | keys)


def test_free_spins_must_award_less_than_one_more_on_the_free_strips():
    def game(spins, free=None, retrigger=True):
        return slot_game(STRIPS, PAYS, free, {"award": [0, spins], "retrigger": retrigger})

    assert game(11)  # two scatters show once in 12 spins
    assert game(12, retrigger=False)
    assert game(12, free="A S - - | A W S -")
    for endless in ((12,), (11, "A S | A W S -")):
        with pytest.raises(InputError, match="free spins would never end"):
            game(*endless)


def test_stacked_scatters_count_towards_endless_free_spins():
    with pytest.raises(InputError, match="awards 1 more"):
        slot_game("S S S - | A -", PAYS, rows=2, free_spins={"award": [0, 2], "retrigger": True})


@pytest.mark.parametrize(
    ("table", "key", "value", "name"),
    [
        ("rules", "cascades", True, "Cascades"),
        (None, "tumble", {"multiplier": 2}, "Cascades"),
        ("rules", "pays", "clusters", "Cluster pays"),
        ("free_spins", "sticky_wilds", True, "Sticky wilds"),
        ("rules", "expanding_wild", "W", "Expanding wilds"),
        ("rules", "rows", [3, 4], "Variable rows"),
        ("rules", "pays", "Megaways", "Variable rows"),
    ],
)
def test_a_feature_that_is_not_modelled_is_refused_by_name(table, key, value, name):
    file = slot_file(STRIPS, PAYS, free_spins=dict(FEATURE))
    file.get(table, file)[key] = value
    with pytest.raises(InputError, match=f'{name} are not modelled.*"wheel"'):
        read_game(file)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, None),
        ({"pays": {"A": [0, 5]}, "free_spins": FEATURE}, None),
        ({"strips": "A S K | A", "pays": {"A": [0, 5], "S": [1, 0], "K": [0, 0]}}, None),
        ({"lines": [[0, 0], [0, 0]]}, "Line 2 repeats line 1"),
        ({"strips": "A S K | A S"}, "K is on the reels but not in [pays]"),
        ({"pays": {"A": [0, 5]}}, "S is on the reels but not in [pays]"),
        ({"strips": "A S | S"}, "A can never pay"),
        ({"pays": PAYS | {"W": [1, 9]}, "ways": True}, "W can never pay"),
        ({"strips": "A S | S", "pays": PAYS | {"A": [1, 5]}}, "No win can have more than 1 of A"),
        ({"pays": PAYS | {"A": [5, 1]}}, "2 of A pay less than 1"),
        ({"rows": 4}, "Reel 1 has fewer stops"),
        ({"free_spins": FEATURE | {"cap": 1}}, "capped at only 1"),
        ({"strips": "A S | A", "free": STRIPS, "free_spins": FEATURE}, "enough scatters"),
    ],
)
def test_what_looks_like_a_mistake_draws_one_warning(keys, words):
    warnings = slot_game(**{"strips": STRIPS, "pays": PAYS} | keys).rules.warnings()
    assert [words in each for each in warnings] == [True] * bool(words)


def test_symbols_in_any_script_are_logged_under_ascii_keys():
    game = slot_game("🍒 七 | 🍒 七", {"🍒": [0, 3], "七": [0, 7]})
    logged = json.loads(canonical.encode(game.document))
    assert logged["pays"] == {r"\u{1f352}": [0, 3], r"\u{4e03}": [0, 7]}
    assert game_from_document(logged).rules == game.rules
    assert spun(with_changes(game, {"pays.🍒": [0, 4]})).paid == 4


def test_a_symbol_with_a_dot_can_be_changed():
    assert spun(with_changes(slot_game("Mr.X", {"Mr.X": [1]}), {"pays.Mr.X": [2]})).paid == 2


def test_what_is_logged_does_not_depend_on_the_order_of_the_pays():
    pays = {"A": [2, 0], "K": [2, 0]}
    one, other = (slot_game("W A K | -", dict(each)) for each in (pays, reversed(pays.items())))
    assert (one.digest, spun(one).boards()) == (other.digest, spun(other).boards())


def test_the_digest_moves_with_every_key_and_not_with_a_default():
    base = load_game("lighthouse").document["reels"]["base"]
    changes = {"rows": 4, "bet": 11, "wild": "SHIP", "wild_multiplier": 1}
    changes |= {"lines": [[1] * 5], "base": base[::-1], "reels.free": base[::-1], "cap": 499}
    changes |= {"award": [0, 0, 9, 9, 9], "multiplier": 2, "retrigger": False, "GULL": [1] * 5}
    games = [game_with("lighthouse", **{key: value}) for key, value in changes.items()]
    plain = game_with("lighthouse", **{"cap": 500, "reels.free": base})
    assert plain.digest == load_game("lighthouse").digest
    games += [game_with("lighthouse", retrigger=False, scatter="SHIP"), plain]
    assert len({game.math_digest for game in games}) == len(games)


def test_set_keeps_the_case_of_symbols():
    settings = ["wild=SHIP", "retrigger=FALSE", "pays.GULL=0,1,2,3,4"]
    rules = Variant.load("lighthouse", settings).game.rules
    assert (rules.wild, rules.free_spins.retrigger) == ("SHIP", False)
    assert rules.pays["GULL"] == (0, 1, 2, 3, 4)


@pytest.mark.parametrize(
    ("hands", "coins", "words"), [(2, None, "one spin at a time"), (1, 5, "no coin levels")]
)
def test_a_bet_has_no_hands_or_coins(hands, coins, words):
    with pytest.raises(InputError, match=words):
        load_game("lighthouse").level_bet(1, hands, coins)


def test_the_manuals_example_is_a_game_without_warnings():
    page = (Path(__file__).parents[3] / "docs/specification/slots.md").read_text("utf-8")
    example = page.partition("```toml\n")[2].partition("```")[0]
    assert game_from_text(example, "slots.md").rules.warnings() == ()
