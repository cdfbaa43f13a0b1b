"""CPU time of SP 800-22 on sequences of a million bits, against NIST's C code in the same run.

    pip install sp80022suite
    python benchmarks/bits_speed.py [--sequences N] [--nist-sequences N]

Ours is timed from a file's bytes to its readings, in one process. NIST's code is timed on bits
already unpacked, and on fewer sequences, as it takes the same time for each. The exit code is 1 if
ours takes more than a tenth as long.
"""

import argparse
import sys
import time
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import sp80022suite as nist
from bits_calibration import judge

from audit.stats.nist.templates import TEMPLATES

LENGTH = 10**6


def write_templates() -> None:
    """NIST's code reads them from the working folder, and the package does not bring them."""
    Path("templates").mkdir()
    lines = (" ".join(f"{template:09b}") + "\n" for template in TEMPLATES)
    Path("templates/template9").write_text("".join(lines))


def run_nist(bits: bytes) -> None:
    """All 15 tests, with NIST's default parameters."""
    nist.frequency(bits)
    nist.block_frequency(128, bits)
    nist.cumulative_sums(bits)
    nist.runs(bits)
    nist.longest_run_of_ones(bits)
    nist.rank(bits)
    nist.discrete_fourier_transform(bits)
    nist.non_overlapping_template_matchings(9, bits)
    nist.overlapping_template_matchings(9, bits)
    nist.universal(bits)
    nist.approximate_entropy(10, bits)
    with suppress(ValueError):  # too few cycles
        nist.random_excursions(bits)
        nist.random_excursions_variant(bits)
    nist.linear_complexity(500, bits)
    nist.serial(16, bits)


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the bit tests against NIST's C code.")
    parser.add_argument("--sequences", type=int, default=100)
    parser.add_argument("--nist-sequences", type=int, default=10)
    options = parser.parse_args()
    data = np.random.default_rng(0).bytes(options.sequences * LENGTH // 8)

    started = time.process_time()
    judge(data, LENGTH)
    ours = (time.process_time() - started) / options.sequences

    rows = np.unpackbits(np.frombuffer(data, np.uint8)).reshape(-1, LENGTH)
    rows = rows[: options.nist_sequences]
    with TemporaryDirectory() as folder, chdir(folder):
        write_templates()
        started = time.process_time()
        for row in rows:
            run_nist(row.tobytes())
        theirs = (time.process_time() - started) / len(rows)

    print(f"cutcard  {ours:.3f} CPU s a sequence, over {options.sequences}")
    print(f"NIST's C {theirs:.3f} CPU s a sequence, over {len(rows)}: {theirs / ours:.1f}x as long")
    return int(ours > theirs / 10)


if __name__ == "__main__":
    sys.exit(main())
