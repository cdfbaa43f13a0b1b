"""Notices what a user forgot to declare, and would make sound draws fail for no fault."""

from math import exp, lgamma, log

import numpy as np
from numpy.typing import NDArray

from audit.stats.shape import Shape
from audit.stats.tails import binomial_tails
from engine.errors import InputError

_NEARLY_ALL = 0.9
_BEYOND_CHANCE = 1e-4
_MOST_BONUS_BALLS = 2


def refuse_if_sorted(source: str, rows: NDArray[np.int64], shape: Shape) -> None:
    """Refuses rows that are in order far more often than chance allows, and names --sorted."""
    for length in range(shape.length, max(shape.length - _MOST_BONUS_BALLS, 2) - 1, -1):
        if not np.diff(rows[:, :length]).any():
            return  # constant rows deserve a verdict
        in_order = count_in_order(rows[:, :length])
        chance = _chance_in_order(shape, length)
        is_most = in_order >= max(_NEARLY_ALL, chance) * len(rows)
        if is_most and binomial_tails(in_order, len(rows), chance) < _BEYOND_CHANCE:
            what, remedy = "The draws", "--sorted"
            if length < shape.length:
                what, remedy = f"The first {length} of each row", f"--sorted --take 1-{length}"
            raise InputError(
                f"{what} in {source} are in order, so the order of drawing is lost; "
                f"if they were sorted for publication, add {remedy}."
            )


def count_in_order(rows: NDArray[np.int64]) -> int:
    """How many rows rise, or how many fall, whichever is more."""
    steps = np.diff(rows)
    return int(max((steps >= 0).all(axis=1).sum(), (steps <= 0).all(axis=1).sum()))


def refuse_if_never_repeated(source: str, rows: NDArray[np.int64], shape: Shape) -> None:
    """Refuses rows that never repeat a number, against all chance, and names --no-replacement."""
    if shape.copies is None and np.diff(np.sort(rows)).all():
        log_chance = sum(
            log(1 - at / shape.symbols) for at in range(min(shape.length, shape.symbols))
        )
        if len(rows) * log_chance < log(_BEYOND_CHANCE):
            raise InputError(
                f"No row at the start of {source} repeats a number, which is beyond chance; if "
                "that is the rule add --no-replacement, and if not, the generator is faulty."
            )


def refuse_if_shoes_span_rows(source: str, rows: NDArray[np.int64], shape: Shape) -> None:
    """Refuses rows cut from one shoe: they are not independent, so a fair shuffle would fail."""
    pool = shape.pool or 0
    if shape.is_cards and pool > shape.length and pool % shape.length == 0 and rows.size >= pool:
        _cards, counts = np.unique(rows.ravel()[:pool], return_counts=True)
        if len(counts) == shape.symbols and (counts == shape.copies).all():
            raise InputError(
                f"The first {pool // shape.length} rows of {source} make up one whole shoe; "
                "put each shoe on one line."
            )


def _chance_in_order(shape: Shape, length: int) -> float:
    """Exact without repeats or with replacement. A shoe lies between, so it takes the larger."""
    ties = 0 if shape.copies == 1 else sum(log(1 + at / shape.symbols) for at in range(length))
    return max(exp(ties - lgamma(length + 1)), 1e-300)
