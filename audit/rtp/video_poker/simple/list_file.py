"""A user's list of holds: a table with a column headed `hold`, or else one phrase a line."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from audit.files.rows import Row, tidy_cells
from audit.files.tables import SMALL_TABLE_BYTES, SMALL_TABLE_ROWS, read_small_table
from audit.rtp.video_poker.simple import vocabulary
from audit.rtp.video_poker.simple.hold_list import HoldList, Line, digest_of
from audit.rtp.video_poker.simple.phrases import plain, read_phrase
from engine.errors import InputError
from engine.files import read_small_text
from engine.schema import quoted
from engine.text import Decoder

_LONGEST_LINE = 150
_WILD_HEADINGS = ("wild card", "wilds", "wild", "deuces", "jokers")
_NUMBER_HEADINGS = ("line", "#", "no", "number", "order", "rank")
_COUNT = "(no|none|[0-5])"
_WILDS = "(?:wild card|wilds?|jokers?)"
_HEADING = re.compile(f"(?:with )?{_COUNT} {_WILDS}|with {_COUNT} deuces?|(no|0) deuces?")
_WILDS_CELL = re.compile(f"{_COUNT}(?: 0+)?(?: {_WILDS}| deuces?)?")  # a number may be 1.0
_CONDITION = re.compile(r"(?:with|without|and|or|using|discarding|suited|unsuited|no|not|except)\b")
_BETWEEN_HOLDS = re.compile("[,;/]")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
_NUMBERED = re.compile(r"(?:([0-9]{1,4})(?:[.):],?|,) )?(.*)")


class _Entry(NamedTuple):
    words: str
    wilds: str = ""
    number: str = ""


def read_list(path: Path | str, sheet: str | None, decoder: Decoder) -> HoldList:
    """Read a list from text, CSV, a workbook or our own JSON, refusing any unknown line."""
    path = Path(path)
    if path.suffix.lower() == ".json":
        return _list_in_json(path)
    return _list_in_rows(path, read_small_table(path, sheet, decoder))


def _list_in_json(path: Path) -> HoldList:
    """An export has the list twice. Its digest shows which of the two the user has edited."""
    text, tables = read_small_text(path, SMALL_TABLE_BYTES, "a list of holds"), {}
    try:
        document = json.loads(text)
        if "rows" in document:
            tables["rows"] = [document["columns"], *map(list, document["rows"])]
        if "list" in document:
            lines = ([each.get("wild_cards", ""), each["hold"]] for each in document["list"])
            tables["list"] = [["wild_cards", "hold"], *lines]
        exported = document.get("list_digest")
        rows = [_json_rows(path, key, table) for key, table in tables.items()]
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: This is not JSON ({error.msg}).") from None
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise InputError(
            f"{path} is not laid out as `audit strategy GAME --strategy simple --json` prints it."
        ) from None
    copies = [_list_in_rows(path, each) for each in rows or [[]]]
    edited = {digest_of(each.lines): each for each in copies if digest_of(each.lines) != exported}
    if len(edited) > 1:
        raise InputError(
            f'{path} has one list of holds under "rows" and a different one under "list"; delete '
            "the one that you do not want."
        )
    return next(iter(edited.values()), copies[0])


def _json_rows(path: Path, key: str, table: list[list[object]]) -> list[Row]:
    if len(table) > SMALL_TABLE_ROWS:
        raise InputError(f"{path} is past the limit of {SMALL_TABLE_ROWS} rows.")
    return [
        Row(str(path), f'"{key}" item', at, tidy_cells(map(str, cells)))
        for at, cells in enumerate(table)
    ]


def _list_in_rows(path: Path, rows: list[Row]) -> HoldList:
    above_header = next((rows[:at] for at, row in enumerate(rows) if _is_header(row)), [])
    titles = [row for row in above_header if not _is_note(row) and _wilds_of_heading(row) is None]
    for row in titles:
        if any(map(_is_hold, row.cells)):
            raise row.refusal("This hold stands above the header; move it below.")
    lines = tuple(_lines([row for row in rows if row not in titles]))
    if not lines:
        raise InputError(
            f"{path} holds no list of holds; write one a line, as "
            "`audit strategy GAME --strategy simple -o FILE.csv` does."
        )
    notes = [
        f"{_place(row)}: {quoted(row.text)} is above the header, so it was read as a title."
        for row in titles
    ]
    return HoldList(lines, str(path), tuple(notes))


def _lines(rows: Sequence[Row]) -> Iterator[Line]:
    header, wilds = None, None
    last_numbers: dict[int | None, int] = {}
    for row in rows:
        if _is_header(row):
            header = [plain(cell.replace("_", " ")) for cell in row.cells]
        elif (count := _wilds_of_heading(row)) is not None:
            wilds = count
        elif not _is_note(row):
            entry = _entry(row, header)
            wilds = _wilds_of_cell(row, entry.wilds) if entry.wilds else wilds
            if re.fullmatch("[0-9]{1,4}", entry.number):
                if int(entry.number) <= last_numbers.get(wilds, -1):
                    raise row.refusal(
                        f"The number {entry.number} follows {last_numbers[wilds]}, so the order "
                        "is in doubt; number the lines from top to bottom, or remove the numbers. "
                        "A column that counts wild cards needs the header wild_cards,hold."
                    )
                last_numbers[wilds] = int(entry.number)
            yield Line(wilds, _known(row, entry.words), _place(row))


def _entry(row: Row, header: list[str] | None) -> _Entry:
    def cell(*headings: str) -> str:
        columns = [at for at, heading in enumerate(header or ()) if heading in headings]
        return row.cell(columns[0]) if columns else ""

    if header and len(header) > 1:
        _require_one_cell(row, header.index("hold"))
        return _Entry(cell("hold"), cell(*_WILD_HEADINGS), cell(*_NUMBER_HEADINGS))
    found = _NUMBERED.fullmatch(row.text)
    assert found
    return _Entry(found[2], number=found[1] or "")


def _require_one_cell(row: Row, column: int) -> None:
    """In CSV, a comma typed before a condition or a second hold would cut that off."""
    words, rest = row.cell(column), row.cell(column + 1)
    if _is_hold(words) and _is_hold(rest):
        raise row.refusal(
            f"{quoted(rest)} is in the cell after {quoted(words)}. If it is another hold, give it "
            "a row of its own; if it is a note, start it with #."
        )
    if words and _CONDITION.match(plain(rest)):
        raise row.refusal(
            f"{quoted(rest)} is in the cell after {quoted(words)}. If it is part of the hold, "
            "remove the comma or tab between them; if it is a note, start it with #."
        )


def _known(row: Row, words: str) -> str:
    if not words:
        raise row.refusal("The column headed hold is blank here; write a hold, or delete the row.")
    # Punctuation is otherwise ignored, which would make "straight, flush" a straight flush.
    if sum(map(_is_hold, _BETWEEN_HOLDS.split(words[:_LONGEST_LINE]))) > 1:
        raise row.refusal(
            f"{quoted(words)} names several holds; give each a line of its own, the best first."
        )
    if _is_hold(words):
        return words
    usual = ["discard everything", "wild cards only", *vocabulary.phrases(0), "wild royal flush"]
    by_plain_words = {plain(each): each for each in usual}
    (nearest,) = get_close_matches(plain(words[:_LONGEST_LINE]), by_plain_words, n=1, cutoff=0)
    raise row.refusal(
        f"Unknown hold {quoted(words)}; the nearest known one is {quoted(by_plain_words[nearest])}."
        " If this is a note, start the line with #."
    )


def _wilds_of_heading(row: Row) -> int | None:
    found = _HEADING.fullmatch(plain(row.text))
    return _count(next(filter(None, found.groups()))) if found else None


def _wilds_of_cell(row: Row, cell: str) -> int:
    if found := _WILDS_CELL.fullmatch(plain(cell)):
        return _count(found[1])
    raise row.refusal(f"The number of wild cards is {quoted(cell)}; write one from 0 to 5.")


def _count(word: str) -> int:
    return int(word) if word.isdecimal() else 0


def _is_hold(words: str) -> bool:
    return len(words) <= _LONGEST_LINE and read_phrase(words) is not None


def _is_header(row: Row) -> bool:
    return "hold" in map(plain, row.cells)


def _is_note(row: Row) -> bool:
    return row.text.startswith("#") and not _SPREADSHEET_ERROR.match(row.text)


def _place(row: Row) -> str:
    return f"{row.source}, {row.place}"
