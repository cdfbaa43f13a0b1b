"""Which row holds the headings, and which column holds what."""

import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from audit.files import headings
from audit.files.amounts import is_amount, read_amount
from audit.files.headings import (
    DERIVED,
    FLAGS,
    SECOND_BEST,
    USUAL,
    bare,
    columns_named,
    name_of,
    words_of,
)
from audit.files.question import Options, UnclearFileError, listed
from audit.files.rows import Row
from audit.files.units import Unit, unit_of
from audit.monitor.operator_export.model import ROLES, WIN_ROLES, Hints
from audit.monitor.operator_export.remarks import is_total_label
from engine.errors import InputError
from engine.schema import quoted

NO_COLUMN = "none"
_MOST_HEADING_CHARACTERS = 80
_MEANINGS = {"stake": "the amount staked", "win": "the amount paid to players"}
_DERIVING = (
    "The win can be worked out from another column: use --column ggr=HEADING for what the house "
    "kept (gross gaming revenue), profit=HEADING for the player's net result, or "
    "multiplier=HEADING for the win as a multiple of the stake."
)


@dataclass(frozen=True)
class ExportLayout:
    """The top of an export, and the role of each column that is read."""

    titles: Sequence[Row]
    header: Row
    sample: Sequence[Row]  # the first rows below it
    columns: Mapping[str, int]  # by role; "win" is the column that the win comes from
    win_from: str  # which of WIN_ROLES that column holds
    cross_checks: Mapping[int, str]  # columns that must agree with the win, and what each holds
    flags: Mapping[int, bool]  # columns of yes and no, with the answer of a row that counts
    ignored: Collection[int]  # by the user

    def heading(self, role: str) -> str:
        return self.header.cells[self.columns[role]]

    def unit(self, role: str) -> Unit:
        is_ratio = role == "win" and self.win_from == "multiplier"
        return Unit() if is_ratio else unit_of(words_of(self.heading(role)))

    @property
    def unread(self) -> list[int]:
        """The columns that hold anything, and have no part in the reading."""
        filled = {at for row in (self.header, *self.sample) for at, c in enumerate(row.cells) if c}
        return sorted(filled - {*self.columns.values(), *self.flags, *self.cross_checks})

    def reference(self, column: int) -> str:
        """What an option calls the column."""
        return _reference(self.header, column)

    def question(self, sentence: str, options: Options | None = None) -> UnclearFileError:
        """A refusal of the headings, with the options that would most likely settle it."""
        return _question(self.header, sentence, options)


def column_option(role: str, header: Row, column: int) -> str:
    """The value of --column that gives a column a role."""
    return f"{role}={_reference(header, column)}"


def _reference(header: Row, column: int) -> str:
    heading = header.cell(column)
    is_clear = bare(heading) != NO_COLUMN and columns_named(header.cells, heading) == [column]
    return heading if heading and is_clear else str(column + 1)


def _question(row: Row, sentence: str, options: Options | None = None) -> UnclearFileError:
    return UnclearFileError(str(row.refusal(sentence)), options)


def merit(cells: Sequence[str], hints: Hints) -> int:
    """How much like headings these cells are."""
    cells = [cell if len(cell) <= _MOST_HEADING_CHARACTERS else "" for cell in cells]
    found = sum(bool(_candidates(cells, role, hints)) for role in ("stake", _win_role(hints)))
    return 2 * found + (not any(map(is_amount, cells))) if found else 0


def find_layout(name: str, rows: Sequence[Row], hints: Hints) -> ExportLayout:
    """The layout that an export's first rows show."""
    if unknown := sorted(hints.columns.keys() - set(ROLES)):
        raise InputError(
            f"--column does not know the role {quoted(unknown[0])}. Use one of {', '.join(ROLES)}."
        )
    if not rows:
        raise InputError(f"{name} is empty; check the path.")
    titles, header, sample = _split_at_headings(rows, hints)
    ignored = {
        at for wanted in hints.ignored for at in _required(header, wanted, "--ignore-column")
    }
    win_from = _win_role(hints)
    columns: dict[str, int] = {}
    for role in (role for role in ROLES if role not in WIN_ROLES or role == "win"):
        if (column := _column(header, win_from if role == "win" else role, hints)) is None:
            continue
        if column in columns.values():
            raise header.refusal(
                f"The column {quoted(header.cells[column])} has been given two roles. Check "
                "--column."
            )
        columns[role] = column
    flags = {
        column: FLAGS[name_of(cell)]
        for column, cell in enumerate(header.cells)
        if name_of(cell) in FLAGS and column not in ignored
    }
    columns = {role: column for role, column in columns.items() if column not in flags}
    cross_checks = {
        at: kind
        for at, kind in _cross_checks(header, hints).items()
        if at not in {*ignored, *columns.values()}
    }
    layout = ExportLayout(titles, header, sample, columns, win_from, cross_checks, flags, ignored)
    needed = [*_MEANINGS, *["date"] * hints.needs_dates]
    if missing := [role for role in needed if role not in columns]:
        raise _missing(layout, missing)
    _check_titles(layout)
    _check_own_sums(layout, hints)
    _check_win(layout, hints)
    _check_units(layout)
    return layout


