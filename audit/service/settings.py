"""What a service offers, and its limits."""

from typing import TYPE_CHECKING

from msgspec import Struct

from engine import canonical

if TYPE_CHECKING:
    from audit.log_io.cosigning import Witness

# Every legal bet fits in one record. Twice that leaves room for a client's white space.
MAX_BODY_BYTES = 2 * (canonical.MAX_BYTES + 1)
MAX_HEAD_BYTES = 16_384  # the URL and the headers
MAX_PAGE_SIZE = 500
MAX_LEAVES_A_PAGE = 2_000
_LAST_MILLISECOND = 253_402_300_799_999  # of the year 9999


class Settings(Struct, frozen=True):
    """The options of `audit serve` that each worker needs."""

    games: tuple[str, ...] = ("mega-jack", "blackjack-classic", "blackjack-3-hand")
    max_open_rounds: int = 10  # of one player, in one mode
    one_round_at_a_time: bool = False  # of one player, in one game and mode
    # Requests a second, in each worker.
    dealing_rate: int = 5_000  # for an operator's or a tester's token
    reading_rate: int = 50  # for a regulator's token, or an address that gives none
    examined_build: dict[str, str] | None = None  # each file's digest, by its path
    witnesses: tuple["Witness", ...] = ()


def within_the_calendar(milliseconds: int) -> int:
    """The nearest time in the years 1970 to 9999, which an offset can push a time out of."""
    return min(max(milliseconds, 0), _LAST_MILLISECOND)
