"""Dates as days since 1970. Whether the day or the month comes first is settled by all of them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache

import numpy as np

from audit.monitor.operator_export.coding import Coded, Integers, Mask, first, one_a_line
from audit.monitor.operator_export.grid import SURE_POINT
from engine.errors import InputError
from engine.schema import quoted

_ORDERS = ("dmy", "mdy")
_EPOCH = date(1970, 1, 1).toordinal()
_SERIAL_OF_EPOCH = 25_569
_YEARS = range(1990, 2100)
_DAY_SECONDS, _DAY_MINUTES = 86_400, 1_440
_MONTHS = "january february march april may june july august september october november december"

_SECONDS = r":[0-6]\d(?:[.,]\d+)?"
_ODD_OFFSET = re.compile(r"\+\d\d?:?[1-5]\d|-\d\d?:?[34][05]")
_PAST_THE_HOUR = re.compile(rf":[0-5]\d{_SECONDS}")
_PAST_THE_MINUTE = re.compile(rf"(?<=:\d\d){_SECONDS}")
_NUMBER = re.compile(rf"(\d{{5}}|\d{{9,10}}|\d{{12,13}})(?:[.,{SURE_POINT}]\d+)?")
_TIME = re.compile(
    rf"(?:t|,? (?:at )?)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?:{_SECONDS})?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?"
    r"(?:(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?)?(?: ?[a-z]{2,4}t)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_KINDS = {
    name[:length]: kind
    for kind, names in (("<month>", _MONTHS), ("<weekday>", _WEEKDAYS))
    for name in names.split()
    for length in range(3, len(name) + 1)
}


def coarsened(cells: Sequence[str]) -> list[str]:
    """Without the detail that cannot change the day, so that a million times are few texts."""
    text = one_a_line(cells)
    if ":" not in text:
        cells = text.split("\n")
        plain = {cell: _from_number(cell) for cell in set(cells)}
        return list(map(plain.__getitem__, cells))
    # Minutes matter only with an offset such as +05:30.
    has_odd_offsets = _ODD_OFFSET.search(text) is not None
    text = _PAST_THE_MINUTE.sub("", text) if has_odd_offsets else _PAST_THE_HOUR.sub(":00", text)
    return [cell if ":" in cell else _from_number(cell) for cell in text.split("\n")]


class StandIns:
    """For each cell, the first that differs from it only in its digits. Cheaper than reading it."""

    def __init__(self) -> None:
        self._firsts: dict[bytes, str] = {}

    def __call__(self, cells: Sequence[str]) -> list[str]:
        shapes = one_a_line(cells).encode().translate(_TO_ZEROS).split(b"\n")
        return list(map(self._firsts.setdefault, shapes, cells))


def is_date(cell: str) -> bool:
    """In any order of day and month."""
    return bool(_readings(_from_number(cell)))


def odd_date(dates: Coded, rows: Mask) -> int | None:
    """The first row with no date; or in a column of weeks or the like, one unlike the rest."""
    texts = dates.among(rows)
    if not (usual := set(filter(is_date, texts))):
        forms = {text: _form(text) for text in texts}
        counts = Counter(forms.values())
        commonest = max(counts, key=lambda form: (form != "", counts[form]))
        usual = {text for text in texts if forms[text] == commonest}
    return first(rows & ~dates.each(usual.__contains__))


def _form(text: str) -> str:
    """The same for "Jan 2026" and "March 2027", and for "Week 9" and "Week 10"."""
    text = re.sub(r"\d+(?:st|nd|rd|th)?", "0", text.casefold())
    return re.sub(r"[a-z]+", lambda word: _KINDS.get(word[0], word[0]), text).replace("pm", "am")


def has_time(cell: str) -> bool:
    """Whether it tells a moment rather than a day. Midnight and 23:59:59 stand for days."""
    if _NUMBER.fullmatch(cell):
        return float(cell.replace(",", ".")) % (1 if len(cell.split(".")[0]) == 5 else 900) != 0
    time = _TIME.search(cell.casefold())
    return time is not None and time["minute"] not in ("00", "59")


def read_days(
    dates: Coded, rows: Mask, given: str | None, refusal: Callable[[int, str], InputError]
) -> tuple[Integers, str | None]:
    """Every row's day (0 outside `rows`), and the order of day and month if it mattered."""

    def refuse(text: str, cause: str) -> InputError:
        row = int((rows & dates.each(lambda each: each == text)).argmax())
        return refusal(row, f"The date {_shown(text)} {cause}.")

    readings = {text: _readings(text) for text in dates.among(rows)}
    orders, proof = {given} if given else set(_ORDERS), "--date-order"
    for text, days in readings.items():
        if days.keys().isdisjoint(_ORDERS):
            raise refuse(text, "cannot be read; write it like 2026-12-31")
        if orders.isdisjoint(days):
            raise refuse(text, f"has its day and month in another order than {proof}; mend one")
        if not orders <= days.keys():
            orders, proof = orders & days.keys(), _shown(text)
    order = min(orders)
    doubtful = [text for text, days in readings.items() if days.get("dmy") != days.get("mdy")]
    if doubtful and len(orders) > 1:
        raise refuse(
            doubtful[0],
            "may have the day or the month first, and no other settles it; "
            "say which with --date-order dmy or --date-order mdy",
        )
    if not given and all("ymd" in days for days in readings.values()):
        spans = [np.ptp([days[each] for days in readings.values()]) for each in ("ymd", order)]
        if spans[0] < spans[1]:
            raise refuse(next(iter(readings)), "may have its year first; write years in full")
    days_of_rows = dates.each(lambda text: readings.get(text, {}).get(order, 0), np.int64)
    return days_of_rows, order if doubtful else None


