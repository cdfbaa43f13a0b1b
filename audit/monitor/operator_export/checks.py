"""Signs that numbers which can be read do not mean what their headings seem to say."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit.files import headings
from audit.files.headings import name_of
from audit.files.question import listed
from audit.monitor.operator_export.coding import Coded, Integers, Mask, first
from audit.monitor.operator_export.dates import odd_date
from audit.monitor.operator_export.figures import Figures
from audit.monitor.operator_export.layout import column_option
from audit.monitor.operator_export.model import Hints
from audit.monitor.operator_export.table import ExportTable
from engine.schema import quoted
from engine.words import counted

_FEW_RISES = 8
_FEW_FLAGS = 20
_MOST_MULTIPLIERS = 30
_FEW_SUMS, _FEW_ROUNDS = 3, 50  # among fewer rows, one may well outweigh the rest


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
    if (row := first(uneven := (widths < 0) | (rows & (widths != usual)))) is not None:
        count, named = abs(int(widths[row])), sum(map(bool, header.cells))
        raise table.unusable(
            uneven,
            f"This row has {counted(count, 'cell')} but there are {named} headings, so its "
            "values may be in the wrong columns. That happens when an amount such as 1,234.50 is "
            "written without quotation marks",
        )


def check_amounts(table: ExportTable, figures: Figures, rows: Mask, hints: Hints) -> None:
    """Refuses columns that may hold counts or ratios."""
    layout = table.layout
    for role in ("stake", "win") if layout.win_from == "win" else ("stake",):
        heading = layout.heading(role)
        is_doubtful = name_of(heading) in headings.SECOND_BEST[role] and not (
            headings.says_amount(heading) or _looks_like_money(table, figures, role, rows)
        )
        is_flag = _is_flag(figures, role, rows)
        if role not in hints.columns and (is_doubtful or is_flag):
            option = column_option(role, layout.header, layout.columns[role])
            raise layout.question(
                f"{quoted(heading)} may hold counts or ratios, not amounts of money. Name the "
                f"column of amounts with --column {role}=HEADING. If this column does hold them, "
                "name it in that way to confirm it.",
                None if is_flag else {"--column": (option,)},
            )
    if layout.win_from == "win" and "win" not in hints.columns and _is_multiplier(figures, rows):
        option = column_option("multiplier", layout.header, layout.columns["win"])
        raise layout.question(
            f"{quoted(layout.heading('win'))} holds the same few values whatever the stake, so "
            f"they may be multipliers of the stake. If they are, add --column {option}. If they "
            "are the amounts paid, name the column with --column win=HEADING.",
            {"--column": (option,)},
        )


def check_gaps(table: ExportTable, figures: Figures, rows: Mask) -> None:
    """Refuses blanks that may not mean 0, and wins that are never on their stake's row."""
    stakes, wins = figures.values["stake"], figures.values["win"]
    rounds = figures.values.get("rounds")
    has_play = figures.stated["win"] if rounds is None else rounds != 0
    played = rows & (has_play | (stakes != 0) | (wins != 0))
    for role, amounts in table.numbers.items():
        gaps = played & amounts.blanks
        if role == "win" and rounds is None and table.layout.win_from in ("win", "multiplier"):
            # A blank is a loss only in a file that has wins, and no other way to write a loss.
            stated = wins[played & ~gaps]
            gaps &= not (len(stated) and stated.all())
        if gaps.any():
            heading = quoted(table.layout.heading(role))
            cause = (
                f"This row has nothing under {heading}, which could mean either 0 or an unknown "
                "amount"
            )
            raise table.unusable(gaps, cause)
    if rounds is not None and (roundless := played & (rounds == 0)).any():
        raise table.unusable(roundless, "This row has stakes or wins, but counts no rounds")
    paid = rows & (wins != 0)
    if (row := first(paid)) is not None and not stakes[paid].any():
        raise table.refusal(
            row,
            "No win is on the same row as a stake, so this looks like a list of transactions. Ask "
            "the operator for an export with each round's stake and win on one row.",
        )


def check_labels(table: ExportTable, rows: Mask) -> None:
    """Refuses a row such as "YTD", which could outweigh all the real play."""
    if table.dates and (row := odd_date(table.dates, rows)) is not None:
        text = table.dates.at(row).text
        raise table.unusable(
            rows & (table.dates.codes == table.dates.codes[row]),
            f"This row has amounts, but {quoted(text) if text else 'a blank'} under "
            f"{quoted(table.layout.heading('date'))} cannot be read as a date like the others "
            "(if the column holds no dates, use --column date=none)",
        )
    if (row := min(filter(rows.__getitem__, table.comparisons), default=None)) is not None:
        raise table.unusable(
            row,
            f"The label {quoted(table.comparisons[row])} marks a summary or a comparison, not play "
            "(if the row is play, leave out the label's column with --ignore-column)",
        )


