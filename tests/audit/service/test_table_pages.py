"""The test table's pages, as the server renders them."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.service.console.table import chip_label, chip_values
from audit.service.console.table_assumptions import assumptions_of
from engine.catalog.files import game_text, load_game
from engine.catalog.game import MAX_BET, Assumption, TableTerms
from tests.audit.service.harness import Player, token_of
from tests.support.games import game_with
from tests.support.serving import serving

amounts = st.integers(1, 2_000) | st.integers(1, MAX_BET)


def test_the_chips_of_a_shipped_game():
    chips = chip_values(load_game("blackjack-classic"))
    labels = [chip_label(value, "EUR") for value in chips]
    assert labels == ["0.02", "0.10", "0.50", "1", "5", "10", "50", "100", "500"]


@given(st.sampled_from(["3:2", "6:5", "5:4", "8:7", "1:1"]), amounts, amounts)
def test_every_chip_is_a_legal_bet_and_the_limits_can_be_reached(odds, one, other):
    low, high = sorted((one, other))
    game = game_with("blackjack-classic", blackjack_pays=odds)
    game = replace(game, table=TableTerms(min_bet=low, max_bet=high))
    chips, unit = chip_values(game), game.bet_unit()
    assert len(chips) <= 9
    for chip in chips:
        game.read_bet({"seats": [chip]})
    if chips:
        assert chips[0] - unit < low
        assert chips[-1] + unit > high
    else:
        assert high // unit * unit < low


@pytest.mark.parametrize(
    ("value", "currency", "label"),
    [(250, "KWD", "0.250"), (5_000, "JPY", "5K"), (1_205, "JPY", "1,205"), (10**8, "EUR", "1M")],
)
def test_a_chips_label_is_exact(value, currency, label):
    assert chip_label(value, currency) == label


def test_only_a_tester_gets_a_table_and_only_for_rules_of_that_game(casino):
    other_game = load_game("mega-jack").digest.hex()
    with serving(casino) as served:
        for role, status in {None: 303, "operator": 403, "regulator": 403, "tester": 200}.items():
            with served.http(role) as http:
                for page in map(http.get, ("/table", "/table/mega-jack")):
                    assert page.status_code == status
                    assert ("audit tokens create --role tester" in page.text) == (status == 403)
        with served.http("tester") as http:
            assert http.get("/table/roulette").status_code == 404
            for digest, status in {other_game: 404, "0" * 64: 404, "xyz": 400}.items():
                assert http.get(f"/table/blackjack-classic?rules={digest}").status_code == status


def test_a_tester_finds_all_its_own_demo_rounds_and_no_others(casino):
    with serving(casino) as served, served.http("tester") as http:
        name = token_of(served, "tester").only_player
        tester, operator, own = Player(served, name, "tester"), Player(served, "other"), []
        for game in ["mega-jack"] * 14 + ["blackjack-classic"] * 12:
            casino.now += 1
            own.insert(0, tester.play(game, channel="table"))
        for terms in ({"player": name, "mode": "real"}, {"mode": "demo"}):
            operator.play(channel="table", **terms)
        casino.now += 1
        unfinished = tester.open(channel="table")

        first = http.get("/table").text
        second = http.get(re.search(r'href="(/table\?after=[^"#]+)', first)[1]).text
        ids = [step["round_id"] for step in own]
        assert re.findall(r'href="/rounds/(\w+)', first + second) == [unfinished["round_id"], *ids]
        assert "Older rounds" not in second
        assert http.get("/table?after=1").status_code == 400

        def statement(game, currency):
            return http.get(f"/table/{game}/statement?currency={currency}").json()

        stated = statement("blackjack-classic", "EUR")
        assert [each["id"] for each in stated["rounds"]] == ids[:10]
        assert [each["id"] for each in statement("mega-jack", "EUR")["rounds"]] == ids[12:22]
        assert int(stated["net"]) == sum(it["paid"] - it["staked"] for it in [unfinished, *own])
        assert statement("mega-jack", "JPY")["net"] == "0"


def test_the_table_shows_assumptions_as_text_with_no_backticks(casino, tmp_path):
    added = '[[assumptions]]\ntext = "<i>Ties</i> follow `peek <b>`."\nother_reading = "Or `not`"'
    (path := tmp_path / "game.toml").write_text(f"{game_text('blackjack-classic')}\n{added}")
    with serving(casino, games=(str(path),)) as served, served.http("tester") as http:
        page = http.get("/table/blackjack-classic").text
    assert "&lt;i&gt;Ties&lt;/i&gt; follow <code>peek &lt;b&gt;</code>." in page
    assert "Or <code>not</code>." in page
    assert "`" not in page
    assert page.count("The dealer draws no cards when") == 1


@pytest.mark.parametrize(
    ("rules", "ending"),
    [
        ({}, "a blackjack or a 10-card Charlie. The dealer then only turns over the hole card."),
        ({"peek": "none", "charlie": 0}, "needed to settle insurance or a player's blackjack."),
        (
            {"peek": "none", "blackjack_takes": "original-bet"},
            "a Charlie or the extra stake on a bust hand that was doubled or split.",
        ),
    ],
)
def test_a_blackjack_file_that_is_silent_on_when_the_dealer_draws_is_completed(rules, ending):
    game = replace(game_with("blackjack-classic", **rules), assumptions=())
    [added] = assumptions_of(game)
    assert added.text.endswith(ending)
    own = Assumption(text="The dealer draws no cards when every hand has ended.")
    assert assumptions_of(replace(game, assumptions=(own,))) == [own]


@pytest.mark.parametrize("name", ["classic", "3-hand", "6-deck", "6-to-5", "european", "side-bets"])
def test_a_shipped_blackjack_game_says_once_that_the_dealer_may_not_draw(name):
    texts = [each.text for each in assumptions_of(load_game(f"blackjack-{name}"))]
    assert sum(bool(re.search("draws no|not draw", text)) for text in texts) == 1


def test_lucky_ladies_needs_the_second_card_of_a_dealer_with_no_hole_card():
    game = replace(game_with("blackjack-side-bets", peek="none"), assumptions=())
    assert assumptions_of(game)[0].text.endswith("or a Lucky Ladies bet.")
