import json
from collections import Counter

import pytest

from engine.catalog.files import load_game, shipped_ids
from engine.errors import InputError
from tests.support.cards import unshuffled_cards
from tests.support.example_files import BLACKJACK, POKER
from tests.support.games import game_with, poker_game


def refusal(action, argument):
    with pytest.raises(InputError) as refused:
        action(argument)
    message = str(refused.value)
    assert message.endswith((".", "?"))
    assert "\n" not in message
    assert ". " not in message.replace("... ", "")
    assert len(message) < 500
    return message


def test_the_shipped_games_state_their_assumptions_and_draw_no_warning():
    for game_id in shipped_ids():
        game = load_game(game_id)
        assert (game.id, game.rules.warnings()) == (game_id, ())
    for game_id in ("blackjack-3-hand", "blackjack-classic", "mega-jack"):
        assert load_game(game_id).assumptions
    assert "no pay amounts" in load_game("mega-jack").assumptions[0].text


@pytest.mark.parametrize("game_id", ["blackjack-3-hand", "blackjack-classic"])
def test_a_shipped_blackjack_says_when_its_dealer_does_not_draw(game_id):
    texts = [each.text for each in load_game(game_id).assumptions]
    assert sum(text.startswith("The dealer draws no cards when") for text in texts) == 1


@pytest.mark.parametrize(
    ("game_id", "changes", "decks", "jokers"),
    [
        ("blackjack-3-hand", {}, 5, 0),
        ("blackjack-classic", {}, 8, 0),
        ("mega-jack", {}, 1, 0),
        ("mega-jack", {"wild": "deuces"}, 1, 0),
        ("mega-jack", {"wild": "joker"}, 1, 1),
    ],
)
def test_the_shoe_holds_whole_decks(game_id, changes, decks, jokers):
    shoe = unshuffled_cards(game_with(game_id, **changes))
    assert Counter(shoe) == Counter([*range(52)] * decks + [52] * jokers)


@pytest.mark.parametrize("text", [POKER, BLACKJACK], ids=["poker", "blackjack"])
def test_the_examples_have_the_math_of_the_shipped_games(load, text):
    game = load(text)
    assert game.math_document == load_game(game.id).math_document


def test_a_poker_game_deals_one_hand_unless_it_says_otherwise(load):
    assert load(POKER.replace("hands =", "#")).rules.draw.hands == (1,)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_byte_order_marks_and_line_ends_make_no_difference(load, encoding, line_end):
    text = POKER.replace("Mega Jack", "Méga Jack")
    assert load(text.replace("\n", line_end).encode(encoding)) == load(text)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("decks", "dekcs", 'Unknown key "rules.dekcs"; did you mean decks?'),
        ("[rules]", "[rule]", "did you mean rules?"),
        ("[rules]", "[pays]", 'Unknown key "pays"'),
        ('"blackjack"', '"blackjak"', "did you mean blackjack?"),
        ("decks = 8", 'decks = "8"', 'must be "infinite" or a whole number from 1 to 8, not "8"'),
        ("decks = 8", "decks = 8.0", "from 1 to 8, not 8.0"),
        ("decks = 8", "decks = true", "from 1 to 8, not true"),
        ("decks = 8", "decks = 0", "from 1 to 8, not 0"),
        ("decks = 8", "decks = 9", "from 1 to 8, not 9"),
        ("decks = 8", f"decks = {10**40}", "from 1 to 8"),
        pytest.param("decks = 8", "decks = 0x" + "f" * 5000, "from 1 to 8", id="huge"),
        pytest.param("decks = 8", "decks" + ".a" * 1200 + " = 8", "limit is 32", id="deep keys"),
        pytest.param("decks = 8", "decks = " + "[" * 5000, "not a TOML", id="deep lists"),
        ("decks = 8", "decks = 8\ndecks = 6", "not a TOML game file"),
        ("decks = 8", "decks 8", "line 5"),
        ("decks = 8", "", "rules.decks is missing"),
        ('id = "blackjack-classic"', "", "id is missing"),
        ('"blackjack-classic"', '"../classic"', "id must be a short name"),
        ("stand_on_21 = false", "stand_on_21 = 0", "must be true or false"),
        ('"ten"', '"tens"', 'rules.peek must be "ace-and-ten" or'),
        ('"3:2"', '"3:2\\n"', 'odds such as "3:2"'),
        ('"3:2"', "1.5", 'odds such as "3:2"'),
        ('"3:2"', '"3:0"', 'odds such as "3:2"'),
        ("max_split_hands = 2", "max_split_hands = 5", "from 1 to 4"),
        ("charlie = 10", "charlie = 2", "every hand win"),
    ],
)
def test_a_bad_blackjack_rule_gets_one_sentence(load, old, new, complaint):
    message = refusal(load, BLACKJACK.replace(old, new))
    assert "game.toml: " in message
    assert complaint in message


