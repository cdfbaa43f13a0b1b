"""The time that `audit cert issue` takes on every core. Give --quick to leave out full reports."""

import json
import sys
import tempfile
from pathlib import Path

from measure import AUDIT, run

GAMES = ("mega-jack", "blackjack-classic", "blackjack-3-hand")
TARGET_SECONDS = {"quick": 40, "full": 600}
VERDICTS = (0, 1)  # a sound generator can fail by chance, even on its retest


def main() -> None:
    missed = False
    for kind in ("quick",) if "--quick" in sys.argv else TARGET_SECONDS:
        for game in GAMES:
            with tempfile.TemporaryDirectory() as folder:
                # A fixed seed, since under one that follows the build a retest comes and goes.
                options = ["--seed", "c0ffee", *(["--quick"] if kind == "quick" else [])]
                command = (AUDIT, "cert", "issue", game, "-o", Path(folder, "report"), *options)
                home = {"CUTCARD_HOME": f"{folder}/home", "CUTCARD_DATABASE_URL": ""}
                usage = run(*command, codes=VERDICTS, **home)
                results = json.loads(Path(folder, "report", "results.json").read_bytes())
            had_retest = len(results["rng"]) > 1 or len(results["engine"]) > 1
            missed |= usage.wall_seconds > TARGET_SECONDS[kind]
            print(
                f"{usage.wall_seconds:5.0f} s of {TARGET_SECONDS[kind]}, "
                f"{usage.cpu_seconds:.0f} CPU s, {usage.peak_megabytes:.0f} MB  {kind} {game}"
                + (", with a retest" if had_retest else "")
                + f": {results['verdict']}"
            )
    sys.exit(missed)


if __name__ == "__main__":
    main()
