"""How a process that answers requests starts.

A child of uvicorn loads this module before it can answer health checks, so its imports are light.
"""

import gc
import os
import sys

from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE

from audit.service.settings import Settings
from audit.service.telemetry import log_as_json, log_event, log_fault
from audit.workers import exit_with_parent
from engine.errors import CutcardError
from engine.home import Home
from rng.errors import GeneratorError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def start_app(home: Home, settings: Settings) -> ASGIApp:
    """The application for this process, around a dealer and limits of its own."""
    from audit.service.app import create_app
    from audit.service.core import Service

    app = create_app(Service(home, settings))
    # Requests in flight would set off collections that walk everything loaded so far.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    log_event("started", pid=os.getpid())
    return app


def start_app_in_child(home: Home, settings: Settings) -> ASGIApp:
    """The application for one of several workers. A failure is logged, and stops them all."""
    log_as_json()
    exit_with_parent()
    try:
        return start_app(home, settings)
    except (CutcardError, GeneratorError) as error:
        log_event("trouble", level="error", chore="start", message=str(error))
    except Exception as error:
        log_fault(error)
    sys.exit(STARTUP_FAILURE)  # after any other code, uvicorn would try again for ever
