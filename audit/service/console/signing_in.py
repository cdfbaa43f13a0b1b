"""Signing in with a token, which is exchanged for a cookie that scripts cannot read."""

import asyncio
import re
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from audit.service.auth.store import SIGN_IN_SECONDS, Token, new_secret
from audit.service.callers import (
    COOKIE,
    Anyone,
    csrf_token,
    form_of,
    has_csrf_token,
    require_csrf_token,
    service_of,
)
from audit.service.console.pages import page
from audit.service.core import Credential
from audit.service.telemetry import log_event

router = APIRouter(dependencies=[Anyone])

_UNKNOWN_TOKEN = "This token is not valid. It may be mistyped, or it may have been revoked."
_OUT_OF_DATE = (
    "This form was out of date, so it was not used. That happens after signing in or out in "
    "another tab, or after a long wait."
)


@router.get("/sign-in")
async def sign_in_form(request: Request, next: str = "/") -> Response:
    """The sign-in page. A visitor gets a cookie at once, so that its form has a CSRF token."""
    cookie = request.cookies.get(COOKIE) or new_secret()
    response = await _form(request, next, cookie)
    return response if request.cookies.get(COOKIE) else _with_cookie(request, response, cookie)


@router.post("/sign-in")
async def sign_in(request: Request) -> Response:
    """Exchanges a token for a new cookie, and goes on to the page that was wanted."""
    service, form = service_of(request), await form_of(request)
    token = await service.holder(Credential(form.get("token", "").strip(), is_cookie=False))
    wanted, old_cookie = form.get("next", "/"), request.cookies.get(COOKIE, "")
    if not await has_csrf_token(request):
        # Another site may have sent this, so no cookie is set and no sign-in changes.
        if token and token == await _signed_in(request):
            return RedirectResponse(_destination(wanted, token), HTTPStatus.SEE_OTHER)
        return await _form(request, wanted, old_cookie, HTTPStatus.FORBIDDEN, _OUT_OF_DATE)
    if token is None:
        return await _form(request, wanted, old_cookie, HTTPStatus.UNAUTHORIZED, _UNKNOWN_TOKEN)
    await asyncio.to_thread(service.access.sign_out, old_cookie)
    cookie = await asyncio.to_thread(service.access.sign_in, token, service.clock())
    log_event("sign-in", token=token.id)
    redirect = RedirectResponse(_destination(wanted, token), HTTPStatus.SEE_OTHER)
    return _with_cookie(request, redirect, cookie)


@router.post("/sign-out")
async def sign_out(request: Request) -> Response:
    """Ends the sign-in, and replaces its cookie."""
    to_sign_in = RedirectResponse("/sign-in", HTTPStatus.SEE_OTHER)
    if token := await _signed_in(request):
        request.state.token = token  # so that a refusal's page has a Sign out button that works
    elif COOKIE in request.cookies:
        return to_sign_in  # another tab has signed out already
    await require_csrf_token(request)
    await asyncio.to_thread(service_of(request).access.sign_out, request.cookies[COOKIE])
    return _with_cookie(request, to_sign_in, new_secret())


async def _signed_in(request: Request) -> Token | None:
    """The token that this browser is signed in with, if it is."""
    cookie = request.cookies.get(COOKIE)
    return await service_of(request).holder(Credential(cookie, is_cookie=True)) if cookie else None


async def _form(
    request: Request, wanted: str, cookie: str, status: int = HTTPStatus.OK, problem: str = ""
) -> Response:
    current = await _signed_in(request)
    return page(
        request,
        "sign_in.html",
        status,
        csrf=csrf_token(cookie),
        has_cookie=bool(cookie),
        next=wanted,
        problem=problem,
        current=current,
        onward=_destination(wanted, current) if current else None,
    )


def _destination(wanted: str, token: Token) -> str:
    """Where to go once signed in, which is always an address of ours."""
    if not re.fullmatch(r"/(?![/\\])[!-~]*", wanted):
        return "/"
    # A download would leave the sign-in form on show, so go to the page that offers it.
    bundle = re.fullmatch(r"/v1(/rounds/\w+)/bundle", wanted)
    return bundle[1] if bundle and token.role != "operator" else wanted


def _with_cookie(request: Request, response: Response, cookie: str) -> Response:
    is_secure = request.scope["scheme"] == "https"
    response.set_cookie(
        COOKIE, cookie, SIGN_IN_SECONDS, secure=is_secure, httponly=True, samesite="lax"
    )
    return response
