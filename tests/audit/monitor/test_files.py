"""`audit monitor --file`."""

from fractions import Fraction
from functools import cache
from math import sqrt

import numpy as np
import pytest
from scipy import stats

from audit.monitor.theory import Theory
from tests.support.jacks_or_better import CHANCES, PAYS

SLOT = ("slot", "--rtp", "96", "--sd", "5")
_KEPT_THEORIES = cache(Theory.of_named_game)


@pytest.fixture
def monitor(audit, tmp_path, monkeypatch):
    monkeypatch.setattr(Theory, "of_named_game", _KEPT_THEORIES)

    def run(heading, rows, *options):
        lines = [heading, *(",".join(map(str, row)) for row in rows)]
        (tmp_path / "export.csv").write_text("\n".join(lines))
        return audit("monitor", *options, "--file", tmp_path / "export.csv", "--json")

    return run


def poker_rounds(pays, count=3000):
    generator = np.random.default_rng(1)
    stakes = generator.choice([5, 25], count)
    return [*zip(stakes, stakes * generator.choice(pays, count, p=CHANCES), strict=True)]


def days(wins, rounds=10_000, turnover=20_000):
    rows = [(f"2027-01-{day:02}", rounds, turnover, win) for day, win in enumerate(wins, 1)]
    return "date,rounds,turnover,win", rows


def test_fair_poker_rounds_pass_and_the_assumptions_are_told(monitor):
    rows = poker_rounds(PAYS)
    run = monitor("stake,win", rows, "mega-jack", "--by", "stake")
    [group] = run.json["groups"]
    assert run.code == 0
    assert [group["turnover"], group["win"]] == np.sum(rows, axis=0).tolist()
    assert [part["stake"] for part in group["parts"]] == ["5 to 9", "20 to 49"]
    assert group["decision_cost"] is None
    assert any("Players are assumed to follow the best strategy" in note for note in group["notes"])
    margin = 1.959964 * 4.417542 / sqrt(3000)
    assert group["normal_band"]["high"] == pytest.approx(0.995439 + margin, abs=1e-6)


