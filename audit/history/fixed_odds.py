"""What the histories of baccarat, roulette, keno and wheels share: several bets on one draw.

The bets may stand in rows that share a round ID, in a column for each wager, or in one cell.
"""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, TypeAlias

from audit.files.amounts import is_amount
from audit.files.headings import USUAL, name_of, names, words_of
from audit.files.units import is_unit
from audit.history.columns import Role
from audit.history.contents import Contents
from audit.history.contract import GivenChance, Replayed, RoundReader, Setup, play
from audit.history.money import Ticks, amounts_in
from audit.history.problems import ILLEGAL_STAKE, RowError, UncheckedRowError, WrongRoundError
from audit.history.row import HistoryRow
from audit.rtp.appraisal import Played
from engine.catalog.game import Game
from engine.games.contract import Stake
from engine.games.fixed_odds.rules import Choice, FixedOddsBet, FixedOddsRules
from engine.schema import quoted

Placed: TypeAlias = tuple[str, Choice]  # a wager, and what a stake on it is on

ACCOUNT = Role(
    "account",
    names("player id, user, user id, username, account, account id, player name, customer id"),
    names("player"),
)
WAGER_ROLES = (
    Role(
        "wager",
        names("bet type, bets type, wager type, bet name, wager name, bet kind, bet side, market"),
        names("type, side"),
    ),
    Role(
        "on",
        names(
            """bet on, bets on, on, selection, selections, bet selection, placement, position,
            bet position, bet spot, spot, bet area, bet number, bet numbers, bets numbers, choice"""
        ),
        names("numbers, covered, pick, target"),
    ),
    Role("wager_win", (), is_money=True),  # each wager's own win, beside a column of their sum
)
_WORDS = {
    "stake": names("bet, bets, stake, staked, wager, wagered"),
    "win": names("win, won, winnings, payout, paid, pay"),
}
_FILLERS = names("amount, amt, on, side") | _WORDS["stake"] | _WORDS["win"]
_BETWEEN_BETS = (re.compile(r"\s*[;|]\s*"), re.compile(r",\s+"), re.compile(","))


