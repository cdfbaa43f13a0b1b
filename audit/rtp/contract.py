"""What the analysis of every family of games offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, Protocol

from audit.files.cards import SeenCard
from audit.render.model import Section, Table
from audit.rtp.appraisal import Appraiser
from audit.rtp.break_even import BreakEven
from audit.rtp.workings import Workings
from engine.errors import InputError
from engine.games.contract import Turn
from engine.games.events import Settled


class Player(Protocol):
    """A strategy that can play the engine's rounds."""

    def choose(self, turn: Turn) -> str:
        """Return one of the turn's actions."""


class Outcome(NamedTuple):
    """A named way for one hand, seat or spin to end, with its net win.

    A simulation counts the outcomes that share a name together, so that a game with thousands of
    different wins can be tested in a few classes. Each outcome must still be a possible one.
    """

    name: str
    net: Fraction | None  # in initial bets; None for an outcome that covers many amounts


@dataclass(frozen=True)
class Distribution:
    """The exact probability of each outcome of one hand, seat or spin."""

    chances: Mapping[Outcome, Fraction]
    why_inexact: str = ""  # if some outcome covers many amounts: a clause that starts "Because"

    @property
    def by_net(self) -> dict[Fraction, Fraction] | None:
        """The chance of each net win, or None if some outcome covers many amounts."""
        merged: dict[Fraction, Fraction] = {}
        for outcome, chance in self.chances.items():
            if outcome.net is None:
                return None
            merged[outcome.net] = merged.get(outcome.net, Fraction(0)) + chance
        return merged


class Stage(NamedTuple):
    """A kind of play that a stake leads to, such as a paid spin or a free one.

    Each play's outcome is independent of all that came before it.
    """

    distribution: Distribution
    name: str = ""  # empty if the stake is played just once
    a_round: Fraction = Fraction(1)  # the mean number of such plays
    untested: str = ""  # what the distribution says nothing about, such as "the size of each win"


class Play(NamedTuple):
    """One play in the engine's settlement of a stake."""

    stage: int  # its place among the wager's stages
    outcome: Outcome
    # False if other outcomes of its stage decided that it was played, which would bias a count.
    is_sampled: bool = True


class TopAward(NamedTuple):
    """The highest pay that the paytable lists for one wager, with bounds on its chance in a game.

    The bounds are equal where the chance is known exactly.
    """

    wager: str  # as the start of a sentence, such as "At 5 coins"
    name: str
    least_chance: Fraction
    most_chance: Fraction


@dataclass(frozen=True)
class Advice:
    """The exact value of each choice with one hand."""

    situation: str
    measure: str  # what the values are
    values: Mapping[str, Fraction]  # by action, the best first


@dataclass(frozen=True)
class StrategySheet:
    """A strategy for people to read, with the exact RTP of playing by it."""

    rtp: Fraction
    summary: Sequence[Section]
    table: Table  # the whole strategy, as it is exported
    json: Mapping[str, object] = field(default_factory=dict)  # further keys for its JSON


class Wager(Protocol):
    """The exact figures of one kind of bet, on one hand or seat."""

    @property
    def name(self) -> str:
        """The name that the rules give it."""

    @property
    def basis(self) -> str:
        """What `rtp` is a share of, such as "of the initial bet"."""

    @property
    def rtp(self) -> Fraction:
        """The return to player, as a share of what is first staked."""

    @property
    def variance(self) -> Fraction | None:
        """In bets squared. None, for a first wager only, if it is slow or past a limit of work."""

    def distribution(self) -> Distribution: ...

    def outcome_of(self, results: Sequence[Settled], bet: int) -> Outcome:
        """Which outcome the engine's settlement of a stake of `bet` is."""

    def json(self) -> dict[str, object]:
        """Further keys for this wager's entry in the PAR sheet."""


class Strategy(Protocol):
    """The way of playing that a game's figures are exact for."""

    @property
    def name(self) -> str: ...

    @property
    def in_words(self) -> str: ...

    def player(self) -> Player:
        """Return a player who follows this strategy."""

    def advise(self, cards: Sequence[SeenCard]) -> Advice:
        """Return the value of each choice with these cards."""

    def sheet(self) -> StrategySheet: ...

    def summary(self) -> list[Section]:
        """Return the sections that describe the strategy in the full PAR sheet."""


