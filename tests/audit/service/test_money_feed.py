"""The wallet's feed, and the client that follows it."""

import json
from contextlib import contextmanager

import pytest

from audit.service.client import Client, ReceiptError, RefusedError
from engine.catalog.files import load_game
from engine.dealer.custody import append_unsigned
from engine.ledger.notes import read_note, sign_checkpoint
from engine.ledger.records import Rules
from engine.store.database import Database
from tests.audit.service.harness import Middleman, Player, refusal, shared_service
from tests.support.dealing import Casino
from tests.support.postgres import on_both_databases, on_postgresql
from tests.support.serving import serving

pytestmark = pytest.mark.slow
MONTH = 31 * 86_400_000


def client_of(served, url=None):
    return Client(url or served.url, served.tokens["operator"], served.root_key)


@contextmanager
def following(casino):
    with serving(casino) as served:
        casino.dealer.checkpoint()
        yield client_of(served)


def follow(client, cursor=None, **terms):
    movements = []
    while True:
        page = client.money(cursor, **terms)
        movements, cursor = movements + page.movements, page.next
        if not page.more:
            return movements, cursor


@on_both_databases
def test_the_feed_is_the_money_of_every_reply_and_of_every_deadline(casino):
    casino.play(mode="demo", player="guest")
    casino.act(casino.awaiting("double"), "double")
    voided, timed_out = casino.open(), casino.awaiting("stand")
    casino.now += MONTH
    casino.dealer.expire_overdue()
    with serving(casino) as served:
        casino.dealer.checkpoint()
        client = client_of(served)
        movements, cursor = follow(client)
        rounds = [round_id for (round_id,) in casino.sql("SELECT round_id FROM rounds")]
        replied = [money for each in rounds for money in client.resume(each).money]
        assert sorted(each[:3] for each in movements) == sorted(replied)
        for limit in (1, 2, 3, 7):
            assert follow(client, limit=limit) == (movements, cursor)
        assert follow(client, cursor) == ([], cursor)
        middle = movements[3].position
        page = served.http("operator").get("/v1/money", params={"after": middle}).json()
    assert [each._asdict() for each in movements[3:]] == [
        {name: value for name, value in each.items() if name != "seq"} for each in page["movements"]
    ]
    endings = {each.round_id: each for each in movements}
    assert endings[voided.round_id][:3] == (f"{voided.round_id}:1", 0, 100)
    assert (endings[voided.round_id].type, endings[timed_out.round_id].type) == ("void", "close")
    assert {(each.player, each.mode) for each in movements} == {("guest", "demo"), ("p1", "real")}


def test_a_cursor_outlasts_the_service_and_a_change_of_keys(casino, audit):
    casino.play()
    with following(casino) as client:
        first, cursor = follow(client)
        audit("keys", "rotate", "checkpoint")
        assert follow(client, cursor)[0] == []
    casino.restart()
    casino.play()
    with following(casino) as client:
        later, _ = follow(client, cursor)
        assert later
        assert first + later == follow(client)[0]


@on_postgresql
def test_a_commit_that_comes_late_is_not_skipped(casino):
    game = load_game("blackjack-6-deck")
    late = Rules(time=casino.now, digest=game.digest.hex(), document=dict(game.document))
    with serving(casino) as served, Database.for_writing(casino.home) as slow:
        with slow.writing() as log:
            append_unsigned(log, [late])
            Player(served, "p").play()
            casino.dealer.checkpoint()
            _, cursor = follow(client_of(served))
        casino.dealer.checkpoint()
        page = served.http("operator").get("/v1/money", params={"after": cursor}).json()
    assert [json.loads(each)["digest"] for each in page["records"]] == [late.digest]


def test_after_a_restore_a_cursor_goes_on_or_is_told_what_was_lost(casino, audit, tmp_path):
    casino.play()
    frozen = casino.open()
    with following(casino) as client:
        kept, before_the_backup = follow(client)
    audit("log", "backup", "-o", backup := tmp_path / "backup.jsonl")
    casino.restart()
    casino.play()
    with following(casino) as client:
        lost, after_the_backup = follow(client, before_the_backup)
    for file in casino.home.folder.glob("log.sqlite3*"):
        file.unlink()
    assert audit("log", "restore", backup).code == 0
    restored = Casino(casino.home.folder, seed=2)
    new = restored.play()
    with following(restored) as client:
        page = client.money(before_the_backup)
        assert page.frozen == [frozen.round_id]
        assert {each.round_id for each in page.movements} == {new.round_id}
        with pytest.raises(RefusedError, match=f"from position {page.start}") as refused:
            client.money(after_the_backup)
        assert (refused.value.status, refused.value.code) == (409, "log_restored")
        assert client.money(after_the_backup, rewind=True) == page
        assert client.money(page.next, rewind=True).movements == []
    assert kept[-1].position < page.start <= lost[0].position


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with shared_service(tmp_path_factory) as served:
        player = Player(served, "p")
        opened = player.open()
        player.play()
        served.casino.dealer.checkpoint()
        _, served.cursor = follow(client_of(served))
        player.finish(player.deal(opened)), player.play(), player.play()
        served.casino.dealer.checkpoint()
        yield served


def test_a_cursor_that_the_log_never_gave_is_refused(served):
    position, root, origin = served.cursor.split(":")
    for cursor, answer in {
        "-1": (400, "bad_request"),
        "1:2": (400, "bad_request"),
        "99999": (409, "conflict"),
        f"{position}:{'0' * 64}:{origin}": (409, "conflict"),
        f"1:{root}:another/log": (409, "log_restored"),
    }.items():
        assert refusal(served.http("operator").get("/v1/money", params={"after": cursor})) == answer


def test_the_client_catches_a_page_that_is_not_the_logs(served):
    def another(after):
        page = served.http("operator").get("/v1/money", params={"after": after}).json()
        return lambda sent: sent.update(page)

    def repay(page):
        page["records"] = [each.replace('"paid":', '"paid":1') for each in page["records"]]

    def signed_by_the_report_key(page):
        checkpoint = read_note(page["checkpoint"]).checkpoint
        page["checkpoint"] = sign_checkpoint(served.casino.signer("report"), checkpoint)

    position, root, origin = served.cursor.split(":")
    with Middleman(served.url) as middleman:
        client = client_of(served, middleman.url)
        honest = client.money(served.cursor)
        for change, complaint in [
            (repay, "do not match the log's signed checkpoint"),
            (lambda page: page["records"].reverse(), "do not match the log's signed checkpoint"),
            (lambda page: page["records"].pop(), "too short"),
            (lambda page: page["proof"].append(root), "too long"),
            (lambda page: page["openings"].clear(), "malformed"),
            (lambda page: page["openings"][0].update(payload="e30="), "signature is not valid"),
            (signed_by_the_report_key, "not signed by a key"),
            (another(int(position) + 1), "does not continue"),
            (another(int(position) - 1), "does not continue"),
        ]:
            middleman.rewrite("/money", change)
            with pytest.raises(ReceiptError, match=complaint):
                client.money(served.cursor)
        middleman.rewrite("/money", lambda page: page.update(movements=[], next="0", more=True))
        assert client.money(served.cursor) == honest
        page = served.http("operator").get("/v1/money", params={"after": position}).content
        middleman.alter = lambda *_: (200, page)
        with pytest.raises(ReceiptError, match="does not continue"):
            client.money(f"{position}:{'0' * 64}:{origin}")
