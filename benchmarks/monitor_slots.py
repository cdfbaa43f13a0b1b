"""False alarms of the band of `audit monitor` on the shipped slot, for a log and for an export.

    python benchmarks/monitor_slots.py

Spins are sampled from their exact distribution, and every log gets the band of its own spins.
"""

from collections import Counter
from functools import cache
from itertools import count

import numpy as np

from audit.luck.bands.law import Law
from audit.luck.bands.spread import Spread
from audit.monitor.theory import Theory
from audit.rtp.appraisal import Played
from audit.rtp.slot.round_wins import wins_by_award
from audit.rtp.variant import Variant
from rng.seeds import round_chance

LEVELS = np.array([0.05, 0.01, 0.001])
LOGS = 10_000


def sampler(spin, generator):
    rows = [
        (win, award, chance)
        for award, wins in wins_by_award(spin).items()
        for win, chance in zip(*wins, strict=True)
    ]
    wins, awards, chances = np.array(rows).T

    def sample(spins):
        counts = generator.multinomial(spins, chances)
        return counts @ wins, round(counts @ awards)

    return sample


def first_two_steps(game, math):
    """The steps of luck of a paid spin and of a free one, from a round that has both."""
    bet = game.read_bet(game.level_bet(1))
    rounds = (game.deal(bet, round_chance(n.to_bytes(64), bytes(16), bytes(32))) for n in count())
    featured = next(each for each in rounds if each.showdown[1:])
    (appraisal,) = math.appraiser().appraise([Played(bet, [], featured)])
    return [np.array([step.sizes, step.chances]) for step, _bet in appraisal.steps[:2]]


def main():
    variant, generator = Variant.load("lighthouse"), np.random.default_rng(1)
    math = variant.analyse()
    feature, theory = math.analysis.free_spins, Theory.of(variant.game, math)
    paid, free = sampler(feature.paid, generator), sampler(feature.free, generator)
    steps = first_two_steps(variant.game, math)

    @cache
    def law(*spins):
        paid, free = (
            Spread.of(sizes, n * chances) for (sizes, chances), n in zip(steps, spins, strict=True)
        )
        return Law(paid + free)

    print(f"The share of {LOGS:,} logs below and above the band, at levels {LEVELS}")
    for rounds in (10**3, 10**4, 10**5):
        exported, tails = Law(theory.spread(np.ones(1), np.array([rounds]))), Counter()
        for _ in range(LOGS):
            (won, waiting), free_spins = paid(rounds), 0
            while waiting:
                free_spins += waiting
                more, waiting = free(waiting)
                won += more
            luck = won - rounds * float(math.rtp)
            for name, each in (("log", law(rounds, free_spins)), ("export", exported)):
                tails[name] += np.array([each.below(luck), each.above(luck)]) <= LEVELS[:, None] / 2
        for name, alarms in tails.items():
            shares = " | ".join(f"{low:6.2%} {high:6.2%}" for low, high in alarms / LOGS)
            print(f"{name:6} {rounds:>7,} | {shares}", flush=True)


if __name__ == "__main__":
    main()
