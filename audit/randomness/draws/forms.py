"""What a cell holds. It must match a form whole, so that no outcome can hide in a part of it."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto

from audit.randomness.draws.notation import SEPARATORS, Notation, plain_words


class Form(Enum):
    """The kinds of cell."""

    BLANK = auto()
    OUTCOMES = auto()  # perhaps after a label, which `without_label` takes off
    DATE = auto()  # or a time, or both
    WORDS = auto()  # with no digit and no card among them
    NOT_READ = auto()  # stands where a value might, as 1.5 and NaN do
    MIXED = auto()  # anything else, such as "17 Black" or "R-1001"


_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY, _YEAR = r"(?:0?[1-9]|[12][0-9]|3[01])", r"(?:19|20)[0-9]{2}"
_MONTH_NUMBER = r"(?:0?[1-9]|1[0-2])"
_DAY_AND_MONTH = rf"(?:{_DAY}[-/.]{_MONTH_NUMBER}|{_MONTH_NUMBER}[-/.]{_DAY})"
_DATE = (
    rf"{_YEAR}[-/.年]{_MONTH_NUMBER}[-/.月]{_DAY}日?|{_DAY_AND_MONTH}[-/.]{_YEAR}"
    rf"|{_DAY}(?:st|nd|rd|th|\.)?[- /]?{_MONTH}(?:[- /,]*{_YEAR}|[-/][0-9]{{2}})"
    rf"|{_MONTH} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}"
)
_TIME = (
    r"(?:[01]?[0-9]|2[0-4]):[0-5][0-9](?::[0-5][0-9](?:[.,][0-9]+)?)?"
    r"(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+][0-9]{2}:?[0-9]{2}))?"
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_MOMENT = rf"(?:{_WEEKDAY})?(?:{_DATE})(?:[ t]{_TIME})?|{_TIME}"
_IS_MOMENT = re.compile(_MOMENT, re.IGNORECASE)
# These could as well be outcomes: 01/02/03, or a count of days or seconds.
_IS_SHORT_DATE = re.compile(
    rf"(?:{_DAY_AND_MONTH}[-/.][0-9]{{2}}|[0-9]{{2}}[-/.]{_MONTH_NUMBER}[-/.]{_DAY})(?: {_TIME})?"
    r"|[0-9]{5,}(?:\.[0-9]+)?",
    re.IGNORECASE,
)
# As in "12. 01.01.2020 ", "Draw 12: " or "cards=".
_LABEL = re.compile(
    rf"[\s{re.escape(SEPARATORS)}]*(?:(?:[^\W\d]{{3,}} )?#?[0-9]+[:)] +|[0-9]+\. +(?={_MOMENT}))?"
    rf"(?:(?:{_MOMENT})[\]:]? +(?:- )?|(?:{_DATE})[:=])?"
    r"(?:[^\W\d]{3,}['\"]?[:=])?",
    re.IGNORECASE,
)
_FAILED_VALUE = re.compile(
    r"[-+]?(nan?|n/a|null|none|inf(inity)?|err(or)?)|#[a-z/0]+[!?]?", re.IGNORECASE
)
_ANY_NUMBER = re.compile(r"[-+]?[0-9.][0-9.,]*(e[-+]?[0-9]+)?", re.IGNORECASE)
# Cards with no digit in them, even if they are run together or spelt out and so cannot be read.
_CARD_WORD = re.compile(
    r"([tjqka][cdhs]\W?)+|([cdhs][tjqka]\W?)+|[tjqka]|jk|.*[♣♦♥♠♧♢♡♤🂡-🃟].*"
    r"|(club|diamond|heart|spade|joker|ace|king|queen|jack)s?",
    re.IGNORECASE,
)


def form_of(cell: str, notation: Notation, expects_cards: bool) -> Form:
    """The form of a tidy cell."""
    bare = cell.strip(SEPARATORS + " ")
    if not bare:
        return Form.BLANK
    if _IS_MOMENT.fullmatch(bare):
        return Form.DATE
    if notation.values_in(cell) or notation.values_in(without_label(cell)):
        return Form.OUTCOMES
    if is_failed_value(bare) or _ANY_NUMBER.fullmatch(bare):
        return Form.NOT_READ
    words = plain_words(cell)
    if (
        any(map(str.isdigit, cell))
        or any(notation.value_of(word) is not None for word in words)
        or (expects_cards and any(map(_CARD_WORD.fullmatch, words)))
    ):
        return Form.MIXED
    return Form.WORDS


def usual_form(cells: Iterable[str], notation: Notation, expects_cards: bool) -> Form:
    """The commonest form of the cells that hold anything."""
    forms: Counter[Form] = Counter()
    for cell, count in Counter(cells).items():
        forms[form_of(cell, notation, expects_cards)] += count
    del forms[Form.BLANK]
    return forms.most_common(1)[0][0] if forms else Form.BLANK


def without_label(cell: str) -> str:
    """The cell without a row number, date or key that stands before its outcomes."""
    label = _LABEL.match(cell)
    return cell[label.end() :] if label else cell


def has_key(cell: str) -> bool:
    """Whether the cell's label names what follows it, as "bonus=" does."""
    return cell.removesuffix(without_label(cell)).endswith(("=", ":"))


def may_be_date(cell: str) -> bool:
    """Whether the cell is a date, given that its column is known to hold dates."""
    return bool(_IS_MOMENT.fullmatch(cell) or _IS_SHORT_DATE.fullmatch(cell))


def is_failed_value(text: str) -> bool:
    """Whether a program wrote this in place of a value, as it does NaN or #REF!."""
    return _FAILED_VALUE.fullmatch(text) is not None
