"""The log read in order for a wallet: a run of records, with proof that it is exactly the log's.

Only records under a signed checkpoint are given. Their positions never change, whichever worker
answers, so a reader that keeps its cursor misses nothing and sees nothing twice. A cursor also
holds the tree's root at its position, which shows whether a restore has lost what was read.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from audit.log_io.exports import newest_checkpoint
from audit.service.errors import LogRestoredError
from engine.dealer.custody import read_own, read_register
from engine.errors import ConflictError, UnavailableError
from engine.ledger.merkle import range_hash
from engine.ledger.notes import read_note
from engine.ledger.records import Genesis, Open, RoundRecord
from engine.ledger.signing import Entry
from engine.store.reading import Reader

CURSOR = "[0-9]{1,15}(:[0-9a-f]{64}:[!-~]{1,200})?"  # a position; then the root there, and origin


class Run(NamedTuple):
    """Records that follow each other in the log, and what a reader needs beside them."""

    start: int
    entries: list[Entry]
    openings: list[Entry]  # of the rounds that were opened before `start`
    checkpoint: str
    proof: list[bytes]
    next: str
    more: bool


def read_run(log: Reader, cursor: str, limit: int, rewind: bool) -> Run:
    """Up to `limit` records from the cursor on. With `rewind`, it goes back to before any loss."""
    note = newest_checkpoint(log)
    size = note.checkpoint.size
    start = _start(log, cursor, size, rewind)
    end = min(start + limit, size)
    entries = [each for each, _, _ in log.in_tree_order(start, end) if isinstance(each, Entry)]
    steps = [step for each in entries if isinstance(step := read_own(each.body), RoundRecord)]
    earlier = {step.round for step in steps} - {s.round for s in steps if isinstance(s, Open)}
    openings = [first for first, *_later in log.entries(earlier).values()]
    if len(entries) < end - start or len(openings) < len(earlier):
        raise UnavailableError("Records are missing from the log. `audit log verify` says which.")
    proof = [range_hash(log.tree.hash_of, *each) for each in _around(range(start, end), 0, size)]
    following = f"{end}:{log.tree.root(end).hex()}:{note.checkpoint.origin}"
    return Run(start, entries, openings, note.text, proof, following, end < size)


def _start(log: Reader, cursor: str, size: int, rewind: bool) -> int:
    digits, root, origin = (*cursor.split(":", 2), "", "")[:3]
    position = int(digits)
    if position <= size and root in ("", log.tree.root(position).hex()):
        return position
    if origin in ("", read_register(log).origin):
        raise ConflictError(
            f"The log does not start with the {position:,} records that `after` says were read. "
            "Check `after`. If the database was put back from a backup, run `audit log restore`."
        )
    kept = min(position, _kept_of(log, origin))
    if not rewind:
        raise LogRestoredError(
            "Records that you have already read are no longer in the log: it was restored from a "
            f"backup, or it is another log. Ask with rewind=true to go on from position {kept}."
        )
    return kept


def _kept_of(log: Reader, origin: str) -> int:
    """How many records the restore that ended this origin is sure to have left in their places."""
    logged = (read_own(entry.body) for entry in log.key_entries())
    geneses = [record for record in logged if isinstance(record, Genesis)]
    for ended, restored in pairwise(geneses):
        if ended.origin == origin and restored.previous:
            return read_note(restored.previous).checkpoint.size
    return 0


def _around(run: range, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The leaves of each largest node that lies wholly before or after the run, from the left."""
    if end <= run.start or start >= run.stop:
        yield start, end
    elif end - start > 1:
        middle = start + (1 << (end - start - 1).bit_length() - 1)
        yield from _around(run, start, middle)
        yield from _around(run, middle, end)
