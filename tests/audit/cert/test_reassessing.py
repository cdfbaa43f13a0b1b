"""`audit cert verify` on an assessment, with and without the submitted files."""

import shutil
from types import SimpleNamespace

import pytest

from audit.cert import statement
from audit.cert.verify import reassess
from engine.home import Home
from tests.audit.cert.reports import forging, results_in, reworded
from tests.audit.cert.submissions import GAME, HANDS, hands, submit
from tests.support.seeded_histories import write

pytestmark = pytest.mark.slow


@pytest.fixture
def made(audit, home, tmp_path):
    """An assessment that fails, since one round was paid wrongly."""
    files, folder, rows = tmp_path / "submitted", tmp_path / "report", hands()
    path = submit(files, game=GAME, histories=[HANDS])
    write(files / "hands.csv", [*rows[1:], rows[0] | {"win": "7.77"}])
    assert audit("cert", "assess", path, "-o", folder, "--workers", 1).code == 1

    def verify(*options):
        return audit("cert", "verify", folder, "--json", "--workers", 1, *options)

    return SimpleNamespace(files=files, folder=folder, home=Home(home), verify=verify)


def test_it_is_genuine_whatever_its_own_verdict(made):
    assert made.verify("--rerun").code == 0
    assert made.verify("--require-pass").code == 1
    (made.folder / "report.html").write_text("PASS")
    assert made.verify().json["changed"] == ["report.html"]


def test_a_rerun_needs_the_very_files_that_were_submitted(made, tmp_path):
    moved = shutil.move(made.files, tmp_path / "elsewhere")
    assert made.verify().code == 0
    missing = made.verify("--rerun")
    assert (missing.code, missing.json["missing"]) == (3, ["hands.csv"])
    assert made.verify("--rerun", "--files", moved).code == 0
    write(moved / "hands.csv", hands())
    changed = made.verify("--rerun", "--files", moved)
    assert (changed.code, changed.json["changed"]) == (1, ["hands.csv"])


def test_a_rerun_finds_a_failure_that_the_issuer_signed_away(made):
    with forging(made.folder, made) as (signed, results):
        for each in (signed["predicate"], results):
            each["verdict"] = "pass"
            next(row for row in each["clauses"] if row["status"] == "fail")["status"] = "pass"
    assert made.verify("--require-pass").code == 0
    assert made.verify("--rerun").code == 1


def test_a_release_that_rewords_still_confirms_every_figure(made, monkeypatch):
    later = reworded(results_in(made.folder))
    monkeypatch.setattr(statement, "fingerprints", lambda _packages: {"audit/new.py": "00"})
    monkeypatch.setattr(reassess, "results", lambda *_: later)
    monkeypatch.setattr(reassess, "exact_results", lambda *_: later["exact"])
    assert made.verify().code == made.verify("--rerun-exact").code == 0
    checks = made.verify("--rerun").json["checks"]
    doubts = [(each["name"], each["verdict"]) for each in checks if each["verdict"] != "pass"]
    assert doubts == [("pages", "insufficient")]


def test_a_system_file_does_not_spoil_a_rerun(made):
    (made.folder / "~$par-sheet.xlsx").write_bytes(b" " * 165)
    run = made.verify("--rerun")
    assert (run.code, run.json["system_files"]) == (0, ["~$par-sheet.xlsx"])


def test_an_assessment_cannot_vouch_for_a_log(made, audit):
    assert audit("play", "mega-jack", "--auto", 1).code == 0
    run = audit("log", "verify", "--report", made.folder)
    assert (run.code, "assessment" in run.err) == (2, True)
