"""The strategies that a blackjack game can be analysed under."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from audit.files.cards import SeenCard
from audit.render.figures import percent
from audit.render.model import Section
from audit.rtp.blackjack import sheet
from audit.rtp.blackjack.advice import advise
from audit.rtp.blackjack.analysis import BlackjackAnalysis, analyse
from audit.rtp.blackjack.chart import StrategyChart
from audit.rtp.blackjack.charting import derive_chart
from audit.rtp.blackjack.strategy import BlackjackStrategy
from audit.rtp.contract import Advice, StrategySheet
from engine.games.blackjack.rules import BlackjackRules

COMPOSITION, BASIC, _GIVEN = "composition", "basic", "chart"
_IN_WORDS = {
    COMPOSITION: (
        "the player takes the best action for the exact cards in the hand, plays the same way "
        "after a split, and never takes insurance (analysts call this CDZ-)"
    ),
    BASIC: (
        "the player follows a chart of totals that was derived from these rules, resplits whenever "
        "the chart splits and the rules allow, and never takes insurance"
    ),
    _GIVEN: (
        "the player follows the given chart but not any notes beside it, resplits whenever the "
        "chart splits and the rules allow, and never takes insurance"
    ),
}


class WayToPlay:
    """The `Strategy` of blackjack: a user's chart, basic strategy, or else composition."""

    def __init__(self, rules: BlackjackRules, choice: StrategyChart | str | None) -> None:
        self._rules = rules
        self.chart: StrategyChart | None
        if isinstance(choice, StrategyChart):
            self.name, self.chart, self.analysis = _GIVEN, choice, analyse(rules, choice.strategy())
        elif choice == BASIC:
            self.name, (self.chart, self.analysis) = BASIC, self._basic
        else:
            self.name, self.chart, self.analysis = COMPOSITION, None, self._composition
        self.in_words = _IN_WORDS[self.name]

    @cached_property
    def _composition(self) -> BlackjackAnalysis:
        return analyse(self._rules, None)

    @cached_property
    def _basic(self) -> tuple[StrategyChart, BlackjackAnalysis]:
        return derive_chart(self._rules, self._composition)

    def others(self) -> dict[str, Fraction]:
        """Return the RTP of each named strategy but this one."""
        rtps = {COMPOSITION: self._composition.rtp, BASIC: self._basic[1].rtp}
        return {name: rtp for name, rtp in rtps.items() if name != self.name}

    def player(self) -> BlackjackStrategy:
        return self.analysis.strategy

    def advise(self, cards: Sequence[SeenCard]) -> Advice:
        return advise(self._rules, self.analysis, cards)

    def sheet(self) -> StrategySheet:
        chart, analysis = (self.chart, self.analysis) if self.chart else self._basic
        caption = f"This chart returns {percent(analysis.rtp).text} of the initial bet."
        if self.name != _GIVEN:
            best = percent(self._composition.rtp).text
            caption += (
                " It is basic strategy, which goes by each hand's total. Playing by the exact "
                f"cards instead returns {best}."
            )
        section = sheet.chart_section(chart, "Strategy chart", caption)
        return StrategySheet(analysis.rtp, [section], sheet.chart_table(chart))

    def summary(self) -> list[Section]:
        return [] if self.chart else list(self.sheet().summary)

    def chart_sections(self) -> list[Section]:
        """Return the chart that the figures are for, if they are for one."""
        if not self.chart:
            return []
        title = "The basic strategy" if self.name == BASIC else "The chart as it was read"
        caption = f"Its moves have the digest (SHA-256 fingerprint) {self.chart.digest()}."
        return [sheet.chart_section(self.chart, title, caption)]
