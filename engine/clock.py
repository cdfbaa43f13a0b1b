"""Time as records hold it: whole milliseconds since 1970, in UTC."""

import time


def wall_clock() -> int:
    """The time now, in milliseconds since 1970 UTC."""
    return time.time_ns() // 1_000_000
