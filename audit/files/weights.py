"""The weights of outcomes, as a list in an option or as a small table of labels and weights."""

import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from audit.files.numbers import possible_values
from audit.files.tables import SMALL_TABLE_BYTES, read_rows
from engine.errors import InputError
from engine.schema import quoted
from engine.text import Decoder

MAX_WEIGHTS = 10_000
_LIST = re.compile(r"[-0-9./% ]+(,[-0-9./% ]*)+")
_RATIO = re.compile(r"([0-9]{1,18}) ?/ ?([1-9][0-9]{0,17})")


@dataclass(frozen=True)
class Weights:
    """How likely each outcome is, in proportion to the others."""

    weights: tuple[Fraction, ...]
    labels: tuple[str, ...] = ()  # empty if the outcomes are just the numbers of a range


def is_a_list(option: str) -> bool:
    """Whether --weights gives the weights themselves, and not the path of a file."""
    return bool(_LIST.fullmatch(option))


def read_weights(option: str) -> Weights:
    """The weights that --weights gives: a list such as "10,5,3,1", or a file's path."""
    if is_a_list(option):
        return Weights(tuple(_weight(part.strip(), "--weights", ".") for part in option.split(",")))
    labels: dict[str, str] = {}
    weights: list[Fraction] = []
    with Decoder() as decoder:
        for row in read_rows(Path(option), SMALL_TABLE_BYTES, None, decoder):
            cells = [cell for cell in row.cells if cell]
            if not weights and (len(cells) == 1 or not re.match("[-+.]?[0-9]", cells[-1])):
                continue  # a title or a heading
            if len(cells) != 2:
                raise row.refusal("Each row of --weights must hold one label, and then its weight.")
            if cells[0].casefold() in labels:
                raise row.refusal(f"{quoted(cells[0])} is listed twice; give it one total weight.")
            if cells[0].casefold() in ("total", "sum"):
                continue
            if len(weights) == MAX_WEIGHTS:
                raise row.refusal(
                    f"There are more weighted outcomes than the limit of {MAX_WEIGHTS:,}."
                )
            labels[cells[0].casefold()] = cells[0]
            weights.append(_weight(cells[1], f"{row.source}, {row.place}", ".,"))
    if not weights:
        raise InputError(f"{option} has no row that holds a label and then its weight.")
    return Weights(tuple(weights), tuple(labels.values()))


def _weight(text: str, place: str, decimal_marks: str) -> Fraction:
    if ratio := _RATIO.fullmatch(text):
        return Fraction(int(ratio[1]), int(ratio[2]))
    readings = possible_values(text.removesuffix("%").strip())
    values = {value for mark, value in readings.items() if mark in decimal_marks}
    if len(values) != 1:
        problem = "may have decimals or thousands" if values else "is not a weight"
        raise InputError(f"{place}: {quoted(text)} {problem}; write it as 1500, 1.5 or 3/54.")
    return Fraction(values.pop()) / (100 if text.endswith("%") else 1)
