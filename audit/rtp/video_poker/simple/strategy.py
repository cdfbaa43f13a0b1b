"""Play by a list, as `audit.rtp.contract` asks for a strategy."""

from collections.abc import Sequence

from audit.files.cards import SeenCard
from audit.render.model import Section
from audit.rtp.contract import Advice, StrategySheet
from audit.rtp.video_poker.advice import advise
from audit.rtp.video_poker.analysis import PokerAnalysis
from audit.rtp.video_poker.draws import DrawTables
from audit.rtp.video_poker.sheet import coins_in_words
from audit.rtp.video_poker.simple.hold_list import HoldList
from audit.rtp.video_poker.simple.play import PlayedList
from audit.rtp.video_poker.simple.view import ListView
from audit.rtp.video_poker.strategy import PokerStrategy
from engine.games.video_poker.rules import PokerRules


class ListStrategy:
    """The `Strategy` of a derived list, which is called simple, or of a user's."""

    method = (
        "Each deal is played by the first line of the list that matches it, and every possible "
        "draw to that hold is counted exactly."
    )

    def __init__(
        self, rules: PokerRules, tables: DrawTables, best: PokerAnalysis, given: HoldList | None
    ) -> None:
        self._rules, self._tables, self._best = rules, tables, best
        if given:
            self.name, self.played = "list", PlayedList.given(rules, tables, given)
        else:
            self.name, self.played = "simple", PlayedList.derived(rules, tables, best)
        self.in_words = (
            "the player holds the cards named by the first line that matches the deal, in a list "
            f"of {len(self.played.lines)} with the digest {self.played.digest}"
        )
        self._analysis = self.played.analyse(rules, best.coins, tables)
        self.view = ListView(rules, self.played, self._analysis, best)

    def warnings(self) -> list[str]:
        """Return what was odd about the list, and what its RTP might hide."""
        warnings = list(self.played.warnings)
        if self._analysis.rtp < 1 <= self._best.rtp:
            coins = coins_in_words(self._best.coins)
            warnings.append(f"Under best play, the game returns 100% or more at {coins}.")
        return warnings

    def player(self) -> PokerStrategy:
        return PokerStrategy(self._tables.deck, self._analysis)

    def advise(self, cards: Sequence[SeenCard]) -> Advice:
        return advise(self._rules, self._tables, self._best.coins, cards)

    def sheet(self) -> StrategySheet:
        view = self.view
        return StrategySheet(self._analysis.rtp, view.sections(), view.table(), view.json())

    def summary(self) -> list[Section]:
        """Nothing, since even the short sheet shows the whole list."""
        return []
