"""The rules of keno: its balls, and what a ticket pays for each number of catches."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Annotated

from pydantic import Field

from engine.errors import InputError
from engine.games.chance import Draw
from engine.games.contract import Document
from engine.games.fixed_odds.rules import Choice, FixedOddsRules, Pays
from engine.games.pays import Pay, written
from engine.schema import StrictModel, quoted

MAX_BALLS = 100
MAX_PICKS = 40


class BallKeys(StrictModel):
    """The rules of keno, apart from its pays."""

    balls: int = Field(
        ge=2, le=MAX_BALLS, description="How many balls there are. They are numbered from 1."
    )
    drawn: int = Field(ge=1, le=MAX_BALLS - 1, description="How many balls each round draws.")


class KenoSections(StrictModel):
    """The tables of a keno game's file."""

    rules: BallKeys
    pays: dict[str, Annotated[list[Pay], Field(title="a list of pays, from 0 catches up")]] = Field(
        description="For each wager pick_N, the pays for 0 to N catches, stake included."
    )


def catch_name(catches: int) -> str:
    """The outcome of a ticket with so many catches."""
    return f"catch_{catches}"


@dataclass(frozen=True)
class KenoRules(FixedOddsRules):
    """A keno game's balls and wagers. A wager's pays are in order, from 0 catches up."""

    balls: int
    drawn: int

    @cached_property
    def draws(self) -> tuple[Draw, ...]:
        return (Draw("the balls", self.balls, copies=1, each_round=self.drawn, first=1),)

    def picks(self, wager: str) -> int:
        """How many numbers a ticket for this wager has."""
        return len(self.pays[wager]) - 1

    def sections(self) -> Document:
        return {
            "rules": {"balls": self.balls, "drawn": self.drawn},
            "pays": {wager: [*map(written, pays.values())] for wager, pays in self.pays.items()},
        }

    def read_choice(self, wager: str, on: str) -> Choice:
        words, picks = on.split(" "), self.picks(wager)
        numbers = {int(word) for word in words if re.fullmatch("[1-9][0-9]{0,2}", word)}
        if not len(words) == len(numbers) == picks or max(numbers) > self.balls:
            wanted = "one number" if picks == 1 else f"{picks} different numbers"
            raise InputError(
                f"A ticket for {wager} needs {wanted} from 1 to {self.balls}, not {quoted(on)}."
            )
        return Choice(" ".join(map(str, sorted(numbers))), frozenset(numbers))

    def usual_choice(self, wager: str) -> str:
        # From the first ball to the last, so that a simulation notices if either end is lost.
        picks = self.picks(wager)
        spread = (1 + at * (self.balls - 1) // max(1, picks - 1) for at in range(picks))
        return " ".join(map(str, spread))

    def describe(self) -> tuple[str, ...]:
        return (
            f"Each round draws {self.drawn} of {self.balls} balls, which are numbered from 1.",
            "A catch is a number on the ticket that is drawn. Pays include the stake.",
            *(
                f"For 0 to {self.picks(wager)} catches, {wager} pays "
                + f"{', '.join(map(str, pays.values()))}."
                for wager, pays in self.pays.items()
            ),
        )

    def warnings(self) -> tuple[str, ...]:
        found = []
        for wager, pays in self.pays.items():
            # Many games pay for very few catches too, so pays may fall until they first rise.
            possible, has_risen = [*pays.values()][: self.drawn + 1], False
            for catches, (before, pay) in enumerate(pairwise(possible), 1):
                has_risen |= pay > before
                if pay < before and has_risen:
                    found.append(
                        f"{wager} pays less for catching {catches} numbers than for catching "
                        f"{catches - 1}."
                    )
            if not has_risen and possible[0] > possible[-1]:
                found.append(
                    f"The pays of {wager} only fall as the catches rise, so they may be in reverse "
                    "order; list them from 0 catches up."
                )
        return tuple(found)


def make_rules(sections: KenoSections) -> KenoRules:
    """The rules that a file's tables give."""
    balls, drawn = sections.rules.balls, sections.rules.drawn
    if drawn >= balls:
        raise InputError(f"rules.drawn must be less than rules.balls, which is {balls}.")
    if not sections.pays:
        raise InputError("[pays] is empty; give it a wager, such as pick_2 = [0, 0, 15].")
    pays = {wager: _read_pays(wager, each, balls) for wager, each in sections.pays.items()}
    return KenoRules(pays, balls, drawn)


def _read_pays(wager: str, pays: list[Pay], balls: int) -> Pays:
    most = min(balls, MAX_PICKS)
    named = re.fullmatch("pick_([1-9][0-9]?)", wager)
    if not named or (picks := int(named[1])) > most:
        raise InputError(f"Unknown key {quoted(f'pays.{wager}')}; use pick_1 to pick_{most}.")
    if len(pays) != picks + 1:
        raise InputError(
            f"pays.{wager} must list {picks + 1} pays, for 0 to {picks} catches, not {len(pays)}."
        )
    return {catch_name(catches): Fraction(pay) for catches, pay in enumerate(pays)}
