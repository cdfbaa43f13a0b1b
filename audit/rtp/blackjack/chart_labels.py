"""What the labels of a blackjack chart name: up cards, and lines such as `hard 13-16` or `A,7`."""

import re

from audit.rtp.blackjack.chart import LINES, ChartLine
from audit.rtp.blackjack.hands import ACE, TEN

_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_POINTS = {
    **{str(points): points for points in range(2, TEN + 1)},
    **dict.fromkeys(("t", "j", "q", "k", "jack", "queen", "king"), TEN),
    **dict.fromkeys(("a", "ace", "1", "11"), ACE),
}
_KINDS = {
    "hard": "hard",
    "h": "hard",
    "soft": "soft",
    "s": "soft",
    "pair": "pair",
    "p": "pair",
    "split": "pair",
}
_SOFT_ACE = 11

_SAME_MEANING = {
    **{rf"\b{word}(?=(e?s)?\b)": str(points) for points, word in enumerate(_NUMBER_WORDS, 2)},
    r"\bdeuce": "2",
    r"\b6es\b": "6s",
    r"\((no|not|excl\w*|except|without|with) [^)]*\)|\b(your|player(['\u2019]?s)?)\b": "",
    r"[\u2010-\u2015\u2212]|\.\.+|\bto\b|\bthrough\b|\bthru\b": "-",
    r"\u2264": "<=",
    r"\u2265": ">=",
    r"(or|and) (more|higher|above|over|up)": "+",
    r"^(\D*)(\d+) (or|and) (less|fewer|lower|below|under)": r"\1<=\2",
    r"\b(of|totals?|hands?|splitting)\b|[_:]|(?<=\w)['\u2019]?s\b": "",
    r"\s": "",
}
_CARD = r"10|[2-9tjqka]|ace"
_WITH_ACE = r"a(?:ce)?[,/&-]?(10|[2-9t])"
_PAIR = r"(10|[2-9tjqka]|ace)[,/&-]?\1"
_CARD_COUNT = re.compile(
    r"[\s,(]+(?:with |of )?(\d{1,2}) ?(\+| or more)?[ -]?cards?( or more)?\)?$", re.IGNORECASE
)
_MOST_CARDS = 21
_PLURAL = re.compile(r"\w['\u2019]?s$")
_AROUND_AN_UP_CARD = re.compile(r"\b(?:dealer(?:['\u2019]?s)?|shows|vs?|up|card|upcard)\b|\.0$")


def read_up_card(heading: str) -> int | None:
    """Return the points that a heading such as "A", "Dealer 2" or "10/J/Q/K" names, if any."""
    names = _AROUND_AN_UP_CARD.sub("", heading.lower().replace("_", " "))
    points = {_POINTS.get(_plain(name)) for name in re.findall(r"[^\s,/().:-]+", names)}
    return points.pop() if len(points) == 1 else None


def read_section(label: str) -> str | None:
    """The kind of the lines under a heading such as "Soft totals"."""
    text = _plain(label)
    return _KINDS.get(text) if len(text) > 1 else None


def read_lines(label: str, section: str | None) -> list[ChartLine]:
    """The lines that a label names, if any. A total may end like "with 4 cards" or "4+ cards"."""
    if not (count := _CARD_COUNT.search(label)):
        return _plain_lines(label, section)
    fewest, lines = int(count[1]), _plain_lines(label[: count.start()], section)
    if fewest < 3 or any(line.kind == "pair" for line in lines):
        return []
    sizes = range(fewest, _MOST_CARDS + 1 if count[2] or count[3] else fewest + 1)
    return [line._replace(cards=size) for line in lines for size in sizes]


def _plain_lines(label: str, section: str | None) -> list[ChartLine]:
    """The lines that a label names, whatever their number of cards.

    A bare number is of its section's kind, and hard outside any section. If soft totals were bare
    too, the chart would lack its soft lines, and be refused for that.
    """
    text = _plain(label)
    kind = section or ("pair" if _PLURAL.search(label.lower()) and text in _POINTS else "hard")
    if stated := re.match("|".join(_KINDS), text):
        kind, text = _KINDS[stated[0]], text[stated.end() :]
    elif not section and kind == "hard" and re.search(r"\d ?s$", label.lower()):
        return []  # "18s" may be soft

    if pairs := _pairs(text):
        return pairs if kind == "pair" or not stated else []
    if re.match(_WITH_ACE, text) and (kind == "soft" or not stated):
        kind, text = "soft", re.sub(_WITH_ACE, _soft_total, _with_both_aces(text))
    elif kind == "pair" and re.fullmatch(_CARD, text):
        return [ChartLine("pair", _POINTS[text])]
    elif kind == "pair" and not re.fullmatch(r"[2-9]-(10|[2-9])", text):
        return []  # an open range of pairs might or might not take in the aces
    return [line for line in LINES if line.kind == kind and line.number in _span(text)]


def _pairs(text: str) -> list[ChartLine]:
    """The lines of "8,8", or of two neighbouring pairs such as "2,2-3,3"."""
    if pair := re.fullmatch(_PAIR, text):
        return [ChartLine("pair", _POINTS[pair[1]])]
    both = re.fullmatch(r"([2-9])[,/-]?\1[,/&-]?([2-9])[,/-]?\2", text)
    if both and int(both[2]) == int(both[1]) + 1:
        return [ChartLine("pair", int(points)) for points in both.groups()]
    return []


def _with_both_aces(text: str) -> str:
    """Return "a2-5" as "a2-a5", and "a2a3" as "a2,a3"."""
    return re.sub(r"(?<=\d)(?=a)", ",", re.sub(r"(?<=\d)-(?=([2-9]|10)$)", "-a", text))


def _plain(label: str) -> str:
    text = label.lower()
    for pattern, replacement in _SAME_MEANING.items():
        text = re.sub(pattern, replacement, text)
    return text


def _soft_total(cards: re.Match[str]) -> str:
    return str(_SOFT_ACE + _POINTS[cards[1]])


def _span(text: str) -> range:
    beyond = max(line.number for line in LINES) + 1
    match [int(part) if part.isdecimal() else part for part in re.findall(r"\d{1,2}|\D+", text)]:
        case [int(only)]:
            return range(only, only + 1)
        case [int(low), "-", int(high)]:
            return range(low, high + 1)
        case [int(low), "," | "/" | "&", int(high)] if TEN < low == high - 1:  # not two cards
            return range(low, high + 1)
        case ["<=", int(high)]:
            return range(high + 1)
        case ["<", int(above)]:
            return range(above)
        case [">=", int(low)] | [int(low), "+"]:
            return range(low, beyond)
        case [">", int(below)]:
            return range(below + 1, beyond)
    return range(0)
