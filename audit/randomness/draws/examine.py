"""A file of numbers or decks: checked against what was declared of it, then tested."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from audit.randomness.draws.layout import Layout
from audit.randomness.draws.reader import Chunk, Selection, read_outcomes
from audit.randomness.draws.undeclared import (
    count_in_order,
    refuse_if_never_repeated,
    refuse_if_shoes_span_rows,
    refuse_if_sorted,
)
from audit.randomness.examination import Examination
from audit.stats.battery import Battery, Tallies
from audit.stats.shape import MAX_LENGTH, MAX_SYMBOLS, Shape
from engine.cards import CARD_NAMES
from engine.errors import InputError
from engine.text import Decoder
from rng.shoe import DECK_SIZE


@dataclass(frozen=True)
class Declared:
    """What the user says that fair data would be. None of it is inferred from the data."""

    numbers: range | None
    decks: int | None = None  # None for numbers
    without_replacement: bool = False
    is_sorted: bool = False


@dataclass(frozen=True)
class _Pool:
    """What rows are drawn from, and how the file writes it."""

    values: range
    copies: int | None
    names: Sequence[object]
    is_cards: bool
    description: str
    note: str | None = None


def examine_outcomes(
    stream: io.BufferedReader,
    name: str,
    declared: Declared,
    selection: Selection,
    encoding: str | None = None,
) -> Examination:
    """The results of every test that applies to a file of numbers or decks."""
    with Decoder(encoding) as decoder:
        return _examine(stream, name, declared, selection, decoder)


def _examine(
    stream: io.BufferedReader, name: str, declared: Declared, selection: Selection, decoder: Decoder
) -> Examination:
    if declared.numbers and len(declared.numbers[: MAX_SYMBOLS + 1]) > MAX_SYMBOLS:
        raise InputError(f"--range is over the limit of {MAX_SYMBOLS:,} values; try --kind bits.")
    found = read_outcomes(
        stream, name, selection, expects_cards=declared.decks is not None, decoder=decoder
    )
    if found is None:
        raise InputError(f"{name} is empty; check the path, or the program that feeds the pipe.")
    layout, chunks = found
    if layout.may_group_thousands and declared.numbers and declared.numbers[-1] >= 1000:
        raise InputError(
            f"The commas within cells of {name} may mark thousands; write plain digits."
        )
    first = next(chunks)
    pool = _card_pool(layout, first, declared) if declared.decks else _number_pool(declared)
    shape = _shape(name, pool, first, declared.is_sorted)
    if not declared.is_sorted and shape.length != shape.pool:
        refuse_if_sorted(name, first.values, shape)
    refuse_if_never_repeated(name, first.values, shape)
    refuse_if_shoes_span_rows(name, first.values, shape)
    battery = Battery.for_shape("", shape, pool.names)
    rows = in_order = 0

    def tallies() -> Iterator[Tallies]:
        nonlocal rows, in_order
        for chunk in chain([first], chunks):
            _refuse_impossible_rows(name, pool, chunk)
            symbols = chunk.values - pool.values.start
            rows += len(symbols)
            in_order += count_in_order(symbols) if shape.is_sorted else len(symbols)
            yield battery.tally(np.sort(symbols) if shape.is_sorted else symbols)

    readings = battery.measure(tallies())
    order = ", sorted" if shape.is_sorted else ""
    description = f"{rows:,} rows of {shape.length:,} from {pool.description}{order}"
    shown = [str(pool.names[value - pool.values.start]) for value in first.values[0, :8].tolist()]
    notes = [*decoder.notes, *layout.notes]
    notes.append(f"Line {first.lines[0]} was read as starting: {', '.join(shown)}.")
    notes += [pool.note] if pool.note else []
    if in_order < rows:
        notes.append(f"{rows - in_order:,} rows were not sorted, yet their order was not tested.")
    if selection.take:
        notes.append("Values outside --take were neither tested nor checked.")
    if declared.decks and shape.length < (shape.pool or 0):
        notes.append(f"Each row was taken as the top of a shoe of {shape.pool} cards.")
    return Examination(description, "rows", readings, notes)


def _number_pool(declared: Declared) -> _Pool:
    values = declared.numbers
    if values is None:
        raise InputError(
            "--kind numbers needs --range LOW-HIGH: a value that is never drawn must count too."
        )
    manner = "without" if declared.without_replacement else "with"
    description = f"{values[0]} to {values[-1]}, {manner} replacement"
    return _Pool(values, 1 if declared.without_replacement else None, values, False, description)


def _card_pool(layout: Layout, first: Chunk, declared: Declared) -> _Pool:
    decks = declared.decks or 1
    shoe = "1 deck" if decks == 1 else f"{decks} decks"
    if layout.has_card_names:
        if declared.numbers:
            raise InputError(f"The cards in {layout.source} have names; leave out --range.")
        return _Pool(range(DECK_SIZE), decks, CARD_NAMES, True, shoe)

    values = declared.numbers or _card_numbers(layout.source, first, decks)
    names = [f"card {value}" for value in values[: DECK_SIZE * decks]]
    note = f"Cards were read as the numbers {values[0]} to {values[-1]}."
    if len(values) == DECK_SIZE:
        note += " Tests of ranks and suits take each four numbers in turn as one rank."
        return _Pool(values, decks, names, True, shoe, note)
    if len(values) == DECK_SIZE * decks:
        return _Pool(values, 1, names, False, shoe, note)
    raise InputError(f"For {shoe}, --range must hold 52 values, or one for each card in the shoe.")


def _card_numbers(source: str, first: Chunk, decks: int) -> range:
    """Only a 0 or a 52 can show where the count starts, and a whole shoe holds one of them."""
    row = first.values[0]
    size = len(row) if len(set(row.tolist())) == len(row) == DECK_SIZE * decks else DECK_SIZE
    from_zero, from_one = (int((first.values == end).sum()) for end in (0, size))
    if from_zero == from_one:
        raise InputError(
            f"{source} does not show whether cards count from 0 or from 1; "
            "say so with --range 0-51 or --range 1-52."
        )
    # If both occur, the rarer is reported as out of range, with its line.
    return range(size) if from_zero > from_one else range(1, size + 1)


def _shape(source: str, pool: _Pool, first: Chunk, is_sorted: bool) -> Shape:
    length, where = first.values.shape[1], f"{source}, line {first.lines[0]}"
    if length > MAX_LENGTH:
        raise InputError(f"{where}: A row may hold {MAX_LENGTH:,} values; try --flatten.")
    if pool.copies and length > pool.copies * len(pool.values):
        remedy = "--decks" if pool.is_cards else "--range"
        raise InputError(
            f"{where}: {length} values cannot be drawn from {pool.description}; "
            f"check {remedy}, or choose the draws with --column or --take."
        )
    if is_sorted and pool.copies and length == pool.copies * len(pool.values):
        raise InputError(f"{where}: Every row holds the whole pool, so sorted they are all alike.")
    return Shape(len(pool.values), pool.copies, length, is_sorted and length > 1, pool.is_cards)


def _refuse_impossible_rows(source: str, pool: _Pool, chunk: Chunk) -> None:
    values, low, high = chunk.values, pool.values[0], pool.values[-1]
    if values.min() < low or values.max() > high:
        row, column = np.argwhere((values < low) | (values > high))[0]
        raise InputError(
            f"{source}, line {chunk.lines[row]}: {values[row, column]} is outside {low} to {high}; "
            "mend it, check --range, or choose the draws with --column or --take."
        )
    if pool.copies:
        ordered = np.sort((values - low).astype(np.uint32))
        too_many = ordered[:, pool.copies :] == ordered[:, : -pool.copies]
        if too_many.any():
            row, column = np.argwhere(too_many)[0]
            symbol = int(ordered[row, column])
            remedy = "--decks" if pool.is_cards else "whether a bonus ball needs --take"
            raise InputError(
                f"{source}, line {chunk.lines[row]}: {pool.names[symbol]} comes "
                f"{(ordered[row] == symbol).sum()} times, which is impossible from "
                f"{pool.description}; report it to the supplier, or check {remedy}."
            )
