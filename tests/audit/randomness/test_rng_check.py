import pytest

from audit.stats.draws.catalog import TESTS
from rng import shoe
from rng.draws import below

pytestmark = pytest.mark.slow

SEEDED = ("rng", "check", "--seed", "c0ffee")
# Faults are planted in this process, so the shuffles must be made here too.
IN_PROCESS = ("--workers", 1)


def test_the_shuffle_passes_alike_on_any_number_of_workers(audit):
    run = audit(*SEEDED, "--shuffles", 1000, "--json", *IN_PROCESS)
    assert (run.code, run.err) == (0, "")
    assert audit(*SEEDED, "--shuffles", 1000, "--json", "--workers", 2) == run

    report = run.json
    assert (report["verdict"], report["seed"], report["shuffles"]) == ("pass", "c0ffee", 1000)
    tests = {test["name"]: test for test in report["tests"]}
    assert len(tests) == 3 * len(TESTS)
    assert all(test["verdict"] == "pass" for test in tests.values() if test["p_values"])
    assert not any(test["findings"] for test in tests.values())
    p_values = [p for test in tests.values() for p in test["p_values"]]
    assert report["level"] == pytest.approx(0.01 / len(p_values))
    overall = tests["card by position (8 decks)"]["measurements"][0]
    assert (overall["sample"], overall["degrees_of_freedom"]) == (1000, 415 * 51)


def test_sattolo_planted_in_production_fails_in_plain_words(audit, monkeypatch):
    monkeypatch.setattr(shoe, "below", lambda n, words: 1 + below(n - 1, words) if n > 1 else 0)
    run = audit(*SEEDED, "--shuffles", 1000, *IN_PROCESS)
    assert run.code == 1
    finding = run.text.split("card by position (1 deck): ")[1].split(" - ")[0]
    assert "2c is first 0.00x as often as it should be" in finding
    assert "FAIL: Bias found at 99% confidence" in run.text


def test_a_shuffle_that_ignores_its_seed_fails_on_few_shuffles(audit, monkeypatch):
    monkeypatch.setattr(shoe, "below", lambda n, words: n // 2)
    run = audit(*SEEDED, "--shuffles", 3, "--json", *IN_PROCESS)
    assert (run.code, run.json["verdict"]) == (1, "fail")
    assert {test["test"] for test in run.json["tests"] if test["findings"]} == {
        "duplicates",
        "duplicate openings",
    }


def test_too_few_shuffles_cannot_be_judged(audit):
    run = audit(*SEEDED, "--shuffles", 10, *IN_PROCESS)
    assert run.code == 3
    assert (
        "INSUFFICIENT: The sample is too small to judge: a pass needs at least 520 shuffles."
        in run.text
    )


def test_a_fresh_seed_is_printed_and_repeats_the_run(audit, home):
    unseeded = ("rng", "check", "--json", *IN_PROCESS, "--shuffles")
    first = audit(*unseeded, 500)
    assert audit(*unseeded, 500, "--seed", first.json["seed"]) == first
    assert audit(*unseeded, 1).json["seed"] != first.json["seed"]
    assert not home.exists()


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *[("--seed", value) for value in ("", "xyz", "abc", "0xab", "ab cd", "ab" * 65)],
        *[("--shuffles", value) for value in ("0", "-5", "many", "1.5", "9" * 30)],
        ("--workers", "0"),
    ],
)
def test_a_bad_option_gets_one_sentence(audit, option, value):
    run = audit("rng", "check", "--json", option, value)
    assert (run.code, run.out) == (2, "")
    assert run.err.startswith(f"audit: {option} must be")
    assert run.err.count("\n") == 1
