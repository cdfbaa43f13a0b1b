"""Signs that numbers which can be read do not mean what their headings seem to say."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit.monitor.operator_export import headings
from audit.monitor.operator_export.coding import Coded, Integers, Mask, first
from audit.monitor.operator_export.dates import has_time, odd_date
from audit.monitor.operator_export.figures import Figures
from audit.monitor.operator_export.headings import name_of, words_of
from audit.monitor.operator_export.layout import listed
from audit.monitor.operator_export.model import Hints
from audit.monitor.operator_export.table import ExportTable
from engine.schema import quoted

_FEW_DAYS = 5  # fewer rounds than these may each fall on a day of their own
_FEW_FLAGS = 20
_FEW_SUMS, _FEW_ROUNDS = 3, 50  # among fewer rows, one may well outweigh the rest
_SUMMED = {"total", "daily", "sum", "stakes", "bets", "wagers", "coin"}


def check_widths(table: ExportTable) -> None:
    """Refuses a row with too many or too few cells, as an unquoted 1,234.50 would give it."""
    widths, header = table.widths, table.layout.header
    rows = ~table.labelled & ~table.numbers["stake"].blanks
    usual, last = len(header.cells), max(table.layout.columns.values())
    # All rows may have fewer cells than the headings; or more, if no shift could hide in them.
    if rows.any() and not (widths[rows] == usual).any():
        narrowest = int(np.abs(widths[rows]).min())
        if last < narrowest < usual or last + 1 == usual < narrowest:
            usual = narrowest
    if (row := first((widths < 0) | (rows & (widths != usual)))) is not None:
        count, named = abs(int(widths[row])), sum(map(bool, header.cells))
        raise table.refusal(
            row,
            f"This row has {count} cell{'s' * (count != 1)} for {named} headings, so its values "
            "may be in the wrong columns; put quotation marks around numbers such as 1,234.50, "
            "and give every row one cell for each heading.",
        )


def check_amounts(table: ExportTable, figures: Figures, rows: Mask, hints: Hints) -> None:
    """Refuses negative amounts, and columns that may hold counts or ratios."""
    for role in ("stake", "win"):
        heading = table.layout.heading(role)
        is_doubtful = name_of(heading) in headings.SECOND_BEST[role] and not (
            headings.says_amount(heading) or _looks_like_money(table, figures, role, rows)
        )
        if role not in hints.columns and (is_doubtful or _is_flag(figures, role, rows)):
            raise table.layout.header.refusal(
                f"{quoted(heading)} may hold counts or ratios, not amounts; name the column of "
                f"amounts with --column {role}=HEADING, even if it is this one."
            )
    for role, values in figures.values.items():
        are_debits = role == "stake" and (values[rows] <= 0).all()
        if not are_debits and (row := first(rows & (values < 0))) is not None:
            raise table.refusal(
                row,
                f"{table.cell(role, row)} is negative, as a net result or a correction is; export "
                "what was staked and what was paid out, with corrections applied.",
            )


def check_gaps(table: ExportTable, figures: Figures, rows: Mask) -> None:
    """Refuses blanks that may not mean 0, and wins that are never on their stake's row."""
    stakes, wins = figures.values["stake"], figures.values["win"]
    rounds = figures.values.get("rounds")
    has_play = figures.stated["win"] if rounds is None else rounds != 0
    played = rows & (has_play | (stakes != 0) | (wins != 0))
    for role, amounts in table.numbers.items():
        gaps = played & amounts.blanks
        if role == "win" and rounds is None:
            # A blank is a loss only in a file that has wins, and no other way to write a loss.
            stated = wins[played & ~gaps]
            gaps &= not (len(stated) and stated.all())
        if (row := first(gaps)) is not None:
            raise table.refusal(
                row,
                f"This row has nothing under {quoted(table.layout.heading(role))}, which may mean "
                "0 or unknown; fill it in, or remove the row.",
            )
    if rounds is not None and (row := first(played & (rounds == 0))) is not None:
        raise table.refusal(row, "This row has stakes or wins but no rounds; mend it.")
    paid = rows & (wins != 0)
    if (row := first(paid)) is not None and not stakes[paid].any():
        raise table.refusal(
            row,
            "No win is on the same row as a stake, as in a list of transactions; "
            "export one row for each round, with both.",
        )


def check_labels(table: ExportTable, rows: Mask) -> None:
    """Refuses a row such as "YTD", which could outweigh all the real play."""
    if table.dates and (row := odd_date(table.dates, rows)) is not None:
        text = table.dates.at(row).text
        raise table.refusal(
            row,
            f"This row has amounts, but {quoted(text) if text else 'a blank'} under "
            f"{quoted(table.layout.heading('date'))} cannot be read as a date like the others; "
            "remove the row if it is not play, or write its date like 2026-12-31. "
            "If the column holds no dates, use --column date=none.",
        )
    if (row := min(filter(rows.__getitem__, table.comparisons), default=None)) is not None:
        raise table.refusal(
            row,
            f"{quoted(table.comparisons[row])} marks a summary or a comparison, not play; "
            "remove the row, or if it is play, the label.",
        )


