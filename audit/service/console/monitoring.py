"""Actual against theoretical RTP, for a period of whole UTC days."""

from collections.abc import AsyncIterator
from datetime import date, timedelta
from http import HTTPStatus
from typing import get_args

from fastapi import APIRouter, Request, Response

from audit.render.figures import moment
from audit.service.analysis_pool import MonitorQuestion
from audit.service.callers import Regulator, service_of
from audit.service.console.forms import Form
from audit.service.console.pages import page, page_in_parts
from audit.service.telemetry import log_fault
from engine.errors import CutcardError
from engine.ledger.records import Mode

router = APIRouter()

_USUAL_DAYS = 30
_SPLITS = ("day", "stake", "channel")


@router.get("/monitor")
async def monitor(_: Regulator, request: Request) -> Response:
    """The monitoring page.

    It analyses only once the form is sent, since a stray visit would hold up other analyses.
    """
    service = service_of(request)
    games, today = await service.known_games(), moment(service.clock()).date()
    period = {"first": str(today - timedelta(_USUAL_DAYS - 1)), "last": str(today)}
    form = Form({"game": "", "mode": "", "split": "", **period}, request.query_params)
    question = _question(form, games)
    is_asked = bool(request.query_params and not form.problems)
    frame = page(
        request,
        "monitor.html",
        HTTPStatus.BAD_REQUEST if form.problems else HTTPStatus.OK,
        form=form,
        games=games,
        modes=get_args(Mode),
        splits=_SPLITS,
        is_asked=is_asked,
    )
    return page_in_parts(frame, _answer(request, question)) if is_asked else frame


async def _answer(request: Request, question: MonitorQuestion) -> AsyncIterator[Response]:
    try:
        result = await service_of(request).monitoring(question)
    except Exception as error:  # the status has been sent, so only the page can tell of it
        if not isinstance(error, CutcardError):
            log_fault(error)
        cause = str(error) if isinstance(error, CutcardError) else "It met an internal error."
        yield page(request, "monitor_unfinished.html", cause=cause)
    else:
        yield page(request, "monitor_result.html", result=result)


def _question(form: Form, games: list[str]) -> MonitorQuestion:
    first, last, split = form.day("first"), form.day("last"), form.choice("split", _SPLITS)
    if first and last and last < first:
        form.problems["last"] = "The last day cannot come before the first."
    return MonitorQuestion(
        game=form.choice("game", games),
        mode=form.choice("mode", get_args(Mode)),
        since=_start_of(first) if first else None,
        before=_start_of(last + timedelta(1)) if last else None,
        splits=(split,) if split else (),
        with_charts=True,
    )


def _start_of(day: date) -> int:
    return (day - moment(0).date()) // timedelta(milliseconds=1)
