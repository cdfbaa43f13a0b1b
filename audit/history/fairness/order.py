"""In what order a history's rounds were played, as far as the file shows.

Tests of one round against the next hold for any order that does not depend on the cards, such as
by player. They do not hold for a file that was sorted by its wins.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from audit.stats.shape import Counts

NO_NUMBER = -1
_NOT_A_DIGIT = re.compile(r"[^0-9]")
_DIGITS_KEPT = 18
_FEWEST_CHANGES = 30


def number_in(round_id: str) -> int:
    """Return the digits of an ID as one number, which rises with time if the ID is a counter."""
    return int(_NOT_A_DIGIT.sub("", round_id)[-_DIGITS_KEPT:] or NO_NUMBER)


def order_by_ids(numbers: Counts) -> NDArray[np.intp] | None:
    """Return the rows from the lowest ID to the highest, or None if the IDs look like no counter.

    Random IDs rise from one row to the next half of the time, and leave wide gaps.
    """
    count = len(numbers)
    if numbers.min() == NO_NUMBER or len(np.unique(numbers)) < 0.99 * count:
        return None
    rises = np.count_nonzero(np.diff(numbers) > 0)
    if abs(rises - count / 2) > 3 * count**0.5 or np.ptp(numbers) < 2 * count:
        return np.argsort(numbers, kind="stable")
    return None


def sorted_by(columns: Mapping[str, NDArray[Any]]) -> str | None:
    """Return the name of a column by which the whole file is plainly sorted, if there is one."""
    return next((name for name, values in columns.items() if _is_sorted(values)), None)


def _is_sorted(values: NDArray[Any]) -> bool:
    counts = np.unique(values, return_counts=True)[1]
    changes_by_chance = len(values) - float(counts @ counts) / len(values)
    rises, falls = np.sum(values[1:] > values[:-1]), np.sum(values[1:] < values[:-1])
    # Sorted as text, equal values stand together, although 10 comes before 5.
    is_grouped = rises + falls <= min(2 * len(counts), changes_by_chance / 10)
    return changes_by_chance >= _FEWEST_CHANGES and bool(is_grouped or not rises or not falls)
