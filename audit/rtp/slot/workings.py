"""A slot's sheets of the PAR workbook: pays, winning combinations, free spins and their sum."""

from collections.abc import Sequence
from typing import NamedTuple

from audit.render.workbook.formulas import (
    COUNT,
    DECIMAL,
    PERCENT,
    PROBABILITY,
    Entry,
    Term,
    changeable,
    fixed,
    formula,
    only_if_positive,
    sum_of,
    sum_of_products,
    sum_where,
)
from audit.render.workbook.model import Grid, LiveCell, Part, Sheet, facts, fixed_sheet
from audit.rtp.slot import sheet
from audit.rtp.slot.analysis import SlotAnalysis
from audit.rtp.slot.free_spins import FreeSpins
from audit.rtp.slot.reels import Combination
from audit.rtp.slot.spin import Spin
from audit.rtp.workings import WagerCells, Workings, odds_against
from engine.games.contract import MAIN_WAGER

_CHOICE_OF_WIN = (
    "Changing a pay does not change which win each line is counted as. Where wilds let a line make "
    "either of two wins, it stays counted as the one that paid more at the original pays."
)
_SPREAD = (
    "The variance, the hit frequency and the distribution of wins depend on which wins come "
    "together in one spin. They are fixed, and are not recalculated when a pay changes."
)


class _MeanWin(NamedTuple):
    """What one spin wins on average, in bets and before any free-spin multiplier."""

    runs: Entry
    scatters: Entry


def workings(analysis: SlotAnalysis) -> Workings:
    rules, feature, pays = analysis.rules, analysis.free_spins, _Pays(analysis)
    runs = rules.pays_by
    combinations, paid = _combinations(analysis, analysis.base, pays, "Paid spin")
    sheets = [pays.sheet(), combinations]
    parts: dict[str, Term] = {runs.capitalize(): paid.runs}
    if rules.scatter:
        parts["Scatters"] = paid.scatters
    if feature:
        free = paid
        if analysis.free is not analysis.base:
            combinations, free = _combinations(analysis, analysis.free, pays, "One free spin")
            sheets.append(combinations)
        arithmetic, times = _free_spins(feature, free)
        sheets.append(arithmetic)
        parts[f"Free spins: {runs}"] = times * free.runs
        parts["Free spins: scatters"] = times * free.scatters
    split, rtp = _split(parts)
    hits, variance = analysis.hit_frequency, analysis.variance
    cells = WagerCells(
        rtp,
        None if hits is None else fixed(hits, PERCENT),
        None if variance is None else fixed(variance, DECIMAL),
        "the paid spin itself pays something",
    )
    return Workings(
        [
            *sheets,
            split,
            fixed_sheet("Reels", "The reels", sheet.reel_sections(analysis)),
            fixed_sheet("Wins", "The spread of wins", sheet.spread_sections(analysis)),
        ],
        {MAIN_WAGER: cells},
        [*([_CHOICE_OF_WIN] if rules.lines and rules.wild else []), _SPREAD],
    )


class _Pays:
    """The paytable, in which a pay is an input if some counted combination takes it."""

    def __init__(self, analysis: SlotAnalysis) -> None:
        self._rules = rules = analysis.rules
        spins = [analysis.base, *([analysis.free] if analysis.free_spins else [])]
        wins = [each for spin in spins for each in (*spin.combinations, *spin.scatter_combinations)]
        taken = {(each.symbol, each.length) for each in wins}
        self._cells = {
            symbol: [
                (changeable if (symbol, length) in taken else fixed)(pay)
                for length, pay in enumerate(rules.pays[symbol], 1)
            ]
            for symbol in dict.fromkeys([*analysis.base.symbols, *sorted(rules.pays)])
            if symbol in rules.pays
        }
        self.bet, self.lines = changeable(rules.bet), fixed(len(rules.lines))
        self._wild_multiplier = changeable(rules.wild_multiplier)
        self._is_multiplier_used = any(each.is_multiplied for each in wins)

    def in_credits(self, win: Combination) -> Term:
        pay = self._cells[win.symbol][win.length - 1]
        if win.symbol == self._rules.scatter:
            return pay * self.bet
        return pay * self._wild_multiplier if win.is_multiplied else pay

    def sheet(self) -> Sheet:
        rules = self._rules
        table = Grid(
            ["Symbol", *(f"{length} of a kind" for length in range(1, len(rules.base) + 1))],
            [[sheet.with_role(rules, symbol), *pays] for symbol, pays in self._cells.items()],
        )
        terms = [("Bet, in credits", self.bet)]
        terms += [("Lines", self.lines)] if rules.lines else []
        terms += [("Wild multiplier", self._wild_multiplier)] if self._is_multiplier_used else []
        scatter = ", but the scatter's are in bets" if rules.scatter else ""
        note = (
            f"Pays are in credits{scatter}. A pay in grey is fixed: no combination is counted "
            "under it, so changing it here has no effect."
        )
        return Sheet("Pays", "The paytable", note, [table, facts(terms)])


