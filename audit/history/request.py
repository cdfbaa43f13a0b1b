"""The options of `audit history`, which are also the keys of a submission's [[histories]]."""

from typing import Literal, TypeAlias

from pydantic import Field, field_validator

from audit.files.headings import headings_by_role
from engine.schema import StrictModel

StakeIs: TypeAlias = Literal["total", "first", "each"]
WinIs: TypeAlias = Literal["with-stake", "without-stake", "net", "net-or-zero"]
Units: TypeAlias = Literal["major", "minor"]
Rounding: TypeAlias = Literal["down", "up", "half-up", "half-even", "none"]
HeldAs: TypeAlias = Literal["cards", "flags", "positions", "positions-from-0"]
SplitCards: TypeAlias = Literal["by-hand", "in-turn", "at-once"]


class HistoryRequest(StrictModel):
    """What the user says of a history. What is left as None is settled from the file."""

    column: dict[str, str] = Field(default={}, title='a list such as ["stake=Wagered"]')
    ignore_column: list[str] = Field(default=[], title="a list of headings")
    sheet: str | None = None
    encoding: str | None = None
    decimal_mark: Literal[".", ","] | None = None
    game_name: str | None = None
    stake_is: StakeIs | None = None
    win_is: WinIs | None = None
    units: Units | None = None
    rounding: Rounding | None = None
    confidence: float = Field(default=0.99, ge=0.9, le=0.9999, title="a fraction, such as 0.99")
    coins: int | None = Field(default=None, ge=1)
    coin_value: str | None = Field(default=None, title='an amount as text, such as "0.25"')
    held_as: HeldAs | None = None
    deal_order: str | None = Field(
        default=None, pattern="^[PDBpdb]{3,4}$", title='the order of the deal, such as "PDPD"'
    )
    split_cards: SplitCards | None = None
    numbered_from: Literal[0, 1] | None = None
    stop_row: int | None = Field(default=None, ge=1)

    @field_validator("column", mode="before")
    @classmethod
    def _from_pairs(cls, given: object) -> object:
        given = [given] if isinstance(given, str) else given
        return headings_by_role([*map(str, given)]) if isinstance(given, list | tuple) else given

    @field_validator("ignore_column", mode="before")
    @classmethod
    def _as_list(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given

    def but(self, **options: object) -> "HistoryRequest":
        """Return the request with other values for some options."""
        return self.model_copy(update=options)


def option_name(key: str) -> str:
    """Return what the command line calls a key of the request."""
    return "--" + key.replace("_", "-")
