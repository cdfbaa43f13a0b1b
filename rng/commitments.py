"""The hashes that bind both parties to their seeds before either can know a card.

    frame(tag, p1, ...) = for each of ("cutcard/v1/" + tag, p1, ...): u16be(length) + bytes

The tag keeps each kind of hash apart from the others, and the lengths keep its parts apart.
"""

from hashlib import sha256

ROUND_ID_BYTES = 16


def frame(tag: str, *parts: bytes) -> bytes:
    """The bytes to hash: the tag and the parts, each preceded by its length."""
    framed = b""
    for part in (b"cutcard/v1/" + tag.encode(), *parts):
        framed += len(part).to_bytes(2, "big") + part
    return framed


def client_commitment(client_seed: bytes) -> bytes:
    """The client's commitment: a hash that binds it to its seed without revealing the seed."""
    return sha256(frame("client", client_seed)).digest()


def round_id(origin: str, client_commitment: bytes) -> bytes:
    """A round's ID, derived from the log's origin (its name) and the client's commitment.

    The same client seed therefore cannot open two rounds under one origin.
    """
    return sha256(frame("round", origin.encode(), client_commitment)).digest()[:ROUND_ID_BYTES]


def rules_digest(rules_document: bytes) -> bytes:
    """The hash that identifies a rules document, given its canonical bytes."""
    return sha256(frame("rules", rules_document)).digest()


def server_commitment(
    origin: str, round_id: bytes, rules_digest: bytes, server_seed: bytes
) -> bytes:
    """The dealer's commitment: a hash that binds it to its seed, this round and these rules."""
    return sha256(frame("server", origin.encode(), round_id, rules_digest, server_seed)).digest()


def seed_fingerprint(server_seed: bytes) -> bytes:
    """A hash by which a repeated server seed can be found, without showing the seed."""
    return sha256(frame("fingerprint", server_seed)).digest()
