"""Commits that fail or go unanswered, full disks, and a server that is restarted."""

import errno
import os
import sqlite3

import pytest
import sqlalchemy as sa

from engine.dealer.dealer import Dealer
from engine.errors import UnavailableError
from engine.store.database import Database
from tests.support.crowd import Crowd, broken_promises
from tests.support.dealing import START, Casino
from tests.support.postgres import on_both_databases, on_postgresql, running_cluster
from tests.support.processes import Child, needs_fork

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def own_cluster():
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture
def crowd(casino):
    crowd = Crowd(casino.game, 8)
    crowd.play(casino.dealer)
    return crowd


def play_until_refused(crowd, dealer, tell=None):
    for _ in range(500):
        try:
            crowd.play(dealer, tell=tell)
        except UnavailableError as refusal:
            return str(refusal)
    return pytest.fail("the dealer never refused")


@on_both_databases
@pytest.mark.parametrize("was_made", [False, True])
def test_a_commit_that_reports_failure(casino, crowd, monkeypatch, was_made):
    def commit(dialect, connection):
        if was_made:
            connection.commit()
        raise dialect.loaded_dbapi.OperationalError("no answer")

    for _ in range(8):
        with monkeypatch.context() as patch:
            patch.setattr(sa.engine.default.DefaultDialect, "do_commit", commit)
            assert "no answer" in play_until_refused(crowd, casino.dealer)
        crowd.play(casino.dealer)
    crowd.finish(casino.dealer)
    assert broken_promises(casino, crowd.heard) == set()


@on_both_databases
def test_a_step_that_was_not_committed_is_not_remembered(casino, monkeypatch):
    def commit(dialect, _connection):
        raise dialect.loaded_dbapi.OperationalError("no answer")

    dealt = casino.awaiting("decline")
    with monkeypatch.context() as patch:
        patch.setattr(sa.engine.default.DefaultDialect, "do_commit", commit)
        with pytest.raises(UnavailableError, match="no answer"):
            casino.act(dealt, "insure")
    casino.finish(casino.act(dealt, "decline"))
    assert casino.records(dealt)[2].action == "decline"
    assert casino.replay(dealt).verdict == "pass"


@needs_fork
@pytest.mark.parametrize("room", [40_000, 150_000, 600_000])
def test_files_that_cannot_grow(casino, crowd, room):
    import resource

    def work(tell):
        with Dealer(casino.home, lambda: START) as dealer:
            limits = resource.getrlimit(resource.RLIMIT_FSIZE)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
            refusals = [play_until_refused(crowd, dealer, tell) for _ in range(3)]
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            assert all("disk" in refusal for refusal in refusals)
            crowd.play(dealer, tell=tell)

    casino.dealer.database.close()
    for exchanges in Child(work).told():
        crowd.hear(exchanges)
    crowd.finish(casino.dealer)
    assert broken_promises(casino, crowd.heard) == set()


def test_sqlite_finds_the_disk_full_in_the_middle_of_a_transaction(casino, crowd):
    def leave_no_room(connection, *_details):
        sqlite3.Connection.execute(connection, "PRAGMA max_page_count = 1")

    sa.event.listen(sa.Pool, "checkout", leave_no_room)
    try:
        assert "disk is full" in play_until_refused(crowd, casino.dealer)
    finally:
        sa.event.remove(sa.Pool, "checkout", leave_no_room)
    casino.dealer.database.close()  # the limit goes with its connection
    crowd.finish(casino.dealer)
    assert broken_promises(casino, crowd.heard) == set()


@on_postgresql
def test_postgresql_reports_a_full_disk_at_the_commit(casino, crowd):
    casino.sql(
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN RAISE disk_full; END $$; "
        "CREATE CONSTRAINT TRIGGER no_room AFTER INSERT ON records INITIALLY DEFERRED "
        "FOR EACH ROW EXECUTE FUNCTION no_room()"
    )
    assert "disk_full" in play_until_refused(crowd, casino.dealer)
    casino.sql("DROP TRIGGER no_room ON records")
    crowd.finish(casino.dealer)
    assert broken_promises(casino, crowd.heard) == set()


def test_nothing_is_dealt_while_the_checkpoint_cannot_be_kept(casino, crowd, monkeypatch):
    def no_room(_handle):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    kept = casino.home.checkpoint.read_bytes()
    casino.now += 1000
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_room)
        for _ in range(2):
            with pytest.raises(UnavailableError, match="No space left"):
                crowd.play(casino.dealer)
    assert casino.home.checkpoint.read_bytes() == kept
    assert not list(casino.home.folder.glob(".draft-*"))
    crowd.finish(casino.dealer)
    assert broken_promises(casino, crowd.heard) == set()


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_postgresql_is_restarted_under_a_running_dealer(own_cluster, home, mode):
    database = own_cluster.new_database()
    # The dealer must overrule this, or an immediate stop loses the last commits.
    own_cluster.run_sql(f"ALTER DATABASE {database} SET synchronous_commit = off")
    casino = Casino(home, database_url=own_cluster.url(database))
    crowd = Crowd(casino.game, 8)

    crowd.play(casino.dealer)
    own_cluster.stop(mode)
    own_cluster.start()
    crowd.play(casino.dealer)

    sa.event.listen(sa.Engine, "commit", stop := lambda _connection: own_cluster.stop(mode))
    try:
        assert "Cannot use the log" in play_until_refused(crowd, casino.dealer)
    finally:
        sa.event.remove(sa.Engine, "commit", stop)
    assert "Cannot use the log" in play_until_refused(crowd, casino.dealer)
    own_cluster.start()
    crowd.finish(casino.dealer)
    assert broken_promises(casino, crowd.heard) == set()


def test_a_server_that_never_syncs_can_be_read_but_not_dealt_from(own_cluster, home):
    casino = Casino(home, database_url=own_cluster.url(own_cluster.new_database()))
    played = casino.play()
    own_cluster.stop("immediate")
    own_cluster.start("fsync=off")
    try:
        with pytest.raises(UnavailableError, match="fsync"):
            casino.open()
        with Database.for_reading(casino.home) as database, database.reading() as log:
            assert log.entries([played.round_id])
    finally:
        own_cluster.stop("immediate")
        own_cluster.start()
