"""The symbols of the strips, matched with those of the paytable, and what each of them is."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from audit.game_import.account import INCOMPLETE, Account, Questions
from audit.game_import.cells import words
from audit.game_import.slot.choices import NONE, SlotChoices
from audit.game_import.slot.pays import Entry
from audit.game_import.slot.sources import Table
from engine.errors import InputError
from engine.games.slot.game_file import MAX_SYMBOLS
from engine.games.slot.symbols import is_blank
from engine.schema import quoted

_LOOKS = {
    "wild": re.compile(
        r"wild|substitut|\bjoker\b|^(?:w|wd|wi|wl|ww|wc|wld|wx)(?: [0-9]+)?(?: x)?$"
    ),
    "scatter": re.compile(r"scat|\bfree|^(?:s|sc|ss|sct|fs|fg)$|^(?:sc|fs) [0-9]+$"),
    "feature": re.compile(r"bonus|mystery|jackpot|collect|multipl|feature|^(?:bn|bo|bon|jp)$"),
}
_MIXED = re.compile(r"\b(?:any|mixed)\b")


class Roles(NamedTuple):
    wild: str | None
    scatter: str | None


def match_entries(
    table: Table, entries: Sequence[Entry], symbols: Sequence[str], choices: SlotChoices
) -> dict[str, Entry]:
    """The paytable's entry for each symbol that has one. `symbols` are those on the reels."""
    if len(symbols) > MAX_SYMBOLS:
        raise InputError(
            f"The reels hold {len(symbols):,} different symbols, past the limit of {MAX_SYMBOLS}. "
            "If some columns are not reels, list those that are with --reel-columns."
        )
    other_names, folded = choices.other_names(), {each.casefold(): each for each in symbols}

    def names(column: int) -> list[str]:
        return [other_names.get(each.labels[column], each.labels[column]) for each in entries]

    columns = [names(column) for column in range(len(entries[0].labels))]
    best = max(columns, key=lambda names: sum(name.casefold() in folded for name in names))
    if any(set(each) == set(best) and each != best for each in columns):
        raise entries[0].row.refusal(
            f"Two columns hold the symbols of the reels, in different orders; {table.to_select()}."
        )
    questions = Questions(table.source)
    alike = {
        f"{name}={folded[name.casefold()]}": name
        for name in [*best, *symbols]
        if folded.get(name.casefold(), name) != name
    }
    if alike:
        first = next(iter(alike))
        questions.add(
            f"{quoted(alike[first])} and {quoted(first.partition('=')[2])} differ only in case. If "
            f"they are one symbol, say so with --symbol {first}, and likewise for any others.",
            {"--symbol": (*choices.symbol, *alike)},
        )
    matched: dict[str, Entry] = {}
    for name, entry in zip(best, entries, strict=True):
        if name in matched:
            raise entry.row.refusal(f"{matched[name].row.place.title()} lists {quoted(name)} too.")
        if name.casefold() in folded:
            matched[name] = entry
        elif any(entry.pays.values()):
            questions.add(_on_no_reel(table, name, entry, [s for s in symbols if s not in best]))
        else:
            table.pass_over([entry.row])
    # Both cases may be meant, if the paytable lists both.
    if not (alike and set(symbols) == set(best)):
        questions.ask()
    return matched


def _on_no_reel(table: Table, name: str, entry: Entry, unlisted: Sequence[str]) -> str:
    skip = f"leave its pays out with {table.to_skip(entry.row)}. {INCOMPLETE}"
    if _MIXED.search(words(name)):
        return (
            f"{quoted(name)} on {entry.row.place} pays for a mix of symbols, which is not "
            f"modelled. To go on, {skip}"
        )
    other = next(iter(get_close_matches(name, unlisted, n=1, cutoff=0.5)), "NAME")
    return (
        f"{quoted(name)} has pays on {entry.row.place}, but is on no reel. If the reels call it "
        f"something else, say so with --symbol {name}={other}. Otherwise {skip}"
    )


