"""What the labels of a blackjack chart name: up cards, and lines such as `hard 13-16` or `A,7`."""

import re

from audit.rtp.blackjack.chart import LINES, ChartLine
from audit.rtp.blackjack.hands import ACE, TEN

_POINTS = {
    **{str(points): points for points in range(2, TEN + 1)},
    **dict.fromkeys(("t", "ten", "j", "q", "k"), TEN),
    **dict.fromkeys(("a", "ace", "1", "11"), ACE),
}
_KINDS = {"hard": "hard", "h": "hard", "soft": "soft", "s": "soft", "pair": "pair", "split": "pair"}
_SOFT_ACE = 11

_SAME_MEANING = {
    r"[\u2010-\u2015\u2212]|\.\.+|\bto\b|\bthrough\b|\bthru\b": "-",
    r"\u2264": "<=",
    r"\u2265": ">=",
    r"(or|and) (more|higher|above|over|up)": "+",
    r"^(\D*)(\d+) (or|and) (less|fewer|lower|below|under)": r"\1<=\2",
    r"\b(of|totals?|hands?|splitting)\b|[_:]|(?<=\w)'?s\b": "",
    r"\s": "",
}
_CARD = r"10|[2-9tjqka]|ace|ten"
_WITH_ACE = r"a(?:ce)?[,/-]?(10|[2-9t])"


def read_up_card(heading: str) -> int | None:
    """Return the points of the up card that a column's heading names, if it names one."""
    return _POINTS.get(heading.lower().removesuffix(".0"))


def read_section(label: str) -> str | None:
    """The kind of the lines under a heading such as "Soft totals"."""
    text = _plain(label)
    return _KINDS.get(text) if len(text) > 1 else None


def read_lines(label: str, section: str | None) -> list[ChartLine]:
    """The lines that a label names, if any. A bare number is of its section's kind."""
    text = _plain(label)
    kind = section
    if stated := re.match("|".join(_KINDS), text):
        kind, text = _KINDS[stated[0]], text[stated.end() :]

    if pair := re.fullmatch(rf"({_CARD})[,/-]?\1", text):
        return [ChartLine("pair", _POINTS[pair[1]])] if kind == "pair" or not stated else []
    if re.match(_WITH_ACE, text) and (kind == "soft" or not stated):
        kind, text = "soft", re.sub(_WITH_ACE, _soft_total, text)
    elif kind == "pair" and re.fullmatch(_CARD, text):
        return [ChartLine("pair", _POINTS[text])]
    elif kind == "pair" and not re.fullmatch(r"[2-9]-(10|[2-9])", text):
        return []  # an open range of pairs might or might not take in the aces
    return [line for line in LINES if line.kind == kind and line.number in _span(text)]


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
        case ["<=", int(high)]:
            return range(high + 1)
        case ["<", int(above)]:
            return range(above)
        case [">=", int(low)] | [int(low), "+"]:
            return range(low, beyond)
        case [">", int(below)]:
            return range(below + 1, beyond)
    return range(0)
