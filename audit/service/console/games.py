"""Each game on offer: its rules, assumptions, PAR sheet and strategy."""

from collections.abc import AsyncIterator

from fastapi import APIRouter, Request, Response

from audit.service.callers import RegulatorOrTester, service_of
from audit.service.console.pages import page, page_in_parts
from audit.service.errors import RateLimitError
from audit.service.telemetry import log_fault
from engine.catalog.game import Game
from engine.words import counted

router = APIRouter()

_SHOWN_APART = ("Rules", "Assumptions")
_SECONDS_IN = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}


@router.get("/games")
async def games(_: RegulatorOrTester, request: Request) -> Response:
    """The list of the games on offer."""
    return page(request, "games.html", games=service_of(request).games.values())


@router.get("/games/{game_id}")
async def game(game_id: str, _: RegulatorOrTester, request: Request) -> Response:
    """A game's page, whose rules are sent at once and whose analysis follows when it is ready."""
    game = service_of(request).game(game_id)
    frame = page(
        request,
        "game.html",
        game=game,
        deal_within=_duration(game.table.deal_deadline_seconds),
        finish_within=_duration(game.table.play_deadline_seconds),
    )
    return page_in_parts(frame, _analysed_parts(request, game))


@router.get("/games/{game_id}/par")
async def full_par_sheet(game_id: str, _: RegulatorOrTester, request: Request) -> Response:
    service = service_of(request)
    sheet = await service.par_sheet(game_id, full=True)
    return page(request, "par.html", game=service.game(game_id), html=sheet.html)


async def _analysed_parts(request: Request, game: Game) -> AsyncIterator[Response]:
    service = service_of(request)
    try:
        sheet = (await service.par_sheet(game.id)).document
        sections = [each for each in sheet.sections if each.title not in _SHOWN_APART]
        yield page(request, "game_par.html", game=game, par_sheet=sections)
        if game.family.has_decisions:
            strategy = await service.strategy(game.id)
            yield page(request, "game_strategy.html", game=game, strategy=strategy)
    except Exception as error:  # the status has been sent, so only the page can tell of it
        if not isinstance(error, RateLimitError):
            log_fault(error)
        yield page(request, "game_unfinished.html")


def _duration(seconds: int) -> str:
    unit = next(unit for unit, length in _SECONDS_IN.items() if seconds % length == 0)
    return counted(seconds // _SECONDS_IN[unit], unit)
