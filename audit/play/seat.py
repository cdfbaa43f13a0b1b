"""What one player of one game keeps on disk, so that a round survives the program being killed.

Client seeds are written before their commitments are sent, and stay until the deal. Each running
program holds a shared lock, so that another can tell its rounds from abandoned ones.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from typing import Self

from engine.home import Home, write_durably
from engine.ledger.records import Mode

if sys.platform != "win32":
    import fcntl


class Seat:
    """The saved client seeds and the lock of one player, in one game and mode."""

    def __init__(self, home: Home, game_id: str, player: str, mode: Mode) -> None:
        self.player, self.mode = player, mode
        name = sha256(f"{game_id}\n{mode}\n{player}".encode()).hexdigest()[:32]
        self._folder = home.make("seats", name)
        self._seeds_file = self._folder / f"{os.urandom(8).hex()}.seeds"
        self._lock = (self._folder / "lock").open("a")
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
            yield [bytes.fromhex(line) for file in files for line in file.read_text().split()]
            for file in files:
                file.unlink()
        else:
            yield None
        self._share()

    def _share(self) -> None:
        if sys.platform != "win32":
            fcntl.flock(self._lock, fcntl.LOCK_SH)

    def _is_alone(self) -> bool:
        if sys.platform != "win32":
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
        return True
