"""What a family of games does for `audit history`. Code outside a family's file knows only this."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import lcm
from typing import ClassVar, NamedTuple, Self, TypeAlias

from audit.history.columns import HAND_WINS, Columns, Role
from audit.history.contents import Contents
from audit.history.money import Money
from audit.history.problems import (
    ILLEGAL_ACTION,
    ILLEGAL_STAKE,
    MISSING_CARDS,
    WrongRoundError,
)
from audit.history.request import HistoryRequest
from audit.history.row import HistoryRow
from audit.rtp.appraisal import Played
from engine.catalog.game import Game
from engine.errors import IllegalActionError, InputError
from engine.games.chance import Chance
from engine.games.contract import Bet, Document
from engine.games.events import Settled
from engine.games.video_poker.categories import hand_in_words

# The ways in which a row may list a round's pays. In each, an item is the results that one amount
# stands for, such as a hand's or a whole seat's.
Orders: TypeAlias = Sequence[Sequence[Sequence[Settled]]]


@dataclass(frozen=True)
class Setup:
    """All that holds for every row of one file."""

    game: Game
    request: HistoryRequest
    columns: Columns
    money: Money


class Replayed(NamedTuple):
    """A row's round as our engine played it. Its amounts are in ticks (see `money`)."""

    played: Played
    # The places in `played.final.drawn` of cards that the file does not give, and that were made
    # up so that the engine could play. They do not bear on the pay, and are no evidence of a deal.
    made_up: frozenset[int] = frozenset()
    has_suits: bool = True  # if not, the suits were made up
    is_in_order: bool = True  # whether the decisions and cards came in the order in `played`
    # Why a pay other than the engine's might still be right. The row is then left unchecked.
    doubt: str = ""
    misstated: WrongRoundError | None = None  # a stated result that the draw does not give


class RoundReader(ABC):
    """One family's way to play the rows of one file. It is pickled, and sent to each worker."""

    roles: ClassVar[Sequence[Role]]  # its own columns, besides `COMMON_ROLES`
    options: ClassVar[Sequence[str]] = ()  # the keys of the request that only it takes
    shared_roles: ClassVar[Sequence[str]] = ()  # in which the rows of one round must agree
    itemising_roles: ClassVar[Sequence[str]] = (HAND_WINS,)  # which hold parts of the win
    part_roles: Sequence[str] = ("part",)  # which tell the rows of one round apart
    several: ClassVar[str] = "several hands or bets"  # what a row with several results has

    def __init__(self, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        """Settle how the whole file is read, from its options, its headings and its first rows.

        A family raises InputError here if a column that it needs is missing.
        """
        self.setup, self.game = setup, setup.game
        self.readings: list[str] = []  # a sentence for each thing that was settled
        self.gaps: list[str] = []  # what the file's columns cannot show, each a noun phrase
        self.knows_coins = True  # if not, a stake's division into coins was assumed
        self.converts_coins = False  # whether `win_unit` knows what a coin is worth

    @classmethod
    def divisor(cls, game: Game, request: HistoryRequest) -> int:
        """Return the ticks in a stake's last decimal that make every bet and pay whole."""
        return lcm(*game.rules.wagers.values())

    @abstractmethod
    def replay(self, row: HistoryRow) -> Replayed:
        """Return the row's round, played to its end by our engine. The caller checks the pay.

        Raises WrongRoundError if the round breaks the rules, and UncheckedRowError if the row
        does not say enough.
        """

    def check_together(self, rows: Sequence[HistoryRow]) -> None:  # noqa: B027
        """Raise WrongRoundError if these rows, each sound alone, cannot be parts of one round."""

    @classmethod
    def columns_by_content(cls, game: Game, contents: Contents) -> Mapping[str, Sequence[int]]:
        """Return the columns of any roles that only the first rows' cells can settle."""
        return {}

    def link(self, rows: Sequence[HistoryRow]) -> None:  # noqa: B027
        """Set each row's `round`, in a family whose rows can only be played together."""

    def may_continue(self, row: HistoryRow) -> bool:
        """Return whether the row may belong to the round above it, even without that one's ID."""
        return False

    def together(self, parts: Sequence[Played]) -> Played:
        """Return what the statistics take of a round, given each of its rows as it was played."""
        return parts[0]

    def outcomes(self, replayed: Replayed) -> list[str]:
        """Return a few words for each different result in the row, the best paid first."""
        results = [each for stake in replayed.played.final.settlements for each in stake]
        by_pay = sorted(results, key=lambda each: -each.paid)
        return list(dict.fromkeys(hand_in_words(each.outcome) for each in by_pay))

    def itemised_wins(self, replayed: Replayed, role: str) -> Orders:
        """Return what a column with one of the `itemising_roles` may list."""
        by_stake = replayed.played.final.settlements
        return [[[each] for stake in by_stake for each in stake], by_stake]

    def other_readings(self) -> Iterator[Mapping[str, object]]:
        """Yield options under which the file might be meant. The user is asked if they fit."""
        yield from ()

    def win_unit(self, row: HistoryRow) -> int | None:
        """Return the ticks in one coin, for a file that states its wins in coins."""
        return None

    def read_bet(self, document: Document) -> Bet:
        """Return the bet, if the rules take it. The caller checks the table's limits."""
        try:
            return self.game.rules.read_bet(document)
        except InputError as error:
            raise WrongRoundError(ILLEGAL_STAKE, str(error)) from None


class GivenChance:
    """The file's cards or numbers, handed out in order. It is a `Chance` and its one shoe.

    The caller checks that they are possible, and that none is `left`.
    """

    def __init__(self, values: Iterable[int]) -> None:
        self._values = list(values)[::-1]

    @property
    def left(self) -> list[int]:
        """What has not been drawn."""
        return self._values[::-1]

    def draw(self) -> int:
        if not self._values:
            raise WrongRoundError(
                MISSING_CARDS, "The round needs more cards or numbers than the row gives."
            )
        return self._values.pop()

    def below(self, n: int) -> int:
        return self.draw()

    def shoe(self, items: Sequence[int]) -> Self:
        return self

    def fork(self) -> Self:
        return self


def play(game: Game, bet: Bet, chance: Chance, actions: Iterable[str] = ()) -> Played:
    """Return the round that our engine plays on this chance, with exactly these actions."""
    state, decisions = game.deal(bet, chance), []
    for action in actions:
        try:
            turn, state = state.turn, state.act(action, chance)
        except IllegalActionError as error:
            raise WrongRoundError(ILLEGAL_ACTION, str(error)) from None
        assert turn
        decisions.append((turn, action))
    assert state.turn is None
    return Played(bet, decisions, state)
