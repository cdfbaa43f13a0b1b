"""How often the bit tests raise a false alarm on fair files from NumPy's PCG64.

    python benchmarks/bits_calibration.py [--case NAME]... [--samples N] [--seed N]

Each file is read and judged as a user's would be. A test raises an alarm if its smallest p-value
is at most 1% divided by its number of p-values. Every count of alarms gets a one-sided binomial
test against 1%. The exit code is 1 if any is too high, at 99% confidence over all the counts.
"""

import argparse
import io
import sys
from collections import Counter

import numpy as np
from scipy import stats

from audit.randomness.bits.examine import examine_bits
from audit.stats.judgement import Judgement
from audit.verdict import Verdict
from audit.workers import Workers

LEVEL = 0.01
# Sequences, bits in each, and files.
CASES = {
    "tiny": (1, 1_000, 5_000),
    "small": (1, 10_000, 5_000),
    "medium": (1, 104_000, 2_000),
    "large": (1, 1_000_000, 1_000),
    "many-tiny": (200, 1_000, 1_000),
    "many-small": (100, 10_000, 1_000),
    "many-medium": (60, 50_000, 1_000),
}


def judge(data: bytes, length: int) -> Judgement:
    examination = examine_bits(
        io.BufferedReader(io.BytesIO(data)),
        "fair bits",
        form="binary",
        word_bits=None,
        sequence_bits=length,
        nist_compatible=False,
        workers=Workers(None, 1),
    )
    return Judgement(tuple(examination.readings), 1 - LEVEL)


def calibrate(sequences: int, length: int, files: int, random: np.random.Generator) -> list[float]:
    trials, alarms = Counter(), Counter()
    for _ in range(files):
        whole = judge(random.bytes(sequences * length // 8), length)
        alone = {each.test: Judgement((each,), 1 - LEVEL) for each in whole.readings}
        for name, judgement in {"verdict": whole, **alone}.items():
            if judgement.p_value_count:
                trials[name] += 1
                alarms[name] += judgement.verdict is Verdict.FAIL

    print(f"\n{files:,} files of {sequences:,} x {length:,} bits")
    p_values = []
    for name, count in trials.items():
        p_values.append(float(stats.binom.sf(alarms[name] - 1, count, LEVEL)))
        print(f"  {name:24} {alarms[name]:4} alarms in {count:5}, p = {p_values[-1]:.3f}")
    return p_values


def main() -> int:
    parser = argparse.ArgumentParser(description="Count the bit tests' false alarms.")
    parser.add_argument("--case", choices=CASES, action="append")
    parser.add_argument("--samples", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    p_values = []
    for name in options.case or CASES:
        sequences, length, files = CASES[name]
        random = np.random.default_rng([options.seed, sequences, length])
        p_values += calibrate(sequences, length, options.samples or files, random)
    limit = LEVEL / len(p_values)
    print(f"\nSmallest p of {len(p_values)}: {min(p_values):.2g}; the limit is {limit:.2g}.")
    return int(min(p_values) <= limit)


if __name__ == "__main__":
    sys.exit(main())
