"""A round with no decisions, which is over as soon as it is dealt."""

from collections.abc import Callable
from typing import NoReturn

from msgspec import Struct

from engine.errors import IllegalActionError
from engine.games.chance import Chance
from engine.games.contract import Board, HandView
from engine.games.events import Event, Settled


class InstantRound(Struct, frozen=True):
    """A spin, a coup or a draw, with its bets settled. It implements `Round`."""

    events: tuple[Event, ...]
    settlements: tuple[tuple[Settled, ...], ...]
    drawn: tuple[int, ...]
    # Called only for a round that is shown, so that a simulation does not pay for pictures.
    view: Callable[[], tuple[HandView, ...]] = tuple
    boards: Callable[[], tuple[Board, ...]] = tuple

    @property
    def turn(self) -> None:
        return None

    @property
    def showdown(self) -> tuple[Settled, ...]:
        return tuple([result for results in self.settlements for result in results])

    @property
    def staked(self) -> int:
        return sum([result.staked for result in self.showdown])

    @property
    def paid(self) -> int:
        return sum([result.paid for result in self.showdown])

    def act(self, action: str, chance: Chance) -> NoReturn:
        self.stand_pat()

    def stand_pat(self) -> NoReturn:
        raise IllegalActionError("The round is over, so it takes no more actions.")
