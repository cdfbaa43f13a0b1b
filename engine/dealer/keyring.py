"""The dealer's secrets, kept outside the database in files private to their owner."""

import os
from pathlib import Path

from engine.dealer.sealing import Sealer
from engine.errors import InputError, UnavailableError
from engine.home import Home, write_durably
from engine.ledger.notes import ROOT_KEY_NAME, verifier_key
from engine.ledger.signing import PublicKey, Signer, key_id

_SECRET_BYTES = 32
_COPY_IT = "copy that file from a backup of the keys, or from the home folder in which it was made"
_SEAL_ADVICE = (
    f"{_COPY_IT}. That loses nothing. Only if no copy exists, delete it and run `audit log restore "
    "--in-place`, which freezes every open round"
)


class Keyring:
    """The secret keys in a home's keys folder."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._seal_check = home.keys / "seal.check"

    def root(self, file: Path | None = None, create: bool = False) -> Signer:
        """The root key, from the home or from the `file` in which it is kept offline."""
        path = file or self._path("root")
        if create:
            self._create(path)
        if not path.exists():
            raise InputError(
                f"There is no root key at {path}. If the private root key is kept elsewhere, give "
                "its file with --root-key."
            )
        return Signer(_read_secret(path, _COPY_IT))

    def prepare(self, root_key: PublicKey) -> None:
        """Make the seal key if there is none, and write the root's public key to the home.

        Raises UnavailableError if the seal key is damaged, since no dealer could start with it.
        """
        self._create(self._path("seal"))
        self.sealer()
        write_durably(self._home.root_key, f"{verifier_key(ROOT_KEY_NAME, root_key)}\n".encode())

    def new_signer(self, purpose: str) -> Signer:
        """A fresh signing key, which is saved before it is returned."""
        secret = os.urandom(_SECRET_BYTES)
        signer = Signer(secret)
        self._create(self._path(f"{purpose}-{signer.key_id}"), secret)
        return signer

    def signer(self, purpose: str, public_key: PublicKey) -> Signer:
        """The private half of a logged key. Raises UnavailableError if its file is unusable."""
        path = self._path(f"{purpose}-{key_id(public_key)}")
        advice = (
            f"{_COPY_IT}. If no copy exists, replace the key with `audit keys rotate {purpose}`"
        )
        signer = Signer(_read_secret(path, advice))
        if signer.public_key != public_key:
            raise UnavailableError(f"{path} is not the key that the log names; {advice}.")
        return signer

    def sealer(self) -> Sealer:
        """A sealer that uses the key in `seal.key`. That key is not yet checked against the log."""
        return Sealer(_read_secret(self._path("seal"), _SEAL_ADVICE))

    def seal_check(self) -> str:
        """The check value that was kept for the seal key, or "" if none can be read."""
        try:
            return self._seal_check.read_text("ascii", "replace").strip()
        except OSError:
            return ""

    def keep_seal_check(self, sealer: Sealer) -> None:
        """Record that this sealer's key is the log's seal key from now on."""
        write_durably(self._seal_check, f"{sealer.check_value()}\n".encode())

    def wrong_seal_key(self) -> UnavailableError:
        """The error for a seal key that is well formed, but does not belong to this log."""
        return UnavailableError(
            f"{self._path('seal')} is not the key that encrypts the seeds of this log's open "
            f"rounds; {_SEAL_ADVICE}."
        )

    def _path(self, name: str) -> Path:
        return self._home.keys / f"{name}.key"

    def _create(self, path: Path, secret: bytes | None = None) -> None:
        """A key that exists is never overwritten."""
        self._home.make(self._home.keys.name)
        if not path.exists():
            write_durably(path, (secret or os.urandom(_SECRET_BYTES)).hex().encode() + b"\n")


def _read_secret(path: Path, advice: str) -> bytes:
    try:
        with path.open() as file:
            secret = bytes.fromhex(file.read(4 * _SECRET_BYTES))
        is_shared = os.name == "posix" and path.stat().st_mode & 0o077
    except OSError as error:
        raise UnavailableError(
            f"Cannot read the key {path} ({error.strerror}); {advice}."
        ) from None
    except ValueError:
        secret, is_shared = b"", False
    if len(secret) != _SECRET_BYTES:
        raise UnavailableError(f"The key {path} is damaged; {advice}.")
    if is_shared:
        raise UnavailableError(
            f"Other users of this machine have access to the key {path}; make it private with "
            "chmod 600."
        )
    return secret
