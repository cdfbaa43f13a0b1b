"""The best hold for every deal, and the exact outcomes of playing so.

Of holds with equal value the one with most cards is taken, and then the one with least variance.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np

from audit.rtp.video_poker.deals import HELD, HOLDS, DealShape, Integers, SuitPattern, flush_suits
from audit.rtp.video_poker.draws import DrawTables, exclude_discards
from engine.games.video_poker.rules import HAND_SIZE, PokerRules

# A hold's merit is one integer: its value, then its number of cards, then the hold itself.
# The limit on pays keeps it under 10^9 * 10^7 * 2^8, which is less than 2^63.
_HOLD_BITS = HAND_SIZE
_SIZE_BITS = 3


@dataclass(frozen=True)
class BestHolds:
    """The best hold and its value, for one pattern of suits and each choice of ranks."""

    shape: DealShape
    pattern: SuitPattern
    holds: Integers
    values: Integers  # coins paid over all of a deal's combinations


@dataclass(frozen=True)
class PokerAnalysis:
    """The exact outcomes at one coin level of best play, or of the holds that were given."""

    coins: int
    pays: tuple[int, ...]  # by line, ending with the line that pays nothing
    combinations: tuple[int, ...]  # by line
    value_of_a_bet: int  # in the units of `BestHolds.values`
    best: tuple[BestHolds, ...]

    @property
    def total(self) -> int:
        """The number of combinations of deal and draw, over all lines."""
        return sum(self.combinations)

    @property
    def rtp(self) -> Fraction:
        return self._moment(1)

    @property
    def variance(self) -> Fraction:
        """The variance of one hand's return, in units of its bet."""
        return self._moment(2) - self.rtp**2

    @cached_property
    def deals_by_value(self) -> Counter[int]:
        """How many deals have each value under their best hold."""
        deals: Counter[int] = Counter()
        for each in self.best:
            values, counts = np.unique(each.values, return_counts=True)
            for value, count in zip(values.tolist(), counts.tolist(), strict=True):
                deals[value] += count * each.pattern.deals
        return deals

    @cached_property
    def deal_variance(self) -> Fraction:
        """The part of the variance that is settled by the deal, and so shared by all hands."""
        deals = self.deals_by_value
        squares = sum(count * value**2 for value, count in deals.items())
        return Fraction(squares, deals.total() * self.value_of_a_bet**2) - self.rtp**2

    def variance_of_total(self, hands: int) -> Fraction:
        """Return the variance of several hands on one deal, in units of one hand's bet."""
        return hands**2 * self.deal_variance + hands * (self.variance - self.deal_variance)

    def _moment(self, power: int) -> Fraction:
        lines = zip(self.pays, self.combinations, strict=True)
        paid = sum(pay**power * count for pay, count in lines)
        return Fraction(paid, self.total * self.coins**power)


Analyser: TypeAlias = Callable[[PokerRules, int, DrawTables], PokerAnalysis]


def analyse(rules: PokerRules, coins: int, tables: DrawTables | None = None) -> PokerAnalysis:
    """Find the best hold of every deal at this coin level, and count the outcomes."""
    pays = (*rules.pays_at(coins), 0)
    tables = tables or DrawTables(rules)
    chooser = _Chooser(rules, pays, tables)
    best: list[BestHolds] = []
    combinations = np.zeros(tables.lines, dtype=np.int64)
    for shape, subsets in zip(tables.shapes, tables.subsets, strict=True):
        chosen = chooser.best_holds(shape, subsets)
        combinations += _combinations(tables, subsets, chosen)
        best += chosen
    value_of_a_bet = tables.combinations_per_deal * coins
    return PokerAnalysis(coins, pays, tuple(combinations.tolist()), value_of_a_bet, tuple(best))


