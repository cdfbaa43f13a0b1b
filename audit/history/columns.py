"""Which columns hold what: by their usual names, or as --column says."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from audit.files.headings import (
    DERIVED,
    SECOND_BEST,
    USUAL,
    bare,
    columns_named,
    name_of,
    names,
    words_of,
)
from audit.files.question import UnclearFileError, listed
from audit.history.request import HistoryRequest
from engine.errors import InputError
from engine.schema import quoted

NO_COLUMN = "none"
_MOST_HEADING_CHARACTERS = 80
# The key of a JSON object that only groups others, as in "result.win".
_OUTER_KEY = re.compile(r"^(?:result|outcome|round|bet|data|payload|settlement)\.", re.IGNORECASE)


@dataclass(frozen=True)
class Role:
    """Something that a column may hold, and the headings under which it usually stands."""

    name: str  # as --column takes it
    usual: Collection[str]  # in the form that `audit.files.headings.names` gives
    second_best: Collection[str] = ()  # taken only if no column has a usual name
    is_numbered: bool = False  # whether it may be spread over columns such as card1 to card5
    is_money: bool = False


WIN_ROLES = ("win", "profit", "ggr", "multiplier")
HAND_WINS = "hand_wins"  # each hand's pay, beside a column of their sum
COMMON_ROLES = (
    Role(
        "id",
        USUAL["id"] | names("hand no, hand number, deal id, coup id, draw id, ticket id"),
        SECOND_BEST["id"] | names("game no, game number, play id"),
    ),
    Role(
        "stake",
        USUAL["stake"]
        | names(
            """initial bet, initial stake, initial wager, base bet, base stake, main bet,
            main stake, first bet, original bet, opening bet, bet per hand, stake per hand,
            bet per seat, credits bet, credits wagered"""
        ),
        SECOND_BEST["stake"] | names("seat bet, seat bets, seat stake, seats bet, seats stake"),
        is_numbered=True,
        is_money=True,
    ),
    Role("total_stake", (), is_money=True),  # beside a column of the first bet
    Role(
        "win",
        USUAL["win"] | names("pay, gross payout, coins won, credits won, coins paid"),
        SECOND_BEST["win"],
        is_numbered=True,
        is_money=True,
    ),
    Role(
        HAND_WINS,
        names("hands win, hands payout, hand wins, hand payouts, seats win, seat wins"),
        is_money=True,
    ),
    Role("profit", DERIVED["profit"] | DERIVED["result"] - {"result"}, is_money=True),
    Role("ggr", DERIVED["ggr"] - {"hold"}, is_money=True),
    Role("multiplier", DERIVED["multiplier"]),
    Role("currency", USUAL["currency"]),
    Role("game", USUAL["game"]),
    Role("status", USUAL["status"], SECOND_BEST["status"]),
    # For a file that gives a round several rows, one for each seat, hand or bet.
    Role("part", names("seat, seat no, seat number, seat id, box, hand index, bet no, bet index")),
)


@dataclass(frozen=True)
class Columns:
    """A history's headings, and the columns that have each role."""

    headings: Sequence[str]
    by_role: Mapping[str, tuple[int, ...]]
    ignored: Collection[int]  # by the user

    def __contains__(self, role: str) -> bool:
        return role in self.by_role

    def heading(self, role: str) -> str:
        """Return the heading of the role's first column."""
        return self.headings[self.by_role[role][0]]

    def headings_at(self, places: Iterable[int]) -> list[str]:
        """Return the headings of those of these columns that have one, from the left."""
        return [self.headings[at] for at in sorted(places) if self.headings[at]]

    def words(self, role: str) -> list[str]:
        """Return the words of that heading, or none if no column has the role."""
        return words_of(self.heading(role)) if role in self else []

    def is_one_list(self, role: str) -> bool:
        """Return whether the role has one column, or numbered ones such as "Win 1" and "Win 2"."""
        return len({_stem(bare(self.headings[at])) for at in self.by_role[role]}) == 1

    @property
    def unread(self) -> list[int]:
        """The columns that have no role, and that the user did not ask to ignore."""
        taken = {at for columns in self.by_role.values() for at in columns}
        return [at for at in range(len(self.headings)) if at not in {*taken, *self.ignored}]

    def missing(self, meaning: str, *roles: str) -> InputError:
        """Return the refusal of a file that has none of these roles."""
        options = " or ".join(f"--column {role}=HEADING" for role in roles)
        return InputError(
            f"None of the headings {listed([*filter(None, self.headings)])} is a usual name for "
            f"{meaning}. Say which column it is with {options}."
        )


