"""Structured logs and Prometheus metrics. Neither is ever given a body, a query or a secret."""

import json
import logging
import os
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from audit.render.figures import timestamp
from engine.clock import wall_clock

SHARED_METRICS = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.005, 0.025, 0.1, 0.25, 1, 5, 30)


def log_event(event: str, level: str = "info", **fields: object) -> None:
    """Writes one line of JSON to standard error."""
    line = {"time": timestamp(wall_clock()), "level": level, "event": event}
    try:
        sys.stderr.write(json.dumps(line | fields) + "\n")
    except (OSError, ValueError):
        return  # a full disk or a closed pipe under the log must not turn a reply into an error


def log_fault(error: BaseException) -> None:
    """Logs an error's type and place, but not its message, which could quote a seed or a card."""
    frames = traceback.extract_tb(error.__traceback__)[-5:]
    where = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames]
    log_event("fault", level="error", kind=type(error).__name__, where=where)


class ServerLog(logging.Handler):
    """A handler that writes the web server's own messages as events of our log."""

    def emit(self, record: logging.LogRecord) -> None:
        # Later lines can hold a traceback, or a task with its exception's message.
        first_line = record.getMessage().strip().partition("\n")[0]
        log_event("server", record.levelname.lower(), message=first_line)
        if record.exc_info and record.exc_info[1]:
            log_fault(record.exc_info[1])


def log_as_json() -> None:
    """Sends the warnings of this process, the web server's among them, through `ServerLog`."""
    logging.basicConfig(handlers=[ServerLog()], force=True)
    logging.captureWarnings(True)


class Metrics:
    """The number and duration of requests, by route."""

    def __init__(self) -> None:
        registry = self._registry = CollectorRegistry()
        self._requests = Counter(
            "cutcard_requests", "Requests answered", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "cutcard_request_seconds",
            "Time to answer",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )

    def count(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def text(self, gauges: Iterable[Metric]) -> bytes:
        """The counts of all workers, and then `gauges`, in Prometheus's text format."""
        registry = CollectorRegistry()
        if SHARED_METRICS in os.environ:
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        else:
            registry.register(self._registry)
        registry.register(_Readings(gauges))
        return generate_latest(registry)


@dataclass(eq=False)
class _Readings(Collector):
    """Metrics that were read for one scrape, and so are not shared between workers."""

    families: Iterable[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.families
