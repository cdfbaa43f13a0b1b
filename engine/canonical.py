"""The one encoding of everything that is hashed or signed: a subset of RFC 8785.

It is JSON with sorted ASCII keys, no white space, no floats, integers under 2^53 in size, and at
most 65,535 bytes. Within that subset any RFC 8785 library gives the same bytes.
"""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated
from uuid import UUID

import msgspec

MAX_BYTES = 65_535
MAX_INTEGER = 2**53 - 1
Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_INTEGER)]

_ENCODER = msgspec.json.Encoder(order="sorted")
# msgspec would quietly write these as strings, in forms of its own.
_NOT_JSON = (bytes, bytearray, memoryview, date, datetime, time, timedelta, Decimal, UUID)


class NotCanonicalError(ValueError):
    """The value or the bytes lie outside the subset."""


def encode(value: object, most_bytes: float = MAX_BYTES) -> bytes:
    """The value's canonical bytes. Raises NotCanonicalError if it lies outside the subset."""
    try:
        require_subset(msgspec.to_builtins(value, builtin_types=_NOT_JSON))
    except TypeError:
        raise NotCanonicalError(
            "it holds a key or a value that cannot be written as JSON"
        ) from None
    return encode_checked(value, most_bytes)


def encode_checked(value: object, most_bytes: float = MAX_BYTES) -> bytes:
    """The canonical bytes of a value whose types are known to keep it within the subset."""
    try:
        encoded = _ENCODER.encode(value)
    except UnicodeEncodeError:
        raise NotCanonicalError("it holds text that is not valid Unicode") from None
    if len(encoded) > most_bytes:
        raise NotCanonicalError(f"it is longer than {most_bytes:,} bytes")
    return encoded


def require_subset(value: object) -> None:
    """Raise NotCanonicalError for a type, a key or an integer that the subset does not allow."""
    pending = [value]
    for item in pending:
        if isinstance(item, str):
            continue
        if isinstance(item, int):
            if abs(item) > MAX_INTEGER:
                raise NotCanonicalError("it holds an integer of 2^53 or more")
        elif isinstance(item, dict):
            if not "".join(item).isascii():
                raise NotCanonicalError("it holds a key that is not ASCII")
            pending += item.values()
        elif isinstance(item, list | tuple):
            pending += item
        elif item is not None:
            raise NotCanonicalError(f"it holds a {type(item).__name__}")
