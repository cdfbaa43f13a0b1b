"""The file in which verification keeps its place: a small SQLite database.

Seeds and round IDs are looked up by their index, so a run costs only as much as its new records.
A run is one transaction, so the file changes all at once or not at all.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

from msgspec import DecodeError, msgpack
from msgspec.structs import replace

from audit.verify.log.progress import Findings, Progress
from audit.verify.log.result import SEED_MARK_BYTES, Seen
from engine.errors import InputError, UnavailableError, UnsupportedError
from engine.ledger.notes import ROOT_KEY_NAME, verifier_key
from engine.ledger.signing import PublicKey
from rng.commitments import ROUND_ID_BYTES

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"cutc")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
    "CREATE TABLE progress (root_key BLOB NOT NULL, body BLOB NOT NULL, digest BLOB NOT NULL)",
    "CREATE TABLE opened (key BLOB PRIMARY KEY, rest BLOB NOT NULL) WITHOUT ROWID",
    "CREATE TABLE seeds (key BLOB PRIMARY KEY, rest BLOB NOT NULL) WITHOUT ROWID",
)
_CACHE_KIB = 100_000


class StoredRepeats:
    """A `RepeatFinder` whose keys are in a table. `pairs` gives the repeats of this run."""

    def __init__(self, connection: sqlite3.Connection, table: str, key_bytes: int) -> None:
        self._connection, self._table, self._key_bytes = connection, table, key_bytes
        self._pairs: list[tuple[bytes, bytes]] = []

    def add(self, item: bytes) -> None:
        key, rest = item[: self._key_bytes], item[self._key_bytes :]
        insert = f"INSERT OR IGNORE INTO {self._table} VALUES (?, ?)"
        if not self._connection.execute(insert, (key, rest)).rowcount:
            self._pairs.append((item, key + self._rows(key)[0][0]))

    def __contains__(self, key: bytes) -> bool:
        return bool(self._rows(key))

    def pairs(self) -> Iterator[tuple[bytes, bytes]]:
        return iter(self._pairs)

    def _rows(self, key: bytes) -> list[tuple[bytes]]:
        query = f"SELECT rest FROM {self._table} WHERE key = ?"
        return self._connection.execute(query, (key,)).fetchall()


class State:
    """An open state file, for one run. Nothing in it changes until it is saved."""

    def __init__(self, path: Path, connection: sqlite3.Connection, root_key: PublicKey) -> None:
        self.path, self._connection, self._root_key = path, connection, root_key
        self.progress = self._load()
        connection.execute("SAVEPOINT loaded")
        self.seen = Seen(
            StoredRepeats(connection, "opened", ROUND_ID_BYTES),
            StoredRepeats(connection, "seeds", SEED_MARK_BYTES),
        )

    def stop_remembering(self) -> None:
        """Seeds and round IDs that are seen from now on will not be saved."""
        self._connection.execute("SAVEPOINT remembered")

    def save(self, progress: Progress) -> None:
        """End the run, and keep its progress with all that was seen until `stop_remembering`."""
        self._connection.execute("ROLLBACK TO remembered")
        self._commit(progress)

    def save_findings(self, findings: Findings) -> None:
        """End the run, and keep nothing of it but these findings."""
        self._connection.execute("ROLLBACK TO loaded")
        self._commit(replace(self.progress, findings=findings))

    def _commit(self, progress: Progress) -> None:
        body = msgpack.encode(progress)
        self._connection.execute("DELETE FROM progress")
        row = self._root_key, body, sha256(body).digest()
        self._connection.execute("INSERT INTO progress VALUES (?, ?, ?)", row)
        self._connection.execute("COMMIT")

    def _load(self) -> Progress:
        def value(query: str) -> int:
            return int(self._connection.execute(query).fetchone()[0])

        if not value("SELECT count(*) FROM sqlite_master"):
            for statement in _SCHEMA:
                self._connection.execute(statement)
            return Progress()
        if value("PRAGMA application_id") != _APPLICATION_ID:
            raise _not_a_state(self.path)
        if value("PRAGMA user_version") > VERSION:
            raise UnsupportedError(f"A newer release made {self.path}; upgrade cutcard to use it.")
        try:
            ((root_key, body, digest),) = self._connection.execute("SELECT * FROM progress")
            if sha256(body).digest() != digest:
                raise _damaged(self.path)
            progress = msgpack.decode(body, type=Progress)
        except (ValueError, TypeError, DecodeError):
            raise _damaged(self.path) from None
        if root_key != self._root_key:
            raise InputError(
                f"{self.path} belongs to the log of another root key, "
                f"{verifier_key(ROOT_KEY_NAME, root_key)}; give that key with --key, or name "
                "another --state file."
            )
        return progress


@contextmanager
def open_state(path: Path, root_key: PublicKey) -> Iterator[State]:
    """The state in a file, or a new one if there is none. One run at a time may have it open."""
    is_new, is_ours = not path.exists(), False
    try:
        with closing(sqlite3.connect(path.absolute(), 1, isolation_level=None)) as connection:
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            connection.execute("BEGIN IMMEDIATE")
            is_ours = True
            yield State(path, connection, root_key)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise _not_a_state(path) from None
        if error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT:
            raise _damaged(path) from None
        raise UnavailableError(
            f"Cannot use the state file {path} ({error}). It is unchanged. Once that is fixed, or "
            "any other run that uses it has ended, it is safe to try again."
        ) from None
    finally:
        if is_new and is_ours and path.exists() and not path.stat().st_size:
            path.unlink()  # a first run that saved nothing leaves nothing


def _not_a_state(path: Path) -> InputError:
    return InputError(
        f"{path} is not a state file of `audit log verify`; to start one, name a file that does "
        "not exist yet."
    )


def _damaged(path: Path) -> InputError:
    return InputError(
        f"The state file {path} is damaged; use a backup copy of it, or start again with a new one."
    )
