"""Checkpoints and public keys, as C2SP signed notes (c2sp.org/signed-note, /tlog-checkpoint).

origin                                      the text that is signed
size
base64(root hash)
                                            a blank line
EM DASH + " " + origin + " " + base64(key ID + Ed25519 signature)

key ID       = SHA-256(name + "\\n" + 0x01 + public key)[:4]
verifier key = name + "+" + hex(key ID) + "+" + base64(0x01 + public key)
"""

import re
from base64 import b64decode, b64encode
from hashlib import sha256

from msgspec import Struct

from engine.ledger.merkle import HASH_BYTES
from engine.ledger.signing import PublicKey, SignatureError, Signer, check_signature

ROOT_KEY_NAME = "cutcard-root"
MAX_NOTE_BYTES = 2**17  # room for 16 signatures of 5 kB, which C2SP asks a verifier to take
_ED25519 = b"\x01"
_KEY_BYTES = 32
_KEY_ID_BYTES = 4
_TEXT = re.compile(r"([!-*,-~]{1,200})\n(0|[1-9][0-9]{0,14})\n(\S+)\n")
_SIGNATURE_LINE = re.compile(r"\N{EM DASH} ([^\s+\x00-\x1f]+) (\S+)")


class NoteError(ValueError):
    """The text is not what it should be. The message says how."""


class Checkpoint(Struct, frozen=True):
    """A statement of a log's size and root hash at one moment."""

    origin: str
    size: int
    root: bytes

    def text(self) -> str:
        """The three lines that are signed."""
        return f"{self.origin}\n{self.size}\n{b64encode(self.root).decode()}\n"


class Note(Struct, frozen=True):
    """A checkpoint as it was read. Nothing in it can be trusted until `is_signed_by` is true."""

    text: str
    checkpoint: Checkpoint
    signatures: tuple[tuple[str, bytes], ...]  # each key's name, and its ID with its signature

    def is_signed_by(self, public_key: PublicKey) -> bool:
        """Whether this key signed the checkpoint.

        Other keys' signatures are passed over, but all that claim to be this key's must hold.
        """
        claimed = self.claimed_by(public_key)
        try:
            for signature in claimed:
                check_signature(public_key, self.checkpoint.text().encode(), signature)
        except SignatureError:
            return False
        return bool(claimed)

    def claimed_by(self, public_key: PublicKey) -> list[bytes]:
        """The signatures, unchecked, on the lines that name this key."""
        origin = self.checkpoint.origin
        return [
            signature[_KEY_ID_BYTES:]
            for name, signature in self.signatures
            if (name, signature[:_KEY_ID_BYTES]) == (origin, _note_key_id(origin, public_key))
        ]


def sign_checkpoint(signer: Signer, checkpoint: Checkpoint) -> str:
    """The checkpoint as a signed note."""
    text, origin = checkpoint.text(), checkpoint.origin
    signature = _note_key_id(origin, signer.public_key) + signer.sign(text.encode())
    return f"{text}\n\N{EM DASH} {origin} {b64encode(signature).decode()}\n"


def read_note(note: str) -> Note:
    """The note in this text, with its signatures unchecked. Raises NoteError if malformed."""
    text, _blank, block = note.partition("\n\n")
    body = _TEXT.fullmatch(text + "\n") if len(note) <= MAX_NOTE_BYTES else None
    if not body:
        raise NoteError("it does not start with an origin, a size and a root hash")
    lines = [_SIGNATURE_LINE.fullmatch(line) for line in block.removesuffix("\n").split("\n")]
    if not (block.endswith("\n") and all(lines)):
        raise NoteError("its signature lines are malformed")
    if len(root := _from_base64(body[3])) != HASH_BYTES:
        raise NoteError("its root hash has the wrong length")
    signatures = tuple((line[1], _from_base64(line[2])) for line in lines if line)
    return Note(note, Checkpoint(body[1], int(body[2]), root), signatures)


def verifier_key(name: str, public_key: PublicKey, key_type: bytes = _ED25519) -> str:
    """A public key in its written form, name+id+key."""
    key = b64encode(key_type + public_key).decode()
    return f"{name}+{_note_key_id(name, public_key, key_type).hex()}+{key}"


def read_verifier_key(text: str, key_type: bytes = _ED25519) -> tuple[str, PublicKey]:
    """The name and public key in a verifier key. Raises NoteError if it is malformed."""
    if text.count("+") < 2 or not text.isprintable() or " " in text:
        raise NoteError("it is not of the form name+id+key")
    name, _key_id, encoded = text.split("+", 2)
    typed = _from_base64(encoded)
    given_type, public_key = typed[:1], typed[1:]
    if len(public_key) != _KEY_BYTES or verifier_key(name, public_key, given_type) != text:
        raise NoteError("its check digits do not match")
    if given_type != key_type:
        raise NoteError(f"it is a key of type {given_type[0]}, not {key_type[0]}")
    return name, public_key


def _note_key_id(name: str, public_key: PublicKey, key_type: bytes = _ED25519) -> bytes:
    return sha256(name.encode() + b"\n" + key_type + public_key).digest()[:_KEY_ID_BYTES]


def _from_base64(text: str) -> bytes:
    """Accept only canonical base64, so that no character of a note can change unnoticed."""
    try:
        if b64encode(decoded := b64decode(text, validate=True)).decode() == text:
            return decoded
    except ValueError:
        pass
    raise NoteError("it holds malformed base64")
