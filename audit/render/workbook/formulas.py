"""Arithmetic on a workbook's cells.

One expression gives both a formula and the value that is stored beside it, so the two cannot
drift apart. Values are exact fractions until a square root is taken. No formula holds any text.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from typing import Literal, TypeAlias

Value: TypeAlias = int | Fraction | float

# Number formats.
AS_TYPED, COUNT, ODDS = "General", "#,##0", "#,##0.00"
DECIMAL, SIGNED = "#,##0.000000", "+0.000000;-0.000000;0.000000"
PERCENT, PROBABILITY = "0.000000%", "0.00000000%"

_SUM, _PRODUCT, _POWER, _WHOLE = range(4)  # how tightly a term binds
_COMPARISONS = {">": operator.gt, ">=": operator.ge, "=": operator.eq, "<": operator.lt}


@dataclass(frozen=True, eq=False)
class Term:
    """A value, and the formula that gives it."""

    value: Value
    pattern: str = ""  # the formula, with {} for each part
    parts: Sequence["Term | Run"] = ()
    is_live: bool = False  # whether it depends on an input
    binding: int = _WHOLE

    def __add__(self, other: "Term | int") -> "Term":
        return self._joined("+", operator.add, _SUM, other)

    def __sub__(self, other: "Term | int") -> "Term":
        return self._joined("-", operator.sub, _SUM, other)

    def __mul__(self, other: "Term | int") -> "Term":
        return self._joined("*", operator.mul, _PRODUCT, other)

    def __truediv__(self, other: "Term | int") -> "Term":
        return self._joined("/", lambda top, bottom: top / Fraction(bottom), _PRODUCT, other)

    def __pow__(self, power: int) -> "Term":
        return self._joined("^", operator.pow, _POWER, power)

    def __rsub__(self, other: int) -> "Term":
        return _term(other) - self

    def __rtruediv__(self, other: int) -> "Term":
        return _term(other) / self

    def _joined(
        self, sign: str, apply: Callable[[Value, Value], Value], binding: int, other: "Term | int"
    ) -> "Term":
        other = _term(other)
        left = "({})" if self.binding < binding else "{}"
        right = "({})" if other.binding <= binding else "{}"
        value, is_live = apply(self.value, other.value), self.is_live or other.is_live
        return Term(value, left + sign + right, (self, other), is_live, binding)


@dataclass(frozen=True, eq=False)
class Entry(Term):
    """A number in a cell of its own. Other terms refer to it by its address."""

    kind: Literal["input", "fixed", "formula"] = "fixed"
    number_format: str = AS_TYPED


Run: TypeAlias = Sequence[Entry]  # neighbours in one column, from the top


def changeable(value: Value, number_format: str = AS_TYPED) -> Entry:
    """Return an input: a cell that the reader is invited to change."""
    return Entry(value, is_live=True, kind="input", number_format=number_format)


def fixed(value: Value, number_format: str = AS_TYPED) -> Entry:
    """Return a cell that holds a plain number, and so follows nothing."""
    return Entry(value, number_format=number_format)


def formula(term: Term, number_format: str = AS_TYPED) -> Entry:
    """Return a cell that calculates the term."""
    return Entry(
        term.value, "{}", (term,), term.is_live, kind="formula", number_format=number_format
    )


def sum_of(cells: Run) -> Term:
    if not cells:
        return _term(0)
    return _call("SUM({})", sum(cell.value for cell in cells), cells)


def sum_of_products(first: Run, second: Run) -> Term:
    value = sum((one * other).value for one, other in zip(first, second, strict=True))
    return _call("SUMPRODUCT({},{})", value, first, second)


def sum_where(cells: Run, tested: Run, comparison: str, bound: Term | int) -> Term:
    """Return the sum of the cells in whose row the tested cell compares so with the bound."""
    holds, bound = _COMPARISONS[comparison], _term(bound)
    pairs = zip(cells, tested, strict=True)
    value = sum(cell.value for cell, test in pairs if holds(test.value, bound.value))
    return _call(f"SUMPRODUCT({{}}*({{}}{comparison}{{}}))", value, cells, tested, bound)


def square_root(term: Term) -> Term:
    return _call("SQRT({})", sqrt(term.value), term)


def points_between(share: Term, other: Term) -> Term:
    """Return the first share less the other, in percentage points, without rounding noise."""
    points = (share - other) * 100
    return _call("ROUND({},10)", round(float(points.value), 10), points)


def only_if_positive(term: Entry) -> Term:
    """Return the term, which becomes an error if an input takes it to 0 or below."""
    return _call("IF({}>0,{},NA())", term.value, term, term)


def spelt(term: Term, address: Callable[[Run], str]) -> str:
    """Return a term's formula, given the way to name a run of cells."""

    def part(each: Term | Run) -> str:
        if isinstance(each, Entry):
            return address([each])
        return spelt(each, address) if isinstance(each, Term) else address(each)

    return term.pattern.format(*map(part, term.parts))


def constant(value: int | float) -> Term:
    """Return a number that stands in the formula itself."""
    return Term(value, str(value))


def _term(value: Term | int) -> Term:
    return value if isinstance(value, Term) else constant(value)


def _call(pattern: str, value: Value, *parts: Term | Run) -> Term:
    terms = [term for part in parts for term in ([part] if isinstance(part, Term) else part)]
    return Term(value, pattern, parts, any(term.is_live for term in terms))
