"""Numbers as people write them: 4000, 4,000, 4.000, 4 000, 4'000, 4.000,00.

No single number says whether its point or comma marks decimals, so the caller must.
"""

import re
from fractions import Fraction
from typing import Literal, TypeAlias

DecimalMark: TypeAlias = Literal[".", ","]
DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")

MAX_NUMBER_CHARACTERS = 40


def _grammar(decimal_mark: str, thousands_mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{thousands_mark} '\u2019])\d{{3}}(?:(?P=gap)\d{{3}})*"
    return re.compile(rf"(?P<whole>0|[1-9]\d*|{grouped})(?:[{decimal_mark}](?P<decimals>\d+))?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def read_number(text: str, decimal_mark: DecimalMark) -> Fraction | None:
    """The exact value of an unsigned number, or None if the text is not one."""
    number = len(text) <= MAX_NUMBER_CHARACTERS and _GRAMMARS[decimal_mark].fullmatch(text)
    if not number:
        return None
    decimals = number["decimals"] or ""
    return Fraction(int(re.sub(r"\D", "", number["whole"]) + decimals), 10 ** len(decimals))


def possible_values(text: str) -> dict[DecimalMark, Fraction]:
    """The value under each decimal mark that the text allows."""
    values = {mark: read_number(text, mark) for mark in DECIMAL_MARKS}
    return {mark: value for mark, value in values.items() if value is not None}
