"""The register of the families whose histories can be read."""

from audit.history.baccarat import BaccaratReader
from audit.history.contract import RoundReader
from audit.history.keno import KenoReader
from audit.history.roulette import RouletteReader
from audit.history.slot import SlotReader
from audit.history.video_poker import PokerReader
from audit.history.wheel import WheelReader
from engine.catalog.game import Game
from engine.errors import InputError

READERS: dict[str, type[RoundReader]] = {
    "video-poker": PokerReader,
    "baccarat": BaccaratReader,
    "keno": KenoReader,
    "roulette": RouletteReader,
    "slot": SlotReader,
    "wheel": WheelReader,
}


def reader_of(game: Game) -> type[RoundReader]:
    """Return the class that reads this game's rounds."""
    if game.family.name not in READERS:
        raise InputError(
            f"Histories of {game.family.name} cannot be read; those of {', '.join(READERS)} can."
        )
    return READERS[game.family.name]
