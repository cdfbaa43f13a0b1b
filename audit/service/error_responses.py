"""Every refusal as a response: JSON for the API, a page for the console."""

from functools import partial

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Match

from audit.render.model import printable
from audit.service.console.pages import refusal_page
from audit.service.errors import status_and_code
from audit.service.telemetry import log_event
from engine.errors import CutcardError, UnavailableError

_NOT_PAGES = ("/v1/", "/healthz", "/metrics", "/openapi.json")
_ROUTING_ERRORS = {
    404: ("not_found", "There is nothing at this address."),
    405: ("method_not_allowed", "This address does not accept that HTTP method."),
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}
_PROBLEMS_SHOWN = 5


async def refuse(request: Request, error: Exception) -> Response:
    """The response for an error: JSON for a program that calls the API, and otherwise a page."""
    status, code, message = _explain(request, error)
    if request.scope["path"].startswith(_NOT_PAGES) and not _is_a_followed_link(request):
        response: Response = JSONResponse({"error": code, "message": printable(message)}, status)
    else:
        response = refusal_page(request, status, printable(message))
    response.headers.update(getattr(error, "headers", None) or _HEADERS.get(status, {}))
    if status == 405 and request.scope["path"].startswith(_NOT_PAGES):
        # The router names only the methods of the first route with this path.
        response.headers["Allow"] = ", ".join(filter(partial(_takes, request), ("GET", "POST")))
    return response


def _is_a_followed_link(request: Request) -> bool:
    """Whether a person is opening this address in a browser, as when downloading a bundle.

    Accept alone would not show it, since some HTTP libraries ask for HTML by default. Browsers
    send Upgrade-Insecure-Requests when they open a page, and never for a script's request.
    """
    headers = request.headers
    return (
        request.method == "GET"
        and "authorization" not in headers
        and "upgrade-insecure-requests" in headers
        and "text/html" in headers.get("accept", "")
    )


def _takes(request: Request, method: str) -> bool:
    scope = {**request.scope, "method": method}
    return any(route.matches(scope)[0] == Match.FULL for route in request.app.routes)


def _explain(request: Request, error: Exception) -> tuple[int, str, str]:
    if isinstance(error, HTTPException):
        status = error.status_code
        return status, *_ROUTING_ERRORS.get(status, ("bad_request", f"{error.detail}."))
    if isinstance(error, RequestValidationError):
        # Where and why, but never the value: it might be a seed.
        problems = [
            f"{'.'.join(str(part)[:40] for part in each['loc'])}: {each['msg']}"
            for each in error.errors()[:_PROBLEMS_SHOWN]
        ]
        return 400, "bad_request", "; ".join(problems) + "."
    if not isinstance(error, CutcardError):
        return 500, "internal", "The service met an internal error. It is safe to try again."
    if isinstance(error, UnavailableError):
        log_event("unavailable", level="error", message=str(error))
        token = getattr(request.state, "token", None)
        if token is None or token.role == "tester":  # the message may name files and hosts
            return *status_and_code(error), "The service is unavailable; try again later."
    return *status_and_code(error), str(error)
