"""Roulette rounds, from the number that came and the names of the bets."""

import re
from collections.abc import Mapping, Sequence

from audit.files.headings import name_of, names
from audit.history.columns import Role
from audit.history.contents import Contents
from audit.history.contract import Replayed, Setup
from audit.history.fixed_odds import ACCOUNT, WAGER_ROLES, NamedBetsReader, Placed
from audit.history.numbers import IMPOSSIBLE_NUMBER
from audit.history.placements import NoSuchPlacementError, pocket_of, read_placement
from audit.history.problems import ILLEGAL_STAKE, UncheckedRowError, WrongRoundError
from audit.history.row import HistoryRow
from engine.catalog.game import Game
from engine.games.roulette.layout import pocket_name
from engine.games.roulette.rules import RouletteRules
from engine.schema import quoted

_COLOUR = "red|black|green|[rbg]"
_POCKET = re.compile(rf"({_COLOUR})?\W*?(-?[0-9]{{1,9}})(?:\.0)?\W*({_COLOUR})?\W*")


class RouletteReader(NamedBetsReader):
    """Reads roulette."""

    roles = (
        Role(
            "number",
            names(
                """winning number, pocket, winning pocket, result number, spin result, number drawn,
                drawn number, number spun, win number, outcome number, landed"""
            ),
            names("number, drawn, draw, draws, ball"),
        ),
        Role("colour", names("colour, color, winning colour, winning color, result color")),
        *WAGER_ROLES,
        ACCOUNT,
    )
    shared_roles = ("number",)
    examples = '"red", "1st 12" or "17/20"'

    def __init__(self, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        if "number" not in setup.columns:
            raise setup.columns.missing("the winning number", "number")
        super().__init__(setup, sample)

    @classmethod
    def columns_by_content(cls, game: Game, contents: Contents) -> Mapping[str, Sequence[int]]:
        found = dict(super().columns_by_content(game, contents))
        if not any(name_of(each) in cls.roles[0].usual for each in contents.headings):
            # Beside a column of results, "number" is what was bet on.
            results = contents.headed("result|outcome", lambda it: _POCKET.fullmatch(it.lower()))
            found |= {"number": results[:1]} if results else {}
        return found

    @classmethod
    def placed(cls, game: Game, name: str) -> Placed | None:
        assert isinstance(game.rules, RouletteRules)
        try:
            return read_placement(name, game.rules.zeros)
        except NoSuchPlacementError:
            raise WrongRoundError(
                ILLEGAL_STAKE, f"The layout has no place for a bet on {quoted(name)}."
            ) from None

    def replay(self, row: HistoryRow) -> Replayed:
        if not (text := row.text("number").lower()):
            raise UncheckedRowError(
                "no number stated", "This row does not give the winning number."
            )
        if not (parts := _POCKET.fullmatch(text)):
            raise row.unreadable("number", "the number of a pocket")
        pocket = pocket_of(parts[2])
        if not 0 <= pocket < self.game.rules.draws[0].values:
            raise WrongRoundError(IMPOSSIBLE_NUMBER, f"The wheel has no pocket {parts[2]}.")
        played = self.played(self.stakes(row), [pocket])
        fault = self.wrong_wager(row, played)
        for stated in filter(None, (parts[1], parts[3], row.text("colour").lower())):
            if not re.fullmatch(_COLOUR, stated):
                raise row.unreadable("colour", "red, black or green")
            if not (colour := played.final.boards()[0].colour).startswith(stated):
                detail = f"{pocket_name(pocket)} is {colour}, but the row says {quoted(stated)}."
                fault = WrongRoundError("a wrong colour", detail)
        return Replayed(played, misstated=fault)
