"""SQLite's write-ahead log is emptied, and only while no one can write."""

import sqlite3
from contextlib import closing

import pytest

from engine.errors import UnavailableError
from engine.home import Home
from engine.store import sqlite
from engine.store.database import Database

LIMIT = 2**18
ROW = bytes(2**15)


@pytest.fixture
def writers(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "WAL_BYTES", LIMIT)
    monkeypatch.setattr(sqlite, "_SHORT_READ_SECONDS", 0)
    with Database.for_writing(Home(tmp_path)) as one, Database.for_writing(Home(tmp_path)) as other:
        yield one, other


def write(writers, rows):
    for number in range(rows):
        with writers[number % 2].writing() as log:
            log.keep_seeds({f"{rows}-{number}": ROW})


def wal_size(folder):
    return (folder / "log.sqlite3-wal").stat().st_size


def count(connection):
    return connection.execute("SELECT count(*) FROM sealed_seeds").fetchone()[0]


def test_it_grows_under_a_reader_and_shrinks_afterwards(writers, tmp_path):
    with closing(sqlite3.connect(writers[0].name, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        assert count(reader) == 0
        write(writers, 30)
        assert wal_size(tmp_path) > 3 * LIMIT
        assert count(reader) == 0
        reader.execute("ROLLBACK")
        write(writers, 31)
        assert wal_size(tmp_path) < 2 * LIMIT
        assert count(reader) == 61


def test_short_reads_that_overlap_do_not_keep_it_growing(writers, tmp_path, monkeypatch):
    with closing(sqlite3.connect(writers[0].name, isolation_level=None)) as reader:

        def read_again(_seconds=None):
            reader.rollback()
            reader.execute("BEGIN")
            count(reader)

        monkeypatch.setattr(sqlite.time, "sleep", read_again)
        for number in range(30):
            with writers[0].writing() as log:
                log.keep_seeds({str(number): ROW})
                read_again()
        assert wal_size(tmp_path) < 2 * LIMIT


def test_no_one_can_write_during_a_checkpoint(writers, monkeypatch):
    name, could_write = writers[0].name, []

    def watched(connection, statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(name, timeout=0, isolation_level=None)) as rival:
                try:
                    could_write.append(bool(rival.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)
        return sqlite3.Connection.execute(connection, statement)

    monkeypatch.setattr(sqlite._Connection, "execute", watched)
    write(writers, 30)
    assert set(could_write) == {False}
    with writers[0].transaction(write=True) as connection:
        assert connection.exec_driver_sql("PRAGMA wal_autocheckpoint").scalar() == 0


def test_a_failed_checkpoint_refuses_the_write_and_frees_the_lock(writers, monkeypatch):
    def full(connection, statement):
        if "wal_checkpoint" in statement:
            raise sqlite3.OperationalError("database or disk is full")
        return sqlite3.Connection.execute(connection, statement)

    with monkeypatch.context() as patch:
        patch.setattr(sqlite._Connection, "execute", full)
        with pytest.raises(UnavailableError, match="disk is full"):
            write(writers, 30)
    write(writers, 2)
