"""The background check, and what the Log page and the metrics say of it."""

import re

import pytest
from msgspec.structs import replace

from audit.service.log_check.checker import FOLLOW_EVERY_MS, SHORTEST_REST_MS, LogChecker
from audit.service.log_check.status import FOLDER, STALE_MS, Noticeboard
from engine.ledger import records
from tests.support.forgery import chained, cover_up, forge_step
from tests.support.postgres import on_both_databases
from tests.support.serving import serving

pytestmark = pytest.mark.slow


class Watched:
    """A log of several checkpoints, which takes the checks several steps."""

    def __init__(self, casino):
        self.casino, self.board = casino, Noticeboard(casino.home)
        self.checker = LogChecker(casino.home, lambda: casino.now, records_a_step=8)
        while (reply := casino.play()).paid <= reply.staked:
            pass
        self.win = reply
        for _ in range(6):
            straddling = casino.open()
            casino.dealer.checkpoint()
            casino.finish(casino.deal(straddling))
        casino.dealer.checkpoint()

    def after(self, milliseconds):
        self.casino.now += milliseconds
        steps = 0
        while self.checker.work():
            assert (steps := steps + 1) < 100
        return self.board.status()

    def shown(self, role="regulator"):
        """The Log page, and the metrics by name."""
        with serving(self.casino) as served, served.http(role) as http:
            page, metrics = http.get("/log").text, http.get("/metrics").text
        self.casino.restart()
        return page, {
            name: float(value) for name, value in re.findall(r"(?m)^(\w+) (\S+)$", metrics)
        }


@pytest.fixture
def watched(casino):
    return Watched(casino)


@on_both_databases
def test_the_page_is_healthy_only_while_the_checks_are_complete_and_running(watched, casino):
    page, metrics = watched.shown()
    assert ("incomplete" in page, metrics["cutcard_log_sound"]) == (True, 0)
    watched.checker.work()
    assert watched.board.status().under_way
    assert watched.board.status().verdict(casino.now) == "insufficient"
    watched.after(0)
    page, metrics = watched.shown()
    assert ("no findings" in page, metrics["cutcard_log_sound"]) == (True, 1)
    assert metrics["cutcard_verified_records"] == watched.board.status().whole.size > 20
    assert metrics["cutcard_whole_check_timestamp_seconds"] == casino.now / 1000
    casino.now += STALE_MS + 1
    page, metrics = watched.shown()
    assert ("Verification has stopped" in page, metrics["cutcard_log_sound"]) == (True, 0)


def scale_the_amounts(casino, reply):
    def scaled(step):
        amounts = {
            name: 10 * getattr(step, name) for name in ("staked", "paid") if hasattr(step, name)
        }
        return replace(step, **amounts)

    for record, _entry in chained(map(scaled, casino.records(reply)), casino.signer("receipt")):
        change = "UPDATE records SET body = :body WHERE round_id = :id AND seq = :seq"
        casino.sql(change, body=records.encode(record), id=reply.round_id, seq=record.seq)


def by_sql(statement):
    return lambda casino, reply: casino.sql(f"{statement} WHERE round_id = :id", id=reply.round_id)


EDITS = {
    "status": by_sql("UPDATE rounds SET status = 'void'"),
    "mode": by_sql("UPDATE rounds SET mode = 'demo'"),
    "row deleted": by_sql("DELETE FROM rounds"),
    "records deleted": by_sql("DELETE FROM records"),
    "amounts scaled": scale_the_amounts,
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("was_verified", [False, True])
def test_an_edit_fails_the_page_and_links_to_its_round(watched, casino, edit, was_verified):
    if was_verified:
        assert watched.after(0).verdict(casino.now) == "pass"
    EDITS[edit](casino, watched.win)
    status = watched.after(SHORTEST_REST_MS)
    assert {each.round_id for each in status.findings} - {None} == {watched.win.round_id}
    page, metrics = watched.shown()
    assert "The log fails verification" in page
    assert f'href="/rounds/{watched.win.round_id}"' in page
    assert (metrics["cutcard_log_sound"], metrics["cutcard_log_findings"] > 0) == (0, True)


def test_an_operator_sees_that_there_are_findings_but_no_round(watched, casino):
    EDITS["mode"](casino, watched.win)
    watched.after(0)
    page, _metrics = watched.shown("operator")
    assert ("fails verification" in page, watched.win.round_id in page) == (True, False)


def test_an_edit_that_is_put_back_stays_on_the_page(watched, casino):
    watched.after(0)
    EDITS["mode"](casino, watched.win)
    watched.after(SHORTEST_REST_MS)
    by_sql("UPDATE rounds SET mode = 'real'")(casino, watched.win)
    for _ in range(2):
        status = watched.after(SHORTEST_REST_MS)
        assert (status.findings, status.lapsed[0].round_id) == ([], watched.win.round_id)
    assert "no longer hold" in watched.shown()[0]


def test_a_rewrite_that_is_signed_again_shows_against_the_tree_verified_before(watched, casino):
    watched.after(0)
    forge_step(casino, watched.win, 0, client_seed_by="operator")
    cover_up(casino)
    status = watched.after(SHORTEST_REST_MS)
    assert (status.whole.verdict, status.verdict(casino.now)) == ("pass", "fail")


def test_a_regulator_starts_a_whole_check(watched, casino):
    watched.after(0)
    EDITS["status"](casino, watched.win)
    assert watched.after(FOLLOW_EVERY_MS).findings == []
    with serving(casino) as served, served.http("regulator") as http:
        assert "has been asked for" in http.post("/log/check", follow_redirects=True).text
        assert watched.after(0).findings
        assert "has been asked for" not in http.get("/log").text


def test_a_damaged_state_is_told_and_stops_neither_the_other_check_nor_dealing(watched, casino):
    casino.home.make(FOLDER).joinpath("newest.sqlite3").write_text("torn" * 100)
    status = watched.after(0)
    assert (status.whole.verdict, status.verdict(casino.now)) == ("pass", "insufficient")
    page, metrics = watched.shown()
    assert ("Verification cannot go on" in page, metrics["cutcard_dealing"]) == (True, 1)
