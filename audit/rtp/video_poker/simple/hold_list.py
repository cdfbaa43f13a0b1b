"""A ranked list of holds, as it was derived or written."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from audit.rtp.video_poker.simple.phrases import Phrase, plain, read_phrase


class Line(NamedTuple):
    """One line of a list, whose words are known to make a phrase."""

    wilds: int | None  # in the deals that it is for; None if the list does not say
    words: str
    place: str = ""  # in a user's file

    @property
    def phrase(self) -> Phrase:
        phrase = read_phrase(self.words)
        assert phrase, self.words
        return phrase


class HoldList(NamedTuple):
    """The lines in their order, with where they came from and any notes on reading them."""

    lines: tuple[Line, ...]
    source: str = ""
    notes: tuple[str, ...] = ()


def digest_of(lines: Sequence[Line]) -> str:
    """Return the SHA-256 of the lines' words and order, whatever their case and punctuation."""
    text = "".join(f"{line.wilds or 0} {plain(line.words)}\n" for line in lines)
    return sha256(text.encode()).hexdigest()


def wild_cards_in_words(count: int) -> str:
    return f"{count or 'no'} wild card{'s' * (count != 1)}"
