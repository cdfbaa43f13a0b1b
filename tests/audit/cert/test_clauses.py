"""The clause table: its limits on RTP and top awards, what each row covers, and a lab's own."""

import re
import shutil
from collections import Counter
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

from audit.cert.clauses.of_the_math import OF_THE_MATH, rtp, top_award
from audit.cert.clauses.requirements import Clause, ClauseTable, requirements
from audit.cert.clauses.status import within_scope
from audit.rtp.contract import TopAward
from audit.rtp.variant import Variant
from engine.catalog.files import game_from_text, load_game
from engine.errors import InputError
from engine.games.families import newest_families
from tests.audit.cert.reports import CLAUSES, clause, forging, issue, results_in
from tests.support.games import game_with

ROOT = Path(__file__).parents[3]
PASS, FAIL, OPEN, NO = "pass", "fail", "not tested", "not applicable"
PLACES = ("gli-19", "pennsylvania", "new-jersey", "nevada", "illinois", "malta")

LABS = """
[jurisdictions.atlantis]
name = "Atlantis"

[[jurisdictions.atlantis.clauses]]
clause = "7.1"
requirement = "The RTP is at least 99.6%."
check = "rtp"
at_least = 99.6
covers = ["machine"]
"""


def math_with(*rtps, **more):
    by_basis = {f"at {at} coins": Fraction(each) for at, each in enumerate(rtps, 1)}
    return SimpleNamespace(strategy=None, most_lost_to_cap=0, every_rtp=lambda: by_basis, **more)


@pytest.mark.parametrize(
    ("family", "rtps", "statuses"),
    [
        ("video-poker", ["0.717"], [FAIL] * 6),
        ("video-poker", ["0.75", "0.99"], [PASS, FAIL, FAIL, PASS, FAIL, FAIL]),
        ("video-poker", ["0.749999999999", "0.99"], [FAIL] * 6),
        ("slot", ["0.83"], [PASS, FAIL, PASS, PASS, PASS, FAIL]),
        ("slot", ["0.85"], [PASS] * 6),
        ("slot", ["1"], [PASS, FAIL, PASS, PASS, PASS, PASS]),
        ("video-poker", ["0.98", "1.000000001"], [PASS, FAIL, PASS, PASS, FAIL, PASS]),
        ("blackjack", ["0.78", "1.01"], [PASS, NO, NO, PASS, NO, FAIL]),
        ("keno", ["0.78"], [PASS, OPEN, OPEN, PASS, OPEN, FAIL]),
    ],
)
def test_each_limit_on_rtp_is_exact_and_binds_only_the_games_it_covers(family, rtps, statuses):
    found = [
        within_scope(rtp(load_game("keno"), math_with(*rtps), each), each, family).status
        for place in PLACES
        for each in requirements().jurisdictions[place].clauses
        if each.check == "rtp"
    ]
    assert found == statuses


def test_every_family_is_of_one_kind():
    kinds = requirements().kinds
    listed = Counter(each for kind in ("machine", "table", "lottery") for each in kinds[kind])
    assert listed == dict.fromkeys(newest_families(), 1)
    assert {name for each in CLAUSES for name in each.covers + each.may_cover} == kinds.keys() - {
        "table"
    }


@pytest.mark.parametrize(
    ("cap", "limit", "status"),
    [
        (500, {"at_least": 96}, PASS),
        (5, {"at_least": 85}, OPEN),
        (5, {"at_least": 97}, FAIL),
        (5, {"below": 96}, OPEN),
        (500, {"below": 96}, FAIL),
    ],
)
def test_an_rtp_that_the_cap_may_take_across_a_limit_is_not_judged(cap, limit, status):
    game = game_with("lighthouse", cap=cap)
    assert rtp(game, Variant(game).analyse(), Clause.model_construct(**limit)).status == status


@pytest.mark.parametrize(
    ("least", "most", "status"),
    [(10**8, 10**8, PASS), (10**8 + 1, 10**8 + 1, "deviation"), (10**8 + 1, 10**8, OPEN)],
)
def test_the_top_award_must_come_often_enough_at_every_wager(least, most, status):
    awards = [
        TopAward("At 5 coins", "the pay", Fraction(1, 9), Fraction(1, 9)),
        TopAward("At 1 coin", "the pay", Fraction(1, least), Fraction(1, most)),
    ]
    math = SimpleNamespace(top_awards=lambda: awards)
    answer = top_award(load_game("keno"), math, clause("top_award"))
    assert (answer.status, "At 1 coin" in answer.evidence) == (status, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "wagers", "chance"),
    [
        ("mega-jack", 5, pytest.approx(1 / 40_390.55)),
        ("roulette", None, None),
        # 2 * 24 * 96 of 312 * 311 deals, less those on which the dealer has one too.
        ("blackjack-6-deck", 1, Fraction(4608, 97032) * (1 - Fraction(4370, 95790))),
    ],
)
def test_the_chance_of_a_top_award(game, wagers, chance):
    math = Variant(load_game(game)).analyse()
    awards = math.top_awards()
    assert len(awards) == (wagers or len(math.wagers))
    assert all(0 < each.least_chance == each.most_chance for each in awards)
    assert chance is None or awards[-1].least_chance == chance