def settle_roles(
    symbols: Sequence[str],
    entries: Mapping[str, Entry],
    choices: SlotChoices,
    questions: Questions,
    account: Account,
) -> Roles:
    """The wild and the scatter. Asks about any other symbol that may be more than it seems."""
    wild = _named("--wild", choices.wild, symbols, choices)
    scatter = _named("--scatter", choices.scatter, symbols, choices)
    plain = [_named("--plain", each, symbols, choices) for each in choices.plain]
    unmodelled = [_named("--unmodelled", each, symbols, choices) for each in choices.unmodelled]
    unstated = [role for role in Roles._fields if getattr(choices, role) is None]
    denied = [role for role, symbol in (("wild", wild), ("scatter", scatter)) if not symbol]

    asked = set()
    for symbol in symbols:
        entry = entries.get(symbol)
        looks = _looks_like(symbol, entry, choices)
        if symbol in unmodelled:
            account.omit(f"whatever the symbol {quoted(symbol)} does, apart from any line pays")
        elif symbol in (wild, scatter):
            continue
        elif looks in unstated and symbol not in plain:
            asked.add(looks)
            questions.add(
                f"{quoted(symbol)} looks like a {looks}. If it is one, give --{looks} {symbol}. "
                f"If it is an ordinary symbol, give --plain {symbol}.",
                {f"--{looks}": (symbol,)},
            )
        elif looks and (symbol in plain or looks in denied):
            account.doubt(f"{quoted(symbol)} is an ordinary symbol, and not a {looks}.")
        elif symbol in plain or is_blank(symbol):
            if not entry:
                account.assumptions.append(f"{quoted(symbol)} pays nothing and does nothing.")
        elif looks or not (entry and any(entry.pays.values())):
            questions.add(_unexplained(symbol, looks, unstated))
    for role in unstated:
        if role not in asked and _have_only_codes(symbols, entries, choices):
            questions.add(
                f"The symbols are numbers, so any of them may be a {role}. Name it with --{role}, "
                f"or give --{role} none."
            )
    return Roles(wild, scatter)


def _unexplained(symbol: str, looks: str | None, unstated: Sequence[str]) -> str:
    problem = "is on the reels, but has no pays"
    if looks:
        problem = (
            "looks like a feature's symbol" if looks == "feature" else f"may be a second {looks}"
        )
    roles = "".join(f"If it is the {role}, give --{role} {symbol}. " for role in unstated)
    return (
        f"{quoted(symbol)} {problem}. {roles}If it is an ordinary symbol, give --plain {symbol}. "
        f"If it is another name for a symbol, give --symbol {symbol}=NAME. If it does something "
        f"that is not modelled, give --unmodelled {symbol}. {INCOMPLETE}"
    )


def _named(
    option: str, name: str | None, symbols: Collection[str], choices: SlotChoices
) -> str | None:
    """The symbol that an option names, or None for "none"."""
    if name is None or (name.casefold() == NONE and name not in symbols):
        return None
    if (symbol := choices.other_names().get(name, name)) not in symbols:
        raise InputError(
            f"{option} names {quoted(name)}, which is on no reel; the reels hold "
            f"{', '.join(symbols)}."
        )
    return symbol


def names_of(symbol: str, entry: Entry | None, choices: SlotChoices) -> list[str]:
    """All that the tables and the options call a symbol."""
    others = [name for name, meant in choices.other_names().items() if meant == symbol]
    return [symbol, *others, *filter(None, entry.labels if entry else ())]


def _looks_like(symbol: str, entry: Entry | None, choices: SlotChoices) -> str | None:
    names = [words(name) for name in names_of(symbol, entry, choices)]
    return next((kind for kind, like in _LOOKS.items() if any(map(like.search, names))), None)


def _have_only_codes(
    symbols: Sequence[str], entries: Mapping[str, Entry], choices: SlotChoices
) -> bool:
    """Whether most symbols are known only by a number, as in 7 or SYM7."""
    coded = [
        all(
            re.fullmatch(r"(?:(?:s|sym|symbol|id) )?[0-9]+", words(name))
            for name in names_of(symbol, entries.get(symbol), choices)
        )
        for symbol in symbols
    ]
    return 2 * sum(coded) > len(coded)
