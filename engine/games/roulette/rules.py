"""The rules of a roulette table: its zeros, its wagers and their pays."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from pydantic import Field

from engine.errors import InputError
from engine.games.chance import Draw
from engine.games.contract import Document
from engine.games.fixed_odds.rules import Choice, FixedOddsRules
from engine.games.pays import Pay, as_odds, written
from engine.games.roulette.layout import WAGERS, placements
from engine.schema import StrictModel, quoted, refuse_unknown_keys

WIN, HALF_BACK = "win", "half_back"
EVEN_MONEY = "even_money"
_MOST_OFFERED = 6  # placements, in a message


class RouletteKeys(StrictModel):
    """The rules of roulette, apart from its pays."""

    zeros: int = Field(
        ge=1,
        le=2,
        title="1 or 2",
        description="The number of zeros on the wheel: 1 for 0 alone, or 2 for 0 and 00.",
    )
    la_partage: bool = Field(
        default=False,
        description="Whether half of an even-money bet is returned when the ball lands on a zero.",
    )


def _offer_wagers(schema: dict[str, Any]) -> None:
    schema["properties"] = dict.fromkeys(WAGERS, schema["additionalProperties"])


class RouletteSections(StrictModel):
    """The tables of a roulette game's file."""

    rules: RouletteKeys
    pays: dict[str, Pay] = Field(
        description="The pay of each wager that the table offers, stake included.",
        json_schema_extra=_offer_wagers,
    )


@dataclass(frozen=True)
class RouletteRules(FixedOddsRules):
    """A roulette table's wheel and wagers."""

    zeros: int
    la_partage: bool

    @cached_property
    def draws(self) -> tuple[Draw, ...]:
        return (Draw("the wheel", 36 + self.zeros, each_round=1),)

    def sections(self) -> Document:
        return {
            "rules": {"zeros": self.zeros, "la_partage": self.la_partage},
            "pays": {wager: written(pays[WIN]) for wager, pays in self.pays.items()},
        }

    def read_choice(self, wager: str, on: str) -> Choice:
        offered, words = placements(wager, self.zeros), sorted(on.split(" "))
        for choice in offered:
            if sorted(choice.name.split(" ")) == words:
                return choice
        nearest = sorted(offered, key=lambda each: -len({*each.name.split()} & {*words}))
        names = ", ".join(quoted(each.name) for each in nearest[:_MOST_OFFERED])
        fault = (
            f"This roulette table has no {wager} on {quoted(on)}"
            if on
            else f"Say which numbers or area the stake on {wager} covers"
        )
        such_as = "some of the choices are" if len(offered) > _MOST_OFFERED else "the choices are"
        raise InputError(f"{fault}; {such_as} {names}.")

    def usual_choice(self, wager: str) -> str:
        return placements(wager, self.zeros)[0].name

    def describe(self) -> tuple[str, ...]:
        zeros = "0" if self.zeros == 1 else "0, 00"
        pays = (f"{name.replace('_', ' ')} {as_odds(it[WIN])}" for name, it in self.pays.items())
        return (
            f"The wheel has {36 + self.zeros} pockets: {zeros} and 1 to 36.",
            f"The wagers pay: {', '.join(pays)}.",
            "When the ball lands on a zero, half of each even-money bet is returned (la partage)."
            if self.la_partage
            else "When the ball lands on a zero, every bet that does not cover that zero loses.",
        )

    def warnings(self) -> tuple[str, ...]:
        found = [
            f"pays.{wager} is {pays[WIN]}, where {usual} is usual. Check that it includes the "
            "stake, as every pay must."
            for wager, pays in self.pays.items()
            if pays[WIN] != (usual := 36 // len(placements(wager, self.zeros)[0].numbers))
        ]
        if self.la_partage and EVEN_MONEY not in self.pays:
            found.append("la_partage changes nothing, since the game has no even_money wager.")
        return tuple(found)


def make_rules(sections: RouletteSections) -> RouletteRules:
    """The rules that a file's tables give."""
    keys = sections.rules
    refuse_unknown_keys(sections.pays, WAGERS)
    if not sections.pays:
        raise InputError(f"[pays] is empty; give a pay to some of: {', '.join(WAGERS)}.")
    if "five_numbers" in sections.pays and keys.zeros == 1:
        raise InputError(
            "five_numbers is the bet on 0, 00, 1, 2 and 3, so it needs zeros = 2; "
            "with one zero, remove pays.five_numbers."
        )
    pays = {wager: {WIN: Fraction(pay)} for wager, pay in sections.pays.items()}
    if keys.la_partage and EVEN_MONEY in pays:
        pays[EVEN_MONEY][HALF_BACK] = Fraction(1, 2)
    return RouletteRules(pays, keys.zeros, keys.la_partage)
