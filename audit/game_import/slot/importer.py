"""A studio's reel strips, paytable and lines as a slot, with an account of how they were read."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from textwrap import indent

from audit.game_import.account import Account, Questions
from audit.game_import.game_file import ascii_toml, finish_game, toml_list, toml_value
from audit.game_import.slot.choices import SlotChoices
from audit.game_import.slot.features import (
    check_free_spins,
    check_names,
    check_notes,
    check_number_of_lines,
    check_unread_strips,
)
from audit.game_import.slot.lines import Lines, read_lines
from audit.game_import.slot.pays import Entry, Paytable, read_paytable
from audit.game_import.slot.sources import Table, Tables, find_tables
from audit.game_import.slot.strips import Strips, read_strips
from audit.game_import.slot.symbols import Roles, match_entries, names_of, settle_roles
from audit.game_import.slot.view import slot_json, slot_sections
from audit.game_import.view import ImportedGame
from engine.errors import InputError
from engine.games.pays import written
from engine.games.slot.rules import SlotRules
from engine.schema import quoted


def import_slot(path: Path, choices: SlotChoices) -> ImportedGame:
    """The slot whose strips are at `path`."""
    if choices.ways and choices.lines:
        raise InputError("A slot pays by lines or by ways; give only one of --lines and --ways.")
    account = Account()
    tables = find_tables(path, choices, account)
    paytable = read_paytable(tables.pays, _cells_of_strips(tables, choices), choices)
    strips = _strips(tables, paytable, choices, account)
    reels = len(strips["base"])
    symbols = list(dict.fromkeys(s for each in strips.values() for reel in each for s in reel))
    entries = match_entries(tables.pays, paytable.entries, symbols, choices)
    lines = None
    if tables.lines:
        lines = read_lines(tables.lines, reels, choices.rows, choices.lines_from)
    awards = choices.awards(reels)

    questions = Questions(path)
    roles = settle_roles(symbols, entries, choices, questions, account)
    bet = _bet(choices, lines, entries, roles, questions, account)
    pays = _pays(tables.pays, entries, reels, questions)
    if roles.scatter in pays:
        pays[roles.scatter] = _in_bets(pays[roles.scatter], bet, choices, questions, account)
    if not (lines or choices.rows):
        questions.add("Say how many rows the window has, with --rows.")
    check_free_spins(choices, awards, roles, "free" in strips, questions)
    check_notes(tables, choices, [each for each in pays if each not in roles], questions, account)
    if awards and "free" not in strips and choices.free_reels is None:
        check_unread_strips(tables, symbols, reels, questions)
    names = [name for each in roles if each for name in names_of(each, entries.get(each), choices)]
    check_names(path, names, choices, questions, account)
    questions.ask()
    if lines:
        check_number_of_lines(tables, len(lines.lines), account)

    account.assumptions += _rules_assumed(choices, roles, bool(awards), "free" in strips)
    rules = {
        "rows": lines.rows if lines else choices.rows,
        "pays": "lines" if lines else "ways",
        "bet": bet,
        "wild": roles.wild,
        "wild_multiplier": choices.wild_multiplier,
        "scatter": roles.scatter,
    }
    feature = {
        "award": awards,
        "multiplier": choices.free_multiplier or 1,
        "retrigger": choices.retrigger,
    }
    text = _toml(rules, lines, strips, pays, feature if awards else None)
    game, text = finish_game(path, choices.game_id, choices.name, "slot", text, account)
    assert isinstance(game.rules, SlotRules)
    sources = {table.key: table.source for table in tables.each()}
    sections = slot_sections(game.rules, tables.each())
    return ImportedGame(game, text, path, account, sections, slot_json(game.rules, sources))


def _cells_of_strips(tables: Tables, choices: SlotChoices) -> set[str]:
    """Whatever may be a symbol, in small letters, before the strips have been read."""
    rows = tables.reels.rows + (tables.free.rows if tables.free else [])
    cells = {cell.removesuffix(".0") for row in rows for cell in row.cells if cell}
    return set(map(str.casefold, cells | _other_names(choices)))


def _other_names(choices: SlotChoices) -> set[str]:
    return {name for pair in choices.other_names().items() for name in pair}


def _strips(
    tables: Tables, paytable: Paytable, choices: SlotChoices, account: Account
) -> dict[str, Strips]:
    """The strips, under the keys that a game file has for them."""
    named = {choices.wild, choices.scatter, *choices.plain, *choices.unmodelled}
    named |= {label for entry in paytable.entries for label in entry.labels}
    known = {name.casefold() for name in named | _other_names(choices) if name}
    if choices.free_columns and (choices.free_reels or not choices.reel_columns):
        raise InputError("--free-columns needs --reel-columns, and cannot go with --free-reels.")
    stated = [list(each) for each in (choices.reel_columns, choices.free_columns) if each]
    sets = read_strips(tables.reels, known, stated, paytable.longest, choices)
    reels = len(sets[0])
    if tables.free:
        sets += read_strips(tables.free, known, stated, reels, choices)
    if len(sets) > 2:
        raise InputError(
            f"There are {len(sets)} sets of strips, but a slot has one for the base game and at "
            "most one for free spins. Choose with --reel-columns, or give --free-reels none."
        )
    if paytable.longest > reels:
        raise InputError(
            f"{tables.pays.source} has pays for {paytable.longest} symbols, but "
            f"{tables.reels.source} has only {reels} reels. If it has more, list their columns "
            "with --reel-columns."
        )
    names = choices.other_names()
    account.assumptions += [f"{quoted(a)} is the symbol {quoted(b)}." for a, b in names.items()]
    return {
        key: [[names.get(symbol, symbol) for symbol in strip] for strip in strips]
        for key, strips in zip(("base", "free"), sets, strict=False)
    }


def _bet(
    choices: SlotChoices,
    lines: Lines | None,
    entries: Mapping[str, Entry],
    roles: Roles,
    questions: Questions,
    account: Account,
) -> int:
    """The credits that a spin costs."""
    pays = [
        pay for name, each in entries.items() if name != roles.scatter for pay in each.pays.values()
    ]
    if not choices.bet and not (lines and all(pay.denominator == 1 for pay in pays)):
        questions.add(
            "Say what a spin costs, in the units of the paytable, with --bet. If the pays are "
            "multiples of the total bet, that is --bet 1."
        )
    bet = choices.bet or (len(lines.lines) if lines else 1)
    account.assumptions.append(
        f"A spin costs {bet:,} of the credits in which the paytable gives its pays"
        + ("." if choices.bet else ": one for each line.")
    )
    return bet


def _pays(
    table: Table, entries: Mapping[str, Entry], reels: int, questions: Questions
) -> dict[str, list[Fraction]]:
    """The pays for 1, 2, ... of each symbol that has any."""
    pays = {}
    for symbol, entry in entries.items():
        if not any(entry.pays.values()):
            continue
        least = min(count for count, pay in entry.pays.items() if pay)
        missing = [count for count in range(least, reels + 1) if count not in entry.pays]
        if missing and not table.is_kept(entry.row):
            questions.add(
                f"{quoted(symbol)} has a pay for {least}, but none is given for {missing[0]}. If "
                f"that is right, give {table.to_keep(entry.row)}."
            )
        pays[symbol] = [entry.pays.get(count, Fraction(0)) for count in range(1, reels + 1)]
        if pays[symbol] != sorted(pays[symbol]):
            table.account.doubt(
                f"The paytable pays less, or nothing, for more of {quoted(symbol)} than for fewer."
            )
    return pays


def _in_bets(
    pays: list[Fraction], bet: int, choices: SlotChoices, questions: Questions, account: Account
) -> list[Fraction]:
    """The scatter's pays as a game file holds them: in multiples of the total bet."""
    if choices.scatter_pays is None and (bet > 1 or questions.mention("--bet")):
        questions.add(
            "The scatter's pays may be multiples of the total bet, or credits like the other "
            "pays. Say which with --scatter-pays bet or --scatter-pays credits."
        )
    if choices.scatter_pays == "credits":
        account.assumptions.append("The paytable gives the scatter's pays in credits.")
        return [pay / bet for pay in pays]
    account.assumptions.append("The scatter's pays are multiples of the total bet.")
    return pays


