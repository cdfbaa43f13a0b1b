"""The stable Python API gives what the commands give."""

import random
import tomllib
from fractions import Fraction

import numpy as np
import pytest

from audit import api
from audit.par_sheet import full_part
from engine.cards import CARD_NAMES
from engine.catalog.files import game_text
from tests.support.checkout import ROOT


def fair_decks(count):
    return np.random.default_rng(1).permuted(np.tile(np.arange(52), (count, 1)), axis=1)


def test_rtp_and_par_sheet_are_the_commands(audit):
    assert (
        api.par_sheet("mega-jack", coins=1) == audit("rtp", "mega-jack", "--coins=1", "--json").json
    )
    changed = audit("rtp", "mega-jack", "--set", "pays.flush=5", "--json").json
    assert api.rtp("mega-jack", changes={"pays.flush": 5}) == Fraction(changed["rtp"]["fraction"])


@pytest.mark.slow
def test_decks_by_number_or_by_name():
    decks = fair_decks(600)
    result = api.judge_decks(decks)
    assert result
    assert result == api.judge_decks([CARD_NAMES[card] for card in deck] for deck in decks)


def test_only_a_pass_is_true():
    few = api.judge_decks(fair_decks(20))
    cut_only = api.judge_decks(np.roll(np.arange(52), cut) for cut in range(600))
    assert (few.verdict, cut_only.verdict) == ("insufficient", "fail")
    assert not few
    assert not cut_only
    assert repr(few).startswith("<insufficient: The sample is too small")


def test_a_number_that_is_never_drawn():
    source = random.Random(1)
    draws = [source.sample(range(1, 40), 5) for _ in range(1_000)]
    assert api.judge_numbers(draws, range(1, 40), replacement=False)
    assert api.judge_numbers(draws, range(1, 41), replacement=False).verdict == "fail"


def test_bits():
    data = random.Random(1).randbytes(125_000)
    assert api.judge_bits(data)
    assert api.judge_bits(bytes(byte | 1 for byte in data)).verdict == "fail"


def test_bytes_in_an_array_of_any_width_are_bytes():
    data = random.Random(1).randbytes(2_000)
    for same in (
        list(data),
        np.array(list(data)),
        np.frombuffer(data, np.uint32),
        memoryview(data),
    ):
        assert api.judge_bits(same) == api.judge_bits(data)
    assert api.judge_bits(bytes(2_000)).verdict == "fail"


def test_numpy_integers_and_tuples_are_taken_like_ints_and_lists():
    six, dice = np.int64(6), np.random.default_rng(1).integers(1, 7, 600)
    for values in ((1, six), (1, 2, 3, 4, 5, 6), np.arange(1, 7)):
        assert api.judge_numbers(dice, values) == api.judge_numbers(dice.tolist(), range(1, 7))
    assert api.judge_decks([(0, 0)], decks=six) == api.judge_decks([[0, 0]], decks=6)
    assert api.par_sheet("mega-jack", changes={"pays.flush": six}, coins=np.int8(1)) == (
        api.par_sheet("mega-jack", changes={"pays.flush": 6}, coins=1)
    )
    by_coin = (250, 500, 750, 1_000, np.int64(5_000))
    assert api.rtp("mega-jack", changes={"pays.royal_flush": by_coin}) == (
        api.rtp("mega-jack", changes={"pays.royal_flush": [250, 500, 750, 1_000, 5_000]})
    )


def test_fractions_are_judged_at_the_precision_that_they_have():
    values = np.random.default_rng(1).random(3_000)
    assert api.judge_fractions(values)
    assert api.judge_fractions(values.astype(np.float32).reshape(-1, 3))
    assert "2 decimals" in api.judge_fractions(values.round(2)).details["data"]
    assert api.judge_fractions(values.round(2))
    assert api.judge_fractions(values.round(2), decimals=6).verdict == "fail"
    assert api.judge_fractions(values**1.2).verdict == "fail"