@pytest.mark.parametrize("peek", ["ten", "ace", "none"])
def test_late_surrender_needs_a_full_peek(load, peek):
    text = BLACKJACK.replace('surrender = "none"', 'surrender = "late"')
    assert "no agreed meaning" in refusal(load, text.replace('"ten"', f'"{peek}"'))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("full_house", "fullhouse", "did you mean full_house?"),
        ("jacks_or", "jaks_or", "did you mean jacks_or_better?"),
        ("full_house = 9", "full_house = 9.5", "pays.full_house must be a whole number"),
        ("full_house = 9", "full_house = -9", "pays.full_house must be a whole number"),
        ("full_house = 9", "full_house = true", "pays.full_house must be a whole number"),
        ("full_house = 9", f"full_house = {10**18}", "above the limit"),
        ("full_house = 9", "full_house = [9, 18]", "one entry for each coin level"),
        ("[250, 500, 750, 1000, 4000]", "[]", "1 to 25 coin levels"),
        ("full_house", "five_of_a_kind", "needs a wild card"),
        ("full_house", "four_k_to_5", "write 5_to_k"),
        ("full_house", "four_aces_with_ace", "cannot be made"),
        ("full_house", "four_2_to_6 = 30\nfour_5_to_k", "neither is a special case"),
        ("full_house", "j_or_better", "neither is a special case"),
        ("min_hold = 0\nmax_hold = 5", "min_hold = 3\nmax_hold = 2", "no hold is allowed"),
        ("max_hold = 5", "max_hold = 6", "from 0 to 5"),
        ("[1, 5, 10]", '[1, "5"]', "each from 1 to 100"),
        ("[1, 5, 10]", "[true]", "each from 1 to 100"),
        ("[1, 5, 10]", "[]", "each from 1 to 100"),
        ("[1, 5, 10]", "[1000000]", "each from 1 to 100"),
        pytest.param(POKER[POKER.index("[pays]") :], "", "[pays] table is missing", id="no pays"),
    ],
)
def test_a_bad_poker_rule_gets_one_sentence(load, old, new, complaint):
    assert complaint in refusal(load, POKER.replace(old, new))


@pytest.mark.parametrize(
    ("addition", "complaint"),
    [
        ("[table]\nmin_bet = 10\nmax_bet = 8", "no bet is allowed"),
        ("[table]\nmax_bets = 8", "did you mean max_bet?"),
        ('[table]\ncurrency = "euro"', "three capital letters"),
        ('[assumptions]\ntext = "x"', "[[assumptions]]"),
        ("[[assumptions]]", "assumptions.text is missing"),
        ('[[assumptions]]\ntext = "x"\nother_rules = { dekcs = 6 }', "did you mean decks?"),
        ('[[assumptions]]\ntext = "x"\nother_rules = { decks = 60 }', "of assumption 1"),
    ],
)
def test_a_bad_table_or_assumption_gets_one_sentence(load, addition, complaint):
    assert complaint in refusal(load, BLACKJACK + addition)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        pytest.param(b"", "id is missing", id="empty"),
        pytest.param(b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not UTF-8", id="binary"),
        pytest.param(bytes(100), "not a TOML game file", id="zeros"),
        pytest.param(b'{"id": "x"}', "not a TOML game file", id="json"),
        pytest.param(POKER + "#" * 300_000, "at most 256 KB", id="too long"),
        pytest.param(POKER + "x = 1." + "1" * 300_000, "5,000 digits", id="too long a number"),
    ],
)
def test_what_is_no_game_file_gets_one_sentence(load, content, complaint):
    assert complaint in refusal(load, content)


def test_a_wrong_name_or_path_gets_one_sentence(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games").mkdir()
    assert "did you mean mega-jack?" in refusal(load_game, "megajack")
    assert "Cannot read mine.toml" in refusal(load_game, "mine.toml")
    assert "Cannot read games" in refusal(load_game, "games")


def test_changed_rules_are_checked_like_written_ones():
    message = refusal(lambda decks: game_with("blackjack-classic", decks=decks), 9)
    assert "from 1 to 8" in message


def test_a_lower_hand_that_pays_more_draws_a_warning():
    assert game_with("mega-jack", flush=10).rules.warnings() == (
        "flush pays more than full_house, which outranks it.",
    )
    assert game_with("mega-jack", flush=9).rules.warnings() == ()
    assert len(game_with("mega-jack", flush=[6, 12, 28, 24, 30]).rules.warnings()) == 1


def test_the_reference_paytables_load_and_only_the_inverted_one_warns(test_data):
    games = json.loads((test_data / "reference/video-poker.json").read_text())["games"]
    tables = {name: poker_game(game["pays"], **game["rules"]) for name, game in games.items()}
    assert [name for name, game in tables.items() if game.rules.warnings()] == ["odd_b_inverted"]


def test_a_file_may_be_long_if_it_is_nearly_all_numbers(load):
    heading = 'id = "w"\nname = "W"\nfamily = "wheel"\n[prizes]\n'
    lists = f"weights = {[str(2**64)] * 12_000}\npays = {['3/2'] * 12_000}".replace("'", '"')
    assert len(lists) > 300_000
    assert len(load(heading + lists).rules.weights) == 12_000
    assert "16 MB in all" in refusal(load, heading + " " * 2**24)
