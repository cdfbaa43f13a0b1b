"""Receipts: those that the log keeps, and those that a player brings."""

from collections.abc import Sequence

from audit.verify.heading import ENDINGS, heading_of
from audit.verify.integrity import step_name
from audit.verify.mismatch import MismatchError
from audit.verify.trust import read_record
from engine.ledger.documents import CountersignedReceipt
from engine.ledger.keys import Register
from engine.ledger.records import Close, RoundRecord
from engine.ledger.signing import Entry, SignatureError, check_receipt


def check_receipts(
    register: Register, steps: Sequence[RoundRecord], entries: Sequence[Entry], signatures: bool
) -> None:
    """Raise MismatchError unless each transaction ends in a receipt from a key then in use.

    That is checked even if `steps` were unreadable. The signatures themselves are verified only if
    `signatures` is true.
    """
    for seq, entry in enumerate(entries):
        is_unsigned = entry.signature is None and entry.key_id is None
        if is_unsigned and seq + 1 < len(entries) and (not steps or _goes_on(steps, seq)):
            continue
        key = register.keys.get(entry.key_id or "")
        if key is None or key.purpose != "receipt":
            problem = "has no signature (receipt) from any of this log's receipt keys"
        elif not key.may_sign_record(entry.index):
            problem = "was signed by a receipt key that had been retired"
        elif signatures and not _is_signed(key.public_key, entry):
            problem = (
                "does not match the dealer's signature, so the record or the signature was changed "
                "after signing"
            )
        else:
            continue
        raise MismatchError(f"{step_name(steps[seq]) if steps else f'Step {seq}'} {problem}.")


def is_covered(entry: Entry, signed_size: int) -> bool:
    """Whether the record is among the first `signed_size` leaves of the tree."""
    return entry.index is not None and entry.index < signed_size


def check_own_receipt(register: Register, entry: Entry) -> None:
    """Raise MismatchError unless this one logged record was signed by a receipt key then in use."""
    key = register.for_purpose("receipt").get(entry.key_id or "")
    if not (key and key.may_sign_record(entry.index) and _is_signed(key.public_key, entry)):
        raise MismatchError(
            f"Step {heading_of(entry.body).seq} has no valid signature from any of this log's "
            "receipt keys."
        )


def open_receipt(register: Register, receipt: Entry) -> RoundRecord:
    """The round's record in a receipt. Raises MismatchError unless a receipt key signed it.

    A key ID is only a hint, so every key is tried. Anyone else's signatures are passed over.
    """
    keys = register.for_purpose("receipt").values()
    signed = receipt.alternatives if isinstance(receipt, CountersignedReceipt) else [receipt]
    if not any(_is_signed(key.public_key, each) for key in keys for each in signed):
        raise MismatchError(
            "A player's receipt was not signed by a receipt key of this log, so it was altered or "
            "comes from another log."
        )
    record = read_record(receipt, "A player's receipt")
    if not isinstance(record, RoundRecord):
        raise MismatchError("A player's receipt is not for a step of a round.")
    return record


def check_players_receipts(
    register: Register, entries: Sequence[Entry], receipts: Sequence[Entry], may_be_stale: bool
) -> list[RoundRecord]:
    """Raise MismatchError unless each receipt is genuine and its record is among the entries.

    With `may_be_stale`, missing records that may simply be newer than this copy of the round are
    returned instead.
    """
    logged, newer = {entry.body for entry in entries}, []
    for receipt in receipts:
        record = open_receipt(register, receipt)
        if receipt.body in logged:
            continue
        if not may_be_stale or is_contradicted(record, entries):
            raise MismatchError(not_in_the_log(record))
        newer.append(record)
    return newer


def is_contradicted(missing: RoundRecord, entries: Sequence[Entry]) -> bool:
    """Whether the round has another record in this one's place, or has ended before it."""
    return any(
        each.seq == missing.seq or (each.type in ENDINGS and (each.seq or 0) < missing.seq)
        for each in (heading_of(entry.body) for entry in entries)
    )


def not_in_the_log(signed: RoundRecord) -> str:
    """The message for a receipt whose record the log lacks."""
    return (
        f"{step_name(signed)}: the player holds the dealer's signed receipt for a record that is "
        "not in the log, so that record was deleted or rewritten."
    )


def _goes_on(steps: Sequence[RoundRecord], seq: int) -> bool:
    """Whether the next record belongs to the same transaction."""
    return isinstance(steps[seq + 1], Close) or getattr(steps[seq], "by", "") == "timeout"


def _is_signed(public_key: bytes, entry: Entry) -> bool:
    try:
        check_receipt(public_key, entry)
    except SignatureError:
        return False
    return True
