"""The engine against the math: simulated outcomes, tested against the exact probabilities."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import log, sqrt

from scipy.special import ndtr, ndtri

from audit.rtp.contract import Distribution, GameMath, Outcome, Wager
from audit.simulate.rounds import OutcomeTally, Settlement, play_rounds
from audit.stats.sums import sum_tail_bound
from audit.stats.tails import binomial_tails
from audit.verdict import Verdict
from audit.workers import Workers
from engine.catalog.game import Game
from engine.games.events import Settled

FEWEST_ROUNDS = 1_000
# Large enough that a wrong pay is not rounded into a right one.
_AMOUNT = 100


@dataclass(frozen=True)
class SimulatedOutcome:
    """How often an outcome came, with its exact chance and the p-value of that count."""

    outcome: Outcome
    chance: Fraction
    count: int
    p_value: float


@dataclass(frozen=True)
class WagerCheck:
    """The tests of one wager, on the one stake of each round that was tallied for it."""

    name: str
    exact_rtp: Fraction
    counts_by_net: Counter[Fraction]
    frequencies: list[SimulatedOutcome]
    standard_error: float
    rtp_p_value: float
    rtp_method: str

    @property
    def rtp(self) -> float:
        """The simulated RTP."""
        return 1 + moment(self.counts_by_net, 1)

    @property
    def p_values(self) -> list[float]:
        return [self.rtp_p_value, *(each.p_value for each in self.frequencies)]

    def smallest_rtp_error(self, level: float) -> float:
        """About the least RTP error that the RTP test alone would find nine times in ten."""
        return (sqrt(2 * log(2 / level)) + float(ndtri(0.9))) * self.standard_error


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
        return [
            each.outcome.name + self.on(wager)
            for wager in self.wagers
            for each in wager.frequencies
            if not each.count
        ]

    def on(self, wager: WagerCheck) -> str:
        """Return the words that say which wager is meant, if the game has several."""
        return "" if self.is_only_wager else f" on {wager.name}"

    @property
    def verdict(self) -> Verdict:
        if min(self.p_values) <= self.level or self.tally.unbalanced:
            return Verdict.FAIL
        return Verdict.PASS if self.tally.rounds >= FEWEST_ROUNDS else Verdict.INSUFFICIENT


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
    tally = play_rounds(game, math.player(), bet, rounds, seed, workers, advance)
    checks = [_check_wager(math.wager(name), stakes[name], tally) for name in amounts]
    return CrossCheck(confidence, seed, hands, tally, checks, len(math.wagers) == 1)


def _check_wager(wager: Wager, stake: int, tally: OutcomeTally) -> WagerCheck:
    distribution = wager.distribution()
    outcomes: Counter[Outcome] = Counter()
    nets: Counter[Fraction] = Counter()
    for results, count in _of_wager(wager, tally.settlements):
        outcomes[wager.outcome_of(results, stake)] += count
        nets[Fraction(sum(each.paid - each.staked for each in results), stake)] += count
    # One impossible pay is a failure, whichever hand it is on.
    for results, count in _of_wager(wager, tally.untested):
        if (outcome := wager.outcome_of(results, stake)) not in distribution.chances:
            outcomes[outcome] += count
    chances = {**distribution.chances}
    chances |= {outcome: Fraction(0) for outcome in outcomes if outcome not in chances}
    frequencies = [
        SimulatedOutcome(
            outcome, chance, outcomes[outcome], _p_value(outcomes[outcome], tally.rounds, chance)
        )
        for outcome, chance in chances.items()
    ]
    error = _standard_error(nets, wager.rtp, distribution)
    rtp_test = _test_rtp(nets, wager.rtp, distribution, error)
    return WagerCheck(wager.name, wager.rtp, nets, frequencies, error, *rtp_test)


def _of_wager(
    wager: Wager, counts: Counter[tuple[str, Settlement]]
) -> list[tuple[list[Settled], int]]:
    return [
        ([Settled("", *each) for each in settlement], count)
        for (name, settlement), count in sorted(counts.items())
        if name == wager.name
    ]


def moment(counts: Counter[Fraction], power: int, about: float = 0) -> float:
    """Return the mean of (net win - about) ** power over the counted rounds."""
    total = sum(count * (float(net) - about) ** power for net, count in counts.items())
    return total / counts.total()


def _standard_error(counts: Counter[Fraction], rtp: Fraction, distribution: Distribution) -> float:
    """Return the simulated RTP's standard error.

    It comes from the exact variance if that is known: a sample with no jackpot would understate it.
    """
    if by_net := distribution.by_net:
        variance = float(sum(chance * (net + 1 - rtp) ** 2 for net, chance in by_net.items()))
    else:
        variance = moment(counts, 2, about=moment(counts, 1))
    return sqrt(variance / counts.total())


def _p_value(count: int, rounds: int, chance: Fraction) -> float:
    return float(binomial_tails(count, rounds, float(chance))) if chance else 0.0


def _test_rtp(
    counts: Counter[Fraction], rtp: Fraction, distribution: Distribution, error: float
) -> tuple[float, str]:
    rounds = counts.total()
    if by_net := distribution.by_net:
        # A jackpot makes the total too lopsided for a normal test.
        total = sum(net * count for net, count in counts.items())
        return min(1.0, 2 * sum_tail_bound(by_net, rounds, Fraction(total))), "Chernoff bound"
    method = "normal, with the sample's variance"
    if rounds < FEWEST_ROUNDS:
        return 1.0, method
    gap = abs(1 + moment(counts, 1) - float(rtp))
    return float(2 * ndtr(-gap / error)) if error else 0.0, method
