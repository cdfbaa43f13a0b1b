"""The files that leave a log: bundles, archives, witness updates and receipts.

Each is strict JSON: no unknown field, and no key given twice. A record is carried as a string that
holds its exact bytes. Reading one checks its form only; `audit.verify` checks its truth.
"""

import json
from base64 import b64decode, b64encode
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from engine import canonical
from engine.canonical import Count
from engine.errors import UnsupportedError
from engine.ledger.notes import MAX_NOTE_BYTES
from engine.ledger.records import Hex32, Hex64, MalformedError
from engine.ledger.signing import RECEIPT_TYPE, Entry

# A file is written in the lowest version that can hold it, so that older releases can read it.
FIRST_VERSION, NEWEST_VERSION = 1, 2
CARRYING_VERSION = 2  # an archive that holds its rounds' records from before its own period
COSIGNED_VERSION = 2  # a bundle or an archive that holds cosignatures
MAX_COSIGNED = 1000  # in a bundle
_MAX_SIGNATURES = 64  # in an envelope
MAX_DOCUMENT_BYTES = 4 * 2**20
MAX_ARCHIVE_LINE_BYTES = 4 * canonical.MAX_BYTES

D = TypeVar("D", bound=Struct)
_KeyId = Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
_Proof = Annotated[tuple[Hex32, ...], Meta(max_length=64)]
_NoteText = Annotated[str, Meta(max_length=MAX_NOTE_BYTES)]


