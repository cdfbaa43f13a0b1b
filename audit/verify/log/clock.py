"""The log's own time: it tells a clock that was briefly fast from records that are backdated.

A clock that leaps ahead may be wrong, or the log may just have been idle. So a leap is believed
only once the clock has run on from it. Until then the log may return to the time that it left.
"""

from msgspec import Struct

TOLERANCE_MS = 5 * 60_000  # between the clocks of several dealers, and for a slow commit
BRIEF_MS = 60_000  # the longest that a clock may be fast
_EXCURSIONS_KEPT = 10


class Leap(Struct):
    """Times that are further ahead of the settled time than the tolerance."""

    index: int | None  # of the first record that had such a time
    first: int
    last: int
    is_undone: bool = False  # whether an earlier time has come since


class Excursion(Struct, frozen=True):
    """A leap that the log soon came back from."""

    index: int | None
    ahead_ms: int


class LogClock(Struct):
    """What the times of the records so far say that the time is."""

    settled: int = 0  # the latest time that is believed
    leap: Leap | None = None
    excursions: list[Excursion] = []  # the first few
    excursion_count: int = 0

    @property
    def now(self) -> int:
        """The latest time, leaving out any that the log has come back from."""
        return self.leap.last if self.leap and not self.leap.is_undone else self.settled

    def is_backdated(self, time: int) -> bool:
        """Whether a record with this time cannot honestly come next."""
        return time < self.settled - TOLERANCE_MS

    def read(self, time: int, index: int | None) -> None:
        """Take in a time that a dealer read from its clock, for the record at this index."""
        if self.is_backdated(time):
            return
        if leap := self.leap:
            if time < leap.first - TOLERANCE_MS:
                self._undo(leap, time)
            elif time > leap.last + TOLERANCE_MS:  # a further leap
                self.settled, self.leap = self.now, None
            elif time > leap.first + BRIEF_MS:
                self.settled, self.leap = max(time, leap.last), None
            elif time > self.settled + TOLERANCE_MS:
                leap.last = max(leap.last, time)
                return
        if time > self.settled + TOLERANCE_MS:
            self.leap = Leap(index, time, time)
        else:
            self.settled = max(self.settled, time)

    def notes(self) -> list[str]:
        """A sentence for each of the first excursions, and one for all the rest."""
        notes = [
            f"At {'a recent record' if each.index is None else f'record {each.index:,}'} a "
            f"dealer's clock was briefly about {each.ahead_ms // 60_000:,} minutes ahead of the "
            "records that follow. Only a witness can show which of the two times was right."
            for each in self.excursions
        ]
        if more := self.excursion_count - len(notes):
            notes.append(f"A dealer's clock was briefly ahead {more:,} more times.")
        return notes

    def _undo(self, leap: Leap, time: int) -> None:
        if not leap.is_undone:
            leap.is_undone = True
            self.excursion_count += 1
            if len(self.excursions) < _EXCURSIONS_KEPT:
                self.excursions.append(Excursion(leap.index, leap.last - time))