def _combinations(
    analysis: SlotAnalysis, spin: Spin, pays: _Pays, name: str
) -> tuple[Sheet, _MeanWin]:
    rules, cycle = analysis.rules, fixed(spin.reels.cycle, COUNT)
    rows: list[list[LiveCell]] = []
    parts = []
    for win in (*spin.combinations, *spin.scatter_combinations):
        credits, count = formula(pays.in_credits(win)), fixed(win.combinations, COUNT)
        chance = formula(count / cycle, PROBABILITY)
        is_on_lines = rules.lines and win.symbol != rules.scatter
        won = credits * chance * pays.lines if is_on_lines else credits * chance
        parts.append(formula(won / pays.bet, PERCENT))
        label = win.symbol + ", with a wild" * win.is_multiplied
        rows.append([label, win.length, credits, count, chance, odds_against(chance), parts[-1]])
    runs = len(spin.combinations)
    mean = _MeanWin(formula(sum_of(parts[:runs]), PERCENT), formula(sum_of(parts[runs:]), PERCENT))
    is_paid = spin is analysis.base
    table = Grid(
        [
            *("Symbol", "Length", "Pays", "Combinations"),
            "Probability" if rules.lines else "Mean number in a spin",
            "1 in",
            "Part of the RTP" if is_paid else "Part of the mean win",
        ],
        rows,
        ["Total", "", "", "", "", "", formula(sum_of(parts), PERCENT)],
    )
    figures = [
        ("Cycle", cycle),
        (f"Won on {rules.pays_by}", mean.runs),
        *([("Won by scatters", mean.scatters)] if rules.scatter else []),
    ]
    counted = "on one line" if rules.lines else "once for each way that wins"
    scatter = ", and the scatter's in the whole window" if spin.scatter_combinations else ""
    note = f"Pays are in credits, from the sheet Pays. Combinations are counted {counted}{scatter}."
    title = "Winning combinations of " + (
        "a paid spin" if is_paid else "one free spin, before its multiplier"
    )
    return Sheet(name, title, note, [table, facts(figures)]), mean


def _free_spins(feature: FreeSpins, mean: _MeanWin) -> tuple[Sheet, Term]:
    """Return the sheet, and how many times a free spin's mean win counts in the RTP."""
    retriggers = any(feature.free.awards)
    awards = [fixed(0), *map(changeable, feature.paid.awards[1:])]
    columns = ["Scatters", "Free spins awarded"]
    most = len(awards) - 1
    cells: list[Sequence[LiveCell]] = [[*map(str, range(most)), f"{most} or more"], awards]
    total: list[LiveCell] = ["Total", ""]
    chances = {}
    spins = {"paid": feature.paid.spin} | ({"free": feature.free.spin} if retriggers else {})
    for kind, spin in spins.items():
        counts = [fixed(spin.scatter_counts.get(at, 0), COUNT) for at in range(len(awards))]
        cycle = formula(sum_of(counts), COUNT)
        chances[kind] = [formula(count / cycle, PROBABILITY) for count in counts]
        columns += [f"Combinations in a {kind} spin", f"Probability in a {kind} spin"]
        cells += [counts, chances[kind]]
        total += [cycle, formula(sum_of(chances[kind]), PROBABILITY)]

    triggered = formula(sum_where(chances["paid"], awards, ">", 0), PERCENT)
    awarded = formula(sum_of_products(awards, chances["paid"]), DECIMAL)
    figures: list[tuple[str, LiveCell]] = [
        ("Chance of a trigger", triggered),
        ("Triggered 1 in", odds_against(triggered)),
        ("Mean award of a paid spin", awarded),
    ]
    a_round = formula(awarded, DECIMAL)
    if retriggers:
        again = formula(sum_of_products(awards, chances["free"]), DECIMAL)
        used_up = formula(1 - again, DECIMAL)
        a_round = formula(awarded / only_if_positive(used_up), DECIMAL)
        figures += [("Mean award of a free spin", again), ("1 less that award", used_up)]
    multiplier = changeable(feature.free.multiplier)
    win = formula(multiplier * (mean.runs + mean.scatters), DECIMAL)
    length = formula(a_round / triggered, DECIMAL)
    figures += [
        ("Free spins for each paid spin", a_round),
        ("Mean length of the feature", length),
        ("Multiplier", multiplier),
        ("Mean win of one free spin, in bets", win),
        ("Mean win of the feature, in bets", formula(length * win, DECIMAL)),
        ("Part of the RTP", formula(a_round * win, PERCENT)),
    ]
    note = "A free spin awards no more."
    if retriggers:
        note = (
            "A free spin can award more. If its mean award reaches 1, the feature has no mean "
            "length, and the figures show #N/A."
        )
    cap = (
        "These figures assume that there is no limit on free spins. A real round plays at most "
        f"{feature.cap}. With the original inputs, that cap is proven to take "
        f"{sheet.cap_loss(feature)}."
    )
    table = Grid(columns, list(zip(*cells, strict=True)), total)
    parts: list[Part] = [table, facts(figures), cap]
    return Sheet("Free spins", "Free spins", note, parts), a_round * multiplier


def _split(parts: dict[str, Term]) -> tuple[Sheet, Entry]:
    cells = {name: formula(part, PERCENT) for name, part in parts.items()}
    rtp = formula(sum_of([*cells.values()]), PERCENT)
    table = Grid(["Wins", "Part of the RTP"], [*cells.items()], ["Total", rtp])
    note = "Each part is a share of the bet on the paid spin."
    return Sheet("RTP split", "Where the RTP comes from", note, [table]), rtp
