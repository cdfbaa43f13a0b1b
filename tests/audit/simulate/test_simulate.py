import os
import signal
import threading
import time
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from msgspec.structs import replace

from audit.simulate import rounds
from audit.stats.sums import sum_tail_bound
from engine.games.blackjack import settlement, side_bets
from engine.games.video_poker import play
from engine.games.video_poker.categories import hand_in_words

pytestmark = pytest.mark.slow

SEEDED = ["--seed", "c0ffee", "--json"]
PATIENCE_SECONDS = 300


@pytest.mark.parametrize(
    ("game", "hands"), [("blackjack-european", 3), ("blackjack-6-deck", 1), ("deuces-wild", 5)]
)
def test_the_engine_passes_alike_on_any_number_of_workers(audit, game, hands):
    arguments = ["simulate", game, "--rounds", 12_000, "--hands", hands, *SEEDED]
    alone, shared = audit(*arguments, "--workers", 1), audit(*arguments, "--workers", 3)
    assert (alone.code, alone.json["verdict"]) == (0, "pass")
    assert sum(outcome["count"] for outcome in alone.json["outcomes"]) == 12_000
    assert shared.json == alone.json


@pytest.mark.parametrize("game", ["blackjack-european", "blackjack-6-deck"])
def test_a_blackjack_paid_6_to_5_fails(audit, monkeypatch, game):
    honest = settlement._outcome

    def mean(rules, hand, dealer):
        outcome, paid = honest(rules, hand, dealer)
        return outcome, hand.stake * 11 // 5 if outcome == "blackjack" else paid

    monkeypatch.setattr(settlement, "_outcome", mean)
    run = audit("simulate", game, "--rounds", 3_000, "--workers", 1, *SEEDED)
    assert (run.code, run.json["verdict"]) == (1, "fail")
    assert '"net +1.2"' in run.json["conclusion"]


def test_a_hand_that_is_read_wrongly_fails(audit, monkeypatch):
    honest = play.pay_line
    monkeypatch.setattr(play, "pay_line", lambda *hand: {4: 5}.get(honest(*hand), honest(*hand)))
    run = audit("simulate", "mega-jack", "--rounds", 3_000, "--workers", 1, *SEEDED)
    assert (run.code, '"flush" 0 times' in run.json["conclusion"]) == (1, True)


def test_an_underpaid_split_shows_in_the_rtp_alone(audit, monkeypatch):
    honest = settlement._outcome
    monkeypatch.setattr(
        settlement,
        "_outcome",
        lambda rules, hand, dealer: ("lose", 0) if hand.from_split else honest(rules, hand, dealer),
    )
    run = audit("simulate", "blackjack-6-deck", "--rounds", 15_000, "--workers", 1, *SEEDED)
    assert (run.code, "too far from the exact RTP" in run.json["conclusion"]) == (1, True)


def test_side_bets_pass_on_three_seats_and_two_suits_taken_for_one_fail(audit, monkeypatch):
    arguments = ["simulate", "blackjack-side-bets", "--hands", 3, "--workers", 1, *SEEDED]
    arguments += ["--set", "max_split_hands=1"]
    run = audit(*arguments, "--rounds", 1_000)
    assert (run.code, len(run.json["wagers"])) == (0, 4)
    arguments += ["--wager", "twenty_one_plus_three", "--rounds", 1_000]
    monkeypatch.setattr(side_bets, "suit_of", lambda card: card % 2)
    run = audit(*arguments)
    assert (run.code, "on twenty_one_plus_three" in run.json["conclusion"]) == (1, True)


def test_too_few_rounds_cannot_pass(audit):
    assert audit("simulate", "mega-jack", "--rounds", 10, "--workers", 1, *SEEDED).code == 3


def test_the_tail_bound_is_never_below_the_true_tail():
    chances = {
        Fraction(-1): Fraction(7, 10),
        Fraction(0): Fraction(29, 100),
        Fraction(50): Fraction(1, 100),
    }
    sums = {}
    for draws in product(chances, repeat=6):
        sums[sum(draws)] = sums.get(sum(draws), 0) + prod(chances[each] for each in draws)
    mean = sum(total * chance for total, chance in sums.items())
    for total in sums:
        tail = sum(p for other, p in sums.items() if (other - total) * (total - mean) >= 0)
        assert float(tail) * (1 - 1e-9) <= sum_tail_bound(chances, 6, total) <= 1
    assert sum_tail_bound(chances, 6, Fraction(150)) < 0.001
    assert sum_tail_bound(chances, 6, Fraction(301)) == 0


def test_a_cluster_that_loses_a_worker_gives_the_same_result(audit, monkeypatch):
    distributed = pytest.importorskip("distributed", reason="no Dask; install the cluster extra")
    arguments = ["simulate", "mega-jack", "--rounds", 20_000, *SEEDED]
    local = audit(*arguments, "--workers", 1)
    monkeypatch.setattr(rounds, "_ROUNDS_A_JOB", 2_000)
    monkeypatch.setattr("audit.simulate.cluster._WAIT_SECONDS", PATIENCE_SECONDS)
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        victim, add, killed = cluster.workers[0], rounds.OutcomeTally.add, threading.Event()
        lost = victim.worker_address

        def add_and_kill(total, tally):
            add(total, tally)
            if total.rounds >= 6_000 and not killed.is_set():
                killed.set()
                os.kill(victim.pid, signal.SIGKILL)

        monkeypatch.setattr(rounds.OutcomeTally, "add", add_and_kill)
        remote = audit(*arguments, "--cluster", cluster.scheduler_address)
        assert killed.is_set(), remote.err
        # Closing the cluster would race with the start of the worker's replacement.
        give_up = time.monotonic() + PATIENCE_SECONDS
        while victim.worker_address in (lost, None):
            assert time.monotonic() < give_up
            time.sleep(0.05)
    assert remote.json == local.json


def test_a_split_hand_paid_nine_tenths_fails_at_once_even_with_resplits(audit, monkeypatch):
    honest = settlement._outcome

    def short(rules, hand, dealer):
        outcome, paid = honest(rules, hand, dealer)
        return outcome, paid * 9 // 10 if hand.from_split else paid

    monkeypatch.setattr(settlement, "_outcome", short)
    run = audit("simulate", "blackjack-6-deck", "--rounds", 1_000, "--workers", 1, *SEEDED)
    assert (run.code, "impossible stake or pay" in run.json["conclusion"]) == (1, True)


def test_a_round_that_pays_less_than_its_hands_fails(audit, monkeypatch):
    honest = play.PokerRound.act
    monkeypatch.setattr(play.PokerRound, "act", lambda *step: replace(honest(*step), paid=0))
    run = audit("simulate", "mega-jack", "--rounds", 1_000, "--workers", 1, *SEEDED)
    assert (run.code, "not the sum over" in run.json["conclusion"]) == (1, True)


def test_a_pass_says_what_never_came_up(audit):
    result = audit(
        "simulate", "double-double-bonus", "--rounds", 1_000, "--workers", 1, *SEEDED
    ).json
    unseen = [outcome["name"] for outcome in result["outcomes"] if not outcome["count"]]
    assert f"was not tested: {', '.join(map(hand_in_words, unseen))}." in result["conclusion"]
