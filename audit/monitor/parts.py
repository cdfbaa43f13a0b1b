"""The parts into which rounds can be split: by stake, by channel and by day."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError

# The lowest stake of its class, the channel or the day since 1970, for each way of splitting.
Part: TypeAlias = tuple[int | str, ...]

MAX_PARTS = 2_000
DAY_MS = 86_400_000
_STAKE_CLASSES = np.array([0, *(digit * 10**power for power in range(19) for digit in (1, 2, 5))])


def stake_classes(stakes: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the lowest stake of each stake's class. Classes start at 1, 2, 5, 10, 20 and on."""
    return np.asarray(_STAKE_CLASSES[np.searchsorted(_STAKE_CLASSES, stakes, side="right") - 1])


def highest_in_class(lowest: int) -> int:
    return int(_STAKE_CLASSES[np.searchsorted(_STAKE_CLASSES, lowest, side="right")]) - 1


def rows_by_part(columns: Sequence[NDArray[Any]]) -> dict[Part, NDArray[np.intp]]:
    """Return the indexes of the rows that have each combination of the columns' values."""
    if not (columns and len(columns[0])):
        return {}
    order = np.lexsort(columns[::-1])
    changes = np.any([column[order][1:] != column[order][:-1] for column in columns], axis=0)
    refuse_too_many(int(changes.sum()) + 1)
    groups = np.split(order, np.flatnonzero(changes) + 1)
    return {tuple(column[rows[0]].item() for column in columns): rows for rows in groups}


def refuse_too_many(parts: int) -> None:
    """Raise InputError if a split has more than MAX_PARTS parts."""
    if parts > MAX_PARTS:
        raise InputError(
            f"--by would split the rounds into more than {MAX_PARTS:,} parts. Give fewer --by "
            "options, or choose a shorter period."
        )
