"""Where a paytable's hands and pays stand among its titles and notes.

Text may be passed over, and is reported. A number is passed over only under a label that is
known not to be a hand's or a pay's.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from audit.files.rows import Row
from audit.game_import.account import INCOMPLETE
from audit.game_import.paytable.hand_names import plain_words, read_hands
from audit.game_import.paytable.headings import Heading, is_corner, is_statistic, read_heading
from engine.errors import InputError
from engine.games.video_poker.categories import NOTHING, ORDER_IS_NOT_MODELLED
from engine.schema import quoted

_NOT_A_HAND = re.compile(
    r"(?:grand |sub ?)?totals?|sum|(?:(?:total|overall|theoretical|expected|optimal|average|game"
    r"|player|max|maximum|min|minimum|house) )*(?:rtp|return(?: to player)?|payback|edge|hold"
    r"|payout (?:%|percent\w*)|variance|volatility|standard deviation|hit (?:frequency|rate))"
    r"(?: ?%| percent\w*| rtp| (?:at |with )?(?:\d+|max) (?:coins?|credits?|bet))*"
    r"|version|rev(?:ision)?|date|page|denomination"
)
# Wider than what can be read as a pay, so that "$500" is refused and not taken for a note.
_FIGURE = re.compile(
    r"[^\w\s]? ?x?\d[\d.,'\u2019 ]*(?:(?:to|for|:) ?1|coins?|credits?|e[-+]?\d+|[x%]|\W|\(.*\))?"
)
_EXCLUDES_STAKE = re.compile(r"\bnet\b|\bprofit\b|\bto (?:1|one)\b|\bexcl\w*", re.IGNORECASE)
_IN_ORDER = re.compile(r"\b(?:sequential|reversible|seq|ordered|in (?:order|sequence))\b")
_FOUR_WILDS = re.compile(r"(?:four|4) wild(?:s| cards)\b")
_BY_NUMBER_OF_WILDS = re.compile(
    r"\b(?:no|without|with (?:one|two|three|[1-3])) (?:wild|deuce|joker)s?\b|^natural (?!.*royal)"
)
_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2,4}")
_NO_PAY = re.compile(r"[-\u2013\u2014]?|0(?:[.,]0+)?")


class Column(NamedTuple):
    """A column of the paytable, with its title as written and as understood."""

    position: int  # from 0
    title: str
    heading: Heading | None


class Layout(NamedTuple):
    """Where a paytable has its hands and its pays, and what else it holds."""

    hands: dict[str, Row]  # by the name that a game file uses
    name_column: int
    header: Row | None
    pay_columns: list[Column]
    skipped_rows: list[Row]
    skipped_columns: list[Column]

    def label(self, hand: str) -> str:
        return self.hands[hand].cell(self.name_column)


def find_layout(rows: Sequence[Row], name: str) -> Layout:
    """The layout that a paytable's rows show."""
    name_column = _name_column(rows, name)
    hands = _hands(rows, name_column, name)
    first = min(hands.values())
    headers = [row for row in rows if row < first and is_header(row, name_column)]
    # A line such as "Coins bet" may stand over the header that gives the levels.
    header = max(reversed(headers), key=_count_coin_levels, default=None)
    pay_columns, skipped_columns = _columns(hands, name_column, header)

    accounted_for = {row.cells for row in (*hands.values(), header) if row}
    skipped_rows = [row for row in rows if row.cells not in accounted_for]
    layout = Layout(hands, name_column, header, pay_columns, skipped_rows, skipped_columns)
    for row in skipped_rows:
        if row < first and _EXCLUDES_STAKE.search(row.text):
            raise row.refusal(
                f"{quoted(row.text)} suggests that the pays do not include the stake; add the "
                f"stake to each pay and change the heading, or leave the {row.unit} out with "
                f"--skip {row.number}."
            )
        if doubt := unread_pay(row, layout):
            raise row.refusal(
                f"{doubt}, or leave the {row.unit} out with --skip {row.number}. " + INCOMPLETE
            )
    return layout


def _name_column(rows: Sequence[Row], name: str) -> int:
    hands_by_column: Counter[int] = Counter()
    for row in rows:
        hands = {at: hand for at, cell in enumerate(row.cells) if (hand := read_hands(cell))}
        if len(set(hands.values()) - {(NOTHING,)}) > 1:
            raise row.refusal(
                f"Several hands stand side by side in {quoted(row.text)}; "
                "give each a row of its own."
            )
        hands_by_column.update(hands.keys())
    if not hands_by_column:
        raise _no_paytable(name)
    return hands_by_column.most_common(1)[0][0]


