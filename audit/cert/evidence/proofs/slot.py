"""Slots: every combination of stops, or if they are too many, of the symbols that decide a pay.

Whichever stops are chosen, the engine's win and award for the whole spin must be the analyser's.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, product, repeat
from math import prod
from typing import NamedTuple, TypeAlias, cast

import numpy as np

from audit.cert.evidence.proofs.dealing import Stacked
from audit.cert.evidence.proofs.proof import Finding, Proof, Subject
from audit.rtp.slot.analysis import SlotAnalysis
from audit.rtp.slot.free_spins import AwardingSpin
from audit.rtp.slot.outcomes import award_of
from audit.rtp.slot.reels import Reels, Window
from engine.catalog.game import Game
from engine.games.slot.rules import SlotBet, SlotRules

# Some stops of each reel. It stands for every combination of them.
Choice: TypeAlias = Sequence[Sequence[int]]
# What matters about one reel's window, given the reel's number.
View: TypeAlias = Callable[[int, Window], Hashable]

# Work is spins times lines, with fewer than ten lines counted as ten.
MOST_WORK, MOST_QUICK_WORK = 12_000_000, 200_000
_LEAST_WORK_A_SPIN = 10
_SPINS_A_JOB = 2_000
_ONE_SPIN = (
    "Only the smallest value of a credit is tried, and each round is stopped after its first free "
    "spin. The number of free spins that a round plays is tested only by the simulation."
)

_analysis_of = lru_cache(maxsize=1)(SlotAnalysis)


class _Plan(NamedTuple):
    name: str
    covers: str
    views: Sequence[View] | None  # each picks a stop for each thing it sees; None is every stop


def proofs(subject: Subject) -> Iterator[Proof]:
    rules = cast(SlotRules, subject.game.rules)
    plans = _plans(rules)
    full = next((each for each in plans if _work(rules, each) <= MOST_WORK), None)
    quick = next((each for each in plans if _work(rules, each) <= MOST_QUICK_WORK), None)
    if chosen := quick if subject.is_quick else full:
        yield _proof(rules, chosen).found(_findings(subject, chosen))
    if not full:
        yield _proof(rules, plans[-1]).left_out(
            "This game has too many reels and symbols for every case to be tried."
        )
    elif chosen is not full:
        yield _proof(rules, full).left_out()


def _plans(rules: SlotRules) -> list[_Plan]:
    """Each way to choose stops, the most thorough first."""
    wild, lines = rules.wild, rules.lines
    symbols = [each for each in rules.pays if each != rules.scatter]
    scatters: list[View] = [lambda _reel, window: window.count(rules.scatter)]
    and_scatters = ", and every number of scatters on each reel" if rules.scatter else ""
    or_wild = ", the wild" if wild else ""

    def counts_of(symbol: str) -> View:
        return lambda _reel, window: (window.count(symbol), window.count(wild))

    def on(line: Sequence[int]) -> View:
        return lambda reel, window: window[line[reel]]

    def pattern_on(line: Sequence[int], symbol: str) -> View:
        return lambda reel, window: (window[line[reel]] == symbol, window[line[reel]] == wild)

    def plan(name: str, what: str, views: Sequence[View]) -> _Plan:
        return _Plan(name, f"stops that show {what}{and_scatters}", [*views, *scatters])

    every_stop = _Plan("Every combination of stops", "every combination of stops", None)
    if not lines:
        what = f"every number of each symbol{' and of the wild' if wild else ''} on each reel"
        return [every_stop, plan("Every number of ways", what, [*map(counts_of, symbols)])]
    patterns = [pattern_on(line, symbol) for line in lines for symbol in symbols]
    pattern = f"every pattern of each symbol{or_wild} and any other symbol"
    return [
        every_stop,
        plan(
            "Every combination of symbols on each line",
            "every combination of symbols on each line",
            [*map(on, lines)],
        ),
        plan(
            "Every combination of symbols on line 1",
            f"every combination of symbols on line 1, {pattern} on each line",
            [on(lines[0]), *patterns],
        ),
        plan("Every pattern on each line", f"{pattern} on each line", patterns),
        plan("Every pattern on line 1", f"{pattern} on line 1", patterns[: len(symbols)]),
    ]


def _proof(rules: SlotRules, plan: _Plan) -> Proof:
    analysis = _analysis_of(rules)
    covers = f"The engine's win for the whole spin, on {plan.covers}."
    not_covered = "Any value of a credit but the smallest."
    if analysis.free_spins:
        covers += (
            " This is done for a paid spin and for a free spin, and includes the number of free "
            "spins that each awards."
        )
        not_covered = _ONE_SPIN
    if plan.views is not None:
        cycle = analysis.base.reels.cycle
        not_covered = f"The rest of the {cycle:,} combinations of stops. {not_covered}"
    return Proof(plan.name, covers, not_covered)


def _spins(rules: SlotRules) -> list[AwardingSpin]:
    """The paid spin, and then any free spin."""
    analysis = _analysis_of(rules)
    return [analysis.paid, *([analysis.free_spins.free] if analysis.free_spins else [])]


def _choices(reels: Reels, views: Sequence[View] | None) -> list[Choice]:
    if views is None:
        return [[range(len(strip)) for strip in reels.strips]]
    return [
        [
            list({view(reel, window): stop for stop, window in enumerate(windows)}.values())
            for reel, windows in enumerate(reels.window_at_each_stop)
        ]
        for view in views
    ]


def _work(rules: SlotRules, plan: _Plan) -> int:
    """Return an estimate of a plan's work. A free spin needs a paid spin dealt before it."""
    spins = sum(
        (1 + number) * prod(map(len, choice))
        for number, each in enumerate(_spins(rules))
        for choice in _choices(each.spin.reels, plan.views)
    )
    return spins * max(len(rules.lines), _LEAST_WORK_A_SPIN)


