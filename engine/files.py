"""Reads small files up to a size limit, and writes files so that a crash never leaves a part."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import InputError
from engine.text import unicode_text


def read_small_file(path: Path, most_bytes: int) -> bytes | None:
    """The file's content, or None if it is longer than `most_bytes`. It may be a pipe."""
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}; check the path.") from None
    return content if len(content) <= most_bytes else None


def read_small_text(path: Path, most_bytes: int, what: str) -> str:
    """The text of a key, a receipt or the like, however a shell or a mail program saved it."""
    if (content := read_small_file(path, most_bytes)) is None:
        raise InputError(
            f"{path} is too large for {what}, which has at most {most_bytes:,} bytes; check the "
            "path."
        )
    if (text := unicode_text(content)) is None:
        raise InputError(f"{path} is not text, so it is not {what}; check the path.")
    return text


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A private place to make a file, or a folder of files, that is to become `path`.

    If the block succeeds, the draft is flushed to disk and renamed in one step. The rename replaces
    a file, but never a folder that holds anything. Otherwise the draft is deleted.
    """
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as scratch:
        draft = Path(scratch, "draft")
        yield draft
        if draft.is_dir():
            for file in draft.iterdir():
                _sync(file, os.O_RDWR)
            sync_folder(draft)
        else:
            _sync(draft, os.O_RDWR)
        draft.replace(path)


def sync_folder(path: Path) -> None:
    """Makes the names in a folder survive a power cut. Windows has no such call."""
    if os.name == "posix":
        _sync(path, os.O_RDONLY)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
