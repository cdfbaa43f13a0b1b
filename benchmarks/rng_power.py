"""Which faulty generators the outcome tests catch, at 99% confidence.

    python benchmarks/rng_power.py [--faults decks|sources] [--rows N] [--trials N] [--seed N]

The faults are in shuffles of one deck, or else in fractions, weighted outcomes, columns and altered
decks.
It prints a Markdown table. The exit code is 1 if a fault that must be caught was ever missed.
"""

import argparse
import sys
from collections import Counter
from functools import partial

import numpy as np

from audit.stats.judgement import Judgement
from tests.support import shufflers
from tests.support.shufflers import DECK, battery_for
from tests.support.sources import FAULTS, judge

TESTS_NAMED = 3


def halfway(random, shape, count):
    return shufflers.biased_for_a_while(random, shape, count, count // 2, count // 2)


def burst(random, shape, count, length):
    start = random.integers(count - length)
    return shufflers.biased_for_a_while(
        random, shape, count, start, length, shufflers.swap_with_any
    )


MUST_CATCH = {
    "Sattolo's shuffle": shufflers.sattolo,
    "Swap with any card": shufflers.swap_with_any,
    "8-bit modulo": shufflers.modulo,
    "Sorting by a random comparator": shufflers.random_comparator,
    "A fixed order, cut": shufflers.only_cut,
    "Seven riffles of an unknown order": shufflers.riffled,
    "24-bit seed": shufflers.short_seed,
    "One card kept from the top": shufflers.kept_from_the_top,
    "8-bit modulo from halfway": halfway,
}
SUBTLER = {
    "Fisher-Yates never picks the last card": shufflers.never_the_last,
    "Fisher-Yates stops one swap early": shufflers.stops_early,
    "Ten riffles of an unknown order": partial(shufflers.riffled, times=10),
    "Ten riffles of the previous deck": partial(shufflers.riffled_from_the_last, times=10),
    "Top card kept from the previous deck, 1 in 200": shufflers.top_card_stays,
    "Royal flush planted, 1 in 10,000": shufflers.planted_royal,
    "Swap with any card, for 2,000 decks": partial(burst, length=2_000),
    "Swap with any card, for 200 decks": partial(burst, length=200),
    "32-bit seed": partial(shufflers.short_seed, bits=32),
    "40-bit seed": partial(shufflers.short_seed, bits=40),
    "Seeded by the second, a deal a minute": shufflers.seeded_by_the_second,
    "C `rand` seeded by the millisecond": shufflers.seeded_by_the_millisecond,
    "32-bit LCG, by remainder": shufflers.lcg_remainders,
    "RANDU, scaled": shufflers.lcg_scaled,
    "MINSTD, scaled": partial(shufflers.lcg_scaled, multiplier=16807, modulus=2**31 - 1),
    "10-bit modulo": partial(shufflers.modulo, bits=10),
    "16-bit modulo": partial(shufflers.modulo, bits=16),
}


def judge_decks(fault, random, rows):
    battery = battery_for(DECK)
    return Judgement(tuple(battery.measure([battery.tally(fault(random, DECK, rows))])))


def judge_source(fault, random, rows):
    return judge(*fault(random, rows))


SETS = {"decks": (MUST_CATCH | SUBTLER, judge_decks), "sources": (FAULTS, judge_source)}


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the outcome tests' power.")
    parser.add_argument("--faults", choices=SETS, default="decks")
    parser.add_argument("--rows", "--decks", type=int, default=200_000)
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    (faults, judged), any_missed = SETS[options.faults], False
    print("| Fault | Caught | By |\n|---|---|---|")
    for name, fault in faults.items():
        random = np.random.default_rng([options.seed, *name.encode()])
        caught, catchers = 0, Counter()
        for _ in range(options.trials):
            judgement = judged(fault, random, options.rows)
            failed = list(filter(judgement.findings, judgement.readings))
            failed.sort(key=lambda reading: min(found.p_value for found in reading.measurements))
            caught += bool(failed)
            catchers.update(reading.test for reading in failed)
        any_missed |= name in MUST_CATCH and caught < options.trials
        names = [test for test, _ in catchers.most_common(TESTS_NAMED)]
        if len(catchers) > TESTS_NAMED:
            names.append(f"{len(catchers) - TESTS_NAMED} more")
        print(f"| {name} | {caught} of {options.trials} | {'; '.join(names)} |", flush=True)
    return int(any_missed)


if __name__ == "__main__":
    sys.exit(main())