def analyse_holds(
    rules: PokerRules, coins: int, tables: DrawTables, holds: Iterable[Integers]
) -> PokerAnalysis:
    """Count the outcomes of given holds: an array of them for each shape and pattern in turn."""
    pays, given = (*rules.pays_at(coins), 0), iter(holds)
    mixed_pay, flush_pay = tables.mixed @ pays, tables.flush_change @ pays
    weights = tables.combinations_per_deal // tables.draws
    played: list[BestHolds] = []
    combinations = np.zeros(tables.lines, dtype=np.int64)
    for shape, subsets in zip(tables.shapes, tables.subsets, strict=True):
        chosen = []
        for pattern in shape.patterns:
            suits, held = flush_suits(pattern.suits)[:, None], next(given)
            totals = exclude_discards(mixed_pay[subsets] + suits * flush_pay[subsets])
            values = totals[held, np.arange(len(held))] * weights[held]
            chosen.append(BestHolds(shape, pattern, held, values))
        combinations += _combinations(tables, subsets, chosen)
        played += chosen
    value_of_a_bet = tables.combinations_per_deal * coins
    return PokerAnalysis(coins, pays, tuple(combinations.tolist()), value_of_a_bet, tuple(played))


class _Chooser:
    def __init__(self, rules: PokerRules, pays: tuple[int, ...], tables: DrawTables) -> None:
        self._pays = tables.mixed @ pays, tables.flush_change @ pays
        # Squares of large pays outgrow 64 bits; NumPy then works with Python's integers.
        fit = max(pays) ** 2 * tables.combinations_per_deal < 2**62
        squares = np.array([pay**2 for pay in pays], dtype=np.int64 if fit else object)
        self._squares = tables.mixed @ squares, tables.flush_change @ squares

        sizes = HELD.sum(axis=1)
        allowed = (rules.draw.min_hold <= sizes) & (sizes <= rules.draw.max_hold)
        weights = tables.combinations_per_deal // tables.draws << _SIZE_BITS + _HOLD_BITS
        self._weights = np.where(allowed, weights, 0)[:, None]
        self._tie_breaks = np.where(allowed, sizes << _HOLD_BITS | np.array(HOLDS), -1)[:, None]

    def best_holds(self, shape: DealShape, subsets: Integers) -> list[BestHolds]:
        mixed_pay, flush_pay = (table[subsets] for table in self._pays)
        best = []
        for pattern in shape.patterns:
            suits = flush_suits(pattern.suits)[:, None]
            merits = exclude_discards(mixed_pay + suits * flush_pay)
            merits *= self._weights
            merits += self._tie_breaks
            top = merits.max(axis=0)
            holds = top % len(HOLDS)
            equals = merits >= top - holds
            tied = np.flatnonzero(equals.sum(axis=0, dtype=np.int8) > 1)
            holds[tied] = self._steadiest(subsets[:, tied], suits, equals[:, tied])
            best.append(BestHolds(shape, pattern, holds, top >> _SIZE_BITS + _HOLD_BITS))
        return best

    def _steadiest(self, subsets: Integers, suits: Integers, equals: np.ndarray) -> Integers:
        """Tied holds have the same mean and number of draws, so sums of squares rank them."""
        mixed, flush = (table[subsets] for table in self._squares)
        squares = exclude_discards(mixed + suits * flush)
        return np.asarray(np.where(equals, squares, squares.max(initial=0) + 1).argmin(axis=0))


def _combinations(tables: DrawTables, subsets: Integers, chosen: list[BestHolds]) -> Integers:
    """Count how often the chosen holds' signed sums use each row of the tables, then add those."""
    signs = exclude_discards(np.identity(len(HOLDS), dtype=np.int64))
    terms = signs * (tables.combinations_per_deal // tables.draws)[:, None]
    mixed_uses, flush_uses = np.zeros((2, *subsets.T.shape), dtype=np.int64)
    for each in chosen:
        weighted = each.pattern.deals * terms
        mixed_uses += weighted[each.holds]
        flush_uses += (weighted * flush_suits(each.pattern.suits))[each.holds]

    combinations = np.zeros(tables.lines, dtype=np.int64)
    for table, uses in ((tables.mixed, mixed_uses), (tables.flush_change, flush_uses)):
        uses_by_row = np.zeros(len(table), dtype=np.int64)
        np.add.at(uses_by_row, subsets.T.ravel(), uses.ravel())
        combinations += uses_by_row @ table
    return combinations
