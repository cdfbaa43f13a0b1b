"""A poker hold as files write it: the cards, a flag for each card, or their positions."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import get_args

from audit.files.question import UnclearFileError
from audit.history.cards import read_cards, with_suits
from audit.history.request import HeldAs
from audit.history.row import HistoryRow
from engine.games.video_poker.rules import HAND_SIZE
from engine.schema import quoted

FORMS = {
    "cards": "a list of cards",
    "flags": "a flag for each card dealt",
    "positions": "a list of positions from 1 to 5",
    "positions-from-0": "a list of positions from 0 to 4",
}
_NONE, _ALL = ("", "-", "none", "nothing"), "all"
_FLAGS = {
    **dict.fromkeys(("1", "y", "yes", "t", "true", "h", "hold", "held", "k", "keep", "x"), True),
    **dict.fromkeys(("0", "n", "no", "f", "false", "d", "discard", "-", "_", ".", ""), False),
}
_WORD = re.compile(r"""[^\s,;|/\[\](){}'"]+""")


def form_of_holds(sample: Sequence[HistoryRow], role: str) -> HeldAs:
    """Return the one form in which nearly all of the first rows write their holds."""
    holds = [tuple(row.cells(role)) for row in sample if row.text(role)]
    fits = {
        form: sum(
            with_suits(read_cards(" ".join(cells)) or [(0, None)]) is not None  # type: ignore[list-item]
            if form == "cards"
            else positions(cells, form) is not None
            for cells in holds
        )
        for form in get_args(HeldAs)
    }
    # "0" alone may mean no card. Where 5 never comes, it is more likely the first card.
    if fits["positions"] == fits["positions-from-0"] and ("0",) in holds:
        fits["positions"] -= 1
    best: HeldAs = max(fits, key=fits.__getitem__)
    if 4 * fits[best] < 3 * len(holds):
        raise UnclearFileError(
            f"{quoted(sample[0].columns.heading(role))} does not hold cards such as As Kd, flags "
            "such as 10010, or positions such as 1 4. Name the right column with --column "
            f"{role}=HEADING, or check the file without it by adding --column {role}=none."
        )
    return best


@lru_cache(maxsize=2**12)
def positions(cells: tuple[str, ...], form: HeldAs) -> tuple[int, ...] | None:
    """Return the positions, from 0, that these cells mark; or None if they are not in this form."""
    text = " ".join(cells).lower().strip().removeprefix("hold:")
    if text in _NONE:
        return ()
    if text == _ALL:
        return tuple(range(HAND_SIZE))
    words = _WORD.findall(text)
    if form == "flags":
        if len(cells) == HAND_SIZE:
            words = [cell.lower() for cell in cells]
        elif len(words) == 1:
            # A spreadsheet drops the zeros that begin 00110.
            words = list(words[0].zfill(HAND_SIZE) if words[0].isdecimal() else words[0])
        if len(words) != HAND_SIZE or not all(word in _FLAGS for word in words):
            return None
        return tuple(at for at, word in enumerate(words) if _FLAGS[word])
    digits, known = "".join(words).replace("-", ""), "12345" if form == "positions" else "01234"
    if digits == "0" and form == "positions":
        return ()
    if len(set(digits)) < len(digits) or not set(digits) <= set(known):
        return None
    return tuple(sorted(map(known.index, digits)))
