"""Witnesses' keys and cosignatures (c2sp.org/tlog-cosignature).

A witness signs a checkpoint together with its own time, once it has seen proof that the log only
grew. The cosignature is one more signature line of the checkpoint's note.

line         = EM DASH + " " + name + " " + base64(key ID + time as 8 bytes + Ed25519 signature)
signed       = "cosignature/v1\\ntime " + time in seconds + "\\n" + the checkpoint's three lines
key ID       = SHA-256(name + "\\n" + 0x04 + public key)[:4]
verifier key = name + "+" + hex(key ID) + "+" + base64(0x04 + public key)
"""

import struct
from base64 import b64encode
from typing import Self

from msgspec import Struct

from engine.ledger.notes import Checkpoint, Note, read_verifier_key, verifier_key
from engine.ledger.records import LATEST_TIME
from engine.ledger.signing import PublicKey, SignatureError, check_signature

_COSIGNING_KEY = b"\x04"
_LINE = struct.Struct(">4sQ64s")  # key ID, seconds, signature


class Cosignature(Struct, frozen=True):
    """A witness's line on a checkpoint. Only `WitnessKey.cosignatures_on` gives verified ones."""

    checkpoint: Checkpoint
    name: str
    key_id: bytes
    seconds: int
    signature: bytes

    @property
    def witness(self) -> str:
        """The key's name and ID, as its verifier key begins."""
        return f"{self.name}+{self.key_id.hex()}"

    @property
    def time(self) -> int:
        """The witness's time, in milliseconds like a record's."""
        return self.seconds * 1000

    def note(self) -> str:
        """The checkpoint with this one signature line."""
        signed = b64encode(_LINE.pack(self.key_id, self.seconds, self.signature)).decode()
        return f"{self.checkpoint.text()}\n\N{EM DASH} {self.name} {signed}\n"


class WitnessKey(Struct, frozen=True):
    """A witness's name and public key."""

    name: str
    public_key: PublicKey

    @classmethod
    def read(cls, text: str) -> Self:
        """The key in a verifier key. Raises NoteError if it is malformed, or of another type."""
        return cls(*read_verifier_key(text, _COSIGNING_KEY))

    @property
    def text(self) -> str:
        """The key in its written form, name+id+key."""
        return verifier_key(self.name, self.public_key, _COSIGNING_KEY)

    @property
    def witness(self) -> str:
        """The key's name and ID, which is all that a cosignature says of its key."""
        return "+".join(self.text.split("+")[:2])

    def cosignatures_on(self, note: Note) -> list[Cosignature]:
        """This key's cosignatures on the note, verified. Other keys' lines are passed over.

        Raises SignatureError if a line claims to be this key's, and is not.
        """
        found, witness = [], self.witness
        for name, signed in note.signatures:
            if f"{name}+{signed[:4].hex()}" != witness:
                continue
            if (line := _read_line(note.checkpoint, name, signed)) is None:
                raise SignatureError
            message = f"cosignature/v1\ntime {line.seconds}\n{note.checkpoint.text()}"
            check_signature(self.public_key, message.encode(), line.signature)
            found.append(line)
        return found


def claimed_cosignatures(note: Note) -> list[Cosignature]:
    """The note's lines that have the form of a cosignature, unverified."""
    lines = (_read_line(note.checkpoint, *each) for each in note.signatures)
    return [line for line in lines if line]


def _read_line(checkpoint: Checkpoint, name: str, signed: bytes) -> Cosignature | None:
    if len(signed) != _LINE.size:
        return None
    line = Cosignature(checkpoint, name, *_LINE.unpack(signed))
    return line if line.time <= LATEST_TIME else None