def test_8_5_pays_fail_although_the_rtp_is_in_its_band(monitor):
    rows = poker_rounds([0, 1, 2, 3, 4, 5, 8, 25, 50, 800])
    run = monitor("stake,win", rows, "mega-jack")
    [group] = run.json["groups"]
    wrong = [line for line, (stake, win) in enumerate(rows, 2) if win // stake in (5, 8)]
    assert (run.code, group["band"]["verdict"]) == (1, "pass")
    assert group["unsound_rounds"] == len(wrong)
    assert group["findings"][1].startswith(f"Line {wrong[0]} wins")
    assert monitor("stake,win", rows, "mega-jack", "--several-hands").code == 0


def test_days_of_poker_get_a_lopsided_band_at_the_coins_given(monitor):
    [group] = monitor(*days([19_900]), "mega-jack").json["groups"]
    assert group["band"]["high"] - 0.9954 > 1.5 * (0.9954 - group["band"]["low"])
    [group] = monitor(*days([19_900]), "mega-jack", "--coins", "1").json["groups"]
    assert float(group["theoretical_rtp"]["decimal"]) == pytest.approx(0.983735, abs=1e-6)


@pytest.mark.slow
def test_blackjack_turnover_is_taken_to_include_doubles(monitor, audit):
    game = "blackjack-european"
    [group] = monitor(*days([19_900]), game).json["groups"]
    stake = Fraction(audit("rtp", game, "--json").json["mean_total_stake"]["fraction"])
    theory = _KEPT_THEORIES(game, None, False)
    assert theory.stake_a_bet == stake
    margin = stats.norm.isf(0.005) * theory.deviation / sqrt(10_000) / stake
    assert group["band"]["high"] - theory.rtp == pytest.approx(margin, rel=0.01)


@pytest.mark.parametrize(("z", "code"), [(-2.6, 1), (-2.55, 0), (2.55, 0), (2.6, 1)])
def test_a_stated_game_gets_the_normal_band(monitor, z, code):
    run = monitor(*days([round(19_200 + z * 1000 / 2)] * 4), *SLOT)
    assert run.code == code
    assert run.json["groups"][0]["p_value"] == pytest.approx(2 * stats.norm.sf(abs(z)), rel=1e-3)
    assert ("cannot tell poor play" in run.json["conclusion"]) == (z == -2.6)


def test_one_bad_day_is_named_and_periods_are_whole_days(monitor):
    export = days([19_200] * 14 + [14_000])
    assert monitor(*export, *SLOT).code == 0
    assert "for 2027-01-15 is 70.000%" in monitor(*export, *SLOT, "--by", "day").json["conclusion"]
    assert monitor(*export, *SLOT, "--window", "3d").json["groups"][0]["rounds"] == 30_000
    assert monitor(*export, *SLOT, "--since", "2028-01-01").code == 3
    assert "whole days" in monitor(*export, *SLOT, "--window", "12h").err
    assert "Leave out --by stake" in monitor(*export, *SLOT, "--by", "stake").err


def test_the_days_with_data_are_told(monitor):
    def notes(*period):
        return " ".join(monitor(*days([19_200] * 5), *SLOT, *period).json["groups"][0]["notes"])

    assert "data for 5 days, from 2027-01-01 to 2027-01-05." in notes("--window", "30d")
    assert "data for 1 day, on 2027-01-05." in notes("--since", "2027-01-05")
    assert "data for" not in notes()


def test_one_free_round_is_told_in_the_singular(monitor):
    [group] = monitor("stake,win", [(2, 4), (2, 0), (0, 3)], *SLOT).json["groups"]
    assert group["notes"][0].startswith("1 row has no stake.")


def test_an_alarm_is_possible_at_the_strictest_terms(monitor):
    strictest = ("--confidence", "99.99", "--checks", "10000", "--by", "day")
    run = monitor(*days([19_200] * 30 + [0]), *SLOT, *strictest)
    assert run.code == 1


def test_currencies_are_not_mixed(monitor):
    rows = [(f"2027-01-0{day}", name, 900, 1000, 960) for day in (1, 2) for name in ("EUR", "SEK")]
    run = monitor("date,currency,rounds,turnover,win", rows, *SLOT)
    assert [(each["currency"], each["turnover"]) for each in run.json["groups"]] == [
        ("EUR", 200_000),
        ("SEK", 200_000),
    ]
    assert run.json["groups"][0]["band"]["confidence"] == pytest.approx(0.995)


def test_games_are_not_pooled_under_a_heading_that_is_not_known(monitor):
    rows = [("Other", 100, 100, 132)] * 120 + [("Slot", 100, 100, 60)] * 120
    file = ("product,rounds,turnover,win", rows, *SLOT)
    run = monitor(*file)
    assert (run.code, "--column game=product" in run.err) == (2, True)
    assert monitor(*file, "--column", "game=product").code == 1
    assert monitor(*file, "--column", "game=none").code == 0


def test_analysing_beside_the_reading_changes_nothing(audit, tmp_path, monkeypatch):
    (tmp_path / "days.csv").write_text("date,rounds,turnover,win\n2027-01-01,5000,5000,4900")
    command = ("monitor", "mega-jack", "--file", tmp_path / "days.csv", "--json")
    alone = audit(*command).json
    monkeypatch.setattr("audit.cli.monitor._WORTH_A_SECOND_PROCESS", 0)
    assert audit(*command).json == alone


def test_turnover_without_rounds_is_refused(monitor):
    assert monitor(*days([19_200], rounds=0), *SLOT).code == 2


def test_a_band_that_could_hide_half_the_winnings_is_no_pass(monitor):
    rounds = [*poker_rounds([0, 0, *PAYS[2:]]), *[(50_000, 50_000)] * 3]
    run = monitor("stake,win", rounds, "mega-jack")
    assert run.code == 3
    assert "too wide to judge by. A few large bets outweigh the rest" in run.json["conclusion"]
    assert monitor("stake,win", rounds, "mega-jack", "--by", "stake").code == 1


def red_bets(wins_in_37=18):
    return [(100, 200 * (spin % 37 < wins_in_37)) for spin in range(3700)]


def test_honest_rounds_of_another_wager_are_asked_about_and_not_failed(monitor):
    run = monitor("stake,win", red_bets(), "roulette")
    assert run.code == 2
    assert "Line 2 wins 2 times its stake, which the wager straight never pays" in run.err
    assert "--wager: straight, split" in run.err


def test_a_named_wager_gives_the_band_and_the_possible_wins(monitor):
    def judged(rows):
        run = monitor("stake,win", rows, "roulette", "--wager", "even_money")
        [group] = run.json["groups"]
        assert group["theoretical_rtp"]["fraction"] == "36/37"
        return run.code, group["band"]["verdict"], group["unsound_rounds"]

    assert judged(red_bets()) == (0, "pass", 0)
    assert judged(red_bets(16)) == (1, "fail", 0)  # well inside the band of a straight
    assert judged([*red_bets(), (100, 3600)]) == (1, "pass", 1)


def test_rounds_that_all_fit_the_first_wager_need_no_name(monitor):
    rows = [(100, 3600 * (spin % 37 == 0)) for spin in range(3700)]
    assert monitor("stake,win", rows, "roulette").code == 0
    assert monitor("stake,win", rows, "roulette", "--several-hands").code == 2


def test_totals_need_a_wager_only_if_the_game_has_a_choice_of_them(monitor):
    assert "name it with --wager" in monitor(*days([17_130]), "baccarat").err
    assert monitor(*days([17_130]), "baccarat", "--wager", "tie").code == 0
    assert monitor(*days([17_130]), "baccarat", "--wager", "banker").code == 1
    assert monitor(*days([19_700]), "plinko").code == 0


@pytest.mark.parametrize(
    ("heading", "cell", "points"),
    [
        ("final", "As Kd 10h 2c 2d", True),
        ("Card 1", "As", True),
        ("reel stops", "3 14 15", True),
        ("card type", "visa", False),
        ("country", "AS", False),
    ],
)
def test_a_file_with_cards_is_pointed_to_the_history_command(monitor, heading, cell, points):
    run = monitor(f"stake,win,{heading}", [(*row, cell) for row in poker_rounds(PAYS)], "mega-jack")
    assert run.json["verdict"] == "pass"
    assert (f'under "{heading}" were not examined' in run.json["conclusion"]) == points
    assert ("audit history" in run.json["conclusion"]) == points
