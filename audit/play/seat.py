"""What one player of one game keeps on disk, so that a round survives the program being killed.

Client seeds are written before their commitments are sent, and stay until the deal. Each running
program holds a shared lock, so that another can tell its rounds from abandoned ones. The lock is
that of an empty SQLite database, because SQLite has shared locks on every operating system.
"""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from typing import Self

from engine.home import Home, write_durably
from engine.ledger.records import Mode

_SECONDS_TO_WAIT = 60  # for another program, which holds the seat alone only while it resumes


class Seat:
    """The saved client seeds and the lock of one player, in one game and mode."""

    def __init__(self, home: Home, game_id: str, player: str, mode: Mode) -> None:
        self.player, self.mode = player, mode
        name = sha256(f"{game_id}\n{mode}\n{player}".encode()).hexdigest()[:32]
        self._folder = home.make("seats", name)
        self._seeds_file = self._folder / f"{os.urandom(8).hex()}.seeds"
        self._lock = sqlite3.connect(self._folder / "lock", isolation_level=None)
        self._share()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._lock.close()

    def keep_seeds(self, seeds: Sequence[bytes]) -> None:
        """Write seeds to disk, before their commitments are sent."""
        write_durably(self._seeds_file, "".join(f"{seed.hex()}\n" for seed in seeds).encode())

    def drop_seeds(self) -> None:
        """Delete the kept seeds, once their rounds are dealt."""
        self._seeds_file.unlink()

    @contextmanager
    def left_behind(self) -> Iterator[list[bytes] | None]:
        """The seeds of programs that have ended, deleted after use. None if another is running."""
        if self._is_alone():
            files = list(self._folder.glob("*.seeds"))
            lines = (line for file in files for line in file.read_text("ascii").split())
            yield [bytes.fromhex(line) for line in lines]
            for file in files:
                file.unlink()
        else:
            yield None
        self._share()

    def _share(self) -> None:
        self._begin("DEFERRED", _SECONDS_TO_WAIT)
        self._lock.execute("SELECT count(*) FROM sqlite_master")  # reading takes the shared lock

    def _is_alone(self) -> bool:
        try:
            self._begin("EXCLUSIVE", 0)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return False
        return True

    def _begin(self, kind: str, seconds_to_wait: int) -> None:
        self._lock.rollback()
        self._lock.execute(f"PRAGMA busy_timeout = {seconds_to_wait * 1000}")
        self._lock.execute(f"BEGIN {kind}")
