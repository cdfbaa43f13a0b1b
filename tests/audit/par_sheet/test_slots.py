from fractions import Fraction

import pytest

from audit.par_sheet import full_part
from audit.rtp.slot import counting


def fraction(figure):
    return Fraction(figure["fraction"])


def test_the_tables_of_a_slot_add_up(audit):
    sheet = audit("rtp", "lighthouse", "--json").json
    parts, feature = sheet["parts"], sheet["free_spins"]
    base = fraction(parts["rtp_base_wins"]) + fraction(parts["rtp_base_scatter"])
    free = fraction(parts["rtp_free_spins"])
    assert base + free == fraction(sheet["rtp"]) == fraction(sheet["wagers"][0]["rtp"])
    assert sum(fraction(each["contribution"]) for each in sheet["combinations"]) == base
    assert sum(fraction(each["contribution"]) for each in feature["combinations"]) == free
    per_trigger = fraction(feature["mean_length"]) * fraction(feature["mean_win_of_one_spin"])
    assert fraction(sheet["trigger_probability"]) * per_trigger == free
    assert sum(each["combinations"] for each in sheet["base_wins"]) == parts["cycle"]
    won = sum(each["credits"] * each["combinations"] for each in sheet["base_wins"])
    assert Fraction(won, 10 * parts["cycle"]) == base
    assert sheet["variance"] == sheet["wagers"][0]["variance"]


def test_a_pay_can_be_set_to_a_fraction(audit):
    sheet = audit("rtp", "lighthouse", "--set", "pays.BEACON=0,0,5/2,15,100", "--json").json
    assert sheet["changes"] == {"pays.BEACON": [0, 0, "5/2", 15, 100]}
    assert fraction(sheet["difference"]) < 0


@pytest.mark.parametrize(
    ("cap", "claim", "code"), [(500, "96.04", 0), (12, "96.04", 3), (12, "95", 3), (12, "97", 1)]
)
def test_a_claim_is_not_judged_where_the_cap_could_decide_it(audit, cap, claim, code):
    assert audit("rtp", "lighthouse", "--set", f"cap={cap}", "--claimed", claim).code == code


@pytest.mark.slow
def test_the_full_sheet_calls_simulated_only_what_is(audit, monkeypatch):
    monkeypatch.setattr(full_part, "SIMULATED_ROUNDS", 2_000)
    sheet = audit("rtp", "lighthouse", "--full", "--json").json
    assert (sheet["verdict"], sheet["variance"]) == ("pass", sheet["wagers"][0]["variance"])
    assert "simulated" in sheet["rates"]["win"]

    monkeypatch.setattr(counting, "MOST_WORK", 0)
    sheet = audit("rtp", "lighthouse", "--full", "--json").json
    assert (sheet["verdict"], sheet["wagers"][0]["variance"]) == ("insufficient", None)
    assert "simulated" in sheet["variance"]
