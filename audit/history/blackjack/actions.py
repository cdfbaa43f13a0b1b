"""Blackjack actions as files write them: "hit stand", "H,S" or "HS"."""

import re
from collections.abc import Iterable
from functools import lru_cache

from audit.files.headings import bare
from engine.games.blackjack.rules import DECLINE, DOUBLE, HIT, INSURE, SPLIT, STAND, SURRENDER

_LETTERS = {
    "h": HIT,
    "s": STAND,
    "d": DOUBLE,
    "p": SPLIT,
    "r": SURRENDER,
    "i": INSURE,
    "n": DECLINE,
}
_WORDS = _LETTERS | {
    word: action
    for action, words in {
        HIT: "hit hits draw twist",
        STAND: "stand stands stay stick st autostand",
        DOUBLE: "double doubles doubled doubledown dd dbl",
        SPLIT: "split splits resplit sp spl",
        SURRENDER: "surrender surrenders surrendered sur surr su",
        INSURE: "insure insured insurance ins takeinsurance buyinsurance insuranceyes",
        DECLINE: "decline declined noinsurance declineinsurance insurancedeclined insuranceno ni",
        "": "deal bet bust busted blackjack bj natural none",  # events, and no decisions
    }.items()
    for word in words.split()
}
_PHRASE = re.compile(
    r"double[ _-]down|auto[ _-]stand|(?:no|take|buy|decline)[ _-]insurance"
    r"|insurance[ _:=-](?:yes|no|declined)\b"
)
_BETWEEN_GROUPS = re.compile(r"[|/;]|\]\s*,?\s*\[")
_WORD = re.compile(r"""[^\s,>+\-\[\]()'"\N{RIGHTWARDS ARROW}]+""")

Groups = tuple[tuple[str, ...], ...]


def are_letters_joined(texts: Iterable[str]) -> bool:
    """Return whether a file runs its letters together, so that "DD" is two doubles and not one."""
    words = {word for text in texts for group in _groups(text) for word in group}
    return any(word not in _WORDS and set(word) <= _LETTERS.keys() for word in words)


@lru_cache(maxsize=2**14)
def read_actions(text: str, are_joined: bool) -> Groups | None:
    """Return the actions, grouped by marks such as "|", or None if a word is unknown."""
    groups = []
    for words in _groups(text):
        actions: list[str] = []
        for word in words:
            if set(word) <= _LETTERS.keys() and (are_joined or word not in _WORDS):
                actions += map(_LETTERS.__getitem__, word)
            elif word in _WORDS:
                actions.append(_WORDS[word])
            else:
                return None
        groups.append(tuple(filter(None, actions)))
    return tuple(groups)


def _groups(text: str) -> list[list[str]]:
    joined = _PHRASE.sub(lambda phrase: bare(phrase[0]), text.lower())
    return [_WORD.findall(group) for group in _BETWEEN_GROUPS.split(joined)]
