"""A slot's spins and rounds as outcomes, against which the engine's settlements are tested."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from audit.rtp.contract import Distribution, Outcome, Play, Stage
from audit.rtp.pay_bands import MOST_LISTED, band_of
from audit.rtp.slot.analysis import SlotAnalysis
from audit.rtp.slot.free_spins import AwardingSpin
from engine.games.events import Settled

_AWARD = re.compile(r"(\d+) free spins?$")  # how the engine's outcome of a spin ends
_WITH_FREE_SPINS = Outcome("a round with free spins", None)
_WITHOUT_FREE_SPINS = Outcome("a round without free spins", None)


class SpinOutcomes:
    """A spin's outcome is its win together with the free spins that it awards."""

    def __init__(self, analysis: SlotAnalysis) -> None:
        self._analysis, feature = analysis, analysis.free_spins
        self._paid = _Kind("paid spin", analysis.paid, stake=1)
        self._free = _Kind("free spin", feature.free, stake=0) if feature else None

    @cached_property
    def stages(self) -> list[Stage]:
        stages = [self._paid.stage(Fraction(1))]
        if self._free and (feature := self._analysis.free_spins):
            stages.append(self._free.stage(feature.a_round))
        return stages

    def plays_of(self, results: Sequence[Settled], bet: int) -> list[Play]:
        """Return each spin of a round, and a further outcome if their number is wrong."""
        first, *free = results
        plays = [Play(0, self._paid.outcome_of(first, bet))]
        feature = self._analysis.free_spins
        if self._free:
            # How many spins come of retriggers depends on the free spins themselves.
            plays += [
                Play(1, self._free.outcome_of(each, bet), is_sampled=number < award_of(first))
                for number, each in enumerate(free)
            ]
        due = min(sum(map(award_of, results)), feature.cap if feature else 0)
        if len(free) != due:
            name = f"a round with {len(free)} free spins where {due} were due"
            plays.append(Play(0, Outcome(name, None), is_sampled=False))
        return plays

    @cached_property
    def of_rounds(self) -> Distribution:
        """The outcomes of whole rounds. Those with free spins are one, which has no one win."""
        paid = self._analysis.paid
        chances = {_WITH_FREE_SPINS: paid.chance_of_award} if paid.chance_of_award else {}
        if paid.spin.results is None:
            chances[_WITHOUT_FREE_SPINS] = 1 - paid.chance_of_award
            return Distribution(
                chances, why_inexact="Because the game has too many different wins to count,"
            )
        chances |= {
            self._paid.outcome(paid.in_bets(win), 0): paid.spin.chance(spins)
            for (win, award), spins in self._paid.counts.items()
            if not award
        }
        return Distribution(chances, why_inexact="Because the game has free spins,")

    def of_round(self, results: Sequence[Settled], bet: int) -> Outcome:
        if len(results) > 1:
            return _WITH_FREE_SPINS
        if self._analysis.base.results is None:
            return _WITHOUT_FREE_SPINS
        return self._paid.outcome_of(results[0], bet)


class _Kind:
    """The outcomes of the paid spin, or of a free one."""

    def __init__(self, name: str, spin: AwardingSpin, stake: int) -> None:
        self._name, self._awarding, self._spin, self._stake = name, spin, spin.spin, stake

    @cached_property
    def counts(self) -> dict[tuple[int, int], int]:
        """How many spins give each win and award."""
        counts: Counter[tuple[int, int]] = Counter()
        for (win, scatters), spins in (self._spin.results or {}).items():
            counts[win, self._awarding.awards[scatters]] += spins
        return dict(sorted(counts.items(), key=lambda each: each[0][::-1]))

    def stage(self, a_round: Fraction) -> Stage:
        if self._spin.results is None:
            return self._stage_of_awards(a_round)
        chances = {
            self.outcome(self._awarding.in_bets(win), award): self._spin.chance(spins)
            for (win, award), spins in self.counts.items()
        }
        return Stage(Distribution(chances), self._name, a_round)

    def outcome(self, win: Fraction, award: int) -> Outcome:
        """Return the outcome of a win, in bets. Outcomes with one name are counted together."""
        if award:
            name = _awards(award)
        elif len(self.counts) > MOST_LISTED:
            name = band_of(win)
        else:
            name = f"pays {float(win):,.10g}"
        return Outcome(f"{self._name} {name}", win - self._stake)

    def outcome_of(self, result: Settled, bet: int) -> Outcome:
        win, award = Fraction(result.paid, bet), award_of(result)
        if result.staked != self._stake * bet:
            return Outcome(f"{self._name} with a wrong stake", win - Fraction(result.staked, bet))
        units = win / self._awarding.in_bets(1)
        may_be_possible = units.denominator == 1 and 0 <= units <= self._spin.most_win
        if self._spin.results is None and may_be_possible:
            return self._award_outcome(award)
        return self.outcome(win, award)

    def _stage_of_awards(self, a_round: Fraction) -> Stage:
        awards = self._awarding.chances_of_awards
        chances = {self._award_outcome(award): chance for award, chance in awards.items()}
        untested = f"the size of each {self._name}'s win"
        return Stage(Distribution(chances), self._name, a_round, untested)

    def _award_outcome(self, award: int) -> Outcome:
        return Outcome(f"{self._name} {_awards(award)}", None)


def award_of(result: Settled) -> int:
    """Return the free spins that the engine says a spin awarded."""
    return int(found[1]) if (found := _AWARD.search(result.outcome)) else 0


def _awards(spins: int) -> str:
    return f"awards {spins or 'no'} free spin{'s' * (spins != 1)}"
