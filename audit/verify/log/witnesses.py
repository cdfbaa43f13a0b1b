"""Holds a log's records, as they pass, against the cosignatures that stand among them."""

from collections.abc import Sequence
from heapq import heappush, heappushpop

from msgspec import Struct

from audit.verdict import Verdict
from audit.verify.dating import (
    TOLERANCE,
    TOLERANCE_MINUTES,
    UNCHECKED,
    backdated,
    has_further_lines,
    postdated,
    read_cosigned,
    verified,
)
from audit.verify.heading import RecordHeading
from audit.verify.log.result import Finding, LogResult, WitnessSummary
from audit.verify.log.tree import TreeCheck
from audit.verify.mismatch import MismatchError
from engine.ledger.cosignatures import WitnessKey
from engine.ledger.keys import Register
from engine.ledger.notes import Note

_CHECK = "witnesses"
_LATEST_KEPT = 1000  # of the records between two cosignatures


class Following(Struct):
    """How far the records have been held against one witness."""

    records: int = 0  # that have been
    size: int = 0  # of its latest cosignature so far
    time: int | None = None
    uncovered: int = 0  # records since then
    unbounded: int = 0  # records that came before any cosignature
    latest: list[tuple[int, int, str]] = []  # a heap of uncovered ones: time, index and round
    backdated: set[str] = set()  # rounds reported since then


class Witnessed(Struct):
    """What one pass leaves for the next."""

    records: int = 0
    has_cosignatures: bool = False
    has_differed: bool = False  # after which every cosigned checkpoint would
    by_key: dict[str, Following] = {}


class WitnessCheck:
    """Requires the cosignatures of some witnesses, and dates each record by the nearest two."""

    def __init__(
        self, result: LogResult, tree: TreeCheck, keys: Sequence[WitnessKey], so_far: Witnessed
    ) -> None:
        self._result, self._tree, self._so_far = result, tree, so_far
        self._following = [(key, so_far.by_key.setdefault(key.text, Following())) for key in keys]

    def add_record(self, index: int | None, heading: RecordHeading) -> None:
        """Take in a record. One with no index is not in the tree yet, so nothing covers it."""
        self._so_far.records += 1
        for key, seen in self._following:
            seen.records += 1
            seen.uncovered += 1
            if index is None:
                continue
            push = heappush if len(seen.latest) < _LATEST_KEPT else heappushpop
            push(seen.latest, (heading.time, index, heading.round or ""))
            if seen.time is None:
                seen.unbounded += 1
            elif heading.time < seen.time - TOLERANCE and heading.round not in seen.backdated:
                seen.backdated.update([heading.round] if heading.round else [])
                detail = backdated(f"Record {index}", heading.time, key, seen.time)
                self._fail(heading.round, detail)

    def add_cosigned(self, text: str, register: Register) -> None:
        """Take in a cosigned checkpoint, which must be of the tree as it now stands."""
        self._so_far.has_cosignatures = True
        try:
            note = read_cosigned(text)
        except MismatchError as mismatch:
            self._fail(None, str(mismatch))
            return
        seen, size = note.checkpoint, self._tree.size
        if seen.origin in register.origins and (seen.size, seen.root) == (size, self._tree.root()):
            for key, following in self._following:
                self._add_times(key, following, note)
        elif not self._so_far.has_differed:
            self._so_far.has_differed = True
            self._fail(
                None,
                f"The cosigned checkpoint of {seen.size:,} records does not match the {size:,} "
                "records before it. Either it was altered, or records have been deleted, "
                "reordered or rewritten since a witness saw them.",
            )

    def add_lines_of(self, checkpoint: str, register: Register) -> None:
        """Take in any cosignatures on a file's own checkpoint, once the file has been read."""
        if self._result.checkpoint_size == self._tree.size and has_further_lines(checkpoint):
            self.add_cosigned(checkpoint, register)

    def take_stock(self) -> None:
        """Report what each witness has covered, and the records that it has not."""
        result = self._result
        result.witnesses = [
            WitnessSummary(key, seen.size, seen.time, not seen.uncovered)
            for key, seen in self._following
        ]
        result.cosignatures_unchecked = self._so_far.has_cosignatures and not self._following
        if result.cosignatures_unchecked:
            result.notes.append(UNCHECKED)
        for key, seen in self._following:
            if skipped := self._so_far.records - seen.records:
                self._doubt(
                    f"{skipped:,} records were verified without the key of {key.name}, so their "
                    "times were not checked against it; to check them, start again with a new "
                    "--state file."
                )
            if seen.time is None:
                self._doubt(
                    f"No cosignature by {key.witness} covers any of these records. Check the "
                    "witness's key, and that the log is being sent to it."
                )
                continue
            if seen.uncovered:
                self._doubt(
                    f"No cosignature by {key.witness} covers the last {seen.uncovered:,} records. "
                    "Check again once it has cosigned them, or ask for a file made with "
                    "`audit log export --witness-key`."
                )
            if seen.unbounded:
                result.notes.append(
                    f"{seen.unbounded:,} records come before the first available cosignature by "
                    f"{key.name}, so that witness cannot rule out that they were backdated."
                )
        if self._following:
            result.notes.append(
                "Each record's time was compared with the witnesses' cosignatures before and after "
                f"it, with a tolerance of {TOLERANCE_MINUTES} minutes."
            )

    def _add_times(self, key: WitnessKey, seen: Following, note: Note) -> None:
        try:
            times = [each.time for each in verified(key, note)]
        except MismatchError as mismatch:
            self._fail(None, str(mismatch))
            return
        if not times:
            return
        self._report_postdated(key, seen.latest, min(times))
        if seen.size == note.checkpoint.size and seen.time is not None:
            times.append(seen.time)
        seen.size, seen.time = note.checkpoint.size, max(times)
        seen.uncovered, seen.latest, seen.backdated = 0, [], set()

    def _report_postdated(
        self, key: WitnessKey, latest: Sequence[tuple[int, int, str]], seen_at: int
    ) -> None:
        late = sorted((at, time, name) for time, at, name in latest if time > seen_at + TOLERANCE)
        reported = set()
        for index, time, round_id in late:
            if not round_id or round_id not in reported:
                reported.add(round_id)
                self._fail(round_id or None, postdated(f"Record {index}", time, key, seen_at))
        if len(late) == _LATEST_KEPT:
            self._fail(
                None,
                f"More records near record {late[0][0]} may be postdated: of those between two "
                f"cosignatures, only the {_LATEST_KEPT:,} with the latest times are listed.",
            )

    def _fail(self, round_id: str | None, detail: str) -> None:
        self._result.report(Finding(_CHECK, round_id, detail))

    def _doubt(self, detail: str) -> None:
        self._result.report(Finding(_CHECK, None, detail, Verdict.INSUFFICIENT))
