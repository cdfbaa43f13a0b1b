"""A witness's rule: accept a checkpoint only with proof that it extends the last one seen."""

from audit.verify.mismatch import MismatchError
from audit.verify.trust import check_root, establish_trust, open_checkpoint
from engine.ledger.documents import Update
from engine.ledger.merkle import ProofError, check_consistency
from engine.ledger.notes import Checkpoint
from engine.ledger.signing import Entry, PublicKey


def check_update(root_key: PublicKey, seen: Checkpoint | None, update: Update) -> Checkpoint:
    """The update's checkpoint, once it is shown to extend the one last `seen`, if any.

    Raises MismatchError if it does not, or if no key under `root_key` signed it.
    """
    register = establish_trust(Entry(record.encode()) for record in update.context)
    check_root(register, root_key)
    offered = open_checkpoint(register, update.checkpoint)
    if seen is None:
        return offered
    if seen.origin not in register.origins:
        raise MismatchError(
            f"This is the log {offered.origin}, but the witness has been following another, "
            f"{seen.origin}."
        )
    cause = "" if offered.origin == seen.origin else " It has been restored from an older copy."
    if offered.size < seen.size:
        raise MismatchError(
            f"The log has been truncated: it has {offered.size:,} records, and the witness saw "
            f"{seen.size:,}.{cause}"
        )
    try:
        proof = [bytes.fromhex(each) for each in update.proof]
        check_consistency(seen.size, seen.root, offered.size, offered.root, proof)
    except ProofError as error:
        raise MismatchError(
            f"The log has been rewritten or forked into two versions: its first {seen.size:,} "
            f"records are not shown to be those that the witness saw, since {error}.{cause}"
        ) from None
    return offered
