"""Full rounds a second through `audit serve`, from 64 clients on loopback and the same cores.

    python benchmarks/service_speed.py [SECONDS] [WORKERS]

Players do not check receipts here, as they would on their own machines. CUTCARD_DATABASE_URL, if
set, must name an empty database; that server's own CPU time is not counted.
"""

import asyncio
import resource
import sys
import tempfile
import time
from statistics import quantiles

import uvloop
from service_load import Crowd, Server

TARGET = 250
_WARM_UP_SECONDS = 3


async def measure(server: Server, seconds: int) -> float:
    crowd = Crowd(server)

    def readings() -> tuple[float, ...]:
        return crowd.rounds, time.perf_counter(), server.cpu_seconds(), time.process_time()

    playing = asyncio.create_task(crowd.play())
    await asyncio.sleep(_WARM_UP_SECONDS)
    before, crowd.latencies = readings(), []
    await asyncio.wait([playing], timeout=seconds)
    after, latencies, crowd.is_playing = readings(), [*crowd.latencies], False
    await playing
    rounds, wall, served, generated = (new - old for new, old in zip(after, before, strict=True))
    cuts = quantiles(latencies, n=100)
    print(f"{rounds / wall:,.0f} rounds a second (target {TARGET}) over {wall:.0f} s")
    print(f"{len(latencies) / rounds:.2f} requests a round, {crowd.repeats} repeated")
    print("ms a request:", ", ".join(f"p{at} {1000 * cuts[at - 1]:.0f}" for at in (50, 90, 99)))
    print(
        f"ms of CPU a round: server {1000 * served / rounds:.2f}, "
        f"generator {1000 * generated / rounds:.2f}"
    )
    return rounds / wall


def main(seconds: int = 60, workers: int | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder, workers) as server:
        rate = uvloop.run(measure(server, seconds))
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{megabytes:.0f} MB in the server's largest process")
    sys.exit(rate < TARGET)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
