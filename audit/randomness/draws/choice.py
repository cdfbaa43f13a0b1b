"""Which columns are tested when the user names none. Each of the others must hold no outcome."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum

from audit.files.question import UnclearFileError
from audit.randomness.draws.doubts import Candidate, Doubt, family_of, find_doubts, only_counts
from audit.randomness.draws.forms import Form, may_be_date
from audit.randomness.draws.notation import (
    CARDS,
    FRACTION_STEPS,
    HALF_CARDS,
    Notation,
)
from audit.randomness.draws.request import Declared, Selection, runs_of, written
from audit.randomness.draws.sample import Sample
from audit.randomness.draws.table import Table
from engine.errors import InputError
from engine.schema import quoted
from rng.shoe import DECK_SIZE

_NAMES_A_ROW = re.compile(
    r"#|(draw|round|game|deck|shoe|hand|row|seq|spin)?[ _]?(id|no\.?|#|number|index)?|time|ts"
)
_NAMES_A_DATE = re.compile(r".*(date|datum|fecha|time(stamp)?)")
_NAMES_A_PLACE = re.compile(r"(shoe|deck|table|seat)[ _]?(id|no\.?|#|number)?", re.IGNORECASE)
_ROW_NUMBER = re.compile(r"\D*([0-9]{1,30})\D*")
_FEWEST_NUMBERS_FOR_A_HAND = 4
_OTHER_KEY = Doubt("comes under a different key from the longest run of values")


class LeftOut(Enum):
    """What a column holds that is left out without asking. Each is checked on every row."""

    DATES = "a date or a time"
    WORDS = "words or a blank"
    ROW_NUMBERS = "a row number in sequence"


def choose_columns(
    table: Table, sample: Sample, declared: Declared, selection: Selection
) -> tuple[list[int], dict[int, LeftOut]]:
    """The columns to test and those to leave out, or a question if any is neither."""
    grouping = sample.columns.find(selection.group_by) if selection.group_by else []
    columns = [column for column in range(sample.columns.width) if column not in grouping]
    left_out = {column: why for column in columns if (why := _why_left_out(sample, column))}
    in_the_draw = _headed_as_outcomes(sample, left_out, _allowed(declared))
    left_out = {column: why for column, why in left_out.items() if column not in in_the_draw}
    rest = [column for column in columns if column not in left_out]
    candidates = {at: sample.candidate(at) for at in rest if sample.form(at) == Form.OUTCOMES}
    unread = [column for column in rest if column not in candidates]
    mixed = {at: found for at in unread if (found := sample.outcomes_among_words(at))}
    if not candidates and not mixed:
        for column in sorted(unread, key=lambda at: sample.form(at) != Form.NOT_READ):
            sample.refuse_unread(table, column)
        raise no_outcomes(table, sample.notation)

    doubts = {
        at: Doubt(
            f"holds text such as {sample.example(at)}, which may contain an outcome", at in mixed
        )
        for at in unread
    }
    has_one_range_each = _count(candidates) == len(declared.column_ranges)
    if sample.notation not in (CARDS, HALF_CARDS) and not has_one_range_each:
        compared = dict(sorted((candidates | mixed).items()))
        doubts |= find_doubts(compared, _allowed(declared), declared)
        undoubted = [column for column in compared if column not in doubts]
        doubts |= dict.fromkeys(sample.under_other_keys(undoubted), _OTHER_KEY)
        if sample.expects_cards and _count(candidates) < _FEWEST_NUMBERS_FOR_A_HAND:
            worded = [at for at in left_out if sample.form(at) == Form.WORDS]
            doubts |= dict.fromkeys(worded, Doubt("holds words, which may be the cards"))
    if sample.notation is CARDS and len(candidates) > 1:
        coded = [
            at
            for at, each in candidates.items()
            if each.size == 1 and _NAMES_A_PLACE.fullmatch(each.name)
        ]
        doubts |= dict.fromkeys(coded, Doubt("may hold codes that only look like cards"))
    for column in in_the_draw:
        reason = (
            "has a heading like those of the draw, but holds values such as "
            f"{sample.example(column)}"
        )
        doubts[column] = Doubt(reason, may_be_faulty=True)
    if selection.take and not (selection.group or selection.group_by):
        doubts = _within_take(doubts, candidates, selection.take)
    for column in unread:
        if column in doubts and column not in mixed and column + 1 in candidates:
            sample.refuse_if_ending_in_an_outcome(column, _allowed(declared))
    outside = [
        key for key, text in table.other_members.items() if _may_be_a_draw(text, sample, declared)
    ]
    if doubts or table.other_lists or outside:
        raise _question(table, sample, doubts, list({*candidates, *mixed, *in_the_draw}), outside)
    return list(candidates), left_out


def row_number(cell: str) -> int | None:
    """The number in a cell such as "12", "12." or "R-0012"."""
    match = _ROW_NUMBER.fullmatch(cell)
    return int(match[1]) if match else None


def _may_be_a_draw(text: str, sample: Sample, declared: Declared) -> bool:
    """Whether the text is several possible outcomes. One alone is likelier a count or a version."""
    values, allowed = sample.notation.values_in(text) or [], _allowed(declared)
    is_range = len(values) == 2 and "-" in text
    if len(values) < 2 or is_range or may_be_date(text):
        return False
    return sample.notation is CARDS or not allowed or any(value in allowed for value in values)


def _why_left_out(sample: Sample, column: int) -> LeftOut | None:
    cells, form = list(filter(None, sample.cells(column))), sample.form(column)
    name = (
        sample.columns.name(column).lower().rpartition(".")[2]
        or sample.columns.name(column).lower()
    )
    if form in (Form.BLANK, Form.WORDS):
        return LeftOut.WORDS
    if form == Form.DATE:
        return LeftOut.DATES
    if sample.columns.width == 1:
        return None
    is_written_as_dates = (
        form != Form.OUTCOMES
        and len(set(cells)) > 1
        and not cells[0].replace(".", "", 1).isdecimal()
    )
    if (_NAMES_A_DATE.fullmatch(name) or is_written_as_dates) and all(map(may_be_date, cells)):
        return LeftOut.DATES
    numbers = [number for number in map(row_number, cells) if number is not None]
    if 2 * len(numbers) <= len(cells):
        return None
    # A generator that only counted would be faulty, so counting alone proves nothing.
    is_named = bool(name and _NAMES_A_ROW.fullmatch(name))
    precedes_shoe = sample.expects_cards and not column and sample.columns.width % DECK_SIZE == 1
    if only_counts(numbers, 2) if is_named else only_counts(numbers):
        return LeftOut.ROW_NUMBERS if is_named or precedes_shoe or form != Form.OUTCOMES else None
    return None


def _headed_as_outcomes(
    sample: Sample, left_out: Mapping[int, LeftOut], allowed: range | None
) -> list[int]:
    """The columns that seem to hold no outcome, though their headings say that they should."""
    name = sample.columns.name
    drawn = (at for at in range(sample.columns.width) if at not in left_out and name(at))
    families = {family_of(name(at)) for at in drawn if sample.form(at) == Form.OUTCOMES}

    def is_headed_so(column: int) -> bool:
        heading, form = name(column), sample.form(column)
        is_sibling = family_of(heading) in families
        if form in (Form.WORDS, Form.NOT_READ):
            return is_sibling
        if form != Form.OUTCOMES:  # a date or a code under "Draw" may well precede "Draw 1"
            return form != Form.BLANK and is_sibling and any(map(str.isdigit, heading))
        is_possible = all(value in (allowed or ()) for value in sample.candidate(column).values)
        return is_possible and (is_sibling or heading.lower().rpartition(".")[2] == "number")

    unread = [at for at in range(sample.columns.width) if sample.form(at) == Form.NOT_READ]
    return list(filter(is_headed_so, [*left_out, *unread]))


def _allowed(declared: Declared) -> range | None:
    """Every value that the notation gives for a possible outcome, if that is known."""
    if declared.is_fractions:
        return range(FRACTION_STEPS + 1)
    if ranges := declared.column_ranges:
        return range(min(each.start for each in ranges), max(each.stop for each in ranges))
    if declared.decks and not declared.numbers:
        return range(declared.decks * (DECK_SIZE + declared.jokers) + 1)
    return None if declared.labels else declared.numbers


def _count(candidates: Mapping[int, Candidate]) -> int:
    return sum(each.size for each in candidates.values())


def _within_take(
    doubts: Mapping[int, Doubt], candidates: Mapping[int, Candidate], take: Sequence[int]
) -> dict[int, Doubt]:
    """The doubts that --take does not settle by excluding their columns."""
    column_at = [at for at, each in candidates.items() for _ in range(each.size)]
    taken = {column_at[position] for position in take if position < len(column_at)}
    last = max(taken, default=0) if max(take) < len(column_at) else max(doubts, default=0)
    return {
        at: doubt
        for at, doubt in doubts.items()
        if at in taken or (at not in candidates and at <= last)
    }


def _question(
    table: Table,
    sample: Sample,
    doubts: Mapping[int, Doubt],
    readable: Sequence[int],
    outside: Sequence[str],
) -> UnclearFileError:
    columns = sample.columns
    by_reason: dict[str, list[int]] = {}
    for column, doubt in sorted(doubts.items()):
        by_reason.setdefault(doubt.reason, []).append(column)
    sentences = [
        f"{columns.describe(each)}{': each' if each[1:] else ''} {reason}."
        for reason, each in list(by_reason.items())[:6]
    ]
    if table.other_lists:
        sentences.append(f"The file also holds other lists: {', '.join(table.other_lists[:6])}.")
    sentences += [
        f"Outside the list of records, the key {quoted(key)} holds "
        f"{quoted(table.other_members[key])}. That may be a draw, and it would not be tested."
        for key in outside[:6]
    ]
    sentences.append("Name the columns that hold the draws with --column.")
    likely = sorted(at for at in readable if at not in doubts or doubts[at].may_be_faulty)
    if suspects := [at for at in likely if at in doubts]:
        numbers = written(runs_of(at + 1 for at in suspects))
        sentences.append(
            f"Leave out column {numbers} only if you know that it is not part of the draw."
        )
    options = {"--column": columns.option_values(likely)} if likely else {}
    return UnclearFileError(f"{table.source}: {' '.join(sentences)}", options)


def no_outcomes(table: Table, notation: Notation) -> InputError:
    """The refusal of a table in which nothing can be tested."""
    return InputError(
        f"{table.source} has no column of outcomes: each cell of one must hold {notation.what}, or "
        "several. Check --kind. If the outcomes are words, list them with their weights in a file, "
        "and give --weights FILE."
    )
