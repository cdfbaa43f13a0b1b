"""The log's records: one for each change of state.

A round is `open`, `deal`, any number of `action`s and `close`; or `open` and `void`; or it is cut
short by `frozen`. Records hold what was shown and paid, so that replay can compare it with what the
seeds give. Times are milliseconds since 1970 UTC, amounts are minor units, and bytes are hex.

Each record is written in the lowest version that can hold it, so that older releases can read all
that they are able to check, and answer "upgrade" for the rest. One log may hold several versions.
"""

from typing import Annotated, Any, ClassVar, Literal, TypeAlias, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from engine import canonical
from engine.canonical import Count
from engine.errors import UnsupportedError
from engine.games.events import Event

NEWEST_VERSION = 2
LATEST_TIME = 253_370_764_800_000  # the start of the year 9999

Hex16 = Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z", description="32 lower-case hex digits")]
Hex32 = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z", description="64 lower-case hex digits")]
Hex64 = Annotated[str, Meta(pattern=r"^[0-9a-f]{128}\Z")]
Time = Annotated[int, Meta(ge=0, le=LATEST_TIME)]
Origin = Annotated[str, Meta(pattern=r"^[!-*,-~]{1,200}\Z")]  # as a C2SP key name: no space or +
Label = Annotated[
    str, Meta(pattern=r"^[^\x00-\x1f\x7f]{1,128}\Z", description="1 to 128 printable characters")
]
Mode: TypeAlias = Literal["real", "demo"]
SeedMaker: TypeAlias = Literal["player", "operator"]
Purpose: TypeAlias = Literal["receipt", "checkpoint", "report"]
Status: TypeAlias = Literal["open", "closed", "void", "frozen"]


class MalformedError(ValueError):
    """The bytes are not a record. The message ends a sentence such as "It is malformed: ..."."""


class _Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type"):
    since: ClassVar[int] = 1  # the first version that has this type of record

    v: int = 1  # `encode` raises it if the record needs a later one
    time: Time


class Genesis(_Record, frozen=True, kw_only=True, tag="genesis"):
    """The first record of a log, or the first after a restore. It names the root key."""

    origin: Origin
    root_key: Hex32
    # After a restore: the checkpoint that was restored, and any later one whose records were lost.
    previous: str | None
    newest_known: str | None


class KeyStatement(Struct, frozen=True, forbid_unknown_fields=True):
    """What the root key says of another key: what it may sign, and until when."""

    origin: Origin
    purpose: Purpose
    algorithm: str
    public_key: Hex32
    retired_from: Count | None  # the index of the first record that the key may not sign


class Key(_Record, frozen=True, kw_only=True, tag="key"):
    """A key is put in use, or retired."""

    statement: KeyStatement
    signature: Hex64  # by the root key


class Rules(_Record, frozen=True, kw_only=True, tag="rules"):
    """A game's rules document, logged before its first round."""

    digest: Hex32
    document: dict[str, Any]


class _RoundRecord(_Record, frozen=True, kw_only=True):
    round: Hex16
    seq: Count
    prev: Hex32 | None  # the leaf hash of the round's previous record


class Open(_RoundRecord, frozen=True, kw_only=True, tag="open"):
    """A bet is placed, and both sides are committed to their seeds."""

    origin: Origin
    client_commitment: Hex32
    server_commitment: Hex32
    rules_digest: Hex32
    bet: dict[str, Any]
    staked: Count
    currency: Label
    player: Label  # an opaque reference, never personal data
    channel: Label
    mode: Mode
    client_seed_by: SeedMaker  # as declared: nothing can prove it
    deadline: Time  # for the deal
    build: Hex32


class Deal(_RoundRecord, frozen=True, kw_only=True, tag="deal"):
    """The client's seed is revealed, and the first cards are dealt."""

    client_seed: Hex32
    shown: tuple[Event, ...]
    deadline: Time  # for the last action


class Action(_RoundRecord, frozen=True, kw_only=True, tag="action"):
    """One of the player's decisions, with the cards that it brought."""

    action: Label
    by: Literal["player", "timeout"]
    shown: tuple[Event, ...]
    staked: Count  # the further stake that this action takes


class Close(_RoundRecord, frozen=True, kw_only=True, tag="close"):
    """The round is settled, and the server's seed is revealed."""

    server_seed: Hex64
    shown: tuple[Event, ...]
    staked: Count  # in the whole round
    paid: Count


class Void(_RoundRecord, frozen=True, kw_only=True, tag="void"):
    """A round that was not dealt by its deadline is refunded."""

    server_seed: Hex64
    paid: Count  # the stake, refunded


class Frozen(_RoundRecord, frozen=True, kw_only=True, tag="frozen"):
    """A round is left unfinished, because its seed was lost in a restore."""


RoundRecord: TypeAlias = Open | Deal | Action | Close | Void | Frozen
Record: TypeAlias = Genesis | Key | Rules | RoundRecord

_ENDINGS: dict[type, Status] = {Close: "closed", Void: "void", Frozen: "frozen"}
_DECODER: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


class _Heading(Struct):
    v: int
    type: str


def type_of(record: Record) -> str:
    """The record's type as the log writes it, such as "open"."""
    return str(record.__struct_config__.tag)


def status_after(record: RoundRecord) -> Status:
    """The status of a round whose latest record is this one."""
    return _ENDINGS.get(type(record), "open")


def lowest_version(record: Record) -> int:
    """The lowest version of the format that can hold the record."""
    events = record.shown if isinstance(record, Deal | Action | Close) else ()
    return max([record.since, *[event.since for event in events]])


def encode(record: Record) -> bytes:
    """The record's canonical bytes, in the lowest version that can hold it."""
    if record.v < (version := lowest_version(record)):
        record = replace(record, v=version)
    # Every other field's type keeps it within the subset.
    if isinstance(record, Open | Rules):
        canonical.require_subset(record.bet if isinstance(record, Open) else record.document)
    return canonical.encode_checked(record)


def decode(body: bytes) -> Record:
    """The record in these bytes, which must be exactly those that `encode` would give."""
    if len(body) > canonical.MAX_BYTES:
        raise MalformedError(f"it is longer than {canonical.MAX_BYTES:,} bytes")
    try:
        record = _DECODER.decode(body)
        is_canonical = encode(record) == body
    except (ValueError, RecursionError) as error:
        _refuse_if_newer(body)
        raise MalformedError(str(error)) from None
    if record.v != (version := lowest_version(record)):
        _refuse_if_newer(body)
        raise MalformedError(f"it should have version {version}, not {record.v}")
    if not is_canonical:
        raise MalformedError(
            "it is not in canonical form, the one exact layout in which the dealer writes records"
        )
    return record


def _refuse_if_newer(body: bytes) -> None:
    try:
        heading = msgspec.json.decode(body, type=_Heading)
    except (ValueError, RecursionError):
        return
    known_types = [kind.__struct_config__.tag for kind in get_args(Record)]
    if not 1 <= heading.v <= NEWEST_VERSION or heading.type not in known_types:
        raise UnsupportedError(
            f"This release cannot read a record of type {heading.type[:40]!r} at version "
            f"{heading.v}; upgrade cutcard."
        )
