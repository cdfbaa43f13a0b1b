"""Every benchmark in turn. Use an idle machine, and allow some hours.

    pip install -e '.[test]' sp80022suite
    python benchmarks/all.py [WORD]...

With words, only the benchmarks whose names hold one, such as `speed` or `monitor`. The exit code
is 1 if any missed its target or could not run.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def options_of(name: str, home: Path) -> list[str]:
    """A million rounds take long to deal, so monitoring reads the log that log_speed leaves."""
    is_shared = name == "log_speed" or (name == "monitor_speed" and home.exists())
    return ["--home", str(home)] if is_shared else []


def main(words: list[str]) -> None:
    here = Path(__file__).resolve()
    programs = [
        each
        for each in sorted(here.parent.glob("*.py"))
        if each != here
        and 'if __name__ == "__main__"' in each.read_text("utf-8")
        and any(word in each.stem for word in words or [""])
    ]
    if not programs:
        sys.exit("No benchmark has such a name.")
    # sp80022suite installs a package named `tests`, which would hide ours.
    environment = os.environ | {"PYTHONPATH": str(here.parents[1])}
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        for program in programs:
            print(f"== {program.stem}", flush=True)
            command = [sys.executable, program, *options_of(program.stem, Path(folder, "home"))]
            if subprocess.run(command, env=environment, check=False).returncode:
                missed.append(program.stem)
    sys.exit(f"Missed or failed: {', '.join(missed)}" if missed else None)


if __name__ == "__main__":
    main(sys.argv[1:])
