"""The text of an imported game's file."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import fill

import tomlkit

from audit.game_import.account import Account
from engine.catalog.files import game_from_text, loadable
from engine.catalog.game import Game

_LONGEST_ID = 64
_LINE_CHARACTERS = 100


def id_from(path: Path) -> str:
    """A game's id, made from the name of its table's file."""
    return "-".join(re.findall(r"[a-z0-9]+", path.stem.lower()))[:_LONGEST_ID] or "imported"


def ascii_toml(tables: Mapping[str, object]) -> str:
    """TOML in ASCII, so that it survives any shell's redirection and any terminal."""
    # A file name that is not Unicode holds lone surrogates, which TOML cannot.
    text = tomlkit.dumps(tables).encode(errors="replace").decode()
    return re.sub(r"[^\x00-\x7f]", lambda found: _escaped(ord(found[0])), text)


def _escaped(code: int) -> str:
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"


def toml_value(value: object) -> str:
    return ascii_toml({"x": value}).removeprefix("x = ").rstrip("\n")


def toml_list(items: Sequence[str]) -> str:
    """Values that are already TOML, as a wrapped list. tomlkit takes minutes over a long one."""
    # A space in a value must not become a line break, so until the end a NUL stands for it.
    text = ", ".join(item.replace(" ", "\0") for item in items)
    wrapped = fill(
        text,
        _LINE_CHARACTERS,
        initial_indent="  ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "[\n" + wrapped.replace("\0", " ") + ",\n]"


def finish_game(
    path: Path, game_id: str | None, name: str | None, family: str, tables: str, account: Account
) -> tuple[Game, str]:
    """The game with these tables and the account's assumptions, and the text that loads as it."""
    head = {
        "id": id_from(path) if game_id is None else game_id,
        "name": path.stem if name is None else name,
        "family": family,
    }
    assumptions = [{"text": text} for text in account.omissions + account.assumptions]
    text = "\n".join([ascii_toml(head), tables, ascii_toml({"assumptions": assumptions})])
    loadable(text.encode(), f"The game made from {path} could not be loaded")
    return game_from_text(text, str(path)), text
