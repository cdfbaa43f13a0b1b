"""Which row holds the headings, and which column holds what."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from audit.files.rows import Row
from audit.monitor.operator_export import headings
from audit.monitor.operator_export.amounts import is_amount
from audit.monitor.operator_export.headings import (
    FLAGS,
    SECOND_BEST,
    USUAL,
    bare,
    name_of,
    words_of,
)
from audit.monitor.operator_export.model import ROLES, Hints
from audit.monitor.operator_export.remarks import is_total_label
from audit.monitor.operator_export.units import Unit, unit_of
from engine.errors import InputError
from engine.schema import quoted

NO_COLUMN = "none"
_MOST_LISTED = 12
_MOST_HEADING_CHARACTERS = 80
_MEANINGS = {"stake": "the amount staked", "win": "the amount paid to players"}


@dataclass(frozen=True)
class ExportLayout:
    """The top of an export, and the role of each column that is read."""

    titles: Sequence[Row]
    header: Row
    sample: Sequence[Row]  # the first rows below it
    columns: Mapping[str, int]  # by role
    flags: Mapping[int, bool]  # columns of yes and no, with the answer of a row that counts

    def heading(self, role: str) -> str:
        return self.header.cells[self.columns[role]]

    def unit(self, role: str) -> Unit:
        return unit_of(words_of(self.heading(role)))


def merit(cells: Sequence[str], hints: Hints) -> int:
    """How much like headings these cells are."""
    cells = [cell for cell in cells if len(cell) <= _MOST_HEADING_CHARACTERS]
    found = sum(bool(_candidates(cells, role, hints)) for role in _MEANINGS)
    return 2 * found + (not any(map(is_amount, cells))) if found else 0


def find_layout(name: str, rows: Sequence[Row], hints: Hints) -> ExportLayout:
    """The layout that an export's first rows show."""
    if unknown := sorted(hints.columns.keys() - set(ROLES)):
        raise InputError(f"--column has no role {quoted(unknown[0])}; use {', '.join(ROLES)}.")
    if not rows:
        raise InputError(f"{name} is empty; check the path.")
    header = max(rows, key=lambda row: (merit(row.cells, hints), _count_words(row)))
    if not merit(header.cells, hints) and any(map(is_amount, header.cells)):
        raise rows[0].refusal(
            "The table has no headings; add a first row such as stake,win or "
            "date,rounds,turnover,win."
        )
    columns: dict[str, int] = {}
    for role in ROLES:
        if (column := _column(header, role, hints)) is None:
            continue
        if column in columns.values():
            raise header.refusal(f"{quoted(header.cells[column])} has two roles; check --column.")
        columns[role] = column
    flags = {
        column: FLAGS[name_of(cell)]
        for column, cell in enumerate(header.cells)
        if name_of(cell) in FLAGS
    }
    columns = {role: column for role, column in columns.items() if column not in flags}
    needed = [*_MEANINGS, *["date"] * hints.needs_dates]
    if missing := [role for role in needed if role not in columns]:
        raise _missing(header, missing)
    at = rows.index(header)
    layout = ExportLayout(rows[:at], header, rows[at + 1 :], columns, flags)
    _check_titles(layout)
    _check_win(layout, hints)
    _check_units(layout)
    return layout


def refuse_unread_games(
    columns: Sequence[Sequence[str]], layout: ExportLayout, hints: Hints
) -> None:
    """Refuses a game column under an unknown heading. Pooled with others, a game could pass."""
    if "game" in layout.columns or "game" in hints.columns:
        return
    wanted = {bare(name) for name in hints.game_names} - {""}
    for at, cells in enumerate(columns):
        if at in layout.columns.values():
            continue
        # Two letters rule out most columns, far sooner than each cell can be made bare.
        text = "".join(cells).lower().replace(" ", "")
        may_be_there = not text.isascii() or any(name[:2] in text for name in wanted)
        if may_be_there and not wanted.isdisjoint(map(bare, set(cells))):
            heading = layout.header.cells[at]
            raise layout.header.refusal(
                f"{quoted(heading)} holds this game's name, so it may hold others; pick its rows "
                f"with --column game={shlex.quote(heading)}, or read all with --column game=none."
            )


def listed(texts: Sequence[str]) -> str:
    """The first few texts in quotation marks, for a message."""
    more = f" and {len(texts) - _MOST_LISTED:,} more" if len(texts) > _MOST_LISTED else ""
    return ", ".join(map(quoted, texts[:_MOST_LISTED])) + more


def _count_words(row: Row) -> int:
    return sum(cell[:1].isalpha() for cell in row.cells)


