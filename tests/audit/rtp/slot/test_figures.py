import json
from fractions import Fraction
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.rtp.slot import counting
from engine.errors import InputError
from tests.audit.rtp.slot.brute_force import round_moments, spin_chances
from tests.support.studio_slots import math_of, studio_slot

PAYS = st.one_of(st.integers(0, 30), st.sampled_from([0, "5/2", "1/3", 10**9]))


@st.composite
def small_slots(draw):
    reels, rows = draw(st.integers(1, 4)), draw(st.integers(1, 3))
    by_ways = draw(st.booleans())

    def one_a_reel(item):
        return st.lists(item, min_size=reels, max_size=reels)

    def strips():
        return [
            draw(st.lists(st.sampled_from(symbols), min_size=1, max_size=4))
            for reel in range(reels)
            for symbols in ["AABSX" if by_ways and not reel else "AWBSX"]
        ]

    tables = {"reels": {"base": strips()}}
    shown = {symbol for strip in tables["reels"]["base"] for symbol in strip}
    rules = {"rows": rows, "pays": "ways" if by_ways else "lines", "bet": draw(st.integers(1, 5))}
    rules |= {role: name for role, name in [("wild", "W"), ("scatter", "S")] if name in shown}
    if not by_ways:
        rules["lines"] = draw(
            st.lists(one_a_reel(st.integers(0, rows - 1)), min_size=1, max_size=5)
        )
        rules["wild_multiplier"] = draw(st.integers(1, 3)) if "W" in shown else 1
    if "S" in shown and any(award := draw(one_a_reel(st.integers(0, 3)))):
        tables["free_spins"] = {"award": award, "multiplier": draw(st.integers(1, 3))}
        tables["free_spins"]["retrigger"] = False
        if draw(st.booleans()):
            tables["reels"]["free"] = strips()
    paying = draw(st.sets(st.sampled_from(sorted(shown)), min_size=1))
    return tables | {"rules": rules, "pays": {it: draw(one_a_reel(PAYS)) for it in sorted(paying)}}


def counted(analysis, spin):
    return {
        (analysis.in_credits(win), scatters): spin.chance(spins)
        for (win, scatters), spins in spin.results.items()
    }


def retriggering(**feature):
    return {
        "rules": {"rows": 2, "pays": "lines", "bet": 2, "wild": "W", "scatter": "S"}
        | {"lines": [[0, 0], [1, 0]]},
        "reels": {
            "base": [list("ASWBX"), list("BSSAXA")],
            "free": [list("AWXBSX"), list("ASXBAXX")],
        },
        "pays": {"A": [0, 5], "B": [1, 3], "S": [0, 4]},
        "free_spins": {"award": [0, 2], "multiplier": 2, "retrigger": True, **feature},
    }


@pytest.mark.slow
@settings(max_examples=250, derandomize=True, deadline=None)
@given(small_slots())
def test_small_slots_have_the_figures_of_a_brute_force(tables):
    analysis, reels = math_of(tables).analysis, tables["reels"]
    paid = spin_chances(tables, reels["base"])
    assert counted(analysis, analysis.base) == paid
    assert counted(analysis, analysis.free) == spin_chances(
        tables, reels.get("free", reels["base"])
    )
    mean, square = round_moments(tables, cap=3)
    assert (analysis.rtp, analysis.variance) == (mean, square - mean**2)
    assert analysis.hit_frequency == sum(chance for (win, _), chance in paid.items() if win)
    assert analysis.largest_base_win[0] == max(paid)[0]


def test_retriggers_have_the_moments_of_a_markov_chain():
    analysis = math_of(retriggering()).analysis
    mean, square = round_moments(retriggering(), cap=40)
    assert float(analysis.rtp) == pytest.approx(mean, rel=1e-10)
    assert float(analysis.variance) == pytest.approx(square - mean**2, rel=1e-9)


@pytest.mark.parametrize("cap", [1, 2, 5, 20])
@pytest.mark.parametrize("retrigger", [True, False])
def test_the_cap_takes_no_more_than_its_bound(cap, retrigger):
    tables = retriggering(cap=cap, retrigger=retrigger)
    analysis = math_of(tables).analysis
    lost = analysis.rtp - round_moments(tables, cap)[0]
    assert lost <= analysis.free_spins.most_lost_to_cap <= lost * Fraction(101, 100)


def test_counts_beyond_64_bits_are_exact():
    strip = ["A"] * 700 + ["S"] * 100 + ["X"] * 200
    analysis = math_of(
        {
            "rules": {"rows": 1, "pays": "lines", "bet": 1, "scatter": "S", "lines": [[0] * 10]},
            "reels": {"base": [strip] * 10},
            "pays": {"A": [0] * 9 + [1]},
        }
    ).analysis
    assert analysis.base.results == {
        (1, 0): 700**10,
        (0, 0): 900**10 - 700**10,
        **{(0, n): comb(10, n) * 100**n * 900 ** (10 - n) for n in range(1, 11)},
    }


def test_wins_beyond_64_bits_are_exact():
    analysis = math_of(
        {
            "rules": {"rows": 10, "pays": "ways", "bet": 1},
            "reels": {"base": [["A"]] * 10},
            "pays": {"A": [0] * 9 + [10**9]},
        }
    ).analysis
    assert (analysis.rtp, analysis.variance, analysis.base.wins) == (10**19, 0, {10**19: 1})


@pytest.mark.parametrize("lines", [5, 0])
@pytest.mark.parametrize("scarce", ["_STATES_HELD", "_SHAPE_BYTES_HELD"])
def test_little_memory_gives_the_same_counts(monkeypatch, scarce, lines):
    tables = studio_slot(stops=11, lines=lines, retrigger=False)
    whole = math_of(tables).analysis.base.results
    monkeypatch.setattr(counting, "_BATCH", 40)
    monkeypatch.setattr(counting, scarce, 100)
    assert math_of(tables).analysis.base.results == whole is not None


@pytest.mark.parametrize("limit", ["MOST_WORK", "MOST_RESULTS"])
def test_past_a_limit_the_cheap_figures_stay(monkeypatch, limit):
    tables = studio_slot(stops=25, lines=5)
    whole = math_of(tables).json()
    monkeypatch.setattr(counting, limit, 200)
    math = math_of(tables)
    part = math.json()
    assert part["left_out"] == ["variance", "hit_frequency", "base_wins", "largest_base_win"]
    whole |= dict.fromkeys(part["left_out"]) | {"left_out": part["left_out"]}
    whole["parts"]["max_base_win_credits"] = None
    assert part == whole
    assert "left out: the variance, the hit frequency" in math.warnings()[0]


def test_pays_with_a_vast_common_denominator_are_refused():
    tables = studio_slot(stops=25, lines=5)
    tables["pays"] |= {"A": [f"1/{999_990 + n}" for n in range(5)], "K": ["1/999983"] * 5}
    with pytest.raises(InputError, match="common denominator"):
        math_of(tables)


@pytest.mark.slow
def test_every_reference_slot(test_data):
    games = json.loads((test_data / "reference/families.json").read_text())["games"]
    slots = {name: each for name, each in games.items() if each["game"].pop("family") == "slot"}
    assert len(slots) == 5
    for name, known in slots.items():
        math = math_of(known["game"])
        found = math.json() | math.json()["parts"] | {"rtp": {"fraction": math.rtp}}
        for key, value in (known["exact"] | known["parts"]).items():
            figure = found[key] if isinstance(value, int) else found[key]["fraction"]
            assert Fraction(figure) == Fraction(value), (name, key)
