"""The first page, and the way from a pasted round ID to its replay."""

import re
from http import HTTPStatus
from urllib.parse import unquote

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from audit.log_io.rounds import find_round
from audit.service.callers import AnyRole, Regulator, service_of
from audit.service.console.pages import page
from audit.service.errors import status_and_code
from engine.errors import InputError, NotFoundError

router = APIRouter()

# In an address, or in the name of a bundle's file.
_EMBEDDED_ID = re.compile(r"(?:/rounds/|\bround-)([0-9a-f]+)(?![\w-])")
# `audit replay`, after any prompt or path, and its arguments.
_COMMAND = re.compile(r"""\baudit(?:\.exe)?["']?\s+replay\s(.*)""", re.DOTALL | re.IGNORECASE)
# Every option of that command takes a value, except --json.
_OPTION = re.compile(r"""(?<!\S)(?:--json\b|--[a-z-]+(?:=|\s+)(?:"[^"]*"|'[^']*'|\S+))""")
_LINE_CONTINUATION = re.compile(r"(?<!\S)[\\^`](?!\S)")


@router.get("/")
async def start(_: AnyRole, request: Request) -> Response:
    """The console's first page."""
    return page(request, "start.html", pasted="", problem=None)


@router.get("/find")
async def find(_: Regulator, request: Request, id: str = "") -> Response:
    """Goes to the round whose ID was pasted, or says why there is none."""
    try:
        round_id = await service_of(request).read(lambda log: find_round(log, id_in(id)))
    except (InputError, NotFoundError) as error:
        missing = f"No round in this log has an ID that starts with {id_in(id)}."
        problem = missing if isinstance(error, NotFoundError) else str(error)
        return page(request, "start.html", status_and_code(error)[0], pasted=id, problem=problem)
    return RedirectResponse(f"/rounds/{round_id}", HTTPStatus.SEE_OTHER)


def id_in(pasted: str) -> str:
    """The round ID in a pasted ID, link or command, without what mail and chat add to it."""
    if command := _COMMAND.search(pasted):
        pasted = _OPTION.sub("", _LINE_CONTINUATION.sub("", command[1])).strip()
    text = "".join(char for char in unquote(pasted).lower() if char.isprintable() and char != " ")
    if embedded := _EMBEDDED_ID.search(text):
        return embedded[1]
    bare = re.fullmatch(r"\W*([0-9a-f][0-9a-f-]*)\W*", text)
    return bare[1].replace("-", "") if bare else pasted
