"""Columns with an unknown heading, whose values show that the rows are not all of one kind."""

import re
import shlex
from collections.abc import Collection, Sequence

from audit.monitor.operator_export.headings import bare
from audit.monitor.operator_export.layout import ExportLayout, column_option, listed
from audit.monitor.operator_export.model import Hints
from audit.monitor.operator_export.units import currency_of
from engine.schema import quoted

_MOST_VALUES = 20  # a column with more holds names or numbers, and a player may be called "Demo"
# Narrower than what a known column may hold: under any heading, these are no real, settled play.
_NOT_PLAY = {
    "mode": re.compile("(playfor)?(demo|fun|practice)(money|play|mode)?|(play|test)money|freeplay"),
    "status": re.compile("void(ed)?|cancell?ed|refund(ed)?|rollback|rolledback|reversed|unsettled"),
}
_RISKS = {
    "mode": "some rows may not be play for real money",
    "status": "some rows may not be settled play",
    "currency": "the amounts may be in several currencies",
}


class UnreadColumns:
    """Collects the values of each column that has no role, for as long as they are few."""

    def __init__(self, layout: ExportLayout, hints: Hints, width: int) -> None:
        self._layout, self._hints = layout, hints
        known = {*layout.columns.values(), *layout.flags, *layout.ignored}
        self._values = {at: set[str]() for at in range(width) if at not in known}

    def add(self, columns: Sequence[Sequence[str]]) -> None:
        """Takes in some more rows, by column."""
        for at, values in list(self._values.items()):
            values.update(columns[at])
            if len(values) > _MOST_VALUES:
                del self._values[at]

    def check(self) -> None:
        """Refuses a column that looks like a mode, a status or a currency."""
        layout = self._layout
        for at, values in self._values.items():
            for role, risk in _RISKS.items():
                is_declined = role in self._hints.columns and role not in layout.columns
                if is_declined or not (found := self._signs_of(role, values)):
                    continue
                option = column_option(role, layout.header, at)
                raise layout.question(
                    f"{quoted(layout.header.cell(at) or f'column {at + 1}')} holds "
                    f"{listed(sorted(found))}, so {risk}; read it with --column "
                    f"{shlex.quote(option)}, or if it means something else, leave it out with "
                    f"--ignore-column {shlex.quote(layout.reference(at))}.",
                    None if role in layout.columns else {"--column": (option,)},
                )

    def _signs_of(self, role: str, values: Collection[str]) -> list[str]:
        texts = {value.strip() for value in values} - {""}
        if role in _NOT_PLAY:
            return [text for text in texts if _NOT_PLAY[role].fullmatch(bare(text))]
        is_stated = role in self._layout.columns or self._layout.unit("stake").currency
        currencies = set(map(currency_of, texts))
        return [] if is_stated or None in currencies or len(currencies) < 2 else list(texts)
