"""Starting and stopping the web server, in one process or several."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import uvicorn

from audit.service.app import create_app
from audit.service.auth.store import Access, Role
from audit.service.connections import LimitedConnection
from audit.service.core import Service, load_games
from audit.service.settings import Settings
from audit.service.telemetry import SHARED_METRICS, ServerLog, log_event
from engine.clock import wall_clock
from engine.dealer.dealer import Dealer
from engine.errors import CutcardError, UnavailableError
from engine.home import Home
from rng.errors import GeneratorError

_FIRST_ROLES: tuple[Role, ...] = ("regulator", "tester")
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_GRACE_SECONDS = 10
_IDLE_SECONDS = 75  # more than a proxy's usual 60, or it could reuse a connection as that closes
_BACKLOG = 2048
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def serve(
    home: Home,
    settings: Settings,
    address: tuple[str, int],
    workers: int,
    announce: Callable[[int, dict[Role, str]], None],
) -> None:
    """Until SIGINT or SIGTERM; then it answers the requests under way, and signs a checkpoint.

    `announce` is told the port, which is listening by then, and the first tokens if they are new.
    """
    load_games(settings.games)
    for each in _STOP_SIGNALS:
        signal.signal(each, signal.default_int_handler)
    with suppress(KeyboardInterrupt), _listen(*address) as listener:
        announce(listener.getsockname()[1], _first_tokens(home))
        if workers == 1:
            _work(home, settings, listener)
        else:
            with tempfile.TemporaryDirectory(prefix="cutcard-metrics-") as folder:
                os.environ[SHARED_METRICS] = folder
                _supervise(workers, home, settings, listener)


def web_server(service: Service) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(service),
        http=LimitedConnection,
        ws="none",
        backlog=_BACKLOG,
        timeout_keep_alive=_IDLE_SECONDS,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    return uvicorn.Server(config)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:  # a TypeError, for a name that cannot be encoded
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise UnavailableError(
            f"Cannot listen on {host} port {port} ({reason}); change --host or --port."
        ) from None


def _first_tokens(home: Home) -> dict[Role, str]:
    # A dealer is opened so that its failures come once, in words, and before a token is spent.
    with Dealer(home), Access(home) as access:
        roles = () if access.tokens() else _FIRST_ROLES
        return {role: access.create(role, f"first-{role}", wall_clock())[1] for role in roles}


def _work(home: Home, settings: Settings, listener: socket.socket) -> None:
    logging.basicConfig(handlers=[ServerLog()], force=True)
    logging.captureWarnings(True)
    server = web_server(Service(home, settings))
    for each in _STOP_SIGNALS:  # once it has stopped, uvicorn raises the signal again
        signal.signal(each, server.handle_exit)
    # Requests in flight would set off collections that walk everything loaded so far.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    log_event("started", pid=os.getpid())
    with suppress(SystemExit):
        server.run([listener])
    if not server.started:
        raise UnavailableError("The server could not start; its log says why.")


def _supervise(count: int, home: Home, settings: Settings, listener: socket.socket) -> None:
    """A worker that is stopped or killed is replaced. One that fails stops them all."""
    context = multiprocessing.get_context("spawn")
    workers: list[BaseProcess] = []
    try:
        while True:
            while len(workers) < count:
                worker = context.Process(target=_work_for_parent, args=(home, settings, listener))
                worker.start()
                workers.append(worker)
            ended = wait([each.sentinel for each in workers])
            for gone in [each for each in workers if each.sentinel in ended]:
                gone.join()
                workers.remove(gone)
                log_event("worker-ended", level="error", pid=gone.pid, code=gone.exitcode)
                if (gone.exitcode or 0) > 0:
                    raise UnavailableError("A worker could not run; the log says why.")
    finally:
        for stop in _STOP_SIGNALS:
            signal.signal(stop, signal.SIG_IGN)
        listener.close()
        for each in workers:
            each.terminate()
        for each in workers:
            each.join()


def _work_for_parent(home: Home, settings: Settings, listener: socket.socket) -> None:
    def stop_with(parent: BaseProcess) -> None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=stop_with, args=[multiprocessing.parent_process()], daemon=True).start()
    try:
        with suppress(KeyboardInterrupt):
            _work(home, settings, listener)
    except (CutcardError, GeneratorError) as error:
        log_event("trouble", level="error", chore="start", message=str(error))
        sys.exit(1)
