"""The few fields by which a record is routed, read without judging the rest of it."""

import msgspec

from engine.ledger.records import Time

ENDINGS = ("close", "void", "frozen")


class RecordHeading(msgspec.Struct, frozen=True):
    """The unchecked fields that say what a record is and where it belongs."""

    type: str = ""
    time: Time = 0
    round: str | None = None
    seq: int | None = None
    origin: str | None = None
    digest: str | None = None
    rules_digest: str | None = None


_DECODER = msgspec.json.Decoder(RecordHeading)


def heading_of(body: bytes) -> RecordHeading:
    """A record's heading, or an empty one if the bytes are too damaged to have one."""
    try:
        return _DECODER.decode(body)
    except (ValueError, RecursionError):
        return RecordHeading()
