"""A short cut to the routes that play a round, since FastAPI's way there costs more than dealing.

It uses the routes' own models, check of the caller and functions. A request that is not plainly
well formed goes the long way, where its refusal is worded.
"""

import re
from collections.abc import Awaitable, Callable
from typing import Any, get_type_hints

from fastapi.routing import APIRoute
from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from audit.service.api import dealing
from audit.service.callers import may_deal
from audit.service.middleware import with_body
from engine.errors import CutcardError

_PATH = re.compile("/v1/rounds(?:/([0-9a-f]{32})(/[a-z]+))?")
_JSON = "application/json"


class ShortCut:
    def __init__(
        self, app: ASGIApp, refuse: Callable[[Request, Exception], Awaitable[Response]]
    ) -> None:
        self._app, self._refuse = app, refuse
        # By what follows the round's ID: each route, and the model of its body.
        self._routes = {
            route.path.partition("}")[2]: (route, get_type_hints(route.endpoint).get("body"))
            for route in dealing.router.routes
            if isinstance(route, APIRoute) and route.methods == {"POST"}
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = _PATH.fullmatch(scope["path"]) if scope.get("method") == "POST" else None
        if not (path and (found := self._routes.get(path[2] or ""))):
            return await self._app(scope, receive, send)
        (route, model), request = found, Request(scope, receive)
        arguments: dict[str, Any] = {"round_id": path[1]} if path[1] else {}
        if model:
            body, is_json = await request.body(), request.headers.get("content-type") == _JSON
            try:
                arguments["body"] = model.model_validate_json(body if is_json else b"")
            except ValidationError:
                return await self._app(scope, with_body(body, receive), send)
        scope["route"] = route
        try:
            step = await route.endpoint(**arguments, token=await may_deal(request), request=request)
            response = Response(step.model_dump_json(), media_type=_JSON)
        except CutcardError as refusal:
            response = await self._refuse(request, refusal)
        return await response(scope, receive, send)
