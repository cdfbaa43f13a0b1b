"""How close each sequence's p-values are to uniform, against what the bit tests allow.

    python benchmarks/bits_allowances.py [--length BITS]... [--bits N] [--nist-compatible]

For fair sequences from NumPy's PCG64 it prints, averaged over each test's p-values, the share
below 0.01 and the chi-square of ten bins for each sequence, less what chance alone would add. It
also counts the sequences with a p-value of at most 0.00003, where verdicts are decided. The exit
code is 1 if any figure is over its limit, at 99% confidence over all of them.
"""

import argparse
import sys

import numpy as np
from scipy import stats

from audit.stats.nist.base import BitTest
from audit.stats.nist.battery import TESTS
from audit.stats.nist.measurements import FAILURE_ALLOWANCE, unevenness_allowance
from audit.stats.nist.sequences import Sequences
from audit.stats.nist.tails import TAIL, Floats

LENGTHS = (1_000, 10_000, 50_000, 104_000, 400_000, 1_000_000)  # about where tests begin to run
FAR_LEVEL = 0.00003
BATCH_BITS = 2**23


def fair_p_values(
    length: int, bits: int, nist_compatible: bool, seed: int
) -> dict[BitTest, Floats]:
    random = np.random.default_rng([seed, length])
    tests = [kind(length, nist_compatible) for kind in TESTS if length >= kind.bits_needed]
    rows = max(BATCH_BITS // length, 1)
    p_values = {test: [] for test in tests}
    for _ in range(bits // (rows * length)):
        octets = random.integers(256, size=(rows, -(-length // 8)), dtype=np.uint8)
        sequences = Sequences(np.unpackbits(octets, axis=1, count=length))
        for test in tests:
            observed = test.observe(sequences)
            if len(observed := observed[test.applies(observed)]):
                p_values[test].append(test.score(observed).p_values)
    return {test: np.vstack(batches) for test, batches in p_values.items()}


def check(test: BitTest, p_values: Floats) -> list[float]:
    """Prints a line, and returns p-values for the figures being within their limits."""
    count, labels = p_values.shape
    allowance = unevenness_allowance(test)
    failures = np.sum(p_values < TAIL, axis=0)
    chi_squares = [stats.chisquare(np.histogram(p, 10, (0, 1))[0]).statistic for p in p_values.T]
    far = np.count_nonzero(p_values.min(axis=1) <= FAR_LEVEL)
    checks = [
        labels * stats.binom.sf(failures.max() - 1, count, FAILURE_ALLOWANCE),
        labels * stats.ncx2.sf(max(chi_squares), 9, count * allowance),
        stats.binom.sf(far - 1, count, labels * FAR_LEVEL),
    ]
    print(
        f"  {test.name:24} {count:9,} sequences, {failures.mean() / count:.2%} fail, "
        f"unevenness {(np.mean(chi_squares) - 9) / count:7.4f} of {allowance:.3f} allowed, "
        f"{far:3} far out for {count * labels * FAR_LEVEL:5.1f} expected, p = {min(checks):.3f}"
    )
    return checks


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the p-values of fair sequences.")
    parser.add_argument("--length", type=int, action="append")
    parser.add_argument("--bits", type=float, default=1e9, help="for each length")
    parser.add_argument("--nist-compatible", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    checks = []
    for length in options.length or LENGTHS:
        print(f"\n{length:,} bits")
        by_test = fair_p_values(length, int(options.bits), options.nist_compatible, options.seed)
        for test, p_values in by_test.items():
            checks += check(test, p_values)
    limit = 0.01 / len(checks)
    print(f"\nSmallest p of {len(checks)}: {min(checks):.2g}; the limit is {limit:.2g}.")
    return int(min(checks) <= limit)


if __name__ == "__main__":
    sys.exit(main())
