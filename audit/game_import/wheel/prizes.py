"""What both readers of a wheel are given, and what they give back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from audit.game_import.choices import TableChoices
from engine.errors import InputError
from engine.games.wheel.rules import MAX_PRIZES

TOO_LARGE_FOR_A_SHEET = 10**15  # a spreadsheet rounds what has more digits


@dataclass(frozen=True)
class WheelChoices(TableChoices):
    """The further options of a wheel."""

    column: Sequence[str] = ()
    price: Fraction | None = None
    tickets: int | None = None
    rest_lose: bool = False
    lookup: bool = False
    allow_repeated_ids: bool = False


class Prize(NamedTuple):
    weight: int
    pay: Fraction  # in bets, with the stake


class Prizes(NamedTuple):
    """A table's prizes, with what became of its rows."""

    format: str
    prizes: list[Prize]
    rows: int  # of prizes, whether or not they have a weight
    zero_weight_rows: int
    columns: Mapping[str, str]  # where each role was found, in words


def rtp_of(prizes: Sequence[Prize]) -> Fraction:
    """The return, by which a reader can notice pays that are in another unit than it took."""
    paid = sum((weight * pay for weight, pay in prizes), Fraction(0))
    return paid / sum(weight for weight, _pay in prizes)


def too_many_prizes(source: str) -> InputError:
    return InputError(
        f"{source} has more than {MAX_PRIZES:,} different prizes, which is the most that a game "
        "file can hold."
    )
