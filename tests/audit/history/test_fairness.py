"""The statistics of a history: crooked draws fail, however they were paid, and fair ones pass."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

from audit.history.fairness import view
from audit.history.fairness.order import number_in, order_by_ids
from audit.history.fairness.result import Trial
from engine.cards import ACE, rank_of
from tests.support.seeded_histories import examined, game_named, history, spaced, write

pytestmark = pytest.mark.slow
POKER = "mega-jack"


@cache
def _fair_poker():
    return history(game_named(POKER), 1_500, Random(1))


@pytest.fixture
def fair():
    return [dict(row) for row in _fair_poker()]


@pytest.fixture
def examine(tmp_path):
    def run(rows, game=POKER, **options):
        return examined(game_named(game), tmp_path / "history.csv", rows, **options)

    return run


def failed_kinds(result):
    assert (result.verdict, result.findings) == ("fail", [])
    fairness = result.fairness
    return {each.kind for each in fairness.trials if each.verdict(fairness.level) == "fail"}


def notes(result):
    return " ".join(view.notes(result.fairness))


def second_try_if_ace(drawn, card):
    return len(drawn) < 5 and rank_of(card) == ACE


def test_the_command_shows_a_fair_history_with_its_p_values_and_level(audit, fair, tmp_path):
    path = write(tmp_path / "fair.csv", fair)
    run = audit("history", POKER, path, "--confidence", "95", "--json")
    found = run.json["statistics"]
    assert (run.code, found["verdict"], found["level"]) == (0, "pass", pytest.approx(0.05))
    assert {each["kind"] for each in found["tests"]} == {"openings", "outcomes", "luck"}
    assert sum(each["level"] for each in found["tests"]) == pytest.approx(0.05)
    luck = {key: float(it["decimal"]) for key, it in found["luck"].items() if "decimal" in str(it)}
    assert luck["decision_cost"] > 0.05  # this player holds nothing but pairs
    assert luck["rtp_by_the_rules"] == pytest.approx(
        luck["theoretical_rtp"] - luck["decision_cost"] + luck["luck"]
    )
    assert "found no bias in the draws, at 99% confidence" in audit("history", POKER, path).text


def test_a_biased_deal_fails_although_every_pay_is_right(examine):
    result = examine(history(game_named(POKER), 1_200, Random(2), second_try_if_ace))
    assert "openings" in failed_kinds(result)
    assert "found a bias" in result.conclusion
    assert result.verdict_on_rounds == "pass"


def test_a_draw_that_avoids_the_winning_card_fails_although_the_deal_is_fair(examine):
    def improves(drawn, card):
        return len(drawn) >= 5 and rank_of(card) in map(rank_of, drawn)

    kinds = failed_kinds(examine(history(game_named(POKER), 1_200, Random(3), improves)))
    assert "outcomes" in kinds
    assert "openings" not in kinds


def test_too_few_rounds_pass_with_a_note_however_odd_they_are(examine):
    royal = dict.fromkeys(["dealt", "held", "final"], "As Ks Qs Js Ts")
    result = examine([{**royal, "stake": "1.00", "win": "800.00"}] * 999)
    assert (result.verdict, result.fairness.p_value) == ("pass", None)
    assert "not tested, because that needs at least 1,000 rounds" in result.conclusion


def test_final_cards_alone_are_no_sample(examine, fair):
    result = examine([{key: row[key] for key in ("final", "stake", "win")} for row in fair])
    assert (result.verdict, result.fairness.trials) == ("pass", [])
    assert "No round shows the cards or numbers that it started with" in notes(result)


@pytest.mark.parametrize(
    "key",
    [
        lambda card: "23456789TJQKA".index(card[0]),
        lambda card: -"A23456789TJQK".index(card[0]),
        lambda card: ("shdc".index(card[1]), card[0]),
    ],
)
def test_hands_listed_sorted_are_tested_as_sets(examine, fair, key):
    result = examine(
        [row | {"dealt": spaced(sorted(row["dealt"].split(), key=key))} for row in fair]
    )
    assert result.verdict == "pass"
    assert "lists the five dealt cards in sorted order" in notes(result)


def test_sorting_each_hand_hides_no_bias(examine):
    rows = history(game_named(POKER), 1_200, Random(2), second_try_if_ace)
    for row in rows:
        row["dealt"] = spaced(sorted(row["dealt"].split(), key=lambda it: it[::-1]))
    assert "openings" in failed_kinds(examine(rows))


@pytest.mark.parametrize("is_sorted", [False, True])
def test_a_deck_with_two_jokers_passes(examine, is_sorted):
    rows = history(game_named("double-joker"), 1_200, Random(4))
    for row in rows if is_sorted else ():
        cards = row["dealt"].replace("Jk", "*k").split()
        cards.sort(key=lambda card: "*23456789TJQKA".index(card[0]))
        row["dealt"] = spaced(cards).replace("*k", "Jk")
    result = examine(rows, "double-joker")
    assert (result.verdict, result.fairness.openings.has_sorted_hands) == ("pass", is_sorted)


def test_rows_sorted_by_win_are_put_back_in_the_order_of_their_ids(examine, fair):
    before, after = examine(fair), examine(sorted(fair, key=lambda row: float(row["win"])))
    assert after.fairness.openings == before.fairness.openings
    assert "they were sorted by ID" in notes(after)


@pytest.mark.parametrize("key", [str, float])
def test_rows_sorted_by_win_with_no_ids_are_not_tested_for_order(examine, fair, key):
    result = examine(sorted(fair, key=lambda row: key(row["win"])), column=["id=none"])
    assert result.verdict == "pass"
    assert "sorted by win" in notes(result)
    assert not result.fairness.openings.across_rounds & {it.test for it in result.fairness.trials}


def test_a_failed_test_of_order_says_that_sorting_can_fail_it(examine, fair):
    fair.sort(key=lambda row: row["dealt"][:1])
    result = examine([row | {"round_id": f"R{line}"} for line, row in enumerate(fair)])
    assert failed_kinds(result) == {"openings"}
    assert "sorted in another way can fail it" in result.conclusion


def test_random_ids_tell_no_order():
    random = Random(5)
    for ids in ([f"{random.getrandbits(128):x}" for _ in range(2_000)], ["a", "b"] * 1_000):
        assert order_by_ids(np.array([*map(number_in, ids)])) is None


def test_wrong_pays_do_not_touch_the_statistics(examine, fair):
    stingy = examine([row | {"win": "0.00"} for row in fair], win_is="with-stake")
    assert stingy.verdict == "fail"
    assert stingy.fairness.trials == examine(fair).fairness.trials


def test_unreadable_winning_rounds_do_not_make_the_rest_look_rigged(examine, fair):
    result = examine([row | {"win": "?"} if float(row["win"]) > 1 else row for row in fair])
    assert (result.verdict, result.fairness.verdict) == ("insufficient", "insufficient")
    assert "left out" in result.conclusion


def test_a_few_unreadable_rounds_excuse_no_gross_bias(examine):
    rows = history(game_named(POKER), 1_200, Random(2), second_try_if_ace)
    rows[7]["dealt"] = rows[9]["win"] = "?!"
    result = examine(rows)
    assert (result.verdict, result.tally.unchecked) == ("fail", 2)


def test_the_allowance_for_rounds_left_out_is_the_number_of_ways_to_choose_them():
    trial = Trial("luck", "", "", p_value=1e-9, share=0.5, finding="", rounds=998, left_out=2)
    assert trial.adjusted == pytest.approx(2e-9 * 499_500)
    assert [trial.verdict(it) for it in (1e-9, 1e-4, 1e-2)] == ["pass", "insufficient", "fail"]


def test_the_one_p_value_gives_the_verdict_at_any_level(examine, fair):
    fairness = examine(history(game_named(POKER), 1_200, Random(2), second_try_if_ace)).fairness
    levels = (fairness.p_value / 1.01, fairness.p_value * 1.01)
    assert [replace(fairness, level=level).verdict for level in levels] == ["pass", "fail"]
