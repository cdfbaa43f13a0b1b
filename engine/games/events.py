"""What a player is shown. Events are logged, so their fields are part of the record format.

A place is "dealer", "seat 1", "seat 1b" (split from it), "seat 1 insurance", "player" or "hand 3".
Cards and numbers are written with spaces between them.
"""

from collections.abc import Iterable
from typing import ClassVar, Self, TypeAlias

from msgspec import Struct

from engine.money import Amount


class _Event(Struct, frozen=True, forbid_unknown_fields=True, tag_field="event"):
    since: ClassVar[int] = 1  # the first version of records that can hold this kind of event


class Dealt(_Event, frozen=True, tag="dealt"):
    """Cards go to a place, face up."""

    to: str
    cards: str


class FaceDown(_Event, frozen=True, tag="face-down"):
    """A card goes to a place, face down."""

    to: str


class Revealed(_Event, frozen=True, tag="revealed"):
    """A place turns up its face-down cards."""

    by: str
    cards: str


class Peeked(_Event, frozen=True, tag="peeked"):
    """The dealer checks the hole card for a blackjack."""

    blackjack: bool


class Split(_Event, frozen=True, tag="split"):
    """A pair is split, and its second card starts a new hand."""

    hand: str
    into: str


class Staked(_Event, frozen=True, tag="staked"):
    """The player stakes an amount on a place."""

    on: str
    amount: Amount


class Settled(_Event, frozen=True, tag="settled"):
    """A place's stake is won, lost or returned."""

    on: str
    outcome: str
    staked: Amount
    paid: Amount  # includes any stake returned


class Drew(_Event, frozen=True, tag="drew"):
    """Numbers are drawn: a pocket, the balls, a ticket, or a stop for each reel."""

    since: ClassVar[int] = 2

    what: str  # such as "pocket" or "stops of free spin 3"
    numbers: str  # as text, since a ticket's number may be too large for an integer of the log

    @classmethod
    def of(cls, what: str, numbers: Iterable[int]) -> Self:
        return cls(what, " ".join(map(str, numbers)))


Event: TypeAlias = Dealt | FaceDown | Revealed | Peeked | Split | Staked | Settled | Drew
