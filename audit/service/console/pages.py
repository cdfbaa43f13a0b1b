"""What every page shares: the templates, the menu, and who is looking."""

from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from audit.render.html import sections_html
from audit.render.model import printable
from audit.render.verdicts import VERDICT_TONES
from audit.service.auth.store import Role
from audit.service.callers import COOKIE, csrf_token
from audit.service.console.code_spans import with_code, with_commands
from audit.service.console.faces import face_of
from audit.service.console.zones import in_zone
from engine.games.video_poker.categories import hand_in_words
from engine.money import format_money

_UNBUFFERED = {"X-Accel-Buffering": "no"}  # or nginx would hold back the top of the page
_REFUSAL_TITLES = {
    400: "This request cannot be read",
    403: "This is not allowed",
    404: "Nothing was found",
    429: "The service is busy",
    500: "Something went wrong",
    503: "The service is unavailable",
}


class Place(NamedTuple):
    """An entry in the console's menu."""

    path: str
    name: str
    purpose: str
    roles: tuple[Role, ...]  # none: it is public


_PLACES = (
    Place("/rounds", "Rounds", "Find a round by player and local time.", ("regulator",)),
    Place("/table", "Test table", "Play demo rounds by hand, and replay each.", ("tester",)),
    Place(
        "/games",
        "Games",
        "Each game's rules, assumptions, PAR sheet and strategy chart.",
        ("regulator", "tester"),
    ),
    Place(
        "/monitor",
        "Monitoring",
        "Compare what each game really paid with what it should pay.",
        ("regulator",),
    ),
    Place(
        "/log",
        "Log",
        "See whether the signed log of all rounds has been verified, and what was found.",
        ("regulator", "operator"),
    ),
    Place(
        "/verifier",
        "Verifier",
        "Check one round from its bundle, in your own browser.",
        (),
    ),
)


def places_for(role: Role | None) -> list[Place]:
    """The entries of the menu that this role may open."""
    return [place for place in _PLACES if not place.roles or role in place.roles]


def _as_text(value: object) -> object:
    """Spells out control and bidi characters in whatever a template prints, unless it is markup."""
    return printable(value) if type(value) is str else value


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_as_text,
)
_TEMPLATES.filters.update(
    face=face_of,
    hand_in_words=hand_in_words,
    in_zone=in_zone,
    money=format_money,
    sections=sections_html,
    thousands="{:,}".format,
    tone=VERDICT_TONES.__getitem__,
    with_code=with_code,
    with_commands=with_commands,
)


def has_template(name: str) -> bool:
    return name in _TEMPLATES.list_templates()


def page(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    """The template, rendered with the caller's token, menu and CSRF token."""
    token = getattr(request.state, "token", None)
    shared = {
        "token": token,
        "places": places_for(token.role if token else None),
        "csrf": csrf_token(request.cookies.get(COOKIE, "")),
        "path": request.scope["path"],
    }
    return HTMLResponse(_TEMPLATES.get_template(template).render(shared | values), status)


def page_in_parts(frame: Response, parts: AsyncIterator[Response]) -> Response:
    """A page that is sent at once, and whose slow parts are added to its end as they are ready."""
    top, end_of_main, bottom = bytes(frame.body).rpartition(b"</main>")

    async def pieces() -> AsyncIterator[bytes | memoryview]:
        yield top
        async for part in parts:
            yield part.body
        yield end_of_main + bottom

    return StreamingResponse(pieces(), headers=_UNBUFFERED, media_type="text/html")


def refusal_page(request: Request, status: int, message: str) -> Response:
    """A page that explains a refusal, or a redirect to sign in if that is what is missing."""
    if status == HTTPStatus.UNAUTHORIZED:
        wanted = f"{request.url.path}?{request.url.query}".rstrip("?")
        query = f"?{urlencode({'next': wanted})}" if request.method == "GET" else ""
        return RedirectResponse(f"/sign-in{query}", HTTPStatus.SEE_OTHER)
    title = _REFUSAL_TITLES.get(status, "This cannot be done")
    return page(request, "refusal.html", status, title=title, message=message)
