"""Monitoring our own log, where every decision and every seed is known."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from msgspec import msgpack
from msgspec.structs import astuple, replace

from audit.monitor.batch import AppraisalBatch, Findings, examine_batch, prefix_battery
from audit.monitor.result import POINTS_ON_A_CHART, Group, Monitoring, MonitorOptions, Play
from audit.monitor.tally import Tally
from audit.monitor.theory import appraiser_of, theory_of
from audit.stats.battery import Tallies
from audit.verify.mismatch import MismatchError
from audit.verify.trust import logged_game
from audit.workers import Workers
from engine.dealer.custody import read_register
from engine.errors import UnavailableError
from engine.money import decimals_of
from engine.store.reading import Census, Reader, RoundFilter

_ROUNDS_A_BATCH = range(250, 2_001)
_TRUSTED = (
    "Each round counted was replayed from its seeds. That none is missing or forged is for "
    "`audit log verify` to show."
)


@dataclass(frozen=True)
class Selection:
    """The rounds to be monitored, counted before the work starts."""

    wanted: RoundFilter
    versions: list[Census]
    left_out: Counter[str]

    @property
    def rounds(self) -> int:
        return sum(each.rounds for each in self.versions)


def select(log: Reader, terms: MonitorOptions, game: str | None, mode: str | None) -> Selection:
    """Count the finished rounds to be monitored, and those left out.

    Unless a mode is given it takes real rounds, or demo ones if the whole log holds no real one.
    """
    mode = mode or ("real" if any(log.search(RoundFilter(mode="real"), limit=1)) else "demo")
    wanted = RoundFilter(game, since=terms.since, before=terms.before)
    versions, left_out = [], Counter[str]()
    for kind in log.census(wanted):
        if (kind.mode, kind.status) == (mode, "closed"):
            versions.append(kind)
        else:
            left_out[str(kind.status if kind.mode == mode else kind.mode)] += kind.rounds
    return Selection(replace(wanted, mode=mode, status="closed"), versions, left_out)


def monitor_log(
    log: Reader,
    source: str,
    selection: Selection,
    terms: MonitorOptions,
    workers: Workers,
    advance: Callable[[int], None],
) -> Monitoring:
    """Replay and judge the selected rounds, in a group for each version of a game."""
    groups = [_group(log, selection, each, terms, workers, advance) for each in selection.versions]
    notes = [_TRUSTED]
    if selection.left_out["open"]:
        notes.append(
            "If players tend to leave bad hands open, the rest look lucky until those end."
        )
    return Monitoring(source, selection.wanted.mode, terms, groups, selection.left_out, notes)


def _group(
    log: Reader,
    selection: Selection,
    version: Census,
    terms: MonitorOptions,
    workers: Workers,
    advance: Callable[[int], None],
) -> Group:
    digest = version.rules_digest
    rules, register = log.rules(digest), read_register(log)
    try:
        game = logged_game(rules, digest)
    except MismatchError as mismatch:
        raise UnavailableError(f"{mismatch} Run `audit log verify`.") from None
    assert rules is not None
    theory = theory_of(rules, digest)  # now, while little else is in memory
    size = min(max(version.rounds // POINTS_ON_A_CHART, _ROUNDS_A_BATCH[0]), _ROUNDS_A_BATCH[-1])
    found, course = Findings(), list[Tally]()

    def batches() -> Iterator[bytes]:
        wanted = replace(selection.wanted, game=version.game, rules_digest=digest)
        listings = log.search(wanted, oldest_first=True)
        while listed := list(islice(listings, size)):
            entries = log.entries([each.round_id for each in listed])
            rounds = [(astuple(each), entries.get(each.round_id, [])) for each in listed]
            yield msgpack.encode(AppraisalBatch(register, digest, rules, terms.splits, rounds))
            advance(len(listed))

    def prefixes() -> Iterator[Tallies]:
        for findings, tallies in workers.map(examine_batch, batches()):
            found.add(findings)
            if found.total.rounds * POINTS_ON_A_CHART >= version.rounds * (len(course) + 1):
                course.append(found.total)
            yield tallies

    cards = prefix_battery(game.rules.decks, game.rules.jokers).measure(prefixes())
    return Group(
        game=game.id,
        rules_digest=digest,
        currency=game.table.currency,
        decimals=decimals_of(game.table.currency),
        level=terms.level / len(selection.versions),
        deviation=theory.deviation,
        tally=found.total,
        part_tallies=found.parts,
        course_tallies=course,
        notes=[appraiser_of(rules, digest).method, *theory.notes],
        play=Play(
            found.mistakes,
            found.inexact_rounds,
            len(found.players.numbers),
            found.players.luckiest(),
            found.frequencies,
            cards,
        ),
        unsound_rounds=found.unsound_rounds,
        examples=found.examples,
    )
