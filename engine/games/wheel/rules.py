"""The prizes of a wheel, with the weight and the pay of each."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Annotated

from pydantic import Field

from engine.errors import InputError
from engine.games.chance import Draw
from engine.games.contract import MAIN_WAGER, Document
from engine.games.fixed_odds.rules import FixedOddsRules
from engine.games.pays import Pay, as_multiple, written
from engine.schema import StrictModel

MAX_PRIZES = 250_000
MAX_WEIGHT = 10**30 - 1  # room for the sum of many 64-bit weights
_AS_TEXT_FROM = 2**53  # a rules document holds no larger integer

_Weight = Annotated[
    Annotated[int, Field(ge=1, le=MAX_WEIGHT)]
    | Annotated[str, Field(pattern=r"^[1-9][0-9]{0,29}$")],
    Field(title="a weight: a whole number above 0, of at most 30 digits"),
]


class Prizes(StrictModel):
    """The prizes, as two lists of one length."""

    weights: list[_Weight] = Field(
        min_length=1,
        max_length=MAX_PRIZES,
        title=f"a list of 1 to {MAX_PRIZES:,} weights",
        description=(
            "A prize's chance is its share of the total weight. Write a weight of 2^63 or more in "
            "quotation marks."
        ),
    )
    pays: list[Pay] = Field(
        min_length=1,
        max_length=MAX_PRIZES,
        title=f"a list of 1 to {MAX_PRIZES:,} pays",
        description="What each prize pays for a bet of 1, stake included.",
    )


class WheelSections(StrictModel):
    """The tables of a wheel's file."""

    prizes: Prizes


def prize_name(index: int) -> str:
    """The outcome of the prize at this index. Prizes are numbered from 1."""
    return f"prize_{index + 1}"


@dataclass(frozen=True)
class WheelRules(FixedOddsRules):
    """A wheel's prizes. `pays` holds them in the order of `weights`."""

    weights: tuple[int, ...]

    @cached_property
    def running_totals(self) -> tuple[int, ...]:
        return tuple(accumulate(self.weights))

    @cached_property
    def draws(self) -> tuple[Draw, ...]:
        return (Draw("the wheel", self.running_totals[-1], each_round=1),)

    def sections(self) -> Document:
        weights = [weight if weight < _AS_TEXT_FROM else str(weight) for weight in self.weights]
        pays = list(map(written, self.pays[MAIN_WAGER].values()))
        return {"prizes": {"weights": weights, "pays": pays}}

    def describe(self) -> tuple[str, ...]:
        top_pay = as_multiple(self.top_pays[MAIN_WAGER])
        prizes = "1 prize" if len(self.weights) == 1 else f"{len(self.weights):,} prizes"
        return (
            f"{prizes}, with a total weight of {self.running_totals[-1]:,}.",
            "Each round draws one prize. Its chance is its share of the total weight.",
            f"The top prize pays {top_pay} times the bet, stake included.",
        )

    def warnings(self) -> tuple[str, ...]:
        if self.top_pays[MAIN_WAGER] > 1:
            return ()
        return ("No prize pays more than the stake, so the player can never win.",)


def make_rules(sections: WheelSections) -> WheelRules:
    """The rules that a file's tables give."""
    weights, pays = sections.prizes.weights, sections.prizes.pays
    if len(weights) != len(pays):
        raise InputError(
            f"Each prize needs one weight and one pay, but prizes.weights lists {len(weights):,} "
            f"and prizes.pays lists {len(pays):,}."
        )
    prizes = {prize_name(index): Fraction(pay) for index, pay in enumerate(pays)}
    return WheelRules({MAIN_WAGER: prizes}, tuple(map(int, weights)))
