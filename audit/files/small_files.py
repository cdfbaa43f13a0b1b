"""Files that are read whole, up to a limit: keys, checkpoints, receipts and bundles."""

from pathlib import Path

from engine.errors import InputError
from engine.text import decoded


def read_small_text(path: Path, most_bytes: int, what: str) -> str:
    """Whatever byte order mark and line endings a shell or a mail program gave it."""
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}; check the path.") from None
    if len(content) > most_bytes:
        raise InputError(f"{path} is too large for {what}, which has at most {most_bytes:,} bytes.")
    try:
        return decoded(content)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not text, so it is not {what}.") from None
