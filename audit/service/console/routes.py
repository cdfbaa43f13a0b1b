"""The console's routes."""

from fastapi import APIRouter, FastAPI, Response
from fastapi.staticfiles import StaticFiles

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

_assets = APIRouter()


@_assets.get("/page.css")
async def page_stylesheet() -> Response:
    return Response(stylesheet(), media_type="text/css")


def add_console(app: FastAPI) -> None:
    """Adds the console's pages and static files to the application."""
    for router in (_assets, *(each.router for each in _PAGES)):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
