"""Dates as days since 1970. Whether the day or the month comes first is settled by all of them."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from babel.dates import get_day_names, get_month_names

from audit.files.question import Options
from audit.files.rows import tidy_cell
from audit.monitor.operator_export.coding import Coded, Integers, Mask, first
from engine.errors import InputError
from engine.schema import quoted

_ORDERS = ("dmy", "mdy")
_YEARS = range(1990, 2100)
_UNIX_EPOCH, _SPREADSHEET_EPOCH = date(1970, 1, 1), date(1899, 12, 30)
# By any three or more of their first letters, as in "Sep" and "Sept".
_MONTHS, _WEEKDAYS = (
    {name.lower()[:end]: number for number, name in names.items() for end in range(3, 10)}
    for names in (get_month_names(locale="en"), get_day_names(locale="en"))
)

_ISO_MOMENT = re.compile(r"(?:199|20\d)\d-\d\d-\d\d[T ]\d\d:")
# Ten or twelve digits that start with 20 are more likely 2026123123, a date with its hour.
_NUMBER = re.compile(
    r"(?:(?P<days>\d{5})|(?P<seconds>\d{9}|(?!20)\d{10})|(?P<milliseconds>(?!20)\d{12}|\d{13}))"
    r"(?P<fraction>[.,]\d+)?"
)
_TIME = re.compile(
    r"(?:t|,? (?:at )?)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::[0-6]\d(?:[.,]\d+)?)?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?"
    r"(?:(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?)?(?: ?[a-z]{2,4}t)?$"
)
_WORD = re.compile(r"\d+(?:st|nd|rd|th)?|[a-z]+")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")


class WrittenDate(NamedTuple):
    """A cell's day under each order of day, month and year that allows it, or else its form."""

    text: str  # without any time of day, so that a million moments are few values
    dmy: int | None = None
    mdy: int | None = None
    ymd: int | None = None  # only if the year may be the first of three short numbers
    form: str | None = None  # of a cell that is no date: "Week 9" and "Week 10" have the same

    def day(self, order: str) -> int | None:
        return self.dmy if order == "dmy" else self.mdy


def odd_date(column: Coded[WrittenDate], rows: Mask) -> int | None:
    """The first row with no date; or in a column of weeks or the like, one unlike the rest."""
    forms = column.map(lambda each: each.form)
    counts = dict(zip(forms.values, np.bincount(forms.codes, rows), strict=True))
    # Dates are the rule if there are any, and blanks only if there is nothing else.
    usual = max(forms.among(rows), key=lambda form: (form is None, form != "", counts[form]))
    return first(rows & forms.each(lambda form: form != usual))


def read_days(
    column: Coded[WrittenDate],
    rows: Mask,
    given: str | None,
    refusal: Callable[[int, str, Options | None], InputError],
) -> tuple[Integers, str | None]:
    """The day of each of those rows, and the order of day and month if it mattered."""

    def refuse(wanted: WrittenDate, cause: str, options: Options | None = None) -> InputError:
        row = int((rows & column.each(lambda each: each == wanted)).argmax())
        return refusal(row, f"The date {quoted(wanted.text)} {cause}.", options)

    dates = column.among(rows)
    orders, proof = {given} if given else set(_ORDERS), "--date-order"
    for each in dates:
        if not (allowed := {order for order in _ORDERS if each.day(order) is not None}):
            raise refuse(
                each,
                "cannot be read. Ask the operator for dates like 2026-12-31, or leave out the row "
                "with --skip",
            )
        if orders.isdisjoint(allowed):
            raise refuse(
                each,
                f"has its day and month in a different order from {proof}",
            )
        if not orders <= allowed:
            orders, proof = orders & allowed, quoted(each.text)
    doubtful = [each for each in dates if each.dmy != each.mdy]
    if doubtful and len(orders) > 1:
        raise refuse(
            doubtful[0],
            "may have the day or the month first, and no other date in the file settles that. Say "
            "which with --date-order dmy or --date-order mdy",
            {"--date-order": ("dmy",)},
        )
    order = min(orders)
    days = column.each(lambda each: each.day(order) or 0, np.int64)
    # As 26-01-13 and 26-01-14 are a day apart with the year first, but otherwise a year apart.
    year_first = [each.ymd for each in dates if each.ymd is not None]
    if not given and len(year_first) == len(dates) and np.ptp(year_first) < np.ptp(days[rows]):
        raise refuse(
            dates[0],
            "may have its year first. If it does not, give --date-order dmy or --date-order mdy. "
            "If it does, ask the operator for dates like 2026-12-31",
        )
    return days, order if doubtful else None