def outweighing_row(table: ExportTable, figures: Figures, rows: Mask) -> Iterator[str]:
    """A warning if one row has most of the stakes: it may be a summary with an unknown label."""
    stakes = np.abs(figures.values["stake"]) * rows
    fewest = _FEW_SUMS if "rounds" in figures.values else _FEW_ROUNDS
    if rows.sum() >= fewest and 2 * int(stakes.max()) > int(stakes.sum()):
        yield (
            f"The stakes on {table.place(int(stakes.argmax()))} are more than those of all the "
            "other rows together. Check that this row is play, and not a summary."
        )


def check_running_totals(
    table: ExportTable, figures: Figures, rows: Mask, hints: Hints
) -> list[str]:
    """Refuses amounts that only rise, as meters do, or warns if they were named by number."""
    roles, layout = ("stake", "win"), table.layout
    steps = np.sign([np.diff(figures.values[role][rows]) for role in roles])
    # A meter stands still on an idle day, and the latest reading may come first.
    is_one_way = (steps >= 0).all() or (steps <= 0).all()
    if not is_one_way or np.count_nonzero(steps.all(axis=0)) + 1 < _FEW_RISES:
        return []
    found = (
        f"The stakes and wins only ever {'rise' if steps.max() > 0 else 'fall'} from row to row, "
        "so they may be running totals or meter readings. Adding those up would count the same "
        "play many times."
    )
    numbers = {"stake": layout.columns["stake"] + 1, layout.win_from: layout.columns["win"] + 1}
    if all(hints.columns.get(role, "").isdecimal() for role in numbers):
        return [f"{found} Check that each row holds only its own play."]
    options = " ".join(f"--column {role}={number}" for role, number in numbers.items())
    raise layout.question(
        f"{found} Ask the operator for an export in which each row holds only its own period's "
        "play. If this file already does, confirm that by naming the columns by number: "
        f"{options}."
    )


def check_repeats(table: ExportTable, figures: Figures, rows: Mask) -> None:
    """Refuses a round, or a day's figures, that the file gives twice."""
    if "rounds" not in figures.values and "id" in table.keys:
        if pair := _repeat([table.keys["id"]], rows & (table.keys["id"] != 0)):
            raise table.refusal(
                pair[1],
                f"This row has the same {quoted(table.layout.heading('id'))} as "
                f"{table.place(pair[0])}. If it is a copy, leave it out with --skip "
                f"{table.lines[pair[1]]}. If they are different rounds, add --column id=none.",
                {"--skip": (str(table.lines[pair[1]]),)},
            )
    elif "rounds" in figures.values and "date" in table.keys:
        words = [column.codes.astype(np.int64) for column in table.words.values()]
        keys = [*table.keys.values(), *figures.values.values(), *words]
        # Small rows, such as two players' single rounds, can be alike by chance.
        if pair := _repeat(keys, rows & (figures.values["rounds"] >= 1_000)):
            raise table.unusable(pair[1], f"This row repeats {table.place(pair[0])}")


def check_repeated_dates(table: ExportTable, clues: Sequence[Coded[str]], rows: Mask) -> list[str]:
    """Refuses two rows for one day, or returns a warning if an unread column may explain them."""
    layout = table.layout
    if "rounds" not in layout.columns or "date" not in layout.columns:
        return []
    dates = table.keys["date"]
    words = [column.codes.astype(np.int64) for column in (*table.words.values(), *clues)]
    if not (pair := _repeat([dates, *words], rows & (dates != 0))):
        return []
    compared = {
        *table.words,
        *layout.cross_checks,
        *(at for role, at in layout.columns.items() if role != "id"),
    }
    others = [
        text
        for at, text in enumerate(layout.header.cells)
        if text and at not in compared and not headings.is_figure(text)
    ]
    if not others:
        raise table.refusal(
            pair[1],
            f"This row has the same date as {table.place(pair[0])}, and no column says how the two "
            "differ, so they may belong to different games. Ask the operator for an export with a "
            "column that tells them apart. If both are play of this game, add --column date=none.",
        )
    return [
        f"The date on {table.place(pair[0])} comes again on {table.place(pair[1])}, and all such "
        f"rows were counted. Look under {listed(others)} to check that they are separate play of "
        "this game."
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
    """Whether the "win" column holds only 0 and 1, and so says only if the round was won."""
    one, wins = 10**figures.decimals, figures.values["win"][rows]
    if role != "win" or len(wins) < _FEW_FLAGS or wins.max() != one:
        return False
    return bool(np.isin(wins, (0, one)).all() and (figures.values["stake"][rows] > one).any())


def _is_multiplier(figures: Figures, rows: Mask) -> bool:
    """Whether the wins look like multipliers: fewer distinct values than win / stake has."""
    paid = rows & (figures.values["stake"] > 0) & (figures.values["win"] > 0)
    stakes, wins = figures.values["stake"][paid], figures.values["win"][paid]
    if len(wins) < _FEW_FLAGS or (kinds := len(np.unique(wins))) > _MOST_MULTIPLIERS:
        return False
    return len(np.unique(wins / stakes)) >= 2 * kinds
