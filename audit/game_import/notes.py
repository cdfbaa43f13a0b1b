"""Text beside a table that may change a pay. No import can apply it, so it stays with the game."""

import re
from collections.abc import Iterable

from engine.catalog.game import UNAPPLIED_NOTE
from engine.schema import quoted

_ABOUT_A_PAY = re.compile(
    r"\b(?:pays|paid|paying|wins?|won|winnings|prizes|payouts|award(?:s|ed)|coins?|credits?|bets?"
    r"|jackpots?|capped|doubled|tripled|halved|multiplied)\b",
    re.IGNORECASE,
)
# Titles have these words too, so they count only beside a figure.
_ALSO_IN_TITLES = re.compile(r"\b(?:pay|bonus)\b", re.IGNORECASE)
_USUAL_DISCLAIMER = re.compile(r"malfunction voids (?:all )?pays(?: and plays)?\W*", re.IGNORECASE)
# Chinese and Japanese put no spaces between words, which are about two characters long.
_WORD = re.compile(r"[\u3040-\u9fff]{2}|[^\W\d_\u3040-\u9fff]{2,}")
# A row's cells are joined by commas. A word before one and a small letter after it mean that a
# sentence goes on.
_BETWEEN_PHRASES = re.compile(r"(?<=\d), |, (?![a-zß-ÿа-я])")
_WORDS_IN_A_PHRASE, _WORDS_IN_A_SENTENCE = 3, 6
_MOST_QUOTED = 20


def may_change_a_pay(text: str) -> bool:
    """Whether a row's text speaks of pays, or has a phrase that is too long for a title."""
    if _USUAL_DISCLAIMER.fullmatch(text):
        return False
    words = max(len(_WORD.findall(phrase)) for phrase in _BETWEEN_PHRASES.split(text))
    has_figure = bool(re.search("[0-9]{3}", text))
    if _ABOUT_A_PAY.search(text) and (words >= _WORDS_IN_A_PHRASE or has_figure):
        return True
    if _ALSO_IN_TITLES.search(text) and has_figure:
        return True
    return words >= _WORDS_IN_A_SENTENCE


def unapplied(texts: Iterable[str]) -> list[str]:
    """An assumption for each different text that may change a pay."""
    doubtful = [*filter(may_change_a_pay, dict.fromkeys(texts))]
    assumptions = [f"{UNAPPLIED_NOTE} by the import: {quoted(text)}." for text in doubtful]
    if doubtful[_MOST_QUOTED:]:
        more = f"{UNAPPLIED_NOTE} by the import: further notes, too many to quote."
        return [*assumptions[:_MOST_QUOTED], more]
    return assumptions
