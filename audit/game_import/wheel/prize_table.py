"""A prize table: a row for each prize, with its pay and its weight, probability or odds."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from operator import mul

from audit.files.numbers import possible_values
from audit.files.rows import Row
from audit.game_import.account import INCOMPLETE, Account, Questions, question
from audit.game_import.cells import NOTHING, Amounts, is_amount, is_total, words
from audit.game_import.row_marks import RowMarks
from audit.game_import.wheel.chances import compare_probabilities, number_in, read_weights
from audit.game_import.wheel.columns import Columns, find_columns
from audit.game_import.wheel.prizes import Prize, Prizes, WheelChoices, rtp_of
from audit.render.figures import percent
from engine.errors import InputError
from engine.schema import quoted

FORMAT = "prize table"
_IMPLAUSIBLE_RTP = 2
_LOSES = re.compile(
    r"los(?:e|s|ers?|ing)(?: tickets?)?|(?:no|non) (?:win\w*|prize|pay)(?: tickets?)?|nothing|none"
    r"|blank|miss|try again"
)
_ABOUT_THE_TABLE = re.compile(r"(?:.* )?(?:rtp|return|payback|edge)|overall.*|version|date|page")
_MONEY_WORDS = re.compile(r"\b(?:prizes?|amount|value|credits?|coins?|usd|eur|gbp)\b")
_PRICE = re.compile(r"\b(?:price|costs?|stake|bet|wager)\b.*[0-9]|[0-9] (?:per )?(?:ticket|card)\b")
_PRICE_ALONE = re.compile(r"(?:ticket |card )?(?:price|cost|stake|bet)(?: per \w+)?[0-9 ]+")
_TICKETS = re.compile(r"\b(?:tickets|cards|winners|prizes|print run)\b")
_FEATURE = re.compile(r"\b(?:re ?spins?|spin again|free \w+|bonus|progressive|second chance)\b")
_PAY = re.compile(
    r"[x\u00d7]? ?(?P<number>.*?) ?"
    r"(?:[x\u00d7]|credits?|coins?|usd|eur|gbp|for 1|(?P<net>to 1|: ?1))?",
    re.IGNORECASE,
)


def read_prize_table(all_rows: Sequence[Row], choices: WheelChoices, account: Account) -> Prizes:
    """The prizes, in the table's order."""
    skip = RowMarks("--skip", choices.skip)
    kept = [row for row in all_rows if row.number not in skip]
    if not kept:
        raise InputError(f"--skip leaves no rows of {all_rows[0].source}.")
    columns = find_columns(kept, choices.column)
    rows, notes = _sort_rows(kept, columns, skip, RowMarks("--keep", choices.keep))
    left_out = [row for row in all_rows if row.number in skip]
    for row in sorted(notes + left_out):
        account.pass_over(row)
    account.keep_notes(row.text for row in notes)
    sums = [row for row in left_out[-1:] if _adds_up(row, rows, columns)]
    lost = [row for row in left_out if _may_pay(row, columns) and row not in sums]
    account.omit_rows("the prize table", lost)
    _report_other_columns(rows, columns, account)

    numbers = [number_in(row.cell(columns.chance_column)) for row in rows]
    numbers += [_pay_parts(row.cell(columns.pay_column))[0] for row in rows]
    amounts = Amounts(numbers, choices.decimal_mark)
    pays = [_pay(row, columns, amounts, choices.price or Fraction(1)) for row in rows]
    weights, losing = read_weights(rows, columns, amounts, choices, account)
    are_counts = weights == [amounts.read(number, rows[0], "") for number in numbers[: len(rows)]]
    if are_counts and not account.omissions:
        _check_totals(notes, columns, amounts, sum(weights), choices.tickets, skip)
    if are_counts and columns.chance == "weight":
        compare_probabilities(rows, columns, weights, sum(weights) + losing, account)
    replays = [
        row
        for row, weight, pay in zip(rows, weights, pays, strict=True)
        if weight and not pay and _FEATURE.search(words(row.text))
    ]
    account.omit_rows("the prize table", replays)  # what a respin is worth is not in the table
    prizes = [Prize(weight, pay) for weight, pay in zip(weights, pays, strict=True) if weight]
    for row in (row for row, weight in zip(rows, weights, strict=True) if not weight):
        account.pass_over(row)
    if losing:
        prizes.append(Prize(losing, Fraction(0)))
        account.assumptions.append(
            f"The table does not list {losing:,} in every {losing + sum(weights):,} rounds. "
            "Those pay nothing."
        )
    if prizes:
        _ask_what_is_open(rows, notes, columns, prizes, choices)
    _record_assumptions(rows, notes, prizes, choices, account)
    found = {
        columns.chance: columns.in_words(columns.chance_column),
        "pay": columns.in_words(columns.pay_column),
    }
    return Prizes(FORMAT, prizes, len(rows), weights.count(0), found)