@pytest.mark.parametrize(
    ("pays", "chance"),
    [
        ('pays = "lines"\nlines = [[0, 0, 0], [1, 1, 1]]', Fraction(15, 125)),
        ('pays = "ways"', Fraction(27, 125)),
    ],
)
def test_the_bounds_on_a_slots_top_award_hold_its_chance(pays, chance):
    # Two stops of five put an A on a row, and three put one in the window.
    strip = '["A", "A", "B", "C", "C"]'
    text = (
        f'id = "s"\nname = "S"\nfamily = "slot"\n[rules]\nrows = 2\nbet = 2\n{pays}\n'
        f"[reels]\nbase = [{strip}, {strip}, {strip}]\n[pays]\nA = [0, 0, 9]\nB = [0, 0, 2]\n"
    )
    (award,) = Variant(game_from_text(text, "")).analyse().top_awards()
    assert Fraction(8, 125) == award.least_chance < chance < award.most_chance


def test_an_incomplete_game_passes_no_clause_on_its_math():
    game = SimpleNamespace(omissions=["Five Aces"])
    assert {check(game, None, clause(name)).status for name, check in OF_THE_MATH.items()} == {OPEN}


def test_the_table_holds_no_guess_and_no_command():
    text = (ROOT / "audit/cert/clauses/clauses.toml").read_text().partition("deviations = ")[2]
    assert not re.search(r"perhaps|probably|`|--[a-z]", text)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("at_least", "at_lest", "Clause 1 of jurisdictions.atlantis: Unknown key"),
        ("at_least = 99.6", "", "needs at_least or at_most or below"),
        ("99.6\n", "0.996\n", "at_least must be a percentage"),
        ("99.6\n", "99.6\nbelow = 90\n", "no game could pass"),
        ("99.6\n", "99.6\none_in = 5\n", "one_in has no effect"),
        ("99.6\n", "99.6\ncutcard_deviates = true\n", "Unknown key"),
        ('"rtp"', '"pass"', "check must be"),
        ('"machine"', '"slots"', "did you mean slot?"),
        ("atlantis", "malta", "id of a built-in jurisdiction"),
        ("atlantis", "Atlantis", "cannot be a jurisdiction's id"),
        ('name = "Atlantis"', "", "name is missing"),
        ("]]", "]", "not a TOML file"),
    ],
)
def test_a_mistake_in_a_labs_clauses_is_named(old, new, message):
    with pytest.raises(InputError, match=f"^lab.toml: .*{re.escape(message)}"):
        ClauseTable.of(LABS.replace(old, new), "lab.toml")


def test_a_labs_jurisdictions_are_included_unless_some_are_named(tmp_path):
    (file := tmp_path / "lab.toml").write_text(LABS + LABS.replace("atlantis", "mu"), "utf-8-sig")
    assert ClauseTable.load(["NJ"], file).ids == ("new-jersey", "atlantis", "mu")
    assert ClauseTable.load(["mu"], file).ids == ("mu",)
    assert ClauseTable.load([], file).ids[-3:] == ("malta", "atlantis", "mu")


@pytest.mark.slow
def test_a_labs_clauses_are_signed_and_rerun(tmp_path, audit):
    (file := tmp_path / "lab.toml").write_text(LABS)
    issued = issue("mega-jack", tmp_path, "--clauses", file, "--jurisdiction", "atlantis")
    row = results_in(issued.folder)["clauses"][-1]
    assert (issued.code, row["clause"], row["status"]) == (1, "7.1", FAIL)
    assert "Atlantis" in (issued.folder / "report.html").read_text()
    check = ("cert", "verify", issued.folder, "--key", issued.key, "--rerun-exact")
    assert audit(*check).code == 0
    with forging(issued.folder, issued):
        (issued.folder / "clauses.toml").write_text(LABS.replace("= 99.6", "= 95"))
    assert audit(*check).code == 1


@pytest.mark.slow
def test_a_report_of_the_first_edition_is_rerun_by_that_edition(audit, good, tmp_path):
    stored = ROOT / "tests/released/0.1.0"
    check = ("cert", "verify", "--rerun-exact", "--key")
    assert audit(*check, stored / "root.pub", stored / "report").code == 0
    with forging(folder := shutil.copytree(good.folder, tmp_path / "copy"), good) as (signed, _):
        signed["predicate"]["clause_edition"] = 1
    assert audit(*check, good.key, folder).code == 1
