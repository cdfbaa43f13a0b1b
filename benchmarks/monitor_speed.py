"""The time and memory of `audit monitor`, at a tenth of the size and at the whole.

    python benchmarks/monitor_speed.py [log] [players] [--rounds N] [--home FOLDER]

A home that already holds a log saves dealing one, and is only read. Memory is the peak of all the
processes together, with the pages that they share counted once (PSS). That needs Linux.
"""

import argparse
import multiprocessing
import sys
import tempfile
from itertools import islice
from pathlib import Path

from measure import AUDIT, report

from audit.luck.tally import Counted
from audit.monitor.players import Players
from audit.render.figures import timestamp
from audit.rtp.appraisal import Appraisal
from engine.home import Home
from engine.store.database import Database
from engine.store.reading import RoundFilter

VERDICTS = (0, 1, 3)
BATCH = 2_000
MOST_SECONDS_A_MILLION, MOST_MEGABYTES = 300, 500


def log(options, folder):
    home = Home(options.home or folder / "home")
    if not options.home:
        from log_speed import deal

        with multiprocessing.get_context("fork").Pool(2) as pool:
            pool.starmap(deal, [(home, options.rounds // 2)] * 2)
    for size in (options.rounds // 10, options.rounds):
        with Database.for_reading(home) as database, database.reading() as reader:
            beyond = next(islice(reader.search(RoundFilter(), size + 1, True), size, None), None)
            before = beyond and beyond.opened_at
            count = reader.count(RoundFilter(before=before))
        period = ["--before", timestamp(before)] if before else []
        command = (AUDIT, "monitor", "--by", "day", "--by", "stake", *period)
        usage = report("rounds", count, *command, codes=VERDICTS, CUTCARD_HOME=str(home.folder))
    is_slow = usage.wall_seconds * 10**6 > MOST_SECONDS_A_MILLION * count
    return is_slow or usage.peak_megabytes > MOST_MEGABYTES


def players(options, _folder):
    """The players' test alone, since a log with so many takes long to deal."""
    for count in (options.rounds // 10, options.rounds):
        report("players", count, sys.executable, __file__, "crowd", "--rounds", count)


def crowd(options, _folder):
    found, rounds = Players(), [Counted(100, 100, 200, Appraisal(1, 0, 550))] * BATCH
    for start in range(0, options.rounds, BATCH):
        found.add(Players.of([f"{start + number:036}" for number in range(BATCH)], rounds))
    found.luckiest()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["log", "players"])
    parser.add_argument("--rounds", type=int, default=10**6)
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    parts = {each.__name__: each for each in (log, players, crowd)}
    with tempfile.TemporaryDirectory() as folder:
        missed = [parts[name](options, Path(folder)) for name in options.parts]
    sys.exit(any(missed))
