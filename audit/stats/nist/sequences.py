"""A batch of bit sequences of one length, and the views of it that several tests share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.uint8]  # each 0 or 1
Scalar = TypeVar("Scalar", bound=np.generic)

WINDOW_BITS = 16


@dataclass(frozen=True)
class Sequences:
    """Bit sequences of one length, with views of them that are each computed once."""

    bits: Bits  # one sequence a row

    @cached_property
    def ones(self) -> NDArray[np.int64]:
        return count_true(self.bits)

    @cached_property
    def walks(self) -> NDArray[np.int32]:
        """Where a walk stands after each bit, stepping up for a one and down for a zero."""
        steps = 2 * self.bits.view(np.int8) - 1
        walks = steps.astype(np.int32)
        return np.cumsum(walks, axis=1, out=walks)

    @cached_property
    def windows(self) -> NDArray[np.uint16]:
        """The 16 bits that start at each position, as a number. The end wraps to the start."""
        rows, length = self.bits.shape
        wrapped = np.hstack([self.bits, self.bits[:, : WINDOW_BITS + 8]])
        octets = np.packbits(wrapped, axis=1).astype(np.uint32)
        three_octets = octets[:, :-2] << 16 | octets[:, 1:-1] << 8 | octets[:, 2:]
        windows = np.empty((*three_octets.shape, 8), np.uint16)
        for offset in range(8):
            windows[:, :, offset] = three_octets >> (8 - offset)  # only the low 16 bits are kept
        return windows.reshape(rows, -1)[:, :length]

    @cached_property
    def pattern_counts(self) -> NDArray[np.int64]:
        """How often each pattern of `pattern_bits` occurs in each sequence, overlaps included."""
        width = pattern_bits(self.bits.shape[1])
        return histograms(self.windows >> (WINDOW_BITS - width), 2**width)


def pattern_bits(length: int) -> int:
    """Return the width of patterns: NIST's default, or less so that each stays common."""
    return WINDOW_BITS if length >= 10**6 else 11 if length >= 10**5 else 7


def in_blocks(rows: NDArray[Scalar], size: int) -> NDArray[Scalar]:
    """Each row cut into whole blocks. As in the standard, a part block at the end is left out."""
    count = rows.shape[1] // size
    return rows[:, : count * size].reshape(len(rows), count, size)


def count_true(flags: NDArray[Any]) -> NDArray[np.int64]:
    """Totals of zeros and ones along the last axis, taken eight at a time."""
    totals: NDArray[np.int64] = np.bitwise_count(np.packbits(flags, axis=-1)).sum(-1, np.int64)
    return totals


def histograms(rows: NDArray[np.integer[Any]], classes: int) -> NDArray[np.int64]:
    """Return, for each row, how often it holds each number below `classes`."""
    return np.stack([np.bincount(row, minlength=classes) for row in rows])
