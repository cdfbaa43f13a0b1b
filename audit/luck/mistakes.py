"""Decisions against the strategy, by name, with what they cost."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from audit.luck.tally import exact_sum
from audit.rtp.appraisal import Appraisal


class Mistake(NamedTuple):
    """How often one decision against the strategy was made, and its total cost."""

    times: int
    cost: Fraction


def mistakes_of(appraisals: Iterable[Appraisal]) -> dict[str, Mistake]:
    costs = defaultdict(list)
    for appraisal in appraisals:
        for name, cost in appraisal.mistakes:
            costs[name].append(cost)
    return {name: Mistake(len(each), exact_sum(each)) for name, each in costs.items()}


def add_mistakes(total: dict[str, Mistake], later: Mapping[str, Mistake]) -> None:
    for name, (times, cost) in later.items():
        before = total.get(name, Mistake(0, Fraction(0)))
        total[name] = Mistake(before.times + times, before.cost + cost)
