"""Dealing, verifying and replaying, on a log of 1,000 rounds and on a large one.

    python benchmarks/log_speed.py [--rounds N] [--dealers N] [--home FOLDER]

Each process is a dealer with 250 players, who each send their next request when the last is
answered; a dealer commits what has arrived together. Players do not check receipts here, as they
would on their own machines. CUTCARD_DATABASE_URL, if set, must name an empty database. With
--home the large log is kept, in a new folder, for monitor_speed.py.
"""

import argparse
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from statistics import mean, median

from measure import AUDIT, run
from sqlalchemy import func, select

from audit.rtp.variant import Variant
from engine.dealer.custody import read_register
from engine.dealer.dealer import Dealer
from engine.dealer.requests import Act, DealRound, OpenRound
from engine.home import Home
from engine.ledger.signing import Entry, check_receipt
from engine.store.database import Database
from engine.store.tables import records
from rng.commitments import client_commitment

PLAYERS = 250
DEALT_A_SECOND, MOST_VERIFY_RATIO, MOST_REPLAY_RATIO, MOST_MEGABYTES = 1_500, 2, 1.5, 500
SIGNATURES_TIMED, SECONDS_BETWEEN_TIMINGS = 500, 2
VARIANT = Variant.load("blackjack-classic")
CHOOSE = VARIANT.analyse().player().choose


def player(rounds, digest, name):
    """Yields each request, and is sent its reply."""
    for _ in range(rounds):
        seed = os.urandom(32)
        terms = (digest, {"seats": [100]}, name, "benchmark", "demo", "player")
        reply = yield OpenRound(client_commitment(seed).hex(), *terms)
        reply = yield DealRound(reply.round_id, seed.hex())
        while reply.turn:
            reply = yield Act(reply.round_id, reply.next_seq, CHOOSE(reply.turn))


def deal(home: Home, rounds: int) -> str:
    with Dealer(home) as dealer:
        digest = dealer.offer(VARIANT.game)
        players = [player(rounds // PLAYERS, digest, f"p{number}") for number in range(PLAYERS)]
        waiting = {each: next(each) for each in players}
        while waiting:
            for each, reply in zip([*waiting], dealer.ask_all([*waiting.values()]), strict=True):
                try:
                    waiting[each] = each.send(reply)
                except StopIteration:
                    del waiting[each]
    return reply.round_id


def audit(home: Home, *arguments: str):
    url = home.database_url or ""
    return run(AUDIT, *arguments, CUTCARD_HOME=str(home.folder), CUTCARD_DATABASE_URL=url)


def verify_beside_its_floor(home: Home):
    """The usage of `log verify`, and the CPU time of checking all its receipts and nothing else.

    A shared machine's speed can double within minutes, so a sample of the receipts is timed again
    and again while the command runs.
    """
    signed = records.c.signature.is_not(None)
    with Database.for_reading(home) as database:
        with database.reading() as log:
            keys = read_register(log).keys
        with database.transaction(write=False) as connection:
            count = connection.scalar(select(func.count()).where(signed))
            columns = select(records.c.body, records.c.key_id, records.c.signature).where(signed)
            sample = [Entry(*row) for row in connection.execute(columns.limit(SIGNATURES_TIMED))]

    def signatures_a_second() -> float:
        started = time.thread_time()
        for receipt in sample:
            check_receipt(keys[receipt.key_id].public_key, receipt)
        return len(sample) / (time.thread_time() - started)

    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(audit, home, "log", "verify")
        rates = [signatures_a_second()]
        while wait([running], SECONDS_BETWEEN_TIMINGS).not_done:
            rates.append(signatures_a_second())
    return running.result(), count / mean(rates)


def measure(small: Home, large: Home, rounds: int, dealers: int):
    """Yields each figure, and whether it meets its target."""
    small_round, started = deal(small, 1_000), time.perf_counter()
    with multiprocessing.get_context("fork").Pool(dealers) as pool:
        large_round, *_ = pool.starmap(deal, [(large, rounds // dealers)] * dealers)
    rate = rounds / (time.perf_counter() - started)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    yield f"dealt {rate:,.0f} rounds a second, in {megabytes:.0f} MB each", rate >= DEALT_A_SECOND

    pairs = [
        (audit(large, "replay", large_round), audit(small, "replay", small_round)) for _ in range(7)
    ]
    ratio = median(big.wall_seconds / little.wall_seconds for big, little in pairs)
    yield f"replay by ID takes {ratio:.2f}x its time on 1,000 rounds", ratio <= MOST_REPLAY_RATIO

    usage, floor = verify_beside_its_floor(large)
    ratio, megabytes = usage.cpu_seconds / floor, usage.peak_megabytes
    times = f"{usage.cpu_seconds:.0f} CPU s, {ratio:.2f}x the {floor:.0f} of its signatures alone"
    yield f"log verify: {times}", ratio <= MOST_VERIFY_RATIO
    rate = f"{rounds / usage.wall_seconds:,.0f} rounds a second"
    yield f"log verify: {rate}, {megabytes:.0f} MB", megabytes <= MOST_MEGABYTES

    quick = audit(large, "log", "verify", "--quick")
    rate, megabytes = f"{rounds / quick.wall_seconds:,.0f} rounds a second", quick.peak_megabytes
    yield f"log verify --quick: {rate}, {megabytes:.0f} MB", megabytes <= MOST_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10**6)
    parser.add_argument("--dealers", type=int, default=2)
    parser.add_argument("--home", type=Path)
    options, missed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as folder:
        small = Home(Path(folder, "small"))
        large = Home(options.home or Path(folder, "large"), os.environ.get("CUTCARD_DATABASE_URL"))
        for figure, is_met in measure(small, large, options.rounds, options.dealers):
            print(figure, "" if is_met else "(missed)", flush=True)
            missed |= not is_met
    sys.exit(missed)


if __name__ == "__main__":
    main()
