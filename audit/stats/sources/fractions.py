"""Fractions from 0 up to 1, tested as the whole numbers that their first decimals spell.

Cut off after d decimals, fair fractions are exactly uniform on 10^d values. Rounding differs from
that only at a few values, which get less than their share, and at 1, which gets what they lack:

    to a number of decimals              0 lacks half a step
    to a number of significant digits    0.1 lacks 0.45 of a step, 0.01 lacks 0.045, and so on

So each 1 is handed back to those values, in those proportions. The result is exactly uniform
whether the supplier rounded or cut off, and nobody needs to know which. The 1s are counted too.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import median_high
from typing import Self, overload

import numpy as np

from audit.stats import derivation
from audit.stats.base import Measurement, OutcomeTest
from audit.stats.battery import Battery, Chunk
from audit.stats.methods.counts import how_often
from audit.stats.shape import Rows, Shape
from audit.stats.sources.base import Auxiliary, Impossible, Source, Values, first_marked
from engine.words import counted

# A float32 has 24 bits, or 17 values to each millionth. Its later decimals are not uniform.
MAX_DECIMALS = 6
_FLOAT32_ROUNDS_TO_ONE = 2.0**-25
# In steps. It keeps 0.29 * 100, which is 28.999999999999996, from being cut to 28.
_FLOAT_ERROR = 1e-8
_TENTH = Decimal("0.1")


@dataclass(frozen=True)
class Fractions(Source):
    """Independent fractions, uniform from 0 up to 1, as written to some number of decimals."""

    decimals: int  # of values from 0.1 up
    length: int = 1
    has_significant_digits: bool = False  # so that smaller values have more decimals

    def __post_init__(self) -> None:
        if self.decimals < 1:
            raise ValueError("Fractions must be written with at least one decimal place.")
        Shape(self._steps, None, self.length)  # which checks the length

    @classmethod
    def as_written(cls, words: Iterable[str], length: int = 1) -> Self:
        """Return the source whose precision is that of these values, such as "0.25" or "3e-05".

        Give the first few thousand. The median is taken, since final zeros may have been dropped.
        """
        large, small = list[int](), list[int]()
        for value in map(Decimal, words):
            if value.is_finite() and 0 < value < 1:
                (large if value >= _TENTH else small).append(-int(value.as_tuple().exponent))
        decimals = median_high(large or small or [1])
        return cls(decimals, length, median_high(small or [0]) > decimals)

    @property
    def noun(self) -> str:
        return "fraction"

    @property
    def description(self) -> str:
        return f"0 to 1, tested to {counted(self._tested, 'decimal')}"

    @property
    def notes(self) -> list[str]:
        digits = counted(self.decimals, "decimal")
        if self.has_significant_digits:
            digits = f"about {self.decimals} significant digits"
        notes = [f"The fractions are written to {digits}, and may have been rounded or cut off."]
        if self.has_significant_digits or self.decimals > MAX_DECIMALS:
            notes.append(
                f"Only the first {counted(self._tested, 'decimal')} of each fraction were tested. "
                "To test every bit, test the generator's raw output."
            )
        stand_in = "0"
        if self.has_significant_digits:
            stand_in = "0.1, 0.01 or a lower power of ten, chosen at random from a fixed seed"
        notes.append(
            "A generator of fractions below 1 can still print exactly 1, through rounding. One "
            f"test counts those values. The other tests take each of them as {stand_in}, which "
            "makes up for the rounding."
        )
        return notes

    def first_impossible(self, rows: Values) -> Impossible | None:
        if at := first_marked(~((rows >= 0) & (rows <= 1))):
            return Impossible(at[0], f"{rows[at]} is outside 0 to 1")
        return None

    def batteries(self) -> Sequence[Battery]:
        is_one = Shape(2, None, self.length)
        chance = max(0.5 * 0.1**self.decimals, _FLOAT32_ROUNDS_TO_ONE)
        return (
            Battery.for_shape("", Shape(self._steps, None, self.length), _Names(self._tested)),
            Battery("", is_one, (ExactOnes(is_one, (), chance),)),
        )

    def symbols(self, rows: Values, auxiliary: Auxiliary) -> Sequence[Chunk]:
        scaled = rows.astype(np.float64) * self._steps + _FLOAT_ERROR
        symbols, is_one = np.minimum(scaled.astype(np.int64), self._steps - 1), rows == 1
        symbols[is_one] = 0
        if self.has_significant_digits:
            # 1 with a chance of 0.9, 2 with a chance of 0.09, and so on.
            powers = 1 + np.floor(-np.log10(1 - auxiliary.fractions(int(is_one.sum()))))
            symbols[is_one] = self._steps // 10 ** powers.astype(np.int64)
        return symbols, is_one.astype(np.uint8)

    @property
    def _tested(self) -> int:
        return min(self.decimals, MAX_DECIMALS)

    @property
    def _steps(self) -> int:
        return int(10**self._tested)


@dataclass(frozen=True)
class ExactOnes(OutcomeTest[int]):
    """Tests whether more values are exactly 1 than rounding could explain."""

    chance: float  # at most
    name = "values of exactly 1"
    essential = True

    def rows_needed(self) -> int:
        return 1

    def tally(self, rows: Rows) -> int:
        return int(rows.sum())

    def measure(self, tally: int, sample: int) -> tuple[Measurement, ...]:
        trials = sample * self.shape.length
        tail = derivation.upper_binomial(tally, trials, self.chance)
        finding = (
            "Even allowing for rounding, the value 1 is seen "
            f"{how_often(tally, trials * self.chance)}."
        )
        return (Measurement.of("count", sample, tail, finding),)


@dataclass(frozen=True)
class _Names(Sequence[str]):
    """Each symbol as the fraction that it stands for."""

    decimals: int

    def __len__(self) -> int:
        return int(10**self.decimals)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return f"0.{range(len(self))[index]:0{self.decimals}}"
