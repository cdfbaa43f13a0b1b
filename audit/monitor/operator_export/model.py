"""What is asked of an export, and what is found in it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from audit.files.numbers import DecimalMark

WIN_ROLES = ("win", "ggr", "profit", "multiplier")  # any one of these gives the win
ROLES = (
    *("stake", *WIN_ROLES, "rounds", "date", "id"),
    *("currency", "channel", "game", "mode", "status"),
)


@dataclass(frozen=True)
class Hints:
    """What the user says of a file, where the file alone would leave doubt."""

    # Headings or column numbers by role (see ROLES). "none" says that no column has that role.
    columns: Mapping[str, str] = field(default_factory=dict)
    ignored: Sequence[str] = ()  # headings or numbers of columns that are to have no role
    skip: Collection[int] = ()  # lines to leave out
    nets_corrections: bool = False
    sheet: str | None = None
    encoding: str | None = None
    decimal_mark: DecimalMark | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    needs_dates: bool = False  # otherwise a date that cannot be read is no obstacle
    game_names: Sequence[str] = ()  # picks the rows, if the file holds several games


@dataclass(frozen=True)
class Takings:
    """The real-money rows of one currency, in the file's order. Amounts are exact.

    There is at least one row, and each has a stake or (after a free round) a win. No amount is
    negative, rounds are positive, and the sum of each column fits in 63 bits.
    """

    currency: str  # empty if the file does not say
    decimals: int  # an amount of 1 is 10**-decimals of the currency; the fewest that are exact
    stakes: NDArray[np.int64]
    wins: NDArray[np.int64]
    lines: NDArray[np.int64]  # where each row is in the file
    corrected: NDArray[np.bool_]  # the rows that a correction was added to
    rounds: NDArray[np.int64] | None  # None if each row is one round
    days: NDArray[np.int64] | None  # since 1970, if they were needed
    channels: NDArray[np.str_] | None


@dataclass(frozen=True)
class Export:
    """What an export holds, and how it was read."""

    by_currency: Sequence[Takings]
    notes: Sequence[str]  # which columns were read, and what was left out
    draw_headings: Sequence[str] = ()  # of the unread columns that hold cards or numbers drawn
