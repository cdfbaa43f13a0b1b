"""For commands that need the log's keys before any round has been dealt."""

from engine.dealer.dealer import Dealer
from engine.home import Home


def ensure_log(home: Home) -> None:
    """Makes the home's log and keys, if it has none yet."""
    if not home.root_key.exists():
        with Dealer(home):  # a dealer makes the log and its keys as it starts
            pass
