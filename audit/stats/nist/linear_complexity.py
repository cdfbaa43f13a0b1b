"""The length of the shortest linear feedback shift register that would produce each block."""

import numpy as np
from numpy.typing import NDArray

from audit.stats.nist.base import ClassCountTest, Observed
from audit.stats.nist.sequences import Bits, Sequences, histograms, in_blocks
from audit.stats.nist.tails import Floats

_BLOCK_BITS = 500
_REACH = 3  # the classes run from this far below half the block to this far above
_CHANCES = np.array([1 / 96, 1 / 32, 1 / 8, 1 / 2, 1 / 4, 1 / 16, 1 / 48])
_NIST_CHANCES = np.array([0.01047, 0.03125, 0.125, 0.5, 0.25, 0.0625, 0.020833])  # sic
_LANES = 64


class LinearComplexity(ClassCountTest):
    """The linear complexity test (section 2.10).

    For blocks of even length, the standard's T rounds to the complexity less half the length.
    """

    name = "LinearComplexity"
    bits_needed = 500 * _BLOCK_BITS
    labels = (f"linear complexity of blocks of {_BLOCK_BITS} bits",)

    @property
    def chances(self) -> Floats:
        return _NIST_CHANCES if self.nist_compatible else _CHANCES

    def observe(self, sequences: Sequences) -> Observed:
        blocks = in_blocks(sequences.bits, _BLOCK_BITS)
        excess = linear_complexities(blocks.reshape(-1, _BLOCK_BITS)) - _BLOCK_BITS // 2
        classes = np.clip(excess, -_REACH, _REACH) + _REACH
        return histograms(classes.reshape(len(blocks), -1), len(_CHANCES))

    def describe_class(self, index: int) -> str:
        beyond = {0: " or fewer", 2 * _REACH: " or more"}.get(index, "")
        return f"blocks need a shift register of {_BLOCK_BITS // 2 - _REACH + index}{beyond} bits"


def linear_complexities(blocks: Bits) -> NDArray[np.int16]:
    """Return each block's linear complexity, by Berlekamp-Massey on all of them at once.

    It is bit-sliced: row i of a polynomial holds the coefficient of x**i for every block, 64 blocks
    to a word, and each `if` of the algorithm is a mask.
    """
    count, size = blocks.shape
    padded = np.pad(blocks, ((0, -count % _LANES), (0, 0)))
    latest_first = _sliced(np.ascontiguousarray(padded.T[::-1]))
    complexity = np.zeros(len(padded), np.int16)
    connection = np.zeros((size + 1, latest_first.shape[1]), np.uint64)
    connection[0] = ~np.uint64(0)
    # The connection polynomial from before the register last grew, times x for each step since.
    # It is read from one row earlier at each step, which multiplies it by x without moving it.
    corrections = np.zeros_like(connection)
    corrections[size] = ~np.uint64(0)

    for step in range(size):
        longest, shortest = int(complexity[:count].max()), int(complexity[:count].min())
        recent = latest_first[size - 1 - step :][: longest + 1]
        mispredicts = np.bitwise_xor.reduce(connection[: longest + 1] & recent)
        grows = mispredicts & _sliced(complexity <= step // 2)

        terms = max(longest, step + 1 - shortest) + 1
        correction = corrections[size - 1 - step :][:terms]
        connection[:terms] ^= correction & mispredicts
        correction ^= connection[:terms] & grows  # which leaves the old connection polynomial
        complexity += np.unpackbits(grows.view(np.uint8)) * (step + 1 - 2 * complexity)
    return complexity[:count]


def _sliced(flags: NDArray[np.uint8] | NDArray[np.bool]) -> NDArray[np.uint64]:
    return np.packbits(flags, axis=-1).view(np.uint64)
