"""What a proof is given, and what it finds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from audit.rtp.contract import GameMath
from audit.verdict import Verdict
from audit.workers import Workers
from engine.catalog.game import Game

TOO_SLOW_FOR_QUICK = "This proof takes too long for a quick report. A full report includes it."


class Subject(NamedTuple):
    """A game and its analysis, with the means to examine them."""

    game: Game
    math: GameMath
    workers: Workers
    is_quick: bool


class Finding(NamedTuple):
    """How many rounds were dealt, and the first disagreement with the analyser, in words."""

    rounds: int
    fault: str = ""


@dataclass(frozen=True)
class Proof:
    """One proof: exactly what it covers and what it does not, and its result."""

    name: str
    covers: str
    does_not_cover: str
    rounds: int = 0
    fault: str = ""
    why_left_out: str = ""

    @property
    def verdict(self) -> Verdict:
        if self.fault:
            return Verdict.FAIL
        return Verdict.PASS if self.rounds else Verdict.INSUFFICIENT

    def found(self, findings: Iterable[Finding]) -> Self:
        """Return this proof with its result. The work stops at the first fault."""
        rounds = 0
        for each in findings:
            rounds += each.rounds
            if each.fault:
                return replace(self, rounds=rounds, fault=each.fault)
        return replace(self, rounds=rounds)

    def left_out(self, why: str = TOO_SLOW_FOR_QUICK) -> Self:
        return replace(self, why_left_out=why)
