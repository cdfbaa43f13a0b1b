"""Where state lives, and how its files are written."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from engine.errors import UnavailableError
from engine.files import draft_of, sync_folder


@dataclass(frozen=True)
class Home:
    folder: Path
    database_url: str | None = field(default=None, repr=False)  # it may hold a password

    @classmethod
    def from_environment(cls) -> Self:
        named = os.environ.get("CUTCARD_HOME")
        folder = Path(named).expanduser() if named else user_data_path("cutcard", False)
        return cls(folder, os.environ.get("CUTCARD_DATABASE_URL") or None)

    @property
    def database(self) -> Path:
        return self.folder / "log.sqlite3"

    @property
    def uses_postgresql(self) -> bool:
        return (self.database_url or "").startswith("postgres")

    @property
    def keys(self) -> Path:
        return self.folder / "keys"

    @property
    def root_key(self) -> Path:
        """The public half, against which this home's log is checked."""
        return self.keys / "root.pub"

    @property
    def checkpoint(self) -> Path:
        """The newest one, kept outside the database."""
        return self.folder / "checkpoint"

    @property
    def witnessed(self) -> Path:
        """The newest checkpoint that a witness has seen."""
        return self.folder / "witnessed"

    @property
    def holds_signing_keys(self) -> bool:
        return any(self.keys.glob("checkpoint-*.key"))

    def make(self, *subfolder: str) -> Path:
        """The home or a folder in it, made private to its owner if it is new."""
        folder = self.folder.joinpath(*subfolder)
        try:
            new = [each for each in (folder, *folder.parents) if not each.exists()]
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for each in new:  # or a power cut could take the keys with the folder's name
                sync_folder(each.parent)
            with tempfile.TemporaryFile(dir=folder):
                return folder
        except OSError as error:
            reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise UnavailableError(
                f"Cannot write in {folder} ({reason}); set CUTCARD_HOME to a writable folder."
            ) from None


def write_durably(path: Path, content: bytes) -> None:
    """Writes a private file that is whole or absent after a crash."""
    try:
        with draft_of(path) as draft:
            draft.touch(mode=0o600)
            draft.write_bytes(content)
        sync_folder(path.parent)
    except OSError as error:
        raise UnavailableError(
            f"Cannot write {path} ({error.strerror}); once that is fixed, it is safe to try again."
        ) from None
