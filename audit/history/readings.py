"""How a whole file is read: settled once, from the options, the headings and the first rows.

What the first rows were paid never settles anything, or a fault could choose its own excuse. If
their pays fit another reading far better, the user is asked.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from audit.files.grid import Line
from audit.files.headings import bare, is_minor
from audit.files.question import UnclearFileError, listed
from audit.files.units import CRYPTO, unit_of
from audit.history.columns import COMMON_ROLES, WIN_ROLES, Columns
from audit.history.contract import RoundReader, Setup
from audit.history.judge import Judge
from audit.history.money import MOST_DECIMALS, Money, amounts_in, decimal_mark, shown, value_of
from audit.history.pays import IN_COINS
from audit.history.problems import PAY_IN_DOUBT, RowError, WrongRoundError
from audit.history.request import HistoryRequest, WinIs, option_name
from audit.history.row import HistoryRow
from audit.history.source import Damaged
from engine.catalog.game import Game
from engine.errors import InputError
from engine.schema import quoted

_WINS = {
    "with-stake": "all that was paid, with any stake returned",
    "without-stake": "what the winning bets won, without their stakes",
    "net": "the player's net result, which is negative for a loss",
    "net-or-zero": "the player's net result, or 0 for a loss",
}
_DERIVED = {
    "profit": "the player's net result",
    "ggr": "what the house kept",
    "multiplier": "the pay as a multiple of the whole stake",
}


def settle(
    kind: type[RoundReader],
    game: Game,
    request: HistoryRequest,
    columns: Columns,
    sample: Sequence[Line],
) -> tuple[Judge, list[str]]:
    """Return the judge of the file's rows, and sentences that say how it reads them."""
    if not any(role in columns for role in WIN_ROLES):
        raise columns.missing("the amount won", *WIN_ROLES)
    lines = [line for line in sample if not isinstance(line[1], Damaged)]
    judge, rows = _judge(kind, game, request, columns, lines)
    if wrong := _wrong_lines(judge, rows):
        others = []
        for options in _other_readings(judge.reader, rows):
            if all(getattr(request, key) is None for key in options):
                with suppress(InputError):  # or the file cannot be meant so
                    other = _judge(kind, game, request.but(**options), columns, lines)
                    others.append((_mended(wrong, *other), options))
        _ask_if_better(len(rows), len(wrong), others)
    _check_ids(judge.reader, rows, request)
    return judge, [*_money_readings(judge.reader), *judge.reader.readings, *_name_readings(judge)]


def _judge(
    kind: type[RoundReader],
    game: Game,
    request: HistoryRequest,
    columns: Columns,
    lines: Sequence[Line],
) -> tuple[Judge, list[HistoryRow]]:
    money = _money(kind, game, request, columns, lines)
    rows = [HistoryRow(number, cells, columns, money) for number, cells in lines]
    if request.win_is is None and _shows_losses(rows):
        request = request.but(win_is="net")
    reader = kind(Setup(game, request, columns, money), rows)
    reader.link(rows)
    _check_units(reader)
    return Judge.of(reader, _game_names(game, request, rows)), rows


def _money(
    kind: type[RoundReader],
    game: Game,
    request: HistoryRequest,
    columns: Columns,
    lines: Sequence[Line],
) -> Money:
    roles = [each.name for each in (*kind.roles, *COMMON_ROLES) if each.is_money]
    cells = {
        role: {row[at] for _, row in lines for at in columns.by_role[role] if at < len(row)}
        for role in roles
        if role in columns
    }
    mark = request.decimal_mark or decimal_mark(cell for each in cells.values() for cell in each)
    units = {role: unit_of(columns.words(role)) for role in cells}
    minor = {role for role in cells if is_minor(columns.heading(role))}
    if request.units:
        minor = set(cells) if request.units == "minor" else set()
        units = {role: unit._replace(power=0) for role, unit in units.items()}
    currencies = [unit.currency for unit in units.values() if unit.currency not in ("", *IN_COINS)]
    if len(set(currencies)) > 1:
        raise InputError(
            f"The headings name several currencies ({listed(currencies)}). Ask the supplier for an "
            "export with stakes and wins in one currency."
        )
    table = game.table
    stated = table.currency if "currency" in table.model_fields_set else ""
    in_stake = units["stake"].currency if "stake" in units else ""
    currency = next(iter(currencies), in_stake or stated)
    money = Money(
        mark, 0, kind.divisor(game, request), units, frozenset(minor), currency, table.currency
    )

    rows = [HistoryRow(number, row, columns, money) for number, row in lines]
    decimals = {money.decimals_of(row.currency) for row in rows} | {money.decimals_of(currency)}
    if "currency" in columns and not CRYPTO.isdisjoint(row.currency for row in rows):
        decimals.add(MOST_DECIMALS)
    values = {
        role: [
            value for cell in each for text in amounts_in(cell) if (value := value_of(text, mark))
        ]
        for role, each in cells.items()
        if role not in WIN_ROLES
    }
    for role, each in values.items():
        shift = max(decimals) if role in minor else -units[role].power
        decimals |= {len(shown(value, 0).partition(".")[2]) + shift for value in each}
    stakes = values.get("stake", [])
    are_debits = bool(stakes) and max(stakes) < 0
    most = min(max(decimals), MOST_DECIMALS)
    return replace(money, decimals=most, are_stakes_debits=are_debits)


def _check_units(reader: RoundReader) -> None:
    """Refuse a stake and a win of which only one is in coins, unless the coin's value is known."""
    columns, units = reader.setup.columns, reader.setup.money.units
    for role in ("win", "profit", "ggr"):
        if role not in units or "stake" not in units or reader.converts_coins:
            continue
        if (units[role].currency in IN_COINS) != (units["stake"].currency in IN_COINS):
            raise InputError(
                f"Only one of {quoted(columns.heading('stake'))} and "
                f"{quoted(columns.heading(role))} is in coins. Ask the supplier for an export with "
                "both in one unit."
            )


