"""Each seat's first bet, from a stake that may or may not include what was added in play."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from audit.files.headings import names
from audit.history.blackjack.hands import Seat
from audit.history.columns import Role
from audit.history.contract import Setup
from audit.history.problems import ILLEGAL_STAKE, RowError, UncheckedRowError, WrongRoundError
from audit.history.row import HistoryRow
from engine.games.blackjack.rules import DOUBLE, BlackjackBet, BlackjackRules
from engine.games.blackjack.side_bet_rules import (
    LUCKY_LADIES,
    PERFECT_PAIRS,
    TWENTY_ONE_PLUS_THREE,
)
from engine.schema import quoted

_SIDE_BETS = {
    PERFECT_PAIRS: "perfect pairs, perfect pair, pp, pairs",
    TWENTY_ONE_PLUS_THREE: "twenty one plus three, 213, 21 plus 3",
    LUCKY_LADIES: "lucky ladies, lucky lady",
}
_FIRST = {"initial", "first", "original", "opening"}
_YES = {"1", "y", "yes", "t", "true", "taken", "insured", "insure", "accepted"}
_NO = {"", "-", "n", "no", "f", "false", "declined", "decline", "none"}


def _as_a_bet(text: str) -> frozenset[str]:
    forms = ("{}", "{}bet", "{}stake", "{}wager", "bet{}", "stake{}", "side{}", "sidebet{}")
    return frozenset(form.format(name) for name in names(text) for form in (*forms, "sidebets{}"))


ROLES = (
    Role("insurance", _as_a_bet("insurance") | names("insured, insurance taken"), is_money=True),
    *(Role(name, _as_a_bet(text), is_money=True) for name, text in _SIDE_BETS.items()),
)


class Meaning(NamedTuple):
    """What a file's stake includes besides the first bets."""

    has_raises: bool  # doubles, splits and insurance
    has_side_bets: bool


_FIRST_BET, _MAIN_TOTAL, _TOTAL = Meaning(False, False), Meaning(True, False), Meaning(True, True)


class Stakes:
    """How one file's stakes give each round's bet."""

    def __init__(
        self, setup: Setup, rules: BlackjackRules, sample: Sequence[tuple[HistoryRow, list[Seat]]]
    ) -> None:
        columns, self._stake_is = setup.columns, setup.request.stake_is
        if "stake" not in columns:
            raise columns.missing("the amount staked", "stake")
        self._offered = [each.name for each in rules.side_bets]
        self._sides = [name for name in _SIDE_BETS if name in columns]
        words = set(columns.words("stake"))
        self._is_each = self._stake_is == "each" or (self._stake_is is None and "per" in words)
        self._is_settled, why = True, ""
        if self._stake_is:
            self._meaning = _TOTAL if self._stake_is == "total" else _FIRST_BET
        elif self._is_each or words & _FIRST or "total_stake" in columns:
            self._meaning = _FIRST_BET
        else:
            usual = _TOTAL if "total" in words else _MAIN_TOTAL
            shown = self._shown_by(sample, usual)
            self._meaning, self._is_settled = shown or usual, shown is not None
            why = (
                ", as its amounts show"
                if shown
                else ". The file does not show this; the option --stake-is overrides it"
            )
        self.reading = (
            f"{quoted(columns.heading('stake'))} is taken to hold {self._in_words()}{why}."
        )

    def _in_words(self) -> str:
        if not self._meaning.has_raises:
            seats = " on each seat" * self._is_each
            return f"the first bet{seats}, without doubles, splits or insurance"
        sides = ", and side bets" if self._meaning.has_side_bets else ", but not side bets"
        return "the total stake, with doubles, splits and insurance" + sides * bool(self._sides)

    def _shown_by(
        self, sample: Sequence[tuple[HistoryRow, list[Seat]]], usual: Meaning
    ) -> Meaning | None:
        """Return the meaning under which raised rounds begin with the same bets as the others."""
        meanings = list(dict.fromkeys((usual, _MAIN_TOTAL, _TOTAL, _FIRST_BET)))
        plain: set[int | None] = set()
        raised = []
        for row, seats in sample:
            bets: list[int | None] = [None] * len(meanings)
            for at, meaning in enumerate(meanings):
                with suppress(RowError):
                    bets[at] = self._first_bets(row, seats, meaning)[0]
            if len(set(bets)) > 1:
                raised.append(bets)
            elif bets[0]:
                plain.add(bets[0])
        fits = [sum(bets[at] in plain for bets in raised) for at in range(len(meanings))]
        if 10 * max(fits) < 9 * len(raised) or max(fits) == min(fits):
            return None
        return meanings[fits.index(max(fits))]

    def other_readings(self) -> Iterator[Mapping[str, object]]:
        """Yield the other things that the stake may be, if nothing has shown which it is."""
        if not self._is_settled:
            yield from ({"stake_is": "first"}, {"stake_is": "total"})
        yield {"stake_is": "each"}

    def is_shared(self, row: HistoryRow, seats: Sequence[Seat]) -> bool:
        """Return whether one stake was divided equally among several seats, on no one's word."""
        return len(seats) > seats_staked(row) and not (self._stake_is or self._is_each)

    def bet(self, row: HistoryRow, seats: Sequence[Seat]) -> BlackjackBet:
        """Return the round's first bets."""
        bets = self._first_bets(row, seats, self._meaning)
        for bet, amount in zip(bets, insurance(row, len(seats)), strict=True):
            if not isinstance(amount, bool) and 2 * amount != bet:
                detail = f"Insurance of {row.shown(amount)} is not half of {row.shown(bet)}."
                if 2 * amount >= bet + 2 * row.money.minor_unit(row.currency):
                    raise WrongRoundError(ILLEGAL_STAKE, detail)
                raise UncheckedRowError("insurance for other than half the bet", detail)
        sides = tuple(self._side_bets(row, len(seats)).items())
        return _bet(tuple(bets), sides)

    def _side_bets(self, row: HistoryRow, seats: int) -> dict[str, tuple[int, ...]]:
        placed = {}
        for name in self._sides:
            if not any(amounts := row.stakes(name)):
                continue
            if name not in self._offered:
                raise UncheckedRowError(
                    "a side bet that the game file lacks",
                    f"The game file has no side bet called {name}.",
                )
            placed[name] = tuple(_by_seat(row, name, amounts, seats))
        return placed

    def _first_bets(self, row: HistoryRow, seats: Sequence[Seat], meaning: Meaning) -> list[int]:
        if not row.stake():
            raise WrongRoundError(ILLEGAL_STAKE, "Nothing was staked.")
        stakes = [amount for amount in row.stakes() if amount]
        if len(seats) < len(stakes) == sum(len(seat.hands) for seat in seats):
            return _from_each_hand(row, seats, stakes)
        sides = [0] * len(seats)
        if meaning.has_side_bets:
            sides = list(
                map(sum, zip(sides, *self._side_bets(row, len(seats)).values(), strict=True))
            )
        halves = [_halves_staked(seat) if meaning.has_raises else 2 for seat in seats]
        if len(stakes) == len(seats):
            shares = [(a - side, half) for a, side, half in zip(stakes, sides, halves, strict=True)]
        elif len(stakes) == 1:
            shares = [(stakes[0] - sum(sides), 2 if self._is_each else sum(halves))] * len(seats)
        else:
            raise row.unreadable("stake", f"a stake for each of {len(seats)} seats")
        bets = []
        for seat, (amount, half), insured in zip(
            seats, shares, insurance(row, len(seats)), strict=True
        ):
            # Where insurance has a column of its own, the total may leave it out.
            is_apart = not isinstance(insured, bool) and amount == insured * (half - 1)
            bet, remainder = divmod(2 * amount, half - is_apart)
            if bet <= 0 or remainder or bet % row.money.divisor:
                detail = (
                    "With these actions, no first bet would lead to a total stake of "
                    f"{row.shown(sum(stakes))}."
                )
                if seat.is_insured or len(stakes) < len(seats):
                    raise UncheckedRowError("the first bet cannot be worked out", detail)
                raise WrongRoundError(ILLEGAL_STAKE, detail)
            bets.append(bet)
        return bets


