"""Exact numbers in print. They are rounded once, from the fraction, and never pass as floats."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction

from audit.render.model import Figure
from engine.money import decimals_of, format_money

_EXACT_DECIMALS = 20


def decimal(value: Fraction, places: int, signed: bool = False) -> str:
    """The value with this many decimal places. Halves are rounded away from zero."""
    whole, fraction = divmod(int(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    sign = "-" if value < 0 else "+" if signed else ""
    return f"{sign}{whole}.{fraction:0{places}}" if places else f"{sign}{whole}"


def exact(value: Fraction) -> dict[str, str]:
    """An exact number, as JSON output writes it."""
    return {
        "fraction": f"{value.numerator}/{value.denominator}",
        "decimal": decimal(value, _EXACT_DECIMALS),
    }


def count_json(count: int) -> int | str:
    """A count as JSON output writes it: as text from 2^53, where many readers would round it."""
    return count if count < 2**53 else str(count)


def number(value: Fraction | float, places: int = 6, signed: bool = False) -> Figure:
    return Figure(decimal(Fraction(value), places, signed), value)


def stated_percent(share: float) -> str:
    """A share that someone chose, such as a confidence, with no needless zeros: 99% or 99.95%."""
    return f"{100 * share:g}%"


def percent(value: Fraction | float, places: int = 6, signed: bool = False) -> Figure:
    """A share as a percentage: 0.995 is 99.5%."""
    return Figure(decimal(100 * Fraction(value), places, signed) + "%", value)


def one_in(chance: Fraction) -> Figure | str:
    """The N of "1 in N" for this chance, or "never"."""
    if not chance:
        return "never"
    whole, fraction = decimal(1 / chance, 2).split(".")
    return Figure(f"{int(whole):,}.{fraction}", 1 / chance)


def p_value(value: float) -> Figure:
    """A p-value to three significant digits."""
    # Smaller ones underflow, and a printed 0 would claim too much.
    return Figure(f"{value:.3g}" if value >= 1e-300 else "<1e-300", value)


def money(amount: int, currency: str) -> Figure:
    """An amount in minor units, printed in major units with its currency."""
    return Figure(format_money(amount, currency), Fraction(amount, 10 ** decimals_of(currency)))


def moment(milliseconds: int) -> datetime:
    """The UTC time that is so many milliseconds after the start of 1970."""
    return datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=milliseconds)


def timestamp(milliseconds: int) -> str:
    """The time in ISO 8601, such as 2027-01-15T08:00:00.000Z."""
    return moment(milliseconds).isoformat(timespec="milliseconds").replace("+00:00", "Z")
