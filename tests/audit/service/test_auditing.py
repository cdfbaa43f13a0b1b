"""What a regulator and the public fetch: searches, proofs, rules and analyses."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from audit.render.figures import timestamp
from audit.service import analysis_pool
from audit.service.errors import RateLimitError
from engine.errors import UnavailableError
from engine.ledger.merkle import check_consistency, check_inclusion, leaf_hash
from engine.ledger.notes import read_note
from tests.audit.service import jobs
from tests.audit.service.harness import Player, quick_analyses, refusal, shared_service, wait_for
from tests.support.serving import serving


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with shared_service(tmp_path_factory) as served:
        yield served


def test_paging_meets_each_round_once_though_times_are_equal(served):
    casino, http, played = served.casino, served.http("regulator"), []
    for _ in range(3):
        casino.now += 1
        played += [(-casino.now, casino.play(player="paged").round_id) for _ in range(3)]
    query, found = {"player": "paged", "limit": 2}, []
    while True:
        page = http.get("/v1/rounds", params=query).json()
        found += [each["round_id"] for each in page["rounds"]]
        assert page["matching"] == 9
        if not page["next"]:
            break
        query["after"] = page["next"]
    assert found == [round_id for _time, round_id in sorted(played)]

    def matching(**terms):
        return http.get("/v1/rounds", params={"player": "paged", **terms}).json()["matching"]

    assert matching(since=timestamp(casino.now - 1), before=timestamp(casino.now)) == 3
    assert matching(since="0001-01-01T00:00:00+23:00", before="9999-12-31T23:59:59-23:00") == 9
    assert matching(mode="demo") == matching(game="mega-jack") == matching(status="open") == 0


@pytest.mark.parametrize(
    "query",
    [
        "plaeyr=a",
        "player=%00",
        "since=2027-01-15T00:00",
        "since=2027",
        "after=1",
        f"limit={10**30}",
    ],
)
def test_a_search_that_is_not_understood_is_refused(served, query):
    assert refusal(served.http("regulator").get(f"/v1/rounds?{query}")) == (400, "bad_request")


def test_proofs_verify_against_the_signed_checkpoint(served):
    casino, http = served.casino, served.http("regulator")
    old = read_note(casino.dealer.checkpoint()).checkpoint
    reply = casino.play()
    note = read_note(casino.dealer.checkpoint())
    new = note.checkpoint
    assert served.http().get("/v1/checkpoint").json()["checkpoint"] == note.text

    update = http.get(f"/v1/proofs/consistency?since={old.size}").json()
    check_consistency(
        old.size, old.root, new.size, new.root, [*map(bytes.fromhex, update["proof"])]
    )
    proven = http.get(f"/v1/proofs/inclusion?index={new.size - 1}").json()
    leaf, proof = leaf_hash(reply.entries[-1].body), [*map(bytes.fromhex, proven["proof"])]
    check_inclusion(leaf, new.size - 1, new.size, proof, new.root)
    assert proven["record"].encode() == reply.entries[-1].body
    assert update["checkpoint"] == proven["checkpoint"] == note.text
    assert refusal(http.get(f"/v1/proofs/inclusion?index={new.size}")) == (404, "not_found")
    assert refusal(http.get(f"/v1/proofs/inclusion?index={2**64}")) == (400, "bad_request")


def test_a_bundle_is_made_though_the_round_moves_on_after_its_checkpoint(served, monkeypatch):
    casino, queue = served.casino, served.service.dealer_queue
    dealt = casino.awaiting("stand")
    checkpoint = queue.checkpoint

    async def checkpoint_then_play():
        await checkpoint()
        casino.act(dealt, "stand")

    monkeypatch.setattr(queue, "checkpoint", checkpoint_then_play)
    assert served.http("regulator").get(f"/v1/rounds/{dealt.round_id}/bundle").status_code == 200


@pytest.mark.slow
def test_the_api_says_what_the_commands_say(served, audit, monkeypatch):
    monkeypatch.setenv("CUTCARD_HOME", str(served.casino.home.folder))
    http, round_id = served.http("regulator"), served.casino.play().round_id
    replayed = http.get(f"/v1/rounds/{round_id[:12].upper()}").json()
    assert replayed == audit("replay", round_id, "--json").json
    assert http.get("/v1/keys").json()["root_key"] == audit("keys", "root").out.strip()
    with quick_analyses():
        rtp = http.get("/v1/games/blackjack-classic/rtp").json()
        ends = {"since": "0001-01-01T00:00:00+23:00", "before": "9999-12-31T23:59:59-23:00"}
        monitored = http.get("/v1/monitor", params={**ends, "by": "day"})
        assert http.get("/v1/monitor?game=none").status_code < 500
    assert rtp == audit("rtp", "blackjack-classic", "--json").json
    assert monitored.json()["verdict"] in ("pass", "insufficient", "fail")


def test_dealing_goes_on_during_an_analysis(served, monkeypatch):
    monkeypatch.setattr(analysis_pool, "monitoring", jobs.wait_for_release)
    folder = served.casino.home.folder
    with ThreadPoolExecutor(1) as thread:
        asked = thread.submit(served.http("regulator").get, "/v1/monitor")
        try:
            wait_for(lambda: (folder / "started").exists() or asked.done())
            assert Player(served, "meanwhile").play()["status"] == "closed"
            assert not asked.done()
        finally:
            (folder / "released").touch()
    assert asked.result().json()["pid"] != os.getpid()


def test_identical_analyses_share_one_job_which_outlasts_a_caller_who_leaves(served, monkeypatch):
    service, jobs_run = served.service, []
    same, other = (
        analysis_pool.MonitorQuestion("mega-jack"),
        analysis_pool.MonitorQuestion("mega-jack", "demo"),
    )

    async def run(_pool, _job, _home, question):
        jobs_run.append(question)
        for _ in range(5):
            await asyncio.sleep(0)
        return question

    async def ask():
        leaver, *rest = (
            asyncio.create_task(service.monitoring(it)) for it in [same] * 20 + [other]
        )
        await asyncio.sleep(0)
        leaver.cancel()
        assert await asyncio.gather(*rest) == [same] * 19 + [other]
        assert jobs_run == [same, other]
        await service.monitoring(same)  # the log may have grown since

    monkeypatch.setattr(analysis_pool.AnalysisPool, "run", run)
    asyncio.run(ask())
    assert jobs_run == [same, other, same]


@pytest.mark.slow
def test_a_shutdown_cuts_an_analysis_short_in_words(casino, monkeypatch):
    monkeypatch.setattr(analysis_pool, "monitoring", jobs.wait_for_release)
    monkeypatch.setattr("audit.service.web_server._GRACE_SECONDS", 0.01)
    with ThreadPoolExecutor(1) as thread, serving(casino) as served:
        asked = thread.submit(served.http("regulator").get, "/v1/monitor")
        wait_for(lambda: (casino.home.folder / "started").exists() or asked.done())
    assert refusal(asked.result()) == (503, "unavailable")


@pytest.mark.slow
def test_the_analyst_limits_its_queue_and_outlives_a_crash(monkeypatch):
    monkeypatch.setattr(analysis_pool, "_MOST_JOBS", 1)
    worker = analysis_pool.AnalysisPool()

    async def crash_then_work():
        crashing = worker.run(os._exit, 1), worker.run(abs, -1)
        errors = await asyncio.gather(*crashing, return_exceptions=True)
        return *map(type, errors), await worker.run(abs, -2)

    try:
        assert asyncio.run(crash_then_work()) == (UnavailableError, RateLimitError, 2)
    finally:
        worker.close()
