"""Linear dependence among nearby 32-bit words."""

from math import prod

import numpy as np
from numpy.typing import NDArray

from audit.stats.nist.base import ClassCountTest, Observed
from audit.stats.nist.sequences import Sequences, histograms, in_blocks
from audit.stats.nist.tails import Floats

_SIDE = 32


class Rank(ClassCountTest):
    """The binary matrix rank test (section 2.5).

    Square matrices are classed by how far short of full rank they are.
    """

    name = "Rank"
    bits_needed = 38 * _SIDE**2
    coarseness = 20_000  # it has only three classes, and a count for every 1,024 bits
    labels = (f"rank of {_SIDE} by {_SIDE} matrices",)

    @property
    def chances(self) -> Floats:
        full, one_short = _chance_of_rank(_SIDE), _chance_of_rank(_SIDE - 1)
        return np.array([full, one_short, 1 - full - one_short])

    def observe(self, sequences: Sequences) -> Observed:
        matrices = np.packbits(in_blocks(sequences.bits, _SIDE**2), axis=2).view(np.uint32)
        shortfalls = _SIDE - ranks(matrices.reshape(-1, _SIDE))
        return histograms(np.minimum(shortfalls, 2).reshape(len(matrices), -1), 3)

    def describe_class(self, index: int) -> str:
        return f"matrices of bits have rank {_SIDE - index}{' or less' if index == 2 else ''}"


def ranks(matrices: NDArray[np.uint32]) -> NDArray[np.int64]:
    """Return each matrix's rank, by Gaussian elimination over GF(2) with a word for a row.

    Each row in turn clears its lowest one from the rows below. Dependent rows end as zero.
    """
    rows = matrices.T.copy()
    for index, pivot in enumerate(rows):
        lowest_one = pivot & -pivot
        below = rows[index + 1 :]
        below ^= pivot * (below & lowest_one != 0)
    return np.asarray(np.count_nonzero(rows, axis=0))


def _chance_of_rank(rank: int) -> float:
    """Section 3.5."""
    return 2.0 ** -((_SIDE - rank) ** 2) * prod(
        (1 - 2.0 ** (i - _SIDE)) ** 2 / (1 - 2.0 ** (i - rank)) for i in range(rank)
    )
