"""A limit on requests a second, by the token-bucket method."""

import time
from collections import OrderedDict
from collections.abc import Callable

from audit.service.errors import RateLimitError

_BURST_SECONDS = 4
_CALLERS_REMEMBERED = 10_000


class RateLimit:
    """Each caller's allowance of requests in this process."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        # When each caller's bucket will be full again; the longest idle first.
        self._full_at: OrderedDict[str, float] = OrderedDict()

    def take(self, caller: str, rate: int) -> None:
        """Counts one request, or raises RateLimitError if the caller is over `rate` a second."""
        now = self._clock()
        full_at = max(self._full_at.get(caller, now), now) + 1 / rate
        if full_at - now > _BURST_SECONDS + 0.5 / rate:
            raise RateLimitError(f"The limit is {rate:,} requests a second; try again shortly.")
        self._full_at[caller] = full_at
        self._full_at.move_to_end(caller)
        if len(self._full_at) > _CALLERS_REMEMBERED:
            self._full_at.popitem(last=False)
