"""One request to a witness, by c2sp.org/tlog-witness. The witness is not trusted to be brief."""

import http.client
import socket
import threading
from base64 import b64encode
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from engine.errors import InputError, UnavailableError
from engine.schema import quoted

WAIT_SECONDS = 10.0  # to connect, and again for the whole reply
MAX_REPLY_BYTES = 2**16


class Answer(NamedTuple):
    """A witness's status code and the text of its reply."""

    status: int
    text: str


def read_witness_url(url: str) -> str:
    """A witness's submission prefix, without a final slash. Anything else is refused."""
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isascii() and url.isprintable() and not any(map(url.count, " ?#"))
        has_host = parts.hostname and parts.hostname.encode("idna") and parts.port != 0
        if parts.scheme in ("http", "https") and is_plain and has_host and "@" not in parts.netloc:
            return url.rstrip("/").removesuffix("/add-checkpoint")
    shown = quoted(url.rpartition("@")[2])  # never a password
    raise InputError(
        "--witness must be an address like https://witness.example.com, with no password or query, "
        f"not {shown}."
    )


def add_checkpoint(url: str, old_size: int, proof: Sequence[bytes], note: str) -> Answer:
    """Offer a checkpoint, with the proof that it extends the tree of `old_size` records.

    No redirect is followed. Raises UnavailableError if no whole reply comes within the limits.
    """
    lines = [f"old {old_size}", *(b64encode(each).decode() for each in proof), "", note]
    parts = urlsplit(url)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    is_late = threading.Event()
    try:
        with closing(kind(parts.netloc, timeout=WAIT_SECONDS)) as connection:
            connection.connect()
            # A socket's own timeout starts again with every byte that arrives.
            timer = threading.Timer(WAIT_SECONDS, _hang_up, [connection.sock, is_late])
            timer.daemon = True
            timer.start()
            try:
                connection.request(
                    "POST", f"{parts.path}/add-checkpoint", "\n".join(lines).encode()
                )
                with connection.getresponse() as response:
                    status, body = response.status, response.read(MAX_REPLY_BYTES + 1)
            finally:
                timer.cancel()
            if is_late.is_set():
                raise TimeoutError
    except (OSError, ValueError, http.client.HTTPException) as error:
        if is_late.is_set() or isinstance(error, TimeoutError):
            raise UnavailableError(f"It did not answer within {WAIT_SECONDS:g} seconds.") from None
        cause = getattr(error, "strerror", None) or "what it sent is not HTTP"
        raise UnavailableError(f"It gave no answer ({cause}); check its address.") from None
    if len(body) > MAX_REPLY_BYTES:
        raise UnavailableError(
            f"Its reply is longer than {MAX_REPLY_BYTES:,} bytes; check its address."
        )
    return Answer(status, body.decode(errors="replace"))


def _hang_up(connection: socket.socket, is_late: threading.Event) -> None:
    is_late.set()
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
