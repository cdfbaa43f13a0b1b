"""Replays and appraises a batch of logged rounds. It runs in other processes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct, msgpack

from audit.luck.frequencies import ObservedOutcome, add_frequencies, frequencies_of
from audit.luck.mistakes import Mistake, add_mistakes, mistakes_of
from audit.luck.tally import Counted, Tally
from audit.monitor.parts import DAY_MS, Part, refuse_too_many, rows_by_part, stake_classes
from audit.monitor.players import Players
from audit.monitor.theory import appraiser_of
from audit.randomness.own_draws import DrawSample, draw_sample
from audit.rtp.appraisal import Played
from audit.stats.battery import Tallies
from audit.verify.bundles import RoundEvidence
from audit.verify.log.result import Finding
from audit.verify.receipts import check_own_receipt, is_covered
from audit.verify.replay import Replay, replay_under
from audit.verify.trust import logged_game
from engine.catalog.game import Game
from engine.ledger.keys import Register
from engine.ledger.records import Action, Close, Open
from engine.ledger.signing import Entry
from engine.ledger.summary import RoundSummary
from rng.seeds import round_chance

_PREFIX_CARDS = 10
_FINDINGS_KEPT = 20


class AppraisalBatch(Struct, frozen=True):
    """Logged rounds under one set of rules, with what a worker needs to replay them."""

    register: Register
    digest: str
    rules: Entry
    splits: Sequence[str]
    signed_size: int  # the records that are known to be under a signed checkpoint
    # Each round's ID, its records, and any search columns, untyped since SQLite lets anything in.
    rounds: list[tuple[str, list[Entry], tuple[Any, ...] | None]]


@dataclass
class Findings:
    """What some rounds of one game come to."""

    total: Tally = field(default_factory=Tally)
    parts: dict[Part, Tally] = field(default_factory=dict)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    inexact_rounds: int = 0
    players: Players = field(default_factory=Players)
    frequencies: dict[str, ObservedOutcome] = field(default_factory=dict)
    unsound_rounds: int = 0  # that do not replay as logged
    examples: list[Finding] = field(default_factory=list)  # of those, failures first

    def add(self, later: "Findings") -> None:
        self.total += later.total
        for part, tally in later.parts.items():
            self.parts[part] = self.parts.get(part, Tally()) + tally
        refuse_too_many(len(self.parts))
        add_mistakes(self.mistakes, later.mistakes)
        self.inexact_rounds += later.inexact_rounds
        self.players.add(later.players)
        add_frequencies(self.frequencies, later.frequencies)
        self.unsound_rounds += later.unsound_rounds
        examples = sorted(self.examples + later.examples, key=lambda each: each.verdict != "fail")
        self.examples = examples[:_FINDINGS_KEPT]


class _Finished(NamedTuple):
    opened: Open
    close: Close
    played: Played
    prefix: list[int]


def examine_batch(packed: bytes) -> tuple[Findings, list[Tallies]]:
    """Replay a packed `AppraisalBatch`; return its findings and the tallies of its draws."""
    batch = msgpack.decode(packed, type=AppraisalBatch)
    game, examples, finished = logged_game(batch.rules, batch.digest), [], []
    for round_id, entries, listing in batch.rounds:
        evidence = RoundEvidence(round_id, entries, (), {batch.digest: batch.rules})
        result = replay_under(batch.register, evidence, receipt_signatures=False)
        if entries and not is_covered(entries[-1], batch.signed_size) and result.passed("receipts"):
            # Through the chain of hashes, the last receipt covers the whole round.
            result.check("receipts", check_own_receipt, batch.register, entries[-1])
        result.check_listing(RoundSummary(*listing) if listing else None)
        if problems := result.problems():
            worst = min(problems, key=lambda check: check.verdict != "fail")
            examples.append(Finding(worst.name, round_id, worst.detail, worst.verdict))
        if result.state and result.state.turn is None:
            finished.append(_finished(game, result))

    appraiser = appraiser_of(batch.rules, batch.digest)
    appraisals = appraiser.appraise([each.played for each in finished]) if finished else []
    counted = [
        Counted(each.played.bet.total, each.played.final.staked, each.close.paid, appraisal)
        for each, appraisal in zip(finished, appraisals, strict=True)
    ]
    findings = findings_of([each.opened for each in finished], counted, batch.splits)
    findings.unsound_rounds, findings.examples = len(examples), examples
    return findings, prefix_sample(game).tally([each.prefix for each in finished])


def findings_of(
    opened: Sequence[Open], counted: Sequence[Counted], splits: Sequence[str]
) -> Findings:
    """Return the totals of these appraised rounds: in all, by part, by mistake and by player."""
    columns = {
        "stake": stake_classes(np.array([each.bet for each in counted])),
        "channel": np.array([each.channel for each in opened]),
        "day": np.array([each.time // DAY_MS for each in opened]),
    }
    parts = {
        part: Tally.of([counted[row] for row in rows])
        for part, rows in rows_by_part([columns[split] for split in splits]).items()
    }
    return Findings(
        total=sum(parts.values(), Tally()) if parts else Tally.of(counted),
        parts=parts,
        mistakes=mistakes_of(each.appraisal for each in counted),
        inexact_rounds=sum(not each.appraisal.is_exact for each in counted),
        players=Players.of([each.player for each in opened], counted),
        frequencies=frequencies_of(trial for each in counted for trial in each.appraisal.trials),
    )


def prefix_sample(game: Game) -> DrawSample:
    """Return what the RNG tests take from each of the game's rounds."""
    return draw_sample(game.rules.draws, _PREFIX_CARDS)


def _finished(game: Game, result: Replay) -> _Finished:
    opened, close, final = result.opened, result.records[-1], result.state
    assert opened and final and isinstance(close, Close)  # noqa: PT018
    decisions = [
        (step.turn, step.record.action)
        for step in result.steps
        if step.turn and isinstance(step.record, Action)
    ]
    seeds = map(bytes.fromhex, (close.server_seed, opened.round, result.client_seed or ""))
    prefix = prefix_sample(game).row(round_chance(*seeds))
    return _Finished(opened, close, Played(game.read_bet(opened.bet), decisions, final), prefix)
