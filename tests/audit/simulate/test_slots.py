from fractions import Fraction
from itertools import product
from math import prod

import pytest
import tomlkit
from msgspec.structs import replace

from audit.rtp.slot import counting
from audit.stats.sums import RunningSum
from engine.games.slot import play
from tests.support.studio_slots import studio_slot


@pytest.fixture
def simulate(audit, tmp_path):
    def run(*options, rounds=2_000, **feature):
        tables = studio_slot(stops=16, lines=5, **{"award": [0, 0, 3, 4, 5], **feature})
        path = tmp_path / "slot.toml"
        path.write_text(tomlkit.dumps({"id": "slot", "name": "Slot", "family": "slot", **tables}))
        options = options or ["--json"]
        return audit("simulate", path, "--rounds", rounds, "--workers", 1, "--seed", "c0", *options)

    return run


def change_spins(monkeypatch, change):
    honest = play.spin_reels
    monkeypatch.setattr(play, "spin_reels", lambda *arguments: change(honest(*arguments)))


def count_wilds_as_scatters(monkeypatch):
    honest = play.scatters_in

    def with_wilds(rules, window):
        shown = [[{"W": "S"}.get(symbol, symbol) for symbol in reel] for reel in window]
        return honest(rules, shown)

    monkeypatch.setattr(play, "scatters_in", with_wilds)


def drop_the_multiplier(monkeypatch):
    change_spins(monkeypatch, lambda spin: replace(spin, multiplier=1))


def test_a_slot_passes_in_few_classes_and_says_what_never_came(simulate):
    result = simulate().json
    assert result["verdict"] == "pass"
    assert len(result["outcomes"]) < 40
    paid_spins = [each for each in result["outcomes"] if each["name"].startswith("paid spin")]
    assert sum(each["count"] for each in paid_spins) == 2_000
    assert "amounts within the ranges of pays that did come" in result["conclusion"]


def test_a_cap_that_cuts_most_features_short_is_no_false_alarm(simulate):
    result = simulate(cap=1, rounds=4_000).json
    assert result["verdict"] == "pass"
    assert "A real round stops after 1" in result["warnings"][0]


@pytest.mark.parametrize("is_left_out", [False, True])
@pytest.mark.parametrize("plant", [count_wilds_as_scatters, drop_the_multiplier])
def test_a_planted_fault_fails(simulate, monkeypatch, plant, is_left_out):
    plant(monkeypatch)
    if is_left_out:
        monkeypatch.setattr(counting, "MOST_WORK", 0)
    run = simulate("--hands", 1, rounds=1_000, retrigger=False)
    assert run.code == 1


def test_one_impossible_pay_fails(simulate, monkeypatch):
    honest, errors = play.settle_spin, iter([1])

    def settle(spin, bet):
        result = honest(spin, bet)
        return replace(result, paid=result.paid + next(errors, 0)) if spin.number > 3 else result

    monkeypatch.setattr(play, "settle_spin", settle)
    run = simulate()
    assert (run.code, "which the rules never give" in run.json["conclusion"]) == (1, True)


def test_a_free_spin_that_is_awarded_but_not_played_fails(simulate, monkeypatch):
    honest = play.InstantRound

    def short(settlements, **others):
        return honest(settlements=(settlements[0][:3],), **others)

    monkeypatch.setattr(play, "InstantRound", short)
    assert "2 free spins where 3 were due" in simulate().json["conclusion"]


def test_free_spins_that_win_too_seldom_fail(simulate, monkeypatch):
    def mean(spin):
        return replace(spin, wins=()) if spin.number % 2 and not spin.award else spin

    change_spins(monkeypatch, mean)
    run = simulate(rounds=3_000)
    assert (run.code, '"free spin pays 0"' in run.json["conclusion"]) == (1, True)


def test_a_slot_whose_wins_were_left_out_cannot_pass(simulate, monkeypatch):
    monkeypatch.setattr(counting, "MOST_WORK", 0)
    run = simulate()
    assert (run.code, run.json["rtp_p_value"]) == (3, None)
    assert "not tested: the size of each paid spin's win" in run.json["conclusion"]


def test_the_running_sum_keeps_its_level_when_the_draws_decide_how_many_there_are():
    first = {Fraction(-1): Fraction(1, 2), Fraction(0): Fraction(1, 2)}
    second = {Fraction(0): Fraction(9, 10), Fraction(7): Fraction(1, 10)}
    # A 0 in the first stage leads to a draw of the second, and a 7 there to one more.
    rounds = [(0, Fraction(-1), Fraction(1, 2)), (1, Fraction(0), Fraction(9, 20))]
    rounds += [(2, 7 + value, chance / 20) for value, chance in second.items()]
    test = RunningSum([first, second], [Fraction(1), Fraction(11, 20)])
    p_values = [
        (test.p_value(5, [5, sum(draws)], sum(wins)), prod(chances))
        for run in product(rounds, repeat=5)
        for draws, wins, chances in [zip(*run, strict=True)]
    ]
    for level in (0.2, 0.01, 0.001):
        assert 0 < sum(chance for p_value, chance in p_values if p_value <= level) <= level
