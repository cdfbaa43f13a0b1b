"""How many spins give each win and each number of scatters, without visiting every spin.

The reels are taken from the left. After some of them, all that matters about a spin is its
*state*: the runs that may still grow, the win already certain, and the scatters seen. Each
state is extended by each window of the next reel, and equal states are merged by adding their
counts. The runs alone are a *shape*, which many states share, so each shape is extended only once.

A state is one integer, with the digits (shape, win, scatters). Integers that might not fit in
64 bits are Python's own, so nothing overflows.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from audit.rtp.slot.reels import Reels

Array: TypeAlias = NDArray[Any]

# The limits count steps and never seconds, so a game gets the same sheet on every machine.
MOST_WORK = 400_000_000
MOST_STATES = 4_000_000
MOST_RESULTS = 250_000
_MOST_SHAPE_BYTES = 150_000_000
_BYTES_TO_INDEX_A_SHAPE = 150
_RUNS_A_STEP = 8  # so many runs are extended in about the time of one state
_COST_OF_LARGE_INTEGERS = 8
_BATCH = 500_000


class Runs(Protocol):
    """The runs from the left that a game pays. A shape is a row with one number for each run."""

    @property
    def start(self) -> Array:
        """The shape before any reel. Once nothing more can be won, a shape is all zeros."""

    @property
    def most_win(self) -> int:
        """A bound on what the runs of one spin pay."""

    def extend(self, reel: int, shapes: Array) -> tuple[Array, Array]:
        """Return the next shape and the win now certain, by shape and then by window."""


class TooMuchWorkError(Exception):
    """Counting would pass one of its limits."""


class _Tally(NamedTuple):
    keys: Array
    counts: Array


def count_spins(reels: Reels, runs: Runs, scatter: str | None) -> dict[tuple[int, int], int]:
    """Return the number of spins for each (win of the runs, number of scatters)."""
    if not runs.most_win:
        return {(0, seen): spins for seen, spins in reels.scatter_counts(scatter).items()}
    return _Count(reels, runs, scatter).results()


def integers_for(largest: int) -> type[Any]:
    """Return the type of array element that holds every integer up to this one."""
    return np.int64 if largest < 2**63 else object


class _Count:
    def __init__(self, reels: Reels, runs: Runs, scatter: str | None) -> None:
        self._reels, self._runs, self._scatter = reels, runs, scatter
        self._unit = 2 * len(reels) + 1  # room for two numbers of scatters to be added
        self._shape = self._unit * (runs.most_win + 1)
        self._most_shapes = _MOST_SHAPE_BYTES // (_BYTES_TO_INDEX_A_SHAPE + 3 * runs.start.nbytes)
        self._key_type = integers_for(self._shape * (self._most_shapes + 1))
        self._work, self._cost = 0, 1

    def results(self) -> dict[tuple[int, int], int]:
        shapes = self._runs.start[np.newaxis]
        states = _Tally(np.zeros(1, self._key_type), np.ones(1, np.int64))
        for reel in range(len(self._reels)):
            count_type = integers_for(self._reels.cycle // self._reels.stops_from(reel + 1))
            if object in (count_type, self._key_type):
                self._cost = _COST_OF_LARGE_INTEGERS
            states = _Tally(states.keys, states.counts.astype(count_type))
            shapes, states = self._add_reel(reel, shapes, states)
        _require(len(states.keys) <= MOST_RESULTS)
        results = (divmod(key, self._unit) for key in states.keys.tolist())
        return dict(zip(results, states.counts.tolist(), strict=True))

    def _add_reel(self, reel: int, shapes: Array, states: _Tally) -> tuple[Array, _Tally]:
        windows = self._reels.windows[reel]
        self._spend(len(shapes) * len(windows) * (1 + shapes.shape[1] // _RUNS_A_STEP))
        numbers: dict[bytes, int] = defaultdict(count().__next__)
        numbers[bytes(shapes[0].nbytes)]  # the shape with nothing left to win is number 0
        shape_of = (states.keys // self._shape).astype(np.int64)
        at_once = max(1, _BATCH // self._cost // len(windows) // (1 + shapes[0].nbytes // 32))
        merged = [_Tally(states.keys[:0], states.counts[:0])]
        for first in range(0, len(shapes), at_once):
            moves = self._moves(reel, shapes[first : first + at_once], numbers)
            low, high = np.searchsorted(shape_of, [first, first + at_once])
            these = _Tally(states.keys[low:high] % self._shape, states.counts[low:high])
            for batch in self._moved(these, shape_of[low:high] - first, *moves):
                merged.append(batch)
                if sum(len(each.keys) for each in merged[1:]) > MOST_STATES // self._cost // 2:
                    merged = [self._joined(merged)]
        shapes = np.frombuffer(b"".join(numbers), shapes.dtype).reshape(len(numbers), -1)
        return shapes, self._joined(merged)

    def _moves(self, reel: int, shapes: Array, numbers: dict[bytes, int]) -> tuple[_Tally, Array]:
        """Return what the reel's stops add to a state of each shape, and how many moves each has.

        Windows that do the same to a shape are one move. New shapes are given `numbers`.
        """
        windows = self._reels.windows[reel]
        after, wins = self._runs.extend(reel, shapes)
        is_live = after.any(axis=2)
        live = after[is_live].view(f"V{shapes[0].nbytes}").ravel().tolist()
        self._spend(len(live))
        keys = np.zeros(is_live.shape, self._key_type)
        keys[is_live] = [numbers[shape] for shape in live]
        _require(len(numbers) <= self._most_shapes)
        scatters = [min(window.count(self._scatter), len(self._reels)) for window in windows]
        keys = keys * self._shape + wins.astype(self._key_type) * self._unit + scatters

        order = np.argsort(keys, axis=1)
        keys = np.take_along_axis(keys, order, axis=1)
        is_new = np.ones(keys.shape, bool)
        is_new[:, 1:] = keys[:, 1:] != keys[:, :-1]
        stops = np.array(list(windows.values()))[order].ravel()
        moves = _Tally(keys[is_new], np.add.reduceat(stops, np.flatnonzero(is_new)))
        return moves, is_new.sum(axis=1)

    def _moved(
        self, states: _Tally, shape_of: Array, moves: _Tally, moves_of_shape: Array
    ) -> Iterator[_Tally]:
        """Yield, in batches, every state after every move of its shape."""
        first_move = np.cumsum(moves_of_shape) - moves_of_shape
        self._spend(int(moves_of_shape[shape_of].sum()))
        at_once = max(1, _BATCH // self._cost // int(moves_of_shape.max()))
        for first in range(0, len(shape_of), at_once):
            shapes = shape_of[first : first + at_once]
            sizes = moves_of_shape[shapes]
            state = first + np.repeat(np.arange(len(shapes)), sizes)
            skipped = first_move[shapes] - (np.cumsum(sizes) - sizes)
            move = np.arange(len(state)) + np.repeat(skipped, sizes)
            keys = states.keys[state] + moves.keys[move]
            keys -= np.maximum(keys % self._unit - len(self._reels), 0)
            yield _merged(keys, states.counts[state] * moves.counts[move])

    def _joined(self, tallies: Sequence[_Tally]) -> _Tally:
        joined = _merged(*map(np.concatenate, zip(*tallies, strict=True)))
        _require(len(joined.keys) * self._cost <= MOST_STATES)
        return joined

    def _spend(self, steps: int) -> None:
        self._work += steps * self._cost
        _require(self._work <= MOST_WORK)


def _merged(keys: Array, counts: Array) -> _Tally:
    """Return the keys in order, each once, with the sum of its counts."""
    order = np.argsort(keys)
    keys = keys[order]
    firsts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    return _Tally(keys[firsts], np.add.reduceat(counts[order], firsts))


def _require(is_within_limit: bool) -> None:
    if not is_within_limit:
        raise TooMuchWorkError