def _findings(subject: Subject, plan: _Plan) -> Iterator[Finding]:
    rules = cast(SlotRules, subject.game.rules)
    for number, each in enumerate(_spins(rules)):
        before = _triggering_stops(rules) if number else ()
        jobs = (job for it in _choices(each.spin.reels, plan.views) for job in _in_pieces(it))
        yield from subject.workers.map(partial(_check, subject.game, before), jobs)


def _triggering_stops(rules: SlotRules) -> tuple[int, ...]:
    paid = _analysis_of(rules).paid
    stops_by_scatters: dict[int, tuple[int, ...]] = {0: ()}
    for windows in paid.spin.reels.window_at_each_stop:
        stops_by_scatters = {
            min(seen + window.count(rules.scatter), len(rules.base)): (*stops, stop)
            for seen, stops in stops_by_scatters.items()
            for stop, window in enumerate(windows)
        }
    return next(stops for seen, stops in stops_by_scatters.items() if paid.awards[seen])


def _in_pieces(choice: Choice) -> Iterator[Choice]:
    if prod(map(len, choice)) <= _SPINS_A_JOB:
        yield choice
        return
    reel, stops = next(each for each in enumerate(choice) if len(each[1]) > 1)
    for half in (stops[: len(stops) // 2], stops[len(stops) // 2 :]):
        yield from _in_pieces([*choice[:reel], half, *choice[reel + 1 :]])


def _check(game: Game, before: tuple[int, ...], choice: Choice) -> Finding:
    """Deal each combination as the paid spin, or as the free spin that the stops `before` win."""
    rules, number = cast(SlotRules, game.rules), 1 if before else 0
    analysed = _analysed(_spins(rules)[number], rules.scatter, choice)
    if rules.free_spins:
        game = replace(game, rules=replace(rules, free_spins=replace(rules.free_spins, cap=1)))
    bet = SlotBet(rules.bet_unit, rules.bet)  # a pay is then in the analyser's units
    for rounds, (stops, due) in enumerate(zip(product(*choice), analysed, strict=True), 1):
        (results,) = game.deal(bet, Stacked(chain(before, stops, repeat(0)))).settlements
        if len(results) <= number:
            return Finding(rounds, f"The engine gave no free spin for the stops {_listed(before)}.")
        if (dealt := (results[number].paid, award_of(results[number]))) != due:
            return Finding(
                rounds,
                f"For a {'free' if number else 'paid'} spin at the stops {_listed(stops)}, with a "
                f"credit of {bet.credit}, the engine paid {dealt[0]:,} and awarded {dealt[1]} free "
                f"spins. The analyser pays {due[0]:,} and awards {due[1]}.",
            )
    return Finding(len(analysed))


def _analysed(awarding: AwardingSpin, scatter: str | None, choice: Choice) -> list[tuple[int, int]]:
    """The analyser's win and award for each combination, by the steps with which it counts."""
    spin, reels = awarding.spin, awarding.spin.reels
    shapes, wins, scatters = spin.runs.start[np.newaxis], np.zeros(1, object), np.zeros(1, int)
    for reel, stops in enumerate(choice):
        windows = [reels.window_at_each_stop[reel][stop] for stop in stops]
        places = list(map(list(reels.windows[reel]).index, windows))
        wins = (
            wins[:, np.newaxis] + spin.runs.wins(reel, shapes)[:, places].astype(object)
        ).ravel()
        scatters = np.add.outer(scatters, [each.count(scatter) for each in windows]).ravel()
        if reel + 1 < len(choice):
            shapes = spin.runs.grown(reel, shapes)[:, places].reshape(len(wins), -1)
    return [
        (awarding.multiplier * (win + spin.scatter_pays[seen]), awarding.awards[seen])
        for win, seen in zip(wins.tolist(), np.minimum(scatters, len(reels)).tolist(), strict=True)
    ]


def _listed(stops: Sequence[int]) -> str:
    return ", ".join(map(str, stops))
