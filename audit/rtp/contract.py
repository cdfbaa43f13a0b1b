"""What the analysis of every family of games offers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Protocol

from audit.files.cards import SeenCard
from audit.render.model import Section, Table
from audit.rtp.appraisal import Appraiser
from engine.games.contract import Turn
from engine.games.events import Settled


class Player(Protocol):
    """A strategy that can play the engine's rounds."""

    def choose(self, turn: Turn) -> str:
        """Return one of the turn's actions."""


class Outcome(NamedTuple):
    """A named way for one hand or seat to end, with its net win."""

    name: str
    net: Fraction | None  # in initial bets; None for an outcome that covers many amounts


@dataclass(frozen=True)
class Distribution:
    """The exact probability of each outcome of one hand or seat."""

    chances: Mapping[Outcome, Fraction]

    @property
    def by_net(self) -> dict[Fraction, Fraction] | None:
        """The chance of each net win, or None if some outcome covers many amounts."""
        merged: dict[Fraction, Fraction] = {}
        for outcome, chance in self.chances.items():
            if outcome.net is None:
                return None
            merged[outcome.net] = merged.get(outcome.net, Fraction(0)) + chance
        return merged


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


class GameMath(Protocol):
    """The exact analysis of one game under one strategy. Each family implements it."""

    @property
    def strategy(self) -> str:
        """The name of the strategy that the figures are exact for."""

    @property
    def strategy_in_words(self) -> str: ...

    @property
    def basis(self) -> str:
        """What `rtp` is a share of."""

    @property
    def method(self) -> str:
        """How the figures are computed, in words for a report."""

    @property
    def rtp(self) -> Fraction:
        """The return to player, as a share of the initial bet."""

    @property
    def rtp_total_staked(self) -> Fraction:
        """The return to player, as a share of all stakes, later ones included."""

    def warnings(self) -> list[str]:
        """What only the analysis shows to be odd about the game."""

    def other_rtps(self) -> dict[str, Fraction]:
        """The RTP on each other basis that someone might quote."""

    def wagers(self) -> dict[str, Fraction]:
        """The RTP of each bet that can be made, by what it is a share of."""

    def outcome_space(self) -> tuple[str, int]:
        """What the generator chooses among in a round, and how many of those there are."""

    def distribution(self) -> Distribution: ...

    def net_wins(self) -> tuple[Mapping[Fraction, Fraction], str | None]:
        """The chance of each net win, to about 12 places, and what was left out to list them."""

    def fixed_returns(self) -> frozenset[Fraction] | None:
        """Every multiple of its stake that one hand can be paid, if no decision adds a stake."""

    def appraiser(self) -> Appraiser: ...

    def outcome_of(self, results: Sequence[Settled], bet: int) -> Outcome:
        """Which outcome the engine's settlement of one hand or seat is."""

    def player(self) -> Player:
        """Return a player who follows the analysed strategy."""

    def advise(self, cards: Sequence[SeenCard]) -> Advice:
        """Return the value of each choice with these cards."""

    def strategy_sheet(self) -> StrategySheet: ...

    def strategy_summary(self) -> list[Section]:
        """Return the sections that describe the strategy in the full PAR sheet."""

    def sections(self) -> list[Section]:
        """The family's part of the PAR sheet."""

    def json(self) -> dict[str, object]:
        """The family's part of the PAR sheet, as keys of the JSON document."""
