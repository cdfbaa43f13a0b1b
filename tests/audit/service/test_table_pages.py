"""The test table's pages, as the server renders them."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.service.console.table import chip_label, chip_values
from engine.catalog.files import load_game
from engine.catalog.game import MAX_BET, TableTerms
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
                assert http.get("/table").status_code == status
                assert http.get("/table/mega-jack").status_code == status
        with served.http("tester") as http:
            assert http.get("/table/roulette").status_code == 404
            for digest, status in {other_game: 404, "0" * 64: 404, "xyz": 400}.items():
                assert http.get(f"/table/blackjack-classic?rules={digest}").status_code == status
