"""`audit rtp` against `import numpy`, in whole-process CPU time. Nothing is stored between runs."""

import sys
from statistics import median

from measure import AUDIT, run

REPEATS = 5
MOST_MEGABYTES = 300
WIDEST_SPLITS = "--set resplit_aces=true --set hit_split_aces=true"
# The arguments of `audit rtp`, and the highest ratio allowed.
CASES = [
    ("mega-jack", 6.5),
    ("blackjack-classic", 8.5),
    ("blackjack-3-hand", 8.5),
    ("roulette", 10),
    ("keno", 10),
    ("plinko", 10),
    ("baccarat", 10),
    ("baccarat --set decks=6 --set bets.dragon_7.banker_win_3_card_7=41", 10),
    ("double-double-bonus", 12),
    ("deuces-wild", 12),
    ("joker-poker", 12),
    ("joker-poker --set pays.royal_flush=200,500,900,1400,4000", 12),
    ("bonus-deuces", 12),
    ("double-joker", 12),
    ("bonus-deuces --set jokers=2 --set pays.five_wilds=2000", 12),
    ("double-joker --set pays.royal_flush=200,500,900,1400,4000", 12),
    ("deuces-wild --set wild_ranks=2,7 --set jokers=2 --set pays.four_sevens=100", 12),
    ("mega-jack --break-even royal_flush", 60),
    ("mega-jack --set pays.full_house=8 --set pays.flush=5 --break-even royal_flush", 60),
    ("double-joker --break-even wild_royal_flush", 60),
    ("blackjack-6-deck", 32),
    (f"blackjack-6-to-5 {WIDEST_SPLITS}", 32),
    ("blackjack-6-deck --set surrender=early --set dealer_22_pushes=true", 32),
    (f"blackjack-6-to-5 {WIDEST_SPLITS} --set dealer_22_pushes=true", 32),
    (f"blackjack-6-to-5 {WIDEST_SPLITS} --set dealer_22_pushes=true --set decks=infinite", 32),
]
FULL_SHEETS = ["mega-jack", "blackjack-classic", "blackjack-6-deck"]
FULL_SECONDS = 30
SIMPLE_LISTS = ["mega-jack", "double-double-bonus", "deuces-wild", "double-joker"]
SIMPLE_SECONDS = 30


def main() -> None:
    missed = False
    for arguments, target in CASES:
        baselines, usages = [], []
        for _ in range(REPEATS):
            baselines.append(run(sys.executable, "-c", "import numpy", OPENBLAS_NUM_THREADS="1"))
            usages.append(run(AUDIT, "rtp", *arguments.split()))
        seconds = median(usage.cpu_seconds for usage in usages)
        ratio = seconds / median(baseline.cpu_seconds for baseline in baselines)
        megabytes = max(usage.peak_megabytes for usage in usages)
        missed |= ratio > target or megabytes > MOST_MEGABYTES
        print(f"{seconds:5.2f} s {ratio:5.1f}x (target {target}x) {megabytes:4.0f} MB  {arguments}")
    for game in FULL_SHEETS:
        usage = run(AUDIT, "rtp", game, "--full")
        missed |= usage.wall_seconds > FULL_SECONDS
        print(f"{usage.wall_seconds:5.1f} s wall {usage.peak_megabytes:4.0f} MB  {game} --full")
    for game in SIMPLE_LISTS:
        usage = run(AUDIT, "strategy", game, "--strategy", "simple")
        missed |= usage.cpu_seconds > SIMPLE_SECONDS
        print(f"{usage.cpu_seconds:5.1f} s {usage.peak_megabytes:4.0f} MB  {game}, a simple list")
    sys.exit(missed)


if __name__ == "__main__":
    main()
