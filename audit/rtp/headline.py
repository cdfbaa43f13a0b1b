"""A game's analysis with another of its wagers as the headline."""

from fractions import Fraction

from audit.render.model import Section
from audit.rtp.appraisal import Appraiser
from audit.rtp.break_even import BreakEven
from audit.rtp.contract import GameMath, TopAward
from audit.rtp.workings import Workings


class OtherHeadline(GameMath):
    """The same analysis with one wager moved to the front.

    What a family adds about its own first wager, such as other bases and strategies, is left out.
    """

    def __init__(self, math: GameMath, wager: str) -> None:
        self._math, self.method, self.strategy = math, math.method, math.strategy
        self.one_play, self.reaches_max_payout = math.one_play, math.reaches_max_payout
        self.wagers = sorted(math.wagers, key=lambda each: each.name != wager)

    def warnings(self) -> list[str]:
        return self._math.warnings()

    def every_rtp(self) -> dict[str, Fraction]:
        return self._math.every_rtp()

    def fixed_returns(self) -> frozenset[Fraction] | None:
        by_net = self.wagers[0].distribution().by_net
        return None if by_net is None else frozenset(net + 1 for net in by_net)

    def break_even(self, line: str) -> BreakEven:
        return self._math.break_even(line)

    def outcome_space(self) -> tuple[str, int]:
        return self._math.outcome_space()

    def top_awards(self) -> list[TopAward]:
        return self._math.top_awards()

    def appraiser(self) -> Appraiser:
        return self._math.appraiser()

    def sections(self) -> list[Section]:
        return self._math.sections()

    def workings(self) -> Workings:
        return self._math.workings()

    def json(self) -> dict[str, object]:
        return self._math.json()
