"""The text of a video poker game file."""

from collections.abc import Iterable

from audit.game_import.paytable.coin_levels import USUAL_COIN_LEVELS, Amounts
from engine.games.video_poker.rules import HAND_SIZE


def game_file(game_id: str, name: str, wild: str, pays: Amounts, assumptions: Iterable[str]) -> str:
    lines = [
        f"id = {_string(game_id)}",
        f"name = {_string(name)}",
        'family = "video-poker"',
        "",
        "[rules]",
        f"wild = {_string(wild)}",
        "min_hold = 0",
        f"max_hold = {HAND_SIZE}",
        "",
        "# Stake included. A number is paid for each coin bet; a list gives the pay at 1, 2, ...",
        "[pays]",
        *(f"{hand} = {_pay(line)}" for hand, line in pays.items()),
    ]
    for assumption in assumptions:
        lines += ["", "[[assumptions]]", f"text = {_string(assumption)}"]
    return "\n".join(lines) + "\n"


def _pay(line: list[int]) -> str:
    """A lone number stands for the usual coin levels, so any other count needs its lists."""
    is_plain = line == [line[0] * level for level in range(1, USUAL_COIN_LEVELS + 1)]
    return str(line[0] if is_plain else line)


def _string(text: str) -> str:
    """In ASCII, so that the file survives any shell's redirection."""
    # A file name that is not Unicode holds lone surrogates, which TOML cannot.
    return '"' + "".join(map(_escaped, text.encode(errors="replace").decode())) + '"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    if " " <= character <= "~":
        return character
    code = ord(character)
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"