def _sort_rows(
    rows: Sequence[Row], columns: Columns, skip: RowMarks, keep: RowMarks
) -> tuple[list[Row], list[Row]]:
    """The rows of prizes; and the titles, totals and notes."""
    prizes: list[Row] = []
    notes, header = [], columns.header
    for row in rows:
        if header and row.cells == header.cells:
            if prizes and row.number not in keep:
                raise row.refusal(
                    "The headings are repeated, so a second table may begin here. If it is the "
                    f"same table going on, give {keep.in_words(row.number)}. Otherwise save each "
                    "table on a sheet of its own."
                )
            continue
        is_above, is_whole = bool(header and row < header), _is_whole_prize(row, columns)
        is_sum = row == rows[-1] and _adds_up(row, prizes, columns)
        if not _may_pay(row, columns) or ((is_above or is_sum) and not is_whole):
            notes.append(row)
        elif is_above or not is_whole:
            problem = "stands above the headings" if is_above else _what_is_unread(row, columns)
            raise row.refusal(
                f"{quoted(row.text)} {problem}. To leave the {row.unit} out, give "
                f"{skip.in_words(row.number)}. {INCOMPLETE}"
            )
        elif (is_sum or _has_label_of_a_note(row)) and row.number not in keep:
            raise row.refusal(
                f"{quoted(row.text)} may be a total or a prize. Read it as a prize with "
                f"{keep.in_words(row.number)}, or leave it out with {skip.in_words(row.number)}."
            )
        else:
            prizes.append(row)
    if not prizes:
        raise InputError(f"{rows[0].source} has no row with both a pay and its {columns.chance}.")
    return prizes, notes


def _is_whole_prize(row: Row, columns: Columns) -> bool:
    has_pay = is_amount(_pay_parts(row.cell(columns.pay_column))[0]) or _loses(row, columns)
    return has_pay and is_amount(number_in(row.cell(columns.chance_column)))


def _is_row_of_totals(row: Row) -> bool:
    return any(words(cell) in ("total", "totals", "grand total", "sum") for cell in row.cells)


def _has_label_of_a_note(row: Row) -> bool:
    return any(is_total(cell) or _ABOUT_THE_TABLE.fullmatch(words(cell)) for cell in row.cells)


def _adds_up(row: Row, above: Sequence[Row], columns: Columns) -> bool:
    """Whether the row holds the sum of the weights above it, and no pay or a sum of the pays."""

    def values(column: int) -> list[Decimal]:
        texts = (_pay_parts(each.cell(column))[0] for each in [*above, row])
        return [max(possible_values(text).values(), default=Decimal(0)) for text in texts]

    (*weights, weight), (*pays, pay) = values(columns.chance_column), values(columns.pay_column)
    is_sum_of_pays = not row.cell(columns.pay_column) or (
        pay > max(pays, default=0) and pay in (sum(pays), sum(map(mul, weights, pays)))
    )
    return len(above) > 1 and 0 < weight == sum(weights) and is_sum_of_pays


def _what_is_unread(row: Row, columns: Columns) -> str:
    if is_amount(number_in(row.cell(columns.chance_column))):
        return "has no pay like 5, 2.5, 5/2 or 0; a prize such as a free ticket is not modelled"
    return f"has no {columns.chance} in plain digits"


def _may_pay(row: Row, columns: Columns) -> bool:
    """Whether a row may be a prize, and is not a title, a total or a note."""
    if _is_row_of_totals(row):
        return False
    if _is_whole_prize(row, columns):
        return True
    if _has_label_of_a_note(row):
        return False
    chance, pay = row.cell(columns.chance_column), row.cell(columns.pay_column)
    if _PRICE_ALONE.fullmatch(words(row.text)):
        return False
    has_pay = is_amount(_pay_parts(pay)[0]) or (bool(chance) and bool(re.match(r"\W*[0-9]", pay)))
    return has_pay or is_amount(number_in(chance)) or bool(pay and re.match(r"\W*[0-9]", chance))


def _is_currency(character: str) -> bool:
    return unicodedata.category(character) == "Sc"


def _pay_parts(cell: str) -> tuple[str, bool]:
    """The number in a cell such as $5, 2.5x or "5 to 1", and whether it leaves out the stake."""
    found = _PAY.fullmatch("".join(each for each in cell if not _is_currency(each)).strip())
    return (found["number"], bool(found["net"])) if found else (cell, False)


def _loses(row: Row, columns: Columns) -> bool:
    """Whether the row says in words that it pays nothing."""
    if pay := row.cell(columns.pay_column):
        return bool(NOTHING.fullmatch(pay) or _LOSES.fullmatch(words(pay)))
    return any(_LOSES.fullmatch(words(cell)) for cell in row.cells)


