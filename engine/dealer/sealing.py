"""AES-256-GCM for live seeds.

    key    = HMAC-SHA-256(the seal key, frame("seal", leaf hash of the round's latest record))
    sealed = 12 random bytes as the nonce + ciphertext + tag

That hash stands, through the chain, for all the round's records. So the dealer cannot be made to
go on with, and sign, a round that someone has edited. Each step has a key of its own because
SP 800-38D allows one key only 2^32 random nonces, which a busy dealer would use up in weeks.
"""

import hmac
import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from engine.errors import UnavailableError
from rng.commitments import frame

_NONCE_BYTES = 12


class Sealer:
    """Encrypts the server seeds of open rounds, for storage in the database."""

    def __init__(self, secret: bytes) -> None:
        self._secret = secret

    def seal(self, seed: bytes, latest_hash: bytes) -> bytes:
        """The seed, encrypted under a key that is tied to the round's latest record."""
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._cipher(latest_hash).encrypt(nonce, seed, None)

    def unseal(self, sealed: bytes, latest_hash: bytes) -> bytes:
        """The decrypted seed. Raises UnavailableError if the bytes, hash or seal key differ."""
        nonce, ciphertext = sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]
        try:
            return self._cipher(latest_hash).decrypt(nonce, ciphertext, None)
        except (InvalidTag, ValueError):
            raise UnavailableError(
                "The round's server seed cannot be decrypted: either its records were changed, or "
                "seal.key is not this log's. Settle the round with the player, using the player's "
                "receipts."
            ) from None

    def check_value(self) -> str:
        """A check value that distinguishes this key from any other, without revealing the key."""
        return hmac.digest(self._secret, frame("seal-check"), "sha256").hex()

    def _cipher(self, latest_hash: bytes) -> AESGCM:
        return AESGCM(hmac.digest(self._secret, frame("seal", latest_hash), "sha256"))
