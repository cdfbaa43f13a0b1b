"""Frozen writers, readers that take locks, poolers and lists of hosts."""

from contextlib import ExitStack, contextmanager
from hashlib import sha256
from urllib.parse import quote

import pytest
import sqlalchemy as sa

from audit.service.auth.store import Access
from engine.dealer.dealer import Dealer
from engine.dealer.sequencer import publish_checkpoint
from engine.errors import UnavailableError
from engine.store import postgresql
from engine.store.database import Database
from engine.store.postgresql_url import read_url
from engine.store.tree import StoredTree
from tests.support.crowd import verified
from tests.support.dealing import Casino
from tests.support.postgres import on_postgresql

READABLE = "alembic_version, records, outbox, leaves, tree_nodes, checkpoints, rounds"


@contextmanager
def connected(url):
    import psycopg

    with psycopg.connect(url) as connection:
        yield connection


@on_postgresql
def test_a_dealer_frozen_in_the_sequencer_stops_no_other(casino, monkeypatch):
    drain = StoredTree.drain_outbox

    def freeze(tree):
        monkeypatch.undo()
        drain(tree)
        casino.play()
        casino.dealer.checkpoint()

    casino.play()
    with Database.for_writing(casino.home) as frozen:
        monkeypatch.setattr(postgresql, "_SILENT_SECONDS", 1)
        monkeypatch.setattr(StoredTree, "drain_outbox", freeze)
        with pytest.raises(UnavailableError, match="safe to try again"):
            publish_checkpoint(frozen, casino.home)
        assert casino.sql("SELECT count(*) FROM outbox") == [(0,)]
        assert publish_checkpoint(frozen, casino.home) == casino.dealer.checkpoint()
    assert verified(casino).verdict == "pass"


@on_postgresql
def test_no_statement_is_pipelined_since_no_timeout_would_end_it(casino, monkeypatch):
    monkeypatch.setattr("psycopg.Cursor.executemany", None)
    casino.dealer.ask_all([casino.open_request() for _ in range(3)])
    casino.play()
    casino.dealer.checkpoint()
    assert verified(casino).verdict == "pass"


@on_postgresql
def test_the_read_only_role_holds_no_lock_that_dealing_needs(casino, postgres, monkeypatch):
    monkeypatch.setattr(postgresql, "_WAIT_SECONDS", 1)
    Access(casino.home).close()
    opened = casino.open()
    role, database = postgres.new_role("sesame"), sa.make_url(casino.url).database
    postgres.run_sql(f"GRANT SELECT ON {READABLE} TO {role}", database)
    names = ("cutcard/log", "cutcard/sequencer", "cutcard/access", opened.round_id)
    of_the_first_release = [int.from_bytes(sha256(each.encode()).digest()[:7]) for each in names]
    with connected(postgres.url(database, f"{role}:sesame")) as reader:
        for key in (*of_the_first_release, postgresql._MAKING_TABLES):
            reader.execute("SELECT pg_advisory_lock(%s)", [key])
        reader.execute(f"LOCK TABLE {READABLE} IN ACCESS SHARE MODE")
        casino.restart()
        assert casino.finish(casino.deal(opened)).status == "closed"
        casino.dealer.checkpoint()
        with Access(casino.home) as access:
            access.revoke(access.create("regulator", None, casino.now)[0].id, casino.now)
        with casino.dealer.database.writing(alone=True):
            pass
    assert verified(casino).verdict == "pass"


@on_postgresql
@pytest.mark.parametrize(("alone", "name", "waits"), [(0, "a", 1), (0, "b", 0), (1, "b", 1)])
def test_a_writer_waits_for_its_own_names_only(casino, monkeypatch, alone, name, waits):
    monkeypatch.setattr(postgresql, "_WAIT_SECONDS", 0.1)
    database = casino.dealer.database
    with database.writing() as first, ExitStack() as expecting:
        first.lock(["a"])
        if waits:
            expecting.enter_context(pytest.raises(UnavailableError, match="lock timeout"))
        with database.writing(alone=alone) as second:
            second.lock([name])
    assert casino.sql("SELECT round_id FROM sealed_seeds WHERE round_id LIKE 'lock/%'") == []


@on_postgresql
def test_nothing_is_left_in_the_session_for_a_poolers_next_client(casino):
    for _ in range(10):
        casino.play()
    own_settings = "pg_settings WHERE source = 'session' AND NOT starts_with(name, 'transaction')"
    with casino.dealer.database._backend.engine.connect() as connection:
        for left in (own_settings, "pg_prepared_statements"):
            assert connection.exec_driver_sql(f"SELECT name FROM {left}").all() == []


@on_postgresql
def test_a_connection_that_leads_to_another_session_is_checked_again(casino, monkeypatch):
    casino.play()
    checks = []
    monkeypatch.setattr(Dealer, "_refuse_if_last_step_is_lost", lambda *_: checks.append(1))
    casino.open()
    assert not checks
    moved = postgresql._PREPARE_TO_WRITE.replace("pg_backend_pid()", "0")
    monkeypatch.setattr(postgresql, "_PREPARE_TO_WRITE", moved)
    casino.open()
    assert checks


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://keeper@{gone}:5432,{here}:5432/{database}",
        "postgres://keeper@{here}:5432,{gone}:5433/{database}?target_session_attrs=read-write",
        "postgresql://keeper@/{database}?host={gone},{here}&port=5432",
        "postgresql://keeper@/{database}?host={gone}:5432&host={here}:5432",
        "postgresql+psycopg://keeper@{here}:5432/{database}",
    ],
)
def test_a_list_of_hosts_leads_to_the_one_that_answers(postgres, home, tmp_path, form):
    here, gone = (quote(str(folder), safe="") for folder in (postgres.folder, tmp_path))
    url = form.format(here=here, gone=gone, database=postgres.new_database())
    casino = Casino(home, database_url=url)
    with casino.dealer.database:
        assert casino.replay(casino.play()).verdict == "pass"


def test_a_list_of_hosts_is_read_as_libpq_reads_it_and_named_without_the_password():
    address = read_url("postgresql://ali:open%40sesame@a,[::1]:6,b:7/log?sslmode=require")
    assert address.name == "postgresql://ali:***@a,[::1]:6,b:7/log"
    assert address.servers == {"host": "a,::1,b", "port": ",6,7", "target_session_attrs": "primary"}
    assert (address.url.password, address.url.query) == ("open@sesame", {"sslmode": "require"})
