"""The log's state: its verification, checkpoint and keys, overdue rounds and the last self-test."""

import asyncio
from http import HTTPStatus
from typing import NamedTuple
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from audit.log_io.files import trusted_root
from audit.service.callers import OperatorOrRegulator, Regulator, service_of
from audit.service.console.pages import page
from audit.service.console.zones import browsers_zone
from audit.service.log_check.status import Noticeboard
from audit.verify.mismatch import MismatchError
from audit.verify.trust import check_root, establish_trust, open_checkpoint
from engine.home import Home
from engine.ledger.keys import Register
from engine.ledger.notes import ROOT_KEY_NAME, Checkpoint, verifier_key
from engine.store.reading import Reader

router = APIRouter()

_OVERDUE_SHOWN = 100


class Signed(NamedTuple):
    """The keys and the checkpoint, each only if its signatures hold."""

    note: str
    register: Register | None
    checkpoint: Checkpoint | None
    problem: str | None


@router.get("/log")
async def log_state(token: OperatorOrRegulator, request: Request) -> Response:
    """The page of the log's checkpoint, keys and overdue rounds."""
    service = service_of(request)
    now = service.clock()
    signed, overdue = await service.read(lambda log: (_signed(log, service.home), log.overdue(now)))
    register, board = signed.register, Noticeboard(service.home)
    return page(
        request,
        "log.html",
        signed=signed,
        root_key=verifier_key(ROOT_KEY_NAME, register.root_key) if register else None,
        overdue=len(overdue),
        overdue_ids=sorted(overdue)[:_OVERDUE_SHOWN] if token.role == "regulator" else [],
        trouble=service.dealer_queue.trouble,
        self_tested_at=service.dealer_queue.self_tested_at,
        checked=await asyncio.to_thread(board.status),
        is_whole_check_wanted=board.is_whole_check_wanted,
        is_regulator=token.role == "regulator",
        witnesses=await service.read(service.cosigner.states),
        now=now,
        zone=ZoneInfo(browsers_zone(request)),
    )


@router.post("/log/check")
async def check_whole_log(_: Regulator, request: Request) -> Response:
    """Asks the background check to go over the whole log, and returns to the page."""
    await asyncio.to_thread(Noticeboard(service_of(request).home).ask_for_whole_check)
    return RedirectResponse("/log#verification", HTTPStatus.SEE_OTHER)


def _signed(log: Reader, home: Home) -> Signed:
    note, register = log.tree.newest_checkpoint() or "", None
    try:
        logged = establish_trust(log.key_entries())
        if root_key := trusted_root(home, None):
            check_root(logged, root_key)
        register = logged
        if not note:
            raise MismatchError("The log has no checkpoint.")
        return Signed(note, register, open_checkpoint(register, note), None)
    except MismatchError as mismatch:
        return Signed(note, register, None, str(mismatch))
