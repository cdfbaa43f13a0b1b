"""Game files: the shipped ones, a user's own, and either with some rules changed."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from importlib import resources
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from engine.catalog.game import Assumption, Game, GameId, TableTerms
from engine.errors import InputError
from engine.files import read_small_file
from engine.games.contract import Document
from engine.games.families import FAMILIES
from engine.schema import quoted, read_struct, refuse_unknown_keys, suggestion
from engine.text import unicode_text

MAX_FILE_BYTES = 256 * 1024
_SUFFIX = ".toml"
_TABLE_SUFFIXES = (".csv", ".ods", ".tsv", ".xls", ".xlsx")


class _Heading(Struct, frozen=True):
    id: GameId
    name: Annotated[str, Meta(min_length=1, max_length=200, description="the game's title")]
    family: Annotated[str, Meta(description=" or ".join(map(quoted, FAMILIES)))]


def shipped_ids() -> list[str]:
    names = (file.name for file in resources.files("paytables").iterdir())
    return sorted(name.removesuffix(_SUFFIX) for name in names if name.endswith(_SUFFIX))


def load_game(id_or_path: str) -> Game:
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
        raise InputError(f"{name} is a table; make a game file of it with `audit games import`.")
    if path.name == name and not path.suffix and not os.path.lexists(path):
        raise InputError(
            f"There is no game or file called {quoted(name)}; {suggestion(name, shipped_ids())}"
        )
    if (content := read_small_file(path, MAX_FILE_BYTES)) is None:
        raise InputError(f"{name}: A game file may hold at most {MAX_FILE_BYTES // 1024} KB.")
    if (text := unicode_text(content)) is None:
        raise InputError(f"{name}: This is not UTF-8 text; save the game file as UTF-8.")
    return text


def _parse(text: str) -> Document:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a TOML game file: {error}.") from None


def read_game(file: Document) -> Game:
    every_section = [name for family in FAMILIES.values() for name in family.sections]
    common_keys = (*_Heading.__struct_fields__, "table", "assumptions")
    refuse_unknown_keys(file, dict.fromkeys([*common_keys, *every_section]))
    heading = read_struct(
        _Heading, {key: file[key] for key in _Heading.__struct_fields__ if key in file}
    )
    family = FAMILIES.get(heading.family)
    if family is None:
        hint = suggestion(heading.family, FAMILIES)
        raise InputError(f"Unknown family {quoted(heading.family)}; {hint}")
    refuse_unknown_keys(file, (*common_keys, *family.sections))

    assumptions = file.get("assumptions", [])
    if not isinstance(assumptions, list):
        raise InputError("Write each assumption as a table of its own under [[assumptions]].")
    game = Game(
        heading.id,
        heading.name,
        family,
        family.read_rules(file),
        read_struct(TableTerms, file.get("table", {}), "table"),
        tuple(read_struct(Assumption, each, "assumptions") for each in assumptions),
    )
    _check_other_readings(game)
    return game


def _check_other_readings(game: Game) -> None:
    for number, assumption in enumerate(game.assumptions, 1):
        if assumption.other_rules:
            try:
                with_changes(game, assumption.other_rules)
            except InputError as error:
                raise InputError(f"In other_rules of assumption {number}: {error}") from None


def with_changes(game: Game, changes: Mapping[str, Any]) -> Game:
    """The game with other values for keys such as "decks", "rules.decks" or "pays.flush"."""
    sections = {name: dict(values) for name, values in game.rules.sections().items()}
    for path, value in changes.items():
        section, _, key = path.rpartition(".")
        if not section:
            section = next((name for name in sections if key in sections[name]), "rules")
        refuse_unknown_keys([section], sections)
        sections[section][key] = value
    # An assumption about a rule that has been changed does not describe this game.
    changed = {path.rpartition(".")[2] for path in changes}
    assumptions = tuple(
        each
        for each in game.assumptions
        if changed.isdisjoint(path.rpartition(".")[2] for path in each.other_rules)
    )
    return replace(game, rules=game.family.read_rules(sections), assumptions=assumptions)