class GameMath(ABC):
    """The exact analysis of one game under one strategy. Each family implements it."""

    method: str  # how the figures are computed, in words for a report
    wagers: Sequence[Wager]  # in the order of the rules' wagers; the first is the headline
    strategy: Strategy | None = None  # None if the player makes no decision
    one_play = "hand or seat"  # what the first wager's figures are for
    reaches_max_payout = True  # False if the rules' `max_payout` is only a bound

    @property
    def rtp(self) -> Fraction:
        return self.wagers[0].rtp

    @property
    def basis(self) -> str:
        return self.wagers[0].basis

    @property
    def rtp_total_staked(self) -> Fraction:
        """The first wager's RTP, as a share of all stakes, later ones included."""
        return self.rtp

    @property
    def most_lost_to_cap(self) -> Fraction:
        """A bound on what a cap on a dealt round's length takes from `rtp`, which ignores it."""
        return Fraction(0)

    def wager(self, name: str) -> Wager:
        return next(each for each in self.wagers if each.name == name)

    def required_strategy(self) -> Strategy:
        """Return the strategy, or raise InputError if the game has none."""
        if self.strategy is None:
            raise InputError("The player makes no decisions in this game, so it has no strategy.")
        return self.strategy

    def player(self) -> Player:
        """Return a player who follows the strategy, if there is one."""
        return self.strategy.player() if self.strategy else Onlooker()

    def warnings(self) -> list[str]:
        """What only the analysis shows to be odd about the game."""
        return []

    def other_rtps(self) -> dict[str, Fraction]:
        """The first wager's RTP on each other basis that someone might quote."""
        return {}

    def other_strategies(self) -> dict[str, Fraction]:
        """The first wager's RTP under each other strategy that someone might quote, by name."""
        return {}

    def strategies_near(self, rtp: Fraction) -> dict[str, Fraction]:
        """Like `other_strategies`, for those too slow to derive unless they might return this."""
        return {}

    def every_rtp(self) -> dict[str, Fraction]:
        """The RTP of every bet that can be made, at every level, by what it is a share of."""
        return {each.basis: each.rtp for each in self.wagers}

    def net_wins(self) -> tuple[Mapping[Fraction, Fraction], str | None]:
        """The first wager's chance of each net win, to about 12 places, and what was left out."""
        return self.wagers[0].distribution().by_net or {}, None

    def stages(self, wager: Wager) -> Sequence[Stage]:
        """The kinds of play that a stake on this wager leads to. The first comes once a round."""
        return [Stage(wager.distribution())]

    def plays_of(self, wager: Wager, results: Sequence[Settled], bet: int) -> Sequence[Play]:
        """Return the plays in the engine's settlement of a stake of `bet` on this wager."""
        return [Play(0, wager.outcome_of(results, bet))]

    def fixed_returns(self) -> frozenset[Fraction] | None:
        """Every multiple of its stake that one hand can be paid, if there is such a list."""
        return None

    def break_even(self, line: str) -> BreakEven:
        """Return the least pay for this line of the paytable at which the game returns 100%."""
        raise InputError(
            "A break-even can be found only for a hand in a video poker paytable, and this game "
            "has none. To try another pay or rule, use --set."
        )

    @abstractmethod
    def outcome_space(self) -> tuple[str, int]:
        """What the generator chooses among in a round, and how many of those there are."""

    @abstractmethod
    def top_awards(self) -> list[TopAward]:
        """The top award of every bet that can be made, at every level."""

    @abstractmethod
    def appraiser(self) -> Appraiser: ...

    @abstractmethod
    def sections(self) -> list[Section]:
        """The family's part of the PAR sheet."""

    @abstractmethod
    def workings(self) -> Workings:
        """The family's part of the PAR workbook, with formulas from its pays to its figures."""

    @abstractmethod
    def json(self) -> dict[str, object]:
        """The family's part of the PAR sheet, as keys of the JSON document."""


class Onlooker:
    """The `Player` of a game with no decisions."""

    def choose(self, turn: Turn) -> str:
        raise InputError(f"The engine asks {turn.place} to choose, but the game has no decisions.")
