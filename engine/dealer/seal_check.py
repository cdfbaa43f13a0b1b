"""Checks that `seal.key` is the key that encrypts the seeds of the log's open rounds.

The log names the signing keys, but not this one, and any 32 bytes would work for new rounds. So a
check value is kept beside the key. In a home that has no check value yet, the key is tried on the
open rounds.
"""

from contextlib import suppress

from engine.dealer.keyring import Keyring
from engine.dealer.sealing import Sealer
from engine.errors import UnavailableError
from engine.ledger.merkle import leaf_hash
from engine.store.reading import Reader

_ROUNDS_TRIED = 20  # more than one, since a round that was edited opens under no key


def checked_sealer(log: Reader, keyring: Keyring) -> Sealer:
    """The home's sealer. Raises UnavailableError if its key is not the log's."""
    sealer, kept = keyring.sealer(), keyring.seal_check()
    if kept != sealer.check_value():
        sealed = log.some_sealed_seeds(_ROUNDS_TRIED)
        if (kept or sealed) and not _opens_any(log, sealer, sealed):
            raise keyring.wrong_seal_key()
        with suppress(UnavailableError):  # the keys may be mounted read-only
            keyring.keep_seal_check(sealer)
    return sealer


def _opens_any(log: Reader, sealer: Sealer, sealed: dict[str, bytes]) -> bool:
    for round_id, entries in log.entries(sealed).items():
        for entry in entries:  # another dealer may have added steps since the seed was read
            with suppress(UnavailableError):
                sealer.unseal(sealed[round_id], leaf_hash(entry.body))
                return True
    return False
