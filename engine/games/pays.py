"""A fixed pay: what a winning bet returns for each unit staked, the stake included."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import lcm
from typing import Annotated

from pydantic import Field

MAX_PAY = 10**9

# A pay as a game file writes it. `Fraction` reads both forms.
Pay = Annotated[
    Annotated[int, Field(ge=0, le=MAX_PAY)]
    | Annotated[str, Field(pattern=r"^(0|[1-9][0-9]{0,8})/[1-9][0-9]{0,5}$")],
    Field(
        title=f"the pay with the stake included: a whole number from 0 to {MAX_PAY:,}, or a "
        'fraction such as "5/2"'
    ),
]


def written(pay: Fraction) -> int | str:
    """A pay in lowest terms, as a rules document holds it, so that "10/2" and 5 give one digest."""
    return pay.numerator if pay.denominator == 1 else str(pay)


def unit_for(pays: Iterable[Fraction]) -> int:
    """The least bet on which none of these pays needs rounding."""
    return lcm(*(pay.denominator for pay in pays))


def as_multiple(pay: Fraction) -> str:
    """A pay as a decimal if it has a short one: 3/10 is "0.3", but 1/3 is "1/3"."""
    return str(pay) if 10**6 % pay.denominator else f"{Decimal(pay.numerator) / pay.denominator:,f}"


def as_odds(pay: Fraction) -> str:
    """A pay as a table's felt would print it: 26 is "25:1", and 5/2 is "3:2"."""
    if pay > 1:
        return f"{(pay - 1).numerator}:{pay.denominator}"
    if pay == 1:
        return "the stake back"
    return f"{pay} of the stake back" if pay else "nothing"