def _candidates(cells: Sequence[str], role: str, hints: Hints) -> list[int]:
    if (wanted := hints.columns.get(role)) is not None:
        if bare(wanted) in ("", NO_COLUMN):
            return []
        exact = [at for at, cell in enumerate(cells) if cell.casefold() == wanted.casefold()]
        return exact or [at for at, cell in enumerate(cells) if bare(cell) == bare(wanted)]
    taken = {heading.casefold() for heading in hints.columns.values()}
    names = {at: name_of(cell) for at, cell in enumerate(cells) if cell.casefold() not in taken}
    second = [at for at, name in names.items() if name in SECOND_BEST.get(role, ())]
    usual = [at for at, name in names.items() if name in USUAL[role]]
    if role in _MEANINGS:
        usual += [at for at in second if headings.says_amount(cells[at])]
    if role == "stake" and {"staked_minor_units", "paid_minor_units"} <= set(cells):
        # In the log's own export, "bet" describes the bet and is no amount.
        usual = [at for at in usual if cells[at] != "bet"]
    if role == "rounds" and any(
        name_of(cells[at]) != "id" for at in _candidates(cells, "id", hints)
    ):
        second = []  # beside a round's ID, they count the bets within it
    return sorted(usual) or second


def _column(header: Row, role: str, hints: Hints) -> int | None:
    found = _candidates(header.cells, role, hints)
    if not found and bare(wanted := hints.columns.get(role, "")) not in ("", NO_COLUMN):
        raise header.refusal(
            f"No column is headed {quoted(wanted)}; with --column {role}=HEADING, "
            f"name one of {listed([*filter(None, header.cells)])}."
        )
    if len(found) > 1 and (role != "date" or hints.needs_dates):
        cells = [header.cells[column] for column in found]
        remedy = f"choose with --column {role}=HEADING" if len({*cells}) > 1 else "rename one"
        raise header.refusal(f"Each of {listed(cells)} could be the {role} column; {remedy}.")
    return found[0] if found else None


def _missing(header: Row, roles: Sequence[str]) -> InputError:
    nets = [cell for cell in header.cells if "win" in roles and headings.is_net(cell)]
    aside = f" ({quoted(nets[0])} is what is left of stakes after wins)" if nets else ""
    meanings = " or for ".join(_MEANINGS.get(role, "the date") for role in roles)
    remedy = "that column, or name it" if len(roles) == 1 else "those columns, or name them"
    options = " ".join(f"--column {role}=HEADING" for role in roles)
    return header.refusal(
        f"None of the headings {listed([*filter(None, header.cells)])} is a usual name for "
        f"{meanings}{aside}; add {remedy} with {options}."
    )


def _check_titles(layout: ExportLayout) -> None:
    for row in layout.titles:
        has_amounts = all(is_amount(row.cell(layout.columns[role])) for role in _MEANINGS)
        if has_amounts and not any(map(is_total_label, row.cells)):
            raise row.refusal(
                f"This looks like data, but the headings are on {layout.header.place}; "
                "move them to the top, or remove this."
            )


def _check_win(layout: ExportLayout, hints: Hints) -> None:
    win, stake = layout.heading("win"), layout.heading("stake")
    if headings.is_net(win):
        raise layout.header.refusal(
            f"{quoted(win)} names a net result, not the amount paid to players with their stakes; "
            "export that amount, or rename the column if it does hold it."
        )
    is_floor_report = name_of(stake) in headings.OF_A_CASINO_FLOOR and "rounds" in layout.columns
    if is_floor_report and name_of(win) == "win" and "win" not in hints.columns:
        raise layout.header.refusal(
            f"Beside {quoted(stake)}, {quoted(win)} often means what the house kept; "
            f"if it is the amount paid to players, say so with --column win={quoted(win)}."
        )


def _check_units(layout: ExportLayout) -> None:
    stake, win = layout.unit("stake"), layout.unit("win")
    currencies = {stake.currency, win.currency}
    is_unstated = stake != win and Unit() in (stake, win)
    is_scaled = stake.power or win.power or any(map(str.islower, currencies))  # such as "coins"
    if len(currencies - {""}) > 1 or (is_unstated and is_scaled):
        raise layout.header.refusal(
            f"{quoted(layout.heading('stake'))} and {quoted(layout.heading('win'))} are not in "
            "the same unit, or only one says; put both in one unit, and say so in both headings."
        )
    if "rounds" in layout.columns and layout.unit("rounds").power:
        raise layout.header.refusal(
            f"{quoted(layout.heading('rounds'))} is not an exact count; export whole rounds."
        )
