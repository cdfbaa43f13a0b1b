"""How often a slot's highest listed pay comes.

One spin can win it on several lines or ways, and a round on several spins. The mean number of such
wins is therefore an upper bound on the chance of any, and their share of one spin a lower bound.
"""

from fractions import Fraction

from audit.rtp.contract import TopAward
from audit.rtp.pay_table import pay_figure
from audit.rtp.slot.analysis import SlotAnalysis
from audit.rtp.slot.reels import Combination
from audit.rtp.slot.spin import Spin
from engine.games.slot.rules import SlotRules


def top_awards(analysis: SlotAnalysis) -> list[TopAward]:
    """Return the highest pay in the paytable, before any multiplier, unless nothing pays."""
    rules = analysis.rules
    pay = max((each for it in rules.pays for each in rules.credits_for(it)), default=None)
    if not pay:
        return []
    least, most = _bounds(rules, analysis.base, pay)
    if feature := analysis.free_spins:
        least_free, most_free = _bounds(rules, analysis.free, pay)
        least = max(least, analysis.paid.chance_of_award * least_free)
        most += feature.a_round * most_free
    name = f"the pay of {pay_figure(pay).text} credits"
    return [TopAward("At the game's one wager", name, least, min(most, Fraction(1)))]


def _bounds(rules: SlotRules, spin: Spin, pay: Fraction) -> tuple[Fraction, Fraction]:
    def paying(combinations: list[Combination]) -> list[Combination]:
        return [it for it in combinations if rules.credits_for(it.symbol)[it.length - 1] == pay]

    runs = paying(spin.combinations)
    by_runs = spin.chance(sum(each.combinations for each in runs))
    by_scatters = spin.chance(sum(each.combinations for each in paying(spin.scatter_combinations)))
    most_at_once = 1  # on one line
    if rules.pays_by == "ways":
        most_at_once = sum(_most_ways(rules, spin, each) for each in runs) or 1
    return max(by_runs / most_at_once, by_scatters), by_runs * spin.runs.times + by_scatters


def _most_ways(rules: SlotRules, spin: Spin, run: Combination) -> int:
    ways = 1
    for windows in spin.reels.windows[: run.length]:
        ways *= max(sum(map(window.count, {run.symbol, rules.wild})) for window in windows)
    return ways
