"""Which family's table a file holds, where no option says so."""

from collections.abc import Sequence
from pathlib import Path

from audit.files.rows import Row
from audit.files.tables import sheet_names
from audit.game_import.paytable.hand_names import read_hands
from audit.game_import.slot.sources import table_named
from audit.game_import.slot.strip_columns import is_header
from audit.game_import.wheel.importer import first_rows, is_wheel
from engine.errors import InputError
from engine.games.video_poker.categories import NOTHING
from engine.text import Decoder


def family_in(path: Path, sheet: str | None, encoding: str | None) -> str | None:
    """The family that the file's sheets or first rows show, or None if they show none.

    A file that cannot be read counts as video poker, whose import then says what is wrong with it.
    So does a pipe, which could not be read a second time.
    """
    if not path.is_file():
        return "video-poker"
    try:
        if _has_sheets_of_a_slot(path):
            return "slot"
        head = first_rows(path, sheet, Decoder(encoding))
    except InputError:
        return "video-poker"
    if not head or _names_a_hand(head):
        return "video-poker"
    if any(is_header(row, ()) for row in head):
        return "slot"
    return "wheel" if is_wheel(head) else None


def _has_sheets_of_a_slot(path: Path) -> bool:
    try:
        return {"reels", "pays"} <= set(map(table_named, sheet_names(path)))
    except InputError:  # as for a lookup table, which is larger than any slot's workbook
        return False


def _names_a_hand(rows: Sequence[Row]) -> bool:
    return any(set(read_hands(cell)) - {NOTHING} for row in rows for cell in row.cells)