def _rules_assumed(
    choices: SlotChoices, roles: Roles, has_free_spins: bool, has_free_strips: bool
) -> list[str]:
    """The rules that came from no table: from an option, or from the lack of one."""
    wild, scatter = "No symbol is wild.", "No symbol is a scatter."
    feature = "There are no free spins."
    if roles.wild:
        wild = (
            f"{quoted(roles.wild)} is wild for every symbol but a scatter, and "
            f"{_times(choices.wild_multiplier)} a win in which it substitutes."
        )
    if roles.scatter:
        scatter = f"{quoted(roles.scatter)} is the scatter, and counts anywhere in the window."
    if has_free_spins:
        feature = (
            f"Scatters award free spins ({choices.free_spins}), on "
            f"{'their own' if has_free_strips else 'the base'} strips. A free spin "
            f"{_times(choices.free_multiplier)} its pays, and "
            f"{'can' if choices.retrigger else 'cannot'} award more spins."
        )
    wins = "each symbol pays for every way" if choices.ways else "each line pays only its best win"
    return [
        wild,
        scatter,
        feature,
        f"Every stop of a reel is equally likely. Wins run from the left, and {wins}. "
        "The game has no other feature.",
    ]


def _times(multiplier: int | None) -> str:
    return f"multiplies by {multiplier}" if multiplier and multiplier > 1 else "does not multiply"


def _toml(
    rules: Mapping[str, object],
    lines: Lines | None,
    strips: Mapping[str, Strips],
    pays: Mapping[str, list[Fraction]],
    feature: Mapping[str, object] | None,
) -> str:
    text = ascii_toml({"rules": {key: value for key, value in rules.items() if value is not None}})
    if lines:
        text += f"lines = {toml_list([str(line) for line in lines.lines])}\n"
    text += "\n[reels]\n"
    for key, reels in strips.items():
        in_toml = {symbol: toml_value(symbol) for symbol in set().union(*reels)}
        lists = "".join(toml_list([in_toml[symbol] for symbol in strip]) + ",\n" for strip in reels)
        text += f"{key} = [\n{indent(lists, '  ')}]\n"
    rest: dict[str, object] = {"pays": {key: [*map(written, each)] for key, each in pays.items()}}
    return text + "\n" + ascii_toml(rest | ({"free_spins": feature} if feature else {}))