def _shows_losses(rows: Sequence[HistoryRow]) -> bool:
    """Return whether the win is negative so often that it must be a net result."""
    negative = sum(
        row.text("win").startswith(("-", "(", "\N{MINUS SIGN}"))
        for row in rows
        if any(map(str.isdigit, row.text("win")))
    )
    return 5 * negative > len(rows)


def _game_names(game: Game, request: HistoryRequest, rows: Sequence[HistoryRow]) -> frozenset[str]:
    wanted = [request.game_name] if request.game_name else [game.id, game.name]
    known = frozenset(map(bare, wanted))
    found = list(Counter(filter(None, (row.text("game") for row in rows))))
    if not found or not known.isdisjoint(map(bare, found)):
        return known
    if len(found) == 1 and not request.game_name:
        return known | {bare(found[0])}
    raise UnclearFileError(
        f"{quoted(rows[0].columns.heading('game'))} holds {listed(found)}, but not this game's "
        "name. Say what the file calls the game with --game-name NAME, or check every row with "
        "--column game=none."
    )


def _wrong_lines(judge: Judge, rows: Sequence[HistoryRow]) -> set[int]:
    return {row.line for row in rows if _is_right(judge, row) is False}


def _is_right(judge: Judge, row: HistoryRow) -> bool | None:
    try:
        replayed, payment = judge.judge(row)
        return not (payment.wrong or replayed.misstated)
    except RowError as problem:
        is_wrong = isinstance(problem, WrongRoundError) or problem.cause == PAY_IN_DOUBT
        return False if is_wrong else None


def _other_readings(
    reader: RoundReader, rows: Sequence[HistoryRow]
) -> Iterator[Mapping[str, object]]:
    setup = reader.setup
    if "win" in setup.columns:
        yield from ({"win_is": meaning} for meaning in get_args(WinIs))
    is_whole = all(
        row.text(role).lstrip("-").isdecimal()
        for row in rows
        for role in ("stake", "win")
        if row.text(role)
    )
    if is_whole and not any(unit.power or unit.currency for unit in setup.money.units.values()):
        yield {"units": "minor"}
    yield from reader.other_readings()


def _mended(wrong: set[int], other: Judge, rows: Sequence[HistoryRow]) -> int:
    """Return how many wrong rows another reading mends, or 0 if it spoils more than a few."""
    mended = sum(bool(_is_right(other, row)) for row in rows if row.line in wrong)
    is_worth_it = 2 * mended > len(wrong)
    return mended if is_worth_it and 10 * len(_wrong_lines(other, rows) - wrong) <= mended else 0


def _ask_if_better(
    count: int, wrong: int, others: Sequence[tuple[int, Mapping[str, object]]]
) -> None:
    """Raise UnclearFileError if other options would make most of the wrong rows right."""
    mended, options = max(others, key=lambda each: each[0], default=(0, {}))
    if not mended:
        return
    given = {option_name(key): (str(value),) for key, value in options.items()}
    words = " ".join(f"{name} {value}" for name, (value,) in given.items())
    raise UnclearFileError(
        f"As the file was read, {wrong:,} of the first {count:,} rows would be wrong. With "
        f"{words}, {mended:,} of those would be right. Either the file is meant to be read in that "
        "way, or the game has a fault. Ask the supplier which, and then give "
        f"{' and '.join(given)} with the right value, even if that is the default.",
        given,
    )


def _check_ids(reader: RoundReader, rows: Sequence[HistoryRow], request: HistoryRequest) -> None:
    """Refuse an ID that most rows share with other rounds, such as a count within each session."""
    if "id" in request.column:
        return
    plays = {
        (row.text("id"), tuple(map(row.text, reader.part_roles)), row.content)
        for row in rows
        if row.text("id") and not row.is_sequel
    }
    if len(plays) >= 10 and 3 * len({play[:2] for play in plays}) <= 2 * len(plays):
        heading = rows[0].columns.heading("id")
        raise UnclearFileError(
            f"Many different rows have the same {quoted(heading)}. If a round has a row for each "
            "seat or hand, name the column that numbers them with --column part=HEADING. If it "
            "takes two columns to tell rounds apart, name both, as in --column id=Session,Round. "
            f"To report every repeated ID as a fault, give --column id={quoted(heading)}."
        )


def _money_readings(reader: RoundReader) -> Iterator[str]:
    setup = reader.setup
    columns, money = setup.columns, setup.money
    if "win" in columns:
        yield (
            f"{quoted(columns.heading('win'))} is taken to hold "
            f"{_WINS[setup.request.win_is or 'with-stake']}."
        )
    for role, meaning in _DERIVED.items():
        if role in columns:
            yield f"{quoted(columns.heading(role))} is taken to hold {meaning}."
    if money.minor_roles or any(unit.power < 0 for unit in money.units.values()):
        yield (
            "The file's amounts in minor units (such as cents) are shown here in major units (such "
            "as euros)."
        )
    if money.are_stakes_debits:
        yield "Stakes are written as debits, with a minus sign."
    table = setup.game.table
    if table.limits or not table.model_fields_set.isdisjoint(("min_bet", "max_bet")):
        yield (
            f"Stakes in {table.currency} were checked against the table limits that the game file "
            "states."
        )
    else:
        yield "The game file states no table limits, so the stakes were not checked against any."


def _name_readings(judge: Judge) -> Iterator[str]:
    game = judge.reader.game
    for name in judge.game_names - {bare(game.id), bare(game.name)}:
        yield f"Rows of the game {quoted(name)} were taken to be {game.id}."