class _Strict(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Leaf(_Strict, frozen=True):
    """A record as a file carries it, with its index in the tree and any receipt signature."""

    index: Count
    record: str
    key_id: _KeyId | None
    signature: Hex64 | None

    def entry(self) -> Entry:
        signature = None if self.signature is None else bytes.fromhex(self.signature)
        return Entry(self.record.encode(), self.key_id, signature, self.index)


class ProvenLeaf(Leaf, frozen=True):
    """A leaf with the proof of its inclusion in a checkpoint's tree."""

    proof: _Proof


class Cosigned(_Strict, frozen=True):
    """A checkpoint with witnesses' signature lines. In an archive, it is of all lines before it."""

    cosigned: _NoteText


class ProvenCosigned(Cosigned, frozen=True):
    """A cosigned checkpoint, with the proof that a bundle's tree extends its tree."""

    proof: _Proof


class Bundle(_Strict, frozen=True, omit_defaults=True):
    """One round, with all that is needed to check it but the root key."""

    format: Literal["cutcard-bundle"]
    version: int
    checkpoint: _NoteText
    context: Annotated[tuple[ProvenLeaf, ...], Meta(max_length=1000)]  # genesis, keys and rules
    round: Annotated[tuple[ProvenLeaf, ...], Meta(min_length=1, max_length=1000)]
    witnessed: Annotated[tuple[ProvenCosigned, ...], Meta(max_length=MAX_COSIGNED)] = ()

    def __post_init__(self) -> None:
        if self.witnessed and self.version < COSIGNED_VERSION:
            raise ValueError(f"a bundle of version {self.version} may not hold cosignatures")


class Update(_Strict, frozen=True):
    """A checkpoint for a witness, with proof that it extends the tree of `since` records."""

    format: Literal["cutcard-update"]
    version: int
    checkpoint: _NoteText
    context: Annotated[tuple[str, ...], Meta(max_length=1000)]  # the genesis and key records
    since: Count
    proof: _Proof


class ArchiveHeading(_Strict, frozen=True):
    """An archive's first line. Each later one is a `Leaf`, `Gap` or `Cosigned`, in tree order."""

    format: Literal["cutcard-archive"]
    version: int
    checkpoint: _NoteText
    first: Count  # from this leaf until before `end`, there is no gap
    end: Count


class Gap(_Strict, frozen=True):
    """The hash of a subtree whose records lie outside the period."""

    index: Count
    level: Annotated[int, Meta(ge=0, le=52)]
    hash: Hex32


class LeafPage(Struct, frozen=True):
    """What a server answers when it is asked for records: a few leaves under its checkpoint."""

    checkpoint: _NoteText
    leaves: tuple[Leaf, ...]
    cosigned: tuple[tuple[Count, _NoteText], ...] = ()  # by size, from the first leaf to the end


class _Signature(Struct):
    sig: str
    keyid: str | None = None


class _Envelope(Struct, rename="camel"):
    payload_type: str
    payload: str
    signatures: Annotated[tuple[_Signature, ...], Meta(min_length=1, max_length=_MAX_SIGNATURES)]


class CountersignedReceipt(Entry, frozen=True):
    """A receipt with several signatures, of which any one may be the dealer's."""

    alternatives: tuple[Entry, ...] = ()  # the record with each signature in turn


def leaf_of(entry: Entry) -> Leaf:
    """The entry as a file carries it. It must already have an index in the tree."""
    assert entry.index is not None
    signature = None if entry.signature is None else entry.signature.hex()
    return Leaf(entry.index, entry.body.decode(errors="replace"), entry.key_id, signature)


def write_document(document: Bundle | Update) -> bytes:
    """A bundle or an update as indented JSON.

    It is ASCII, so that no mail program or code page can make a genuine one fail.
    """
    return json.dumps(msgspec.to_builtins(document), indent=1).encode() + b"\n"


def write_line(line: ArchiveHeading | Leaf | Gap | Cosigned) -> bytes:
    """One line of an archive, as JSON with its newline."""
    return msgspec.json.encode(line) + b"\n"


def read_document(text: str, kind: type[D]) -> D:
    """The document in this text. Raises MalformedError, or UnsupportedError if it is too new."""
    try:
        fields = json.loads(text, object_pairs_hook=_each_key_once)
        if isinstance(fields, dict) and type(fields.get("version")) is int:
            if fields["version"] > NEWEST_VERSION:
                raise UnsupportedError(
                    "A newer release made this file; upgrade cutcard to read it."
                )
            if fields["version"] < FIRST_VERSION:
                raise MalformedError("its version number is not one that any release writes")
        msgspec.json.encode(fields)  # refuses text that is not Unicode
        return msgspec.convert(fields, kind)
    except (ValueError, RecursionError) as error:
        raise MalformedError(str(error)[:200]) from None


_LEAF, _GAP = msgspec.json.Decoder(Leaf), msgspec.json.Decoder(Gap)
_COSIGNED = msgspec.json.Decoder(Cosigned)


def read_line(line: bytes) -> Leaf | Gap | Cosigned:
    """The leaf, gap or cosigned checkpoint on a line of an archive. Raises MalformedError."""
    decoder = _LEAF if b'"record"' in line else _COSIGNED if b'"cosigned"' in line else _GAP
    try:
        item: Leaf | Gap | Cosigned = decoder.decode(line)
        if write_line(item).rstrip() == line.rstrip():
            return item
        text = line.decode()
    except (ValueError, RecursionError) as error:
        raise MalformedError(str(error)[:200]) from None
    # Something has rewritten the line. The quick decoder would let a key be given twice.
    return read_document(text, type(item))


def write_receipt(entry: Entry) -> str:
    """A signed record as a receipt: a DSSE envelope, on one line."""
    return write_envelope(RECEIPT_TYPE, entry)


def read_receipt(text: str) -> Entry:
    """The record and signatures in a receipt. No signature is checked."""
    signed = read_envelope(RECEIPT_TYPE, text)
    return CountersignedReceipt(signed[0].body, alternatives=signed) if signed[1:] else signed[0]


def write_envelope(payload_type: str, entry: Entry) -> str:
    """A DSSE envelope, on one line."""
    signature = _Signature(b64encode(entry.signature or b"").decode(), entry.key_id)
    envelope = _Envelope(payload_type, b64encode(entry.body).decode(), (signature,))
    return msgspec.json.encode(envelope).decode() + "\n"


def read_envelope(payload_type: str, text: str) -> tuple[Entry, ...]:
    """The payload of a DSSE envelope of this type, with each unchecked signature in turn.

    Raises MalformedError if the text is anything else.
    """
    envelope = read_document(text, _Envelope)
    if envelope.payload_type != payload_type:
        raise MalformedError(f"its payloadType is not {payload_type}")
    payload = _from_base64(envelope.payload)
    return tuple(Entry(payload, each.keyid, _from_base64(each.sig)) for each in envelope.signatures)


def _from_base64(text: str) -> bytes:
    """DSSE allows both alphabets, and the URL-safe one is often written with no padding."""
    try:
        return b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)
    except ValueError:
        raise MalformedError("it holds malformed base64") from None


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return fields
