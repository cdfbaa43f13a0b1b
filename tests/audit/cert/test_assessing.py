"""`audit cert assess`: only the supplier's own evidence earns a pass, and no mistake is excused."""

from dataclasses import replace
from hashlib import sha256
from itertools import count
from random import Random

import pytest

from audit.cert.assess.findings import Findings
from audit.stats.judgement import Judgement
from engine.cards import CARD_NAMES
from tests.audit.cert.submissions import DEALS, GAME, HANDS, fair_deals, hands, statuses, submit
from tests.support.seeded_histories import write

pytestmark = pytest.mark.slow

OF_OUTCOMES = ("3.2.2", "3.2.4", "RTS 7A", "58 Pa. Code 810a.5(c)")
OF_THE_RNG = (*OF_OUTCOMES, "RNG samples", "3.2.3", "3.2.5", "N.J.A.C. 13:69E-1.28G(b)3")


@pytest.fixture
def place(tmp_path):
    return tmp_path / "submitted"


@pytest.fixture
def assess(audit, tmp_path):
    numbers = count()

    def run(submission):
        output = tmp_path / f"report-{next(numbers)}"
        result = audit("cert", "assess", submission, "-o", output, "--workers", 1, "--json")
        result.folder = output
        return result

    return run


def test_the_cover_says_who_examined_what(assess, place):
    report = {"reference": "J-1042", "signatory": "Head of testing", "files": ["build.bin"]}
    path = submit(place, report, game=GAME, samples=[DEALS], histories=[HANDS])
    (place / "build.bin").write_bytes(b"\x00\x01")
    run = assess(path)
    assert (run.code, run.json["verdict"]) == (0, "pass")
    assert run.json["conclusion"].startswith("No requirement failed, but")
    found = statuses(run.json)
    assert {found[each] for each in ("Claimed RTP", "RNG samples", "Rounds", "3.2.2")} == {"pass"}
    assert {found[each] for each in ("Deals", "3.2.3", "4.14", "2.8.1(b)")} == {"not tested"}
    cover = (run.folder / "report.html").read_text().partition("Contents")[0]
    for words in ("Example Lab", "Example Studio", "Jacks", "2.1", "J-1042", "Head of testing"):
        assert words in cover
    for name in ("game.toml", "deals.csv", "hands.csv", "build.bin"):
        assert sha256((place / name).read_bytes()).hexdigest() in cover
    assert str(place) not in (run.folder / "results.json").read_text()


def test_a_game_alone_passes_only_the_rows_of_its_math(assess, place):
    run = assess(submit(place, game=GAME))
    assert run.json["verdict"] == "pass"
    assert {statuses(run.json)[each] for each in OF_THE_RNG} == {"not tested"}
    passed = [row["requirement"] for row in run.json["clauses"] if row["status"] == "pass"]
    assert passed
    assert all("RTP" in each or "award" in each or "return" in each for each in passed)


def test_a_sample_alone_passes_no_row_of_the_math(assess, place):
    found = statuses(assess(submit(place, samples=[DEALS])).json)
    assert (found["3.2.2"], found["4.7.1"]) == ("pass", "not tested")


def test_nothing_submitted_is_no_pass(assess, place):
    run = assess(submit(place))
    assert (run.code, {*statuses(run.json).values()}) == (3, {"not tested"})


def test_a_false_claim_fails(assess, place):
    run = assess(submit(place, game=GAME | {"claimed": "99.64"}))
    assert (run.code, statuses(run.json)["Claimed RTP"]) == (1, "fail")


@pytest.mark.parametrize(("win", "code", "status"), [("7.77", 1, "fail"), ("?", 3, "not tested")])
def test_one_wrong_or_unreadable_round_keeps_the_report_from_passing(
    assess, place, win, code, status
):
    path, rows = submit(place, game=GAME, histories=[HANDS]), hands()
    rows[20]["win"] = win
    write(place / "hands.csv", rows)
    run = assess(path)
    assert (run.code, statuses(run.json)["Rounds"]) == (code, status)
    assert [each["line"] for each in run.json["histories"][0]["findings"]] == [22]


def test_a_fair_sample_does_not_excuse_a_biased_one(assess, place):
    path, random = submit(place, samples=[DEALS, DEALS | {"file": "biased.csv"}]), Random(1)
    rows = (random.sample(CARD_NAMES[: 52 - at % 2], 10) for at in range(10_000))
    (place / "biased.csv").write_text("\n".join(map(",".join, rows)))
    run = assess(path)
    assert run.code == 1
    assert {statuses(run.json)[each] for each in ("RNG samples", "3.2.2", "3.2.3")} == {"fail"}


def test_a_sample_too_small_to_judge_is_no_pass(assess, place):
    path = submit(place, game=GAME, samples=[DEALS])
    (place / "deals.csv").write_text("\n".join(fair_deals().splitlines()[:20]))
    run = assess(path)
    assert (run.code, {statuses(run.json)[each] for each in OF_THE_RNG}) == (3, {"not tested"})


