"""HMAC_DRBG with SHA-512, as NIST SP 800-90A Rev. 1 defines it in section 10.1.2.

This is the algorithm, not a validated module. Prediction resistance is not offered: a generator
lives for one round, and its seed is published when the round ends.
"""

import hmac
from collections.abc import Iterator
from itertools import islice

from rng.errors import GeneratorError

BLOCK_BYTES = 64
# The limits of table 2, at a security strength of 256 bits.
MIN_ENTROPY_BYTES = 32
MAX_REQUEST_BYTES = 2**16
RESEED_INTERVAL = 2**48
MIN_NONCE_BYTES = 16  # half the strength (8.6.7)


class HmacDrbg:
    """A deterministic random bit generator: the same inputs always give the same bytes."""

    def __init__(self, entropy: bytes, nonce: bytes, personalization: bytes = b"") -> None:
        """Instantiate (10.1.2.3)."""
        if len(nonce) < MIN_NONCE_BYTES:
            raise GeneratorError(
                f"The generator needs a nonce of at least {MIN_NONCE_BYTES} bytes."
            )
        self._key = b"\x00" * BLOCK_BYTES
        self._value = b"\x01" * BLOCK_BYTES
        self.reseed(entropy, nonce + personalization)

    def reseed(self, entropy: bytes, additional: bytes = b"") -> None:
        """Mix fresh entropy into the state (10.1.2.4)."""
        if len(entropy) < MIN_ENTROPY_BYTES:
            raise GeneratorError(
                f"The generator needs at least {MIN_ENTROPY_BYTES} bytes of entropy."
            )
        self._update(entropy + additional)
        self._requests = 0

    def generate(self, size: int, additional: bytes = b"") -> bytes:
        """The next `size` bytes of output (10.1.2.5)."""
        if not 0 <= size <= MAX_REQUEST_BYTES:
            raise GeneratorError(
                f"The generator gives at most {MAX_REQUEST_BYTES} bytes for one request."
            )
        if self._requests >= RESEED_INTERVAL:
            raise GeneratorError(
                "The generator has reached its limit of requests, and must be reseeded."
            )
        if additional:
            self._update(additional)
        output = b"".join(islice(self._blocks(), -(-size // BLOCK_BYTES)))
        self._update(additional)
        self._requests += 1
        return output[:size]

    def _blocks(self) -> Iterator[bytes]:
        while True:
            self._value = hmac.digest(self._key, self._value, "sha512")
            yield self._value

    def _update(self, provided: bytes) -> None:
        """Update (10.1.2.2)."""
        for separator in (b"\x00", b"\x01") if provided else (b"\x00",):
            self._key = hmac.digest(self._key, self._value + separator + provided, "sha512")
            self._value = hmac.digest(self._key, self._value, "sha512")

    @classmethod
    def stream(cls, entropy: bytes, nonce: bytes, personalization: bytes) -> Iterator[bytes]:
        """Yield a new generator's first `generate(MAX_REQUEST_BYTES)`, one block at a time."""
        generator = cls(entropy, nonce, personalization)
        return islice(generator._blocks(), MAX_REQUEST_BYTES // BLOCK_BYTES)
