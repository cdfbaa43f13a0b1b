"""Game files: the shipped ones, a user's own, and either with some rules changed."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from importlib import resources
from itertools import product, starmap
from pathlib import Path
from typing import Any

from pydantic import Field

from engine.catalog.game import Assumption, Game, GameId, TableTerms
from engine.errors import InputError
from engine.files import read_small_file
from engine.games.contract import Document
from engine.games.families import newest_families, read_rules
from engine.schema import StrictModel, quoted, refuse_unknown_keys, suggestion
from engine.text import unicode_text

MAX_FILE_BYTES = 16 * 2**20
# Keys and tables take far more memory to parse than a long list of numbers does.
MAX_BYTES_BESIDES_NUMBERS = 256 * 1024
_IN_LISTS_OF_NUMBERS = b'0123456789_/", \t\r\n\0'
# tomllib takes over 100 bytes of memory for each digit of the number that it is reading.
MAX_DIGITS = 5_000
_LONG_NUMBER = re.compile(rf"(?<![0-9A-Fa-f_])[0-9A-Fa-f_]{{{MAX_DIGITS + 1}}}")
MAX_KEY_PARTS = 32
MAX_ASSUMPTIONS = 1_000
MAX_OTHER_READINGS = 100  # each costs an exact analysis
# tomllib's memory grows with the square of the number of parts in a key such as a.b.c.
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{{MAX_KEY_PARTS}}}")
_SUFFIX = ".toml"
_TABLE_SUFFIXES = (".csv", ".ods", ".tsv", ".xls", ".xlsx")


class CommonKeys(StrictModel):
    """The keys that every game file has, whichever family its game belongs to."""

    id: GameId
    name: str = Field(min_length=1, max_length=200, title="the game's title")
    family: str = Field(title=" or ".join(map(quoted, newest_families())))
    table: TableTerms = Field(default_factory=TableTerms)
    assumptions: list[Assumption] = Field(
        default=[], title="a list of tables, each written under its own [[assumptions]] heading"
    )


def shipped_ids() -> list[str]:
    names = (file.name for file in resources.files("paytables").iterdir())
    return sorted(name.removesuffix(_SUFFIX) for name in names if name.endswith(_SUFFIX))


def load_game(id_or_path: str) -> Game:
    """The shipped game with this id, or else the game in the file at this path."""
    return game_from_text(game_text(id_or_path), id_or_path)


def game_from_text(text: str, source: str) -> Game:
    try:
        return read_game(_parse(text))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def game_text(id_or_path: str) -> str:
    """The file's text, whatever byte order mark and line endings it was saved with."""
    if id_or_path in shipped_ids():
        return resources.files("paytables").joinpath(id_or_path + _SUFFIX).read_text("utf-8")
    return _read_file(id_or_path)


def _read_file(name: str) -> str:
    path = Path(name)
    if path.suffix.lower() in _TABLE_SUFFIXES:
        raise InputError(
            f"{name} is a spreadsheet or CSV table, not a game file; make a game file from it with "
            "`audit games import`."
        )
    if path.name == name and not path.suffix and not os.path.lexists(path):
        raise InputError(
            f"There is no game or file called {quoted(name)}; {suggestion(name, shipped_ids())}"
        )
    content = loadable(read_small_file(path, MAX_FILE_BYTES), name)
    if (text := unicode_text(content)) is None:
        raise InputError(f"{name}: This is not UTF-8 text; save the game file as UTF-8.")
    return text


def loadable(content: bytes | None, name: str) -> bytes:
    """Return the content, or raise InputError if it is too large to parse.

    A content of None means that the file was too large even to be read.
    """
    if (
        content is None
        or len(content) > MAX_FILE_BYTES
        or len(content.translate(None, _IN_LISTS_OF_NUMBERS)) > MAX_BYTES_BESIDES_NUMBERS
    ):
        raise InputError(
            f"{name}: This file is too large: a game file may hold at most "
            f"{MAX_BYTES_BESIDES_NUMBERS // 1024} KB besides its numbers, and "
            f"{MAX_FILE_BYTES // 2**20} MB in all."
        )
    return content


def check_key_lengths(toml: str) -> None:
    """Refuses TOML with a key or table header so long that parsing it would exhaust memory."""
    if found := _LONG_KEY.search(toml):
        line = toml.count("\n", 0, found.start()) + 1
        raise InputError(
            f"Line {line} has a key with too many dots: the limit is {MAX_KEY_PARTS} dotted parts; "
            "write keys like pays.flush."
        )


