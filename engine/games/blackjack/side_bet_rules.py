"""The side bets that a blackjack table may offer: their lines, and what each line pays."""

from fractions import Fraction
from itertools import pairwise
from typing import Any

from msgspec import Struct
from pydantic import Field

from engine.errors import InputError
from engine.games.pays import Pay, as_odds, unit_for, written
from engine.schema import StrictModel

PERFECT_PAIRS = "perfect_pairs"
TWENTY_ONE_PLUS_THREE = "twenty_one_plus_three"
LUCKY_LADIES = "lucky_ladies"
NO_LINE = "lose"  # the outcome of a side bet that makes no listed line

TITLES = {
    PERFECT_PAIRS: "Perfect Pairs",
    TWENTY_ONE_PLUS_THREE: "21+3",
    LUCKY_LADIES: "Lucky Ladies",
}
_CARDS = {
    PERFECT_PAIRS: "a seat's first two cards",
    TWENTY_ONE_PLUS_THREE: "a seat's first two cards with the dealer's up card",
    LUCKY_LADIES: "a seat's first two cards",
}


def _optional(meaning: str) -> Any:
    """A field for a pay that may be left out. Its default is never read."""
    return Field(default_factory=int, description=meaning)


# A hand is paid by the first listed line that it makes, in the order of these fields.


class PerfectPairs(StrictModel):
    """The pays of Perfect Pairs, a bet on a seat's first two cards."""

    perfect_pair: Pay = _optional("A pair of one suit.")
    coloured_pair: Pay = _optional("A pair of one colour.")
    mixed_pair: Pay = _optional("Any pair that is not paid as one of the above.")


class TwentyOnePlusThree(StrictModel):
    """The pays of 21+3, a bet on a seat's first two cards with the dealer's up card."""

    suited_trips: Pay = _optional("Three cards of one rank and suit.")
    straight_flush: Pay = _optional("A straight of one suit.")
    three_of_a_kind: Pay = _optional("Three cards of one rank.")
    straight: Pay = _optional("Three ranks in a row. An ace is high or low.")
    flush: Pay = _optional("Three cards of one suit.")


class LuckyLadies(StrictModel):
    """The pays of Lucky Ladies, a bet that a seat's first two cards make 20."""

    queen_of_hearts_pair_dealer_blackjack: Pay = _optional(
        "Two queens of hearts, when the dealer has a blackjack."
    )
    queen_of_hearts_pair: Pay = _optional("Two queens of hearts.")
    matched_20: Pay = _optional("A 20 of one rank and suit.")
    suited_20: Pay = _optional("A 20 of one suit. An ace and a nine make 20.")
    unsuited_20: Pay = _optional("Any 20 that is not paid as one of the above.")


class SideBet(Struct, frozen=True):
    """A side bet that a table offers."""

    name: str
    pays: tuple[tuple[str, Fraction], ...]  # each listed line with its pay, in order of precedence

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def unit(self) -> int:
        """Every amount bet is a multiple of this, so that no payout needs rounding."""
        return unit_for(pay for _line, pay in self.pays)

    @property
    def top_pay(self) -> Fraction:
        return max(pay for _line, pay in self.pays)

    def table(self) -> dict[str, int | str]:
        """The bet's table in a rules document."""
        return {line: written(pay) for line, pay in self.pays}

    def describe(self) -> str:
        pays = ", ".join(f"{line.replace('_', ' ')} ({as_odds(pay)})" for line, pay in self.pays)
        return (
            f"{self.title} is a side bet on {_CARDS[self.name]}. It pays only for the first of "
            f"these hands that the cards make: {pays}."
        )

    def warnings(self) -> list[str]:
        return [
            f"In {self.title}, {lower} pays more than {higher}, which outranks it."
            for (higher, pay), (lower, lower_pay) in pairwise(self.pays)
            if lower_pay > pay
        ]


class SideBetTables(StrictModel):
    """The side bets on offer, each with its pays."""

    perfect_pairs: PerfectPairs = Field(default_factory=PerfectPairs)
    twenty_one_plus_three: TwentyOnePlusThree = Field(default_factory=TwentyOnePlusThree)
    lucky_ladies: LuckyLadies = Field(default_factory=LuckyLadies)

    def offered(self) -> tuple[SideBet, ...]:
        """The side bets that have a table. Raises InputError for one that can never be paid."""
        tables = self.model_dump(exclude_unset=True)
        for name, pays in tables.items():
            if not any(map(Fraction, pays.values())):
                lines = ", ".join(type(getattr(self, name)).model_fields)
                raise InputError(
                    f"[side_bets.{name}] pays nothing; remove it, or give a pay to one of: {lines}."
                )
        return tuple(
            SideBet(name, tuple((line, Fraction(pay)) for line, pay in pays.items()))
            for name, pays in tables.items()
        )
