"""Records that a run saw before any checkpoint covered them, which later runs must meet again."""

from msgspec import Struct

from audit.verify.heading import heading_of
from audit.verify.log.result import Finding
from audit.verify.log.scan import Carried
from engine.ledger.merkle import leaf_hash
from engine.ledger.signing import Entry

_GONE = (
    "An earlier run saw a record that no checkpoint covered yet. It has since been erased or "
    "changed, and no restore of the log explains that."
)


class Sighting(Struct, frozen=True):
    """What is remembered of an uncovered record, beside its hash."""

    round_id: str | None
    time: int
    origins: int  # how many the log had; a restore adds one


class UncoveredRecords:
    """Ticks off the records that earlier runs left uncovered, and collects those of this run."""

    def __init__(self, earlier: dict[bytes, Sighting], carried: Carried) -> None:
        self._awaited, self._carried = dict(earlier), carried
        self._new: dict[bytes, Sighting] = {}
        self.is_past_the_checkpoint = False

    def add(self, entry: Entry) -> None:
        """Take in the next record of the log."""
        if self._awaited:
            self._awaited.pop(leaf_hash(entry.body), None)
        if self.is_past_the_checkpoint:
            heading, origins = heading_of(entry.body), len(self._carried.register.origins)
            self._new[leaf_hash(entry.body)] = Sighting(heading.round, heading.time, origins)

    def settle(self, is_database: bool) -> tuple[list[Finding], int]:
        """A finding for each record that is gone, and the number that a restore accounts for.

        A copy holds only covered records, so one is awaited until it is too old to come next.
        """
        findings, lost = [], 0
        for leaf, seen in list(self._awaited.items()):
            if seen.origins < len(self._carried.register.origins):
                lost += 1
            elif is_database or (seen.time and self._carried.clock.is_backdated(seen.time)):
                findings.append(Finding("gaps", seen.round_id, _GONE))
            else:
                continue
            del self._awaited[leaf]
        return findings, lost

    def to_remember(self) -> dict[bytes, Sighting]:
        """The records that the next run must look for, by their hashes."""
        return self._awaited | self._new