def _hands(rows: Sequence[Row], name_column: int, name: str) -> dict[str, Row]:
    hands: dict[str, Row] = {}
    for row in rows:
        label = row.cell(name_column)
        for hand in read_hands(label) if _has_figure(row) else ():
            if hand in hands:
                raise row.refusal(
                    f"{quoted(label)} is {hand}, which {hands[hand].place} lists already; "
                    "rename one of them, or leave one out with --skip."
                )
            if hand != NOTHING:
                hands[hand] = row
    if not hands:
        raise _no_paytable(name)
    return hands


def _no_paytable(name: str) -> InputError:
    return InputError(
        f"{name} holds no video poker paytable; give each hand a row, with its English name and "
        "its pays in cells of their own, like Full House,9,18,27,36,45."
    )


def is_header(row: Row, name_column: int) -> bool:
    """Bare numbers are coin levels only beside a word like "Hand": a pair pays 1, 2, 3 too."""
    headings = [cell for at, cell in enumerate(row.cells) if at != name_column and cell]
    if any(read_heading(cell) and not _is_figure(cell) for cell in headings):
        return True
    levels = [cell for cell in headings if read_heading(cell)]
    return bool(levels) and is_corner(row.cell(name_column))


def _count_coin_levels(row: Row) -> int:
    return sum(bool(heading and heading.coins) for heading in map(read_heading, row.cells))


def _columns(
    hands: dict[str, Row], name_column: int, header: Row | None
) -> tuple[list[Column], list[Column]]:
    """The columns of pays, and the others that hold anything."""
    pays, skipped = [], []
    rows = [*hands.values()]
    for position in range(max(len(row.cells) for row in [*rows, header] if row)):
        if position == name_column:
            continue
        title = header.cell(position) if header else ""
        column = Column(position, title, read_heading(title))
        with_figure = next((row for row in rows if _is_figure(row.cell(position))), None)
        if column.heading and (column.heading.coins or with_figure):
            pays.append(column)
        elif with_figure is None or is_statistic(title):
            if any(row.cell(position) for row in rows):
                skipped.append(column)
        elif header is None and position > name_column:
            pays.append(column)
        else:
            under = f"under {quoted(title)}" if title else "under no heading"
            raise with_figure.refusal(
                f"{quoted(with_figure.cell(position))} is in column {position + 1}, {under}, so it "
                'is unclear whether it is a pay. Give each column of pays a heading like "2 '
                'coins", remove any other column of numbers, and put quotation marks around a cell '
                "that holds a comma."
            )
    if not pays:
        raise rows[0].refusal(
            'No column holds pays; give the column of pays a heading such as "Pay" or "1 coin".'
        )
    return pays, skipped


def unread_pay(row: Row, layout: Layout) -> str | None:
    """Why a row that is not among the hands may hold a pay, or None if it holds none."""
    first, last = min(layout.hands.values()), max(layout.hands.values())
    # Above the table, "Jacks or Better" is the game's title.
    if row < first and _leading_hand(row.text) in layout.hands and not _has_figure(row):
        return None
    label = row.cell(layout.name_column) or next(filter(None, row.cells))
    pays = [row.cell(column.position) for column in layout.pay_columns]
    hand = _leading_hand(label)
    if hand == NOTHING:
        is_paid = not all(map(_NO_PAY.fullmatch, pays))
        return f"{quoted(label)} has a pay but names no hand; name it" if is_paid else None
    if hand:
        return (
            f"{quoted(row.text)} has no pays that can be read; "
            "give whole numbers in the same columns as for the other hands"
        )
    fills_pays = any(pays) if first < row < last else last < row and all(pays) and len(pays) > 1
    if _NOT_A_HAND.fullmatch(plain_words(label)) or not (_has_figure(row) or fills_pays):
        return None
    return _why_unknown(label)


def _why_unknown(label: str) -> str:
    """Renaming a hand that is not modelled would give a wrong RTP, so that is not suggested."""
    words, without = plain_words(label), f"import a paytable without {quoted(label)}"
    if _IN_ORDER.search(words):
        return f"{ORDER_IS_NOT_MODELLED}; {without}"
    if _BY_NUMBER_OF_WILDS.search(words):
        return (
            "Pays that depend on how many wild cards a hand uses are not modelled, apart from "
            f"the natural royal, all four of a wild rank, and five wilds; {without}"
        )
    if _FOUR_WILDS.match(words):
        return (
            f"{quoted(label)} is modelled only as all four cards of one wild rank; if it means "
            'that, name it like "Four Deuces"'
        )
    return (
        f'Unknown hand {quoted(label)}; name it like "Full House", "Jacks or Better" or '
        '"Four 2s-4s with A-4"'
    )


def _leading_hand(label: str) -> str | None:
    """The hand that a label names, even if its pays have slipped into the same cell."""
    hands = read_hands(label) or read_hands(label.rstrip("0123456789 .,;:|=/"))
    return hands[0] if hands else None


def _is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell.lower()) and not _DATE.fullmatch(cell))


def _has_figure(row: Row) -> bool:
    return any(map(_is_figure, row.cells))
