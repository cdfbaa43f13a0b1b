"""Roulette bets as exports name them: "red", "1st 12", "Column 2", "17/20", "street 4-6"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from engine.games.fixed_odds.rules import Choice
from engine.games.roulette.layout import DOUBLE_ZERO, WAGERS, placements

# Longer phrases come first, since a double street is no street.
_WAGER_WORDS = {
    "five_numbers": "five numbers?|top line|first five|basket",
    "six_line": "six ?line|six numbers?|double street|sixain|line",
    "even_money": "even money|even chances?|colou?r|parity|outside",
    "straight": "straight ?up|straight|single number|single|number|en plein|plein",
    "split": "split|cheval",
    "street": "street|trio",
    "corner": "corner|square|carr[eé]|first four",
    "dozen": "dozens?|doz|douzaine",
    "column": "columns?|colonne|col",
}
_WAGER = re.compile(
    "|".join(rf"(?<![a-z])(?P<{wager}>{words})(?![a-z])" for wager, words in _WAGER_WORDS.items())
)
_TWELVE = re.compile(r"(1st|2nd|3rd|first|second|third) ?(?:12|twelve)\b")
_PAIR_OF_CHANCES = re.compile(r"(?:red.black|odd.even|even.odd|high.low|low.high) (?=\w)")
_OTHER_NAMES = {
    "rouge": "red",
    "noir": "black",
    "impair": "odd",
    "pair": "even",
    "manque": "low",
    "passe": "high",
    "zero": "0",
    "double zero": "00",
    "1st": "1",
    "first": "1",
    "2nd": "2",
    "second": "2",
    "3rd": "3",
    "third": "3",
}
_NUMBERS = re.compile(r"[0-9]{1,2}(?:[ /+&|;-]+[0-9]{1,2})*")
_RANGE = re.compile(r"([0-9]{1,2}) ?(?:-|to) ?([0-9]{1,2})")


class NoSuchPlacementError(Exception):
    """The bet is on numbers that no stake on this layout can cover together."""


def pocket_of(number: str) -> int:
    """Return the pocket with this number. 00 may also be written 37, as the engine numbers it."""
    return DOUBLE_ZERO if number == "00" else int(number)


@lru_cache(maxsize=10_000)
def read_placement(text: str, zeros: int) -> tuple[str, Choice] | None:
    """Return the wager and the place that a bet's name means, or None if that is not clear."""
    plain = re.sub(r"[\s_:,()\[\]\"']+", " ", text.lower().replace("\u2013", "-"))
    plain = _PAIR_OF_CHANCES.sub("even money ", _TWELVE.sub(r"dozen \1", plain))
    named = {match.lastgroup for match in _WAGER.finditer(plain)}
    rest = " ".join(re.sub(r"\b(?:bet|on)\b", "", _WAGER.sub(" ", plain)).split()).strip(" -")
    rest = _OTHER_NAMES.get(rest, rest)
    if len(named) > 1:
        return None
    offered = [
        (wager, choice)
        for wager in WAGERS
        if wager in (named or WAGERS)
        for choice in placements(wager, zeros)
    ]
    if not rest:
        return offered[0] if len(offered) == 1 else None
    for pockets in _readings(rest):
        for wager, choice in offered:
            if choice.numbers == pockets:
                return wager, choice
    # Only now, so that a bare 1 is the number and not the first dozen.
    for wager, choice in offered:
        if choice.name == rest:
            return wager, choice
    if named and (ends := _RANGE.fullmatch(rest)):  # as in "corner 1-5" or "column 1-34"
        for wager, choice in offered:
            if (min(choice.numbers), max(choice.numbers)) == tuple(map(pocket_of, ends.groups())):
                return wager, choice
    if _NUMBERS.fullmatch(rest) and not _RANGE.fullmatch(rest):
        count = len(re.findall("[0-9]+", rest))
        if not named or not offered or count == len(offered[0][1].numbers):
            raise NoSuchPlacementError
    return None


def _readings(numbers: str) -> Iterator[frozenset[int]]:
    """The pockets that some numbers may stand for: just those, or else all between two."""
    pockets = list(map(pocket_of, re.findall("[0-9]+", numbers)))
    if _NUMBERS.fullmatch(numbers) and len(set(pockets)) == len(pockets):
        yield frozenset(pockets)
    if ends := _RANGE.fullmatch(numbers):
        yield frozenset(range(pocket_of(ends[1]), pocket_of(ends[2]) + 1))
