"""Parsers of the values that options take. A refusal's message follows the option's name.

Typer gives a parser the option's default too, so a value may not be a string.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from fractions import Fraction

from typer import BadParameter


def whole_number(least: int, most: int) -> Callable[[object], int]:
    """Return a parser of whole numbers from `least` to `most`, both included."""

    def parse(value: object) -> int:
        text = str(value).strip()
        if not (re.fullmatch(r"[0-9]{1,30}", text) and least <= int(text) <= most):
            raise BadParameter(f"must be a whole number from {least} to {most}, not {value!r}")
        return int(text)

    return parse


def quantity(least: float, most: float) -> Callable[[str], Fraction]:
    """Return a parser of exact decimals, which may have a decimal comma or a percent sign."""

    def parse(value: str) -> Fraction:
        text = value.replace(",", ".").removesuffix("%")
        is_number = re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,20})?", text)
        if not (is_number and least <= float(text) <= most):
            raise BadParameter(f"must be from {least} to {most}, not {value!r}")
        return Fraction(text)

    return parse


def percentage(value: str | float) -> float:
    """Return a number from 0 to 99, still in percent."""
    with suppress(ValueError):
        if 0 <= float(value) <= 99:  # false for NaN, a limit that no rate would exceed
            return float(value)
    raise BadParameter("must be a number from 0 to 99")


def confidence_level(value: object) -> float:
    """Return a confidence as a fraction of 1. It may be given so, or as a percentage."""
    text = str(value).replace(",", ".").removesuffix("%")
    number = float(text) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else 0
    confidence = round(number / 100, 12) if number > 1 else number
    if not 0.9 <= confidence <= 0.9999:
        raise BadParameter(f"must be from 90 to 99.99, not {value!r}")
    return confidence


def instant(value: str) -> int:
    """Return an ISO 8601 time in milliseconds since 1970. A time with no offset is UTC."""
    try:
        time = datetime.fromisoformat(value)
    except ValueError:
        examples = "2026-03-01 or 2026-03-01T14:30+01:00"
        raise BadParameter(f"must be a date or time like {examples}, not {value!r}") from None
    return round(time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1000)


def duration(value: str) -> int:
    """Return a number of days or hours in milliseconds. A bare number is days."""
    match = re.fullmatch(r"([1-9][0-9]{0,3}) ?(d|h|days?|hours?)?", value.lower())
    if not match:
        raise BadParameter(f"must be a number of days or hours, like 30d or 24h, not {value!r}")
    return int(match[1]) * 3_600_000 * (1 if (match[2] or "d").startswith("h") else 24)


def label(value: str) -> str:
    """Return a name unchanged, if it is short and holds no control character."""
    if not re.fullmatch("[^\x00-\x1f\x7f\ud800-\udfff]{1,128}", value):
        raise BadParameter("must be 1 to 128 printable characters")
    return value


def span(value: str) -> range:
    """Return the numbers from LOW to HIGH, both included: "1-39" gives range(1, 40)."""
    match = re.fullmatch(r"(-?[0-9]+) ?(?:-|\.\.|:|\u2013) ?(-?[0-9]+)", value.strip())
    if match and max(len(end.lstrip("-")) for end in match.groups()) > 18:
        raise BadParameter(
            "is too large: the limits are 4,294,967,296 values in a range, and 18 digits in each "
            "end"
        )
    if not match or int(match[1]) >= int(match[2]):
        raise BadParameter(f"must run from low to high, as in 1-39, not {value!r}")
    return range(int(match[1]), int(match[2]) + 1)


def spans(value: str) -> tuple[range, ...]:
    """Return one range or several: "0-39,0-44" gives (range(40), range(45))."""
    return tuple(map(span, value.split(",")))


def line_numbers(value: str) -> tuple[range, ...]:
    """Return runs of line numbers: "1-3,9" gives (range(1, 4), range(9, 10))."""
    parts = [re.fullmatch(r"([1-9]\d{0,17})(?:-(\d{1,18}))?", each) for each in value.split(",")]
    runs = tuple(range(int(each[1]), int(each[2] or each[1]) + 1) for each in parts if each)
    if not (all(parts) and all(runs)):
        raise BadParameter(
            f"must list line numbers, counting from 1, as in 31 or 1-3,31, not {value!r}"
        )
    return runs


def ranks(value: str) -> tuple[int, ...]:
    """Return ranks from 0 for a deuce: "T" gives (8,), and "2-4,A" gives (0, 1, 2, 12)."""
    from audit.files.cards import RANK_NAMES

    found: set[int] = set()
    for part in value.lower().split(","):
        ends = [RANK_NAMES.get(end.strip(), -1) for end in part.split("-")]
        if len(ends) > 2 or not 0 <= ends[0] <= ends[-1]:
            raise BadParameter(f"must list ranks, as in T or 2-5 or 8,9,T, not {value!r}")
        found.update(range(ends[0], ends[-1] + 1))
    return tuple(sorted(found))


def positions(value: str) -> tuple[int, ...]:
    """Return the indexes of positions that count from 1: "1-3,6" gives (0, 1, 2, 5)."""
    parts = [
        re.fullmatch(r"([1-9]\d{0,3}|10000)(?:-(\d{1,4}|10000))?", each)
        for each in value.split(",")
    ]
    runs = [range(int(each[1]) - 1, int(each[2] or each[1])) for each in parts if each]
    indexes = tuple(index for run in runs for index in run)
    if not (all(parts) and all(runs) and len(set(indexes)) == len(indexes)):
        raise BadParameter(f"must list positions from 1 to 10,000, as in 1-5 or 1,3, not {value!r}")
    return indexes