def test_a_sample_of_something_else_passes_no_row_of_final_outcomes(assess, place):
    dice, random = {"file": "dice.txt", "kind": "numbers", "range": "1-6"}, Random(2)
    path = submit(place, game=GAME, samples=[dice])
    (place / "dice.txt").write_text("\n".join(str(random.randint(1, 6)) for _ in range(20_000)))
    found = statuses(assess(path).json)
    assert found.pop("RNG samples") == "pass"
    assert {found[each] for each in OF_THE_RNG if each in found} == {"not tested"}


def test_more_files_cannot_turn_a_samples_failure_into_a_pass(assess, place, monkeypatch):
    """The dice are made to fail only just: at 1%, and not at half of that."""
    real = Findings._sample

    def with_one_small_p_value(self, given, *arguments):
        found = real(self, given, *arguments)
        first, *others = (each for each in found.judgement.readings if each.measurements)
        if given.name == "dice.txt":
            planted = replace(first.measurements[0], p_value=0.9 * found.judgement.level)
            first = replace(first, measurements=(planted, *first.measurements[1:]))
        return replace(found, judgement=Judgement((first, *others)))

    monkeypatch.setattr(Findings, "_sample", with_one_small_p_value)
    dice, random = {"file": "dice.txt", "kind": "numbers", "range": "1-6"}, Random(2)
    words = {"file": "bytes.txt", "kind": "numbers", "range": "0-255"}
    alone = submit(place, samples=[dice])
    for name, values in (("dice.txt", range(1, 7)), ("bytes.txt", range(256))):
        (place / name).write_text("\n".join(map(str, random.choices(values, k=20_000))))
    assert assess(alone).code == 1
    padded = assess(submit(place, samples=[dice, words]))
    assert (padded.code, "borderline" in padded.json["conclusion"]) == (3, True)


def test_the_cover_warns_of_what_was_left_out_or_too_short(assess, place):
    path = submit(place, game=GAME, samples=[DEALS | {"skip_lines": "1-3"}], histories=[HANDS])
    warnings = " ".join(assess(path).json["warnings"])
    assert "Part of deals.csv was not examined" in warnings
    assert "Whether the draws in hands.csv were fair was not tested" in warnings


def test_the_cover_warns_of_a_historys_unchecked_total(assess, place):
    path = submit(place, game=GAME, histories=[HANDS])
    with (place / "hands.csv").open("a") as history:
        history.write("Total,,,,900.00,12.00\n")
    warnings = " ".join(assess(path).json["warnings"])
    assert "The check of hands.csv left out 1 line with no round" in warnings


def test_a_labs_clause_does_not_pass_without_each_test_that_it_names(assess, place):
    path = submit(place, {"clauses": "ours.toml"}, samples=[DEALS])
    (place / "ours.toml").write_text(
        '[jurisdictions.house]\nname = "House"\n[[jurisdictions.house.clauses]]\nclause = "H1"\n'
        'requirement = "Both pass."\ncheck = "named_tests"\ntests = ["monobit", "chi-square"]\n'
    )
    assert statuses(assess(path).json)["H1"] == "not tested"


def test_samples_share_one_chance_of_a_false_alarm_and_a_copy_counts_once(assess, place):
    names = ("deals.csv", "copy.csv", "more.csv")
    path = submit(place, samples=[DEALS | {"file": name} for name in names])
    (place / "copy.csv").write_text(fair_deals().replace(",", " "))
    (place / "more.csv").write_text(fair_deals("more"))
    results = assess(path).json
    assert results["level_of_each_file"] == pytest.approx(0.005)
    assert results["repeats"] == [{"file": "copy.csv", "same_as": "deals.csv"}]


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"histories": [HANDS]}, "needs a [game] table"),
        ({"game": {"file": "other.toml"}}, '"other.toml" is not a file'),
        ({"game": GAME | {"claim": "99"}}, "claim"),
        ({"samples": [{"file": "deals.csv"}]}, "kind is missing"),
        ({"samples": [DEALS | {"decs": 2}]}, "decs"),
        ({"samples": [DEALS | {"output": "x.html"}]}, "leave it out"),
        ({"game": GAME, "histories": [HANDS | {"set": "flush=5"}]}, "would change the rules"),
        (
            {"samples": [DEALS | {"confidence": 95}], "report": {"confidence": 99}},
            "give it only once",
        ),
        ({"report": {"jurisdictions": ["atlantis"]}}, "atlantis"),
        ({"report": {"logo": "deals.csv"}}, "PNG, JPEG or SVG"),
    ],
)
def test_a_mistake_in_the_submission_is_named_and_nothing_is_written(assess, place, tables, cause):
    run = assess(submit(place, **tables))
    assert (run.code, cause in run.err, run.folder.exists()) == (2, True, False)
