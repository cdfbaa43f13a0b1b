"""A slot's analysis, as `GameMath`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from audit.render.model import Section
from audit.rtp.appraisal import Appraiser
from audit.rtp.contract import Distribution, GameMath, Outcome, Play, Stage, TopAward, Wager
from audit.rtp.slot import round_wins, sheet, sheet_json
from audit.rtp.slot.analysis import SlotAnalysis
from audit.rtp.slot.appraiser import SlotAppraiser
from audit.rtp.slot.outcomes import SpinOutcomes
from audit.rtp.slot.top_award import top_awards
from audit.rtp.slot.workings import workings
from audit.rtp.workings import Workings
from engine.errors import InputError
from engine.games.contract import MAIN_WAGER
from engine.games.events import Settled
from engine.games.slot.rules import SlotRules
from engine.text import Decoder

STRATEGIES: tuple[str, ...] = ()
_LEAST_LOSS_TO_WARN_OF = Fraction(1, 10**9)  # a tenth of the last digit of a printed RTP


def read_strategy(_path: str, _sheet: str | None, _decoder: Decoder) -> object:
    raise InputError("The player makes no decisions in a slot, so it takes no --strategy.")


class Math(GameMath):
    """The exact figures of a slot."""

    method = (
        "Every combination of reel stops is counted exactly. The count goes reel by reel, and "
        "groups the spins that so far have the same unfinished runs, win and scatters. Free spins, "
        "which may award more free spins, are valued as a branching process. The variance allows "
        "for the covariance between a spin's win and the free spins that it awards."
    )
    one_play = "round"
    reaches_max_payout = False

    def __init__(self, rules: SlotRules, coins: int | None, _strategy: object | None) -> None:
        if coins is not None:
            raise InputError("A slot has no coin levels, so it takes no --coins.")
        self.analysis = SlotAnalysis(rules)
        self._outcomes = SpinOutcomes(self.analysis)
        self.wagers = [_SlotWager(self.analysis, self._outcomes)]

    @property
    def most_lost_to_cap(self) -> Fraction:
        feature = self.analysis.free_spins
        return feature.most_lost_to_cap if feature else Fraction(0)

    def warnings(self) -> list[str]:
        analysis, warnings = self.analysis, []
        if left_out := analysis.left_out:
            warnings.append(
                "This game has too many different wins to count within cutcard's limit of work, so "
                f"these figures were left out: {', '.join(left_out.values())}. The others are "
                "exact."
            )
        if analysis.free_spins and analysis.free_spins.most_lost_to_cap > _LEAST_LOSS_TO_WARN_OF:
            warnings.append(
                "The RTP assumes that there is no limit on free spins. A real round stops after "
                f"{analysis.free_spins.cap} of them, which takes "
                f"{sheet.cap_loss(analysis.free_spins)}."
            )
        return warnings

    def net_wins(self) -> tuple[Mapping[Fraction, Fraction], str | None]:
        if by_net := self.wagers[0].distribution().by_net:
            return by_net, None
        return round_wins.net_wins(self.analysis), (
            "The distribution of a whole round is computed numerically, assuming no limit on free "
            "spins. Its mean and variance were checked against the exact ones."
        )

    def stages(self, wager: Wager) -> Sequence[Stage]:
        return self._outcomes.stages

    def plays_of(self, wager: Wager, results: Sequence[Settled], bet: int) -> Sequence[Play]:
        return self._outcomes.plays_of(results, bet)

    def outcome_space(self) -> tuple[str, int]:
        spins = self.analysis.base, self.analysis.free
        return "combinations of stops in one spin", max(spin.reels.cycle for spin in spins)

    def top_awards(self) -> list[TopAward]:
        return top_awards(self.analysis)

    def appraiser(self) -> Appraiser:
        return SlotAppraiser(self.analysis, self._outcomes)

    def sections(self) -> list[Section]:
        return sheet.sections(self.analysis)

    def workings(self) -> Workings:
        return workings(self.analysis)

    def json(self) -> dict[str, object]:
        return sheet_json.figures(self.analysis)


class _SlotWager:
    name, basis = MAIN_WAGER, "of the bet"

    def __init__(self, analysis: SlotAnalysis, outcomes: SpinOutcomes) -> None:
        self._analysis, self._outcomes, self.rtp = analysis, outcomes, analysis.rtp

    @property
    def variance(self) -> Fraction | None:
        return self._analysis.variance

    def distribution(self) -> Distribution:
        return self._outcomes.of_rounds

    def outcome_of(self, results: Sequence[Settled], bet: int) -> Outcome:
        return self._outcomes.of_round(results, bet)

    def json(self) -> dict[str, object]:
        return sheet_json.chances(self._analysis)
