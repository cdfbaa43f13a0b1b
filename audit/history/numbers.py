"""The numbers drawn in a history: stops, balls and tickets, counted from 0 or from 1."""

import re
from collections.abc import Iterable

from audit.history.problems import UncheckedRowError
from audit.history.row import HistoryRow

IMPOSSIBLE_NUMBER = "an impossible number"
_BETWEEN = re.compile(r"""[\s,;:|/\[\]{}()"']+|(?<=[0-9])-(?=[0-9])|(?<= )-(?= )""")
_WHOLE = re.compile(r"-?[0-9]{1,40}(?:\.0)?")
_FEWEST_SIGNS = 3


def read_numbers(text: str) -> list[int] | None:
    """Return the whole numbers that a text lists, or None if it holds anything else."""
    words = list(filter(None, _BETWEEN.split(text)))
    if not all(map(_WHOLE.fullmatch, words)):
        return None
    return [int(word.removesuffix(".0")) for word in words]


def numbers_in(row: HistoryRow, role: str, what: str) -> list[int]:
    """Return the role's numbers, of which the row must state some. `what` names them."""
    if (numbers := read_numbers(row.text(role))) is None:
        raise row.unreadable(role, "a list of whole numbers")
    if not numbers:
        raise UncheckedRowError(f"no {what} stated", f"This row has no {what}.")
    return numbers


def first_number(seen: Iterable[tuple[int, int]], usual: int) -> int:
    """Return whether a file counts from 0 or from 1, given numbers and how many there can be.

    Only numbers that one of the two cannot give are evidence. What was paid is none.
    """
    signs = [0, 0]
    for number, size in seen:
        signs[0] += number == 0
        signs[1] += number == size
    other = 1 - usual
    return other if signs[other] >= _FEWEST_SIGNS * max(signs[usual], 1) else usual