def read_date(cell: str) -> WrittenDate:
    """The cell's day: in UTC if it has an offset or counts seconds, and otherwise as written."""
    if _ISO_MOMENT.match(cell):
        try:
            moment = datetime.fromisoformat(cell)
            return _certain((moment.astimezone(UTC) if moment.tzinfo else moment).date())
        except ValueError:
            pass  # it may end in a word, such as "CET"
    text = tidy_cell(cell)
    if number := _NUMBER.fullmatch(text):
        day = _counted_day(number)
        found = _certain(day) if day.year in _YEARS else None
    elif time := _TIME.search(text.lower()):
        found = _calendar_date(text[: time.start()], _days_to_utc(time))
    else:
        found = _calendar_date(text, 0)
    return found or WrittenDate(text, form=_WORD.sub(_kind_of_word, text.casefold()))


def has_time(cell: str) -> bool:
    """Whether it tells a moment rather than a day. Midnight and 23:59:59 stand for days."""
    if number := _NUMBER.fullmatch(cell):
        # Midnight is a whole number of days, or in any time zone, of quarter hours.
        return float(cell.replace(",", ".")) % (1 if number["days"] else 15 * 60) != 0
    time = _TIME.search(cell.casefold())
    return time is not None and time["minute"] not in ("00", "59")


def _kind_of_word(found: re.Match[str]) -> str:
    if (word := found[0]) in _MONTHS or word in _WEEKDAYS:
        return "<month>" if word in _MONTHS else "<weekday>"
    return "0" if word[0].isdigit() else word.replace("pm", "am")


@lru_cache(maxsize=2**12)
def _certain(day: date) -> WrittenDate:
    return WrittenDate(day.isoformat(), (day - _UNIX_EPOCH).days, (day - _UNIX_EPOCH).days)


def _counted_day(number: re.Match[str]) -> date:
    if number["days"]:
        return _SPREADSHEET_EPOCH + timedelta(days=int(number["days"]))
    seconds = int(number["seconds"] or 0) + int(number["milliseconds"] or 0) // 1000
    return _UNIX_EPOCH + timedelta(seconds=seconds)


def _days_to_utc(time: re.Match[str]) -> int:
    if not time["sign"]:
        return 0
    hour = int(time["hour"])
    hour = hour % 12 + 12 * (time["half"] == "pm") if time["half"] else hour
    clock = timedelta(hours=hour, minutes=int(time["minute"]))
    offset = timedelta(hours=int(time["hours"]), minutes=int(time["minutes"] or 0))
    return (clock - offset if time["sign"] == "+" else clock + offset).days


@lru_cache(maxsize=2**12)
def _calendar_date(written: str, days_later: int) -> WrittenDate | None:
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", _WEEKDAY.sub("", written.lower()))
    compact = re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:t?\d{6}z?)?", text)
    parts = compact.groups() if compact else re.findall(r"[0-9]+|[^-/.,\s0-9]+", text)
    if len(parts) != 3:
        return None

    def day(year: str, month: str, day: str) -> int | None:
        century = (1900 if year >= "90" else 2000) if len(year) == 2 else 0
        try:
            found = date(century + int(year), _MONTHS.get(month) or int(month), int(day))
        except (ValueError, OverflowError):
            return None
        return (found - _UNIX_EPOCH).days + days_later if found.year in _YEARS else None

    a, b, c = parts
    if len(a) == 4 and a.isdigit():  # 2026-12-31
        found = WrittenDate(written, day(a, b, c), day(a, b, c))
    elif a.isalpha():  # Dec 31, 2026
        found = WrittenDate(written, day(c, a, b), day(c, a, b))
    elif b.isalpha():  # 31-Dec-26
        found = WrittenDate(written, day(c, b, a), day(c, b, a), ymd=day(a, b, c))
    else:
        found = WrittenDate(written, dmy=day(c, b, a), mdy=day(c, a, b), ymd=day(a, b, c))
    return None if found == WrittenDate(written) else found
