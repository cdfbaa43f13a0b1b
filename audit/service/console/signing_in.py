"""Signing in with a token, which is exchanged for a cookie that scripts cannot read."""

import asyncio
import re
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from audit.service.auth.store import SIGN_IN_SECONDS, new_secret
from audit.service.callers import (
    COOKIE,
    Anyone,
    csrf_token,
    form_of,
    require_csrf_token,
    service_of,
)
from audit.service.console.pages import page
from audit.service.core import Credential
from audit.service.telemetry import log_event

router = APIRouter(dependencies=[Anyone])


@router.get("/sign-in")
async def sign_in_form(request: Request, next: str = "/") -> Response:
    """The sign-in page. A visitor gets a cookie at once, so that its form has a CSRF token."""
    cookie = request.cookies.get(COOKIE) or new_secret()
    response = page(request, "sign_in.html", csrf=csrf_token(cookie), next=next, problem=None)
    return response if request.cookies.get(COOKIE) else _with_cookie(request, response, cookie)


@router.post("/sign-in")
async def sign_in(request: Request) -> Response:
    """Exchanges a token for a new cookie, and goes on to the page that was wanted."""
    await require_csrf_token(request)
    service, form = service_of(request), await form_of(request)
    token = await service.holder(Credential(form.get("token", "").strip(), is_cookie=False))
    wanted = form.get("next", "/")
    if token is None:
        problem = "This token is not in force."
        return page(request, "sign_in.html", HTTPStatus.UNAUTHORIZED, next=wanted, problem=problem)
    await asyncio.to_thread(service.access.sign_out, request.cookies[COOKIE])
    cookie = await asyncio.to_thread(service.access.sign_in, token, service.clock())
    log_event("sign-in", token=token.id)
    is_ours = re.fullmatch(r"/(?![/\\])[!-~]*", wanted)
    redirect = RedirectResponse(wanted if is_ours else "/", HTTPStatus.SEE_OTHER)
    return _with_cookie(request, redirect, cookie)


@router.post("/sign-out")
async def sign_out(request: Request) -> Response:
    """Ends the sign-in, and replaces its cookie."""
    await require_csrf_token(request)
    await asyncio.to_thread(service_of(request).access.sign_out, request.cookies[COOKIE])
    return _with_cookie(request, RedirectResponse("/sign-in", HTTPStatus.SEE_OTHER), new_secret())


def _with_cookie(request: Request, response: Response, cookie: str) -> Response:
    is_secure = request.scope["scheme"] == "https"
    response.set_cookie(
        COOKIE, cookie, SIGN_IN_SECONDS, secure=is_secure, httponly=True, samesite="lax"
    )
    return response
