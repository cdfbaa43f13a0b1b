"""What a file's rows are drawn from: the user's declaration, as a source that can be tested."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from audit.randomness.draws.notation import CARDS, FRACTION_STEPS, HALF_CARDS
from audit.randomness.draws.reader import Chunk, Reader
from audit.randomness.draws.request import Declared
from audit.stats.battery import Battery
from audit.stats.shape import MAX_LENGTH, Shape
from audit.stats.sources.base import Auxiliary, Impossible, Source, Values, first_marked
from audit.stats.sources.columns import Columns
from audit.stats.sources.decks import AlteredDecks
from audit.stats.sources.fractions import Fractions
from audit.stats.sources.weighted import Weighted
from engine.cards import CARD_NAMES
from engine.errors import InputError
from rng.shoe import DECK_SIZE


@dataclass(frozen=True)
class EvenPool(Source):
    """Equally likely values from one range, with or without replacement."""

    values: range
    shape: Shape
    names: Sequence[object]
    drawn_from: str
    remarks: list[str] = field(default_factory=list)
    value_name: str = "number"

    @property
    def length(self) -> int:
        return self.shape.length

    @property
    def noun(self) -> str:
        return self.value_name

    @property
    def description(self) -> str:
        return self.drawn_from + ", sorted" * self.shape.is_sorted

    @property
    def notes(self) -> list[str]:
        return self.remarks

    def first_impossible(self, rows: Values) -> Impossible | None:
        low, high, copies = self.values[0], self.values[-1], self.shape.copies
        if at := first_marked((rows < low) | (rows > high)):
            if self.names is CARD_NAMES:
                return Impossible(at[0], "it holds a joker, but --jokers was not given")
            return Impossible(at[0], f"{rows[at]} is outside {low} to {high}")
        if copies:
            ordered = np.sort((rows - low).astype(np.uint32))
            if at := first_marked(ordered[:, copies:] == ordered[:, :-copies]):
                symbol = int(ordered[at])
                found = f"{self.names[symbol]} comes {(ordered[at[0]] == symbol).sum()} times"
                return Impossible(
                    at[0], f"{found}, which is impossible when drawing from {self.drawn_from}"
                )
        return None

    def batteries(self) -> Sequence[Battery]:
        return (Battery.for_shape("", self.shape, self.names),)

    def symbols(self, rows: Values, auxiliary: Auxiliary) -> Sequence[Values]:
        return (rows - self.values.start,)


@dataclass(frozen=True)
class Pool:
    """A source, and how the reader's values are given to it and shown."""

    source: Source
    name_of: Callable[[int], object] = str
    converted: Callable[[Values], Values] = np.asarray


def find_pool(reader: Reader, declared: Declared, first: Chunk) -> Pool:
    """The pool that the user declared. Only the length of a row comes from the data."""
    length, where = first.values.shape[1], reader.table.place(first.lines[0])
    if length > MAX_LENGTH:
        raise InputError(
            f"{where}: A row may hold at most {MAX_LENGTH:,} values. If each value is a separate "
            "draw, add --flatten."
        )
    try:
        if declared.is_fractions:
            source = Fractions.as_written(reader.first_words, length)
            return Pool(source, lambda value: value / FRACTION_STEPS, _as_fractions)
        if declared.weights:
            return _weighted(declared, length)
        if declared.column_ranges:
            if (count := len(declared.column_ranges)) != length:
                raise ValueError(
                    f"This row has {length} values, but --range gives {count} ranges. Give one "
                    "range for each column, or choose the columns with --column."
                )
            return Pool(Columns(declared.column_ranges))
        if declared.decks:
            return _cards(reader, declared, first)
        return _numbers(declared, length)
    except ValueError as error:  # a source's own sentence about the declaration
        raise InputError(f"{where}: {error}") from None


def _as_fractions(values: Values) -> Values:
    return values / FRACTION_STEPS


def _weighted(declared: Declared, length: int) -> Pool:
    assert declared.weights
    weights, labels = declared.weights.weights, declared.weights.labels
    if labels:  # the reader gives each label's index
        return Pool(Weighted(labels, weights, length), labels.__getitem__)
    numbers = declared.required_numbers
    return Pool(Weighted(numbers, weights, length), str, lambda values: values - numbers.start)


