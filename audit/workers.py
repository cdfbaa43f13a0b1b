"""Jobs spread over many processes, with their results in order and few of them in memory."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import TypeVar

from engine.errors import UnavailableError

Job = TypeVar("Job")
Result = TypeVar("Result")

# One running and one waiting, so that no worker idles while a result is taken.
_JOBS_A_WORKER = 2
# With Python's default of 700, collecting takes up to a sixth of a job's time.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_MOST_WORKERS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more there


@dataclass(frozen=True)
class Workers:
    """A pool of `count` workers: local processes, a cluster, or just this process."""

    executor: Executor | None  # None runs the jobs in this process
    count: int

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """The result of each job, in order, with only a few jobs submitted at a time.

        `Executor.map` would submit every job before giving one result.
        """
        if self.executor is None:
            yield from map(work, jobs)
            return
        in_flight: deque[Future[Result]] = deque()
        try:
            for job in jobs:
                with ctrl_c_deferred():
                    in_flight.append(self.executor.submit(work, job))
                if len(in_flight) >= _JOBS_A_WORKER * self.count:
                    yield in_flight.popleft().result()
            while in_flight:
                yield in_flight.popleft().result()
        except BrokenExecutor as error:
            raise UnavailableError(
                "A worker process died, perhaps for lack of memory; try fewer workers."
            ) from error
        finally:
            for future in in_flight:
                future.cancel()


@contextmanager
def local_workers(count: int | None = None, *, is_small: bool = False) -> Iterator[Workers]:
    """Processes on this machine: by default one a core, or only this one for a small task.

    On exit it cancels the jobs that are waiting, and waits for those that have begun.
    """
    count = count or (1 if is_small else available_cores())
    if sys.platform == "win32":
        count = min(count, _MOST_WORKERS_ON_WINDOWS)
    if count == 1:
        yield Workers(None, 1)
        return
    # Forking is unsafe here: a progress bar's thread may hold a lock at that moment.
    executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), prepare_worker)
    try:
        yield Workers(executor, count)
    finally:
        executor.shutdown(cancel_futures=True)


def available_cores() -> int:
    """The number of cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def batches(total: int, size: int) -> Iterator[range]:
    """The numbers below `total`, in order, as ranges of at most `size`."""
    return (range(start, min(start + size, total)) for start in range(0, total, size))


def prepare_worker(*lifelines: Connection) -> None:
    """Makes a pool's process leave Ctrl-C to its parent, and exit with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()
    exit_with_parent(*lifelines)


def collect_garbage_rarely() -> None:
    """Suits this process to work that makes many small objects and few cycles."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def exit_with_parent(*lifelines: Connection) -> None:
    """Sends this child process SIGTERM when its parent dies, or closes one of the `lifelines`."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        wait([parent.sentinel, *lifelines])
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def ctrl_c_deferred() -> Iterator[None]:
    """Holds back Ctrl-C. A worker started meanwhile inherits that, and so loads undisturbed."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    blocked_before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked_before)
