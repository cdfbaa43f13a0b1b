"""The web application: its routes, and what surrounds them."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from audit.service.api import auditing, dealing, health, money, public
from audit.service.api.models import Refusal
from audit.service.console.routes import add_console
from audit.service.core import Service
from audit.service.error_responses import refuse
from audit.service.middleware import RequestMiddleware
from engine.errors import CutcardError

_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "model": Refusal,
        "description": "The request was refused. After a 429, wait and send it again. After any "
        "other, sending the same request again will not help.",
    },
    "5XX": {
        "model": Refusal,
        "description": "It may or may not have been carried out. It is safe to send it again.",
    },
}


def create_app(service: Service) -> FastAPI:
    """The API and the console as one application, which starts and stops the service."""
    app = FastAPI(
        title="cutcard",
        version=version("cutcard"),
        description="Deals provably fair rounds, and gives the evidence for each. The client and "
        "the server each commit to a secret seed before the deal, and reveal it later, so neither "
        "can choose the outcome. Amounts are whole numbers of minor units (such as cents). Every "
        "request is safe to repeat.",
        lifespan=lambda _app: service.running(),
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        # FastAPI's own pages load scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        # It would export queries and exceptions' messages, which could quote a seed.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = service
    for routes in (dealing, money, auditing, public, health):
        app.include_router(routes.router, responses=_REFUSALS)
    add_console(app)
    for kind in (CutcardError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, refuse)
    app.add_middleware(RequestMiddleware, metrics=service.metrics, refuse=refuse)
    return app