def _pay(row: Row, columns: Columns, amounts: Amounts, price: Fraction) -> Fraction:
    if _loses(row, columns):
        return Fraction(0)
    if re.search(r"\b(?:net|profit|to 1)\b", words(heading := columns.heading(columns.pay_column))):
        raise row.refusal(
            f"{quoted(heading)} suggests that the pays do not include the stake, so a 0 could mean "
            "either a loss or a returned stake. Ask the supplier for the pays with the stake "
            "included."
        )
    cell = row.cell(columns.pay_column)
    number, is_net = _pay_parts(cell)
    if price != 1 and re.search(r"[x\u00d7:]|(?:to|for) 1", cell, re.IGNORECASE):
        raise row.refusal(f"{quoted(cell)} is a multiple of the bet already; leave out --price.")
    return amounts.read(number, row, "The pay") / price + is_net


def _report_other_columns(rows: Sequence[Row], columns: Columns, account: Account) -> None:
    width = max(len(row.cells) for row in rows)
    for column in sorted(set(range(width)) - {columns.chance_column, columns.pay_column}):
        if filled := next((row for row in rows if row.cell(column)), None):
            is_past_headings = columns.header and not any(columns.header.cells[column:])
            if is_past_headings and filled.cell(column).isdecimal():
                raise filled.refusal(
                    f"{quoted(filled.cell(column))} stands under no heading, so a number may have "
                    "been split at a comma. Put quotation marks around a cell that holds a comma, "
                    "or give the column a heading."
                )
            account.skipped.append(f"{filled.source}, {columns.in_words(column)}")


def _check_totals(
    notes: Sequence[Row],
    columns: Columns,
    amounts: Amounts,
    listed: int,
    tickets: int | None,
    skip: RowMarks,
) -> None:
    """Hold a row of totals against the weights above it."""
    for row in [*filter(_is_row_of_totals, notes)][-1:]:
        if is_amount(cell := row.cell(columns.chance_column)):
            total = amounts.read(cell, row, "The total")
            if total not in (listed, tickets):
                raise question(
                    row,
                    f"The total is {cell}, but the weights add up to {listed:,}, so a row may be "
                    "missing. If the rest are losing tickets, give the total with --tickets. If "
                    f"the total is wrong, give {skip.in_words(row.number)}.",
                )


def _ask_what_is_open(
    rows: Sequence[Row],
    notes: Sequence[Row],
    columns: Columns,
    prizes: Sequence[Prize],
    choices: WheelChoices,
) -> None:
    """Ask for the price of a round and for the losing tickets, if there is a sign of either."""
    questions, rtp = Questions(rows[0].source), rtp_of(prizes)
    heading = columns.heading(columns.pay_column)
    cells = "".join(row.cell(columns.pay_column) for row in rows)
    is_multiple = re.search(r"multipl|\bx\b|\b(?:to|for) 1\b", words(f"{heading} {cells[:200]}"))
    is_money = (
        any(map(_is_currency, heading + cells))
        or _MONEY_WORDS.search(words(f"{heading} {cells[:200]}"))
        or any(_PRICE.search(words(row.text)) for row in notes)
    )
    if not choices.price and not is_multiple and (is_money or rtp >= _IMPLAUSIBLE_RTP):
        why = "may be amounts of money" if is_money else f"would return {percent(rtp, 2).text}"
        questions.add(
            f"The pays {why}. Say what a round costs, in the same units, with --price. If they "
            "are multiples of the bet, that is --price 1."
        )
    texts = [columns.heading(columns.chance_column), *(row.text for row in notes)]
    may_lack_losers = rtp > 1 or any(_TICKETS.search(words(text)) for text in texts)
    is_settled = choices.tickets or columns.chance != "weight" or not all(pay for _, pay in prizes)
    if may_lack_losers and not is_settled:
        questions.add(
            "No row loses, so the table may list only the winners. Give the number of all tickets "
            "with --tickets. If every one is listed, that is "
            f"--tickets {sum(weight for weight, _ in prizes)}."
        )
    questions.ask()


def _record_assumptions(
    rows: Sequence[Row],
    notes: Sequence[Row],
    prizes: Sequence[Prize],
    choices: WheelChoices,
    account: Account,
) -> None:
    unit = (
        f"A round costs {choices.price} in the units of the pays"
        if choices.price
        else "The pays are multiples of the bet"
    )
    account.assumptions.append(f'{unit}. They include the stake, unless written like "5 to 1".')
    account.assumptions.append(
        "Each round draws from the whole table, so a prize that has been won is not used up."
    )
    if prizes and all(pay for _, pay in prizes):
        account.assumptions.append("The table lists every outcome, and none of them pays nothing.")
    if row := next((row for row in [*notes, *rows] if _FEATURE.search(words(row.text))), None):
        account.doubt(
            f"{row.place.title()}, {quoted(row.text)}, suggests a bonus feature. It is assumed "
            "that no such feature adds anything to the pays that the table gives."
        )
