"""Words and amounts in the cells of a slot's tables or a prize table."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

from audit.files.numbers import DECIMAL_MARKS, DecimalMark, possible_values
from audit.files.rows import Row
from audit.game_import.account import question
from engine.schema import quoted

_NUMBER_WORDS = "one two three four five six seven eight nine ten"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_NUMBERS = {
    word: str(number)
    for names in (_NUMBER_WORDS, _ORDINALS)
    for number, word in enumerate(names.split(), 1)
}
_RATIO = re.compile(r"([0-9]{1,30}) ?/ ?([1-9][0-9]{0,29})")
_WHOLE = re.compile(r"([0-9]{1,9})(?:[.,]00?)?")
_TOTAL = re.compile(r"(?:grand |sub ?)?(?:totals?|sum)(?: \w+){0,2}")
NOTHING = re.compile(r"[-\u2013\u2014]+|n/?a", re.IGNORECASE)


def words(cell: str) -> str:
    """A cell's words in small letters and its numbers in digits: "ReelOne" is "reel 1"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", cell))
    found = re.findall(r"[0-9]+|[^\W\d_]+", parted.casefold())
    return " ".join(_NUMBERS.get(word, word) for word in found)


def whole(cell: str) -> int | None:
    """A small whole number, such as a row or a count, which a program may have saved as 3.0."""
    return int(found[1]) if (found := _WHOLE.fullmatch(cell)) else None


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(words(cell)))


def is_amount(text: str) -> bool:
    return bool(_RATIO.fullmatch(text) or possible_values(text))


class Amounts:
    """Reads the unsigned numbers of one table exactly. All of them settle what 1,250 means."""

    def __init__(self, texts: Iterable[str], stated: DecimalMark | None) -> None:
        self._marks = (stated,) if stated else _decimal_marks(set(texts))

    def read(self, text: str, row: Row, what: str) -> Fraction:
        """The value of `text`, which stands in `row`. A refusal calls it `what`."""
        if ratio := _RATIO.fullmatch(text):
            return Fraction(int(ratio[1]), int(ratio[2]))
        possible = possible_values(text)
        values = {value for mark, value in possible.items() if mark in self._marks}
        if len(values) == 1:
            return Fraction(values.pop())
        if values:
            raise question(
                row,
                f"{what}, {quoted(text)}, may hold thousands or decimals. Say whether decimals "
                "follow a point or a comma in this table, with --decimal-mark . or --decimal-mark "
                ",",
            )
        if possible:
            raise row.refusal(
                f"{what}, {quoted(text)}, does not have the decimal mark of the rest of the table."
            )
        raise row.refusal(
            f"{what}, {quoted(text) if text else 'a blank'}, is not a number like 1500, 2.5 or 5/2."
        )


def _decimal_marks(texts: set[str]) -> tuple[DecimalMark, ...]:
    """The marks that may stand before the decimals in all of these numbers."""
    numbers = {text: values for text in texts if (values := possible_values(text))}
    marks = tuple(mark for mark in DECIMAL_MARKS if all(mark in each for each in numbers.values()))
    doubtful = [text for text, values in numbers.items() if len(set(values.values())) > 1]
    # A table that writes 5 plainly would write 2.5 so too, and not as 2.500.
    padded = {text[-4] for text in doubtful if text.endswith("0")}
    if len(marks) > 1 and len(padded) == 1 and any(map(str.isdecimal, numbers)):
        return tuple(mark for mark in marks if mark not in padded)
    return marks or DECIMAL_MARKS