def merit(cells: Sequence[str], roles: Sequence[Role], request: HistoryRequest) -> int:
    """Return how many of these cells look like the headings of a history."""
    named = {bare(each) for wanted in request.column.values() for each in wanted.split(",")}
    return sum(
        (bare(cell) in named and not cell.isdecimal()) or has_role(cell, roles)
        for cell in cells
        if 0 < len(cell) <= _MOST_HEADING_CHARACTERS and re.search(r"[^\W\d]{2}", cell)
    )


def has_role(heading: str, roles: Sequence[Role]) -> bool:
    """Return whether the heading is a known name for any of the roles."""
    name = _name(heading, roles)
    stem = _stem(name)
    return any(
        name in known or (role.is_numbered and stem in known)
        for role in roles
        for known in (role.usual, role.second_best)
    )


def find_columns(
    headings: Sequence[str], roles: Sequence[Role], request: HistoryRequest
) -> Columns:
    """Return each role's columns. An earlier role has the first claim on a heading."""
    known = [role.name for role in roles]
    if unknown := sorted(request.column.keys() - set(known)):
        raise InputError(
            f"--column does not know the role {quoted(unknown[0])} in this game. Use one of "
            f"{', '.join(known)}."
        )
    ignored = {at for wanted in request.ignore_column for at in _wanted(headings, wanted)}
    by_role = {
        role: _wanted(headings, wanted)
        for role, wanted in request.column.items()
        if bare(wanted) != NO_COLUMN
    }
    taken = [at for columns in by_role.values() for at in columns]
    if twice := [at for at in taken if taken.count(at) > 1 or at in ignored]:
        raise InputError(f"The column {quoted(headings[twice[0]])} is named twice. Check --column.")

    free = {
        at: _name(each, roles) for at, each in enumerate(headings) if at not in {*taken, *ignored}
    }
    for role in roles:
        if role.name in request.column:
            continue
        found = _usual(free, role.usual, role) or _usual(free, role.second_best, role)
        if role.name == "stake" and "total_stake" not in request.column:
            totals = [at for at in found if "total" in words_of(headings[at])]
            if len(totals) == 1 < len(found):
                found.remove(totals[0])
                by_role["total_stake"] = (totals[0],)
                del free[totals[0]]
        if (
            len({free[at] for at in found}) < len(found)
            or len({_stem(free[at]) for at in found}) > 1
        ):
            raise UnclearFileError(
                f"Each of {listed([headings[at] for at in found])} could be the {role.name} "
                f"column. Choose one with --column {role.name}=HEADING, or by its number."
            )
        if found:
            by_role[role.name] = tuple(sorted(found, key=lambda at: _number(free[at])))
            free = {at: name for at, name in free.items() if at not in found}
    if HAND_WINS in by_role and by_role.keys().isdisjoint(WIN_ROLES):
        by_role["win"] = by_role.pop(HAND_WINS)
    return Columns(headings, by_role, ignored)


def named_columns(headings: Sequence[str], request: HistoryRequest) -> set[int]:
    """Return the columns to which the user gave a role, or none."""
    wanted = [each for each in request.column.values() if bare(each) != NO_COLUMN]
    return {at for each in (*wanted, *request.ignore_column) for at in _wanted(headings, each)}


def _name(heading: str, roles: Sequence[Role]) -> str:
    """Return a heading's name without its unit, unless the unit is the name, as in "Coins"."""
    inner = _OUTER_KEY.sub("", heading)
    names = (bare(heading), name_of(heading), bare(inner), name_of(inner))
    return next((it for it in names if any(it in role.usual for role in roles)), names[1])


def _usual(free: Mapping[int, str], known: Collection[str], role: Role) -> list[int]:
    whole = [at for at, name in free.items() if name in known]
    return whole or [at for at, name in free.items() if role.is_numbered and _stem(name) in known]


def _stem(name: str) -> str:
    """Return a name without the number of its card or seat: "dealtcard3" is "dealtcard"."""
    return re.sub(r"\d+", "", name)


def _number(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]


def _wanted(headings: Sequence[str], wanted: str) -> tuple[int, ...]:
    """Return the columns that an option names: by heading or number, as a list or as 3-7."""
    if len(found := columns_named(headings, wanted)) == 1:
        return (found[0],)
    if found:
        raise InputError(
            f"Several columns are headed {quoted(wanted)}. Name one by its number, counting from 1."
        )
    if "," in wanted:
        return tuple(at for each in wanted.split(",") for at in _wanted(headings, each.strip()))
    span = re.fullmatch(r"([0-9]{1,5})-([0-9]{1,5})", wanted)
    if span and 1 <= int(span[1]) <= int(span[2]) <= len(headings):
        return tuple(range(int(span[1]) - 1, int(span[2])))
    raise InputError(
        f"No column is headed {quoted(wanted)}. Name one of {listed([*filter(None, headings)])}."
    )
