"""Columns with an unknown heading, which may hold more money or show rows of several kinds."""

import re
import shlex
from collections.abc import Collection, Sequence

from audit.files.amounts import is_amount
from audit.files.cards import CARD_SPELLINGS
from audit.files.headings import bare, is_part_of_play
from audit.files.question import listed
from audit.files.units import currency_of
from audit.monitor.operator_export.layout import ExportLayout, column_option
from audit.monitor.operator_export.model import Hints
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
_OF_DRAWS = re.compile("card|stops?$|stop[0-9]|dealt|balls|pocket|winningnumber|numbersdrawn")
_OF_PAYMENT = re.compile("credit|debit|loyalty|number$|type|id$")


def draw_headings(layout: ExportLayout) -> list[str]:
    """Return the headings of the unread columns that seem to hold a round's cards or numbers."""

    def holds_draws(at: int) -> bool:
        name = bare(layout.header.cell(at))
        if _OF_DRAWS.search(name) and not ("card" in name and _OF_PAYMENT.search(name)):
            return True
        cells = [re.findall(r"[^\s,;|/\[\]'\"]+", row.cell(at).lower()) for row in layout.sample]
        return 2 * sum(map(_are_cards, cells)) > len(cells)

    return [layout.header.cell(at) or f"column {at + 1}" for at in layout.unread if holds_draws(at)]


def _are_cards(words: Sequence[str]) -> bool:
    return len(words) > 1 and all(word in CARD_SPELLINGS for word in words)


def _is_money(cell: str) -> bool:
    return bool(re.search("[1-9]", cell)) and is_amount(cell.strip())


class UnreadColumns:
    """Collects the values of each column that has no role, for as long as they are few."""

    def __init__(self, layout: ExportLayout, hints: Hints, width: int) -> None:
        self._layout, self._hints = layout, hints
        known = {*layout.columns.values(), *layout.flags, *layout.ignored}
        self._values = {at: set[str]() for at in range(width) if at not in known}
        self._parts = [at for at in self._values if is_part_of_play(layout.header.cell(at))]
        self._amounts: dict[int, str] = {}  # the first in each of those columns that is not 0

    def add(self, columns: Sequence[Sequence[str]]) -> None:
        """Takes in some more rows, by column."""
        for at in self._parts:
            if at not in self._amounts and (cell := next(filter(_is_money, columns[at]), None)):
                self._amounts[at] = cell.strip()
        for at, values in list(self._values.items()):
            values.update(columns[at])
            if len(values) > _MOST_VALUES:
                del self._values[at]

    def check(self) -> None:
        """Refuses a column that looks like a mode, a status, a currency, or more stakes or wins."""
        layout = self._layout
        if parts := sorted(self._amounts):
            examples = (
                f"{quoted(self._amounts[at])} under {quoted(layout.header.cell(at))}"
                for at in parts
            )
            raise layout.question(
                "Some columns that were not read seem to hold money, such as "
                f"{', '.join(examples)}. Leave them out with --ignore-column only if "
                f"{quoted(layout.heading('stake'))} and {quoted(layout.heading('win'))} already "
                "include that money, or if it does not count towards the game's RTP. Otherwise ask "
                "the operator for an export with the whole stake in one column and the whole win "
                "in another.",
                {"--ignore-column": tuple(map(layout.reference, parts))},
            )
        for at, values in self._values.items():
            for role, risk in _RISKS.items():
                is_declined = role in self._hints.columns and role not in layout.columns
                if is_declined or not (found := self._signs_of(role, values)):
                    continue
                option = column_option(role, layout.header, at)
                raise layout.question(
                    f"{quoted(layout.header.cell(at) or f'column {at + 1}')} holds "
                    f"{listed(sorted(found))}, so {risk}. Have that column read with --column "
                    f"{shlex.quote(option)}. If it means something else, leave it out with "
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
