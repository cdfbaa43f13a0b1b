"""A witness's memory: one checkpoint in a file, replaced only by one that extends it."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from audit.log_io import files
from audit.log_io.exports import update_since
from audit.verdict import Verdict
from audit.verify.mismatch import MismatchError
from audit.verify.witness import check_update
from engine.errors import InputError
from engine.home import Home, write_durably
from engine.ledger.documents import Update, write_document
from engine.ledger.notes import Checkpoint
from engine.store.database import Database


@dataclass(frozen=True)
class Sighting:
    """What a witness concluded from one look at the log."""

    verdict: Verdict
    conclusion: str
    remembered: Checkpoint | None

    def json(self) -> dict[str, object]:
        kept = self.remembered
        return {
            "verdict": self.verdict,
            "conclusion": self.conclusion,
            "origin": kept and kept.origin,
            "size": kept and kept.size,
            "root": kept and kept.root.hex(),
        }


def witness_log(
    home: Home,
    source: Path | Callable[[int], Update] | None,
    key_file: Path | None,
    state: Path | None,
) -> Sighting:
    """Checks that the log only grew since the witness last saw it, and remembers its new state.

    `source` is a file, a function of the size last seen, or None for the database.
    """
    memory = state or home.witnessed
    seen = files.read_checkpoint(memory).checkpoint if memory.exists() else None
    size_seen = seen.size if seen else 0
    if callable(source):
        update = source(size_seen)
    elif source:
        update = files.read_file(source, Update, "a witness update")
        if seen and update.since != size_seen:
            raise InputError(
                f"{source} is an update for a witness that has seen {update.since} records, but "
                f"this witness has seen {size_seen}; ask the operator for a file made with `audit "
                f"log checkpoint --since {size_seen} -o FILE`."
            )
    else:
        with Database.for_reading(home) as database, database.reading() as log:
            update = update_since(log, size_seen)
    root_key = files.required_root(home, key_file)
    if state is None:
        home.make()
    try:
        offered = check_update(root_key, seen, update)
    except MismatchError as mismatch:
        # Two signed checkpoints that cannot both be true are the evidence, so both are kept.
        content = write_document(update)
        evidence = memory.with_name(f"{memory.name}.refused-{sha256(content).hexdigest()[:12]}")
        write_durably(evidence, content)
        return Sighting(
            Verdict.FAIL, f"{mismatch} The refused update is kept as evidence in {evidence}.", seen
        )
    write_durably(memory, update.checkpoint.encode())
    if seen is None:
        conclusion = (
            f"This is the first time that this witness has seen the log {offered.origin}, so there "
            f"was nothing to compare it with. Its checkpoint of {offered.size:,} records is saved "
            "for the next check."
        )
    else:
        conclusion = (
            f"The log now has {offered.size:,} records, and the {seen.size:,} that this witness "
            "saw before are unchanged."
        )
        if offered.origin != seen.origin:
            conclusion += (
                f" It has been restored from a copy, and now has the origin {offered.origin}."
            )
    return Sighting(Verdict.PASS, conclusion, offered)
