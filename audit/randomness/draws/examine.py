"""A file of numbers, fractions or decks: checked against what was declared of it, then tested."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from audit.files.question import Options, UnclearFileError
from audit.randomness.draws.notation import CARDS
from audit.randomness.draws.pool import EvenPool, Pool, find_pool
from audit.randomness.draws.reader import Chunk, Reader
from audit.randomness.draws.request import Declared, Selection, answered
from audit.randomness.draws.table import Table, open_table
from audit.randomness.draws.undeclared import (
    ask_if_never_repeated,
    ask_if_ranks_are_missing,
    ask_if_shoes_span_rows,
    ask_if_sorted,
    count_in_order,
)
from audit.randomness.examination import Examination
from audit.stats.sources.base import Values
from engine.errors import InputError
from engine.text import Decoder

_MOST_QUESTIONS = 10


@dataclass(frozen=True)
class _Start:
    """A file whose first rows were read without any doubt about their meaning."""

    reader: Reader
    pool: Pool
    first: Chunk
    rest: Iterator[Chunk]


def examine_outcomes(
    stream: io.BufferedReader,
    name: str,
    declared: Declared,
    selection: Selection,
    encoding: str | None = None,
) -> Examination:
    """The results of every test that applies to a file of numbers, fractions or decks."""
    declared.check()
    decoder, table = Decoder(encoding), None
    try:
        table = open_table(stream, name, declared, selection, decoder)
        return _examine(_start_or_ask(table, declared, selection), decoder)
    except InputError as error:
        question = error if isinstance(error, UnclearFileError) else UnclearFileError(str(error))
        if decoder.is_assumed and "--encoding" not in question.options:
            question.further += decoder.notes
        question.preview = table.preview() if table else ()
        raise question from None


def _start_or_ask(table: Table, declared: Declared, selection: Selection) -> _Start:
    """Read the first rows. If an option is missing, assume it and list any others needed too."""
    problems: list[str] = []
    options: Options = {}
    request: tuple[Declared, Selection] | None = declared, selection
    while request and len(problems) < _MOST_QUESTIONS:
        try:
            start = _start(table, *request)
        except InputError as error:
            problems.append(str(error))
            answer = error.options if isinstance(error, UnclearFileError) else {}
            request = answered(*request, answer) if answer.items() - options.items() else None
            options = {**options, **answer}
        else:
            if not problems:
                return start
            break
    raise UnclearFileError(problems[0], options, further=problems[1:])


def _start(table: Table, declared: Declared, selection: Selection) -> _Start:
    reader = Reader(table, declared, selection)
    chunks = reader.chunks()
    first = next(chunks)
    pool = find_pool(reader, declared, first)
    source, rows = pool.source, first.values
    if isinstance(source, EvenPool) and not declared.is_final:
        # A bonus ball from another drum can repeat a number, so it is asked about first.
        if not declared.is_sorted or source.first_impossible(rows):
            ask_if_sorted(table.source, rows, source.shape, selection)
        _refuse_impossible(reader, pool, first)
        ask_if_never_repeated(table.source, rows, source.shape)
    if declared.decks and not (declared.is_final or selection.group or selection.group_by):
        ask_if_shoes_span_rows(table.source, rows, declared)
    _refuse_impossible(reader, pool, first)
    if reader.layout.notation is CARDS and not declared.is_final:
        ask_if_ranks_are_missing(table.source, rows, declared)
    return _Start(reader, pool, first, chunks)


def _examine(start: _Start, decoder: Decoder) -> Examination:
    reader, pool, source = start.reader, start.pool, start.pool.source
    is_sorted = isinstance(source, EvenPool) and source.shape.is_sorted
    rows, unsorted, chunk = 0, 0, start.first

    def chunks() -> Iterator[Values]:
        nonlocal rows, unsorted, chunk
        for chunk in chain([start.first], start.rest):
            rows += len(chunk.values)
            unsorted += len(chunk.values) - count_in_order(chunk.values) if is_sorted else 0
            yield pool.converted(chunk.values)

    try:
        readings = source.measure(chunks())
    except ValueError:  # the source checks each row, but cannot name its line
        _refuse_impossible(reader, pool, chunk)
        raise
    shown = ", ".join(str(pool.name_of(value)) for value in start.first.values[0, :8].tolist())
    first_row = f"{reader.table.unit.capitalize()} {start.first.lines[0]}"
    notes = [
        *decoder.notes,
        *reader.notes,
        f"{first_row} was read as a row that starts with {shown}.",
    ]
    notes += source.notes
    if unsorted:
        notes.append(
            "The sample was declared to be sorted, so the order within rows was not tested. "
            f"However, {unsorted:,} rows were not sorted."
        )
    return Examination(source.describe(rows), "rows", readings, notes, source.length)


def _refuse_impossible(reader: Reader, pool: Pool, chunk: Chunk) -> None:
    if impossible := pool.source.first_impossible(pool.converted(chunk.values)):
        raise InputError(
            f"{reader.table.place(chunk.lines[impossible.row])}: {impossible.reason}. Check that "
            "your options describe the sample correctly, and choose the draws with --column or "
            "--take. If the options are right, report this to the supplier."
        )
