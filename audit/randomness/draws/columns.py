"""Which columns hold the draws."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from audit.files.rows import Row
from audit.randomness.draws.words import (
    ValueOf,
    hold_cards,
    hold_numbers,
    is_date_or_time,
    is_mostly,
    may_be_data,
    most_match,
    number_of,
    words_in,
)
from engine.errors import InputError
from engine.schema import quoted
from rng.shoe import DECK_SIZE

Names = dict[int, str]

_NAMES_A_ROW = re.compile(
    r"#|(draw|round|game|deck|shoe|hand|row|seq)?[ _]?(id|no\.?|#|number|index)?|time(stamp)?|ts"
)
_NAMES_A_DATE = re.compile(r"(.*[ _])?(date|datetime|timestamp)")
_NAMES_AN_EXTRA = re.compile(r"bonus|multiplier|powerball|power play|mega|jackpot|prize|winners")
_NAMES_THE_DRAWS = re.compile(r"(.*[ _])?(results?|outcomes?|numbers|balls|cards?|drawn)")
_HAS_A_DIGIT = re.compile(r"\D*\d.*")
_ROWS_TO_SEE_A_COUNTER = 12
_FEWEST_NUMBERS_FOR_A_HAND = 4


def text_columns(typical: Sequence[Row], width: int, value_of: ValueOf) -> set[int]:
    """The columns of dates or words. One that is empty so far is kept, in case it fills."""

    def is_text(column: int) -> bool:
        cells = filter(None, (row.cell(column) for row in typical))
        kinds = Counter(is_date_or_time(cell) or not may_be_data(cell, value_of) for cell in cells)
        return kinds[True] > kinds[False]

    return set(filter(is_text, range(width)))


def column_names(headings: Sequence[Row], width: int, is_spaced: bool) -> Names:
    """The columns' names in the last wide heading, if its cells line up with the data's."""
    wide = [row for row in headings if 2 * sum(map(bool, row.cells)) > width] or headings
    cells = wide[-1].cells if wide else ()
    if len(cells) < width or (is_spaced and len(cells) > width):
        return {}
    return {column: name for column, name in enumerate(cells) if name}


def label_columns(
    data: Sequence[Row], text: Collection[int], names: Names, expects_cards: bool
) -> set[int]:
    """Columns of numbers that only label the rows. A doubtful one is the user's to settle."""
    kept = [at for at, cell in enumerate(data[0].cells) if cell and at not in text]
    labels = set()
    for column in kept if len(kept) > 1 else ():
        name = names.get(column, "").lower()
        numbers = [number for row in data if (number := number_of(row.cell(column))) is not None]
        steps = [later - earlier for earlier, later in pairwise(numbers)]
        only_climbs = any(steps) and (min(steps) >= 0 or max(steps) <= 0)
        if _NAMES_A_DATE.fullmatch(name) or (only_climbs and name and _NAMES_A_ROW.fullmatch(name)):
            labels.add(column)
        elif only_climbs and len(set(numbers)) >= _ROWS_TO_SEE_A_COUNTER:
            if not (expects_cards and column == kept[0] and (len(kept) - 1) % DECK_SIZE == 0):
                raise _choose(data[0], f"Column {column + 1} only counts up or down, like an ID")
            labels.add(column)
        elif _NAMES_AN_EXTRA.search(name):
            raise _choose(data[0], f"The column {quoted(names[column])} may be no part of the draw")
    return labels


def refuse_if_draws_are_left_out(
    data: Sequence[Row],
    text: Collection[int],
    kept: Sequence[int],
    names: Names,
    expects_cards: bool,
) -> None:
    """Refuses to leave out what may be the draws: another column could pass in their place."""
    values = words_in(data[0].cell(column) for column in kept)
    are_few_numbers = len(values) < _FEWEST_NUMBERS_FOR_A_HAND and is_mostly(number_of, values)
    for column in sorted(text):
        cells, name = [row.cell(column) for row in data], names.get(column, "")
        may_be_cards = hold_cards(cells) or (are_few_numbers and not is_date_or_time(cells[-1]))
        if (
            (expects_cards and may_be_cards)
            or hold_numbers(cells)
            or (_NAMES_THE_DRAWS.fullmatch(name.lower()) and most_match(_HAS_A_DIGIT, cells))
        ):
            doubt = f"Column {quoted(name or column + 1)} would be left out, but may hold the draws"
            raise _choose(data[0], doubt)


def find_column(source: str, wanted: str, names: Names) -> int:
    """The column that --column names, by its heading or its number, counting from 0."""
    key = " ".join(wanted.split()).casefold()
    found = [column for column, name in names.items() if name.casefold() == key]
    if len(found) == 1:
        return found[0]
    if not found and re.fullmatch("[1-9][0-9]{0,4}", key):
        return int(key) - 1
    if not names:
        raise InputError(
            f"{source} has no heading that lines up with its columns; "
            f"give the number of {quoted(wanted)}, counting from 1."
        )
    problem = "several columns" if found else "no column"
    known = "" if found else f"one of {', '.join(map(quoted, names.values()))}, or "
    raise InputError(
        f"{source} has {problem} called {quoted(wanted)}; give {known}its number, counting from 1."
    )


def _choose(row: Row, doubt: str) -> InputError:
    return row.refusal(f"{doubt}; name the columns that hold the draws with --column.")
