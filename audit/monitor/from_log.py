"""Monitoring our own log, where every decision and every seed is known."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import sqrt

from msgspec import msgpack
from msgspec.structs import astuple

from audit.luck.tally import Tally
from audit.monitor.batch import AppraisalBatch, Findings, examine_batch, prefix_sample
from audit.monitor.result import (
    POINTS_ON_A_CHART,
    Accounting,
    Group,
    Monitoring,
    MonitorOptions,
    Play,
)
from audit.monitor.selection import Selection, Version
from audit.monitor.theory import Theory, appraiser_of, theory_of
from audit.stats.battery import Tallies
from audit.verdict import Verdict
from audit.verify.log.result import Finding
from audit.verify.mismatch import MismatchError
from audit.verify.trust import logged_game
from audit.workers import Workers
from engine.catalog.game import Game
from engine.errors import InputError, UnsupportedError
from engine.money import decimals_of
from engine.store.reading import Reader

_ROUNDS_A_BATCH = range(250, 1_001)  # larger ones take more memory, and are no faster
_IN_DOUBT = Finding(
    "log",
    None,
    "The log could not be shown to be unchanged since it was signed, so rounds of this game may be "
    "missing.",
    Verdict.INSUFFICIENT,
)


def monitor_log(
    log: Reader,
    source: str,
    selection: Selection,
    terms: MonitorOptions,
    workers: Workers,
    advance: Callable[[int], None],
) -> Monitoring:
    """Replay and judge the selected rounds, in a group for each version of a game."""
    versions = sorted(selection.versions)
    groups = [_group(log, selection, each, terms, workers, advance) for each in versions]
    notes = _what_was_checked(selection.accounting)
    if selection.left_out["open"]:
        notes.append(
            "Rounds that are still open are not counted. If players tend to leave bad hands "
            "unfinished, the finished rounds will look lucky until those hands end."
        )
    left_out, accounting = selection.left_out, selection.accounting
    return Monitoring(source, selection.mode, terms, groups, left_out, notes, accounting)


def _what_was_checked(accounting: Accounting) -> list[str]:
    if not accounting.records:
        return ["No round was read, because the log's signing keys failed their check."]
    signed, rest = accounting.signed_size, accounting.records - accounting.signed_size
    notes = [
        f"The rounds were selected from all {accounting.records:,} records of the log. Each round "
        "that was counted was replayed from its seeds, and compared with its entry in the search "
        "index."
    ]
    if signed:
        notes.append(f"The first {signed:,} records were checked against a signed checkpoint.")
    if rest > 0:
        notes.append(
            f"No valid checkpoint covers {rest:,} records, so their rounds were checked only by "
            "their signed receipts. If a whole round had been deleted from among them, that would "
            "not be noticed."
        )
    notes.append(
        "Monitoring does not check the other receipts, the witnesses, whether seeds were reused, "
        "or the play of rounds that were not counted. `audit log verify` checks those."
    )
    return notes


def _group(
    log: Reader,
    selection: Selection,
    version: Version,
    terms: MonitorOptions,
    workers: Workers,
    advance: Callable[[int], None],
) -> Group:
    digest, round_ids = version.rules_digest, selection.versions[version]
    rules, accounting = log.rules(digest), selection.accounting
    try:
        game = logged_game(rules, digest)
        assert rules is not None
        theory = theory_of(rules, digest)  # now, while little else is in memory
    except (MismatchError, UnsupportedError, InputError) as error:
        advance(len(round_ids))
        return _unjudged(version, len(round_ids), error, terms)
    size = min(max(len(round_ids) // POINTS_ON_A_CHART, _ROUNDS_A_BATCH[0]), _ROUNDS_A_BATCH[-1])
    found, course = Findings(), list[Tally]()

    def batches() -> Iterator[bytes]:
        for batch in round_ids.in_batches(size):
            entries = log.entries(batch)
            listings = {key: astuple(each) for key, each in log.summaries(batch).items()}
            rounds = [(each, entries.get(each, []), listings.get(each)) for each in batch]
            yield msgpack.encode(
                AppraisalBatch(
                    selection.register, digest, rules, terms.splits, accounting.signed_size, rounds
                )
            )
            advance(len(batch))

    def prefixes() -> Iterator[list[Tallies]]:
        for findings, tallies in workers.map(examine_batch, batches()):
            found.add(findings)
            if found.total.rounds * POINTS_ON_A_CHART >= len(round_ids) * (len(course) + 1):
                course.append(found.total)
            yield tallies

    sample = prefix_sample(game)
    # Monitoring names no source beside a test, unless the game has several.
    cards = [
        replace(each, data="") if len(sample.batteries) == 1 else each
        for each in sample.measure(prefixes())
    ]
    return Group(
        game=game.id,
        rules_digest=digest,
        currency=game.table.currency,
        decimals=decimals_of(game.table.currency),
        level=terms.level / len(selection.versions),
        deviation=_deviation(game, theory, found.total),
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
            sample.description,
            game.family.has_decisions,
        ),
        unsound_rounds=found.unsound_rounds,
        examples=found.examples,
        obstacle=_IN_DOUBT if accounting.findings else None,
    )


def _unjudged(version: Version, rounds: int, error: Exception, terms: MonitorOptions) -> Group:
    """Return the group of a game whose logged rules were edited, are too new, or defy analysis."""
    verdict = Verdict.FAIL if isinstance(error, MismatchError) else Verdict.INSUFFICIENT
    detail = (
        f"The rules of this version of the game cannot be used, so none of its rounds ({rounds:,}) "
        f"was judged. {error}"
    )
    return Group(
        game=version.game,
        rules_digest=version.rules_digest,
        currency="",
        decimals=0,
        level=terms.level,
        deviation=0,
        tally=Tally(),
        part_tallies={},
        course_tallies=(),
        notes=(),
        obstacle=Finding("rules", None, detail, verdict),
    )


def _deviation(game: Game, theory: Theory, total: Tally) -> float:
    """The standard deviation for the normal band, in bets.

    Where no wager is the main one, it is that of the bets really made.
    """
    if game.family.has_decisions or len(game.rules.wagers) == 1 or not total.bets:
        return theory.deviation
    return sqrt(total.spread.variance * total.hands) / total.bets