def _split_at_headings(
    rows: Sequence[Row], hints: Hints
) -> tuple[Sequence[Row], Row, Sequence[Row]]:
    """The titles, the headings and the data. A table with no headings is given some."""
    numbers = [hints.columns.get(role, "") for role in ("stake", _win_role(hints))]
    if all(each.isdecimal() and is_amount(rows[0].cell(int(each) - 1)) for each in numbers):
        names = tuple(f"column {at}" for at in range(1, len(rows[0].cells) + 1))
        return [], rows[0]._replace(cells=names), rows
    header = max(rows, key=lambda row: (merit(row.cells, hints), _count_words(row)))
    if not merit(header.cells, hints) and any(map(is_amount, header.cells)):
        raise rows[0].refusal(
            "The table has no headings. Name its columns by number, as in --column stake=1 "
            "--column win=2."
        )
    at = rows.index(header)
    return rows[:at], header, rows[at + 1 :]


def _win_role(hints: Hints) -> str:
    """Which of WIN_ROLES the win is to come from."""
    named = (role for role in WIN_ROLES if bare(hints.columns.get(role, NO_COLUMN)) != NO_COLUMN)
    return next(named, "win")


def _cross_checks(header: Row, hints: Hints) -> dict[int, str]:
    """The columns that tell the win, each with the role or the kind of DERIVED that it holds."""
    kinds = {"win": USUAL["win"], **DERIVED}
    found = {
        at: kind
        for at, cell in enumerate(header.cells)
        for kind, names in kinds.items()
        if name_of(cell) in names and (kind != "win" or _win_role(hints) != "win")
    }
    for role in filter(hints.columns.__contains__, WIN_ROLES):
        if (at := _column(header, role, hints)) is not None:
            found[at] = role
    return found


def refuse_unread_games(
    columns: Sequence[Sequence[str]], layout: ExportLayout, hints: Hints
) -> None:
    """Refuses a game column under an unknown heading. Pooled with others, a game could pass."""
    if "game" in layout.columns or "game" in hints.columns:
        return
    wanted = {bare(name) for name in hints.game_names} - {""}
    for at, cells in enumerate(columns):
        if at in layout.columns.values() or at in layout.ignored:
            continue
        # Two letters rule out most columns, far sooner than each cell can be made bare.
        text = "".join(cells).lower().replace(" ", "")
        may_be_there = not text.isascii() or any(name[:2] in text for name in wanted)
        if may_be_there and not wanted.isdisjoint(map(bare, set(cells))):
            heading = layout.header.cells[at]
            raise layout.question(
                f"The column {quoted(heading)} holds this game's name, so the file may hold other "
                f"games too. Read only this game's rows with --column game={shlex.quote(heading)}, "
                "or read every row with --column game=none.",
                {"--column": (column_option("game", layout.header, at),)},
            )


def _count_words(row: Row) -> int:
    return sum(cell[:1].isalpha() for cell in row.cells)


def _all_named(cells: Sequence[str], names: Iterable[str]) -> set[int]:
    return {at for wanted in names for at in columns_named(cells, wanted)}


def _required(header: Row, wanted: str, option: str) -> list[int]:
    if not (found := columns_named(header.cells, wanted)):
        raise header.refusal(
            f"No column is headed {quoted(wanted)}. With {option}, name one of "
            f"{listed([*filter(None, header.cells)])}."
        )
    return found


def _candidates(cells: Sequence[str], role: str, hints: Hints) -> list[int]:
    if (wanted := hints.columns.get(role)) is not None:
        return [] if bare(wanted) == NO_COLUMN else columns_named(cells, wanted)
    taken = _all_named(cells, [*hints.columns.values(), *hints.ignored])
    names = {at: name_of(cell) for at, cell in enumerate(cells) if at not in taken}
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
    if bare(wanted := hints.columns.get(role, NO_COLUMN)) != NO_COLUMN:
        _required(header, wanted, f"--column {role}=HEADING")
    found = _candidates(header.cells, role, hints)
    if len(found) > 1 and (role != "date" or hints.needs_dates):
        option = column_option(role, header, found[0])
        raise _question(
            header,
            f"Each of {listed([header.cells[at] for at in found])} could be the {role} column. "
            f"Choose one with --column {role}=HEADING, or by its number. For the first of them, "
            f"give {option}.",
            {"--column": (option,)},
        )
    return found[0] if found else None


def _missing(layout: ExportLayout, roles: Sequence[str]) -> InputError:
    header = layout.header
    nets = [cell for cell in header.cells if "win" in roles and headings.is_net(cell)]
    aside = f" ({quoted(nets[0])} is the stakes minus the wins)" if nets else ""
    meanings = " or for ".join(_MEANINGS.get(role, "the date") for role in roles)
    wanted = " ".join(f"--column {role}=HEADING" for role in roles)
    deriving = f" {_DERIVING}" * ("win" in roles)
    guesses = tuple(_guessed_columns(layout, roles))
    return layout.question(
        f"None of the headings {listed([*filter(None, header.cells)])} is a usual name for "
        f"{meanings}{aside}. Say which column it is with {wanted}.{deriving}",
        {"--column": guesses} if guesses else None,
    )


