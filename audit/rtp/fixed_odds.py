"""The analysis that games of fixed odds share: a table of counted outcomes for each wager."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Generic, TypeVar

from audit.render.model import Section
from audit.rtp.appraisal import Appraisal, LuckStep, Played, Trial
from audit.rtp.contract import GameMath, TopAward
from audit.rtp.pay_table import PayLine, PayTable, listed_returns
from audit.rtp.pay_table_workings import pay_table_sheet
from audit.rtp.workings import Workings
from engine.errors import InputError
from engine.games.fixed_odds.rules import FixedOddsBet, FixedOddsRules

FamilyRules = TypeVar("FamilyRules", bound=FixedOddsRules)

_BETS_REMEMBERED = 2_000


class FixedOddsMath(GameMath, Generic[FamilyRules]):
    """The analysis of a game of fixed odds. A family says only how its outcomes are counted."""

    wagers: Sequence[PayTable]
    one_play = "round"
    appraisal_method = (
        "The band of results that luck can explain comes from the exact distribution of each "
        "round's whole bet, so it allows for stakes that win or lose together."
    )

    def __init__(self, rules: FamilyRules, coins: int | None, strategy: None) -> None:
        if coins is not None:
            raise InputError("This game has no coin levels; leave out --coins.")
        self.rules = rules
        self.wagers = [self._pay_table(wager) for wager in rules.pays]
        self._luck_of = lru_cache(_BETS_REMEMBERED)(self._count_luck)

    @abstractmethod
    def combinations(self, wager: str) -> Mapping[str, int]:
        """How many equally likely combinations give each of a wager's outcomes, losses included."""

    def outcomes_together(self, bet: FixedOddsBet) -> Iterable[tuple[Sequence[str], int]]:
        """Each way for a round to end: the outcome of every stake, and its combinations.

        This default suits a bet of one stake.
        """
        (stake,) = bet.stakes
        return [([outcome], count) for outcome, count in self.combinations(stake.wager).items()]

    def luck_steps(self, played: Played) -> list[LuckStep]:
        """Return the steps of a round's luck, in minor units."""
        return [self._luck_of(played.bet)]

    def fixed_returns(self) -> frozenset[Fraction] | None:
        return listed_returns(self.wagers[0])

    def top_awards(self) -> list[TopAward]:
        return [table.top_award() for table in self.wagers]

    def warnings(self) -> list[str]:
        return [
            f"On {table.name}, {line.outcome} has a pay but can never happen."
            for table in self.wagers
            for line in table.lines
            if line.pay and not line.combinations
        ]

    def appraiser(self) -> "FixedOddsAppraiser[FamilyRules]":
        return FixedOddsAppraiser(self)

    def sections(self) -> list[Section]:
        return [table.section(f"The wager {table.name}") for table in self.wagers]

    def workings(self) -> Workings:
        sheets, cells = [], {}
        for table in self.wagers:
            sheet, cells[table.name] = pay_table_sheet(table, table.name, f"The wager {table.name}")
            sheets.append(sheet)
        return Workings(sheets, cells)

    def json(self) -> dict[str, object]:
        return {}

    def _pay_table(self, wager: str) -> PayTable:
        pays, nothing = self.rules.pays[wager], Fraction(0)
        lines = [
            PayLine(outcome, pays.get(outcome, nothing), count)
            for outcome, count in self.combinations(wager).items()
        ]
        return PayTable(wager, self.basis_of(wager), lines)

    def basis_of(self, wager: str) -> str:
        """Return the words for what a wager's RTP is a share of."""
        return f"of a bet on {wager}"

    def _count_luck(self, bet: FixedOddsBet) -> LuckStep:
        pays, by_total = self.rules.pays, Counter[Fraction | int]()
        for outcomes, count in self.outcomes_together(bet):
            pairs = zip(bet.stakes, outcomes, strict=True)
            by_total[sum([it.amount * pays[it.wager].get(end, 0) for it, end in pairs])] += count
        everything = by_total.total()
        chances = [count / everything for count in by_total.values()]
        return LuckStep.between([*map(float, by_total)], chances)


class FixedOddsAppraiser(Generic[FamilyRules]):
    """The `Appraiser` of a game of fixed odds. With no decisions, there are no mistakes."""

    def __init__(self, math: FixedOddsMath[FamilyRules]) -> None:
        self._math, self.method = math, math.appraisal_method
        self._tables = {table.name: table for table in math.wagers}
        self._trials = cache(self._trials_of)

    def appraise(self, rounds: Sequence[Played]) -> list[Appraisal]:
        return list(map(self._appraise_one, rounds))

    def _appraise_one(self, played: Played) -> Appraisal:
        bet: FixedOddsBet = played.bet
        mean_pay = sum([it.amount * self._tables[it.wager].rtp for it in bet.stakes], Fraction(0))
        appraisal = Appraisal(1, mean_pay - bet.total, worst_luck=float(mean_pay))
        appraisal.steps = [(step, 1) for step in self._math.luck_steps(played)]
        # Two stakes on one wager depend on each other, so only the last one's outcome is counted.
        outcomes = {
            stake.wager: result.outcome
            for stake, (result,) in zip(bet.stakes, played.final.settlements, strict=True)
        }
        appraisal.trials = [self._trials(wager)[outcome] for wager, outcome in outcomes.items()]
        return appraisal

    def _trials_of(self, wager: str) -> dict[str, Trial]:
        """The trial that each of a wager's outcomes makes."""
        table = self._tables[wager]
        on = f" on {wager}" if len(self._tables) > 1 else ""
        names = tuple(group.name + on for group in table.groups)
        chances = [group.combinations / table.total for group in table.groups]
        return {
            line.outcome: Trial(names, chances, 1, [place])
            for place, group in enumerate(table.groups)
            for line in group.lines
        }
