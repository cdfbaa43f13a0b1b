"""The interface of every family of games. Code outside a family's folder uses only this."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal, Protocol, Self, TypeAlias

from msgspec import Struct

from engine.cards import Card
from engine.games.chance import Chance, Draw
from engine.games.events import Event, Settled
from engine.schema import StrictModel

HIDDEN_CARD = "??"
MAIN_WAGER = "main"  # in a game whose other wagers, if it has any, are side bets

Document: TypeAlias = Mapping[str, Any]


class Turn(Struct, frozen=True):
    """A decision that the player must make, with the cards that the player may base it on."""

    place: str
    cards: tuple[Card, ...]
    actions: tuple[str, ...]
    dealer_card: Card | None = None


class HandView(Struct, frozen=True):
    """One hand as the player sees it."""

    place: str
    cards: tuple[str, ...]
    reading: str  # "soft 17", "two pair"
    stake: int


class Win(Struct, frozen=True):
    """One win on a board, such as a slot's line or a keno ticket's catches."""

    words: str  # "line 3, 4 of BELL"
    tiles: tuple[tuple[int, int], ...]  # the row and the column of each, from 0
    paid: int


class Board(Struct, frozen=True):
    """What a round shows that is not cards: a slot's window, a pocket or the balls drawn."""

    title: str
    rows: tuple[tuple[str, ...], ...]  # the label of each tile
    wins: tuple[Win, ...] = ()
    colour: Literal["plain", "red", "black", "green"] = "plain"

    @property
    def marked(self) -> frozenset[tuple[int, int]]:
        """The tiles that are part of some win."""
        return frozenset(tile for win in self.wins for tile in win.tiles)


class Round(Protocol):
    """One moment of a round. It never changes: an action gives a new one.

    The player may see `turn`, `view()`, `boards()` and `events`. `drawn` holds hidden cards too.
    """

    @property
    def turn(self) -> Turn | None:
        """The decision that the round waits for, or None once it is over."""

    @property
    def events(self) -> tuple[Event, ...]:
        """What the latest step showed."""

    @property
    def showdown(self) -> tuple[Event, ...]:
        """Once the round is over: what was turned up, and how each stake was settled."""

    @property
    def settlements(self) -> tuple[tuple[Settled, ...], ...]:
        """Once the round is over: the settlements of each of the bet's stakes, splits included."""

    @property
    def drawn(self) -> tuple[int, ...]:
        """Every card or number drawn so far, in order, including hidden ones."""

    @property
    def staked(self) -> int:
        """The total staked so far, in minor units."""

    @property
    def paid(self) -> int:
        """The total paid, including stakes returned. It is 0 until the round is over."""

    @property
    def view(self) -> Callable[[], tuple[HandView, ...]]:
        """Gives the hands of cards as the player may see them now."""

    @property
    def boards(self) -> Callable[[], tuple[Board, ...]]:
        """Gives what else the player sees now."""

    def act(self, action: str, chance: Chance) -> Self:
        """The round after an action. One that `turn` does not offer raises IllegalActionError."""

    def stand_pat(self) -> str:
        """The action taken for a player who never returns. It risks no more money."""


class Stake(Struct, frozen=True):
    """One part of a bet."""

    place: str
    wager: str
    amount: int  # what the limits bind: the stake, or the value of one of its coins
    coins: int = 1

    @property
    def total(self) -> int:
        return self.amount * self.coins


class Bet(Protocol):
    """What a player stakes to start a round."""

    @property
    def stakes(self) -> tuple[Stake, ...]: ...

    @property
    def total(self) -> int: ...


class Rules(Protocol):
    """Everything that decides how a game's rounds are played and paid."""

    @property
    def semantics(self) -> int:
        """The lowest version of the family that can hold these rules."""

    @property
    def draws(self) -> tuple[Draw, ...]:
        """What a round draws from."""

    @property
    def wagers(self) -> Mapping[str, int]:
        """The bet unit of each wager, by its name. The first wager is the game's usual one.

        Every amount bet on a wager is a multiple of its unit, so that no payout needs rounding.
        """

    @property
    def max_hands(self) -> int:
        """The most seats or hands that one bet can cover."""

    def sections(self) -> Document:
        """The family's tables of a game file, with every key of that version spelt out."""

    def describe(self) -> tuple[str, ...]:
        """The rules in words."""

    def warnings(self) -> tuple[str, ...]:
        """A sentence for each rule or pay that is allowed but looks like a mistake."""

    def read_bet(self, document: Document) -> Bet:
        """The validated bet. One that these rules do not take raises InputError."""

    def max_payout(self, bet: Any) -> int:
        """An upper bound on what a round can pay on this bet, stakes included."""

    def level_bet(
        self, amount: int, hands: int, coins: int | None, wagers: Mapping[str, int]
    ) -> Document:
        """The same bet on each of several hands, with the given amount on each of `wagers`.

        `amount` goes on the usual wager, if `wagers` is empty or holds only side bets to it.
        """


def _as_they_are(sections: Document, _changed: Collection[str]) -> Document:
    return sections


class Family(Struct, frozen=True):
    """One version of a family of games: the keys that it knows, and how it plays them.

    A logged round is always replayed under the version that it was played with, so a released
    version never changes. A new key or value goes into a new version, which also reads every file
    that the earlier ones read.
    """

    name: str
    semantics: int  # the version, from 1
    sections: type[StrictModel]  # the family's tables of a game file
    make_rules: Callable[[Any], Rules]  # from those tables, once validated
    deal: Callable[[Any, Any, Chance], Round]  # takes the family's own rules and bet
    # From its tables and the keys just changed in them, the tables to read. A family needs this
    # only if two keys can state the same rule.
    reconcile: Callable[[Document, Collection[str]], Document] = _as_they_are
    # Raises InputError, naming it, if a parsed file asks for a feature that the family lacks.
    refuse_unmodelled: Callable[[Document], None] | None = None
    has_own_words: bool = False  # whether values may be the user's own text, such as symbols
    has_decisions: bool = False
    staked_on: str = "bet"  # what one amount is the value of, and so what the table's limits bind

    def read_rules(self, sections: Document) -> Rules:
        """The rules that a game file's tables give. Raises InputError if they are not valid."""
        return self.make_rules(self.sections.read(sections))
