"""Whole-process time and memory of a command, as the operating system accounts for them."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

AUDIT = str(Path(sys.executable).with_name("audit"))
SECONDS_BETWEEN_SAMPLES = 0.1


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def run(*command: object, codes: tuple[int, ...] = (0,), **environment: str) -> Usage:
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, env=os.environ | environment
    )
    _pid, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in codes:
        sys.exit(f"{command} ended with {process.returncode}")
    wall_seconds = time.perf_counter() - started
    return Usage(usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss / 1024)


def descendants(pid):
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in listing.read_text().split():
            yield child
            yield from descendants(child)


def megabytes_below(pid):
    kilobytes = 0
    with suppress(FileNotFoundError, ProcessLookupError):  # one has just ended
        for each in descendants(pid):
            lines = Path(f"/proc/{each}/smaps_rollup").read_text().splitlines()
            kilobytes += sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return kilobytes / 1024


def report(what, count, *command, **options):
    """Print a command's times, and the peak memory of all its processes (PSS). It needs Linux."""
    together = 0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run, *command, **options)
        while wait([running], SECONDS_BETWEEN_SAMPLES).not_done:
            together = max(together, megabytes_below(os.getpid()))
    usage = running.result()
    if not together:
        sys.exit("This system does not show its processes' memory in /proc.")
    print(
        f"{count:>9,} {what}: {usage.wall_seconds:.1f} s, {usage.cpu_seconds:.1f} CPU s, "
        f"{together:.0f} MB together, {usage.peak_megabytes:.0f} MB resident in the largest",
        flush=True,
    )
    return replace(usage, peak_megabytes=together)
