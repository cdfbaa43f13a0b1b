"""What the user may say about any slot's or wheel's tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.files.numbers import DecimalMark


@dataclass(frozen=True)
class TableChoices:
    """Each field is named after its option. None means that the user has not said."""

    game_id: str | None = None
    name: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal_mark: DecimalMark | None = None
    skip: Sequence[str] = ()
    keep: Sequence[str] = ()
