"""How often `audit history` fails a fair game, with all its statistical tests together.

python benchmarks/history_calibration.py [GAME]... [--files N] [--rounds N]
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from scipy.stats import binomtest

from tests.support.seeded_histories import examined, game_named, history

GAMES = ["mega-jack", "blackjack-6-deck", "baccarat", "roulette", "keno", "plinko", "lighthouse"]
LEVELS = (0.1, 0.01)


def p_value(name, rounds, seed):
    game = game_named(name)
    with tempfile.TemporaryDirectory() as folder:
        rows = history(game, rounds, Random(f"{name} {seed}"))
        result = examined(game, Path(folder, "history.csv"), rows)
    assert result.tally.right == rounds
    return result.fairness.p_value


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--files", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=1_500)
    options, is_over = parser.parse_args(), False
    print(f"Fair files failed, of {options.files:,}, at the levels {LEVELS}")
    with ProcessPoolExecutor() as pool:
        for name in options.games:
            found = list(pool.map(partial(p_value, name, options.rounds), range(options.files)))
            alarms = [sum(each <= level for each in found) for level in LEVELS]
            print(f"{name:18}", *(f"{count:5}" for count in alarms), flush=True)
            is_over |= any(
                binomtest(count, options.files, level, "greater").pvalue < 0.001
                for count, level in zip(alarms, LEVELS, strict=True)
            )
    raise SystemExit(is_over)


if __name__ == "__main__":
    main()
