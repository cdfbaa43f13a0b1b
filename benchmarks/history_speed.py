"""The time and memory of `audit history`, at a tenth of the size and at the whole.

    python benchmarks/history_speed.py [GAME]... [--rounds N]

Memory is the peak of all the processes together.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from random import Random

from measure import AUDIT, report

from engine.catalog.files import load_game
from tests.support.seeded_histories import rows_of, write

MOST_SECONDS_A_MILLION, MOST_MEGABYTES = 240, 500
VERDICTS = (0, 1)  # a fair game fails the statistics once in a hundred


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["mega-jack", "blackjack-6-deck"])
    parser.add_argument("--rounds", type=int, default=10**6)
    options, is_over = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as folder:
        for game in options.games:
            for count in (options.rounds // 10, options.rounds):
                rows = rows_of(load_game(game), count, Random(1))
                file = write(Path(folder, "history.csv"), rows)
                usage = report(game, count, AUDIT, "history", game, file, codes=VERDICTS)
            is_over |= usage.wall_seconds * 10**6 > MOST_SECONDS_A_MILLION * count
            is_over |= usage.peak_megabytes > MOST_MEGABYTES
    sys.exit(is_over)


if __name__ == "__main__":
    main()
