"""The register of the families whose histories can be read."""

from audit.history.baccarat import BaccaratReader
from audit.history.blackjack.reader import BlackjackReader
from audit.history.contract import RoundReader
from audit.history.keno import KenoReader
from audit.history.roulette import RouletteReader
from audit.history.slot import SlotReader
from audit.history.video_poker.reader import PokerReader
from audit.history.wheel import WheelReader

READERS: dict[str, type[RoundReader]] = {
    "baccarat": BaccaratReader,
    "blackjack": BlackjackReader,
    "keno": KenoReader,
    "roulette": RouletteReader,
    "slot": SlotReader,
    "video-poker": PokerReader,
    "wheel": WheelReader,
}