def outweighing_row(table: ExportTable, figures: Figures, rows: Mask) -> Iterator[str]:
    """A warning if one row has most of the stakes: it may be a summary with an unknown label."""
    stakes = np.abs(figures.values["stake"]) * rows
    fewest = _FEW_SUMS if "rounds" in figures.values else _FEW_ROUNDS
    if rows.sum() >= fewest and 2 * int(stakes.max()) > int(stakes.sum()):
        yield (
            f"The stakes on {table.place(int(stakes.argmax()))} are more than all the others "
            "together. Check that it is play, and not a summary."
        )


def check_one_round_a_row(table: ExportTable, rows: Mask, hints: Hints) -> None:
    """Refuses a file whose rows seem to sum many rounds, if no column counts them."""
    layout = table.layout
    if "rounds" in layout.columns or "rounds" in hints.columns:
        return
    unread = [
        text for at, text in enumerate(layout.header.cells) if at not in layout.columns.values()
    ]
    has_ids = "id" in layout.columns and name_of(layout.heading("id")) != "id"
    cause = None
    if counts := [text for text in unread if name_of(text) in headings.COUNTS]:
        cause = f"The column {quoted(counts[0])}"
    elif "date" in layout.columns:
        stake, dates = layout.heading("stake"), table.keys["date"][rows]
        has_times = any(has_time(row.cell(layout.columns["date"])) for row in layout.sample)
        is_summed = not _SUMMED.isdisjoint(words_of(stake))
        if name_of(stake) in headings.OF_A_PERIOD or (is_summed and not has_times):
            cause = f"{quoted(stake)} beside dates"
        elif not has_times and _FEW_DAYS <= len(dates) == len(np.unique(dates)):
            cause = "A new date on every row"
    if cause and not has_ids:
        raise layout.header.refusal(
            f"{cause} suggests that a row sums many rounds, but no column is known to count them; "
            "name one with --column rounds=HEADING, or if each row is one round, say so with "
            "--column rounds=none."
        )


def check_repeats(table: ExportTable, figures: Figures, rows: Mask) -> None:
    """Refuses a round, or a day's figures, that the file gives twice."""
    if "rounds" not in figures.values and "id" in table.keys:
        if pair := _repeat([table.keys["id"]], rows & (table.keys["id"] != 0)):
            raise table.refusal(
                pair[1],
                f"This row has the same {quoted(table.layout.heading('id'))} as "
                f"{table.place(pair[0])}; give each round one row, or if these are different "
                "rounds, use --column id=none.",
            )
    elif "rounds" in figures.values and "date" in table.keys:
        words = [column.codes.astype(np.int64) for column in table.words.values()]
        keys = [*table.keys.values(), *figures.values.values(), *words]
        # Small rows, such as two players' single rounds, can be alike by chance.
        if pair := _repeat(keys, rows & (figures.values["rounds"] >= 1_000)):
            raise table.refusal(
                pair[1], f"This row repeats {table.place(pair[0])}; remove one of the two."
            )


def check_repeated_dates(table: ExportTable, clues: Sequence[Coded[str]], rows: Mask) -> list[str]:
    """Refuses two rows for one day, or returns a warning if an unread column may explain them."""
    layout = table.layout
    if "rounds" not in layout.columns or "date" not in layout.columns:
        return []
    dates = table.keys["date"]
    words = [column.codes.astype(np.int64) for column in (*table.words.values(), *clues)]
    if not (pair := _repeat([dates, *words], rows & (dates != 0))):
        return []
    compared = {*table.words, *(at for role, at in layout.columns.items() if role != "id")}
    others = [
        text
        for at, text in enumerate(layout.header.cells)
        if text and at not in compared and not headings.is_figure(text)
    ]
    if not others:
        raise table.refusal(
            pair[1],
            f"This row has the same date as {table.place(pair[0])}, and no column says how they "
            "differ, so they may be of two games; add a column that does, such as game or "
            "channel, or give each date one row.",
        )
    return [
        f"The date on {table.place(pair[0])} comes again on {table.place(pair[1])}, and all such "
        f"rows were counted. Check by {listed(others)} that they are separate play of this game."
    ]


def _repeat(keys: list[Integers], rows: Mask) -> tuple[int, int] | None:
    order = np.flatnonzero(rows)[np.lexsort([key[rows] for key in keys])]
    same = np.flatnonzero(np.all([key[order[1:]] == key[order[:-1]] for key in keys], axis=0))
    if not len(same):
        return None
    at = same[order[same + 1].argmin()]
    return int(order[at]), int(order[at + 1])


def _looks_like_money(table: ExportTable, figures: Figures, role: str, rows: Mask) -> bool:
    styles = table.numbers[role].styles.among(rows)
    may_be_ratio = name_of(table.layout.heading(role)).startswith("return")
    has_decimals = any(style.decimals(figures.mark or ".") for style in styles)
    return any(style.currency for style in styles) or (has_decimals and not may_be_ratio)


def _is_flag(figures: Figures, role: str, rows: Mask) -> bool:
    """A "win" column of 0 and 1 beside larger stakes says only whether the round was won."""
    one, wins = 10**figures.decimals, figures.values["win"][rows]
    if role != "win" or len(wins) < _FEW_FLAGS or wins.max() != one:
        return False
    return bool(np.isin(wins, (0, one)).all() and (figures.values["stake"][rows] > one).any())
