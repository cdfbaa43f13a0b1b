"""Where the headings end. A line that may be damaged data is never taken for one."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import zip_longest

from audit.files.rows import Row
from audit.randomness.draws.forms import Form, form_of, usual_form
from audit.randomness.draws.notation import Notation, number_of
from engine.schema import quoted

_NUMBERED_NAMES = re.compile(r"[a-z]+1(, [a-z]+[0-9]+)+$", re.IGNORECASE)  # C2 is a card, C1 not
_COMMENT = re.compile(r"#,? ?[^\W\d]{3}(?!\S*[!?])")  # but not #REF!
_MOST_HEADINGS = 30
_LEAST_LIKENESS = 0.7
_HEADINGS_SHOWN = 5
_FEWEST_CELLS_OF_A_DAMAGED_ROW = 4


def count_headings(rows: Sequence[Row], notation: Notation, expects_cards: bool) -> int:
    """How many of the first rows hold words where the later rows hold something else."""
    typical = rows[len(rows) // 2 :]
    model = typical[len(typical) // 2]
    usual_width = sum(map(bool, model.cells))
    columns = zip_longest(*(row.cells for row in typical), fillvalue="")
    usual = dict(enumerate(usual_form(cells, notation, expects_cards) for cells in columns))

    def is_data(row: Row, follows_names: bool) -> bool:
        forms = {
            column: form_of(cell, notation, expects_cards)
            for column, cell in enumerate(row.cells)
            if cell
        }
        misplaced = [
            column
            for column, form in forms.items()
            if form in (Form.WORDS, Form.MIXED) and form != usual.get(column)
        ]
        in_place = [
            form
            for column, form in forms.items()
            if form in (Form.OUTCOMES, Form.DATE)
            and form == usual.get(column)
            and len(notation.words_of(row.cell(column)))
            == len(notation.words_of(model.cell(column)))
        ]
        is_title = len(forms) == 1 < usual_width and Form.MIXED in forms.values()
        if is_title or _COMMENT.match(row.text):
            return False
        if not misplaced:
            return any(form != Form.WORDS for form in forms.values())
        is_as_wide = len(forms) == usual_width
        if follows_names and is_as_wide and in_place:
            return True
        is_undated = any(usual.get(at) == Form.DATE and forms[at] == Form.WORDS for at in misplaced)
        if is_undated or numbers_its_columns(row) or _NUMBERED_NAMES.search(row.text):
            return False
        is_damaged = _FEWEST_CELLS_OF_A_DAMAGED_ROW <= len(forms) <= 4 * len(in_place)
        return len(in_place) > len(misplaced) or (
            is_as_wide and (is_damaged or Form.DATE in in_place)
        )

    seen = set()
    for count, row in enumerate(rows[:_MOST_HEADINGS]):
        # A line that comes again is no title. It may be a generator's error message.
        follows_names = any(sum(map(bool, each.cells)) == usual_width for each in rows[:count])
        if is_data(row, follows_names) or (row.text in seen and any(map(str.isalnum, row.text))):
            return count
        seen.add(row.text)
    return min(len(rows), _MOST_HEADINGS)


def resembles_a_label(text: str, labels: Sequence[str]) -> bool:
    """Whether the text is spelt much like one of the labels, whatever its numbers are."""
    shape, *shapes = (re.sub("[0-9]+", "0", each.casefold()) for each in (text, *labels))
    return bool(get_close_matches(shape, shapes, 1, _LEAST_LIKENESS))


def numbers_its_columns(row: Row) -> bool:
    """Whether the row's numbers just count, as in "0,1,2,3" or "Deck,1,2,3"."""
    numbers = [number for number in map(number_of, row.cells) if number is not None]
    counts = ([*range(first, first + len(numbers))] for first in (0, 1))
    return len(numbers) > 2 and numbers in counts


def column_names(headings: Sequence[Row], width: int, is_spaced: bool) -> list[str]:
    """The last wide heading's cells, unless they cannot be matched with the data's."""
    wide = [row for row in headings if 2 * sum(map(bool, row.cells)) > width] or headings
    cells = wide[-1].cells if wide else ()
    return [] if len(cells) < width or (is_spaced and len(cells) > width) else list(cells)


def heading_notes(headings: Sequence[Row]) -> list[str]:
    """What the report says of the headings."""
    notes = [
        f"{row.place.capitalize()} was taken as a heading: {quoted(row.text)}." for row in headings
    ]
    if len(notes) > _HEADINGS_SHOWN:
        return [
            *notes[:_HEADINGS_SHOWN],
            f"So were the lines after it, up to {headings[-1].place}.",
        ]
    return notes
