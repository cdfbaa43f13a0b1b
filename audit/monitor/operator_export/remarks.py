"""What a report prints around its data: labels of totals, page breaks and footers."""

import re
from collections.abc import Collection, Mapping, Sequence

from audit.files.amounts import is_amount, read_amount
from audit.files.rows import Row
from audit.monitor.operator_export.dates import read_date

_TOTAL = r"(?:sub|grand)?tota(?:l|ls|le|les|lt|al|ux)|gesamt\w*|(?:zwischen)?summe"
_ALONE = r"sum|summa|suma|summary|overall|all|all (?:games|channels|days|devices)|average"
_LABEL = re.compile(rf"\b(?:{_TOTAL})\b|^\W*(?:{_ALONE})\W*$", re.IGNORECASE)
_LABEL_AT_END = re.compile(rf"\b(?:{_TOTAL})\W*$|^\W*(?:{_ALONE})\W*$", re.IGNORECASE)
_STEMS = ("tota", "sum", "gesamt", "all", "average")  # one is in every label

# Figures that a report sets beside the play, and that no sum of its rows can confirm.
_PERIOD = r"(?:day|week|month|quarter|year|period)"
_COMPARISON = re.compile(
    rf"(?<![^\s(])(?:[ymqw]td|(?:{_PERIOD}|life)[ -]to[ -]date|cumulative|lifetime"
    rf"|(?:prev(?:ious|\.)?|prior|last) (?:\d+ )?{_PERIOD}s?"
    r"|(?:brought|carried) forward)(?![^\s:)])"
    rf"|^\W*(?:(?:daily|weekly|monthly|{_PERIOD}) )?(?:budget|forecast|target|average|avg|median)"
    rf"(?: per {_PERIOD}| [\d/-]+)?\W*$",
    re.IGNORECASE,
)
_COMPARISON_STEMS = (
    *("ytd", "mtd", "qtd", "wtd", "to date", "to-date", "cumul", "lifet", "prev", "prior", "last"),
    *("ward", "get", "recast", "verage", "vg", "median"),
)

_PAGE_NUMBER = re.compile(r"\bpage:?,? \d+(?:,? ?(?:of|/),? ?\d+)?", re.IGNORECASE)
_RULE = re.compile(r"[-=_+:, ]*")
_STATISTIC = re.compile(r"(?:average|avg|mean|median|minimum|maximum)\W*", re.IGNORECASE)
_FOOTER = re.compile(
    r"\b(?:generated|exported|printed|created|report|rows?|records?|count|page|source|notes?)\b",
    re.IGNORECASE,
)


def is_total_label(cell: str) -> bool:
    return bool(_LABEL.search(cell))


def labels_among(cells: Sequence[str], are_games: bool) -> tuple[set[str], set[str]]:
    """The cells that label totals, and those that label comparisons such as "YTD"."""
    text = "\n".join(cells).lower()

    def matching(label: re.Pattern[str], stems: Sequence[str]) -> set[str]:
        # A search for one letter is much the faster, and rules out columns of numbers.
        if not any(stem[0] in text and stem in text for stem in stems):
            return set()
        return set(filter(label.search, set(cells)))

    if are_games:  # "Total Recall" is a game; "Recall Total" is not
        return matching(_LABEL_AT_END, _STEMS), set()
    return matching(_LABEL, _STEMS), matching(_COMPARISON, _COMPARISON_STEMS)


def without_page_number(row: Row) -> str:
    return _PAGE_NUMBER.sub("", row.text)


def is_page_break(row: Row, top: Collection[str]) -> bool:
    """Whether it is a rule, a page number, or one of the `top` rows (titles, headings) again."""
    text = without_page_number(row)
    return text in top or bool(_RULE.fullmatch(text))


def is_text(row: Row, columns: Mapping[str, int]) -> bool:
    """Whether it has only words, and is not a day without play or a round without amounts."""
    cells = {role: row.cell(at) for role, at in columns.items()}
    numbers = [cells[role] for role in ("stake", "win", "rounds") if cells.get(role)]
    if any(re.search(r"\d", cell) or read_amount(cell)[1].is_number for cell in numbers):
        return False
    if read_date(cells.get("date", "")).form is None:
        return False
    has_id = re.fullmatch(r"\S*\d\S*", cells.get("id", ""))
    is_round = has_id or (cells.get("status") and not numbers)
    return not (is_round and sum(map(bool, row.cells)) > 1)


def is_footer(row: Row, amount_columns: Collection[int], width: int) -> bool:
    """Whether a row with no data below it is a footer, and not a damaged row of data."""
    filled = [cell for cell in row.cells if cell]
    if not filled or _STATISTIC.fullmatch(filled[0]):
        return True
    amounts = sum(is_amount(row.cell(column)) for column in amount_columns)
    if _FOOTER.search(filled[0]) and amounts < len(amount_columns):
        return len(filled) < width or not any(map(str.isdigit, filled[0]))
    is_sparse = len(filled) <= max(1, width // 2) or len(row.cells) != width
    return is_sparse and not amounts and not filled[0][0].isdigit()