class FixedOddsReader(RoundReader):
    """Reads a game of fixed odds. A family says what was drawn, and what each stake is on."""

    def __init__(self, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        super().__init__(setup, sample)
        assert isinstance(self.game.rules, FixedOddsRules)
        self._pays = self.game.rules.pays
        if "stake" not in setup.columns:
            raise setup.columns.missing("the stake", "stake")

    @classmethod
    def columns_by_content(cls, game: Game, contents: Contents) -> Mapping[str, Sequence[int]]:
        return contents.ids()

    def played(self, stakes: Sequence[tuple[Placed, int]], drawn: Sequence[int]) -> Played:
        """Return the round in which these stakes met this draw. Those on one place become one."""
        amounts: dict[Placed, int] = {}
        for placed, amount in stakes:
            amounts[placed] = amounts.get(placed, 0) + amount
        for wager, _choice in amounts:
            if wager not in self._pays:
                raise WrongRoundError(ILLEGAL_STAKE, f"This game does not offer the bet {wager}.")
        bet = FixedOddsBet(
            tuple(
                Stake(f"{wager} {choice.name}".rstrip(), wager, amount)
                for (wager, choice), amount in amounts.items()
            ),
            tuple(choice.numbers for _wager, choice in amounts),
        )
        return play(self.game, bet, GivenChance(drawn))

    def together(self, parts: Sequence[Played]) -> Played:
        if len(parts) == 1:
            return parts[0]
        return self.played(
            [each for part in parts for each in stakes_of(part)], parts[0].final.drawn
        )

    def outcomes(self, replayed: Replayed) -> list[str]:
        played = replayed.played
        pairs = zip(played.bet.stakes, played.final.settlements, strict=True)
        words = (
            f"{stake.wager} ({result.outcome})" if len(self._pays) > 1 else result.outcome
            for stake, (result,) in sorted(pairs, key=lambda pair: -pair[1][0].paid)
        )
        return list(dict.fromkeys(each.replace("_", " ") for each in words))


def stakes_of(played: Played) -> list[tuple[Placed, int]]:
    """Return a round's stakes, as `FixedOddsReader.played` takes them."""
    return [
        ((it.wager, Choice(it.place.removeprefix(it.wager).strip(), numbers)), it.amount)
        for it, numbers in played.bet
    ]


class NamedBetsReader(FixedOddsReader):
    """Reads a game whose bets have names, which stand in cells or in the stakes' headings."""

    part_roles = ("part", "account", "wager", "on", "stake")
    examples: ClassVar[str]  # of the names of bets

    def __init__(self, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        super().__init__(setup, sample)
        columns = setup.columns

        def by_heading(*roles: str) -> dict[int, Placed]:
            places = (at for role in roles for at in columns.by_role.get(role, ()))
            found = {at: self._in_heading(self.game, columns.headings[at]) for at in places}
            return {at: placed for at, placed in found.items() if placed}

        self._headed = by_heading("stake")
        if len(self._headed) == len(columns.by_role["stake"]):
            if "wager" in columns or "on" in columns:  # as with "Bet on" and "Player bet"
                self._headed = {}
        elif "wager" not in columns and "on" not in columns:
            if len(self._pays) > 1:
                raise columns.missing(f"the name of the bet, such as {self.examples}", "wager")
            self._headed = dict.fromkeys(
                columns.by_role["stake"], (next(iter(self._pays)), Choice())
            )
        wins = by_heading("win", "wager_win").items()
        self._wins = {at: placed for at, placed in wins if placed in self._headed.values()}
        self.readings += [
            f"{quoted(columns.headings[at])} holds the stake on {f'{wager} {choice.name}'.strip()}."
            for at, (wager, choice) in self._headed.items()
        ]

    @classmethod
    @abstractmethod
    def placed(cls, game: Game, name: str) -> Placed | None:
        """Return the bet with this name, or None. One that cannot be made raises a RowError."""

    @classmethod
    def _named(cls, game: Game, name: str) -> Placed | None:
        try:
            return cls.placed(game, name)
        except RowError:
            return None

    @classmethod
    def _in_heading(cls, game: Game, heading: str) -> Placed | None:
        words = [word for word in words_of(heading) if word not in _FILLERS and not is_unit(word)]
        return cls._named(game, " ".join(words)) if words else None

    @classmethod
    def columns_by_content(cls, game: Game, contents: Contents) -> Mapping[str, Sequence[int]]:
        headings, found = contents.headings, contents.ids()

        def usual(role: str) -> list[int]:
            return [at for at, each in enumerate(headings) if name_of(each) in USUAL[role]]

        def of_wagers(role: str | None) -> list[int]:
            """The columns of amounts that are headed by a bet, with a word for the role."""
            return [
                at
                for at, heading in enumerate(headings)
                if _role_in(heading) == role
                and cls._in_heading(game, heading)
                and contents.mostly(at, is_amount)
                and set(contents.cells(at)) != {"0", "1"}
            ]

        stakes = usual("stake") or contents.headed("bets?amounts?")
        stakes += contents.headed("amount") if len(stakes) < 2 else []
        named = [
            at
            for at in contents.headed(
                "(player)?(bets?|wagers?)",
                lambda it: cls._named(game, _first_bet(it)) or re.search("[A-Za-z]{4}", it),
            )
            if contents.cells(at) and ({*stakes} - {at} if contents.mostly(at, is_amount) else True)
        ][:1]
        known = [at for at, it in enumerate(headings) if name_of(it) in WAGER_ROLES[0].usual]
        has_names = named or any(
            name_of(each) in role.usual for each in headings for role in WAGER_ROLES
        )
        own = [at for at in of_wagers("stake") if at not in named]
        plain = [at for at in stakes if at not in (*named, *own)]
        if named and (not known or not contents.mostly(named[0], is_amount)):
            found["on" if known else "wager"] = named
            found |= {"stake": plain} if len(plain) == 1 else {}
        if not (own or has_names) and all(_is_total(headings[at]) for at in plain):
            own = of_wagers(None)
        if not own or (has_names and not plain):
            return found

        main = [at for at in plain if has_names and not _is_total(headings[at])]
        found |= {"stake": main + own, "total_stake": [at for at in plain if at not in main]}
        staked = [cls._in_heading(game, headings[at]) for at in own]
        wins = [at for at in of_wagers("win") if cls._in_heading(game, headings[at]) in staked]
        sums = [at for at in usual("win") if at not in wins]
        if sums and (not main or _is_total(headings[sums[0]])):
            return found | {"win": sums[:1], "wager_win": wins}
        return found | ({"win": sums[:1] + wins} if wins else {})

    def stakes(self, row: HistoryRow) -> list[tuple[Placed, int]]:
        """Return each of the row's stakes, with what it is on."""
        places: list[Placed | None] = []
        for at in row.columns.by_role["stake"]:
            places += [self._headed.get(at)] * len(amounts_in(row.cell(at)))
        amounts = row.stakes()
        if not any(amounts):
            raise UncheckedRowError("no stake is stated", "This row has no stake.")
        unnamed = sum(
            not placed and amount > 0 for placed, amount in zip(places, amounts, strict=True)
        )
        named = self._bets_named(row, unnamed)
        return [
            (placed or next(named), it) for placed, it in zip(places, amounts, strict=True) if it
        ]

    def _bets_named(self, row: HistoryRow, count: int) -> Iterator[Placed]:
        texts = [_split(row.text(role), count) for role in ("wager", "on") if row.text(role)]
        if not texts or any(len(each) != count for each in texts):
            raise UncheckedRowError(
                "a bet is not named", "This row does not say which bet each of its stakes is on."
            )
        for words in zip(*texts, strict=True):
            name = " ".join(dict.fromkeys(words))
            if not (placed := self.placed(self.game, name)):
                raise UncheckedRowError(
                    "an unknown bet",
                    f"{quoted(name)} was not recognised as a bet of this game, such as "
                    f"{self.examples}.",
                )
            yield placed

    def wrong_wager(self, row: HistoryRow, played: Played) -> WrongRoundError | None:
        """Return the fault, if a column of one wager's wins disagrees with the rules."""
        if not self._wins:
            return None
        meaning = self.setup.request.win_is or "with-stake"
        pairs = zip(stakes_of(played), played.final.settlements, strict=True)
        results = {placed: result for (placed, _amount), (result,) in pairs}
        amounts = iter([*row.amounts("win"), *row.amounts("wager_win")])
        stated: dict[int, Ticks] = {
            at: sum(next(amounts) for _ in amounts_in(row.cell(at)))
            for role in ("win", "wager_win")
            for at in row.columns.by_role.get(role, ())
        }
        for at, placed in self._wins.items():
            paid, staked = (it.paid, it.staked) if (it := results.get(placed)) else (0, 0)
            due = {"with-stake": paid, "net": paid - staked}.get(meaning, max(paid - staked, 0))
            unit = row.money.minor_unit(row.currency)
            if not -unit < stated[at] - due < unit:
                heading = quoted(row.columns.headings[at])
                return WrongRoundError(
                    f"the win under {heading} is wrong",
                    f"The row has {row.shown(stated[at])} under {heading}, but the rules give "
                    f"{row.shown(due)}.",
                )
        return None


def _role_in(heading: str) -> str | None:
    """Whether a heading has a word for a win, or else one for a stake."""
    words = words_of(heading)
    return next((role for role in ("win", "stake") if not _WORDS[role].isdisjoint(words)), None)


def _is_total(heading: str) -> bool:
    return "total" in words_of(heading)


def _first_bet(text: str) -> str:
    return _BETWEEN_BETS[0].split(text)[0]


def _split(text: str, count: int) -> list[str]:
    """Return the names in a cell that should list so many bets."""
    if count == 1:
        return [text]
    splits = (between.split(text.strip("[]")) for between in _BETWEEN_BETS)
    return next((each for each in splits if len(each) == count), [text])
