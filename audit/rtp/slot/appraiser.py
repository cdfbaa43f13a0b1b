"""Played rounds of a slot, in which each spin is one step of luck.

A spin changes a round's worth by its own win, and by the worth of the free spins that it awards.
That worth is the dealt game's, in which the cap may cut free spins off.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from audit.rtp.appraisal import Appraisal, LuckStep, Played, Trial
from audit.rtp.contract import Stage
from audit.rtp.slot.analysis import SlotAnalysis
from audit.rtp.slot.free_spins import AwardingSpin, FreeSpins
from audit.rtp.slot.outcomes import SpinOutcomes, award_of
from audit.rtp.slot.round_wins import Reals, gathered, require_wins, wins_by_award

_NEGLIGIBLE_LOSS = Fraction(1, 10**12)
_IMPOSSIBLE = "a result that the rules cannot give"


class SlotAppraiser:
    """The `Appraiser` of a slot."""

    def __init__(self, analysis: SlotAnalysis, outcomes: SpinOutcomes) -> None:
        require_wins(analysis)
        feature = analysis.free_spins
        self._outcomes, self._counts = outcomes, list(map(_Count, outcomes.stages))
        self._paid = _Steps(analysis.paid)
        self._free = _Steps(feature.free) if feature else self._paid
        self._cap = feature.cap if feature else 0
        self._worth = _worth_of_free_spins(feature) if feature else np.zeros((1, 1))
        self._steps_by_place: dict[tuple[int, int], LuckStep] = {}

        self._rtp = analysis.rtp
        self.method = (
            "The band of results that luck can explain comes from the exact distribution of each "
            "spin played, whether paid or free. An award of free spins is counted at its mean "
            "value."
        )
        if feature and feature.most_lost_to_cap > _NEGLIGIBLE_LOSS:
            kept = sum(
                chances.sum() * self._worth[self._cap, min(award, self._cap)]
                for award, (_wins, chances) in self._paid.wins.items()
            )
            self._rtp = analysis.base.rtp + Fraction(round(kept * 10**12), 10**12)
            self.method += (
                f" The theoretical RTP allows for the cap of {self._cap} free spins, and is "
                "therefore computed to 12 decimal places, not exactly."
            )

    def appraise(self, rounds: Sequence[Played]) -> list[Appraisal]:
        return list(map(self._appraise_one, rounds))

    def _appraise_one(self, played: Played) -> Appraisal:
        bet, (results,) = played.bet.total, played.final.settlements
        appraisal = Appraisal(1, (self._rtp - 1) * bet, float(self._rtp) * bet)
        waiting = 0
        for number, result in enumerate(results[: self._cap + 1]):
            appraisal.steps.append((self._step(number, waiting), bet))
            waiting = max(waiting + award_of(result) - 1, 0)
        plays = self._outcomes.plays_of(results, bet)
        for stage, count in enumerate(self._counts):
            names = [
                play.outcome.name
                for play in plays
                if play.stage == stage and (play.is_sampled or not count.knows(play.outcome.name))
            ]
            appraisal.trials += [count.trial(names)] if names else []
        return appraisal

    def _step(self, number: int, waiting: int) -> LuckStep:
        """Return the step of the spin with this number, if so many more are waiting after it."""
        if (number, waiting) not in self._steps_by_place:
            steps, room = self._free if number else self._paid, self._cap - number
            worth = self._worth[room]
            gains = [
                worth[min(waiting + award, room)] - worth[min(waiting, room)]
                for award in steps.wins
            ]
            self._steps_by_place[number, waiting] = steps.with_gains(gains)
        return self._steps_by_place[number, waiting]


class _Steps:
    """The steps that one kind of spin can take. They differ in what its awards are worth."""

    def __init__(self, spin: AwardingSpin) -> None:
        self.wins = {award: gathered(*each) for award, each in wins_by_award(spin).items()}
        self._made: dict[tuple[float, ...], LuckStep] = {}

    def with_gains(self, gains: Sequence[float]) -> LuckStep:
        """Return the step if each award in `wins` adds this much to the round's worth."""
        # Far from the cap the gains are all but equal, and rounding lets those spins share a step.
        rounded = tuple(float(f"{gain:.3g}") for gain in gains)
        if rounded not in self._made:
            wins, chances = zip(*self.wins.values(), strict=True)
            worths = [each + gain for each, gain in zip(wins, rounded, strict=True)]
            self._made[rounded] = LuckStep.between(
                np.concatenate(worths).tolist(), np.concatenate(chances).tolist()
            )
        return self._made[rounded]


class _Count:
    """The classes of outcome of one kind of spin, whose frequencies are tested."""

    def __init__(self, stage: Stage) -> None:
        chances: dict[str, float] = defaultdict(float)
        for outcome, chance in stage.distribution.chances.items():
            chances[outcome.name] += float(chance)
        self._names = (*chances, f"{stage.name} has {_IMPOSSIBLE}")
        self._chances = [*chances.values(), 0.0]
        self._places = {name: place for place, name in enumerate(chances)}

    def knows(self, name: str) -> bool:
        return name in self._places

    def trial(self, names: Sequence[str]) -> Trial:
        seen = [self._places.get(name, len(self._places)) for name in names]
        return Trial(self._names, self._chances, len(seen), seen)


def _worth_of_free_spins(feature: FreeSpins) -> Reals:
    """Return the mean win to come, in bets, by the spins that the cap allows and those waiting."""
    awards = {award: chances.sum() for award, (_, chances) in wins_by_award(feature.free).items()}
    spins = np.zeros((feature.cap + 1, feature.cap + 1))
    for room in range(1, feature.cap + 1):
        after_one = np.arange(room)
        spins[room, 1 : room + 1] = 1 + sum(
            chance * spins[room - 1, np.minimum(after_one + award, room - 1)]
            for award, chance in awards.items()
        )
    return spins * float(feature.free.mean_win)
