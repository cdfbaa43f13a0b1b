"""The words of a cell, and what each one is."""

import re
from collections.abc import Callable, Iterable, Sequence

from audit.files.cards import CARD_SPELLINGS

# Besides white space. Brackets and quotes are what a program's own lists are printed with.
SEPARATORS = ",;|[](){}\"'"
TOTALS = ("total", "grand total", "subtotal", "sum ", "average")
CARDS = {
    spelling: 4 * rank + suit
    for spelling, (rank, suit) in CARD_SPELLINGS.items()
    if suit is not None
}

ValueOf = Callable[[str], int | None]

# Not values, but written where one should be. They are refused, never left out as text.
_FAILED_VALUE = re.compile(
    r"[-+]?(nan?|n/a|null|none|inf(inity)?|err(or)?)|#[a-z/0]+[!?]?", re.IGNORECASE
)
_ANY_NUMBER = re.compile(r"[-+]?[0-9][0-9.,]*(e[-+]?[0-9]+)?", re.IGNORECASE)
_WORD = re.compile(rf"[^\s{re.escape(SEPARATORS)}]+")
_NUMBER = re.compile(r"([-+]?[0-9]{1,18})(?:\.0+)?")
_DASHED_NUMBERS = re.compile(r"[0-9]+(?:-[0-9]+)+")
_RANK, _SUIT = "(10|[2-9tjqka])", "[cdhs♣♦♥♠]"
_MENTIONS_CARDS = re.compile(
    rf"({_RANK}{_SUIT}\W*)+|({_SUIT}{_RANK}[ ,;/-]*)+|.*\bof (club|diamond|heart|spade)s",
    re.IGNORECASE,
)
# As in 1/12/23/34, which no date is, or "17 Black".
_MENTIONS_NUMBERS = re.compile(r"[0-9]+([^\w\s])[0-9]+(\1[0-9]+){2,}|[0-9]+ ?[^\W\d]+")
_DATE_OR_TIME = re.compile(
    r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}|[0-9]{1,2}-[0-9]{1,2}-[0-9]{4}|[0-9]+([/.])[0-9]+\1[0-9]+"
    r"|[0-9]:[0-9]{2}|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*[0-9]",
    re.IGNORECASE,
)


def plain_words(text: str) -> list[str]:
    """The text split at white space, separators, brackets and quotes."""
    return _WORD.findall(text)


def words_of(cell: str) -> list[str]:
    """A cell's words. Numbers joined by dashes, as in 3-17-22-30-41, are words of their own."""
    words = plain_words(cell)
    return words[0].split("-") if len(words) == 1 and _DASHED_NUMBERS.fullmatch(words[0]) else words


def is_date_or_time(cell: str) -> bool:
    return _DATE_OR_TIME.search(cell) is not None and cell.count("-") < 4


def number_of(word: str) -> int | None:
    """The whole number that a word spells, if it does. "7.0" is 7."""
    match = _NUMBER.fullmatch(word)
    return int(match[1]) if match else None


def card_of(word: str) -> int | None:
    """The card that a word names, from 0 to 51, if it names one."""
    return CARDS.get(word.lower())


def hold_cards(cells: Sequence[str]) -> bool:
    """Whether most cells hold cards, even if run together or spelt out, and so unreadable."""
    return most_match(_MENTIONS_CARDS, cells)


def hold_numbers(cells: Sequence[str]) -> bool:
    """Whether most cells hold numbers in an unreadable form, such as "17 Black"."""
    return most_match(_MENTIONS_NUMBERS, cells)


def most_match(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    """Whether the pattern matches most of the cells that are not empty."""
    filled = [cell.strip(SEPARATORS) for cell in cells if cell]
    return 2 * sum(pattern.fullmatch(cell) is not None for cell in filled) > len(filled)


def words_in(cells: Iterable[str]) -> list[str]:
    return [word for cell in cells for word in words_of(cell)]


def is_mostly(value_of: ValueOf, words: Sequence[str]) -> bool:
    """Whether `value_of` can read most of the words."""
    return 2 * sum(value_of(word) is not None for word in words) > len(words)


def is_failed_value(text: str) -> bool:
    """Whether it is what a program writes in place of a value, such as NaN or #N/A."""
    return _FAILED_VALUE.fullmatch(text) is not None


def may_be_data(cell: str, value_of: ValueOf) -> bool:
    """Whether a cell holds values, or something written where a value should be."""
    is_numeric = value_of is number_of and _ANY_NUMBER.fullmatch(cell) is not None
    return is_numeric or is_failed_value(cell) or is_mostly(value_of, words_of(cell))
