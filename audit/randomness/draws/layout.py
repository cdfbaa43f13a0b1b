"""Where the outcomes stand in a table, judged from its first rows. The reader checks every row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from audit.files.question import Options, UnclearFileError
from audit.files.rows import Row
from audit.randomness.draws.choice import LeftOut, choose_columns, no_outcomes
from audit.randomness.draws.columns import Columns
from audit.randomness.draws.forms import without_label
from audit.randomness.draws.headings import (
    column_names,
    count_headings,
    heading_notes,
    numbers_its_columns,
    resembles_a_label,
)
from audit.randomness.draws.notation import (
    CARDS,
    FRACTIONS,
    HALF_CARDS,
    NUMBERS,
    Notation,
    label_notation,
    plain_words,
)
from audit.randomness.draws.request import Declared, Selection, written
from audit.randomness.draws.sample import Sample
from audit.randomness.draws.table import Table
from engine.errors import InputError
from engine.schema import quoted


@dataclass(frozen=True)
class Layout:
    """Which lines and columns of a table are tested."""

    first_line: int
    notation: Notation
    columns: Columns
    tested: Sequence[int]
    left_out: Mapping[int, LeftOut]
    labelled: frozenset[int] = frozenset()  # tested columns whose cells start with a label
    is_open_ended: bool = True  # later cells are outcomes too, unless they are left out
    notes: Sequence[str] = ()


def find_layout(table: Table, declared: Declared, selection: Selection) -> Layout:
    """The table's layout, or a question if any column is unaccounted for."""
    rows = table.sample(selection.skip_lines)
    if not rows:
        raise InputError(
            f"{table.source} is empty. Check the path, or the program that wrote the file."
        )
    expects_cards = declared.decks is not None
    notation = _notation(rows[len(rows) // 2 :], declared, selection)
    if selection.is_bare:
        return Layout(1, notation, Columns(table.source, (), 0), (), {})

    start = 0 if table.keys else _first_data_row(table, rows, notation, declared, selection)
    headings, data = rows[:start], rows[start:]
    width = max(len(row.cells) for row in data)
    usual_width = max(len(row.cells) - (not row.cells[-1]) for row in data[len(data) // 2 :])
    names = table.keys or column_names(headings, usual_width, is_spaced=table.delimiter is None)
    columns = Columns(table.source, names, width, are_keys=bool(table.keys))
    tested = [column for name in selection.columns for column in columns.find(name)]
    if len(set(tested)) < len(tested):
        raise InputError("--column names the same column twice. Give each column once.")
    if tested:
        chosen = [row._replace(cells=tuple(map(row.cell, tested))) for row in data]
        notation = _notation(chosen, declared, selection)
    sample = Sample(data, columns, notation, expects_cards)

    if expects_cards and notation is not CARDS and not declared.numbers:
        sample.ask_about_pairs(tested or range(width), selection)
    left_out: dict[int, LeftOut] = {}
    if not tested:
        tested, left_out = choose_columns(table, sample, declared, selection)
    sample.refuse_ambiguous_numbers(tested, declared.numbers)
    if not selection.take:
        sample.ask_about_mixed_cells(tested)
    is_dealt = expects_cards or declared.without_replacement or declared.is_sorted
    if is_dealt and not (selection.group or selection.group_by):
        sample.ask_about_groups(tested)

    labelled = frozenset(filter(sample.is_labelled, tested))
    last_filled = max((at for at in range(width) if any(sample.cells(at))), default=0)
    is_open_ended = not selection.columns and last_filled in tested and not any(table.keys or ())
    if is_open_ended:  # a delimiter at the end of each line makes no column
        left_out = {at: why for at, why in left_out.items() if at < last_filled or columns.name(at)}
    notes = [*heading_notes(headings), *_notes(sample, tested, left_out, labelled, selection)]
    return Layout(
        data[0].number, notation, columns, tested, left_out, labelled, is_open_ended, notes
    )


def _notation(rows: Sequence[Row], declared: Declared, selection: Selection) -> Notation:
    if declared.is_fractions:
        return FRACTIONS
    if declared.labels:
        return label_notation(declared.labels, declared.numbers)
    if declared.decks is None:
        return NUMBERS
    if selection.card_pairs:
        return HALF_CARDS
    texts = (" ".join(map(without_label, row.cells)) for row in rows)
    named = (any(CARDS.value_of(word) is not None for word in plain_words(text)) for text in texts)
    return CARDS if 2 * sum(named) > sum(any(row.cells) for row in rows) else NUMBERS


def _first_data_row(
    table: Table, rows: Sequence[Row], notation: Notation, declared: Declared, selection: Selection
) -> int:
    start = count_headings(rows, notation, declared.decks is not None)
    if start == len(rows):
        raise no_outcomes(table, notation)
    for row in () if selection.columns else rows[:start]:
        if len(row.cells) == 1 and resembles_a_label(row.text, declared.labels):
            raise UnclearFileError(
                f"{table.place(row.number)}: {quoted(row.text)} resembles the outcomes that "
                "--weights lists, but is not one of them. If it is a draw, report it to the "
                "supplier. If it is a heading, leave it out with --skip-lines.",
                _skipping(row, selection),
            )
    first, following = rows[start], rows[start + 1 : start + 2]
    if not (table.delimiter and following and numbers_its_columns(first)):
        return start
    if numbers_its_columns(following[0]) or len(first.cells) != len(following[0].cells):
        return start
    if start and len(rows[start - 1].cells) >= len(first.cells) and all(rows[start - 1].cells):
        return start  # the columns have their headings already
    values = notation.values_in(" ".join(first.cells))
    if not values or (declared.numbers and min(values) < declared.numbers[0]):
        return start + 1 if NUMBERS.values_in(" ".join(first.cells)) else start
    if selection.columns:
        return start + 1
    raise UnclearFileError(
        f"{table.place(first.number)}: This line may be a draw, or a heading that numbers the "
        "columns. If it is a heading, leave it out with --skip-lines.",
        _skipping(first, selection),
    )


def _skipping(row: Row, selection: Selection) -> Options:
    return {"--skip-lines": (written([*selection.skip_lines, range(row.number, row.number + 1)]),)}


def _notes(
    sample: Sample,
    tested: Sequence[int],
    left_out: Mapping[int, LeftOut],
    labelled: frozenset[int],
    selection: Selection,
) -> list[str]:
    columns = sample.columns

    def were(some: Sequence[int]) -> str:
        return f"{columns.describe(some)} {'were' if some[1:] else 'was'}"

    notes = [f"{were(tested)} {'read' if selection.take else 'tested'}."]
    for column in sorted(labelled):
        cell = next(filter(None, sample.cells(column)))
        label = cell.removesuffix(without_label(cell)).strip()
        notes.append(
            f"{were([column])} read without the label that starts each cell, such as {label!r}."
        )
    for why in LeftOut:
        if some := [column for column, each in left_out.items() if each == why]:
            notes.append(f"{were(some)} not tested, because every row has {why.value} there.")
    accounted = {*tested, *left_out}
    if excluded := [
        at for at in range(columns.width) if at not in accounted and any(sample.cells(at))
    ]:
        notes.append(
            f"{were(excluded)} not tested or checked, because the options given leave that out."
        )
    return notes
