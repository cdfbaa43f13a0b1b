"""What a row says that the player won, against what our engine paid."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple, get_args

from audit.files.amounts import without_times_sign
from audit.history.columns import HAND_WINS, WIN_ROLES
from audit.history.contract import Orders, Replayed, RoundReader
from audit.history.money import Ticks, shown, value_of
from audit.history.problems import PAY_IN_DOUBT, UncheckedRowError
from audit.history.request import WinIs
from audit.history.row import HistoryRow
from engine.games.events import Settled
from engine.schema import quoted

IN_COINS = ("coins", "credits")
_ROUNDINGS: dict[str | None, Sequence[Callable[[Fraction], int]]] = {
    None: (floor, ceil),
    "down": (floor,),
    "up": (ceil,),
    "half-up": (lambda value: floor(value + Fraction(1, 2)),),
    "half-even": (round,),
    "none": (),
}
_MOST_OUTCOMES_NAMED = 4


class WrongPay(NamedTuple):
    """A pay that the rules do not give."""

    cause: str
    detail: str
    example: str  # the cause in this row's amounts, as in "paid 30.00 for 45.00"


class Payment(NamedTuple):
    """How a row's pay compares with the rules'."""

    excess: Ticks = 0  # what was paid beyond the exact pay; negative if less was
    wrong: WrongPay | None = None  # None if any excess comes of rounding
    misplaced: Ticks = 0  # what one hand was paid that was due to another


def check_pay(reader: RoundReader, row: HistoryRow, replayed: Replayed) -> Payment:
    """Return how the row's pay compares. Every column that tells the win must be right."""
    results = [each for stake in replayed.played.final.settlements for each in stake]
    payments = [
        _check_column(reader, row, role, results, replayed)
        for role in WIN_ROLES
        if role in row.columns
    ]
    for role in reader.itemising_roles:
        if role in row.columns and (amounts := _stated(reader, row, role)):
            orders = reader.itemised_wins(replayed, role)
            payments.append(_check_items(reader, row, role, amounts, orders))
    return next((each for each in payments if each.wrong), payments[0])


def _check_column(
    reader: RoundReader, row: HistoryRow, role: str, results: Sequence[Settled], replayed: Replayed
) -> Payment:
    request = reader.setup.request
    meaning = (request.win_is or "with-stake") if role == "win" else "net"
    if role == "multiplier":
        return _check_multiplier(reader, row, results, replayed)
    amounts = _stated(reader, row, role)
    stated, due = sum(amounts), _figure(meaning, results, [each.paid for each in results])
    if stated == due:
        if len(amounts) == 1 or not row.columns.is_one_list(role):
            return Payment()
        orders = reader.itemised_wins(replayed, HAND_WINS)
        return _check_items(reader, row, role, amounts, orders)
    unit = row.money.minor_unit(row.currency)
    rounded = [
        _figure(meaning, results, pays) for pays in _rounded(results, unit, request.rounding)
    ]
    if rounded and min(rounded) <= stated <= max(rounded) and not (stated - min(rounded)) % unit:
        return Payment(stated - due)
    if not amounts:
        heading = quoted(row.columns.heading(role))
        raise UncheckedRowError(
            "no win is stated",
            f"The row has nothing under {heading}, but the rules give {row.shown(due)}.",
        )
    return _wrong(reader, row, role, replayed, stated, due)


def _stated(reader: RoundReader, row: HistoryRow, role: str) -> list[Ticks]:
    amounts = row.amounts(role)
    if row.money.units[role].currency in IN_COINS and (coin := reader.win_unit(row)):
        amounts = [Fraction(amount * coin, row.money.ticks) for amount in amounts]
    return [-amount for amount in amounts] if role == "ggr" else amounts


def _figure(meaning: str, results: Sequence[Settled], pays: Sequence[Ticks]) -> Ticks:
    """Return what a column of this meaning should hold, if each stake was paid so much."""
    if meaning == "with-stake":
        return sum(pays)
    nets = [paid - each.staked for paid, each in zip(pays, results, strict=True)]
    if meaning == "without-stake":
        return sum(net for net in nets if net > 0)
    return sum(nets) if meaning == "net" else max(sum(nets), 0)


