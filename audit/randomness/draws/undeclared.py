"""Notices options that the user forgot, without which a fair sample would fail."""

from math import exp, lgamma, log

import numpy as np
from numpy.typing import NDArray

from audit.files.question import UnclearFileError
from audit.randomness.draws.request import Declared, Selection, runs_of, written
from audit.stats.shape import Shape
from audit.stats.tails import binomial_tails
from engine.cards import RANK_LETTERS
from rng.shoe import DECK_SIZE

_NEARLY_ALL = 0.9
_BEYOND_CHANCE = 1e-4
_MOST_BONUS_BALLS = 2
_OTHERWISE = (
    "If not, the generator is faulty: add --as-declared to test the file as it is and get a "
    "verdict."
)


def ask_if_sorted(source: str, rows: NDArray[np.int64], shape: Shape, selection: Selection) -> None:
    """Ask for --sorted if rows are in order far more often than chance allows."""
    if shape.is_whole_pool or (len(rows) > 1 and not np.ptp(rows, axis=0).all()):
        return  # a value that never changes deserves a verdict
    for length in range(shape.length, max(shape.length - _MOST_BONUS_BALLS, 2) - 1, -1):
        if not np.diff(rows[:, :length]).any():
            return  # and so do rows of one value
        in_order = count_in_order(rows[:, :length])
        chance = _chance_in_order(shape, length)
        is_most = in_order >= max(_NEARLY_ALL, chance) * len(rows)
        if is_most and binomial_tails(in_order, len(rows), chance) < _BEYOND_CHANCE:
            what, remedy = "The draws", "--sorted"
            options: dict[str, tuple[str, ...]] = {"--sorted": ()}
            if length < shape.length:
                kept = (selection.take or range(length))[:length]
                take = written(runs_of(position + 1 for position in kept))
                what, remedy = f"The first {length} values of each row", f"--sorted --take {take}"
                options["--take"] = (take,)
            elif shape.is_sorted:
                return
            raise UnclearFileError(
                f"{what} in {source} are sorted, so the order in which they were drawn is lost. If "
                f"they were sorted for publication, add {remedy}. {_OTHERWISE}",
                options,
            )


def count_in_order(rows: NDArray[np.int64]) -> int:
    """How many rows rise, or how many fall, whichever is more."""
    steps = np.diff(rows)
    return int(max((steps >= 0).all(axis=1).sum(), (steps <= 0).all(axis=1).sum()))


def ask_if_never_repeated(source: str, rows: NDArray[np.int64], shape: Shape) -> None:
    """Refuses rows that never repeat a number, against all chance, and names --no-replacement."""
    if shape.copies is None and np.diff(np.sort(rows)).all():
        log_chance = sum(
            log(1 - at / shape.symbols) for at in range(min(shape.length, shape.symbols))
        )
        if len(rows) * log_chance < log(_BEYOND_CHANCE):
            raise UnclearFileError(
                f"No row at the start of {source} repeats a number, which is too unlikely to be "
                "chance. If the game never draws a number twice in one draw, add --no-replacement. "
                f"{_OTHERWISE}",
                {"--no-replacement": ()},
            )


def ask_if_shoes_span_rows(source: str, rows: NDArray[np.int64], declared: Declared) -> None:
    """Ask for --group if rows are cut from one shoe: they are not independent, and would fail."""
    decks, length = declared.decks or 1, rows.shape[1]
    cards = DECK_SIZE - 4 * len(declared.missing_ranks)
    pool = decks * (cards + declared.jokers)
    if pool > length and pool % length == 0 and rows.size >= pool:
        _cards, counts = np.unique(rows.ravel()[:pool], return_counts=True)
        if (counts == decks).sum() >= cards or len(counts) == pool:
            raise UnclearFileError(
                f"The first {pool // length} rows of {source} make up one whole shoe. To test each "
                f"shoe as one shuffle, add --group {pool // length}.",
                {"--group": (str(pool // length),)},
            )


def ask_if_ranks_are_missing(source: str, cards: NDArray[np.int64], declared: Declared) -> None:
    """Ask for --without if each row is a whole shoe of only some ranks, as a short deck is."""
    decks = declared.decks or 1
    seen = set(np.unique(cards[cards < DECK_SIZE] // 4).tolist())
    missing = [letter for rank, letter in enumerate(RANK_LETTERS) if rank not in seen]
    is_whole_shoe = cards.shape[1] == decks * (4 * len(seen) + declared.jokers)
    is_most_of_a_deck = len(seen) > len(missing) > len(declared.missing_ranks)
    if is_whole_shoe and is_most_of_a_deck and len(cards) > 1:
        ranks = ",".join(missing)
        raise UnclearFileError(
            f"Each row at the start of {source} is a whole shoe, except that it lacks the ranks "
            f"{ranks}. If the game is played without those ranks, add --without {ranks}. "
            f"{_OTHERWISE}",
            {"--without": (ranks,)},
        )


def _chance_in_order(shape: Shape, length: int) -> float:
    """Return the chance that a fair row is in order. For several decks, an upper bound."""
    ties = 0 if shape.copies == 1 else sum(log(1 + at / shape.symbols) for at in range(length))
    return max(exp(ties - lgamma(length + 1)), 1e-300)
