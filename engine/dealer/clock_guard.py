"""When the dealer believes the machine's clock.

A void or a timeout cannot be undone, so one wrong reading must not cause any. The clock is compared
with a stopwatch, which cannot be set. While both advance together, their difference stays the same.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

from engine.errors import UnavailableError

JUMP_MS = 30_000  # a smaller change between two readings is an ordinary correction
HOLD_MS = 60_000  # for which a clock that has jumped must keep its new time
PROBATION_MS = 10_000  # for which a dealer that has just started watches the clock


def monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class ClockError(UnavailableError):
    """The clock cannot be believed yet. The request is safe to repeat."""


class _Setting(NamedTuple):
    offset: int  # the clock minus the stopwatch
    since: int  # by the stopwatch

    def explains(self, offset: int) -> bool:
        return abs(offset - self.offset) <= JUMP_MS


class ClockGuard:
    """Watches the readings of one clock for jumps."""

    def __init__(self, first_reading: int, stopwatch: Callable[[], int] = monotonic_ms) -> None:
        self._stopwatch = stopwatch
        started = stopwatch()
        self._believed = _Setting(first_reading - started, started)
        self._doubted: _Setting | None = None

    def may_end_rounds(self, reading: int) -> bool:
        """Whether deadlines may be judged by this reading, which was taken just now.

        Raises ClockError if it should not even date a record.
        """
        elapsed = self._stopwatch()
        seen, believed = _Setting(reading - elapsed, elapsed), self._believed
        if believed.explains(seen.offset):
            self._believed = believed._replace(offset=seen.offset)
        elif elapsed - believed.since < PROBATION_MS and seen.offset < believed.offset:
            self._believed = seen  # the dealer started while the clock was fast
        else:
            self._believed = self._once_it_has_held(seen)
        self._doubted = None
        return elapsed - self._believed.since >= PROBATION_MS

    def _once_it_has_held(self, seen: _Setting) -> _Setting:
        if self._doubted is None or not self._doubted.explains(seen.offset):
            self._doubted = seen
        if seen.since - self._doubted.since < HOLD_MS:
            jump = seen.offset - self._believed.offset
            raise ClockError(
                f"The machine's clock has jumped {'forward' if jump > 0 else 'back'} by "
                f"{abs(jump) // 1000:,} seconds; dealing goes on when it is put right, or once it "
                f"has kept the new time for {HOLD_MS // 1000} seconds."
            )
        return self._doubted
