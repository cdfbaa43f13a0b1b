"""Decides whether the dealer can trust the machine's clock.

A void or a timeout cannot be undone, so one wrong reading must not cause any. The clock is compared
with a monotonic stopwatch, which cannot be set. While both advance together, the difference between
them stays the same; a change in that difference means that the clock has jumped.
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
    """The clock cannot be trusted yet. The request is safe to repeat."""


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
        """Whether this reading, taken just now, can be used to decide that a deadline has passed.

        Raises ClockError if the reading is too doubtful even to date a record.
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
                f"{abs(jump) // 1000:,} seconds, so dealing has paused. It will resume when the "
                "clock is corrected, or once the clock has kept the new time for "
                f"{HOLD_MS // 1000} seconds."
            )
        return self._doubted
