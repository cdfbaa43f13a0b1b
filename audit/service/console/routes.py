"""The console's routes."""

from pathlib import PurePath

from fastapi import APIRouter, FastAPI, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from audit.render.html import stylesheet
from audit.service.console import (
    games,
    log_state,
    monitoring,
    replaying,
    searching,
    signing_in,
    start,
    table,
    verifying,
)

_PAGES = (signing_in, start, searching, replaying, games, monitoring, log_state, table, verifying)

_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}

_assets = APIRouter()


class _StaticFiles(StaticFiles):
    """Gives each file a fixed media type.

    Python's `mimetypes` asks the Windows registry, which may call a script plain text. A browser
    would then refuse to run it.
    """

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if media_type := _MEDIA_TYPES.get(PurePath(path).suffix.lower()):
            response.headers["Content-Type"] = media_type
        return response


@_assets.get("/page.css")
async def page_stylesheet() -> Response:
    return Response(stylesheet(), media_type="text/css")


def add_console(app: FastAPI) -> None:
    """Adds the console's pages and static files to the application."""
    for router in (_assets, *(each.router for each in _PAGES)):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", _StaticFiles(packages=[(__package__, "static")]))
