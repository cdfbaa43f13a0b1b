"""Decks with jokers, or without some ranks, whole or as the top of a shoe.

The ordinary tests need as many copies of one card as of any other, which identical jokers upset.
So the jokers of each row are numbered at random, as if each had been marked before the shuffle. A
fair row is then exactly a fair deal of a deck in which every card differs. One more test counts
the jokers as they were written, and uses no such numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from audit.stats import tails
from audit.stats.base import Measurement, OutcomeTest, Several
from audit.stats.battery import Battery, Chunk
from audit.stats.draws.catalog import TESTS
from audit.stats.methods.classes import Classes
from audit.stats.methods.counts import worst_count
from audit.stats.methods.row_chances import marked_chances
from audit.stats.shape import JOKER, RANKS, SUITS, Counts, Rows, Shape
from audit.stats.sources.base import Auxiliary, Impossible, Source, Values, first_marked
from engine.cards import CARD_NAMES, RANK_LETTERS
from engine.words import counted

MAX_JOKERS = 8


@dataclass(frozen=True)
class AlteredDecks(Source):
    """The first `length` cards of well-shuffled shoes, whose decks are all altered alike."""

    decks: int
    length: int
    jokers: int = 0  # in each deck
    missing_ranks: tuple[int, ...] = ()  # from 0 for a deuce to 12 for an ace

    def __post_init__(self) -> None:
        if not 0 <= self.jokers <= MAX_JOKERS:
            raise ValueError(f"A deck may have 0 to {MAX_JOKERS} jokers, not {self.jokers}.")
        if not set(self.missing_ranks) < set(range(RANKS)):
            raise ValueError(
                "Only ranks from 2 to ace can be taken out of a deck, and at least one rank must "
                "be left."
            )
        if self.length > self.decks * len(self._cards):
            raise ValueError(f"{self.length:,} cards cannot be dealt from {self.description}.")
        Shape(len(self._cards), self.decks, self.length)  # which checks the length

    @property
    def noun(self) -> str:
        return "card"

    @property
    def description(self) -> str:
        words = [f"{counted(self.decks, 'deck')} of {len(self._cards)} cards"]
        if self.jokers:
            each = " each" * (self.decks > 1)
            words.append(f"with {counted(self.jokers, 'joker')}{each}")
        if ranks := [RANK_LETTERS[rank] for rank in sorted(set(self.missing_ranks))]:
            words.append(f"without rank{'s' * (len(ranks) > 1)} {' '.join(ranks)}")
        return ", ".join(words)

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.jokers > 1:
            notes.append(
                "Some tests need to tell every card apart, but jokers are identical. For those "
                "tests, the jokers of each row were numbered at random, from a fixed seed. The "
                'test named "jokers" counts them as they were written.'
            )
        if not self.shape.is_whole_pool:
            notes.append(
                "Each row was taken to be the first cards dealt from a freshly shuffled shoe of "
                f"{self.shape.pool} cards."
            )
        return notes

    @cached_property
    def shape(self) -> Shape:
        """The shape of the rows once their jokers are numbered."""
        return Shape(
            len(self._cards),
            self.decks,
            self.length,
            is_cards=True,
            missing_ranks=self.missing_ranks,
            jokers=self.jokers,
        )

    def first_impossible(self, rows: Values) -> Impossible | None:
        if at := first_marked((rows < 0) | (rows > JOKER)):
            return Impossible(at[0], f"{rows[at]} is not a card")
        in_order = np.sort(rows, axis=1)
        copies = self.decks * np.bincount(self._cards, minlength=JOKER + 1)
        # A card is one too many if the same card stands as many places back as there are copies.
        back = np.arange(self.length) - copies[in_order]
        is_same = np.take_along_axis(in_order, np.maximum(back, 0), axis=1) == in_order
        if at := first_marked(is_same & (back >= 0)):
            row, card = at[0], in_order[at]
            count = np.count_nonzero(rows[row] == card)
            found = f"{CARD_NAMES[card]} comes {'once' if count == 1 else f'{count} times'}"
            return Impossible(
                row, f"{found}, which is impossible when drawing from {self.description}"
            )
        return None

    def batteries(self) -> Sequence[Battery]:
        names = [CARD_NAMES[card] for card in self._cards]
        if self.jokers > 1:
            names[-self.jokers :] = [f"joker {number + 1}" for number in range(self.jokers)]
        return (
            Battery.for_shape("", self.shape, names, (*TESTS, Jokers) if self.jokers else TESTS),
        )

    def symbols(self, rows: Values, auxiliary: Auxiliary) -> Sequence[Chunk]:
        symbols = np.searchsorted(self._cards, np.arange(JOKER + 1)).take(rows)
        if self.jokers > 1:
            # Shuffle the shoe's marked jokers for each row, and give them out in that order.
            count = self.jokers * self.decks
            keys = auxiliary.fractions(len(rows) * count).reshape(-1, count)
            numbers = np.argsort(keys, axis=1, kind="stable") % self.jokers
            is_joker = rows == JOKER
            symbols[is_joker] += numbers[np.arange(count) < is_joker.sum(axis=1, keepdims=True)]
        return (symbols,)

    @cached_property
    def _cards(self) -> Counts:
        """The cards of one deck, in order."""
        plain = [card for card in range(JOKER) if card // SUITS not in self.missing_ranks]
        return np.array(plain + [JOKER] * self.jokers)


class Jokers(OutcomeTest[Several]):
    """Tests how often any joker is in each place, and how many the top of a row holds.

    The top is the whole row, or half of the shoe if the row is longer than that.
    """

    name = "jokers"
    essential = True

    def rows_needed(self) -> int:
        return tails.MIN_TRIALS

    def tally(self, rows: Rows) -> Several:
        is_joker = rows >= self.shape.symbols - self.shape.jokers
        in_top = is_joker[:, : self._top.length].sum(axis=1)
        return Several((is_joker.sum(axis=0), np.bincount(in_top, minlength=self._top.length + 1)))

    def measure(self, tally: Several, sample: int) -> tuple[Measurement, ...]:
        def describe(place: int) -> str:
            return f"A joker is in position {place + 1}"

        by_place, by_number = tally.parts
        chance = self.shape.jokers / self.shape.symbols
        return (
            worst_count("worst place", sample, by_place, sample, chance, describe),
            *self.classes.measure(by_number, sample),
        )

    @cached_property
    def classes(self) -> Classes:
        """The numbers of jokers that the top of a row can hold, with their chances."""
        cards = self._top.length
        labels = [
            f"a row with {count} jokers in its first {cards} cards" for count in range(cards + 1)
        ]
        return Classes("number near the top", marked_chances(self._top, self.shape.jokers), labels)

    @cached_property
    def _top(self) -> Shape:
        return replace(self.shape, length=min(self.shape.length, (self.shape.pool or 0) // 2))
