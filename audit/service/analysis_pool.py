"""Heavy analysis, one job at a time in a process of low priority, so that dealing never waits."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar, TypeVarTuple

from audit.service.errors import RateLimitError
from engine.errors import UnavailableError

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_MOST_JOBS = 8
_NICENESS = 15


class Analyst:
    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None
        self._lifeline: tuple[Connection, ...] = ()
        self._jobs = 0

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        if self._jobs >= _MOST_JOBS:
            raise RateLimitError(f"{_MOST_JOBS} analyses are under way; try again when one ends.")
        executor = self._executor = self._executor or self._start()
        self._jobs += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(executor, job, *arguments)
        except BrokenExecutor:
            if executor is self._executor:
                self.close()
            raise UnavailableError("The analysis was cut short; try again.") from None
        finally:
            self._jobs -= 1

    def close(self) -> None:
        """Does not wait for a job, which could take minutes."""
        for end in self._lifeline:
            end.close()
        if self._executor:
            self._executor.shutdown(cancel_futures=True)
        self._executor, self._lifeline = None, ()

    def _start(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        self._lifeline = context.Pipe(duplex=False)
        return ProcessPoolExecutor(1, context, _step_back, self._lifeline[:1])


def _step_back(lifeline: Connection) -> None:
    """The process ends when the lifeline is closed, or the service dies."""

    def exit_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=exit_when_cut, daemon=True).start()
