"""RNG tests of each round's opening: the first cards or numbers, which every round shows.

How many cards a round goes on to use depends on what they are, so those are no fair sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from audit.stats.battery import Battery, Chunk, Reading, RunningTally
from audit.stats.draws.duplicates import Duplicates, DuplicateStretches
from audit.stats.shape import JOKER, RANKS, SUITS, Shape
from audit.stats.sources.base import Auxiliary, Source
from audit.stats.sources.decks import AlteredDecks
from audit.workers import batches
from engine.cards import ACE, CARD_NAMES, RANK_LETTERS
from engine.games.chance import Draw

_ROWS_AT_A_TIME = 2**15
_NEARLY_ALL = 0.9
_NO_ORDER = "The rows are not in the order of play."


@dataclass(frozen=True)
class Opening:
    """Which cards or numbers open a round, and the tests that apply to them."""

    words: str  # such as "the five dealt cards"
    batteries: Sequence[Battery]
    source: Source | None = None  # if the batteries do not read the rows as they are
    hands: Sequence[Sequence[int]] = ()  # the places of each hand that a file may list sorted
    is_cards: bool = False

    @classmethod
    def of_numbers(cls, words: str, shape: Shape, names: Sequence[object]) -> Self:
        """Return the opening of so many numbers, each counted from 0."""
        hands = [range(shape.length)] if shape.length > 1 else []
        return cls(words, [Battery.for_shape("", shape, names)], hands=hands)

    @classmethod
    def of_source(cls, words: str, source: Source) -> Self:
        return cls(words, source.batteries(), source)

    @classmethod
    def of_cards(cls, words: str, shoe: Draw, length: int, hands: Sequence[Sequence[int]]) -> Self:
        if shoe.copies and shoe.values > JOKER:
            source = AlteredDecks(shoe.copies, length, shoe.values - JOKER)
            return cls(words, source.batteries(), source, hands, is_cards=True)
        shape = Shape(JOKER, shoe.copies, length, is_cards=True)
        return cls(words, [Battery.for_shape("", shape, CARD_NAMES[:JOKER])], None, hands, True)

    @classmethod
    def of_ranks(cls, words: str, shoe: Draw, length: int, hands: Sequence[Sequence[int]]) -> Self:
        """Return the opening of cards whose suits are unknown. The rows hold their ranks."""
        shape = Shape(RANKS, shoe.copies and shoe.copies * SUITS, length)
        return cls(
            f"the ranks of {words}", [Battery.for_shape("", shape, RANK_LETTERS)], None, hands
        )


@dataclass(frozen=True)
class OpeningTests:
    """The results of the RNG tests on the rounds' openings."""

    words: str
    readings: Sequence[Reading]
    across_rounds: frozenset[str]  # the names of the tests that depend on the order of the rows
    has_sorted_hands: bool


def measure_openings(opening: Opening, rows: Chunk, is_in_order: bool) -> OpeningTests:
    """Run every test that the way in which the file lists its rounds and hands allows."""
    auxiliary, batteries = Auxiliary(), opening.batteries
    hands = [list(each) for each in opening.hands if _is_sorted(rows[:, each], opening.is_cards)]
    is_one_sorted_hand = any(len(hand) == rows.shape[1] for hand in hands)
    if is_one_sorted_hand:
        (battery,) = batteries
        shape, names = replace(battery.shape, is_sorted=True), battery.tests[0].symbol_names
        batteries = [Battery.for_shape(battery.data, shape, names)]
    elif hands:
        rows = _shuffled_within(rows, hands, auxiliary)
    if not is_in_order:  # since the tests of duplicates may read only the first rows
        rows = rows[np.argsort(auxiliary.fractions(len(rows)), kind="stable")]

    running = list(map(RunningTally, batteries))
    for some in batches(len(rows), _ROWS_AT_A_TIME):
        piece = rows[some.start : some.stop].astype(np.int64)
        parts = opening.source.symbols(piece, auxiliary) if opening.source else [piece]
        for total, part in zip(running, parts, strict=True):
            total.add(total.battery.tally(part))

    across = frozenset(
        test.name
        for battery in batteries
        for test in battery.across_row_tests
        if isinstance(test, DuplicateStretches) or not isinstance(test, Duplicates)
    )
    readings = [
        each
        if is_in_order or each.test not in across
        else Reading(each.data, each.test, each.sample, 0, (), _NO_ORDER, essential=False)
        for total in running
        for each in total.readings()
    ]
    return OpeningTests(opening.words, readings, across, bool(hands))


def _is_sorted(hands: Chunk, is_cards: bool) -> bool:
    """Whether far more hands run one way, or have their suits together, than chance allows."""
    values = hands[:: len(hands) // _ROWS_AT_A_TIME + 1].astype(np.int64)
    ranks, suits = np.divmod(values, SUITS) if is_cards else (values, None)
    if suits is not None and values.shape[1] > SUITS:
        changes = np.count_nonzero(np.diff(suits), axis=1)
        if np.mean(changes == np.count_nonzero(np.diff(np.sort(suits)), axis=1)) > _NEARLY_ALL:
            return True
    with_ace_low = np.where(ranks == ACE, -1, ranks)
    most = max(
        (way * np.diff(key) >= 0).all(axis=1).mean()
        for key in (ranks, with_ace_low)
        for way in (1, -1)
    )
    # A longer hand may have its pairs put first, and only the rest sorted.
    return bool(most > (_NEARLY_ALL if values.shape[1] == 2 else 0.5))


def _shuffled_within(rows: Chunk, hands: Sequence[list[int]], auxiliary: Auxiliary) -> Chunk:
    """Return the rows with each of these hands in a random order, as a fair deal would have it."""
    rows = rows.copy()
    for hand in hands:
        keys = auxiliary.fractions(len(rows) * len(hand)).reshape(len(rows), -1)
        rows[:, hand] = np.take_along_axis(rows[:, hand], keys.argsort(axis=1), axis=1)
    return rows
