"""SQLite in WAL mode: one writer at a time, and readers that never wait."""

import os
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from engine.errors import UnavailableError

_WAIT_SECONDS = 30
_SHORT_READ_SECONDS, _PAUSES_FOR_READS = 0.025, 4
WAL_BYTES = 64 * 2**20  # past this, the write-ahead log is copied into the database and emptied


class _Connection(sqlite3.Connection):
    # Only for one that takes no locks: the file's inode, size and time before it was opened.
    unlocked_since: tuple[int, int, int] | None = None


class Sqlite:
    """The `Backend` for an SQLite file."""

    def __init__(self, path: Path, writable: bool) -> None:
        self.name, self._path = str(path), path.resolve()
        self._wal = self._path.with_name(f"{self._path.name}-wal")
        self._wal_due_at = WAL_BYTES
        self._file_written: os.stat_result | None = None
        self.engine = sa.create_engine(
            "sqlite://",
            creator=self._connect_to_write if writable else self._connect_to_read,
            poolclass=sa.QueuePool,
            hide_parameters=True,
        )
        sa.event.listen(self.engine, "checkin", _discard_if_unlocked)

    def exists(self) -> bool:
        return self._path.exists()

    def begin(self, connection: sa.Connection, write: bool) -> None:
        if write and self._wal_is_due():
            self._empty_wal(connection)
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

    def lock_log(self, connection: sa.Connection, alone: bool) -> None:
        """Do nothing: a writer already has the whole database to itself."""

    def lock_names(self, connection: sa.Connection, names: Iterable[str]) -> None:
        """Do nothing: a writer already has the whole database to itself."""

    def lock_table(self, connection: sa.Connection, table: str) -> None:
        """Do nothing: a writer already has the whole database to itself."""

    def confirm(self, connection: sa.Connection) -> None:
        # In WAL mode SQLite goes on committing to a file that has lost its name.
        if self._file_written and not (
            self.exists() and os.path.samestat(self._file_written, self._path.stat())
        ):
            raise UnavailableError(
                f"{self.name} was moved or replaced while in use; put it back, "
                "or run `audit log restore`."
            )
        before = getattr(connection.connection.dbapi_connection, "unlocked_since", None)
        if before and before != self._version():
            raise UnavailableError(f"{self.name} changed while it was read; try again.")

    def _wal_is_due(self) -> bool:
        try:
            size = self._wal.stat().st_size
        except OSError:
            return False
        is_due = size > self._wal_due_at
        if size <= WAL_BYTES:
            self._wal_due_at = WAL_BYTES
        elif is_due:  # a long read may keep it from being emptied, so do not try at every write
            self._wal_due_at = size + WAL_BYTES // 2
        return is_due

    def _empty_wal(self, connection: sa.Connection) -> None:
        """A WAL checkpoint, made while no one can write.

        SQLite's automatic ones race with other writers. Those can keep the file growing without
        end, and before SQLite 3.51.3 the race can lose a commit (sqlite.org/wal.html#walresetbug).
        """
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        self.confirm(connection)
        try:
            with closing(self._connect_to_write()) as other:
                _checkpoint(other)
        except sqlite3.Error as error:
            raise UnavailableError(
                f"Cannot write {self.name} ({error}); once that is fixed, it is safe to try again."
            ) from None
        # Only a transaction that begins afterwards starts the file again.
        connection.exec_driver_sql("ROLLBACK")

    def _version(self) -> tuple[int, int, int]:
        file = self._path.stat()
        return file.st_ino, file.st_size, file.st_mtime_ns

    def _connect(self, options: str) -> _Connection:
        connection = sqlite3.connect(
            f"{self._path.as_uri()}?{options}",
            uri=True,
            timeout=_WAIT_SECONDS,
            isolation_level=None,  # transactions are begun explicitly, so that they cover reads
            check_same_thread=False,
            factory=_Connection,
        )
        connection.execute("PRAGMA cache_size = -32768")
        return connection

    def _connect_to_read(self) -> sqlite3.Connection:
        try:
            return self._connect("mode=ro")
        except sqlite3.OperationalError:
            # On read-only media SQLite cannot make its side files. With no write-ahead log
            # beside it, the file is complete, and is read as it stands.
            version = self._version()
            if self._wal.exists():
                raise
            connection = self._connect("mode=ro&immutable=1")
            connection.unlocked_since = version
            return connection

    def _connect_to_write(self) -> sqlite3.Connection:
        give_up = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                connection = self._connect("mode=rwc")
                connection.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                # SQLite does not wait for this lock, so two first uses at once must take turns.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                    raise
                time.sleep(0.01)
        # Otherwise a power cut may undo an acknowledged commit. EXTRA holds even without WAL.
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        connection.execute(f"PRAGMA journal_size_limit = {WAL_BYTES}")
        self._file_written = self._file_written or self._path.stat()
        return connection


def _checkpoint(connection: sqlite3.Connection) -> None:
    """Reads that began before it was complete must end before the file can start again."""
    for _ in range(_PAUSES_FOR_READS):
        _busy, pages, copied = connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        time.sleep(_SHORT_READ_SECONDS)
        if copied == pages:
            return


def _discard_if_unlocked(connection: object, record: sa.pool.ConnectionPoolEntry) -> None:
    """Discard a connection that was opened without locks, as it would never see a later commit."""
    if getattr(connection, "unlocked_since", None):
        record.invalidate()