def test_weighted_outcomes_by_label_or_by_number():
    spins = np.random.default_rng(1).choice(3, 2_000, p=[0.7, 0.2, 0.1])
    assert api.judge_weighted(spins, {0: 0.7, 1: 0.2, 2: 0.1})
    labels = np.array(["Blank", "Bar", "Seven"])[spins]
    assert api.judge_weighted(labels, {"Blank": 7, "Bar": np.int64(2), "Seven": 1})
    result = api.judge_weighted(labels, {"Blank": 7, "Bar": 2, "Seven": 2})
    assert result.verdict == "fail"
    assert result.details["tests"][0]["findings"][0].startswith("Seven is drawn 0.")


def test_a_range_for_each_column():
    stops, ranges = np.random.default_rng(1).integers([40, 45], size=(600, 2)), [range(40), (0, 44)]
    assert api.judge_columns(stops, ranges)
    assert api.judge_columns(np.sort(stops, axis=0), ranges).verdict == "fail"


def test_decks_with_jokers_and_without_tens():
    deck = [name for name in CARD_NAMES if name[0] != "T"] + ["Jk"]
    decks = np.random.default_rng(1).permuted(np.tile(deck, (600, 1)), axis=1)
    result = api.judge_decks(decks, jokers=2, without="T")
    assert result
    assert "numbered at random, from a fixed seed" in result.details["notes"][0]
    assert api.judge_decks(decks[:, :9], decks=1, jokers=4, without=["10"]).verdict == "fail"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: api.rtp("mega-jak"), "mega-jack"),
        (lambda: api.judge_decks([range(1, 53)]), "52 is not a card"),
        (lambda: api.judge_decks([["As", "ace"]]), "is not a card"),
        (lambda: api.judge_decks([[0, 1], [0]]), "same length"),
        (lambda: api.judge_decks([]), "one or more rows"),
        (lambda: api.judge_decks([[0, 0]]), "comes 2 times"),
        (lambda: api.judge_decks([[0, 1]], decks=0), "from 1 to 16"),
        (lambda: api.judge_decks([[0, 1]], confidence=99), "confidence must be"),
        (lambda: api.judge_numbers([[1]], range(0, 9, 2)), "step of 1"),
        (lambda: api.judge_numbers([[1]], (6, 1)), "must be a range"),
        (lambda: api.judge_numbers([[1]], (1, 2, 4)), "must be a range"),
        (lambda: api.judge_decks([["Jk"]]), "only if jokers= is given"),
        (lambda: api.judge_decks([[0, 1], [52, 52]], jokers=1), "Row 2: Jk comes 2 times"),
        (lambda: api.judge_decks([["Ts"]], without="T"), "Ts comes once"),
        (lambda: api.judge_decks([[0]], without="X"), "without takes ranks"),
        (lambda: api.judge_decks([[0]], jokers=-1), "0 to 8 jokers"),
        (lambda: api.judge_columns([[0, 3]], [range(9), range(3)]), "range of column 2"),
        (lambda: api.judge_columns([[0, 1, 2]], [range(9), range(3)]), "must hold 2 values"),
        (lambda: api.judge_columns([[0, 10**30]], [range(9), range(3)]), "18 digits"),
        (lambda: api.judge_weighted(["c"], {"a": 1, "b": 2}), "'c' is drawn, but"),
        (lambda: api.judge_weighted(["a"], {"a": 1, "b": float("nan")}), "is not a weight"),
        (lambda: api.judge_weighted([0], [1, 2]), "each outcome its weight"),
        (lambda: api.judge_fractions([0.5, 1.5]), "Row 2: 1.5 is outside"),
        (lambda: api.judge_fractions([0.5, None]), "is not a fraction"),
        (lambda: api.judge_bits(np.array([0, 1] * 500)), "packbits"),
        (lambda: api.judge_bits(np.array([True, False])), "packbits"),
        (lambda: api.judge_bits([0, 1, 1]), "packbits"),
        (lambda: api.judge_bits(bytes([0, 1, 1])), "packbits"),
        (lambda: api.judge_bits(np.array([0.25, 0.5])), "judge_fractions"),
        (lambda: api.judge_bits([1, 256]), "0 to 255"),
        (lambda: api.judge_numbers([1, 2.5], range(9)), "2.5 is not a whole number"),
        (lambda: api.judge_numbers([1, 9], range(9)), "line 2: 9 is outside"),
        (lambda: api.judge_bits("0101"), "must be bytes"),
        (lambda: api.judge_numbers([[9]], range(9)), "outside 0 to 8"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(api.InputError, match=cause):
        call()


@pytest.mark.slow
def test_a_bundle_and_an_archive(audit, casino, tmp_path):
    round_id, key = casino.play().round_id, casino.home.root_key
    bundle, archive = tmp_path / "round.json", tmp_path / "log.jsonl"
    audit("log", "export", round_id, "-o", bundle)
    audit("log", "export", "-o", archive)
    for check, command, file in (
        (api.replay_bundle, ["replay"], bundle),
        (api.verify_archive, ["log", "verify"], archive),
    ):
        assert check(file, key)
        assert check(file, key).details == audit(*command, file, "--key", key, "--json").json
        file.write_text(file.read_text().replace("p1", "p2"))
        assert check(file, key).verdict == "fail"


@pytest.mark.slow
@pytest.mark.parametrize("game", ["mega-jack", "blackjack-classic", "blackjack-3-hand"])
def test_the_sample_reports_verify(game, casino):
    certs = ROOT / "certs"
    result = api.verify_report(certs / game, certs / "root.pub")
    assert result
    stated = result.details["report"]
    assert (stated["verdict"], stated["terms"]["is_quick"]) == ("pass", False)
    assert Fraction(stated["rtp"]["fraction"]) == api.rtp(game)
    assert api.verify_report(certs / game, casino.home.root_key).verdict == "fail"


SMALL_POKER = {
    "family": "video-poker",
    "rules": {"wild": "none", "min_hold": 0, "max_hold": 5},
    "pays": {"royal_flush": (250, 500, 4000), "flush": Fraction(6), "two_pair": np.int64(2)},
}


@pytest.mark.slow
def test_a_dictionary_is_the_game_that_its_file_would_be():
    game = tomllib.loads(game_text("mega-jack"))
    assert api.par_sheet(game) == api.par_sheet("mega-jack")
    assert api.advise(game, ["Kh", "Qh", "Jh", "Th", "9h"])["best"].startswith("hold")


@pytest.mark.slow
def test_wagers_strategy_claim_and_simulation_agree_on_one_game():
    rtp = api.rtp(SMALL_POKER)
    assert [(name, each.rtp) for name, each in api.wagers(SMALL_POKER).items()] == [("main", rtp)]
    assert Fraction(api.strategy(SMALL_POKER)["rtp"]["fraction"]) == rtp
    assert api.par_sheet(SMALL_POKER, claimed="99.5")["verdict"] == "fail"
    simulated = api.simulate(SMALL_POKER, rounds=2_000, seed="c0ffee")
    assert simulated
    assert Fraction(simulated.details["exact_rtp"]["fraction"]) == rtp


@pytest.mark.slow
def test_the_full_sheet_has_both_strategies_and_the_main_bets_variance(monkeypatch):
    monkeypatch.setattr(full_part, "SIMULATED_ROUNDS", 2_000)
    sheet = api.par_sheet("blackjack-classic", full=True)
    assert {each["name"]: Fraction(each["rtp"]["fraction"]) for each in sheet["strategies"]} == {
        name: api.rtp("blackjack-classic", strategy=name) for name in ("composition", "basic")
    }
    assert sheet["wagers"][0]["variance"] == sheet["variance"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.rtp({**SMALL_POKER, "pays": {"flush": 6.5}}), "pays.flush"),
        (lambda: api.rtp({**SMALL_POKER, "pays": {"flush": object()}}), "only text, numbers"),
        (lambda: api.rtp({"rules": {}}), "family"),
        (lambda: api.rtp("mega-jack", coins="5"), "not a whole number"),
        (lambda: api.rtp("mega-jack", coins=2.5), "not a whole number"),
        (lambda: api.par_sheet("mega-jack", claimed=99.5), "as text"),
        (lambda: api.simulate("mega-jack", rounds=0), "1 or more"),
        (lambda: api.simulate("mega-jack", seed=7), "hex digits"),
    ],
)
def test_a_wrong_game_or_argument_is_named(call, message):
    with pytest.raises(api.InputError, match=message):
        call()


def test_a_wrong_confidence_is_refused_before_the_sample_is_read():
    throws = iter([1, 2, 3])
    with pytest.raises(api.InputError, match="confidence must be"):
        api.judge_numbers(throws, (1, 6), confidence=99)
    assert list(throws) == [1, 2, 3]
