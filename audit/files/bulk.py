"""A large file or a pipe, read once: unpacked if it is compressed, and hashed as it passes."""

import bz2
import gzip
import hashlib
import io
import lzma
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from engine.errors import InputError

MEGABYTE = 2**20
HEAD_BYTES = 4096  # what `peek` shows of a new stream, unless the file is shorter
STANDARD_INPUT = "-"
# Random data hardly compresses, even as text. The first few megabytes are free of the limit.
MAX_EXPANSION = 100
_FREE_BYTES = 16 * MEGABYTE

_ZIP = b"PK\x03\x04"
_UNPACKERS: dict[bytes, Callable[[io.BufferedReader], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
# Compressed data looks random whatever it holds, so none may be tested as it stands.
_OTHER_CONTAINERS = (
    *(b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a", b"\x04\x22\x4d\x18", b"\x93NUMPY"),
    *(b"%PDF-", b"\x89PNG", b"PAR1", b"Salted__"),
)
_TAR_MARK_AT = 257
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile)


@dataclass(frozen=True)
class BulkFile:
    """An open file, whose stream gives its unpacked content."""

    name: str
    stream: io.BufferedReader
    is_workbook: bool
    sha256: Callable[[], str]  # of the file as it was given; ask once the stream has been read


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


def size_of(path: str) -> int | None:
    """The file's size in bytes, or None for a pipe."""
    return Path(path).stat().st_size if path != STANDARD_INPUT and Path(path).is_file() else None


@contextmanager
def open_bulk(path: str, advance: Callable[[int], None], name: str = "") -> Iterator[BulkFile]:
    """The file at `path`, or standard input for "-". `advance` is told of the bytes read.

    Results call the file by its path, unless it is given a `name`.
    """
    name = name or ("standard input" if path == STANDARD_INPUT else path)
    with ExitStack() as stack:
        file = _open(path, stack)
        digest = hashlib.sha256()

        def note(chunk: memoryview) -> None:
            digest.update(chunk)
            advance(len(chunk))

        packed = Watched(file, note)
        stream: io.BufferedReader = io.BufferedReader(packed, HEAD_BYTES)
        head = stream.peek(HEAD_BYTES)
        try:
            is_workbook = head.startswith(b"\xd0\xcf\x11\xe0")
            if opener := next(
                (_UNPACKERS[key] for key in _UNPACKERS if head.startswith(key)), None
            ):
                unpacked = stack.enter_context(opener(stream))
                stream = _within_limit(unpacked, lambda: packed.passed, name)
            elif head.startswith(_ZIP):
                stream, is_workbook = _unzipped(stream, name, stack)
            if not is_workbook:
                _refuse_container(stream.peek(HEAD_BYTES), name)
            yield BulkFile(name, stream, is_workbook, digest.hexdigest)
        except _DAMAGE as error:
            raise InputError(f"{name} is damaged or cut short ({error}); get a new copy.") from None


def _open(path: str, stack: ExitStack) -> IO[bytes]:
    if path == STANDARD_INPUT:
        if sys.stdin.isatty():
            raise InputError(
                "Standard input is a terminal, so there is no data to read; pipe the data in, or "
                "name a file."
            )
        return sys.stdin.buffer
    try:
        return stack.enter_context(Path(path).open("rb"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}; check the path.") from None


def _refuse_container(head: bytes, name: str) -> None:
    is_tar = head.startswith(b"ustar", _TAR_MARK_AT)
    if is_tar or head.startswith((_ZIP, *_UNPACKERS, *_OTHER_CONTAINERS)):
        raise InputError(f"{name} is or holds an archive or a document; unpack the data first.")


def _unzipped(
    stream: io.BufferedReader, name: str, stack: ExitStack
) -> tuple[io.BufferedReader, bool]:
    """The zip's one file; or, with True, the zip itself if it is a workbook."""
    # A zip's index is at its end, so it is copied: what is hashed is then what is read.
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy, MEGABYTE)
    size, archive = copy.tell(), zipfile.ZipFile(copy)
    if _WORKBOOK_PARTS.intersection(archive.namelist()):
        copy.seek(0)
        return io.BufferedReader(Watched(copy, lambda _chunk: None), HEAD_BYTES), True
    files = [
        part
        for part in archive.infolist()
        if not (part.is_dir() or Path(part.filename).name.startswith((".DS_Store", "._")))
    ]
    if len(files) != 1:
        raise InputError(f"{name} holds {len(files)} files; unpack it and test one of them.")
    if files[0].file_size > _FREE_BYTES + MAX_EXPANSION * size:
        raise _expands_too_far(name)
    try:
        return _within_limit(stack.enter_context(archive.open(files[0])), lambda: size, name), False
    except (RuntimeError, NotImplementedError):
        raise InputError(
            f"{name} is encrypted or compressed by a method that cutcard cannot read; unpack it "
            "first."
        ) from None


def _within_limit(
    unpacked: IO[bytes], packed_bytes: Callable[[], int], name: str
) -> io.BufferedReader:
    def check(_chunk: memoryview) -> None:
        if watched.passed > _FREE_BYTES + MAX_EXPANSION * packed_bytes():
            raise _expands_too_far(name)

    watched = Watched(unpacked, check)
    return io.BufferedReader(watched, HEAD_BYTES)


def _expands_too_far(name: str) -> InputError:
    return InputError(
        f"{name} unpacks to more than the limit of {MAX_EXPANSION} times its size, which random "
        "data never does; to test it anyway, unpack it first."
    )
