"""The text of a video poker game file."""

from collections.abc import Iterable

import tomlkit

from audit.game_import.game_file import ascii_toml
from audit.game_import.paytable.coin_levels import USUAL_COIN_LEVELS, Amounts
from engine.games.video_poker.rules import HAND_SIZE
from engine.games.video_poker.wilds import Wilds

_ON_PAYS = "Pays include the stake. A number is per coin; a list is the total at 1, 2, ... coins."


def game_file(
    game_id: str, name: str, wilds: Wilds, pays: Amounts, assumptions: Iterable[str]
) -> str:
    """The game as TOML."""
    file = tomlkit.document()
    file.update(id=game_id, name=name, family="video-poker")
    wild = {"wild": wilds.short_form} if wilds.short_form else wilds.general_form()
    file["rules"] = {**wild, "min_hold": 0, "max_hold": HAND_SIZE}
    file["pays"] = table = tomlkit.table().add(tomlkit.comment(_ON_PAYS))
    table.update({hand: _pay(line) for hand, line in pays.items()})
    file["assumptions"] = [{"text": text} for text in assumptions]
    return ascii_toml(file)


def _pay(line: list[int]) -> int | list[int]:
    """A lone number stands for the usual coin levels, so any other count needs its lists."""
    is_plain = line == [line[0] * level for level in range(1, USUAL_COIN_LEVELS + 1)]
    return line[0] if is_plain else line
