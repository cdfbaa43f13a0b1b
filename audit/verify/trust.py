"""What everything else is checked against: the log's keys, its checkpoints and its rules."""

from collections.abc import Iterable
from functools import lru_cache

from audit.verify.mismatch import MismatchError, require_equal
from engine import canonical
from engine.catalog.game import Game, game_from_document
from engine.errors import InputError
from engine.ledger import records
from engine.ledger.keys import Register
from engine.ledger.notes import ROOT_KEY_NAME, Checkpoint, NoteError, read_note, verifier_key
from engine.ledger.records import Genesis, Key, Record, Rules
from engine.ledger.signing import Entry, PublicKey, SignatureError, check_key, key_id
from rng.commitments import rules_digest

NO_OUTSIDE_KEY = (
    "No root key was given from outside the log, so nothing shows whose log this is; give the root "
    "public key that you trust with --key."
)


def read_record(entry: Entry, what: str) -> Record:
    """The entry's record. Raises MismatchError, calling it `what`, if it is malformed."""
    try:
        return records.decode(entry.body)
    except records.MalformedError as error:
        raise MismatchError(f"{what} is malformed: {error}.") from None


def establish_trust(key_entries: Iterable[Entry]) -> Register:
    """The register that a log's genesis and key records give, each checked in turn.

    Raises MismatchError if one fails or there is no genesis. The root key is still only the log's
    own word: `check_root` compares it with a trusted one.
    """
    register = Register()
    for entry in key_entries:
        register = with_key_entry(register, entry)
    if not register.origins:
        raise MismatchError(
            "The log's first (genesis) record, which names its root key, is missing."
        )
    return register


def with_key_entry(register: Register, entry: Entry) -> Register:
    """The register after one more genesis or key record.

    Raises MismatchError unless it is a key that the root key signed for this log, or the genesis of
    a new origin under the same root key.
    """
    record = read_record(entry, "A genesis or key record")
    require_no_receipt(entry)
    if isinstance(record, Genesis):
        if register.origins:
            root = register.root_key.hex()
            require_equal(
                "The root key in a later genesis record",
                record.root_key,
                root,
                "the first genesis record has",
            )
        if record.origin in register.origins:
            raise MismatchError(
                f"The log has two genesis records for the origin {record.origin}, but each origin "
                "may start only once."
            )
    elif isinstance(record, Key):
        statement = record.statement
        if statement.origin not in register.origins:
            raise MismatchError(
                f"A key in the log is for the origin {statement.origin}, which has no genesis "
                "record to start it."
            )
        try:
            check_key(register.root_key, record)
        except SignatureError:
            raise MismatchError(
                f"The log lists a {statement.purpose} key that its root key did not sign."
            ) from None
        # Retiring a key must not be a way to have the root key vouch for it.
        is_known = key_id(bytes.fromhex(statement.public_key)) in register.keys
        if statement.retired_from is not None and not is_known:
            raise MismatchError(
                f"The log retires a {statement.purpose} key that was never put in use."
            )
    else:
        raise MismatchError(
            f"A {records.type_of(record)} record was found among the log's key records."
        )
    return register.after(record)


def require_no_receipt(entry: Entry) -> None:
    """Raise MismatchError if this record of no round carries a signature or a key ID."""
    if entry.key_id is not None or entry.signature is not None:
        raise MismatchError(
            "A record that belongs to no round carries a receipt signature, which only a round's "
            "records may have."
        )


def check_origin(register: Register, origin: str) -> None:
    """Raise MismatchError unless the root key signed a key for this origin.

    A genesis is not signed, so its keys are what shows that the root key made it.
    """
    if all(key.origin != origin for key in register.keys.values()):
        raise MismatchError(
            f"The root key signed no key for the origin {origin}, so nothing shows that the root "
            "key's owner started it."
        )


def check_root(register: Register, outside: PublicKey) -> None:
    """Raise MismatchError unless the log's root key is the one trusted from outside it."""
    logged, expected = (verifier_key(ROOT_KEY_NAME, key) for key in (register.root_key, outside))
    require_equal("The root key", logged, expected, "the trusted one is")


def open_checkpoint(register: Register, text: str) -> Checkpoint:
    """The checkpoint in a note. Raises MismatchError unless a key allowed to sign it did."""
    try:
        note = read_note(text)
    except NoteError as error:
        raise MismatchError(f"A checkpoint is malformed: {error}.") from None
    checkpoint = note.checkpoint
    name = f"The checkpoint of {checkpoint.size:,} records"
    for key in register.for_purpose("checkpoint").values():
        if key.origin == checkpoint.origin and note.is_signed_by(key.public_key):
            if not key.may_sign_tree(checkpoint.size):
                raise MismatchError(f"{name} was signed by a key that had been retired.")
            return checkpoint
    raise MismatchError(f"{name} was not signed by a checkpoint key of this log.")


def logged_game(entry: Entry | None, digest: str) -> Game:
    """The game that a round's digest stands for.

    Raises MismatchError unless the entry holds valid rules that hash to that digest.
    """
    if entry is None:
        raise MismatchError(f"The rules record {digest} is missing from the log.")
    return _logged_game(entry, digest)


@lru_cache(maxsize=256)
def _logged_game(entry: Entry, digest: str) -> Game:
    record = read_record(entry, f"The rules record {digest}")
    require_no_receipt(entry)
    if not isinstance(record, Rules):
        raise MismatchError(
            f"A {records.type_of(record)} record was found where the round's rules should be."
        )
    computed = rules_digest(canonical.encode(record.document)).hex()
    for logged in (digest, record.digest):
        require_equal("The rules digest", logged, computed, "the logged rules hash to")
    try:
        return game_from_document(record.document)
    except InputError as error:
        raise MismatchError(f"The logged rules are not a valid game: {error}") from None
