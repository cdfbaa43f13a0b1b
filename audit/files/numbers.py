"""Numbers as people write them: 4000, 4,000, 4.000, 4 000, 4'000, 4.000,00, 12,34,567.50.

No single number says whether its point or comma marks decimals, so the caller must choose. Babel's
parser does not serve here: it needs a locale, none of which has "1 234.50", and it reads "1_000".
"""

import re
from decimal import Decimal
from typing import Literal, TypeAlias

DecimalMark: TypeAlias = Literal[".", ","]
DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")

MAX_NUMBER_CHARACTERS = 40

_THOUSANDS = r"[1-9]\d{0,2}(?P<gap>[%s '\u2019])\d{3}(?:(?P=gap)\d{3})*"
_LAKHS = r"[1-9]\d?(?:,\d\d)+,\d{3}"
_GRAMMARS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(rf"(?P<whole>0|[1-9]\d*|{_THOUSANDS % ','}|{_LAKHS})(?:\.(?P<decimals>\d+))?"),
    ",": re.compile(rf"(?P<whole>0|[1-9]\d*|{_THOUSANDS % '.'})(?:,(?P<decimals>\d+))?"),
}
_NOT_A_DIGIT = re.compile(r"\D")


def possible_values(text: str) -> dict[DecimalMark, Decimal]:
    """The exact value of an unsigned number, under each decimal mark that its text allows."""
    return {
        mark: Decimal(f"{_NOT_A_DIGIT.sub('', number['whole'])}.{number['decimals'] or ''}")
        for mark, grammar in _GRAMMARS.items()
        if len(text) <= MAX_NUMBER_CHARACTERS and (number := grammar.fullmatch(text))
    }
