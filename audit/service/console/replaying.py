"""The page of one round."""

import asyncio
import json
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Request, Response
from markupsafe import Markup
from msgspec.structs import replace

from audit.log_io.rounds import read_id_prefix
from audit.log_io.views.check_words import check_title
from audit.log_io.views.replay import conclusion, replay_document
from audit.render.html import sections_html
from audit.service.callers import RegulatorOrTester, service_of
from audit.service.console.pages import page
from audit.service.console.story import scenes_of
from audit.service.console.zones import browsers_zone, zone_names
from engine.games.contract import Rules
from engine.ledger.records import Action, Close, Deal, Open

router = APIRouter()


@router.get("/rounds/{round_id}")
async def replay(
    round_id: str, token: RegulatorOrTester, request: Request, zone: str = "", search: str = ""
) -> Response:
    """The page that replays one round, step by step. `search` is the query that led to it."""
    service = service_of(request)
    replay = await service.replay(read_id_prefix(round_id), demo_only=token.role == "tester")
    records, opened, game = replay.records, replay.opened, replay.game
    offered = service.games.get(game.id) if game else None
    deadlines = [each.deadline for each in records if isinstance(each, Open | Deal)]
    return page(
        request,
        "round.html",
        replay=replay,
        opened=opened,
        conclusion=conclusion(replay),
        check_title=check_title,
        zone=ZoneInfo(zone if zone in zone_names() else browsers_zone(request)),
        # The game's page would mislead if its rules have changed since.
        offered=offered if offered and game and offered.digest == game.digest else None,
        bet=json.dumps(opened.bet, ensure_ascii=False) if opened else None,
        deadline=deadlines[-1] if deadlines and replay.status == "open" else None,
        is_timed_out=any(isinstance(each, Action) and each.by == "timeout" for each in records),
        close=next((each for each in records if isinstance(each, Close)), None),
        scenes=scenes_of(replay, opened.currency) if opened else [],
        seeds=[each for each in replay_document(replay).sections if each.title == "Seeds"],
        paytable=await asyncio.to_thread(_paytable, game.rules) if game else [],
        search=search if token.role == "regulator" else "",
    )


def _paytable(rules: Rules) -> list[tuple[str, Markup]]:
    """The title and the HTML of the paytable, and then of any lines and reel strips."""
    from audit.cert.pages.paytables import paytable_sections  # dealing does not need its NumPy

    return [
        (section.title, sections_html([replace(section, title="")]))
        for section in paytable_sections(rules)
    ]
