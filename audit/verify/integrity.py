"""Checks of a round that need no cards: its order, chain, listing and commitments."""

from collections.abc import Sequence
from itertools import pairwise

from audit.verify.mismatch import MismatchError, require_equal
from audit.verify.trust import check_origin
from engine.ledger.keys import Register
from engine.ledger.merkle import leaf_hash
from engine.ledger.records import Action, Close, Deal, Frozen, Open, RoundRecord, Void, type_of
from engine.ledger.signing import Entry
from engine.ledger.summary import RoundSummary
from rng import commitments

_MAY_FOLLOW: dict[type, tuple[type, ...]] = {
    Open: (Deal, Void, Frozen),
    Deal: (Action, Close, Frozen),
    Action: (Action, Close, Frozen),
}


def step_name(record: RoundRecord) -> str:
    """A record's name in messages, such as "Step 2 (hit)"."""
    return f"Step {record.seq} ({record.action if isinstance(record, Action) else type_of(record)})"


def check_order(round_id: str, steps: Sequence[RoundRecord]) -> None:
    """Raise MismatchError unless the steps are this round's, from 0, in the protocol's order."""
    for place, step in enumerate(steps):
        if place and isinstance(step, Open):
            raise MismatchError("The round was opened twice.")
        if (step.seq, step.round) != (place, round_id):
            require_equal(f"{step_name(step)}, round ID", step.round, round_id, "the round is")
            raise MismatchError(
                f"{step_name(step)} was found where step {place} should be: records were deleted, "
                "repeated or reordered."
            )
    if not isinstance(steps[0], Open):
        raise MismatchError(
            f"{step_name(steps[0])} comes first, but a round must begin with the record that opens "
            "it."
        )
    for before, step in pairwise(steps):
        if not isinstance(step, _MAY_FOLLOW.get(type(before), ())):
            raise MismatchError(
                f"{step_name(step)} cannot follow a step of type {type_of(before)}."
            )


def check_chain(steps: Sequence[RoundRecord], entries: Sequence[Entry]) -> None:
    """Raise MismatchError unless each step holds the previous one's hash, and is no earlier."""
    previous_hash, previous_time = None, 0
    for step, entry in zip(steps, entries, strict=True):
        if step.prev != previous_hash:
            where = f"{step_name(step)}, hash of the step before"
            require_equal(where, step.prev, previous_hash, "that step hashes to")
        if step.time < previous_time:
            raise MismatchError(f"{step_name(step)} is dated before the step that it follows.")
        previous_hash, previous_time = leaf_hash(entry.body).hex(), step.time


def check_listing(listed: RoundSummary | None, derived: RoundSummary) -> None:
    """Raise MismatchError unless the stored search columns are those that the records give."""
    if listed is None:
        raise MismatchError(
            "The round is missing from the log's search index, so no search finds it."
        )
    if listed != derived:
        for column in derived.__struct_fields__:
            both = getattr(listed, column), getattr(derived, column)
            require_equal(f"The search index, column {column}", *both, "the records give")


def check_round_id(register: Register, opened: Open) -> None:
    """Raise MismatchError unless the ID follows from a log origin and the client's commitment."""
    if opened.origin not in register.origins:
        raise MismatchError(
            f"Step 0 (open) names the log {opened.origin} as its origin, which is not this log."
        )
    check_origin(register, opened.origin)
    derived = commitments.round_id(opened.origin, bytes.fromhex(opened.client_commitment))
    require_equal("Step 0 (open), round ID", opened.round, derived.hex(), "the commitment gives")


def check_client_commitment(opened: Open, deal: Deal) -> None:
    """Raise MismatchError unless the revealed client seed is the one committed to."""
    derived = commitments.client_commitment(bytes.fromhex(deal.client_seed)).hex()
    source = "the client seed of step 1 gives"
    require_equal("Step 0 (open), client commitment", opened.client_commitment, derived, source)


def check_server_commitment(opened: Open, ending: Close | Void) -> None:
    """Raise MismatchError unless the revealed server seed is the one committed to."""
    inputs = map(bytes.fromhex, (opened.round, opened.rules_digest, ending.server_seed))
    derived = commitments.server_commitment(opened.origin, *inputs).hex()
    source = f"the server seed of step {ending.seq} gives"
    require_equal("Step 0 (open), server commitment", opened.server_commitment, derived, source)
