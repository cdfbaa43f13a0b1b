"""The same jobs on a Dask cluster. Dask runs a job again if its worker is lost."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from audit.workers import Workers, local_workers
from engine.build import build_digest
from engine.errors import InputError, UnavailableError

_WAIT_SECONDS = 10


def workers_for(count: int | None, address: str | None) -> AbstractContextManager[Workers]:
    """Return a context of `count` local processes, or of the Dask cluster at `address`."""
    if address is None:
        return local_workers(count)
    if count is not None:
        raise InputError("A cluster has its own workers; give either --workers or --cluster.")
    return _cluster_workers(address)


@contextmanager
def _cluster_workers(address: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise UnavailableError(
            "--cluster needs Dask; install cutcard with its extra, as in pip install '.[cluster]'."
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    connect: Callable[..., Any] = distributed.Client
    try:
        client = connect(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"--cluster takes an address such as tcp://host:8786: {error}.") from None
    except OSError:
        raise UnavailableError(f"No Dask scheduler answers at {address}; start one.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
            builds = set(client.run(build_digest).values())
        except (TimeoutError, ImportError):
            raise UnavailableError(
                f"The cluster at {address} has no worker that can run cutcard; start one."
            ) from None
        # A verdict on other code than this would be a verdict on nothing.
        if builds != {build_digest()}:
            raise UnavailableError(
                "A worker runs another build of cutcard; install this one there."
            )
        try:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
        except (distributed.KilledWorker, OSError, CancelledError):
            raise UnavailableError(
                f"The cluster at {address} lost the job; run it again."
            ) from None
