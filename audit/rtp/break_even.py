"""The break-even of a progressive: the least pay at which a game returns 100%."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class BreakEven:
    """The least whole pay of one line that returns 100%, with the exact RTP on either side."""

    line: str
    coins: int  # that are bet
    present_pay: int  # like `pay`, in total coins
    pay: int
    rtp: Fraction
    rtp_below: Fraction | None  # at one coin less; None if the pay is 0
    play: str  # how the game is played at each pay, in words
