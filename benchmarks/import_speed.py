"""`audit games import` on lookup tables of a million rows, against `import numpy`, in CPU time."""

import random
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import AUDIT, run

ROWS = 1_000_000
REPEATS = 3
# The number of different payouts, the highest ratio allowed, and the most megabytes.
CASES = [(5_000, 40, 150), (250_000, 150, 600)]


def write_table(path: Path, payouts: int) -> None:
    draws = random.Random(0)
    with path.open("w") as file:
        for row in range(ROWS):
            file.write(f"{row + 1},{draws.getrandbits(44) + 1},{row * 7919 % payouts * 10}\n")


def main() -> None:
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        table, game = Path(folder, "lookUpTable_base_0.csv"), Path(folder, "game.toml")
        for payouts, target, most_megabytes in CASES:
            write_table(table, payouts)
            baselines, usages = [], []
            for _ in range(REPEATS):
                baselines.append(
                    run(sys.executable, "-c", "import numpy", OPENBLAS_NUM_THREADS="1")
                )
                usages.append(run(AUDIT, "games", "import", table, "-o", game, "--force"))
            seconds = median(usage.cpu_seconds for usage in usages)
            ratio = seconds / median(baseline.cpu_seconds for baseline in baselines)
            megabytes = max(usage.peak_megabytes for usage in usages)
            missed |= ratio > target or megabytes > most_megabytes
            print(
                f"{seconds:5.2f} s {ratio:5.1f}x (target {target}x) {megabytes:4.0f} MB  "
                f"{payouts:,} payouts, a game file of {game.stat().st_size / 2**20:.1f} MB"
            )
    sys.exit(missed)


if __name__ == "__main__":
    main()
