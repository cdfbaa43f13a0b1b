"""`audit log verify --state` of the same number of new rounds, after a short and a long history.

    python benchmarks/log_state_speed.py [--new N] [--short N] [--long N] [--pad-to N]

Both histories are dealt and verified. Dealing a long one takes time, so --pad-to fills its state
with random seeds and round IDs up to that many rounds; the log itself stays as long as it was.
"""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from log_speed import audit, deal
from measure import AUDIT

from engine.home import Home

MOST_RATIO, MOST_MEGABYTES, REPEATS = 1.5, 500, 3


def pad(state: Path, rounds: int) -> None:
    with closing(sqlite3.connect(state)) as connection, connection:
        connection.execute("PRAGMA cache_size = -100000")
        for table, rest in (("opened", 0), ("seeds", 16)):
            rows = ((os.urandom(16), os.urandom(rest)) for _ in range(rounds))
            connection.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)


def prepare(home: Home, history: int, padding: int, new: int) -> None:
    """Leaves a state after the history, and a file of the new rounds, in the home."""
    state = home.folder / "state"
    deal(home, history)
    command = [AUDIT, "log", "verify", "--quick", "--json", "--state", state]
    environment = os.environ | {"CUTCARD_HOME": str(home.folder), "CUTCARD_DATABASE_URL": ""}
    size = json.loads(subprocess.check_output(command, env=environment))["size"]
    pad(state, padding)
    deal(home, new)
    audit(home, "log", "export", "--from-size", str(size), "-o", str(home.folder / "new.jsonl"))


def go_on(home: Home, source: str):
    """One run, from a fresh copy of the state."""
    copy = shutil.copy(home.folder / "state", home.folder / "copy")
    file = [str(home.folder / "new.jsonl")] if source == "a file" else []
    return audit(home, "log", "verify", *file, "--state", str(copy), "--workers", "1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--new", type=int, default=10_000)
    parser.add_argument("--short", type=int, default=10_000)
    parser.add_argument("--long", type=int, default=40_000)
    parser.add_argument("--pad-to", type=int, default=10**6)
    options, missed = parser.parse_args(), False
    padding = max(options.pad_to - options.long, 0)
    history = f"{options.long:,}" + (f" dealt and {padding:,} synthetic" if padding else "")
    print(f"{options.new:,} new rounds on top of {options.short:,}, and on top of {history}")
    with tempfile.TemporaryDirectory() as folder:
        short, long = Home(Path(folder, "short")), Home(Path(folder, "long"))
        prepare(short, options.short, 0, options.new)
        prepare(long, options.long, padding, options.new)
        print(f"the long state has {(long.folder / 'state').stat().st_size / 2**20:.0f} MB")
        for source in ("a file", "the database"):
            runs = [(go_on(short, source), go_on(long, source)) for _ in range(REPEATS)]
            little, big = (min(each[side].cpu_seconds for each in runs) for side in (0, 1))
            megabytes = max(usage.peak_megabytes for _short, usage in runs)
            is_met = big / little <= MOST_RATIO and megabytes <= MOST_MEGABYTES
            figures = (
                f"{little:.1f} and {big:.1f} s of CPU ({big / little:.2f}x), {megabytes:.0f} MB"
            )
            print(f"from {source}: {figures}", "" if is_met else "(missed)", flush=True)
            missed |= not is_met
    sys.exit(missed)


if __name__ == "__main__":
    main()
