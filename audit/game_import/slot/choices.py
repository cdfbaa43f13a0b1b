"""What the user has said about a slot, by options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from audit.game_import.choices import TableChoices
from engine.errors import InputError

NONE = "none"


@dataclass(frozen=True)
class SlotChoices(TableChoices):
    """The further options of a slot."""

    # Where the tables are, and how they are laid out.
    paytable: str | None = None
    lines: str | None = None
    free_reels: str | None = None
    cells: Sequence[str] = ()
    transpose: Sequence[str] = ()
    wrap_rows: int | None = None
    reel_columns: Sequence[int] | None = None  # from 0
    free_columns: Sequence[int] | None = None
    gaps: Literal["close", "blank"] | None = None
    counts: Sequence[int] | None = None
    lines_from: int | None = None
    # The game's rules.
    rows: int | None = None
    bet: int | None = None
    ways: bool = False
    wild: str | None = None
    wild_multiplier: int | None = None
    scatter: str | None = None
    scatter_pays: Literal["bet", "credits"] | None = None
    free_spins: str | None = None
    free_multiplier: int | None = None
    retrigger: bool | None = None
    # What other symbols are.
    symbol: Sequence[str] = ()
    plain: Sequence[str] = ()
    unmodelled: Sequence[str] = ()

    def other_names(self) -> dict[str, str]:
        """The symbol for which each name in --symbol stands."""
        pairs = [[part.strip() for part in each.split("=")] for each in self.symbol]
        names = {pair[0]: pair[1] for pair in pairs if len(pair) == 2 and all(pair)}
        if len(names) < len(pairs):
            raise InputError("--symbol must be like 1=WILD, with each name on the left only once.")
        return names

    def awards(self, reels: int) -> list[int] | None:
        """The free spins for 1, 2, ... scatters, or None if there are none."""
        if self.free_spins is None or self.free_spins.casefold() == NONE:
            return None
        awards: dict[int, int] = {}
        for part in self.free_spins.replace(" ", "").split(","):
            found = re.fullmatch(r"([0-9]{1,2})(\+?)=([0-9]{1,6})", part)
            first = int(found[1]) if found else 0
            counts = range(first, (reels if found and found[2] else first) + 1)
            if not (found and 1 <= first <= reels and awards.keys().isdisjoint(counts)):
                raise InputError(
                    f"--free-spins must give the spins for each number of scatters up to {reels}, "
                    f"as in 3=10,4=15,5=25 or 3+=10, or be none; not {self.free_spins!r:.60}."
                )
            awards |= dict.fromkeys(counts, int(found[3]))
        if missing := [count for count in range(min(awards), reels + 1) if count not in awards]:
            raise InputError(
                f"--free-spins does not say what {missing[0]} scatters award. Give each number up "
                f"to {reels}, even if it awards 0, or write {min(awards)}+ for that many or more."
            )
        return [awards.get(count, 0) for count in range(1, reels + 1)]
