"""A prize table or a lookup table as a wheel, with an account of how it was read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path

from audit.files.bulk import open_bulk
from audit.files.delimited import delimited_cells
from audit.files.question import UnclearFileError
from audit.files.rows import Row, tidy_cells
from audit.files.tables import SMALL_TABLE_BYTES, SMALL_TABLE_COLUMNS, sheet_names
from audit.files.text import read_lines
from audit.files.workbook import has_no_sheets, workbook_rows
from audit.game_import.account import Account
from audit.game_import.game_file import finish_game, toml_list
from audit.game_import.view import ImportedGame
from audit.game_import.wheel import columns, lookup
from audit.game_import.wheel.prize_table import read_prize_table
from audit.game_import.wheel.prizes import Prize, Prizes, WheelChoices, rtp_of
from audit.game_import.wheel.view import wheel_json, wheel_sections
from engine.canonical import MAX_INTEGER
from engine.errors import InputError
from engine.games.pays import MAX_PAY
from engine.games.wheel.rules import MAX_WEIGHT
from engine.schema import quoted
from engine.text import Decoder

MAX_TABLE_ROWS = 50_000
_HEAD_ROWS = 100
_MOST_DENOMINATOR = 999_999
_LOOKUP_NAME = re.compile(r"look_?up_?table", re.IGNORECASE)
_USUAL_RTPS = Fraction(1, 2), Fraction(11, 10)

_Cells = Iterator[tuple[int, Sequence[str]]]


def import_wheel(path: Path, choices: WheelChoices) -> ImportedGame:
    """The wheel whose table is at `path`."""
    account, decoder = Account(), Decoder(choices.encoding)
    with _opened(path, choices.sheet, decoder) as (head, rest):
        if not head:
            raise InputError(f"{path} has no rows to read as prizes.")
        if choices.lookup or (not choices.column and _starts_as_lookup(head)):
            if choices.column or choices.tickets or choices.rest_lose:
                raise InputError("A lookup table takes no --column, --tickets or --rest-lose.")
            rows = chain(((row.number, row.cells) for row in head), rest)
            table = lookup.read_lookup(head[0], rows, choices, account)
        else:
            table = read_prize_table(_whole_table(head, rest), choices, account)
    if not table.prizes:
        raise InputError(f"{head[0].source} has no prize with a weight above 0.")
    if table.format == lookup.FORMAT and not choices.lookup:
        _require_signs_of_lookup(path, table)
    if table.zero_weight_rows:
        account.assumptions.append(
            f"Rows with a weight of 0 are never drawn, and are left out: "
            f"{table.zero_weight_rows:,} of the {table.rows:,}."
        )
    if choices.sheet:
        others = [each for each in sheet_names(path) if each.casefold() != choices.sheet.casefold()]
        account.skipped += [f"{path}, sheet {quoted(each)}" for each in others]
    account.warnings[:0] = decoder.notes
    text = _toml(table.prizes, head[0].source)
    game, text = finish_game(path, choices.game_id, choices.name, "wheel", text, account)
    account.warnings += game.rules.warnings()
    return ImportedGame(game, text, path, account, wheel_sections(table), wheel_json(table))


def first_rows(path: Path, sheet: str | None, decoder: Decoder) -> list[Row]:
    """Enough of a table of any length to tell what kind it is."""
    with _opened(path, sheet, decoder) as (head, _rest):
        return head


def is_wheel(head: Sequence[Row]) -> bool:
    """Whether a table's first rows are those of a prize table, or may be a lookup table's."""
    return _starts_as_lookup(head) or any(
        columns.is_header(row) or columns.has_running_totals(row) for row in head
    )


@contextmanager
def _opened(path: Path, sheet: str | None, decoder: Decoder) -> Iterator[tuple[list[Row], _Cells]]:
    """The first rows that hold anything; and the number and untidied cells of each later one."""
    with open_bulk(str(path), lambda _bytes: None) as file, decoder:
        if file.is_workbook:
            rows = workbook_rows(file.stream, file.name, SMALL_TABLE_BYTES, sheet)
            filled = (row for row in rows if any(row.cells))
            yield [*islice(filled, _HEAD_ROWS)], ((row.number, row.cells) for row in filled)
        elif sheet is None:
            cells = delimited_cells(read_lines(file.stream, file.name, decoder), file.name)
            first = (Row(file.name, "line", at, tidy_cells(each)) for at, each in cells)
            yield [*islice((row for row in first if any(row.cells)), _HEAD_ROWS)], cells
        else:
            raise has_no_sheets(path)


def _starts_as_lookup(head: Sequence[Row]) -> bool:
    """Whether there are no headings, and the name or some row is that of a lookup table."""
    filled = [[*filter(None, row.cells)] for row in head]
    first = next((cells for cells in filled if len(cells) > 1), [])  # below any titles
    is_named = bool(head and _LOOKUP_NAME.search(head[0].source))
    has_headings = sum(cell[0].isdecimal() for cell in first) < 2
    return not has_headings and (is_named or any(map(lookup.is_lookup_row, filled)))


def _require_signs_of_lookup(path: Path, table: Prizes) -> None:
    """Three columns of integers might be something else, such as a number, a pay and a weight."""
    if not (
        _LOOKUP_NAME.match(path.name) or _USUAL_RTPS[0] <= rtp_of(table.prizes) <= _USUAL_RTPS[1]
    ):
        raise UnclearFileError(
            f"{path} has three columns of integers and no headings. If each row is an ID, a weight "
            "and a payout in hundredths of the bet, as in Stake Engine's lookup tables, give "
            "--lookup. Otherwise name the columns, as in --column weight=2 --column pay=3."
        )


def _whole_table(head: list[Row], rest: _Cells) -> list[Row]:
    rows, characters = [*head], 0
    for number, cells in rest:
        row = head[0]._replace(number=number, cells=tidy_cells(cells))
        characters += sum(map(len, cells))
        is_too_wide = any(row.cells[SMALL_TABLE_COLUMNS:])
        if len(rows) == MAX_TABLE_ROWS or characters > SMALL_TABLE_BYTES or is_too_wide:
            raise row.refusal(
                f"This file is larger than a prize table's limit of {MAX_TABLE_ROWS:,} rows, "
                f"{SMALL_TABLE_COLUMNS} columns and {SMALL_TABLE_BYTES:,} characters. If its rows "
                "are an ID, a weight and a payout in hundredths of the bet, give --lookup."
            )
        if any(row.cells):
            rows.append(row._replace(cells=row.cells[:SMALL_TABLE_COLUMNS]))
    return rows


def _toml(prizes: Sequence[Prize], source: str) -> str:
    for weight, pay in prizes:
        is_too_long = pay.numerator >= MAX_PAY + (pay.denominator == 1)
        if is_too_long or pay.denominator > _MOST_DENOMINATOR or weight > MAX_WEIGHT:
            raise InputError(
                f"{source}: A game file cannot hold a pay of {pay} bets with a weight of {weight}. "
                "A pay may be a fraction with up to 9 digits in its numerator and 6 in its "
                "denominator, and a weight may have up to 30 digits."
            )
    weights = [str(each) if each <= MAX_INTEGER else f'"{each}"' for each, _ in prizes]
    pays = [str(pay) if pay.denominator == 1 else f'"{pay}"' for _, pay in prizes]
    return f"[prizes]\nweights = {toml_list(weights)}\npays = {toml_list(pays)}\n"
