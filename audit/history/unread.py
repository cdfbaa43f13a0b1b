"""What a history holds besides its rounds: other columns, and rows of totals or remarks."""

import re
from collections.abc import Sequence
from functools import lru_cache

from audit.files.amounts import is_amount, read_amount
from audit.files.headings import is_part_of_play, words_of
from audit.files.rows import tidy_cell
from audit.files.units import is_unit
from audit.history.columns import Role
from audit.history.money import amounts_in
from audit.history.row import HistoryRow

_MONEY = frozenset(
    """win wins won winnings payout payouts paid pay prize award bet bets stake staked wager
    wagered amount amt bonus fee commission rake tip tax refund cashback gamble profit net loss
    credit credits debit adjustment adjustments correction""".split()  # noqa: SIM905
)
# A balance is money, but no part of a round's stake or pay.
_NOT_MONEY = frozenset(
    """id no number count index type level time timestamp ts date at duration seconds ms version
    balance bankroll wallet before after rtp % rate ev probability ip""".split()  # noqa: SIM905
)
_REMARK = re.compile(
    r"#|\W*(?:(?:sub|grand)? ?totals?|sum|generated|exported|printed|page|end of|\d+ (?:rows|rec))",
    re.IGNORECASE,
)


def may_be_money(heading: str, cell: str) -> bool:
    """Return whether a cell that has no role may hold a part of the stake or of the pay."""
    if (is_named := _names_money(heading)) is False or not re.search("[1-9]", cell):
        return False
    texts = amounts_in(cell)
    if not all(map(is_amount, texts)):
        return False
    # Under an unknown heading, a whole number is more likely a count or an ID.
    styles = [read_amount(text)[1] for text in texts]
    return is_named or any(
        style.currency or style.decimals_if_point or style.decimals_if_comma for style in styles
    )


@lru_cache(maxsize=2**10)
def _names_money(heading: str) -> bool | None:
    """Return None if the heading does not say."""
    words = words_of(heading)
    if not _NOT_MONEY.isdisjoint(words):
        return False
    is_money = is_part_of_play(heading) or not _MONEY.isdisjoint(words) or any(map(is_unit, words))
    return is_money or None


def is_money_heading(heading: str) -> bool:
    """Return whether the heading names money that may be staked or paid."""
    return bool(_names_money(heading))


def is_remark(row: HistoryRow, play_roles: Sequence[Role]) -> bool:
    """Return whether a row is no round: the headings again, a total or a footer, or blank."""
    headings = row.columns.headings
    cells = [tidy_cell(row.cell(at)) for at in range(len(headings))]
    if not any(cells) or cells == list(headings):
        return True
    label = next(filter(None, cells))
    shows_play = any(row.text(role.name) not in ("", label) for role in play_roles)
    return not shows_play and bool(_REMARK.match(label))
