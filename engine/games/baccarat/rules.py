"""The rules of a baccarat table: its shoe, and the outcomes and pays of each bet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Annotated, Literal

from pydantic import Field

from engine.errors import InputError
from engine.games.baccarat.outcomes import NO_PAIR, PAIR, Ending, Hand, endings_named
from engine.games.chance import Draw, card_draw
from engine.games.contract import Document
from engine.games.fixed_odds.rules import FixedOddsRules
from engine.games.pays import Pay, as_odds, written
from engine.schema import StrictModel, quoted

MAX_BETS = 64
MAX_OUTCOMES = 64  # of one bet


class ShoeKeys(StrictModel):
    """The rules of baccarat, apart from its bets."""

    decks: Annotated[int, Field(ge=1, le=8)] | Literal["infinite"] = Field(
        title='a whole number from 1 to 8, or "infinite"',
        description="The number of decks in the shoe, which is shuffled before every round (coup).",
    )


class BaccaratSections(StrictModel):
    """The tables of a baccarat game's file."""

    rules: ShoeKeys
    bets: dict[str, dict[str, Pay]] = Field(
        description="For each bet, by its name, the pay of each outcome, stake included."
    )


@dataclass(frozen=True)
class BaccaratRules(FixedOddsRules):
    """A baccarat table's shoe and bets."""

    decks: int | Literal["infinite"]

    @cached_property
    def draws(self) -> tuple[Draw, ...]:
        return (card_draw(None if self.decks == "infinite" else self.decks),)

    def endings_of(self, outcome: str) -> frozenset[Ending]:
        """Every ending that makes this outcome, and can come from this shoe."""
        return endings_named(outcome, has_perfect_pairs=self.decks != 1)

    @cached_property
    def outcomes(self) -> Mapping[str, Mapping[Ending, str]]:
        """For each wager, the outcome of each ending that it lists."""
        return {
            wager: {ending: outcome for outcome in pays for ending in self.endings_of(outcome)}
            for wager, pays in self.pays.items()
        }

    def sections(self) -> Document:
        bets = {
            wager: {outcome: written(pay) for outcome, pay in pays.items()}
            for wager, pays in self.pays.items()
        }
        return {"rules": {"decks": self.decks}, "bets": bets}

    def describe(self) -> tuple[str, ...]:
        shoe = self.draws[0]
        return (
            f"{shoe.name.capitalize()}{', shuffled for every coup' if shoe.copies else ''}.",
            "The player and the banker take third cards by the standard rules of punto banco.",
            *(
                f"The bet {wager} pays "
                + ", ".join(
                    f"{as_odds(pay)} for {it.replace('_', ' ')}" for it, pay in pays.items()
                )
                + "."
                for wager, pays in self.pays.items()
            ),
        )

    def warnings(self) -> tuple[str, ...]:
        found, sides = [], [self.endings_of("player_win"), self.endings_of("banker_win")]
        for wager, outcomes in self.outcomes.items():
            if self.top_pays[wager] <= 1:
                found.append(
                    f"The bet {wager} never wins more than its stake. Pays include the stake, so "
                    "write 2 for odds of 1:1."
                )
            if frozenset(outcomes) in sides:
                found.append(f"The bet {wager} loses on a tie; to return the stake, add tie = 1.")
        return tuple(found)


def make_rules(sections: BaccaratSections) -> BaccaratRules:
    """The rules that a file's tables give. Outcomes of one bet must exclude each other."""
    if not 1 <= len(sections.bets) <= MAX_BETS:
        raise InputError(f"[bets] must hold 1 to {MAX_BETS} bets, not {len(sections.bets)}.")
    for wager, outcomes in sections.bets.items():
        if not re.fullmatch("[A-Za-z0-9][A-Za-z0-9_-]{0,39}", wager):
            raise InputError(
                f"{quoted(wager)} cannot be the name of a bet; use up to 40 letters, digits and "
                "underscores."
            )
        if len(outcomes) > MAX_OUTCOMES:
            raise InputError(f"[bets.{wager}] may list at most {MAX_OUTCOMES} outcomes.")
    pays = {
        wager: {outcome: Fraction(pay) for outcome, pay in outcomes.items()}
        for wager, outcomes in sections.bets.items()
    }
    rules = BaccaratRules(pays, sections.rules.decks)
    for wager in pays:
        try:
            _refuse_overlap({outcome: rules.endings_of(outcome) for outcome in pays[wager]})
        except InputError as error:
            raise InputError(f"In [bets.{wager}]: {error}") from None
    return rules


def _refuse_overlap(endings: Mapping[str, frozenset[Ending]]) -> None:
    for one, other in combinations(endings, 2):
        if shared := endings[one] & endings[other]:
            player, banker = min(shared, key=lambda it: (it.player.pair + it.banker.pair, it))
            raise InputError(
                f"{one} and {other} overlap: both happen when the player has {_in_words(player)} "
                f"and the banker has {_in_words(banker)}. List a bet's outcomes so that at most "
                "one of them can happen in a round."
            )


def _in_words(hand: Hand) -> str:
    pair = {NO_PAIR: "", PAIR: " with a pair"}.get(hand.pair, " with a perfect pair")
    return f"{hand.total} in {hand.cards} cards{pair}"
