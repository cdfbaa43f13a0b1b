from fractions import Fraction

import pytest

from audit.rtp.blackjack.chart import ChartLine
from audit.rtp.blackjack.chart_labels import read_lines
from audit.rtp.families import game_math
from engine.games.contract import Turn
from tests.support.cards import cards
from tests.support.games import game_with

ONE_DECK = ["blackjack-6-deck", "--set", "decks=1", "--set", "max_split_hands=2"]
CHARLIE = ["blackjack-classic", "--set", "charlie=5"]


def rtp_of(run):
    return Fraction(run.json["rtp"]["fraction"])


@pytest.mark.slow
def test_a_claim_that_fits_the_other_strategy_fails_and_says_so(audit):
    best, basic = (
        audit("rtp", *ONE_DECK, "--strategy", name, "--json") for name in ("composition", "basic")
    )
    assert basic.json["strategy"] == "basic"
    assert rtp_of(basic) == rtp_of(audit("strategy", *ONE_DECK, "--json"))
    assert Fraction(2, 10_000) < rtp_of(best) - rtp_of(basic) < Fraction(6, 10_000)

    claim = ["--claimed", f"{float(100 * rtp_of(basic)):.3f}", "--json"]
    failed = audit("rtp", *ONE_DECK, *claim)
    assert failed.code == 1
    assert "under the basic strategy" in failed.json["claim"]["also_matches"]
    assert audit("rtp", *ONE_DECK, "--strategy", "basic", *claim).code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "action"), [("A 8", "stand"), ("A 2 3 3", "hit"), ("T 7", "stand"), ("T 2 2 3", "hit")]
)
def test_with_a_charlie_the_chart_goes_by_the_number_of_cards(hand, action):
    rules = game_with("blackjack-classic", charlie=5).rules
    player = game_math("blackjack", rules, None, "basic").player()
    assert player.choose(Turn("seat 1", cards(hand), ("hit", "stand"), cards("T")[0])) == action


@pytest.mark.slow
def test_a_charlie_chart_is_near_the_best_and_is_read_back(audit, tmp_path):
    basic = rtp_of(audit("strategy", *CHARLIE, "-o", tmp_path / "chart.csv", "--json"))
    assert 0 < rtp_of(audit("rtp", *CHARLIE, "--json")) - basic < Fraction(1, 100_000)
    assert rtp_of(audit("rtp", *CHARLIE, "--strategy", tmp_path / "chart.csv", "--json")) == basic


@pytest.mark.parametrize(
    ("label", "lines"),
    [
        ("hard 16 with 4 cards", [("hard", 16, 4)]),
        ("Soft 18-19 (3 cards)", [("soft", 18, 3), ("soft", 19, 3)]),
        ("16, 20+ cards", [("hard", 16, 20), ("hard", 16, 21)]),
        ("hard 16 (with 21 or more cards)", [("hard", 16, 21)]),
        ("pair 8 with 3 cards", []),
        ("hard 16 with 2 cards", []),
    ],
)
def test_a_label_may_name_a_number_of_cards(label, lines):
    assert read_lines(label, None) == [ChartLine(*line) for line in lines]


def test_a_misspelt_strategy_is_refused_with_the_nearest(audit):
    run = audit("rtp", "blackjack-classic", "--strategy", "basik")
    assert (run.code, "did you mean basic?" in run.err) == (2, True)


def test_a_file_named_like_a_strategy_is_still_read(audit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "basic").write_text("no chart here\n")
    assert "holds no strategy chart" in audit("rtp", "blackjack-classic", "--strategy", "basic").err
