"""One wager's simulated outcomes, tested against its exact probabilities."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import log, sqrt

from scipy.special import ndtr, ndtri

from audit.rtp.contract import GameMath, Outcome, Stage, Wager
from audit.simulate.rounds import OutcomeTally, Settlement
from audit.stats.sums import RunningSum, sum_tail_bound
from audit.stats.tails import binomial_tails
from engine.games.events import Settled

FEWEST_ROUNDS = 1_000


@dataclass(frozen=True)
class SimulatedOutcome:
    """How often an outcome came, with its exact chance and the p-value of that count."""

    outcome: Outcome
    chance: Fraction
    count: int
    plays: int  # of its stage, among which it was counted

    @cached_property
    def p_value(self) -> float:
        return binomial_tails(self.count, self.plays, float(self.chance)) if self.chance else 0.0

    @property
    def expected(self) -> Fraction:
        return self.chance * self.plays


@dataclass(frozen=True)
class WagerCheck:
    """The tests of one wager, on the one stake of each round that was tallied for it."""

    name: str
    exact_rtp: Fraction
    counts_by_net: Counter[Fraction]
    frequencies: list[SimulatedOutcome]
    unseen: list[str]  # the outcomes that never came
    untested: list[str]  # what the math could not say, and so what no run can test
    standard_error: float
    rtp_p_value: float | None  # None if the RTP is among the untested
    rtp_method: str

    @property
    def rtp(self) -> float:
        """The simulated RTP."""
        return 1 + moment(self.counts_by_net, 1)

    @property
    def p_values(self) -> list[float]:
        of_rtp = [] if self.rtp_p_value is None else [self.rtp_p_value]
        return [*of_rtp, *(each.p_value for each in self.frequencies)]

    def smallest_rtp_error(self, level: float) -> float:
        """About the least RTP error that the RTP test alone would find nine times in ten."""
        return (sqrt(2 * log(2 / level)) + float(ndtri(0.9))) * self.standard_error


class Sample:
    """The outcomes of one wager in a run."""

    def __init__(self, stages: int) -> None:
        self.nets: Counter[Fraction] = Counter()  # of whole rounds
        # Each by stage: the plays whose outcomes can be counted as independent trials, and the
        # other plays of the same stakes.
        self.sampled = [Counter[Outcome]() for _ in range(stages)]
        self.further = [Counter[Outcome]() for _ in range(stages)]
        self.impossible: Counter[Outcome] = Counter()  # on any hand or seat


class WagerJudge:
    """Collects a wager's outcomes, and tests the count of each and the RTP."""

    def __init__(self, math: GameMath, wager: Wager) -> None:
        self._math, self._wager, self.stages = math, wager, math.stages(wager)

    def add(self, sample: Sample, tally: OutcomeTally, stake: int) -> None:
        """Add a job's rounds to the sample."""
        for results, count in self._of_wager(tally.settlements):
            sample.nets[Fraction(sum(it.paid - it.staked for it in results), stake)] += count
            for play in self._math.plays_of(self._wager, results, stake):
                counts = sample.sampled if play.is_sampled else sample.further
                counts[play.stage][play.outcome] += count
                if play.outcome not in self.stages[play.stage].distribution.chances:
                    sample.impossible[play.outcome] += count
        for results, count in self._of_wager(tally.untested):
            for play in self._math.plays_of(self._wager, results, stake):
                if play.outcome not in self.stages[play.stage].distribution.chances:
                    sample.impossible[play.outcome] += count

    def check(self, sample: Sample) -> WagerCheck:
        frequencies, unseen, unseen_in_classes = [], [], 0
        for classes, counts in zip(self._classes, sample.sampled, strict=True):
            seen = Counter[str]()
            for outcome, count in counts.items():
                seen[outcome.name] += 0 if outcome in sample.impossible else count
            kinds_seen = Counter(each.name for each in counts if each not in sample.impossible)
            for outcome, chance, size in classes:
                count = seen[outcome.name]
                frequencies.append(SimulatedOutcome(outcome, chance, count, counts.total()))
                unseen += [] if count else [outcome.name]
                unseen_in_classes += size - kinds_seen[outcome.name] if count else 0
        if unseen_in_classes:
            unseen.append(
                f"{unseen_in_classes:,} of the individual amounts within the ranges of pays that "
                "did come up"
            )
        frequencies += [
            SimulatedOutcome(outcome, Fraction(0), count, 0)
            for outcome, count in sample.impossible.most_common()
        ]
        untested = [stage.untested for stage in self.stages if stage.untested]
        wager, error = self._wager, self._standard_error(sample.nets)
        rtp_test = (None, "not tested") if untested else self._test_rtp(sample, error)
        return WagerCheck(
            wager.name, wager.rtp, sample.nets, frequencies, unseen, untested, error, *rtp_test
        )

    def _of_wager(
        self, counts: Counter[tuple[str, Settlement]]
    ) -> Iterator[tuple[list[Settled], int]]:
        for (name, settlement), count in sorted(counts.items()):
            if name == self._wager.name:
                yield [Settled("", *each) for each in settlement], count

    @cached_property
    def _classes(self) -> list[list[tuple[Outcome, Fraction, int]]]:
        return [list(_classes_of(stage)) for stage in self.stages]

    @cached_property
    def _by_net(self) -> Sequence[dict[Fraction, Fraction] | None]:
        return [stage.distribution.by_net for stage in self.stages]

    @cached_property
    def _running_sum(self) -> RunningSum:
        return RunningSum(
            [by_net or {} for by_net in self._by_net], [stage.a_round for stage in self.stages]
        )

    def _standard_error(self, nets: Counter[Fraction]) -> float:
        """Return the simulated RTP's standard error.

        The exact variance is used if it is known: a sample with no jackpot would understate it.
        """
        variance: Fraction | float | None = self._wager.variance
        if variance is None and len(self.stages) == 1 and (by_net := self._by_net[0]):
            variance = sum(p * (net + 1 - self._wager.rtp) ** 2 for net, p in by_net.items())
        if variance is None:
            variance = moment(nets, 2, about=moment(nets, 1))
        return sqrt(variance / nets.total())

    def _test_rtp(self, sample: Sample, error: float) -> tuple[float, str]:
        rounds, total = sample.nets.total(), sum(net * n for net, n in sample.nets.items())
        # A jackpot, or a run of free spins, makes the total too lopsided for a normal test.
        if len(self.stages) > 1:
            plays = [
                a.total() + b.total() for a, b in zip(sample.sampled, sample.further, strict=True)
            ]
            p_value = self._running_sum.p_value(rounds, plays, Fraction(total))
            return p_value, "exponential martingale over every play"
        if by_net := self._by_net[0]:
            return min(1.0, 2 * sum_tail_bound(by_net, rounds, Fraction(total))), "Chernoff bound"
        method = "normal, with the sample's variance"
        if rounds < FEWEST_ROUNDS:
            return 1.0, method
        gap = abs(1 + moment(sample.nets, 1) - float(self._wager.rtp))
        return float(2 * ndtr(-gap / error)) if error else 0.0, method


def moment(counts: Counter[Fraction], power: int, about: float = 0) -> float:
    """Return the mean of (net win - about) ** power over the counted rounds."""
    total = sum(count * (float(net) - about) ** power for net, count in counts.items())
    return total / counts.total()


def _classes_of(stage: Stage) -> Iterator[tuple[Outcome, Fraction, int]]:
    """Yield the outcomes that share a name as one, with their chance and their number."""
    chances, by_name = stage.distribution.chances, defaultdict(list)
    for outcome in chances:
        by_name[outcome.name].append(outcome)
    for name, outcomes in by_name.items():
        chance = sum(map(chances.__getitem__, outcomes), Fraction(0))
        yield outcomes[0] if len(outcomes) == 1 else Outcome(name, None), chance, len(outcomes)
