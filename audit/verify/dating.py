"""Checks the times of a round's records against the cosignatures of outside witnesses.

If a cosigned checkpoint covers a record, the record was written before the witness's time. If it
does not, the record was not yet in the log at about that time, since a dealer sends witnesses only
fresh checkpoints.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.render.figures import timestamp
from audit.verify.integrity import step_name
from audit.verify.mismatch import MismatchError
from engine.ledger.cosignatures import Cosignature, WitnessKey
from engine.ledger.keys import Register
from engine.ledger.merkle import ProofError, check_consistency
from engine.ledger.notes import Checkpoint, Note, NoteError, read_note
from engine.ledger.records import RoundRecord
from engine.ledger.signing import SignatureError

# For two clocks that differ, and for a checkpoint's way to the witness.
TOLERANCE_MINUTES = 5
TOLERANCE = TOLERANCE_MINUTES * 60_000
UNCHECKED = (
    "Witnesses' cosignatures were not checked; to check them, give each witness's key with "
    "--witness-key."
)


@dataclass(frozen=True)
class Dating:
    """The times between which, by one witness's clock, a round was logged."""

    key: WitnessKey
    not_before: int | None  # when it last saw the log without the round's first record
    witnessed_at: int | None  # when it first saw the log with the round's last record


def read_cosigned(text: str) -> Note:
    """The note of a cosigned checkpoint. Raises MismatchError if it is malformed."""
    try:
        return read_note(text)
    except NoteError as error:
        raise MismatchError(f"A cosigned checkpoint is malformed: {error}.") from None


def has_further_lines(checkpoint: str) -> bool:
    """Whether a log's checkpoint has signature lines beside the log's own."""
    return checkpoint.count("\n\N{EM DASH} ") > 1


def check_extends(
    register: Register, signed: Checkpoint, seen: Checkpoint, proof: Sequence[bytes]
) -> None:
    """Raise MismatchError unless the proof shows that the signed tree extends a cosigned one."""
    if seen.origin not in register.origins:
        raise MismatchError(f"A cosigned checkpoint belongs to another log, {seen.origin}.")
    try:
        check_consistency(seen.size, seen.root, signed.size, signed.root, proof)
    except ProofError as error:
        raise MismatchError(
            f"The checkpoint of {seen.size:,} records that a witness cosigned is not shown to "
            f"match this log's first records, since {error}."
        ) from None


def verified(key: WitnessKey, note: Note) -> list[Cosignature]:
    """The key's cosignatures on a note. Raises MismatchError if one is forged or damaged."""
    try:
        return key.cosignatures_on(note)
    except SignatureError:
        raise MismatchError(
            f"The cosignature of {key.name} on the checkpoint of {note.checkpoint.size:,} records "
            "does not verify, so it is damaged or forged."
        ) from None


def date_round(
    key: WitnessKey, notes: Sequence[Note], steps: Sequence[tuple[int, RoundRecord]]
) -> Dating:
    """When the witness saw a round, whose records are given with their indexes.

    Raises MismatchError if a record's own time contradicts a cosignature.
    """
    seen = [(each.checkpoint.size, each.time) for note in notes for each in verified(key, note)]

    def bounds(index: int) -> tuple[int | None, int | None]:
        without = [(size, time) for size, time in seen if size <= index]
        covering = [(size, time) for size, time in seen if size > index]
        return max(without)[1] if without else None, min(covering)[1] if covering else None

    for index, step in steps:
        absent_at, present_at = bounds(index)
        if absent_at is not None and step.time < absent_at - TOLERANCE:
            raise MismatchError(backdated(step_name(step), step.time, key, absent_at))
        if present_at is not None and step.time > present_at + TOLERANCE:
            raise MismatchError(postdated(step_name(step), step.time, key, present_at))
    return Dating(key, bounds(steps[0][0])[0], bounds(steps[-1][0])[1])


def backdated(what: str, time: int, key: WitnessKey, absent_at: int) -> str:
    """The finding for a record that is dated well before the log held it."""
    return (
        f"{what} is dated {timestamp(time)}, but was not yet in the log that {key.name} cosigned "
        f"at {timestamp(absent_at)}, more than {TOLERANCE_MINUTES} minutes later. It was "
        "backdated or held back, or one of the two clocks was wrong."
    )


def postdated(what: str, time: int, key: WitnessKey, present_at: int) -> str:
    """The finding for a record that is dated well after the log held it."""
    return (
        f"{what} is dated {timestamp(time)}, but was already in the log that {key.name} cosigned "
        f"at {timestamp(present_at)}, more than {TOLERANCE_MINUTES} minutes earlier. It was "
        "postdated, or one of the two clocks was wrong."
    )
