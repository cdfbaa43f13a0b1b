"""What the heading over a column of a paytable says."""

import re
from typing import NamedTuple

from audit.game_import.paytable.hand_names import plain_words

_COUNTS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_FILLER = re.compile(
    r"(?:coin|credit|unit|bet|pay|payout|payoff|prize|win|award|amount)s?"
    r"|paid|played|wager(?:ed)?|stake|level|max(?:imum)?|total|at|for|x|st|nd|rd|th"
)
_PER_COIN = re.compile(r"\b(?:per|each|a) (?:coin|credit|unit)\b|\bmultiplier\b")
_STATISTIC = re.compile(
    r"\b(?:combinations?|combos|prob\w*|frequency|freq|return|contribution|variance|rtp|hits?"
    r"|cycle|one in|1 in|rank|index|id)\b|^(?:#|no|nr)$"
)
_CORNER = re.compile(
    r"(?:hand|coin|credit|bet|combination|outcome|result|name|type|pay|payout|win)s?"
    r"|category|rank(?:ing)?|poker|winning|final|played|wagered|level|number|of|(?:pay)?table|\W"
)


class Heading(NamedTuple):
    """The heading of a column of pays."""

    coins: range | None  # the coin levels that it names, if any
    per_coin: bool


def read_heading(cell: str) -> Heading | None:
    """What a cell says as the heading of a column of pays, or None if it is not one."""
    words, per_coin = _PER_COIN.subn("", plain_words(re.sub(r"(?<=\d)[.,]00?$", "", cell)))
    parts = re.findall(r"\d{1,6}|[a-z]+|\S", words)
    match [_COUNTS.get(part, part) for part in parts if not _FILLER.fullmatch(part)]:
        case [] if parts or per_coin:
            return Heading(None, bool(per_coin))
        case [only] if only.isdecimal():
            return Heading(range(int(only), int(only) + 1), bool(per_coin))
        case [low, "to", high] if low.isdecimal() and high.isdecimal() and int(low) < int(high):
            return Heading(range(int(low), int(high) + 1), bool(per_coin))
    return None


def is_statistic(cell: str) -> bool:
    """Whether a column holds numbers that are not pays, as those of a PAR sheet do."""
    return bool(_STATISTIC.search(plain_words(cell)))


def is_corner(cell: str) -> bool:
    """Whether a cell is what stands above the names of the hands."""
    return all(map(_CORNER.fullmatch, plain_words(cell).split()))