def _shown(text: str) -> str:
    """Without its time, which is no longer as it was written."""
    time = _TIME.search(text.lower())
    return quoted(text[: time.start()] if time else text)


def _from_number(cell: str) -> str:
    """A spreadsheet's serial number, or seconds or milliseconds since 1970, as an ISO date."""
    if not (number := _NUMBER.fullmatch(cell.strip())):
        return cell
    value, length = int(number[1]), len(number[1])
    if length == 5:
        return _iso(value - _SERIAL_OF_EPOCH) or cell
    if length in (10, 12) and cell.startswith("20"):  # more likely 2026123123, with the hour
        return cell
    return _iso(value // (_DAY_SECONDS * (1_000 if length > 10 else 1))) or cell


@lru_cache(maxsize=2**12)
def _iso(day: int) -> str | None:
    found = date.fromordinal(_EPOCH + day)
    return found.isoformat() if found.year in _YEARS else None


def _readings(text: str) -> dict[str, int]:
    """The day under each order that allows it: in UTC, if the text has an offset."""
    text, shift = text.casefold(), 0
    if time := _TIME.search(text):
        text = text[: time.start()]
        if time["sign"]:
            hour = int(time["hour"])
            hour = hour % 12 + 12 * (time["half"] == "pm") if time["half"] else hour
            offset = int(time["sign"] + "1") * (60 * int(time["hours"]) + int(time["minutes"] or 0))
            shift = (60 * hour + int(time["minute"]) - offset) // _DAY_MINUTES
    return {order: day + shift for order, day in _days(text).items()}


@lru_cache(maxsize=2**12)
def _days(text: str) -> dict[str, int]:
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", _WEEKDAY.sub("", text))
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:t?\d{6}z?)?", text):
        text = "-".join(compact.groups())
    parts = re.findall(r"[0-9]+|[^-/.,\s0-9]+", text)
    if len(parts) != 3:
        return {}
    a, b, c = parts
    if len(a) == 4 and a.isdigit():
        fields = dict.fromkeys(_ORDERS, (a, b, c))
    elif a.isalpha():
        fields = dict.fromkeys(_ORDERS, (c, a, b))
    else:
        fields = {
            "dmy": (c, b, a),
            "mdy": (c, b, a) if b.isalpha() else (c, a, b),
            "ymd": (a, b, c),
        }
    days = {order: _day(*each) for order, each in fields.items()}
    return {order: day for order, day in days.items() if day is not None}


def _day(year: str, month: str, day: str) -> int | None:
    names = [at for at, name in enumerate(_MONTHS.split(), 1) if name.startswith(month)]
    try:
        number = names[0] if names and len(month) >= 3 else int(month)
        century = (1900 if year >= "90" else 2000) if len(year) == 2 else 0
        found = date(century + int(year), number, int(day))
    except (ValueError, OverflowError):
        return None
    return found.toordinal() - _EPOCH if found.year in _YEARS else None
