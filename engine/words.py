"""Numbers and lists in sentences. Nothing that is logged may be made with these."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """A count with its noun, as in "1 round" or "1,200 rounds"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def series(phrases: Iterable[str], conjunction: str = "and") -> str:
    """One or more phrases in a row, as in "red, black and green"."""
    *first, last = phrases
    return f"{', '.join(first)} {conjunction} {last}" if first else last
