"""Monitoring a slot: honest logs pass, planted faults fail, and the rest is "cannot tell"."""

import random

import numpy as np
import pytest

from audit.luck.bands.law import Law
from audit.luck.tally import spread_of
from audit.monitor import theory
from audit.rtp.appraisal import Played
from audit.rtp.families import game_math
from audit.rtp.slot import counting
from engine.errors import InputError
from engine.games.slot import play
from rng.chance import StreamChance
from tests.audit.monitor.reports import alarms, fraction
from tests.support.games import game_with
from tests.support.monitored_logs import deal_rounds
from tests.support.slots import every_round, slot_game

pytestmark = pytest.mark.slow

GAME = slot_game(
    "A S K - K | W S A K - | A K S - -",
    {"A": [0, 2, 20], "K": [0, 1, 4], "S": [0, 0, 3]},
    free_spins={"award": [0, 1, 5], "multiplier": 2, "retrigger": True},
)


def deal(casino, game, count, **terms):
    casino.game = game
    casino.dealer.offer(game)
    deal_rounds(casino, count, lambda _turn: None, **terms)


def test_honest_rounds_pass_against_the_exact_rtp(audit, casino):
    deal(casino, GAME, 1500)
    group, failed = alarms(audit)
    assert (group["verdict"], failed) == ("pass", set())
    assert fraction(group["theoretical_rtp"]) == game_math("slot", GAME.rules).rtp


def test_a_low_cap_lowers_the_theory_and_raises_no_alarm(audit, casino):
    game = game_with("lighthouse", award=[0, 25, 25, 25, 25], retrigger=False, cap=1)
    deal(casino, game, 1000)
    group, failed = alarms(audit)
    assert failed == set()
    assert fraction(group["theoretical_rtp"]) < game_math("slot", game.rules).rtp / 4
    assert "allows for the cap of 1" in " ".join(group["notes"])


def test_a_dealer_that_grinds_away_free_spins_is_caught(audit, casino):
    deal(casino, GAME, 1500, keep=lambda future: len(future.after([]).showdown) == 1)
    assert "frequencies" in alarms(audit)[1]


def test_a_dealer_that_grinds_away_large_wins_leaves_the_band(audit, casino):
    deal(casino, GAME, 1000, keep=lambda future: future.after([]).paid <= 4 * future.bet.total)
    assert "band" in alarms(audit)[1]


def test_an_engine_that_leaves_out_the_multiplier_is_caught_even_by_its_own_replay(
    audit, casino, monkeypatch
):
    monkeypatch.setattr(play.Spin, "paid_for", lambda _, win, bet: int(win.credits * bet.credit))
    deal(casino, GAME, 600)
    _group, failed = alarms(audit)
    assert "frequencies" in failed
    assert "replay" not in failed


def test_a_slot_past_the_limit_of_work_cannot_be_judged(audit, casino, monkeypatch):
    monkeypatch.setattr(counting, "MOST_WORK", 0)
    deal(casino, game_with("lighthouse", bet=11), 3)
    run = audit("monitor")
    assert run.code == 3
    assert "too many different wins to count" in run.text
    with pytest.raises(InputError, match=r"limit of work.*--rtp and --sd"):
        theory.Theory.of_named_game("lighthouse", None, False)


def test_an_export_of_honest_rounds_passes_and_a_skimmed_one_fails(audit, saved):
    game, words = game_with("lighthouse"), random.Random(1)
    chance = StreamChance(iter(lambda: words.getrandbits(16), None))
    bet = game.read_bet({"credit": 10})
    wins = [sum(game.deal(bet, chance).paid for _ in range(1000)) / 100 for _ in range(10)]

    def verdict(share):
        rows = [f"2026-01-{day:02},1000,1000,{share * win:.2f}" for day, win in enumerate(wins, 1)]
        export = saved("\n".join(["date,rounds,turnover,win", *rows]))
        return audit("monitor", "lighthouse", "--file", export, "--json").json["verdict"]

    assert (verdict(1), verdict(0.7)) == ("pass", "fail")


def test_the_band_keeps_its_level_on_a_long_tail():
    """A feature comes once in 100 rounds, and holds most of the variance."""
    feature = {"award": [20, 0], "multiplier": 5, "retrigger": False, "cap": 2}
    game = slot_game("S " + "A " * 9 + "- " * 90 + "| A", {"A": [0, 3]}, "A - - | A - -", feature)
    bet = game.read_bet({"credit": 1})
    rounds, chances = zip(*every_round(game, bet), strict=True)
    appraisals = (
        game_math("slot", game.rules)
        .appraiser()
        .appraise([Played(bet, [], each) for each in rounds])
    )
    luck = np.array([each.paid - 1 - float(appraisals[0].theory) for each in rounds])
    logs, level = 400, 0.1
    counts = np.random.default_rng(1).multinomial(1000, np.array(chances, float), logs)
    p_values = [Law(spread_of(np.repeat(appraisals, each))).p_value(each @ luck) for each in counts]
    # 60 is three standard errors above the 40 that the level allows.
    assert sum(each <= level for each in p_values) <= 60


def test_an_export_is_not_judged_by_an_rtp_that_the_cap_changes(audit, saved):
    game = saved(
        audit("games", "show", "lighthouse").out.replace("retrigger", "cap = 5\nretrigger"),
        "capped.toml",
    )
    with pytest.raises(InputError, match=r"limits how long a round can last.*--rtp and --sd"):
        theory.Theory.of_named_game(str(game), None, False)
