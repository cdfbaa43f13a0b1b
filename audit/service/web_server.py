"""Starting and stopping the web server, in one process or several."""

import os
import signal
import socket
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn
from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors.multiprocess import SIGNALS, Multiprocess

from audit.service.auth.store import Access, Role
from audit.service.connections import LimitedConnection
from audit.service.core import load_games
from audit.service.log_check.process import checking_in_background
from audit.service.settings import Settings
from audit.service.telemetry import SHARED_METRICS, log_as_json, log_event
from audit.service.worker import start_app, start_app_in_child
from engine.clock import wall_clock
from engine.dealer.dealer import Dealer
from engine.errors import UnavailableError
from engine.home import Home

_FIRST_ROLES: tuple[Role, ...] = ("regulator", "tester")
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_GRACE_SECONDS = 10
_IDLE_SECONDS = 75  # more than a proxy's usual 60, or it could reuse a connection as that closes
_BACKLOG = 2048
_HUNG_SECONDS = 20  # a worker that ignores uvicorn's health check for this long is replaced


def serve(
    home: Home,
    settings: Settings,
    address: tuple[str, int],
    workers: int,
    announce: Callable[[int, dict[Role, str]], None],
) -> None:
    """Serves until SIGINT or SIGTERM, then answers the requests under way and signs a checkpoint.

    `announce` is told the port, which is listening by then, and the first tokens if they are new.
    """
    load_games(settings.games)
    for each in _STOP_SIGNALS:
        signal.signal(each, signal.default_int_handler)
    with suppress(KeyboardInterrupt), _listen(*address) as listener:
        announce(listener.getsockname()[1], _first_tokens(home))
        log_as_json()
        with checking_in_background(home):
            if workers == 1:
                _serve_in_this_process(start_app(home, settings), listener)
            else:
                _serve_in_workers(partial(start_app_in_child, home, settings), listener, workers)


def server_config(make_app: Callable[[], ASGIApp], workers: int = 1) -> uvicorn.Config:
    """uvicorn's settings, with the service's limits. Each worker calls `make_app` once."""
    return uvicorn.Config(
        make_app,
        factory=True,
        workers=workers,
        http=LimitedConnection,
        ws="none",
        backlog=_BACKLOG,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
        timeout_worker_healthcheck=_HUNG_SECONDS,
        log_config=None,
        access_log=False,
        server_header=False,
    )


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


def _serve_in_this_process(app: ASGIApp, listener: socket.socket) -> None:
    server = uvicorn.Server(server_config(lambda: app))
    for each in _STOP_SIGNALS:  # once it has stopped, uvicorn raises the signal again
        signal.signal(each, server.handle_exit)
    with suppress(SystemExit):
        server.run([listener])
    if not server.started:
        raise UnavailableError("The server could not start. The messages above say why.")


def _serve_in_workers(make_app: Callable[[], ASGIApp], listener: socket.socket, count: int) -> None:
    """uvicorn replaces a worker that dies, and stops them all if one cannot start."""
    # uvicorn would take these over too, and so outlive its terminal (SIGHUP) or add workers.
    handlers = {each: signal.getsignal(each) for each in SIGNALS if each not in _STOP_SIGNALS}
    workers = _LoggedWorkers(server_config(make_app, count), [listener])
    for each, handler in handlers.items():
        signal.signal(each, handler)
    with tempfile.TemporaryDirectory(prefix="cutcard-metrics-") as folder:
        os.environ[SHARED_METRICS] = folder
        workers.run()
    if any(each.exitcode == STARTUP_FAILURE for each in workers.processes):
        raise UnavailableError("A worker process could not run. The messages above say why.")


class _LoggedWorkers(Multiprocess):
    """uvicorn's workers, with a line in the log for each one that ends unasked."""

    def keep_subprocess_alive(self) -> None:
        before = list(self.processes)
        super().keep_subprocess_alive()
        for each in before:
            if each not in self.processes or each.exitcode == STARTUP_FAILURE:
                log_event("worker-ended", level="error", pid=each.pid, code=each.exitcode)
