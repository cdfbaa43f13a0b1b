"""How many spins give each win and each number of scatters, without visiting every spin.

The reels are taken from the left. After some of them, all that matters about a spin is its
*state*: the runs that may still grow, the win already certain, and the scatters seen. Each
state is extended by each window of the next reel, and equal states are merged by adding their
counts. The runs alone are a *shape*, which many states share, so each shape is extended only once.

A state is one integer, with the digits (shape, win, scatters). Integers that might not fit in
64 bits are Python's own, so nothing overflows. When too many states have gathered, they are taken
through the remaining reels before any more are made, so memory stays bounded.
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
MOST_WORK = 1_200_000_000
MOST_RESULTS = 250_000
_RUNS_A_STEP = 8  # so many runs are extended in about the time of one state
_STEPS_TO_NUMBER_A_SHAPE = 8
_COST_OF_LARGE_INTEGERS = 12  # as a multiple of the time, and of the memory
_DOUBT = 3  # one portion may take so many times its share of the work

# What may gather, for all reels together.
_STATES_HELD = 6_000_000
_SHAPE_BYTES_HELD = 240_000_000
_BYTES_TO_NUMBER_A_SHAPE = 150
_BATCH = 100_000


class Runs(Protocol):
    """The runs from the left that a game pays. A shape is a row with one number for each run."""

    @property
    def start(self) -> Array:
        """The shape before any reel. Once nothing more can be won, a shape is all zeros."""

    @property
    def most_win(self) -> int:
        """A bound on what the runs of one spin pay."""

    def grown(self, reel: int, shapes: Array) -> Array:
        """Return the shapes after a reel that is not the last, by shape and then by window."""

    def wins(self, reel: int, shapes: Array) -> Array:
        """Return the win that the reel makes certain, by shape and then by window."""


class TooMuchWorkError(Exception):
    """Counting would pass one of its limits."""


class _Tally(NamedTuple):
    keys: Array
    counts: Array


class _Portion(NamedTuple):
    """Some of the states after a number of reels."""

    shapes: Array  # by their numbers in the states' keys
    states: _Tally
    share: float  # roughly, of all the states after that many reels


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
        self._unit = 2 * len(reels) + 1  # leaves room for two numbers of scatters to be added
        self._shape = self._unit * (runs.most_win + 1)
        shape_bytes = _BYTES_TO_NUMBER_A_SHAPE + 3 * runs.start.nbytes
        self._most_shapes = _SHAPE_BYTES_HELD // len(reels) // shape_bytes
        # The batch that passes that number is finished, and it holds all of a reel's windows.
        numbers = self._most_shapes + _BATCH + max(map(len, reels.windows)) + 1
        key_type, count_type = integers_for(self._shape * numbers), integers_for(reels.cycle)
        self._first = _Tally(np.zeros(1, key_type), np.ones(1, count_type))
        self._nothing = _Tally(self._first.keys[:0], self._first.counts[:0])
        self._cost = _COST_OF_LARGE_INTEGERS if object in (key_type, count_type) else 1
        self._most_states = _STATES_HELD // len(reels) // self._cost
        self._work = 0

    def results(self) -> dict[tuple[int, int], int]:
        total = self._nothing
        for states in self._finished(0, _Portion(self._runs.start[np.newaxis], self._first, 1)):
            total = _joined([total, states])
            _require(len(total.keys) <= MOST_RESULTS)
        results = (divmod(key, self._unit) for key in total.keys.tolist())
        return dict(zip(results, total.counts.tolist(), strict=True))

    def _finished(self, reel: int, portion: _Portion) -> Iterator[_Tally]:
        """Yield what becomes of a portion after this reel and all the later ones."""
        if reel == len(self._reels):
            yield portion.states
        elif len(portion.states.keys):
            for later in self._after_reel(reel, portion):
                yield from self._finished(reel + 1, later)

    def _after_reel(self, reel: int, portion: _Portion) -> Iterator[_Portion]:
        states, windows = portion.states, len(self._reels.windows[reel])
        in_use, shape_of = np.unique(
            (states.keys // self._shape).astype(np.int64), return_inverse=True
        )
        shapes = portion.shapes[in_use]
        self._spend(len(shapes) * windows * (1 + shapes.shape[1] // _RUNS_A_STEP), portion.share)
        at_once = max(1, _BATCH // windows // (1 + shapes[0].nbytes // 64))
        numbers, gathered, taken = self._new_numbers(), [self._nothing], 0

        def take(states_done: int) -> _Portion:
            nonlocal gathered, taken
            share = portion.share * (states_done - taken) / len(shape_of)
            later, gathered, taken = _joined(gathered), [self._nothing], states_done
            table = np.frombuffer(b"".join(numbers), shapes.dtype).reshape(len(numbers), -1)
            return _Portion(table, later, share)

        for first in range(0, len(shapes), at_once):
            moves = self._moves(reel, shapes[first : first + at_once], numbers)
            low, high = np.searchsorted(shape_of, [first, first + at_once]).tolist()
            these = _Tally(states.keys[low:high] % self._shape, states.counts[low:high])
            for done, batch in self._moved(these, shape_of[low:high] - first, *moves):
                gathered.append(batch)
                if sum(len(each.keys) for each in gathered[1:]) > self._most_states // 2:
                    gathered = [_joined(gathered)]
                    if len(gathered[0].keys) > self._most_states:
                        yield take(low + done)
            if len(numbers) > self._most_shapes:
                yield take(high)
                numbers = self._new_numbers()
        # What is left over may be unlike the rest, so nothing is foreseen from its own share.
        yield take(len(shape_of))._replace(share=portion.share)

    def _new_numbers(self) -> dict[bytes, int]:
        """Return a table that numbers each shape when it is first asked for. All zeros is 0."""
        return defaultdict(count(1).__next__, {bytes(self._runs.start.nbytes): 0})

    def _moves(self, reel: int, shapes: Array, numbers: dict[bytes, int]) -> tuple[_Tally, Array]:
        """Return what the reel's stops add to a state of each shape, and how many moves each has.

        Windows that do the same to a shape are one move.
        """
        windows, key_type = self._reels.windows[reel], self._first.keys.dtype
        scatters = [min(window.count(self._scatter), len(self._reels)) for window in windows]
        keys = self._runs.wins(reel, shapes).astype(key_type) * self._unit + scatters
        if reel + 1 < len(self._reels):
            grown = self._runs.grown(reel, shapes)
            is_live = grown.any(axis=2)
            live = np.ascontiguousarray(grown[is_live]).view(f"V{shapes[0].nbytes}").ravel()
            self._spend(len(live) * _STEPS_TO_NUMBER_A_SHAPE // self._cost)
            places = np.array([numbers[shape] for shape in live.tolist()], key_type)
            keys[is_live] += places * self._shape

        order = np.argsort(keys, axis=1)
        keys = np.take_along_axis(keys, order, axis=1)
        is_new = np.ones(keys.shape, bool)
        is_new[:, 1:] = keys[:, 1:] != keys[:, :-1]
        stops = np.array(list(windows.values()))[order].ravel()
        moves = _Tally(keys[is_new], np.add.reduceat(stops, np.flatnonzero(is_new)))
        return moves, is_new.sum(axis=1)

    def _moved(
        self, states: _Tally, shape_of: Array, moves: _Tally, moves_of_shape: Array
    ) -> Iterator[tuple[int, _Tally]]:
        """Yield every state after every move of its shape, in batches, with how many are done."""
        first_move = np.cumsum(moves_of_shape) - moves_of_shape
        self._spend(int(moves_of_shape[shape_of].sum()))
        at_once = max(1, _BATCH // int(moves_of_shape.max()))
        for first in range(0, len(shape_of), at_once):
            shapes = shape_of[first : first + at_once]
            sizes = moves_of_shape[shapes]
            state = first + np.repeat(np.arange(len(shapes)), sizes)
            skipped = first_move[shapes] - (np.cumsum(sizes) - sizes)
            move = np.arange(len(state)) + np.repeat(skipped, sizes)
            keys = states.keys[state] + moves.keys[move]
            keys -= np.maximum(keys % self._unit - len(self._reels), 0)
            yield first + len(shapes), _merged(keys, states.counts[state] * moves.counts[move])

    def _spend(self, steps: int, share: float = 1) -> None:
        """Count some work. Give up at once if this share of it shows that all would be too much."""
        self._work += steps * self._cost
        _require(max(self._work, steps * self._cost / share / _DOUBT) <= MOST_WORK)


def _joined(tallies: Sequence[_Tally]) -> _Tally:
    return _merged(*map(np.concatenate, zip(*tallies, strict=True)))


def _merged(keys: Array, counts: Array) -> _Tally:
    """Return the keys in order, each once, with the sum of its counts."""
    order = np.argsort(keys)
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return _Tally(keys[firsts], np.add.reduceat(counts[order], firsts))


def _require(is_within_limit: bool) -> None:
    if not is_within_limit:
        raise TooMuchWorkError
