"""What every source has in common: it turns its rows into those of one battery or several."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from audit.stats.battery import Battery, Chunk, Reading, RunningTally
from audit.stats.shape import Reals
from engine.words import counted

Values: TypeAlias = NDArray[Any]

_ROWS_AT_A_TIME = 2**15
# Not a small number, which the generator under test might have been seeded with too.
_SEED = int.from_bytes(sha256(b"cutcard/auxiliary").digest())


@dataclass(frozen=True)
class Impossible:
    """A row that the source could never give."""

    row: int  # within its chunk, from 0
    reason: str  # a clause, such as "41 is outside 0 to 39, the range of column 1"


class Auxiliary:
    """Random fractions from a fixed seed, so that one file always gets one verdict."""

    def __init__(self) -> None:
        self._words = np.random.PCG64(_SEED)  # whose raw output NumPy never changes

    def fractions(self, count: int) -> Reals:
        """Return the next `count`, each from 0 up to 1."""
        return np.asarray((self._words.random_raw(count) >> np.uint64(11)) / 2.0**53)


class Source(ABC):
    """What fair rows of one sort look like, and the tests of them."""

    if TYPE_CHECKING:  # so that a subclass may hold it as a field

        @property
        def length(self) -> int:
            """The values in a row."""

    @property
    @abstractmethod
    def description(self) -> str:
        """What values are drawn from. It completes "500 numbers from ..."."""

    @property
    def noun(self) -> str:
        """What one value is called."""
        return "number"

    def describe(self, rows: int) -> str:
        """Return what so many rows are, such as "500 deals of 5 cards from 1 deck"."""
        what = self.noun
        if self.length > 1:
            what = "deal" if self.noun == "card" else "draw"
        each = f" of {self.length:,} {self.noun}s" if self.length > 1 else ""
        return f"{counted(rows, what)}{each} from {self.description}"

    @property
    @abstractmethod
    def notes(self) -> list[str]:
        """Sentences on what the tests assume, add or leave out."""

    @abstractmethod
    def first_impossible(self, rows: Values) -> Impossible | None:
        """Return the first row that cannot be tested, if there is one."""

    @abstractmethod
    def batteries(self) -> Sequence[Battery]:
        """Return the batteries that together test this source."""

    @abstractmethod
    def symbols(self, rows: Values, auxiliary: Auxiliary) -> Sequence[Chunk]:
        """Return these rows as each of the batteries reads them."""

    def measure(self, chunks: Iterable[Values]) -> list[Reading]:
        """Return a reading for every test, whether or not it applies."""
        tallies, auxiliary = list(map(RunningTally, self.batteries())), Auxiliary()
        for rows in _in_small_pieces(chunks):
            if rows.shape[1:] != (self.length,):
                raise ValueError(f"Each row must hold {self.length} values.")
            if impossible := self.first_impossible(rows):
                raise ValueError(f"A row is impossible: {impossible.reason}.")
            for running, symbols in zip(tallies, self.symbols(rows, auxiliary), strict=True):
                running.add(running.battery.tally(symbols))
        return [reading for running in tallies for reading in running.readings()]


def _in_small_pieces(chunks: Iterable[Values]) -> Iterator[Values]:
    for chunk in chunks:
        for start in range(0, len(chunk), _ROWS_AT_A_TIME):
            yield chunk[start : start + _ROWS_AT_A_TIME]


def first_marked(is_marked: NDArray[np.bool]) -> tuple[int, int] | None:
    """Return the row and column of the first true cell, if there is one."""
    if not is_marked.any():
        return None
    row, column = divmod(int(is_marked.argmax()), is_marked.shape[1])
    return row, column