def seats_staked(row: HistoryRow) -> int:
    """Return the number of seats that the row lists a stake for."""
    return max(1, sum(map(bool, row.stakes())))


def insurance(row: HistoryRow, seats: int) -> Sequence[int | bool]:
    """Return what the insurance column says of each seat: an amount, or else yes or no."""
    text = row.text("insurance").lower()
    if text in _NO:
        return [False] * seats
    words = text.replace(",", " ").replace("|", " ").replace(";", " ").split()
    stated: Sequence[int | bool]
    if set(words) <= _YES | _NO | {"0"} and text not in ("1,0", "0,1"):
        stated = [word in _YES for word in words]
    else:
        stated = [amount or False for amount in row.stakes("insurance")]
    return _by_seat(row, "insurance", stated, seats) if any(stated) else [False] * seats


def _by_seat(row: HistoryRow, role: str, values: Sequence[int], seats: int) -> Sequence[int]:
    """Return a value for each taken seat, from a list that may include empty seats."""
    if len(values) == seats:
        return values
    if len(values) == len(stakes := row.stakes()) and sum(map(bool, stakes)) == seats:
        if not any(value and not stake for value, stake in zip(values, stakes, strict=True)):
            return [value for value, stake in zip(values, stakes, strict=True) if stake]
        raise WrongRoundError(
            ILLEGAL_STAKE, f"A seat with no main bet has a stake on {role.replace('_', ' ')}."
        )
    raise row.unreadable(role, f"a list with one entry for each of {seats} seats")


def _from_each_hand(row: HistoryRow, seats: Sequence[Seat], stakes: Sequence[int]) -> list[int]:
    """Return the first bets, from a list of each hand's stake, with or without its double."""
    bets, left = [], iter(stakes)
    for seat in seats:
        amounts = [next(left) for _ in seat.hands]
        halved = [
            amount // 2 if DOUBLE in hand.actions else amount
            for amount, hand in zip(amounts, seat.hands, strict=True)
        ]
        if len(set(halved)) > 1 and len(set(amounts)) > 1:
            raise WrongRoundError(ILLEGAL_STAKE, "The hands of a split have different bets.")
        bets.append(halved[0] if len(set(halved)) == 1 else amounts[0])
    return bets


def _halves_staked(seat: Seat) -> int:
    """Return all that the seat staked, in halves of its first bet."""
    return seat.is_insured + sum(4 if DOUBLE in hand.actions else 2 for hand in seat.hands)


@lru_cache(maxsize=2**12)
def _bet(seats: tuple[int, ...], sides: tuple[tuple[str, tuple[int, ...]], ...]) -> BlackjackBet:
    return BlackjackBet(seats=seats, side_bets=dict(sides))
