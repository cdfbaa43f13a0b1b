"""Samples and declarations given as Python values, checked and put into the forms that tests read.

NumPy's numbers and arrays, tuples and lists are all taken alike.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from audit.randomness.examination import Examination
from audit.stats.sources.base import Source, Values
from engine.cards import CARD_NAMES, RANK_LETTERS
from engine.errors import InputError
from engine.schema import quoted

_Value = TypeVar("_Value")
_CARDS = {name: card for card, name in enumerate(CARD_NAMES)}
_LARGEST = 10**18
_MOST_DIGITS = 400  # more than any float has


def plain(value: object) -> Any:
    """Return the value with NumPy's numbers as Python's, and any sequence of them as a list."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {plain(key): plain(each) for key, each in value.items()}
    return list(map(plain, value)) if isinstance(value, list | tuple | range) else value


def rows_of(
    rows: Iterable[Any], read: Callable[[Any], _Value], is_sorted: bool = False
) -> list[list[_Value]]:
    """Return the rows with each value read. A row of one value may be just that value."""
    table = [
        list(map(read, _in_order(row, is_sorted)))
        if isinstance(row, Iterable) and not isinstance(row, str)
        else [read(row)]
        for row in _in_order(rows)
    ]
    if len({len(row) for row in table}) != 1 or not table[0]:
        raise InputError("Give one or more rows, all of the same length.")
    return table


def whole_number(value: Any) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{plain(value)!r:.60} is not a whole number.") from None
    if abs(number) > _LARGEST:
        raise InputError("A whole number may have at most 18 digits.")
    return number


def card(value: Any, has_jokers: bool) -> int:
    """Return the number of a card that is given by name or by number."""
    number = _CARDS.get(value, -1) if isinstance(value, str) else whole_number(value)
    if not 0 <= number < 52 + has_jokers:
        jokers = 'A joker is "Jk" or 52' + (
            "." if has_jokers else ", and is allowed only if jokers= is given."
        )
        raise InputError(
            f'{quoted(plain(value))} is not a card; give names such as "As", or 0 to 51. {jokers}'
        )
    return number


def ranks(letters: Iterable[str]) -> tuple[int, ...]:
    """Return the ranks that these letters name, from 0 for a deuce."""
    named = {"T" if str(each) == "10" else str(each).upper() for each in letters}
    if not named <= set(RANK_LETTERS):
        raise InputError(f'without takes ranks from "{RANK_LETTERS}", such as "T" or "2345".')
    return tuple(sorted(map(RANK_LETTERS.index, named)))


def fraction_text(value: Any) -> str:
    """Return a fraction as a file would hold it. A float takes its shortest form."""
    text = str(float(value) if isinstance(value, Fraction) else value)
    _decimal(text, "a fraction")
    return text


def weight(value: Any) -> Fraction:
    """Return a weight exactly as it is written, so that 0.1 is a tenth."""
    return value if isinstance(value, Fraction) else Fraction(_decimal(str(value), "a weight"))


def number_range(values: Any) -> range:
    """Return the range given as such, as its lowest and highest number, or as all its numbers."""
    if isinstance(values, list | tuple | np.ndarray) and len(values) >= 2:
        numbers = list(map(whole_number, values))
        if len(numbers) == 2 or all(np.diff(numbers) == 1):
            values = range(numbers[0], numbers[-1] + 1)
    if not isinstance(values, range) or values.step != 1 or not values[1:]:
        raise InputError(
            "values must be a range of two or more numbers, with a step of 1: "
            "range(1, 7), or (1, 6) for the lowest and the highest."
        )
    return values


def packed_bits(data: Any) -> bytes:
    """Return the bytes of raw output, refusing data that plainly has fewer than 8 bits in each."""
    is_bytes = isinstance(data, bytes | bytearray)
    try:
        values = np.frombuffer(data, np.uint8) if is_bytes else np.asarray(data)
    except ValueError:  # rows of different lengths
        values = np.array(None)
    if values.size and values.dtype.kind in "biuf" and 0 <= values.min() <= values.max() <= 1:
        if values.dtype.kind == "f" and (values % 1).any():
            raise InputError("data holds fractions, not bytes. Test them with judge_fractions.")
        if values.max() == 1 or not is_bytes:  # bytes of nothing but zeros deserve a verdict
            raise InputError(
                "data holds only 0s and 1s, but each byte must hold eight bits; "
                "pack them first, with numpy.packbits(data)."
            )
    if values.ndim == 0 or values.dtype.kind not in "iu":
        raise InputError("data must be bytes, with eight bits in each.")
    if values.size and values.min() >= 0 and values.max() < 256:  # a byte each, whatever the type
        return values.astype(np.uint8).tobytes()
    if isinstance(data, list | tuple):
        raise InputError(
            "data must be bytes, with eight bits in each, but it holds numbers outside 0 to 255."
        )
    return values.tobytes()


def examine(
    declare: Callable[[], Source], rows: Sequence[Sequence[object]] | Values
) -> Examination:
    """Return the results of every test of these rows, from the source that `declare` makes."""
    try:
        source = declare()
    except ValueError as error:
        raise InputError(str(error)) from None
    values = np.asarray(rows)
    if values.shape[1] != source.length:
        raise InputError(f"Each row must hold {source.length} values, not {values.shape[1]}.")
    if impossible := source.first_impossible(values):
        raise InputError(f"Row {impossible.row + 1}: {impossible.reason}.")
    return Examination(source.describe(len(values)), "rows", source.measure([values]), source.notes)


def _in_order(values: Iterable[Any], may_be_set: bool = False) -> Iterable[Any]:
    if isinstance(values, Mapping):
        raise InputError(
            "Only the keys of a dictionary would be tested. Pass its values() instead."
        )
    if isinstance(values, set | frozenset) and not may_be_set:
        raise InputError(
            "A set does not keep the order of drawing. Give a list, or pass is_sorted=True if each "
            "draw of numbers is a set."
        )
    return values


def _decimal(text: str, what: str) -> Decimal:
    with suppress(ArithmeticError):
        number = Decimal(text)
        if number.is_finite() and abs(number.adjusted()) < _MOST_DIGITS:
            return number
    raise InputError(f"{quoted(text)} is not {what}.")
