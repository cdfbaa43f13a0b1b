"""The stops in a slot's history, and the window that a row may state beside them."""

import re
from collections.abc import Sequence
from contextlib import suppress

from audit.history.contract import Setup
from audit.history.numbers import IMPOSSIBLE_NUMBER, first_number, numbers_in, read_numbers
from audit.history.problems import RowError, WrongRoundError
from audit.history.row import HistoryRow
from engine.errors import InputError
from engine.games.slot.play import Spin
from engine.games.slot.rules import SlotRules
from engine.games.slot.wins import Window, window_at
from engine.schema import quoted

_BETWEEN_SYMBOLS = re.compile(r"""[\s,;:|/\[\]{}()"'_-]+""")
_ORDERS = ("row by row", "reel by reel")


class Stops:
    """How one file numbers its stops and lists its windows."""

    def __init__(self, rules: SlotRules, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        self._rules, request = rules, setup.request
        lengths = list(map(len, rules.base))
        self._row = request.stop_row or 1
        if self._row > rules.rows:
            raise InputError(
                f"--stop-row must be from 1 to {rules.rows}, the number of rows in the window."
            )
        listed = {row: read_numbers(row.text("stops")) or [] for row in sample}
        self.lists_free_spins = any(len(each) >= 2 * len(lengths) for each in listed.values())
        # A row may hold a free spin, so only the end of the longer strip is a sign.
        longest = list(map(max, lengths, map(len, rules.free)))
        seen = [each for stops in listed.values() for each in zip(stops, longest, strict=False)]
        self.first = (
            first_number(seen, 0) if request.numbered_from is None else request.numbered_from
        )
        self.readings = [
            f"Stops are counted from {self.first}. Each is the position on the reel strip that "
            f"shows in row {self._row} of the window, counting from the top."
        ]
        symbols = {each for strip in rules.base + rules.free for each in strip}
        self._words = {word for each in symbols for word in _words_in(each)}
        self._order = _ORDERS[0]
        if "window" in setup.columns:
            self._order = max(_ORDERS, key=lambda order: self._fitting(sample, order))
            heading = quoted(setup.columns.heading("window"))
            self.readings.append(
                f"{heading} holds the symbols in the window, listed {self._order}."
            )

    def of(self, row: HistoryRow, number: int) -> list[list[int]]:
        """Return the stops of each of the row's spins, the first of which has this number."""
        stops, reels = numbers_in(row, "stops", "stops"), len(self._rules.base)
        if (more := read_numbers(row.text("free_stops"))) is None:
            raise row.unreadable("free_stops", "a list of whole numbers")
        for each in (stops, more):
            if len(each) % reels:
                detail = f"Each spin has {reels} stops, but the row lists {len(each)}."
                raise WrongRoundError("the wrong number of stops", detail)
        stops += more
        return [
            self._from_top(stops[at : at + reels], is_free=bool(number or at))
            for at in range(0, len(stops), reels)
        ]

    def _from_top(self, stops: Sequence[int], is_free: bool) -> list[int]:
        """Return the stops as the engine counts them: from 0, and in the window's top row."""
        found, first = [], self.first
        strips = self._rules.free if is_free else self._rules.base
        for reel, (stop, strip) in enumerate(zip(stops, strips, strict=True), 1):
            if not first <= stop < first + len(strip):
                raise WrongRoundError(
                    IMPOSSIBLE_NUMBER,
                    f"Reel {reel} stops at {stop}, but its stops run from {first} to "
                    f"{first + len(strip) - 1}.",
                )
            found.append((stop - first - self._row + 1) % len(strip))
        return found

    def wrong_window(self, row: HistoryRow, spins: Sequence[Spin]) -> WrongRoundError | None:
        """Return the fault, if the row states neither its first spin's window nor all of them."""
        if not (stated := _plain(row.text("window"))):
            return None
        windows = [_listed(spin.window, self._order) for spin in spins]
        if stated in (_plain(windows[0]), _plain("".join(windows))):
            return None
        words = _words_in(row.text("window"))
        if not all(word in self._words or self._words.issuperset(word) for word in words):
            raise row.unreadable("window", "a list of this game's symbols")
        return WrongRoundError(
            "a window that the stops do not give",
            f"The window is stated as {quoted(row.text('window'))}, but the stops give "
            f"{windows[0]}{', and so on' * (len(spins) > 1)}.",
        )

    def _fitting(self, sample: Sequence[HistoryRow], order: str) -> int:
        """Return how many rows begin their window as their stops do, if it is in this order."""
        count = 0
        for row in sample:
            with suppress(RowError):
                window = window_at(self._rules.base, self.of(row, 0)[0], self._rules.rows)
                count += _plain(row.text("window")).startswith(_plain(_listed(window, order)))
        return count


def _listed(window: Window, order: str) -> str:
    groups = zip(*window, strict=True) if order == _ORDERS[0] else window
    return " / ".join(" ".join(each) for each in groups)


def _words_in(symbols: str) -> list[str]:
    return list(filter(None, _BETWEEN_SYMBOLS.split(symbols.casefold())))


def _plain(symbols: str) -> str:
    return _BETWEEN_SYMBOLS.sub("", symbols.casefold())
