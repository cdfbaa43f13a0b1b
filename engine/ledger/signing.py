"""Ed25519 signatures in DSSE envelopes, and the records by which the root key vouches for keys.

DSSE signs a payload together with its type, so no signature can be passed off as another kind:

    "DSSEv1" SP length(type) SP type SP length(payload) SP payload
"""

from functools import lru_cache
from hashlib import sha256
from typing import TypeAlias

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Struct

from engine import canonical
from engine.errors import UnsupportedError
from engine.ledger.records import Key, KeyStatement

ALGORITHM = "ed25519"
RECEIPT_TYPE = "application/vnd.cutcard.record+json"
KEY_STATEMENT_TYPE = "application/vnd.cutcard.key+json"

PublicKey: TypeAlias = bytes


class SignatureError(ValueError):
    """The signature is not this key's, over these bytes."""


class Signer:
    """An Ed25519 private key, with its public key and key ID."""

    def __init__(self, secret: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(secret)
        self.public_key: PublicKey = self._key.public_key().public_bytes_raw()
        self.key_id = key_id(self.public_key)

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message)


class Entry(Struct, frozen=True):
    """A record's exact bytes. The last record of each transaction is signed, as a receipt."""

    body: bytes
    key_id: str | None = None
    signature: bytes | None = None
    index: int | None = None  # in the tree, once the sequencer has placed it


def key_id(public_key: PublicKey) -> str:
    """A key's short name: the first 16 hex digits of its SHA-256."""
    return sha256(public_key).hexdigest()[:16]


def check_signature(public_key: PublicKey, message: bytes, signature: bytes) -> None:
    """Raise SignatureError unless this key signed the message."""
    try:
        _verifier(public_key).verify(signature, message)
    except InvalidSignature:
        raise SignatureError from None


def sign_receipt(signer: Signer, body: bytes) -> Entry:
    """A record's bytes, signed as a receipt."""
    return Entry(body, signer.key_id, signer.sign(dsse_message(RECEIPT_TYPE, body)))


def check_receipt(public_key: PublicKey, entry: Entry) -> None:
    """Raise SignatureError unless this key signed the entry as a receipt."""
    check_signature(public_key, dsse_message(RECEIPT_TYPE, entry.body), entry.signature or b"")


def sign_key(root: Signer, statement: KeyStatement, time: int) -> Key:
    """The `key` record in which the root key signs this statement."""
    signature = root.sign(dsse_message(KEY_STATEMENT_TYPE, canonical.encode(statement)))
    return Key(time=time, statement=statement, signature=signature.hex())


def check_key(root: PublicKey, record: Key) -> None:
    """Raise SignatureError unless the root key signed the record's statement.

    Raises UnsupportedError if it did, but the statement's algorithm is not Ed25519.
    """
    message = dsse_message(KEY_STATEMENT_TYPE, canonical.encode(record.statement))
    check_signature(root, message, bytes.fromhex(record.signature))
    if record.statement.algorithm != ALGORITHM:
        raise UnsupportedError(
            f"This release cannot check {record.statement.algorithm!r} keys; upgrade cutcard."
        )


def dsse_message(payload_type: str, payload: bytes) -> bytes:
    """The bytes that DSSE signs for a payload of this type."""
    kind = payload_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)


@lru_cache(maxsize=64)
def _verifier(public_key: PublicKey) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(public_key)
