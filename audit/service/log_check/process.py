"""Runs the log's checks in one process of the lowest priority, however many workers there are.

The dealer shares nothing with it but the database, which it only reads, so it may fail freely.
"""

import multiprocessing
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait

from audit.service.log_check.status import FOLDER
from audit.service.telemetry import log_as_json, log_event, log_fault
from audit.workers import ctrl_c_deferred, prepare_worker
from engine.clock import wall_clock
from engine.errors import CutcardError
from engine.home import Home

_NICENESS = 19
_IDLE_SECONDS = 1
_RESTART_SECONDS = 60


@contextmanager
def checking_in_background(home: Home) -> Iterator[None]:
    """Keeps the checking process running until the block is left."""
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    if os.name == "posix":
        resource_tracker.ensure_running()  # started later, it would let Ctrl-C through again

    def keep_running() -> None:
        while True:
            process = context.Process(target=_check, args=(home, lifeline), daemon=True)
            with ctrl_c_deferred():
                process.start()
            if lifeline in wait([lifeline, process.sentinel]):
                process.kill()  # its states are transactions, so nothing is lost
            process.join()
            if wait([lifeline], _RESTART_SECONDS):
                return

    keeper = threading.Thread(target=keep_running, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        held.close()
        keeper.join()
        lifeline.close()


def _check(home: Home, lifeline: Connection) -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    prepare_worker(lifeline)
    log_as_json()
    from audit.service.log_check.checker import LogChecker

    try:
        # Two services may share a home. An SQLite lock is one that every system has.
        with closing(sqlite3.connect(home.make(FOLDER) / "lock", _RESTART_SECONDS)) as lock:
            _wait_for(lock)
            checker = LogChecker(home, wall_clock)
            while True:
                if not checker.work():
                    time.sleep(_IDLE_SECONDS)
    except (CutcardError, sqlite3.Error) as error:
        log_event("trouble", level="error", chore="verify", message=str(error))
    except Exception as error:
        log_fault(error)


def _wait_for(lock: sqlite3.Connection) -> None:
    while True:
        try:
            lock.execute("BEGIN EXCLUSIVE")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