def _numbers(declared: Declared, length: int) -> Pool:
    values, copies = declared.required_numbers, 1 if declared.without_replacement else None
    drawn_from = f"{values[0]} to {values[-1]}"
    if length > 1:
        drawn_from += f", {'without' if copies else 'with'} replacement"
    shape = _shape(values, copies, length, declared, drawn_from)
    return Pool(EvenPool(values, shape, values, drawn_from))


def _cards(reader: Reader, declared: Declared, first: Chunk) -> Pool:
    decks, length = declared.decks or 1, first.values.shape[1]
    has_names = reader.layout.notation in (CARDS, HALF_CARDS)
    if has_names and declared.numbers:
        raise ValueError(
            "The cards in this file are written as names, not as numbers. Leave out --range."
        )
    if declared.jokers or declared.missing_ranks:
        altered = AlteredDecks(decks, length, declared.jokers, declared.missing_ranks)
        return Pool(altered, CARD_NAMES.__getitem__) if has_names else _numbered(altered, declared)

    shoe = "1 deck" if decks == 1 else f"{decks} decks"
    notes = [
        (
            "Each row was taken to be the first cards dealt from a freshly shuffled shoe of "
            f"{DECK_SIZE * decks} cards."
        )
    ]
    notes = notes if length < DECK_SIZE * decks else []
    if has_names:
        shape = _shape(range(DECK_SIZE), decks, length, declared, shoe, is_cards=True)
        source = EvenPool(range(DECK_SIZE), shape, CARD_NAMES, shoe, notes, "card")
        return Pool(source, CARD_NAMES.__getitem__)

    values = declared.numbers or _card_numbers(first, decks)
    if len(values) not in (DECK_SIZE, DECK_SIZE * decks):
        raise ValueError(
            f"For {shoe}, --range must hold 52 values, or one value for each card in the shoe."
        )
    is_cards = len(values) == DECK_SIZE
    note = f"Cards were read as the numbers {values[0]} to {values[-1]}."
    note += (
        " The tests of ranks and suits take each run of four numbers as the four suits of one rank."
    ) * is_cards
    shape = _shape(values, decks if is_cards else 1, length, declared, shoe, is_cards)
    names = [f"card {value}" for value in values]
    return Pool(EvenPool(values, shape, names, shoe, [note, *notes], "card"), "card {}".format)


def _numbered(decks: AlteredDecks, declared: Declared) -> Pool:
    """An altered deck whose cards are numbered in turn, with the jokers last."""
    size = decks.shape.symbols
    if (values := declared.numbers) is None or len(values) != size:
        raise ValueError(
            f"These cards are written as numbers, so say how the deck's {size} cards are numbered: "
            f"--range 0-{size - 1} or --range 1-{size}."
        )
    note = (
        f"Cards were read as the numbers {values[0]} to {values[-1]}. The tests of ranks and suits "
        "take each run of four numbers as the four suits of one rank, with any jokers last."
    )
    names = [f"card {value}" for value in values]
    source = EvenPool(values, decks.shape, names, decks.description, [note], "card")
    return Pool(source, "card {}".format)


def _card_numbers(first: Chunk, decks: int) -> range:
    """Return how the cards are numbered: from 0 if a 0 occurs, or from 1 if a 52 does."""
    row = first.values[0]
    size = len(row) if len(set(row.tolist())) == len(row) == DECK_SIZE * decks else DECK_SIZE
    from_zero, from_one = (int((first.values == end).sum()) for end in (0, size))
    if from_zero == from_one:
        raise ValueError(
            "The file does not show whether its cards are numbered from 0 or from 1. Say which, "
            "with --range 0-51 or --range 1-52."
        )
    # If both occur, the rarer is reported as out of range, with its line.
    return range(size) if from_zero > from_one else range(1, size + 1)


def _shape(
    values: range,
    copies: int | None,
    length: int,
    declared: Declared,
    drawn_from: str,
    is_cards: bool = False,
) -> Shape:
    if copies and length > copies * len(values):
        remedy = "--decks and --jokers" if declared.decks else "--range"
        raise ValueError(
            f"A row of {length} values cannot be drawn from {drawn_from}. Check {remedy}, or "
            "choose the draws with --column or --take."
        )
    if declared.is_sorted and copies and length == copies * len(values):
        raise ValueError(
            "Each row holds every value that can be drawn, so sorted rows are all the same and "
            "there is nothing to test. Ask the supplier for the values in the order drawn."
        )
    return Shape(len(values), copies, length, declared.is_sorted and length > 1, is_cards)
