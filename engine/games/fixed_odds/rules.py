"""The rules that every game of fixed odds has, and the bets that it takes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from pydantic import Field

from engine.errors import InputError
from engine.games.chance import Draw
from engine.games.contract import Document, Stake
from engine.schema import StrictModel, quoted, suggestion

MAX_STAKES = 200  # enough to cover a roulette layout, and few enough to fit in one record
MAX_UNIT = 10**12  # the largest bet that any table takes
LOSE = "lose"  # the outcome of a stake that makes nothing listed

Pays: TypeAlias = Mapping[str, Fraction]  # by outcome


class StakeKeys(StrictModel):
    """One stake of a bet."""

    wager: str = Field(title="the name of one of the game's wagers")
    on: str = Field(
        default="",
        max_length=200,
        title='text that says what the stake is on, such as "17 20" or "red"',
    )
    amount: int = Field(title="a whole number of minor units, such as cents")


class BetKeys(StrictModel):
    """A bet on one spin, draw or coup."""

    stakes: list[StakeKeys] = Field(
        min_length=1,
        max_length=MAX_STAKES,
        title=f"a list of 1 to {MAX_STAKES} stakes, each with a wager and an amount",
    )


class Choice(NamedTuple):
    """The numbers or area that a stake is placed on, in a wager where the player chooses them."""

    name: str = ""  # such as "17 20" or "red"
    numbers: frozenset[int] = frozenset()


class FixedOddsBet(Struct, frozen=True):
    """Stakes that are all settled by the same spin, draw or coup. It implements `Bet`."""

    stakes: tuple[Stake, ...]
    numbers: tuple[frozenset[int], ...]  # the pockets or balls that each stake is on

    @property
    def total(self) -> int:
        return sum([stake.amount for stake in self.stakes])

    def __iter__(self) -> Iterator[tuple[Stake, frozenset[int]]]:
        return zip(self.stakes, self.numbers, strict=True)


@dataclass(frozen=True)
class FixedOddsRules(ABC):
    """Wagers whose every outcome has a fixed pay. It implements `Rules`."""

    pays: Mapping[str, Pays]  # by wager. An outcome that is not listed pays 0

    semantics = 1
    max_hands = 1

    def __post_init__(self) -> None:
        for wager in self.wagers:
            if not self.top_pays[wager]:
                subject = f"The wager {wager}" if len(self.pays) > 1 else "The game"
                raise InputError(f"{subject} pays nothing; give one of its outcomes a pay.")

    @property
    @abstractmethod
    def draws(self) -> tuple[Draw, ...]: ...

    @abstractmethod
    def sections(self) -> Document: ...

    @abstractmethod
    def describe(self) -> tuple[str, ...]: ...

    @abstractmethod
    def warnings(self) -> tuple[str, ...]: ...

    def read_choice(self, wager: str, on: str) -> Choice:
        """What a stake's `on` means. Raises InputError if the wager offers no such choice."""
        if on:
            raise InputError(f"A stake on {wager} takes no numbers, so leave out {quoted(on)}.")
        return Choice()

    def usual_choice(self, wager: str) -> str:
        """The choice that is used if the player names a wager but no numbers for it."""
        return ""

    @cached_property
    def wagers(self) -> Mapping[str, int]:
        return {wager: _unit_of(wager, pays) for wager, pays in self.pays.items()}

    @cached_property
    def top_pays(self) -> Mapping[str, Fraction]:
        return {wager: max(pays.values(), default=Fraction(0)) for wager, pays in self.pays.items()}

    def read_bet(self, document: Document) -> FixedOddsBet:
        stakes: dict[str, Stake] = {}
        numbers = []
        for each in BetKeys.read(document, "bet").stakes:
            self._require_wager(each.wager)
            choice = self.read_choice(each.wager, each.on)
            place = f"{each.wager} {choice.name}".rstrip()
            # Otherwise two stakes together could pass the table's limit.
            if place in stakes:
                raise InputError(f"The bet has two stakes on {place}; combine them into one.")
            stakes[place] = Stake(place, each.wager, each.amount)
            numbers.append(choice.numbers)
        return FixedOddsBet(tuple(stakes.values()), tuple(numbers))

    def max_payout(self, bet: FixedOddsBet) -> int:
        """The sum of each stake's top pay. It is a bound, since not all may be able to win."""
        return int(sum(stake.amount * self.top_pays[stake.wager] for stake in bet.stakes))

    def level_bet(
        self, amount: int, hands: int, coins: int | None, wagers: Mapping[str, int]
    ) -> Document:
        """A stake on each of `wagers`. A name may end with a choice, as in "split:17,20"."""
        if hands != 1 or coins is not None:
            raise InputError(
                "This game has no hands or coin levels; leave out --hands and --coins."
            )
        stakes = []
        for name, staked in (wagers or {next(iter(self.pays)): amount}).items():
            wager, colon, chosen = name.partition(":")
            self._require_wager(wager)
            on = " ".join(chosen.replace(",", " ").split()) if colon else self.usual_choice(wager)
            stakes.append({"wager": wager, **({"on": on} if on else {}), "amount": staked})
        return {"stakes": stakes}

    def _require_wager(self, wager: str) -> None:
        if wager not in self.pays:
            hint = suggestion(wager, self.pays)
            raise InputError(f"This game has no wager {quoted(wager)}; {hint}")


def _unit_of(wager: str, pays: Pays) -> int:
    """The least bet on which no pay needs rounding."""
    unit = 1
    for denominator in {pay.denominator for pay in pays.values()}:
        if (unit := lcm(unit, denominator)) > MAX_UNIT:
            raise InputError(
                f"The pays of the wager {wager} are fractions with so many different denominators "
                f"that every bet up to {MAX_UNIT:,} would need its payout rounded; write them with "
                "one denominator, such as 100."
            )
    return unit
