"""A submitted form: each field as it was typed, its value, and what is wrong with it."""

import re
from collections.abc import Collection, Mapping
from datetime import date, datetime
from zoneinfo import ZoneInfo

import msgspec

from audit.service.console.zones import in_zone, readings, zone_names
from engine.ledger.records import Label
from engine.schema import quoted

_YEARS = range(1970, 9999)


class Form:
    """A submitted form. Each method reads one field, and gives None if it is empty or wrong."""

    def __init__(self, defaults: Mapping[str, str], given: Mapping[str, str]) -> None:
        self.typed = {name: given.get(name, default) for name, default in defaults.items()}
        self.problems: dict[str, str] = {}
        self.notes: list[str] = []
        # A misspelt filter in an address must not widen a search unseen.
        if unknown := sorted(set(given) - set(defaults)):
            self.problems[""] = f"This form has no field {quoted(unknown[0])}."

    def label(self, name: str) -> str | None:
        if not (text := self.typed[name]):
            return None
        try:
            msgspec.convert(text, Label)
        except msgspec.ValidationError:
            self.problems[name] = f"A {name} has at most 128 characters, and no control characters."
            return None
        if text != text.strip():
            self.notes.append(f"The {name} starts or ends with a space. The search includes it.")
        return text

    def choice(self, name: str, choices: Collection[str]) -> str | None:
        if (text := self.typed[name]) and text not in choices:
            self.problems[name] = f"There is no {name} {quoted(text)}; choose one from the list."
            return None
        return text or None

    def matching(self, name: str, pattern: str, problem: str) -> str | None:
        if (text := self.typed[name]) and not re.fullmatch(pattern, text):
            self.problems[name] = problem
            return None
        return text or None

    def zone(self, name: str) -> ZoneInfo:
        """The time zone that the field names, or UTC."""
        return ZoneInfo(self.choice(name, zone_names()) or "UTC")

    def day(self, name: str) -> date | None:
        local = self._parsed(name, "", "a date such as 2027-01-15")
        return local.date() if local else None

    def local_time(self, name: str, zone: ZoneInfo, is_end: bool) -> int | None:
        """The field's local time, in milliseconds since 1970.

        At a clock change it takes the reading that widens the period, so no round is missed.
        """
        time_of_day = r"([T ]\d\d:\d\d(:\d\d)?)?"
        if not (local := self._parsed(name, time_of_day, "a local time such as 2027-01-15 14:30")):
            return None
        self.typed[name] = local.isoformat(timespec="seconds" if local.second else "minutes")
        before, after = readings(local, zone)
        taken = max(before, after) if is_end else min(before, after)
        if before != after:
            what = "showed {} twice" if before < after else "skipped {}"
            shown = in_zone(taken, zone)
            self.notes.append(
                f"Clocks in {zone.key} {what.format(f'{local:%H:%M}')} on {local:%Y-%m-%d}. "
                f"So that no round is missed, the period {'ends' if is_end else 'starts'} at the "
                f"{'later' if is_end else 'earlier'} reading, {shown.time} {shown.offset}."
            )
        return taken

    def _parsed(self, name: str, after_the_date: str, example: str) -> datetime | None:
        if not (text := self.typed[name].strip()):
            return None
        try:
            local = datetime.fromisoformat(text)
        except ValueError:
            local = None
        if (
            local
            and local.year in _YEARS
            and re.fullmatch(r"\d{4}-\d\d-\d\d" + after_the_date, text)
        ):
            return local
        self.problems[name] = f"{quoted(text)} is not {example}, in 1970 or later."
        return None
