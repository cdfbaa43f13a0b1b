"""How outcomes are written: the words of a cell, and the value of each."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from audit.files.cards import CARD_SPELLINGS, RANK_NAMES, SUIT_NAMES
from engine.cards import JOKER

# Besides white space. Brackets and quotes are what a program's own lists are printed with.
SEPARATORS = ",;|[](){}\"'"
CARD_BY_SPELLING = {
    spelling: 4 * rank + (suit or 0)
    for spelling, (rank, suit) in CARD_SPELLINGS.items()
    if suit is not None or 4 * rank == JOKER
}
FRACTION_STEPS = 10**12  # a fraction's value is a whole number of these

_FRACTION = re.compile(
    r"[-+]?([0-9]{1,6}\.?|[0-9]{0,6}\.[0-9]{1,99})(e[-+]?[0-9]{1,3})?", re.IGNORECASE
)
_STEP = Decimal(1) / FRACTION_STEPS
_WORD = re.compile(rf"[^\s\u200b\u200e\u200f\ufeff{re.escape(SEPARATORS)}]+")
_NUMBER = re.compile(r"([-+]?[0-9]{1,18})(?:\.0+)?")
_DASHED_NUMBERS = re.compile(r"[0-9]+(?: ?- ?[0-9]+){2,}|[0-9]+-[0-9]+")
# In a pair, suits count from 1, and ranks from the ace as 1 to the king as 13.
PAIR_SUITS = {**SUIT_NAMES, **{str(suit + 1): suit for suit in range(4)}}
PAIR_RANKS = {**RANK_NAMES, **{str(number): (number - 2) % 13 for number in range(1, 14)}}


def plain_words(text: str) -> list[str]:
    """What stands between white space and separators."""
    return _WORD.findall(text)


def number_of(word: str) -> int | None:
    """The whole number that the word is, if it is one."""
    match = _NUMBER.fullmatch(word)
    return int(match[1]) if match else None


def _number_words(cell: str) -> list[str]:
    """Numbers joined by dashes, as in 3-17-22-30-41, are words of their own."""
    if _DASHED_NUMBERS.fullmatch(cell.strip(SEPARATORS + " ")):
        cell = cell.replace("-", " ")
    return plain_words(cell)


def _card_of(word: str) -> int | None:
    return CARD_BY_SPELLING.get(word.lower())


def _half_card_of(word: str) -> int | None:
    return PAIR_RANKS.get(word.lower(), PAIR_SUITS.get(word.lower()))


def _fraction_of(word: str) -> int | None:
    """Exact to a step, and rounded so that no value moves into or out of the range 0 to 1."""
    if not _FRACTION.fullmatch(word) or abs(value := Decimal(word)) > 10**6:
        return None
    return int(value.quantize(_STEP, ROUND_CEILING if value > 1 else ROUND_FLOOR) * FRACTION_STEPS)


@dataclass(frozen=True)
class Notation:
    """One way to write outcomes."""

    what: str  # one outcome, as in "a whole number"
    value_of: Callable[[str], int | None]
    words_of: Callable[[str], list[str]] = plain_words

    def values_in(self, cell: str) -> list[int] | None:
        """The cell's outcomes, or None if it holds anything else."""
        words = self.words_of(cell)
        values = [value for value in map(self.value_of, words) if value is not None]
        return values if len(values) == len(words) else None


NUMBERS = Notation("a whole number", number_of, _number_words)
CARDS = Notation("a card such as As or 10h", _card_of)
HALF_CARDS = Notation("a suit or a rank", _half_card_of)
FRACTIONS = Notation("a fraction from 0 to 1", _fraction_of)


def label_notation(labels: Sequence[str], numbers: range | None) -> Notation:
    """Outcomes written as labels, or as the `numbers` in the labels' order. Each is its index."""
    indexes = {str(number): index for index, number in enumerate(numbers or ())}
    indexes |= {label.casefold(): index for index, label in enumerate(labels)}

    def value_of(word: str) -> int | None:
        number = number_of(word)
        return indexes.get(word.casefold(), None if number is None else indexes.get(str(number)))

    def words_of(cell: str) -> list[str]:
        whole = " ".join(cell.split())
        if whole.casefold() in indexes:
            return [whole]
        parts = [part.strip(SEPARATORS + " ") for part in re.split("[,;|]", whole)]
        return [
            word
            for part in parts
            for word in ([part] if part.casefold() in indexes else plain_words(part))
        ]

    return Notation("an outcome that --weights lists", value_of, words_of)


def card_of_pair(suit: str, rank: str) -> int | None:
    """The card with this suit and rank, each written as a number, a letter or a word."""
    if suit.lower() in PAIR_SUITS and rank.lower() in PAIR_RANKS:
        return 4 * PAIR_RANKS[rank.lower()] + PAIR_SUITS[suit.lower()]
    return None
