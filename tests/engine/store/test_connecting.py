import socket
import sys

import pytest
import sqlalchemy as sa

from audit.cli.output import ExitCode
from engine.home import Home
from engine.store.backends import backend_for
from engine.store.database import Database
from tests.support.crowd import verified
from tests.support.dealing import Casino
from tests.support.postgres import require_psycopg


@pytest.fixture
def refusal(audit, monkeypatch):
    def refuse(url, code):
        monkeypatch.setenv("CUTCARD_DATABASE_URL", url)
        reader, writer = audit("rounds"), audit("keys", "root")
        for run in (reader, writer):
            assert (run.code, run.out, run.err.count("\n")) == (code, "", 1)
            assert run.err.endswith(".\n")
            assert not any(word in run.err for word in ("sesame", ". ", "Internal"))
        return reader.err

    return refuse


@pytest.mark.parametrize(
    "url",
    [
        "sesame",
        "mysql://ali:sesame@/log?host={folder}",
        "postgresql://ali:sesame/log?host={folder}",
        "postgresql://ali:open@sesame@/log?host={folder}",
        "sqlite://",
        "sqlite://ali:sesame@/{folder}/log",
    ],
)
def test_a_wrong_url(refusal, url, tmp_path):
    assert "CUTCARD_DATABASE_URL" in refusal(url.format(folder=tmp_path), ExitCode.BAD_INPUT)


def test_a_port_that_is_no_number(refusal, tmp_path):
    require_psycopg()  # its absence is reported first
    url = f"postgresql://ali:sesame@/log?host={tmp_path}&port=first"
    assert "CUTCARD_DATABASE_URL" in refusal(url, ExitCode.BAD_INPUT)


def test_a_server_that_is_not_there(refusal, tmp_path):
    require_psycopg()
    with socket.socket() as held:  # bound, so that the port is no one else's, but not listening
        held.bind(("127.0.0.1", 0))
        for url in (
            f"postgresql://ali:sesame@127.0.0.1:{held.getsockname()[1]}/log",
            f"postgres://ali@/log?host={tmp_path}&password=sesame",
        ):
            assert "Cannot use the log" in refusal(url, ExitCode.COULD_NOT_RUN)


def test_a_wrong_password_database_or_option(refusal, postgres):
    role = postgres.new_role("another")
    for url, cause in {
        postgres.url("postgres", f"{role}:sesame"): "authentication failed",
        postgres.url("absent"): "does not exist",
        postgres.url("postgres") + "&pasword=sesame": "pasword",
    }.items():
        assert cause in refusal(url, ExitCode.COULD_NOT_RUN)


def test_a_missing_driver(refusal, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "[postgres]" in refusal(f"postgresql:///log?host={tmp_path}", ExitCode.COULD_NOT_RUN)


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["UTF8", "SQL_ASCII"])
def test_an_ordinary_role_deals_in_a_database_that_it_owns(postgres, home, encoding):
    role = postgres.new_role("open@sesame")
    database = postgres.new_database(f"OWNER {role} TEMPLATE template0 ENCODING {encoding}")
    casino = Casino(home, database_url=postgres.url(database, f"{role}:open%40sesame"))
    with casino.dealer.database:
        assert casino.replay(casino.play(player="Zoë")).verdict == "pass"
        assert verified(casino).verdict == "pass"


@pytest.mark.parametrize(("default", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_postgresql_commits_wait_for_the_disk_whatever_the_default(postgres, home, default, used):
    url = postgres.url("postgres") + f"&options=-csynchronous_commit%3D{default}"
    query = "SELECT setting, source FROM pg_settings WHERE name = 'synchronous_commit'"
    with (
        Database(backend_for(Home(home, url), writable=True)) as database,
        database.transaction(write=True) as connection,
    ):
        # A setting of its own outlasts any reload of the server's.
        assert connection.execute(sa.text(query)).one() == (used, "session")


def test_sqlite_commits_wait_for_the_disk(tmp_path):
    engine = backend_for(Home(tmp_path), writable=True).engine
    with engine.connect() as connection:
        assert connection.scalar(sa.text("PRAGMA journal_mode")) == "wal"
        assert connection.scalar(sa.text("PRAGMA synchronous")) == 3  # EXTRA
    engine.dispose()