def _rounded(results: Sequence[Settled], unit: int, rounding: str | None) -> Iterator[list[int]]:
    """Yield the pays as an engine may round them: each alone, or their sum."""
    pays = [each.paid for each in results]
    for to_whole in _ROUNDINGS[rounding]:
        yield [unit * to_whole(Fraction(paid, unit)) for paid in pays]
        top = pays.index(max(pays))
        change = unit * to_whole(Fraction(sum(pays), unit)) - sum(pays)
        yield [paid + change * (at == top) for at, paid in enumerate(pays)]


def _check_items(
    reader: RoundReader, row: HistoryRow, role: str, amounts: Sequence[Ticks], orders: Orders
) -> Payment:
    """Check a list of each hand's or seat's pay. Mistakes in it may leave the total right."""
    win_is = reader.setup.request.win_is or "with-stake"
    # Beside a total, its parts may be net where it is not, and the other way round.
    meanings = [win_is if role == "win" else "net"] if role in WIN_ROLES else get_args(WinIs)
    fitting = [
        [_figure(meaning, item, [each.paid for each in item]) for item in order]
        for order in orders
        if len(order) == len(amounts)
        for meaning in meanings
    ]
    unit = row.money.minor_unit(row.currency)
    gaps = [[a - b for a, b in zip(amounts, pays, strict=True)] for pays in fitting]
    if any(all(-unit < gap < unit for gap in each) for each in gaps):
        return Payment()
    heading, stated = quoted(row.columns.heading(role)), ", ".join(map(row.shown, amounts))
    if not fitting:
        if role in WIN_ROLES:  # the total is right, and the list may include empty seats
            return Payment()
        raise UncheckedRowError(
            "pays that do not match the hands", f"{heading} does not list one pay for each hand."
        )
    detail = f"{heading} has {stated}, but the rules give {', '.join(map(row.shown, fitting[0]))}."
    misplaced = sum(gap for gap in gaps[0] if gap > 0) if role in WIN_ROLES else 0
    return Payment(0, WrongPay("hands paid wrongly, with the right total", detail, ""), misplaced)


def _check_multiplier(
    reader: RoundReader, row: HistoryRow, results: Sequence[Settled], replayed: Replayed
) -> Payment:
    """A multiplier may be rounded to its last decimal, if it has two or more."""
    text = without_times_sign(row.cell(row.columns.by_role["multiplier"][0]))
    if (multiplier := value_of(text, row.money.mark)) is None:
        raise row.unreadable("multiplier", "a number")
    staked, due = _basis(replayed), sum(each.paid for each in results)
    decimals = max(2, len(shown(multiplier, 0).partition(".")[2]))
    if abs(multiplier - Fraction(due, staked)) * 10**decimals < 1:
        return Payment()
    if not text.strip():
        raise UncheckedRowError("no win is stated", "This round wins, but has no multiplier.")
    return _wrong(reader, row, "multiplier", replayed, multiplier * staked, due)


def _basis(replayed: Replayed) -> int:
    """The stake of which a pay is a multiple. A free spin has that of its round."""
    staked: int = replayed.played.final.staked or replayed.played.bet.total
    return staked


def _wrong(
    reader: RoundReader, row: HistoryRow, role: str, replayed: Replayed, stated: Ticks, due: Ticks
) -> Payment:
    staked, outcomes, doubt = _basis(replayed), reader.outcomes(replayed), replayed.doubt
    example = f"paid {row.shown(stated)} instead of {row.shown(due)}"
    named = ", ".join(outcomes[:_MOST_OUTCOMES_NAMED])
    heading = row.columns.heading(role)
    says = (
        "The round was paid" if role == "win" else f"According to {quoted(heading)}, the player won"
    )
    detail = (
        f"{says} {row.shown(stated)}, but the rules give {row.shown(due)} "
        f"({named}, on a stake of {row.shown(staked)})."
    )
    if doubt:
        raise UncheckedRowError(PAY_IN_DOUBT, f"{detail} {doubt}")
    if len(outcomes) > 1 or sum(map(len, replayed.played.final.settlements)) > 1:
        way = "overpaid" if stated > due else "underpaid"
        cause, example = f"{reader.several} {way}, of which the best was {outcomes[0]}", ""
    else:
        times, due_times = (shown(round(Fraction(each, staked), 2), 0) for each in (stated, due))
        cause = f"{named} paid {times} times the stake instead of {due_times}"
        example = f"{named} {example}"
    return Payment(stated - due, WrongPay(cause, detail, example))
