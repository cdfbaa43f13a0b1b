"""The roulette layout: every place on which a stake can be put, and the pockets that it covers.

The numbers 1 to 36 lie in twelve rows of three. The zeros lie above the first row.
"""

from collections.abc import Iterable, Mapping
from functools import cache

from engine.games.fixed_odds.rules import Choice

DOUBLE_ZERO = 37  # the pocket 00
ZEROS = frozenset({0, DOUBLE_ZERO})
RED = frozenset({1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36})

_NUMBERS = range(1, 37)
_ROW_STARTS = range(1, 37, 3)
_WITH_ZEROS: Mapping[int, Mapping[str, list[tuple[int, ...]]]] = {
    1: {
        "straight": [(0,)],
        "split": [(0, 1), (0, 2), (0, 3)],
        "street": [(0, 1, 2), (0, 2, 3)],
        "corner": [(0, 1, 2, 3)],
    },
    2: {
        "straight": [(0,), (DOUBLE_ZERO,)],
        "split": [(0, DOUBLE_ZERO), (0, 1), (0, 2), (DOUBLE_ZERO, 2), (DOUBLE_ZERO, 3)],
        "street": [(0, 1, 2), (0, DOUBLE_ZERO, 2), (DOUBLE_ZERO, 2, 3)],
        "five_numbers": [(0, DOUBLE_ZERO, 1, 2, 3)],
    },
}
_INSIDE: Mapping[str, list[Iterable[int]]] = {
    "straight": [(n,) for n in _NUMBERS],
    "split": [*((n, n + 1) for n in _NUMBERS if n % 3), *((n, n + 3) for n in _NUMBERS[:-3])],
    "street": [range(n, n + 3) for n in _ROW_STARTS],
    "corner": [(n, n + 1, n + 3, n + 4) for n in _NUMBERS[:-3] if n % 3],
    "five_numbers": [],
    "six_line": [range(n, n + 6) for n in _ROW_STARTS[:-1]],
}
_OUTSIDE: Mapping[str, Mapping[str, Iterable[int]]] = {
    "dozen": {"1": _NUMBERS[:12], "2": _NUMBERS[12:24], "3": _NUMBERS[24:]},
    "column": {"1": _NUMBERS[::3], "2": _NUMBERS[1::3], "3": _NUMBERS[2::3]},
    "even_money": {
        "red": RED,
        "black": set(_NUMBERS) - RED,
        "odd": _NUMBERS[::2],
        "even": _NUMBERS[1::2],
        "low": _NUMBERS[:18],
        "high": _NUMBERS[18:],
    },
}
WAGERS = (*_INSIDE, *_OUTSIDE)


def pocket_name(pocket: int) -> str:
    return "00" if pocket == DOUBLE_ZERO else str(pocket)


@cache
def placements(wager: str, zeros: int) -> tuple[Choice, ...]:
    """Every place for a stake on this wager. An inside one is named by its pockets."""
    if wager in _OUTSIDE:
        return tuple(Choice(name, frozenset(pockets)) for name, pockets in _OUTSIDE[wager].items())
    return tuple(
        Choice(" ".join(map(pocket_name, pockets)), frozenset(pockets))
        for pockets in (*_INSIDE[wager], *_WITH_ZEROS[zeros].get(wager, ()))
    )
