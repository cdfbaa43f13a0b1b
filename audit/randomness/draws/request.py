"""What the user says about a file: what fair data would be, and which of its values to test."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from audit.files.question import Options
from audit.files.weights import Weights
from audit.stats.shape import MAX_SYMBOLS
from engine.errors import InputError


@dataclass(frozen=True)
class Declared:
    """What the user says that fair data would be. None of it is inferred from the data."""

    numbers: range | None
    decks: int | None = None  # None for numbers
    without_replacement: bool = False
    is_sorted: bool = False
    is_final: bool = False  # the user wants a verdict even if the data suggests another rule
    is_fractions: bool = False
    weights: Weights | None = None
    column_ranges: Sequence[range] = ()  # in place of `numbers`
    jokers: int = 0  # in each deck
    missing_ranks: tuple[int, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        """The outcomes' names, if a file of weights gave any."""
        return self.weights.labels if self.weights else ()

    @property
    def required_numbers(self) -> range:
        """The range, where one is needed."""
        if self.numbers is None:
            raise InputError(
                "--kind numbers needs --range LOW-HIGH, such as --range 0-36. The range cannot be "
                "taken from the sample, because a faulty generator may never draw some values."
            )
        return self.numbers

    def check(self) -> None:
        """Refuse a declaration that is past a limit, or that contradicts itself."""
        for each in filter(None, [self.numbers, *self.column_ranges]):
            if each[MAX_SYMBOLS:]:
                raise InputError(
                    f"--range holds more than the limit of {MAX_SYMBOLS:,} values. To test larger "
                    "numbers as raw bits, use --kind bits."
                )
        if self.column_ranges and (self.decks or self.weights):
            raise InputError(
                "A separate range for each column works only with --kind numbers, and without "
                "--weights."
            )
        if (self.weights or self.column_ranges) and (self.without_replacement or self.is_sorted):
            raise InputError(
                "With --weights, or a separate range for each column, every value must be drawn "
                "independently and listed in the order drawn. Leave out --no-replacement and "
                "--sorted, or test each drum's columns separately."
            )
        if (self.jokers or self.missing_ranks) and self.is_sorted:
            raise InputError(
                "Decks with --jokers or --without can be tested only in the order dealt, so not "
                "with --sorted."
            )
        if self.weights and (self.numbers or not self.labels):
            values, weights = len(self.required_numbers), len(self.weights.weights)
            if values != weights:
                raise InputError(
                    f"--range holds {values:,} values, but there are {weights:,} weights. Give one "
                    "weight for each value."
                )


@dataclass(frozen=True)
class Selection:
    """Which of a file's values are wanted, and how they make up rows."""

    columns: Sequence[str] = ()
    take: tuple[int, ...] | None = None  # positions within a row, counting from 0
    flatten: bool = False  # each value is a row of its own
    sheet: str | None = None
    skip_blank: bool = False
    skip_lines: Sequence[range] = ()
    card_pairs: str | None = None  # "suit-rank" or "rank-suit"
    group: int | None = None  # this many lines make one row
    group_by: str | None = None  # lines make one row while this column stays the same
    is_bare: bool = False  # a program wrote the outcomes alone, so there is no layout to find


def answered(
    declared: Declared, selection: Selection, options: Options
) -> tuple[Declared, Selection] | None:
    """The request with a question's options added, or None if they need the file read afresh."""
    for name, values in options.items():
        change: dict[str, Any] = {}
        match name, values:
            case "--sorted", ():
                declared = replace(declared, is_sorted=True)
            case "--no-replacement", ():
                declared = replace(declared, without_replacement=True)
            case "--skip-blank", ():
                change = {"skip_blank": True}
            case "--column", (*columns,):
                change = {"columns": columns}
            case "--take", (text,):
                change = {"take": tuple(at - 1 for span in _spans(text) for at in span)}
            case "--skip-lines", (text,):
                change = {"skip_lines": _spans(text)}
            case "--group", (text,):
                change = {"group": int(text)}
            case "--group-by" | "--card-pairs", (text,):
                change = {name[2:].replace("-", "_"): text}
            case _:
                return None
        selection = replace(selection, **change)
    return declared, selection


def runs_of(numbers: Iterable[int]) -> list[range]:
    """The numbers as runs of consecutive ones."""
    runs = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    members = ([number for _place, number in run] for _offset, run in runs)
    return [range(each[0], each[-1] + 1) for each in members]


def written(spans: Iterable[range]) -> str:
    """Runs of numbers as an option takes them, such as "1-5,7"."""
    return ",".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)


def _spans(text: str) -> list[range]:
    ends = (part.split("-") for part in text.split(","))
    return [range(int(each[0]), int(each[-1]) + 1) for each in ends]
