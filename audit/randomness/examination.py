"""What the tests made of one body of data."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.stats.battery import Reading


@dataclass(frozen=True)
class Examination:
    """The tests' readings of one body of data, with what the report says about that data."""

    description: str  # what was read, such as "8,640 draws of 5 numbers from 1 to 39"
    unit: str  # what the readings' samples count, such as "rows" or "bits"
    readings: Sequence[Reading]
    notes: Sequence[str] = ()  # what was assumed, or left unread
    row_length: int = 1  # the values in each row