def _guessed_columns(layout: ExportLayout, roles: Sequence[str]) -> Iterator[str]:
    """Values of --column to suggest, where a missing amount has just one likely column."""
    header, missing = layout.header, [role for role in roles if role in _MEANINGS]
    amounts = [
        at
        for at in layout.unread
        if 2 * sum(is_amount(row.cell(at)) for row in layout.sample) > len(layout.sample)
        and not headings.is_figure(header.cell(at))
        and not headings.is_average_or_running(header.cell(at))
    ]
    if len(amounts) == len(missing):
        yield from (
            column_option(role, header, at) for role, at in zip(missing, amounts, strict=True)
        )
        return
    has_source = any(kind not in headings.RATIOS for kind in layout.cross_checks.values())
    if missing == ["stake", "win"] and len(amounts) == 1 and has_source:
        yield column_option("stake", header, amounts[0])
    elif missing == ["win"]:
        sources = [(_source_role(layout, at), at) for at in layout.cross_checks]
        yield from [column_option(role, header, at) for role, at in sources if role][:1]


def _source_role(layout: ExportLayout, column: int) -> str | None:
    """Return the role of a derived column. Lost stakes show whose profit a bare "Profit" is."""
    if (kind := layout.cross_checks[column]) != "result":
        return None if kind in headings.RATIOS else kind
    pairs = [(row.cell(layout.columns["stake"]), row.cell(column)) for row in layout.sample]
    lost = sum(result == f"-{stake}" for stake, result in pairs)
    kept = sum(result == stake for stake, result in pairs)
    return "profit" if lost > kept else "ggr" if kept else None


def _check_titles(layout: ExportLayout) -> None:
    for row in layout.titles:
        has_amounts = all(is_amount(row.cell(layout.columns[role])) for role in _MEANINGS)
        if has_amounts and not any(map(is_total_label, row.cells)):
            raise _question(
                row,
                "This line looks like data, but it is above the headings, which are on "
                f"{layout.header.place}. If it is not play, leave it out with --skip {row.number}.",
                {"--skip": (str(row.number),)},
            )


def _check_own_sums(layout: ExportLayout, hints: Hints) -> None:
    for role, at in layout.columns.items():
        named = layout.win_from if role == "win" else role
        if role not in ("stake", "win", "rounds") or hints.columns.get(named, "").isdecimal():
            continue
        if headings.is_average_or_running(layout.heading(role)):
            raise layout.question(
                f"The heading {quoted(layout.heading(role))} suggests an average or a running "
                "total, but the test needs each row's own sum. Ask the operator for an export with "
                "that. If the column does hold each row's own sum, confirm it by giving the "
                f"column's number: --column {named}={at + 1}."
            )


def _check_win(layout: ExportLayout, hints: Hints) -> None:
    win, stake = layout.heading("win"), layout.heading("stake")
    if layout.win_from != "win" or hints.columns.get("win", "").isdecimal():
        return
    if headings.is_net(win):
        raise layout.question(
            f"The heading {quoted(win)} suggests a net result, but the test needs the amount paid "
            f"to players, including returned stakes. {_DERIVING} If the column does hold the "
            "amount paid, confirm it by giving the column's number: --column "
            f"win={layout.columns['win'] + 1}."
        )
    is_floor_report = name_of(stake) in headings.OF_A_CASINO_FLOOR and "rounds" in layout.columns
    if is_floor_report and name_of(win) == "win" and "win" not in hints.columns:
        stakes, wins = (
            sum(read_amount(row.cell(layout.columns[role]))[0] for row in layout.sample)
            for role in _MEANINGS
        )
        likelier = "win" if 2 * wins > stakes else "ggr"  # the house keeps less than half
        raise layout.question(
            f"Beside a column headed {quoted(stake)}, {quoted(win)} often means what the house "
            f"kept. If it does here, add --column ggr={quoted(win)}. If it is the amount paid to "
            f"players, add --column win={quoted(win)}.",
            {"--column": (column_option(likelier, layout.header, layout.columns["win"]),)},
        )


def _check_units(layout: ExportLayout) -> None:
    stake, win = layout.unit("stake"), layout.unit("win")
    currencies = {stake.currency, win.currency}
    is_unstated = stake != win and Unit() in (stake, win)
    is_scaled = stake.power or win.power or any(map(str.islower, currencies))  # such as "coins"
    is_mixed = len(currencies - {""}) > 1 or (is_unstated and is_scaled)
    if is_mixed and layout.win_from != "multiplier":
        raise layout.header.refusal(
            f"The headings {quoted(layout.heading('stake'))} and {quoted(layout.heading('win'))} "
            "state different units, or only one of them states a unit. Ask the operator for an "
            "export that states one unit for both."
        )
    if "rounds" in layout.columns and layout.unit("rounds").power:
        raise layout.header.refusal(
            f"{quoted(layout.heading('rounds'))} does not hold an exact count. Ask the operator "
            "for an export with the exact number of rounds."
        )
