"""The search for rounds, by player and local time."""

from collections import deque
from functools import partial
from http import HTTPStatus
from typing import NamedTuple, get_args
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Request, Response
from msgspec.structs import replace

from audit.service.callers import Regulator, service_of
from audit.service.console.forms import Form
from audit.service.console.pages import page
from audit.service.console.zones import Shown, browsers_zone, in_zone, zone_names
from audit.service.core import CURSOR, cursor_of, read_cursor
from engine.ledger.records import Mode, Status
from engine.ledger.summary import RoundSummary
from engine.money import format_money
from engine.store.reading import Reader, RoundFilter

router = APIRouter()

_PAGE_SIZE = 50
_FIELDS = ("player", "since", "before", "game", "mode", "status", "channel", "after")


class FoundRound(NamedTuple):
    """One row of a search's results."""

    listed: RoundSummary
    opened: Shown | None = None  # None if the listing is damaged
    staked: str = ""
    paid: str = ""


class Position(NamedTuple):
    """Where a page of results stands among all of them."""

    newer_rounds: int = 0
    previous: str = ""  # the `after` that gives the page before; empty for the first page


@router.get("/rounds")
async def search(_: Regulator, request: Request) -> Response:
    """The search form, and one page of the rounds that match it."""
    service = service_of(request)
    games = await service.known_games()
    defaults = dict.fromkeys(_FIELDS, "") | {"zone": browsers_zone(request)}
    form = Form(defaults, request.query_params)
    zone = form.zone("zone")
    wanted = _wanted(form, zone, games)
    after = form.matching("after", CURSOR, "There is no such page of results.")
    found = None if form.problems else await service.search(wanted, _PAGE_SIZE, after)
    position = Position()
    if found and after:
        position = await service.read(partial(_position, wanted, after))

    def query(after: str) -> str:
        terms = form.typed | {"after": after}
        return urlencode({name: text for name, text in terms.items() if text})

    return page(
        request,
        "search.html",
        HTTPStatus.BAD_REQUEST if form.problems else HTTPStatus.OK,
        form=form,
        games=games,
        modes=get_args(Mode),
        statuses=get_args(Status),
        zones=zone_names(),
        zone=zone,
        wanted=wanted,
        found=found,
        rows=[_row(each, zone) for each in found.rounds] if found else [],
        is_answered=bool(found and request.query_params),
        newer_rounds=position.newer_rounds,
        this_page=query(after or ""),
        newest=query("") if position.previous else None,
        newer=query(position.previous) if after else None,
        older=query(found.next) if found and found.next else None,
    )


def _position(wanted: RoundFilter, after: str, log: Reader) -> Position:
    """Rounds are listed the newest first, and those of the same millisecond by their IDs."""
    time, round_id = read_cursor(after)
    later = log.count(replace(wanted, since=max(wanted.since or 0, time + 1)))
    at_that_time = log.search(replace(wanted, since=time, before=time + 1))
    newer = later + sum(each.round_id <= round_id and wanted.matches(each) for each in at_that_time)
    before_previous = deque(log.search(wanted, max(newer - _PAGE_SIZE, 0)), maxlen=1)
    return Position(newer, cursor_of(before_previous[0]) if before_previous else "")


def _wanted(form: Form, zone: ZoneInfo, games: list[str]) -> RoundFilter:
    since = form.local_time("since", zone, is_end=False)
    before = form.local_time("before", zone, is_end=True)
    if since is not None and before is not None and since >= before:
        form.problems["before"] = "The period must end after it starts."
    return RoundFilter(
        game=form.choice("game", games),
        player=form.label("player"),
        channel=form.label("channel"),
        mode=form.choice("mode", get_args(Mode)),
        status=form.choice("status", get_args(Status)),
        since=since,
        before=before,
    )


def _row(listed: RoundSummary, zone: ZoneInfo) -> FoundRound:
    """The round as a row, left blank if its listing is damaged, so that the rest still show."""
    try:
        staked, paid = (
            format_money(each, listed.currency) for each in (listed.staked, listed.paid)
        )
        return FoundRound(listed, in_zone(listed.opened_at, zone), staked, paid)
    except (TypeError, ValueError, OverflowError):
        return FoundRound(listed)
