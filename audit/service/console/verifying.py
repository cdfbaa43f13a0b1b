"""Hands out the verifier page, which needs no sign-in and works when saved to disk."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from audit.service.callers import Anyone
from audit.service.verifier.page import verifier_page, verifier_policy

router = APIRouter(dependencies=[Anyone])


@router.get("/verifier")
async def verifier(download: bool = False) -> Response:
    """The verifier page, to show or to save."""
    headers = {"Content-Security-Policy": f"{verifier_policy()}; frame-ancestors 'none'"}
    if download:
        headers["Content-Disposition"] = 'attachment; filename="cutcard-verifier.html"'
    return HTMLResponse(verifier_page(), headers=headers)
