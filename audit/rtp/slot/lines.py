"""What pay lines win."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from audit.rtp.slot.counting import Array, integers_for
from audit.rtp.slot.reels import Combination, Pays, Reels
from engine.games.slot.rules import SlotRules


class _Run(NamedTuple):
    """A line that can still grow: some wilds, and then perhaps a symbol and more of either."""

    leading_wilds: int = 0
    symbol: str | None = None
    has_wild: bool = False


class _Win(NamedTuple):
    pay: int
    length: int
    symbol: str
    is_multiplied: bool


class _Step(NamedTuple):
    """What each symbol of one reel does to a line, by the line's number and then the symbol's."""

    after: Array
    wins: Array
    shown: Array  # the number of each symbol that the reel shows, by window and then by row


class Lines:
    """The lines of a game on one set of reels. It implements `Runs`."""

    def __init__(self, rules: SlotRules, reels: Reels, pays: Pays) -> None:
        self._rules, self._reels, self._pays = rules, reels, dict(sorted(pays.items()))
        self.times = len(rules.lines)  # how often each of `combinations` counts
        most_runs = (len(reels) + 1) * len(pays) + 2
        self.start = np.ones(len(rules.lines), np.min_scalar_type(most_runs))
        top = max(map(max, pays.values()), default=0)
        self.most_win = top * rules.wild_multiplier * len(rules.lines)

    def combinations(self) -> list[Combination]:
        """Return the wins of one line. Each row shows each stop once, so all lines are alike."""
        wins: Counter[_Win] = Counter()
        for reel, runs in enumerate(self._runs):
            for run, count in runs.items():
                if reel == len(self._reels):
                    wins[self._win(run, reel)] += count
                    continue
                shown = self._reels.symbol_counts[reel].items()
                ending = sum(stops for symbol, stops in shown if not self._grown(run, symbol))
                wins[self._win(run, reel)] += count * ending * self._reels.stops_from(reel + 1)
        return [
            Combination(win.symbol, win.length, win.is_multiplied, win.pay, count)
            for win, count in wins.items()
            if win.pay and count
        ]

    def grown(self, reel: int, shapes: Array) -> Array:
        step = self._steps[reel]
        by_line = [
            step.after[runs].take(step.shown[:, line[reel]], axis=1)
            for line, runs in zip(self._rules.lines, shapes.T, strict=True)
        ]
        return np.moveaxis(np.array(by_line), 0, -1)

    def wins(self, reel: int, shapes: Array) -> Array:
        step = self._steps[reel]
        # By row, shape and symbol: what the lines through that row win if it shows that symbol.
        by_row = np.zeros((self._rules.rows, len(shapes), step.wins.shape[1]), step.wins.dtype)
        for line, runs in zip(self._rules.lines, shapes.T, strict=True):
            by_row[line[reel]] += step.wins[runs]
        wins: Array = np.sum([each[:, step.shown[:, row]] for row, each in enumerate(by_row)], 0)
        return wins

    @cached_property
    def _runs(self) -> list[Counter[_Run]]:
        """Before each reel and after the last, how many stops so far give each run."""
        runs = [Counter({_Run(): 1})]
        for shown in self._reels.symbol_counts:
            runs.append(Counter())
            for run, count in runs[-2].items():
                for symbol, stops in shown.items():
                    if grown := self._grown(run, symbol):
                        runs[-1][grown] += count * stops
        return runs

    @cached_property
    def _steps(self) -> list[_Step]:
        """The runs as tables of numbers, made from the last reel back to the first.

        Wins are paid as soon as they are certain, and runs that then have the same future get
        the same number. That lets far more states merge. Number 0 can win nothing more.
        """
        reels = len(self._reels)
        later = {run: (0, self._win(run, reels).pay) for run in self._runs[reels]}
        steps = []
        for reel in reversed(range(reels)):
            symbols = list(self._reels.symbol_counts[reel])
            numbers = {((0, 0),) * len(symbols): 0}
            earlier = {}
            for run in self._runs[reel]:
                ended = 0, self._win(run, reel).pay
                grown = [self._grown(run, symbol) for symbol in symbols]
                moves = [later[each] if each else ended for each in grown]
                certain = min(pay for _, pay in moves) if reel else 0
                future = tuple((number, pay - certain) for number, pay in moves)
                earlier[run] = numbers.setdefault(future, len(numbers)), certain
            # Every line starts as number 1, even in a game whose lines can win nothing.
            futures = list(numbers) if reel else [future] * 2
            table = np.array(futures, integers_for(self.most_win))
            shown = np.array([list(map(symbols.index, each)) for each in self._reels.windows[reel]])
            steps.append(
                _Step(table[:, :, 0].astype(self.start.dtype), table[:, :, 1].copy(), shown)
            )
            later = earlier
        return steps[::-1]

    def _grown(self, run: _Run, symbol: str) -> _Run | None:
        """Return the run with one more symbol, or None if that symbol ends it."""
        if symbol == self._rules.wild:
            return _Run(run.leading_wilds + (run.symbol is None), run.symbol, has_wild=True)
        if symbol in self._pays and run.symbol in (None, symbol):
            return _Run(run.leading_wilds, symbol, run.has_wild)
        return None

    def _win(self, run: _Run, length: int) -> _Win:
        """Return the best reading of a finished run. The leading wilds may pay as any symbol."""
        wins = [
            self._win_as(symbol, length, run.has_wild)
            if symbol == run.symbol
            else self._win_as(symbol, run.leading_wilds, has_wild=True)
            for symbol in self._pays
        ]
        return max(wins, key=lambda win: (win.pay, win.length), default=_Win(0, 0, "", False))

    def _win_as(self, symbol: str, length: int, has_wild: bool) -> _Win:
        times = self._rules.wild_multiplier if has_wild and symbol != self._rules.wild else 1
        pay = self._pays[symbol][length - 1] if length else 0
        return _Win(pay * times, length, symbol, is_multiplied=times != 1)
