"""Who is asking, and whether they may. Every route depends on one of the callers at the end."""

import asyncio
import hmac
import re
from typing import Annotated, get_args
from urllib.parse import parse_qsl

from fastapi import Depends, Request
from fastapi.openapi.models import HTTPBearer
from fastapi.security.base import SecurityBase

from audit.service.auth.store import Role, Token
from audit.service.core import Credential, Service
from audit.service.errors import ForbiddenError, UnauthenticatedError

COOKIE = "cutcard"


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def csrf_token(cookie: str) -> str:
    """The token that a form must send with this cookie.

    Only a page of ours can know it, since another site can read neither it nor the cookie.
    """
    return hmac.new(cookie.encode(), b"cutcard/csrf", "sha256").hexdigest()


async def form_of(request: Request) -> dict[str, str]:
    """The fields of a posted form."""
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


async def has_csrf_token(request: Request) -> bool:
    """Whether the request holds its cookie's CSRF token."""
    cookie = request.cookies.get(COOKIE)
    given = request.headers.get("x-csrf-token") or (await form_of(request)).get("csrf", "")
    return bool(cookie and hmac.compare_digest(given.encode(), csrf_token(cookie).encode()))


async def require_csrf_token(request: Request) -> None:
    """Refuses a request that lacks its cookie's CSRF token."""
    if not await has_csrf_token(request):
        raise ForbiddenError(
            "Nothing was done, because the page that asked is out of date (its CSRF token is "
            "missing or old). This happens after signing in or out in another tab. Load the page "
            "again, and repeat what you did."
        )


async def anyone(request: Request) -> None:
    """Admits a caller with no token, within the rate limit for its address."""
    service, address = service_of(request), request.client.host if request.client else ""
    service.rates.take(f"address {address}", service.settings.reading_rate)


class Allow(SecurityBase):
    """A dependency that admits only these roles, and gives the caller's token.

    The token comes from the Authorization header or a sign-in's cookie.
    """

    def __init__(self, *roles: Role) -> None:
        self.roles = roles
        self.model, self.scheme_name = HTTPBearer(), "token"

    async def __call__(self, request: Request) -> Token:
        service, credential = service_of(request), _credential(request)
        token = await service.holder(credential) if credential else None
        if credential is None or token is None:
            await anyone(request)
            raise UnauthenticatedError(
                "This needs a valid token, sent as `Authorization: Bearer TOKEN`. "
                "The request had none, or one that is unknown or revoked."
            )
        request.state.token, settings = token, service.settings
        rate = settings.reading_rate if token.role == "regulator" else settings.dealing_rate
        service.rates.take(token.id, rate)
        if token.role not in self.roles:
            raise ForbiddenError(
                f"This needs a token with the role {' or '.join(self.roles)}. "
                f"Yours has the role {token.role}."
            )
        if credential.is_cookie and request.method not in ("GET", "HEAD"):
            await require_csrf_token(request)
        if token.role == "regulator":
            # Before the answer is made, so that nothing is read unrecorded.
            await asyncio.to_thread(
                service.access.record_read, token, _asked(request), service.clock()
            )
        return token


def _credential(request: Request) -> Credential | None:
    if header := request.headers.get("authorization"):
        scheme, _, secret = header.partition(" ")
        return Credential(secret.strip(), is_cookie=False) if scheme.lower() == "bearer" else None
    cookie = request.cookies.get(COOKIE)
    return Credential(cookie, is_cookie=True) if cookie else None


def _asked(request: Request) -> str:
    """The request's method, path and query. It is never cut, or padding could hide a read."""
    target = b"?".join(filter(None, (request.scope["raw_path"], request.scope["query_string"])))
    if request.scope["path"] == "/find":  # a pasted command may hold its --token
        target = re.sub(rb"cutcard_[0-9a-f]{64}", b"TOKEN", target)
    return f"{request.method} {target.decode('ascii', 'replace')}"


Anyone = Depends(anyone)
AnyRole = Annotated[Token, Depends(Allow(*get_args(Role)))]
OperatorOrTester = Annotated[Token, Depends(Allow("operator", "tester"))]
OperatorOrRegulator = Annotated[Token, Depends(Allow("operator", "regulator"))]
RegulatorOrTester = Annotated[Token, Depends(Allow("regulator", "tester"))]
Operator = Annotated[Token, Depends(Allow("operator"))]
Regulator = Annotated[Token, Depends(Allow("regulator"))]
Tester = Annotated[Token, Depends(Allow("tester"))]
