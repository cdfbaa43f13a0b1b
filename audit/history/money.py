"""A history's amounts as whole numbers of ticks.

Our engine takes only bets on which no pay needs rounding, and a supplier's may take any. So rounds
are played in ticks: a fraction of the minor unit, fixed for the whole file, in which every pay is
whole.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from audit.files.amounts import is_amount, read_amount
from audit.files.numbers import DECIMAL_MARKS, DecimalMark
from audit.files.question import UnclearFileError
from audit.files.units import CRYPTO, Unit
from audit.render.figures import decimal
from engine.money import decimals_of
from engine.schema import quoted

Ticks: TypeAlias = int | Fraction  # a fraction only if the file states less than a tick

MOST_DECIMALS = 8  # as in Bitcoin
_BETWEEN_AMOUNTS = re.compile(r"\s*[|;/]\s*|,\s+")


@dataclass(frozen=True)
class Money:
    """How a file writes its amounts, and how many ticks make one of a currency's major units."""

    mark: DecimalMark
    decimals: int  # no stake has more
    divisor: int  # the ticks in a stake's last decimal
    units: Mapping[str, Unit]  # what each role's heading says
    minor_roles: frozenset[str]  # those whose amounts are in minor units
    currency: str  # of a row that names none; empty if nothing does
    table_currency: str
    are_stakes_debits: bool = False  # written with a minus sign
    _known: dict[tuple[str, str, str], tuple[Ticks, ...] | None] = field(default_factory=dict)

    @property
    def ticks(self) -> int:
        """The ticks in one major unit, such as a euro."""
        return int(10**self.decimals) * self.divisor

    def decimals_of(self, currency: str) -> int:
        """Return the number of decimals that the currency's minor unit has."""
        if currency in CRYPTO:
            return MOST_DECIMALS
        return decimals_of({"¥": "JPY"}.get(currency, currency) or self.table_currency)

    def minor_unit(self, currency: str) -> int:
        """Return the ticks in the currency's minor unit, or in a stake's last decimal if more."""
        return max(self.ticks // int(10 ** self.decimals_of(currency)), self.divisor)

    def read(self, cell: str, role: str, currency: str) -> tuple[Ticks, ...] | None:
        """Return the amounts that a cell lists, or None if it holds anything else."""
        key = cell, role, currency
        if key not in self._known:
            if len(self._known) > 50_000:
                self._known.clear()
            self._known[key] = self._read(cell, role, currency)
        return self._known[key]

    def _read(self, cell: str, role: str, currency: str) -> tuple[Ticks, ...] | None:
        is_minor = role in self.minor_roles
        power = -self.decimals_of(currency) if is_minor else self.units.get(role, Unit()).power
        amounts = []
        for text in amounts_in(cell):
            if (value := value_of(text, self.mark)) is None:
                return None
            value *= self.ticks * Fraction(10) ** power
            amounts.append(value.numerator if value.denominator == 1 else value)
        return tuple(amounts)

    def shown(self, amount: Ticks, currency: str) -> str:
        """Return an amount in major units, with as many decimals as it needs."""
        return shown(Fraction(amount, self.ticks), self.decimals_of(currency))


def shown(value: Fraction, decimals: int) -> str:
    """Return a value with at least so many decimals, and more if it needs them."""
    places = range(decimals, MOST_DECIMALS + 4)
    needed = next((each for each in places if (value * 10**each).denominator == 1), places[-1])
    whole, point, rest = decimal(abs(value), needed).partition(".")
    return f"{'-' * (value < 0)}{int(whole):,}{point}{rest}"


@lru_cache(maxsize=2**14)
def amounts_in(cell: str) -> tuple[str, ...]:
    """Return the text of each amount in a cell, which may list one for each seat or hand."""
    if not cell.strip():
        return ()
    if is_amount(cell):
        return (cell,)
    texts = _BETWEEN_AMOUNTS.split(cell.strip().strip("[]"))
    return tuple(texts if len(texts) > 1 or is_amount(texts[0]) else texts[0].split())


def value_of(text: str, mark: DecimalMark) -> Fraction | None:
    """Return the exact value of one amount, or None if it is no number under that mark."""
    digits, style = read_amount(text)
    decimals = style.decimals(mark)
    return None if decimals is None else digits / Fraction(10) ** decimals


def decimal_mark(cells: Iterable[str]) -> DecimalMark:
    """Return the decimal mark that these cells show. If they leave it open, the user is asked."""
    votes: Counter[DecimalMark] = Counter()
    in_doubt = ""
    for text in (text for cell in cells for text in amounts_in(cell)):
        point, comma = (value_of(text, mark) for mark in DECIMAL_MARKS)
        if (point is None) != (comma is None):
            votes["," if point is None else "."] += 1
        elif point != comma:
            in_doubt = text
    if in_doubt and not votes:
        raise UnclearFileError(
            f"In the amount {quoted(in_doubt)}, the mark may stand before three decimals or "
            "between thousands. Say which mark stands before decimals with --decimal-mark."
        )
    return votes.most_common(1)[0][0] if votes else "."
