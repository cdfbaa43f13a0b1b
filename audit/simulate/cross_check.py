"""The engine against the math: simulated outcomes, tested against the exact probabilities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from audit.rtp.contract import GameMath
from audit.simulate.rounds import OutcomeTally, play_rounds
from audit.simulate.wager_check import FEWEST_ROUNDS, Sample, WagerCheck, WagerJudge
from audit.verdict import Verdict
from audit.workers import Workers
from engine.catalog.game import Game
from engine.games.video_poker.categories import hand_in_words

# Large enough that a wrong pay is not rounded into a right one.
_AMOUNT = 100


@dataclass(frozen=True)
class CrossCheck:
    """The result of playing the engine and testing its outcomes against the exact math."""

    confidence: float
    seed: bytes
    hands: int
    tally: OutcomeTally
    wagers: Sequence[WagerCheck]
    is_only_wager: bool = True  # whether the game has no more than one

    @property
    def p_values(self) -> list[float]:
        return [p_value for wager in self.wagers for p_value in wager.p_values]

    @property
    def level(self) -> float:
        """The p-value at which one test fails: all the tests share the risk equally."""
        return (1 - self.confidence) / len(self.p_values)

    @property
    def unseen(self) -> list[str]:
        """The outcomes that never came."""
        return [hand_in_words(name) + self.on(it) for it in self.wagers for name in it.unseen]

    @property
    def untested(self) -> list[str]:
        """What no run can test, because the math left it out."""
        return [what + self.on(wager) for wager in self.wagers for what in wager.untested]

    def on(self, wager: WagerCheck) -> str:
        """Return the words that say which wager is meant, if the game has several."""
        return "" if self.is_only_wager else f" on {wager.name}"

    @property
    def verdict(self) -> Verdict:
        if min(self.p_values) <= self.level or self.tally.unbalanced:
            return Verdict.FAIL
        if self.untested or self.tally.rounds < FEWEST_ROUNDS:
            return Verdict.INSUFFICIENT
        return Verdict.PASS


def cross_check(
    game: Game,
    math: GameMath,
    *,
    wagers: Sequence[str] = (),
    coins: int | None,
    hands: int,
    rounds: int,
    seed: bytes,
    workers: Workers,
    advance: Callable[[int], None],
    confidence: float = 0.99,
) -> CrossCheck:
    """Play rounds by the analysed strategy, and test each outcome's count and the RTP.

    The named wagers, or else all of the game's, ride on the same rounds.
    """
    amounts = {name: _AMOUNT * game.bet_unit(name) for name in wagers or game.rules.wagers}
    bet = game.level_bet(_AMOUNT * game.bet_unit(), hands, coins, amounts)
    stakes = {stake.wager: stake.total for stake in game.rules.read_bet(bet).stakes}
    judges = {name: WagerJudge(math, math.wager(name)) for name in amounts}
    samples = {name: Sample(len(judge.stages)) for name, judge in judges.items()}
    total = OutcomeTally()
    for tally in play_rounds(game, math.player(), bet, rounds, seed, workers):
        total.add(tally)
        for name, judge in judges.items():
            judge.add(samples[name], tally, stakes[name])
        advance(tally.rounds)
    checks = [judge.check(samples[name]) for name, judge in judges.items()]
    return CrossCheck(confidence, seed, hands, total, checks, len(math.wagers) == 1)
