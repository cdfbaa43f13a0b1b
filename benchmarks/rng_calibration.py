"""How often the outcome tests raise a false alarm on fair data from NumPy's own generator.

    python benchmarks/rng_calibration.py [--size small|large] [--samples N] [--shape NAME]...

`--shape sources` stands for all the fractions, weighted outcomes, columns and altered decks.

A small sample has the fewest rows that can pass, where the approximations are at their worst. The
alarms of the verdict, of each test and of each p-value get a one-sided binomial test, and
continuous p-values a test of uniformity. The exit code is 1 if any of these checks fails, at 99%
confidence over them all.
"""

import argparse
import sys

import numpy as np

from audit.stats.shape import Shape
from tests.support.false_alarms import (
    checks_of_each_test,
    fair_readings,
    fewest_rows,
    verdict_checks,
)
from tests.support.shufflers import DECK, LOTTERY, ROULETTE, WORDS
from tests.support.sources import FAIR

# Each with the rows of a large sample.
SHAPES = {
    "deck": (DECK, 7_000),
    "6-deck-shoe": (Shape(52, 6, 312, is_cards=True), 1_100),
    "10-of-deck": (Shape(52, 1, 10, is_cards=True), 10_000),
    "20-of-8-decks": (Shape(52, 8, 20, is_cards=True), 7_000),
    "5-of-39-sorted": (LOTTERY, 20_000),
    "20-of-80-sorted": (Shape(80, 1, 20, is_sorted=True), 10_000),
    "6-of-1000": (Shape(1000, 1, 6), 10_000),
    "3-dice-sorted": (Shape(6, None, 3, is_sorted=True), 20_000),
    "10-dice": (Shape(6, None, 10), 5_000),
    "coin": (Shape(2, None, 1), 50_000),
    "roulette": (ROULETTE, 120_000),
    "32-bit-words": (WORDS, 20_000),
    **{name: (name, 10_000) for name in FAIR},
}


def main() -> int:
    parser = argparse.ArgumentParser(description="Count the outcome tests' false alarms.")
    parser.add_argument("--size", choices=("small", "large"), default="small")
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--rows", type=int, help="in place of the size's")
    parser.add_argument("--shape", choices=[*SHAPES, "sources"], action="append")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    every_check = []
    asked = options.shape or SHAPES
    for name in (name for name in SHAPES if name in asked or (name in FAIR and "sources" in asked)):
        shape, large = SHAPES[name]
        rows = options.rows or (large if options.size == "large" else fewest_rows(shape))
        random = np.random.default_rng([options.seed, rows, *name.encode()])
        samples = [fair_readings(random, shape, rows) for _ in range(options.samples)]
        verdicts, checks = verdict_checks(samples), checks_of_each_test(samples)
        every_check += verdicts + checks
        print(f"{name}, {rows:,} rows: {'; '.join(check.outcome for check in verdicts)}")
        for kind, is_uniformity in (("alarms", False), ("uniformity", True)):
            if of_kind := [check for check in checks if check.is_uniformity == is_uniformity]:
                worst = min(of_kind, key=lambda check: check.p_value)
                print(
                    f"  worst of {len(of_kind)} checks of {kind}: {worst.name}, "
                    f"{worst.outcome}, p = {worst.p_value:.2g}",
                    flush=True,
                )
    smallest, limit = min(check.p_value for check in every_check), 0.01 / len(every_check)
    print(f"Smallest p of {len(every_check):,}: {smallest:.2g}; the limit is {limit:.2g}.")
    return int(smallest <= limit)


if __name__ == "__main__":
    sys.exit(main())
