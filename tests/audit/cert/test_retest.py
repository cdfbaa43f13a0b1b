"""A failed statistical row gets one retest, and no more."""

from dataclasses import replace

import pytest

from audit.cert.clauses.rows import judge, verdict_of
from audit.cert.evidence import gather
from audit.cert.issue.pages import report_document
from audit.cert.issue.results import results
from audit.cert.statement import Software
from audit.render.html import document_html
from audit.render.model import Marked, Table
from tests.audit.cert.reports import SMALL, forgetting

pytestmark = pytest.mark.slow


@pytest.fixture
def judged(good, monkeypatch):
    """The good report's readings, with one p-value replaced in each run."""

    def run(*p_values):
        waiting, asked = list(p_values), []

        def shuffles(seed, _decks, count, *_more):
            asked.append((seed, count))
            readings = [*good.evidence.rng_runs[0].result]
            at = [each.test for each in readings].index("card by position")
            planted = replace(readings[at].measurements[0], p_value=waiting.pop(0))
            readings[at] = replace(readings[at], measurements=(planted,))
            return readings

        monkeypatch.setattr(gather, "measure_draws", shuffles)
        monkeypatch.setattr(gather, "measure_bits", lambda *_: [])
        found = forgetting(good.evidence)
        found.rng_runs, found.run_engine = [], lambda: None
        rows = judge(found)
        assert not waiting
        return found, rows, asked

    return run


@pytest.mark.parametrize(
    ("p_values", "verdict"),
    [
        ([0.5], "pass"),
        ([1e-7, 0.5], "pass"),
        ([1e-7, 1e-7], "fail"),
        ([1e-10, 0.5], "fail"),
        ([float("nan"), 0.5], "fail"),
    ],
)
def test_a_retest_excuses_only_what_chance_could_do(judged, p_values, verdict):
    found, rows, _asked = judged(*p_values)
    assert verdict_of(rows) == results(found, rows)["verdict"] == verdict


def test_the_retest_is_larger_and_fresh_and_both_results_are_shown(judged):
    found, rows, ((seed, size), (new_seed, new_size)) = judged(1e-7, 0.5)
    assert (size, new_size) == (SMALL.shuffles, 3 * SMALL.shuffles)
    assert seed != new_seed
    figures = results(found, rows)
    assert [run["verdict"] for run in figures["rng"]] == ["fail", "pass"]
    assert [run["status"] for run in figures["clauses"][1]["runs"]] == ["fail", "pass"]
    html = document_html(report_document(found, rows, Software.running()))
    for words in ("The generator was retested", "pass on retest", "FAIL: This sample failed"):
        assert words in html


def test_a_run_that_only_one_requirement_fails_is_a_failure_everywhere(judged):
    found, rows, _asked = judged(3e-4, 0.5)
    figures, pennsylvania = results(found, rows), "Pennsylvania, 58 Pa. Code 810a.5(c)"
    first, retest = figures["rng"]
    assert [each["name"] for each in first["criteria"] if each["verdict"] != "pass"] == [
        pennsylvania
    ]
    assert (first["verdict"], retest["verdict"], figures["verdict"]) == ("fail", "pass", "pass")
    assert [each["test"] for each in first["tests"] if each["findings"]] == ["card by position"]
    called_by = f"{pennsylvania}, at 95% confidence"
    assert figures["retests"] == [{"of": "the generator", "called_for_by": [called_by]}]
    assert [run["run"] for run in figures["clauses"][1]["runs"]] == ["failed first test", "retest"]

    sections = report_document(found, rows, Software.running()).sections
    assert called_by in dict(sections[1].blocks[0].pairs)["Retests"]
    of_first = [
        block for it in sections if it.title.startswith("First test") for block in it.blocks
    ]
    banners = [each.text for each in of_first if isinstance(each, Marked)]
    assert banners == [f"FAIL: This sample failed {called_by}."] * 2
    tables = [each for each in of_first if isinstance(each, Table) and "Verdict" in each.columns]
    failing = [row[0] for each in tables for row in each.rows if row[-1].text == "fail"]
    assert failing == ["card by position"]


def test_the_engine_is_retested_too(good):
    (sound,) = good.evidence.engine_runs
    unlucky = [replace(each, rtp_p_value=1e-7) for each in sound.result.wagers]
    waiting = [replace(sound, result=replace(sound.result, wagers=unlucky)), sound]
    found = forgetting(good.evidence)
    found.engine_runs, found.run_rng = [], lambda: None
    found.run_engine = lambda: found.engine_runs.append(waiting.pop(0))
    row = judge(found)[0]
    assert ([each.status for each in row.answers], row.status) == (["fail", "pass"], "pass")
