"""The same jobs on a Dask cluster. Dask runs a job again if its worker is lost."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, ParamSpec, TypeVar

from audit.workers import Workers, local_workers
from engine.build import digest_of, fingerprints
from engine.errors import InputError, UnavailableError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_WAIT_SECONDS = 10
_PACKAGES = ("audit", "engine", "paytables", "rng")
_ANOTHER_BUILD = (
    "A worker of the cluster runs another build of cutcard; install this same build there, and "
    "restart the worker."
)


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
        raise UnavailableError(
            f"No Dask scheduler answers at {address}; check the address, or start one."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            raise UnavailableError(
                f"The cluster at {address} has no worker that can run cutcard; start one."
            ) from None
        _check_workers(client)
        try:
            executor = _CheckingExecutor(client.get_executor(pure=False), _code_at_first())
            yield Workers(executor, sum(client.nthreads().values()))
        except (ImportError, AttributeError):
            _check_workers(client)  # one that joined may be unable even to load the check
            raise
        except (distributed.KilledWorker, OSError, CancelledError):
            raise UnavailableError(
                f"The cluster at {address} lost the job; run it again."
            ) from None


@dataclass
class _CheckingExecutor(Executor):
    """Has each job check its worker's code first, since workers can join at any time."""

    cluster: Executor
    code: str

    def submit(
        self,
        work: Callable[Arguments, Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Result]:
        return self.cluster.submit(_run_checked, self.code, partial(work, *args, **kwargs))


def _check_workers(client: Any) -> None:
    try:
        client.run(_require_code, _code_at_first())
    except (ImportError, AttributeError):
        raise UnavailableError(_ANOTHER_BUILD) from None


def _run_checked(code: str, job: Callable[[], Result]) -> Result:
    _require_code(code)
    return job()


def _require_code(code: str) -> None:
    """Refuse to run on another build, since the verdict would then be about other code."""
    # What a worker has loaded stays loaded, even if its files are put right afterwards.
    if {_code_at_first(), digest_of(fingerprints(_PACKAGES))} != {code}:
        raise UnavailableError(_ANOTHER_BUILD)


@cache
def _code_at_first() -> str:
    """The digest of all of cutcard's files, when this process first looked."""
    return digest_of(fingerprints(_PACKAGES))
