"""Columns of numbers that differ from their neighbours, so that the user must say what they are.

A doubt never leaves a column out, since a faulty generator can make a column differ too.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log, sqrt
from typing import NamedTuple

from audit.randomness.draws.request import Declared

_NAMES_AN_EXTRA = re.compile(
    r"bonus|multiplier|powerball|power play|mega|jackpot|prize|winners|\b(day|month|year)\b",
    re.IGNORECASE,
)
_NAMES_THE_DRAW = re.compile("result|outcome|winning|drawn", re.IGNORECASE)
_ORDINAL = re.compile(r"[0-9]+(st|nd|rd|th)?|[\W_]")
_VALUES_TO_SEE_A_COUNTER = 12
_FEWEST_ALIKE = 3
_BEYOND_CHANCE = log(1e-9)


class Doubt(NamedTuple):
    """Why a column may be no part of the draw."""

    reason: str
    may_be_faulty: bool = False  # then the command that is suggested tests it


@dataclass(frozen=True)
class Candidate:
    """A column that can be read as outcomes."""

    name: str
    cells: Sequence[Sequence[int]]  # the values in each row of the sample

    @property
    def values(self) -> list[int]:
        return [value for cell in self.cells for value in cell]

    @property
    def size(self) -> int:
        """How many values a cell usually holds."""
        return max(Counter(len(cell) for cell in self.cells if cell).most_common(1) or [(0, 0)])[0]

    @property
    def is_flag(self) -> bool:
        return set(self.values) == {0, 1}

    @property
    def varies(self) -> bool:
        """Whether any two rows differ."""
        return any(cell != self.cells[0] for cell in self.cells)

    @property
    def family(self) -> str:
        return family_of(self.name)


def family_of(heading: str) -> str:
    """What "Ball 1" and "Ball 2" have in common. Bare numbers are a family of their own."""
    return _ORDINAL.sub("", heading.lower()) or re.sub(r"\w+", "1", heading)


def only_counts(numbers: Sequence[int], fewest_values: int = _VALUES_TO_SEE_A_COUNTER) -> bool:
    """Whether the numbers never fall, or never rise, as IDs do."""
    in_order = sorted(numbers)
    return len(set(numbers)) >= fewest_values and list(numbers) in (in_order, in_order[::-1])


def mostly_counts(numbers: Sequence[int]) -> bool:
    """Whether the numbers count up or down, even if they sometimes start again."""
    steps = [
        1 if later > earlier else -1 for earlier, later in pairwise(numbers) if later != earlier
    ]
    # Random numbers rise as often as they fall, to within sqrt(steps / 3).
    return only_counts(numbers) or abs(sum(steps)) > 4 * sqrt(len(steps))


def find_doubts(
    candidates: Mapping[int, Candidate], allowed: range | None, declared: Declared
) -> dict[int, Doubt]:
    """The columns that differ from the rest."""
    if len(candidates) == 1:
        return {}
    outside = {at: _share_outside(each.values, allowed) for at, each in candidates.items()}
    inside = {at: each for at, each in candidates.items() if outside[at] < 0.1} or candidates
    families = Counter(each.family for each in candidates.values() if each.name)
    family, members = max(families.items(), key=lambda pair: pair[1], default=("", 0))
    in_family = {at for at, each in candidates.items() if members > 1 and each.family == family}
    named = {at for at, each in inside.items() if _NAMES_THE_DRAW.search(each.name)}
    headed_as_draws = in_family if members >= _FEWEST_ALIKE else named
    fullest = max(inside, key=lambda at: (inside[at].varies, inside[at].size))
    sortable = {
        at: each for at, each in candidates.items() if outside[at] < 0.9 and not each.is_flag
    }
    in_order = _run_in_order(sortable, 2 if declared.is_sorted else _FEWEST_ALIKE)
    cannot_repeat = declared.without_replacement or declared.decks == 1
    spread = max(_spread(each.values, allowed) for each in inside.values())

    def doubt_about(at: int, column: Candidate) -> Doubt | None:
        values, belongs = column.values, at in in_family or at in headed_as_draws
        if _NAMES_AN_EXTRA.search(column.name) and not belongs and column.size == 1:
            return Doubt("has a heading that suggests something other than the draw")
        if column.size == 1 and mostly_counts(values):
            return Doubt("counts up or down, like an ID", belongs)
        if outside[at] > 0.1 and at not in in_order and min(outside.values()) < 0.01:
            return Doubt("often lies outside the declared range", belongs)
        share = _spread(values, allowed) / max(spread, 1)
        is_narrow = 0 < share < 0.8 and len(values) * log(share) < _BEYOND_CHANCE
        if is_narrow and column.is_flag:
            return Doubt("holds only 0 and 1, like a flag", belongs)
        if headed_as_draws and not belongs:
            return Doubt(
                "has a heading unlike those of the draw's columns",
                not (in_family or is_narrow or column.size < inside[fullest].size),
            )
        if inside[fullest].size > (1 if column.name else 2) and at != fullest:
            return Doubt("stands beside a column that holds a whole draw")
        if is_narrow and at not in in_order:
            reason = (
                f"holds only the values {min(values)} to {max(values)}, unlike the columns beside "
                "it"
            )
            is_other_drum = cannot_repeat and column.varies and _repeats_earlier(candidates, at)
            return Doubt(reason, may_be_faulty=not (in_order or is_other_drum))
        return None

    found = {at: doubt for at, each in candidates.items() if (doubt := doubt_about(at, each))}
    sound = [at for at in candidates if at not in found]
    if not sound:
        return {at: Doubt(doubt.reason, at in inside) for at, doubt in found.items()}
    # With no headings to go by, whatever stands amid the draw may be part of it.
    amid = range(0) if members else range(sound[0], sound[-1])
    return {at: Doubt(doubt.reason, True) if at in amid else doubt for at, doubt in found.items()}


def _share_outside(values: Sequence[int], allowed: range | None) -> float:
    return sum(value not in allowed for value in values) / len(values) if allowed and values else 0


def _repeats_earlier(candidates: Mapping[int, Candidate], column: int) -> bool:
    """Whether the column ever repeats a value that stands before it in its row."""
    earlier = [each for at, each in candidates.items() if at < column]
    return any(
        set(cell) & set(each.cells[row])
        for row, cell in enumerate(candidates[column].cells)
        for each in earlier
    )


def _spread(values: Sequence[int], allowed: range | None) -> int:
    values = [value for value in values if not allowed or value in allowed]
    return max(values) - min(values) + 1 if values else 0


def _run_in_order(candidates: Mapping[int, Candidate], fewest: int) -> list[int]:
    """The longest run of columns whose values are sorted in each row, which makes them differ."""
    longest: list[int] = []
    for sign in (1, -1):
        run: list[int] = []
        for at, column in candidates.items():
            pairs = zip(candidates[run[-1]].cells, column.cells, strict=True) if run else ()
            steps = [sign * (right[0] - left[-1]) >= 0 for left, right in pairs if left and right]
            run = [*run, at] if sum(steps) > 0.98 * len(steps) else [at]
            longest = max(longest, run, key=len)
    return longest if len(longest) >= fewest else []
