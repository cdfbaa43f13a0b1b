"""How often `audit simulate` fails a sound slot, on spins sampled from its exact distribution."""

import re
import sys
from collections import Counter
from fractions import Fraction

import numpy as np

from audit.rtp.contract import GameMath, Outcome
from audit.rtp.variant import Variant
from audit.simulate.cross_check import CrossCheck
from audit.simulate.rounds import OutcomeTally
from audit.simulate.wager_check import Sample, WagerJudge
from audit.stats.tails import binomial_upper_tail
from audit.verdict import Verdict
from tests.support.studio_slots import math_of, studio_slot

RUNS = 2_000
ROUNDS = (1_000, 200_000)
CONFIDENCE = 0.99


def games() -> dict[str, GameMath]:
    long_tail = studio_slot(stops=50, lines=10, award=[0, 0, 30, 45, 75], multiplier=10)
    long_tail["pays"]["W"][-1] = 1_000_000
    plain = studio_slot(stops=20, lines=0)
    del plain["free_spins"]
    return {
        "lighthouse": Variant.load("lighthouse").analyse(),
        "a jackpot, and 30 free spins or more at x10": math_of(long_tail),
        "243 ways, with no free spins": math_of(plain),
    }


class Spins:
    """Samples the outcomes of one stage."""

    def __init__(self, chances: dict[Outcome, Fraction]) -> None:
        self._outcomes, self._chances = list(chances), np.array([*map(float, chances.values())])
        awards = (re.search(r"awards (\d+)", each.name) for each in chances)
        self._awards = np.array([int(found[1]) if found else 0 for found in awards])

    def play(self, random: np.random.Generator, spins: int, into: Counter[Outcome]) -> int:
        """Count so many spins, and return how many more they award."""
        counts = random.multinomial(spins, self._chances)
        into.update({self._outcomes[at]: int(counts[at]) for at in np.flatnonzero(counts)})
        return int(counts @ self._awards)


def sound_sample(random: np.random.Generator, stages: list[Spins], rounds: int) -> Sample:
    sample = Sample(len(stages))
    awarded = stages[0].play(random, rounds, sample.sampled[0])
    counts = sample.sampled[-1]
    while awarded:
        awarded, counts = stages[1].play(random, awarded, counts), sample.further[1]
    plays = [each for counts in sample.sampled + sample.further for each in counts.items()]
    # The tests need only the rounds' number and their total.
    sample.nets[sum(outcome.net * count for outcome, count in plays) / rounds] = rounds
    return sample


def main() -> None:
    random, missed = np.random.default_rng(0), False
    for name, math in games().items():
        judge = WagerJudge(math, math.wagers[0])
        stages = [Spins(dict(stage.distribution.chances)) for stage in judge.stages]
        for rounds in ROUNDS:
            alarms = 0
            for _ in range(RUNS):
                wager = judge.check(sound_sample(random, stages, rounds))
                check = CrossCheck(CONFIDENCE, b"", 1, OutcomeTally(rounds), [wager])
                alarms += check.verdict == Verdict.FAIL
            missed |= binomial_upper_tail(alarms, RUNS, 1 - CONFIDENCE) < 0.001
            print(f"{alarms:3} of {RUNS:,} runs failed at {rounds:7,} rounds: {name}", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
