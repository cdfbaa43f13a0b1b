"""Cells as amounts of money: "1,250.75", "1.250,75 €", "(5.00)" or a dash for nothing.

Whether "1.250" has three decimals or none depends on the whole file. So a cell is read under both
decimal marks, and the caller chooses between them.
"""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from audit.files.numbers import DECIMAL_MARKS, DecimalMark, possible_values
from audit.files.rows import tidy_cell
from audit.files.units import currency_of

MAX_DIGITS = 18  # what a 64-bit integer holds

_DASHES = "-\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}"
_TIMES_SIGNS = "xX\N{MULTIPLICATION SIGN}"
_NO_CENTS = re.compile(rf"(?<=[0-9])[.,][{_DASHES}](?![0-9])")  # as in "5,- kr"
_CELL = re.compile(r"(?P<before>\D*?)(?P<number>[.,]?[0-9](?:.*[0-9])?)(?P<after>\D*)")
_SIGN = re.compile(rf"[{_DASHES}+()]")
_SIGNS = {"": 1, "+": 1, "()": -1, **dict.fromkeys(_DASHES, -1)}
_SCIENTIFIC = re.compile(r"[0-9]+(?:(?P<mark>[.,])[0-9]{1,40})?[eE][-+]?[0-9]{1,2}")

# A program that keeps money in floating point writes 0.3 as 0.30000000000000004.
_FLOAT_DIGITS = 15  # a float's further digits are noise
_USUAL_DECIMALS, _MOST_DECIMALS = 4, 8  # in accounts, and in Bitcoin
_MOST_NOISE = Decimal("1e-9")  # as a share of the amount; a larger difference is real


class NumericCell(str):
    """The text of a workbook's numeric cell, whose point marks decimals in any file."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        """Never equal to a cell of text, in which "1.234" may be a thousand times as much."""
        return isinstance(other, NumericCell) and str(self) == str(other)


class AmountStyle(NamedTuple):
    """All that a cell says besides its digits. A million amounts have only a few styles."""

    decimals_if_point: int | None = None  # None if it is no number under that decimal mark
    decimals_if_comma: int | None = None
    currency: str = ""
    is_blank: bool = False
    is_rounded: bool = False  # floating-point noise was taken off
    is_too_long: bool = False

    def decimals(self, mark: DecimalMark) -> int | None:
        return self.decimals_if_point if mark == "." else self.decimals_if_comma

    @property
    def is_number(self) -> bool:
        """Whether either decimal mark makes it one. A blank or a dash is the number 0."""
        return self.decimals_if_point is not None or self.decimals_if_comma is not None


_NOT_A_NUMBER = 0, AmountStyle()


def without_times_sign(cell: str) -> str:
    """A multiplier such as "2.5x" or "x2" as a plain number."""
    bare = cell.strip().strip(_TIMES_SIGNS)
    return bare if bare and bare != cell else cell  # so a NumericCell stays one


def without_percent_sign(cell: str) -> str:
    """A percentage such as "96.5 %" as a plain number."""
    return cell.replace("%", "") if "%" in cell else cell  # so a NumericCell stays one


def is_amount(cell: str) -> bool:
    """Whether a cell holds a number, however long, in digits."""
    _digits, style = read_amount(cell)
    return (style.is_number or style.is_too_long) and re.search("[0-9]", cell) is not None


@lru_cache(maxsize=2**16)
def read_amount(cell: str) -> tuple[int, AmountStyle]:
    """The cell's digits and style. For any other text, the style says that it is no number."""
    text = _NO_CENTS.sub("", tidy_cell(cell))
    if parts := _CELL.fullmatch(text):
        around = f"{parts['before']} {parts['after']}"
        values = _values(parts["number"], isinstance(cell, NumericCell))
    elif not text or any(dash in text for dash in _DASHES):
        around = text.strip(_DASHES + " ")  # accountants write 0 as a dash, perhaps with a currency
        values = dict.fromkeys(DECIMAL_MARKS, Decimal(0))
    else:
        return _NOT_A_NUMBER
    sign, currency = _sign_and_currency(around)
    if not values or sign is None or currency is None:
        return _NOT_A_NUMBER

    exact = {mark: _without_noise(value) for mark, value in values.items()}
    decimals = {mark: _decimals(value) for mark, value in exact.items()}
    mark = next(iter(exact))  # the digits are the same under either
    digits = int(exact[mark].scaleb(decimals[mark]))
    if digits >= 10**MAX_DIGITS or decimals[mark] >= MAX_DIGITS:
        return 0, AmountStyle(currency=currency, is_too_long=True)
    style = AmountStyle(decimals.get("."), decimals.get(","), currency, not text, exact != values)
    return sign * digits, style


@lru_cache(maxsize=2**10)
def _sign_and_currency(around: str) -> tuple[int | None, str | None]:
    """What the text around a number says. Either is None if that text makes no sense."""
    currency, *others = {currency_of(word) for word in _SIGN.sub(" ", around).split()} or {""}
    return _SIGNS.get("".join(_SIGN.findall(around))), None if others else currency


def _values(number: str, is_numeric_cell: bool) -> dict[DecimalMark, Decimal]:
    """The unsigned number's value under each decimal mark that it allows."""
    if is_numeric_cell:
        return dict.fromkeys(DECIMAL_MARKS, Decimal(number))
    if scientific := _SCIENTIFIC.fullmatch(number):
        value = Decimal(number.replace(",", "."))
        if _decimals(value) < 0:  # 1.23E+11 has lost its last digits
            return {}
        return {mark: value for mark in DECIMAL_MARKS if scientific["mark"] in (mark, None)}
    return possible_values("0" + number if number.startswith(DECIMAL_MARKS) else number)


def _without_noise(value: Decimal) -> Decimal:
    if _decimals(value) <= _USUAL_DECIMALS:
        return value
    whole_digits = value.adjusted() + 1
    if whole_digits > _FLOAT_DIGITS:
        return value
    rounded = round(value, min(_MOST_DECIMALS, _FLOAT_DIGITS - whole_digits))
    return rounded if abs(rounded - value) <= value * _MOST_NOISE else value.normalize()


def _decimals(value: Decimal) -> int:
    return -int(value.as_tuple().exponent)
