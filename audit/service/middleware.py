"""What surrounds every request: the limit on its size, the headers, the log line, the metrics."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from audit.service.errors import TooLargeError
from audit.service.settings import MAX_BODY_BYTES
from audit.service.telemetry import Metrics, log_event, log_fault
from engine.errors import UnavailableError

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    b"content-security-policy": _POLICY,
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    b"cache-control": b"no-store",
}


class RequestMiddleware:
    """Limits a request's body, adds security headers, and logs and counts the reply."""

    def __init__(
        self,
        app: ASGIApp,
        metrics: Metrics,
        refuse: Callable[[Request, Exception], Awaitable[Response]],
    ) -> None:
        self._app, self._metrics, self._refuse = app, metrics, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 0

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, own = message["status"], dict(message["headers"])
                message["headers"] += [each for each in _HEADERS.items() if each[0] not in own]
            await send(message)

        async def refuse(error: Exception) -> None:
            if not status:
                response = await self._refuse(Request(scope), error)
                await response(scope, receive, send_with_headers)

        try:
            if whole := await _with_whole_body(receive):
                await self._app(scope, whole, send_with_headers)
        except asyncio.CancelledError:  # a shutdown's grace has run out
            await refuse(UnavailableError("The service is stopping; it is safe to try again."))
        except Exception as error:
            if not isinstance(error, TooLargeError):
                log_fault(error)
            await refuse(error)
        if status:
            self._record(scope, status, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        """Logs and counts a request by its route's pattern, as a path can hold anything."""
        route = scope.get("route")
        is_known = scope["method"] in getattr(route, "methods", ())
        name = f"{scope['method']} {route.path}" if route and is_known else "other"
        self._metrics.count(name, status, seconds)
        state = scope.get("state", {})
        log_event(
            "request",
            route=name,
            status=status,
            ms=round(1000 * seconds, 1),
            token=state["token"].id if "token" in state else None,
            round=state.get("round_id"),
        )


async def _with_whole_body(receive: Receive) -> Receive | None:
    """A `receive` that gives the body in one piece, or None if the caller has gone."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:
            raise TooLargeError(f"A request's body may hold at most {MAX_BODY_BYTES:,} bytes.")
        if not message.get("more_body"):
            break
    else:
        return None
    unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def receive_again() -> Message:
        return unread.pop() if unread else await receive()

    return receive_again
