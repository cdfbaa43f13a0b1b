"""The exact figures of a slot's round: a paid spin, with all the free spins that come of it."""

from fractions import Fraction
from functools import cached_property

from audit.rtp.slot.free_spins import AwardingSpin, FreeSpins
from audit.rtp.slot.spin import Spin
from engine.errors import InputError
from engine.games.slot.rules import SlotRules

_MOST_DIGITS_OF_A_UNIT = 30


class SlotAnalysis:
    """A slot's figures, in bets. Those that may be None need every win to be counted."""

    def __init__(self, rules: SlotRules) -> None:
        if rules.bet_unit >= 10**_MOST_DIGITS_OF_A_UNIT:
            raise InputError(
                "The fractions in [pays] have a least common denominator of more than "
                f"{_MOST_DIGITS_OF_A_UNIT} digits. Use fewer different denominators."
            )
        self.rules, self.base = rules, Spin(rules, rules.base)
        self.free = self.base if rules.free == rules.base else Spin(rules, rules.free)
        feature, no_awards = rules.free_spins, [0] * (len(rules.base) + 1)
        self.paid = AwardingSpin(self.base, 1, [0, *feature.award] if feature else no_awards)
        self.free_spins: FreeSpins | None = None  # also if nothing can trigger them
        if feature and self.paid.chance_of_award:
            awards = self.paid.awards if feature.retrigger else no_awards
            free = AwardingSpin(self.free, feature.multiplier, awards)
            self.free_spins = FreeSpins(self.paid, free, feature.cap)

    @property
    def rtp(self) -> Fraction:
        return self.base.rtp + self.rtp_of_free_spins

    @property
    def rtp_of_free_spins(self) -> Fraction:
        return self.free_spins.rtp if self.free_spins else Fraction(0)

    @cached_property
    def variance(self) -> Fraction | None:
        if self.base.results is None:
            return None
        if not self.free_spins:
            return self.paid.own_square(Fraction(0)) - self.rtp**2
        if self.free.results is None:
            return None
        return self.free_spins.mean_square_of_round() - self.rtp**2

    @property
    def hit_frequency(self) -> Fraction | None:
        """The chance that the paid spin itself pays something."""
        wins = self.base.wins
        return None if wins is None else 1 - self.base.chance(wins.get(0, 0))

    @property
    def largest_base_win(self) -> tuple[Fraction, Fraction] | None:
        """The most that a paid spin itself wins, in credits, and its chance."""
        if (wins := self.base.wins) is None:
            return None
        return self.in_credits(max(wins)), self.base.chance(wins[max(wins)])

    @property
    def left_out(self) -> dict[str, str]:
        """The figures that are past the limit of work, in words, by their keys in JSON."""
        left_out = {"variance": "the variance"} if self.variance is None else {}
        if self.base.results is None:
            left_out |= {
                "hit_frequency": "the hit frequency",
                "base_wins": "the distribution of wins",
                "largest_base_win": "the largest base win",
            }
        return left_out

    def in_credits(self, units: int) -> Fraction:
        return Fraction(units, self.rules.bet_unit)
