"""The stable Python API gives what the commands give."""

import random
from fractions import Fraction

import numpy as np
import pytest

from audit import api
from engine.cards import CARD_NAMES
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
    assert repr(few).startswith("<insufficient: Too little data")


def test_a_number_that_is_never_drawn():
    source = random.Random(1)
    draws = [source.sample(range(1, 40), 5) for _ in range(1_000)]
    assert api.judge_numbers(draws, range(1, 40), replacement=False)
    assert api.judge_numbers(draws, range(1, 41), replacement=False).verdict == "fail"


def test_bits():
    data = random.Random(1).randbytes(125_000)
    assert api.judge_bits(data)
    assert api.judge_bits(bytes(byte | 1 for byte in data)).verdict == "fail"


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
        (lambda: api.judge_numbers([[1]], (1, 6)), "must be a range"),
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
