"""Rebuilds the tree from the records as they pass, and holds each checkpoint against it."""

from collections.abc import Callable, Iterable
from heapq import merge
from typing import NamedTuple

from audit.verdict import Verdict
from audit.verify.log.result import Finding, LogResult
from audit.verify.mismatch import MismatchError
from audit.verify.trust import open_checkpoint
from engine.ledger.keys import Register
from engine.ledger.merkle import Frontier
from engine.ledger.notes import NoteError, read_note


class TreeClaim(NamedTuple):
    """A checkpoint that is yet to be checked, and where it came from."""

    size: int
    source: str  # as in "the checkpoint of 12 records in ..."
    note: str
    is_outside: bool


def claims_in(notes: Iterable[str], source: str, is_outside: bool) -> Iterable[TreeClaim]:
    """A claim for each signed note. A malformed one gets size 0, so that it is refused first."""
    for note in notes:
        try:
            size = read_note(note).checkpoint.size
        except NoteError:
            size = 0  # it is judged, and refused, at once
        yield TreeClaim(size, source, note, is_outside)


class TreeCheck:
    """A tree that is being rebuilt, and the checkpoints still to be compared with it."""

    def __init__(
        self,
        result: LogResult,
        own: Iterable[TreeClaim],
        outside: Iterable[TreeClaim],
        on_node: Callable[[int, int, bytes], None] | None = None,
        frontier: Frontier | None = None,
    ) -> None:
        """`own` must come in order of size. `on_node` is told each node's level, start and hash.

        `frontier` is the tree as an earlier pass left it.
        """
        self._result, self._on_node = result, on_node
        self._claims = merge(own, sorted(outside))
        self._next = next(self._claims, None)
        self._frontier = frontier or Frontier()
        self._start = self._frontier.size
        self._has_differed = False
        self.newest_own: str | None = None

    @property
    def size(self) -> int:
        return self._frontier.size

    def root(self) -> bytes:
        return self._frontier.root()

    @property
    def edge(self) -> tuple[bytes, ...]:
        """The hashes from which a later pass can go on."""
        return self._frontier.hashes

    def add(self, register: Register, node: bytes, level: int = 0) -> None:
        """Add a leaf's or a subtree's hash, and judge each checkpoint that the tree now reaches."""
        completed = self._frontier.append(node, level)
        if self._on_node:
            for height, joined in completed:
                self._on_node(height, self.size - (1 << height), joined)
        self.judge_reached(register)

    def judge_reached(self, register: Register) -> None:
        """Judge each checkpoint that is no larger than the tree."""
        while self._next and self._next.size <= self._frontier.size:
            self._judge(register, self._next)
            self._next = next(self._claims, None)

    def finish(self, register: Register, may_be_stale: bool) -> None:
        """Report checkpoints beyond the end of the tree, and a log with no valid one of its own.

        An archive may simply be older than a checkpoint from outside. A database may not.
        """
        for claim in [self._next, *self._claims] if self._next else []:
            name = f"the checkpoint in {claim.source} has {claim.size:,}"
            if claim.is_outside and may_be_stale:  # even its key may be newer than the file
                self._doubt(f"This file has {self.size:,} records, but {name}; get a newer file.")
            elif self._open(register, claim) is not None:
                self._fail(f"The log has been truncated: it has {self.size:,} records, but {name}.")
        if self.newest_own is None:
            remedy = (
                "get a complete copy"
                if may_be_stale
                else "the operator can sign one with `audit log checkpoint`"
            )
            self._doubt(f"No valid checkpoint covers this log; {remedy}.")
        else:  # a later record may have retired its key
            self._open(register, TreeClaim(0, "the log", self.newest_own, False))

    def _judge(self, register: Register, claim: TreeClaim) -> None:
        name = f"The checkpoint of {claim.size:,} records in {claim.source}"
        if (root := self._open(register, claim)) is None:
            return
        if claim.size < self.size and not claim.is_outside:
            self._fail(f"{name} is out of place: more records come before it than it covers.")
        elif claim.size < self._start:
            self._doubt(
                f"{name} covers fewer records than earlier runs have verified, so this run cannot "
                "check it; check it without --state."
            )
        elif claim.size < self.size:
            self._doubt(
                f"{name} ends among records that this file leaves out; export the whole log to "
                "check it."
            )
        elif root == self.root():
            if not claim.is_outside:
                self._result.checkpoint_size, self.newest_own = claim.size, claim.note
        elif claim.is_outside or not self._has_differed:
            self._has_differed = self._has_differed or not claim.is_outside
            self._fail(
                f"{name} has another root hash than the records give. Since it was signed, records "
                "have been deleted, reordered or rewritten, or the log has been forked into two "
                "versions." + _after_a_restore(register, claim)
            )

    def _open(self, register: Register, claim: TreeClaim) -> bytes | None:
        try:
            return open_checkpoint(register, claim.note).root
        except MismatchError as mismatch:
            detail = f"In {claim.source}: {mismatch}{_after_a_restore(register, claim)}"
            self._result.report(Finding("checkpoint", None, detail), is_foreign=claim.is_outside)
            return None

    def _fail(self, detail: str) -> None:
        self._result.report(Finding("checkpoint", None, detail))

    def _doubt(self, detail: str) -> None:
        self._result.report(Finding("checkpoint", None, detail, Verdict.INSUFFICIENT))


def _after_a_restore(register: Register, claim: TreeClaim) -> str:
    """The likely cause, if the checkpoint is of an origin that the log has left behind."""
    is_earlier = claim.note.partition("\n")[0] in register.origins[:-1]
    return " The log has been restored since." if claim.is_outside and is_earlier else ""
