"""`audit rtp` against `import numpy`, in whole-process CPU time. Nothing is stored between runs."""

import json
import os
import sys
from pathlib import Path
from statistics import median
from subprocess import check_output
from tempfile import TemporaryDirectory

import tomlkit
from measure import AUDIT, run

from tests.support.studio_slots import studio_slot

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
SLOT_MEGABYTES = 500


def slots() -> dict[str, tuple[dict[str, object], float]]:
    """The tables of each slot, and the highest ratio allowed."""
    cases = {
        "32-stops-20-lines": (studio_slot(32, 20), 10),
        "100-stops-20-lines": (studio_slot(100, 20), 60),
        "100-stops-20-lines-stacked-wilds": (studio_slot(100, 20, stacked_wilds=3), 60),
        "100-stops-243-ways": (studio_slot(100, 0), 60),
        "100-stops-50-lines-stacked-wilds": (studio_slot(100, 50, 4, stacked_wilds=4), 400),
        "past-the-limit-of-work": (studio_slot(300, 100, 5, stacked_wilds=5, retrigger=False), 400),
    }
    if folder := os.environ.get("CUTCARD_TEST_DATA"):
        games = json.loads(Path(folder, "reference/families.json").read_text())["games"]
        cases["atkins-diet"] = games["atkins-diet"]["game"], 10
    return cases


def is_missed(name: str, arguments: list[object], target: float, most_megabytes: int) -> bool:
    baselines, usages = [], []
    for _ in range(REPEATS):
        baselines.append(run(sys.executable, "-c", "import numpy", OPENBLAS_NUM_THREADS="1"))
        usages.append(run(AUDIT, "rtp", *arguments))
    seconds = median(usage.cpu_seconds for usage in usages)
    ratio = seconds / median(baseline.cpu_seconds for baseline in baselines)
    megabytes = max(usage.peak_megabytes for usage in usages)
    print(f"{seconds:5.2f} s {ratio:5.1f}x (target {target}x) {megabytes:4.0f} MB  {name}")
    return ratio > target or megabytes > most_megabytes


def is_missed_by_slots() -> bool:
    missed = False
    with TemporaryDirectory() as folder:
        for name, (tables, target) in slots().items():
            path = Path(folder, f"{name}.toml")
            path.write_text(tomlkit.dumps({"id": name, "name": name, "family": "slot", **tables}))
            missed |= is_missed(name, [path], target, SLOT_MEGABYTES)
            # Leaving figures out would be a cheap way to meet a target.
            sheet = check_output([AUDIT, "rtp", path, "--json"])
            missed |= bool(json.loads(sheet)["left_out"]) != name.startswith("past")
    return missed


def main() -> None:
    missed = is_missed_by_slots()
    for arguments, target in CASES:
        missed |= is_missed(arguments, [*arguments.split()], target, MOST_MEGABYTES)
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
