"""Local time. The log's times are milliseconds since 1970 UTC."""

from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from zoneinfo import ZoneInfo

from starlette.requests import Request

from audit.render.figures import moment, timestamp

_COOKIE = "cutcard-zone"  # set by static/zone.js


class Shown(NamedTuple):
    """A time as a page shows it: local, with its offset, and in UTC."""

    date: str
    time: str
    offset: str  # which tells the two passes of a repeated hour apart
    utc: str


@cache
def zone_names() -> tuple[str, ...]:
    """The names of all time zones, with UTC first."""
    names = files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    return ("UTC", *sorted(set(names) - {"UTC", "Factory"}))


def browsers_zone(request: Request) -> str:
    """The name of the time zone that the browser reported, or UTC."""
    name = request.cookies.get(_COOKIE, "")
    return name if name in zone_names() else "UTC"


def readings(local: datetime, zone: ZoneInfo) -> tuple[int, int]:
    """A local time in milliseconds, under the offsets before and after a clock change.

    They differ only near a change. The first is the earlier if the clocks showed this time twice,
    and the later if they skipped it.
    """
    before, after = (
        round(1000 * local.replace(tzinfo=zone, fold=fold).timestamp()) for fold in (0, 1)
    )
    return before, after


def in_zone(milliseconds: int, zone: ZoneInfo) -> Shown:
    local = moment(milliseconds).astimezone(zone)
    date, _, time = local.isoformat(timespec="seconds").partition("T")
    offset = time[8:] if local.utcoffset() else ""
    return Shown(date, time[:8], f"UTC{offset}", timestamp(milliseconds))