def _parse(text: str) -> Document:
    check_key_lengths(text)
    if len(text) > MAX_BYTES_BESIDES_NUMBERS and _LONG_NUMBER.search(text):
        raise InputError(f"A number is longer than the limit of {MAX_DIGITS:,} digits.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(
            "This is not a TOML game file: its lists or tables are nested past the limit that can "
            "be read."
        ) from None
    except ValueError as error:
        raise InputError(f"This is not a TOML game file: {error}.") from None


def read_game(file: Document) -> Game:
    """The game that a parsed game file defines."""
    families, common_keys = newest_families(), [*CommonKeys.model_fields]
    named = families.get(str(file.get("family")))
    if named and named.refuse_unmodelled:
        named.refuse_unmodelled(file)
    every_section = [key for family in families.values() for key in family.sections.model_fields]
    refuse_unknown_keys(file, dict.fromkeys([*common_keys, *every_section]))
    common = CommonKeys.read({key: value for key, value in file.items() if key in common_keys})
    if common.family not in families:
        hint = suggestion(common.family, families)
        raise InputError(f"Unknown family {quoted(common.family)}; {hint}")
    refuse_unknown_keys(file, [*common_keys, *families[common.family].sections.model_fields])

    sections = {key: value for key, value in file.items() if key not in common_keys}
    family, rules = read_rules(common.family, sections)
    game = Game(common.id, common.name, family, rules, common.table, tuple(common.assumptions))
    _check_assumptions(game)
    return game


def _check_assumptions(game: Game) -> None:
    other_readings = sum(bool(each.other_rules) for each in game.assumptions)
    if len(game.assumptions) > MAX_ASSUMPTIONS or other_readings > MAX_OTHER_READINGS:
        raise InputError(
            f"The game has {len(game.assumptions):,} assumptions, {other_readings:,} of them with "
            f"other_rules; the limit is {MAX_ASSUMPTIONS:,}, and {MAX_OTHER_READINGS} with "
            "other_rules."
        )
    for number, assumption in enumerate(game.assumptions, 1):
        if assumption.other_rules:
            try:
                with_changes(game, assumption.other_rules)
            except InputError as error:
                raise InputError(f"In other_rules of assumption {number}: {error}") from None


def with_changes(game: Game, changes: Mapping[str, Any]) -> Game:
    """The game with other values for keys such as "decks", "rules.decks" or "pays.flush"."""
    sections = deepcopy(dict(game.rules.sections()))
    for path, value in changes.items():
        *tables, key = path.split(".")
        if tables[1:] and (dotted := path.partition(".")[2]) in sections.get(tables[0], ()):
            tables, key = tables[:1], dotted  # such as the symbol in "pays.Mr. Big"
        tables = tables or _table_meant(key, sections)
        refuse_unknown_keys(tables[:1], newest_families()[game.family.name].sections.model_fields)
        table = sections
        for name in tables:
            table = table.setdefault(name, {})
            if not isinstance(table, dict):
                raise InputError(
                    f"{quoted(path)} is not a key of a game file, since {name} is a single value "
                    "and not a table of keys."
                )
        table[key] = value
    # An assumption about a rule that has been changed does not describe this game.
    assumptions = tuple(
        each
        for each in game.assumptions
        if not any(starmap(is_same_key, product(each.other_rules, changes)))
    )
    changed = {path.rpartition(".")[2] for path in changes}
    family, rules = read_rules(game.family.name, game.family.reconcile(sections, changed))
    return replace(game, family=family, rules=rules, assumptions=assumptions)


def is_same_key(one: str, other: str) -> bool:
    """Whether two paths name one key, as "decks" and "rules.decks" do."""
    return f".{one}".endswith(f".{other}") or f".{other}".endswith(f".{one}")


def _table_meant(key: str, sections: Document) -> list[str]:
    """The path to the one table that has a key. A new key belongs to [rules]."""
    paths = list(_tables_holding(key, sections)) or [["rules"]]
    if len(paths) > 1:
        in_full = [".".join([*path, key]) for path in paths[:3]]
        raise InputError(
            f"{quoted(key)} is in several tables of the game file; say which one you mean, as in "
            f"{' or '.join(in_full)}."
        )
    return paths[0]


def _tables_holding(key: str, table: Document) -> Iterator[list[str]]:
    """The path to each table, at any depth below this one, that has a value for the key."""
    for name, inner in table.items():
        if isinstance(inner, dict):
            deeper = [[name, *path] for path in _tables_holding(key, inner)]
            # A table of that name is meant only if nothing inside it is.
            if key in inner and not (deeper and isinstance(inner[key], dict)):
                yield [name]
            yield from deeper
