"""A history's first rows, for columns whose headings alone do not say what they hold.

"Bet" may head a stake or the name of a bet, and "Player" a hand of cards or an account.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from audit.files.headings import bare

_ROUND_ID = "(game)?(round|coup|draw)(id|no|number)"
_BET_ID = "(bet|ticket|transaction|wager|spin)id"


@dataclass(frozen=True)
class Contents:
    """The headings and the first rows. The heading of a column that the user named is blank."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    def cells(self, at: int) -> list[str]:
        """Return a column's cells that are not blank."""
        return [row[at] for row in self.rows if at < len(row) and row[at]]

    def mostly(self, at: int, fits: Callable[[str], object]) -> bool:
        """Return whether more than half of a column's cells fit, or it has none."""
        cells = self.cells(at)
        return not cells or 2 * sum(bool(fits(cell)) for cell in cells) > len(cells)

    def headed(self, pattern: str, fits: Callable[[str], object] = bool) -> list[int]:
        """Return the columns whose headings' letters and digits match, and whose cells fit."""
        return [
            at
            for at, heading in enumerate(self.headings)
            if re.fullmatch(pattern, bare(heading)) and self.mostly(at, fits)
        ]

    def ids(self) -> dict[str, list[int]]:
        """Return the roles "id" and "part", if rounds have IDs and so does each bet or spin."""
        parts = self.headed(_BET_ID)
        rounds = self.headed(_ROUND_ID) or self.headed("round|spinid")
        parts = [at for at in parts if at not in rounds]
        return {"id": rounds, "part": parts} if len(rounds) == 1 and parts else {}

    def numbered_hands(self) -> dict[str, list[int]]:
        """Return the role "part", if a column headed "Hand" counts the hands of each round."""
        found = self.headed("hand", lambda cell: cell.isdecimal() and len(cell) < 4)
        has_id = self.headed(f"{_ROUND_ID}|round|id")
        return {"part": found} if has_id and len(found) == 1 and self.cells(found[0]) else {}
