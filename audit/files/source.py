"""A user's file as a stream of bytes, no longer than its reader is prepared for."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import InputError

MEGABYTE = 2**20
HEAD_BYTES = 4096  # what `peek` shows of a new stream, unless the file is shorter


@contextmanager
def open_source(path: Path, max_bytes: int) -> Iterator[io.BufferedReader]:
    def check(_chunk: memoryview) -> None:
        if watched.passed > max_bytes:  # a pipe does not tell its size beforehand
            raise _too_large(path, max_bytes)

    with open_bytes(path) as file:
        if os.fstat(file.fileno()).st_size > max_bytes:
            raise _too_large(path, max_bytes)
        watched = Watched(file, check)
        yield io.BufferedReader(watched, HEAD_BYTES)


def open_bytes(path: Path | str) -> io.BufferedReader:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}; check the path.") from None


class Watched(io.RawIOBase):
    """Counts bytes as they pass, and shows each chunk to `watcher`, which may raise."""

    def __init__(self, file: Any, watcher: Callable[[memoryview], None]) -> None:
        self._file, self._watcher = file, watcher
        self.passed = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._file.readinto(buffer)
        self.passed += count
        self._watcher(memoryview(buffer)[:count])
        return count


def _too_large(path: Path, max_bytes: int) -> InputError:
    return InputError(
        f"{path} is larger than the limit of {max_bytes / MEGABYTE:g} MB; "
        "check the path, or save the table alone in a new file."
    )
