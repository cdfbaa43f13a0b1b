"""Honest logs pass, and each planted fault is found by the check that is meant for it."""

import random
from math import exp, log1p

import pytest
from scipy.stats import binom

from audit.rtp.variant import Variant
from engine.cards import rank_of
from engine.games.blackjack import settlement
from engine.games.blackjack.hands import count
from rng import shoe
from tests.audit.monitor.reports import alarms, fraction
from tests.support.games import game_with
from tests.support.monitored_logs import deal_rounds
from tests.support.poor_players import always, chase_royals, mimic

pytestmark = pytest.mark.slow


def test_poor_blackjack_passes_and_shows_its_cost(audit, casino):
    casino.game = game_with("blackjack-6-deck", charlie=4)
    casino.dealer.offer(casino.game)
    deal_rounds(casino, 1000, always("split", "insure", "double"))
    group, failed = alarms(audit)
    assert (group["verdict"], failed) == ("pass", set())
    assert fraction(group["actual_rtp"]) < group["normal_band"]["low"]
    assert group["band"]["low"] < fraction(group["actual_rtp"]) < group["band"]["high"]
    gap = (fraction(group["actual_rtp"]) - fraction(group["theoretical_rtp"])) * group["turnover"]
    assert gap == fraction(group["luck"]) - fraction(group["decision_cost"])
    assert [(group["turnover"], group["win"])] == casino.sql(
        "SELECT sum(staked), sum(paid) FROM rounds"
    )
    costs = [each["cost"] for each in group["mistakes"]]
    assert sum(costs) == pytest.approx(fraction(group["decision_cost"]))
    assert group["rounds_with_approximate_cost"] > 0


@pytest.fixture
def side_bets(casino):
    """A bet on two seats and on all their side bets, at a table that takes it."""
    casino.game = game_with("blackjack-side-bets", max_split_hands=1)
    casino.dealer.offer(casino.game)
    return casino.game.level_bet(100, 2, None, dict.fromkeys(casino.game.rules.wagers, 100))


def test_side_bets_pass_and_count_in_the_theory(audit, casino, side_bets):
    deal_rounds(casino, 1000, mimic, bet=side_bets)
    group, failed = alarms(audit)
    assert (group["verdict"], failed) == ("pass", set())
    rtps = [each.rtp for each in Variant(casino.game).analyse().wagers]
    assert fraction(group["theoretical_rtp"]) == sum(rtps) / 4


def test_seeds_ground_against_a_side_bet_fail_its_frequencies(audit, casino, side_bets):
    def loses(future):
        return not future.after([], mimic).settlements[2][0].paid  # the first seat's Perfect Pairs

    deal_rounds(casino, 500, mimic, loses, bet=side_bets)
    group, failed = alarms(audit)
    assert "frequencies" in failed
    assert any('Perfect Pairs: mixed pair" came 0 times' in each for each in group["findings"])


def test_a_royal_chaser_passes_and_shows_the_cost(audit, poker):
    deal_rounds(poker, 1000, chase_royals)
    run = audit("monitor")
    assert run.code == 0
    assert "In these 1,000 rounds, players' decisions lowered the RTP by" in run.text
    assert "Theoretical RTP 99.544% of turnover" in run.text
    assert 40 < float(run.text.split("Expected RTP ")[-1].split("%")[0]) < 56


def test_a_poker_player_who_reads_the_seed_is_flagged(audit, poker):
    deal_rounds(poker, 300, chase_royals, players=50)
    deal_rounds(poker, 100, None, player="reader")
    group, failed = alarms(audit)
    assert [each["player"] for each in group["flagged_players"]] == ["reader"]
    assert group["players"] == 51
    assert not failed & {"replay", "cards"}


def test_a_blackjack_player_who_reads_the_seed_is_flagged(audit, blackjack):
    deal_rounds(blackjack, 100, mimic, players=50)
    deal_rounds(blackjack, 250, None, player="reader")
    group, failed = alarms(audit)
    assert [each["player"] for each in group["flagged_players"]] == ["reader"]
    assert not failed & {"replay", "cards"}


def test_many_small_honest_bets_do_not_hide_a_reader(audit, poker):
    deal_rounds(poker, 600, chase_royals, player="reader", amount=5)
    deal_rounds(poker, 100, None, player="reader", amount=5000)
    deal_rounds(poker, 50, chase_royals)
    assert [each["player"] for each in alarms(audit)[0]["flagged_players"]] == ["reader"]


def test_a_dealer_that_underpays_fails_at_once(audit, blackjack, monkeypatch):
    honest = settlement._outcome

    def six_to_five(rules, hand, dealer):
        return honest(rules.model_copy(update={"blackjack_pays": "6:5"}), hand, dealer)

    with monkeypatch.context() as patch:
        patch.setattr(settlement, "_outcome", six_to_five)
        deal_rounds(blackjack, 100, mimic)
    group, failed = alarms(audit)
    assert "replay" in failed
    assert "paid 2.20 EUR" in group["findings"][1]
    assert [(group["unsound_rounds"],)] == blackjack.sql(
        "SELECT count(*) FROM rounds WHERE paid = 220"
    )


def test_a_biased_shuffle_that_replays_fails_the_card_tests(audit, blackjack, monkeypatch):
    fair = shoe.below

    def never_the_last_suit(limit, words):
        """The suits change nothing in blackjack, so no other test can see this."""
        while (chosen := fair(limit, words)) % 4 == (limit - 1) % 4:
            pass
        return chosen

    monkeypatch.setattr(shoe, "below", never_the_last_suit)
    deal_rounds(blackjack, 600, mimic)
    assert alarms(audit)[1] == {"cards"}


def test_seeds_ground_against_a_first_ace_fail_the_card_tests(audit, poker):
    deal_rounds(poker, 600, chase_royals, keep=lambda each: rank_of(each.after([]).drawn[0]) < 11)
    assert alarms(audit)[1] == {"cards"}


def test_a_dealer_that_never_ends_on_19_fails_the_frequencies(audit, blackjack):
    deal_rounds(
        blackjack, 300, mimic, keep=lambda each: count(each.after([], mimic).dealer)[0] != 19
    )
    group, failed = alarms(audit)
    assert failed == {"frequencies"}
    assert '"dealer 19" came 0 times' in group["findings"][0]
    for each in (each for each in group["frequencies"] if each["variance"] > 0.01):
        seen, draws, variance = each["seen"], each["draws"], each["variance"]
        count_law, gap = binom(draws, each["expected"] / draws), abs(seen - each["expected"])
        bennett = 2 * exp(gap - (variance + gap) * log1p(gap / variance))
        tails = 2 * min(count_law.cdf(seen), count_law.sf(seen - 1))
        assert each["p_value"] == pytest.approx(min(1, bennett, tails))


@pytest.mark.parametrize(("sign", "side"), [(1, "below"), (-1, "above")])
def test_too_low_and_too_high_an_rtp_leave_the_band(audit, blackjack, sign, side):
    coin = random.Random(1)

    def keep(future):
        final = future.after([], mimic)
        return sign * (final.paid - final.staked) <= 0 or coin.random() < 0.5

    deal_rounds(blackjack, 300, mimic, keep, players=300)
    group, failed = alarms(audit)
    assert "band" in failed
    assert not failed & {"replay", "players"}
    assert f"{side} its band" in group["findings"][0]
