"""Amounts as digits and a shape: "€1,250.75" is 125075 in the shape "€1,110.11".

A million amounts have few shapes, so each shape can be read with care, and under both decimal marks
until the whole file has been seen.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from audit.files.numbers import DECIMAL_MARKS, DecimalMark, possible_values
from audit.monitor.operator_export.coding import Coded, Coder, Integers, one_a_line
from audit.monitor.operator_export.grid import SURE_POINT
from audit.monitor.operator_export.units import currency_of

MAX_DIGITS = 18
_FLOAT_DIGITS = 15  # beyond these, a float's digits are noise
_NOISELESS_DECIMALS = 8
_MOST_NOISE = Decimal("1e-9")  # as a share of the amount

_TO_SHAPE = bytes.maketrans(b"23456789", b"11111111")
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789\n"))
_DASHES = "-\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}"
_PARTS = re.compile(rf"(\D*?)([.,]?[0-9](?:[0-9.,{SURE_POINT} '\u2019]*[0-9])?)(\D*)")
_INDIAN = re.compile(r"1[01]?(?:,[01]{2})+,[01]{3}(?:\.[01]+)?")
_FLOAT = re.compile(
    r"(?<![0-9.,])(?<![0-9][\s'\u2019])"
    r"(?P<whole>[0-9]{1,3}(?P<gap>[.,\s'\u2019])[0-9]{3}(?:(?P=gap)[0-9]{3})*(?!(?P=gap))(?=[.,])|[0-9]+)"
    rf"(?:(?P<mark>[.,{SURE_POINT}])(?P<decimals>[0-9]{{5,40}}|[0-9]+(?=[eE])))?"
    r"(?P<exponent>[eE][-+]?[0-9]{1,2})?(?![0-9])"
)
_MAY_BE_FLOAT = re.compile(rf"[01][eE][-+]?[01]|[.,{SURE_POINT}][01]{{5}}")


class Shape(NamedTuple):
    decimals: Mapping[DecimalMark, int]  # under each mark that allows it; empty if not a number
    is_negative: bool = False
    currency: str = ""


@dataclass(frozen=True)
class Amounts:
    shapes: Coded
    digits: Integers
    rounded: int  # how many lost a float's noise

    def text(self, row: int) -> str:
        shape = self.shapes.text(row).replace(SURE_POINT, ".")
        if _count_digits(shape) > MAX_DIGITS:
            return re.sub("[01]", "#", shape)
        digits = iter(str(self.digits[row]).zfill(_count_digits(shape)))
        return re.sub("[01]", lambda _digit: next(digits), shape)


class AmountCoder:
    def __init__(self) -> None:
        self._shapes = Coder()
        self._digits: list[Integers] = []
        self._rounded = 0

    def add(self, cells: Sequence[str]) -> None:
        text = one_a_line(cells).encode()
        shapes = shapes_of(text)
        if floats := set(filter(_MAY_BE_FLOAT.search, set(shapes))):
            plain = list(cells)
            for at in [at for at, shape in enumerate(shapes) if shape in floats]:
                plain[at], is_rounded = _without_float(cells[at])
                self._rounded += is_rounded
            text = one_a_line(plain).encode()
            shapes = shapes_of(text)
        self._shapes.add(shapes)
        # Each line starts with a 0, so that a blank counts. Those too long are refused by shape.
        digits = b"0" + text.translate(None, _NOT_DIGITS).replace(b"\n", b"\n0")
        self._digits.append(np.fromstring(digits, np.int64, sep="\n"))

    def finish(self) -> Amounts:
        return Amounts(self._shapes.finish(), np.concatenate(self._digits), self._rounded)


def is_amount(cell: str) -> bool:
    """Whether a cell holds a number, however long, in digits."""
    return has_number(shapes_of(_without_float(cell)[0].encode())[0])


@lru_cache(maxsize=2**16)
def has_number(shape: str) -> bool:
    return _count_digits(shape) > 0 and bool(_read(" ".join(shape.split())).decimals)


@lru_cache(maxsize=2**16)
def read_shape(shape: str) -> Shape:
    return _read(shape) if _count_digits(shape) <= MAX_DIGITS else Shape({})


def _read(shape: str) -> Shape:
    if not (parts := _PARTS.fullmatch(re.sub(rf"(?<=[01])[.,][{_DASHES}]", "", shape))):
        # Accountants write nothing as a dash, perhaps beside the currency.
        sign = shape.strip(_DASHES + " ")
        if sign and (sign == shape or not currency_of(sign)):
            return Shape({})
        return Shape(dict.fromkeys(DECIMAL_MARKS, 0), False, currency_of(sign) or "")
    before, number, after = parts.groups()
    signs = re.sub(rf"[^{_DASHES}+()]", "", before + after)
    words = re.findall(rf"[^{_DASHES}+() ]+", f"{before} {after}")
    currencies = {currency_of(word) for word in words}
    if None in currencies or len(currencies) > 1 or signs not in ("", "+", "()", *_DASHES):
        return Shape({})
    return Shape(_decimals(number), signs not in ("", "+"), next(iter(currencies), "") or "")


def _decimals(number: str) -> dict[DecimalMark, int]:
    if SURE_POINT in number:
        return dict.fromkeys(DECIMAL_MARKS, len(number.partition(SURE_POINT)[2]))
    if _INDIAN.fullmatch(number):
        return {".": len(number.partition(".")[2])}
    marks = possible_values("0" + number if number[0] in DECIMAL_MARKS else number)
    return {mark: len(number.partition(mark)[2]) for mark in marks}


def shapes_of(text: bytes) -> list[str]:
    return text.translate(_TO_SHAPE).decode().split("\n")


def _count_digits(shape: str) -> int:
    return shape.count("0") + shape.count("1")


@lru_cache(maxsize=2**14)
def _without_float(cell: str) -> tuple[str, bool]:
    """1E-2 as 0.01 and 0.30000000000000004 as 0.3, with whether the value changed."""
    found = _FLOAT.search(cell)
    if not found or not (found["decimals"] or found["exponent"]):
        return cell, False
    whole = re.sub("[^0-9]", "", found["whole"])
    exact = Decimal(f"{whole}.{found['decimals'] or ''}{found['exponent'] or ''}")
    if int(exact.as_tuple().exponent) > 0 or exact.adjusted() >= _FLOAT_DIGITS:
        return cell, False  # as 1.23E+11, whose last digits are lost
    value = round(exact, min(_NOISELESS_DECIMALS, _FLOAT_DIGITS - 1 - exact.adjusted()))
    if abs(value - exact) > exact * _MOST_NOISE:
        value = exact
    whole, _point, decimals = format(value, "f").partition(".")
    # The cell's own mark stays, as evidence; four decimals cannot be taken for thousands.
    number = whole + (found["mark"] or SURE_POINT) + decimals.rstrip("0").ljust(4, "0")
    return cell.replace(found[0], number), value != exact
