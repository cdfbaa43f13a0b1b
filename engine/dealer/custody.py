"""The acts that need the root key: founding a log, giving it a new origin, and changing keys.

Each runs while no one else writes. Dealing never needs the root key, so it can be kept offline.
"""

import secrets
from collections.abc import Sequence
from typing import get_args

from engine.dealer.keyring import Keyring
from engine.errors import InputError, UnavailableError
from engine.ledger import records
from engine.ledger.keys import LoggedKey, Register
from engine.ledger.records import Genesis, Key, KeyStatement, Purpose, Record
from engine.ledger.signing import ALGORITHM, Entry, Signer, sign_key
from engine.store.reading import Reader
from engine.store.writing import Writer

PURPOSES: tuple[Purpose, ...] = get_args(Purpose)


def found_log(log: Writer, keyring: Keyring, now: int) -> None:
    """Start a new log, and make the home's root key if it has none."""
    start_origin(log, keyring, keyring.root(create=True), now)
    keyring.keep_seal_check(keyring.sealer())


def start_origin(
    log: Writer,
    keyring: Keyring,
    root: Signer,
    now: int,
    previous: str | None = None,
    newest_known: str | None = None,
) -> None:
    """Log a genesis record with a new origin and fresh keys, and retire any earlier keys."""
    register = read_register(log)
    if register.origins:
        _require_root(register, root)
    keyring.prepare(root.public_key)
    origin, size = f"cutcard/{secrets.token_hex(12)}", log.tree.drain_outbox()
    genesis = Genesis(
        time=now,
        origin=origin,
        root_key=root.public_key.hex(),
        previous=previous,
        newest_known=newest_known,
    )
    retired = [key for key in register.keys.values() if key.retired_from is None]
    new = [LoggedKey(each, origin, keyring.new_signer(each).public_key, None) for each in PURPOSES]
    append_unsigned(log, [genesis, *_key_records(root, retired, new, size, now)])


def rotate_key(
    log: Writer, keyring: Keyring, root: Signer, purpose: Purpose, now: int
) -> LoggedKey:
    """Retire the key for one purpose, and log and return a new one.

    The old key stays good for every record that is already in the log.
    """
    register = read_register(log)
    _require_root(register, root)
    retired = [key for key in register.for_purpose(purpose).values() if key.retired_from is None]
    new = LoggedKey(purpose, register.origin, keyring.new_signer(purpose).public_key, None)
    append_unsigned(log, _key_records(root, retired, [new], log.tree.drain_outbox(), now))
    return new


def read_register(log: Reader) -> Register:
    """The log's origins and keys, taken on trust: no signature is checked."""
    logged = [read_own(entry.body) for entry in log.key_entries()]
    return Register.of(record for record in logged if isinstance(record, Genesis | Key))


def active_signer(register: Register, keyring: Keyring, purpose: Purpose) -> Signer:
    """The private key now in use for this purpose. Raises UnavailableError if there is none."""
    if (key := register.active(purpose)) is None:
        raise UnavailableError(f"The log has no {purpose} key; run `audit keys rotate {purpose}`.")
    return keyring.signer(purpose, key.public_key)


def append_unsigned(log: Writer, new: Sequence[Record]) -> None:
    """Add records that carry no receipt: genesis, key and rules records."""
    log.append([(record, Entry(records.encode(record))) for record in new])


def read_own(body: bytes) -> Record:
    """Decode a record that the dealer wrote. Raises UnavailableError if it is damaged."""
    try:
        return records.decode(body)
    except records.MalformedError as error:
        raise UnavailableError(
            f"A record in the log is damaged ({error}); restore the log from a backup."
        ) from None


def _require_root(register: Register, root: Signer) -> None:
    if register.root_key != root.public_key:
        raise InputError("This is not the log's root key; give the right file with --root-key.")


def _key_records(
    root: Signer, retired: Sequence[LoggedKey], new: Sequence[LoggedKey], size: int, now: int
) -> list[Key]:
    changes = [*((key, size) for key in retired), *((key, None) for key in new)]
    return [
        sign_key(
            root, KeyStatement(key.origin, key.purpose, ALGORITHM, key.public_key.hex(), end), now
        )
        for key, end in changes
    ]
