"""Keno rounds, from the balls drawn and each ticket's picks."""

from collections.abc import Mapping, Sequence
from random import Random

from audit.files.headings import names
from audit.history.columns import Role
from audit.history.contents import Contents
from audit.history.contract import Replayed, Setup
from audit.history.fixed_odds import ACCOUNT, FixedOddsReader, stakes_of
from audit.history.numbers import IMPOSSIBLE_NUMBER, numbers_in, read_numbers
from audit.history.problems import ILLEGAL_STAKE, WrongRoundError
from audit.history.row import HistoryRow
from audit.rtp.appraisal import Played
from engine.catalog.game import Game
from engine.games.fixed_odds.rules import Choice
from engine.games.keno.rules import KenoRules


class KenoReader(FixedOddsReader):
    """Reads keno. A row is one ticket."""

    roles = (
        Role(
            "balls",
            names(
                """balls, ball, drawn, draw, draws, drawn numbers, numbers drawn, balls drawn,
                drawn balls, winning numbers, draw numbers, draw result, result numbers"""
            ),
            is_numbered=True,
        ),
        Role(
            "picks",
            names(
                """picks, pick, picked, picked numbers, numbers picked, selected, selection,
                selections, selected numbers, chosen numbers, player numbers, player picks,
                ticket numbers, bet numbers, marked"""
            ),
            names("spots, spot, ticket, on"),
            is_numbered=True,
        ),
        Role("catches", names("catches, catch, caught, hits, hit count, matches, matched")),
        ACCOUNT,
    )
    shared_roles = ("balls",)
    part_roles = ("part", "account", "picks", "stake")

    def __init__(self, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        for role, meaning in (("balls", "the balls drawn"), ("picks", "the numbers picked")):
            if role not in setup.columns:
                raise setup.columns.missing(meaning, role)
        super().__init__(setup, sample)
        assert isinstance(self.game.rules, KenoRules)
        self._rules = self.game.rules
        # A count of catches is never blank, and a list of them often is, or has several.
        texts = [row.text("catches") for row in sample]
        self._lists_catches = any(len(read_numbers(each) or ()) > 1 for each in texts)

    @classmethod
    def columns_by_content(cls, game: Game, contents: Contents) -> Mapping[str, Sequence[int]]:
        assert isinstance(game.rules, KenoRules)
        drawn, found = game.rules.drawn, contents.ids()

        def size(cell: str) -> int:
            return len(read_numbers(cell) or ())

        balls = contents.headed("numbers|result|outcome|draws?|drawn", lambda it: size(it) == drawn)
        picks = contents.headed("numbers|bet|picks|spots", lambda it: 1 < size(it) != drawn)
        return found | {
            role: at for role, at in (("balls", balls), ("picks", picks)) if len(at) == 1
        }

    def replay(self, row: HistoryRow) -> Replayed:
        balls, picks = numbers_in(row, "balls", "balls"), numbers_in(row, "picks", "picks")
        self._check_numbers(balls, IMPOSSIBLE_NUMBER, "drawn")
        if len(balls) != self._rules.drawn:
            raise WrongRoundError(
                "the wrong number of balls",
                f"{len(balls)} balls were drawn, but the rules draw {self._rules.drawn}.",
            )
        self._check_numbers(picks, ILLEGAL_STAKE, "picked")
        ticket = Choice(" ".join(map(str, sorted(picks))), frozenset(picks))
        stake = ((f"pick_{len(picks)}", ticket), row.stake())
        played = self.played([stake], [ball - 1 for ball in balls])
        return Replayed(played, misstated=self._misstated(row, ticket.numbers & {*balls}))

    def together(self, parts: Sequence[Played]) -> Played:
        if len(parts) == 1:
            return parts[0]
        # Several tickets are followed ball by ball, and the file may list the balls sorted.
        drawn = [ball - 1 for ball in parts[0].final.drawn]
        Random(str(drawn)).shuffle(drawn)
        return self.played([each for part in parts for each in stakes_of(part)], drawn)

    def _check_numbers(self, numbers: Sequence[int], cause: str, how: str) -> None:
        for number in numbers:
            if not 1 <= number <= self._rules.balls:
                detail = f"{number} was {how}, but the balls are 1 to {self._rules.balls}."
                raise WrongRoundError(cause, detail)
        if len(set(numbers)) < len(numbers):
            twice = next(each for each in numbers if numbers.count(each) > 1)
            raise WrongRoundError(cause, f"{twice} was {how} twice.")

    def _misstated(self, row: HistoryRow, caught: frozenset[int]) -> WrongRoundError | None:
        if (stated := read_numbers(row.text("catches"))) is None:
            raise row.unreadable("catches", "a count, or a list of the numbers caught")
        if sorted(stated) == sorted(caught) or (
            not self._lists_catches and stated in ([], [len(caught)])
        ):
            return None
        return WrongRoundError(
            "wrong catches",
            f"The catches are stated as {row.text('catches') or 'none'}, but the ticket caught "
            f"{len(caught)}: {' '.join(map(str, sorted(caught))) or 'nothing'}.",
        )
