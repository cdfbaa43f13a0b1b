"""Replays a batch of rounds. It takes and gives bytes, since it runs in other processes."""

from collections import defaultdict
from typing import Any, TypeAlias

from msgspec import Struct, msgpack

from audit.verdict import Verdict
from audit.verify.bundles import RoundEvidence
from audit.verify.log.result import SEED_MARK_BYTES, Finding, RoundGroup, Totals
from audit.verify.replay import UNREVEALED, Replay, replay_under
from engine.catalog.game import Game
from engine.ledger.keys import Register
from engine.ledger.records import Open
from engine.ledger.signing import Entry
from engine.ledger.summary import RoundSummary, summarise
from rng.commitments import seed_fingerprint

# Time for a dealer to notice a deadline.
_GRACE_MS = 60_000
# A round that was opened while a clock was briefly fast keeps that date, and its late deadline.
_MOST_AHEAD_MS = 86_400_000

# The math digest and the build of each report that rounds must have been played under.
Reported: TypeAlias = frozenset[tuple[str, str]]


class ReplayBatch(Struct, frozen=True):
    """Rounds to replay, with all that another process needs to check them."""

    register: Register
    rules: dict[str, Entry]
    rounds: list[tuple[str, list[Entry]]]
    # None where there are no search columns. Untyped, since SQLite lets any value into them.
    listings: dict[str, tuple[Any, ...]] | None
    receipt_signatures: bool
    now: int | None  # None if open rounds may have ended beyond the data
    horizon: int  # the latest time that is believed
    reported: Reported | None = None
    leeway_ms: int = 0  # further grace, if `now` is by another clock than the log's


class BatchResult(Struct, frozen=True):
    """The findings, totals and seed marks of a replayed batch."""

    findings: list[Finding]
    totals: list[tuple[RoundGroup, Totals]]
    seeds: list[bytes]  # each a seed's mark, then its round's ID


_BATCH, _RESULT = msgpack.Decoder(ReplayBatch), msgpack.Decoder(BatchResult)


def pack(batch: ReplayBatch) -> bytes:
    """The batch as bytes, for `check_batch`."""
    return msgpack.encode(batch)


def unpack(result: bytes) -> BatchResult:
    """The result in the bytes that `check_batch` returned."""
    return _RESULT.decode(result)


def check_batch(packed: bytes) -> bytes:
    """Replay each round of a packed batch, and return the packed `BatchResult`."""
    batch = _BATCH.decode(packed)
    findings: list[Finding] = []
    totals: defaultdict[RoundGroup, Totals] = defaultdict(Totals)
    seeds = []
    for round_id, entries in batch.rounds:
        evidence = RoundEvidence(round_id, entries, (), batch.rules)
        result = replay_under(batch.register, evidence, batch.receipt_signatures)
        if batch.listings is not None:
            listed = batch.listings.get(round_id)
            result.check_listing(RoundSummary(*listed) if listed else None)
        for check in result.problems():
            if check.name != UNREVEALED:
                findings.append(Finding(check.name, round_id, check.detail, check.verdict))
        if opened := result.opened:
            game = result.game.id if result.game else "unknown"
            _add(totals[RoundGroup(game, opened.mode, opened.currency)], result)
            if result.game and (detail := _unreported(result.game, opened, batch.reported)):
                findings.append(Finding("reports", round_id, detail))
            if seed := result.server_seed:
                mark = seed_fingerprint(bytes.fromhex(seed))[:SEED_MARK_BYTES]
                seeds.append(mark + bytes.fromhex(opened.round))
            elif result.status == "open" and batch.now is not None:
                late = batch.now - summarise(game, opened, result.records[1:]).deadline
                if late > _GRACE_MS + batch.leeway_ms:
                    detail = (
                        f"The round is still open {late // 1000:,} seconds past its deadline, so "
                        "its server seed has never been revealed. The operator can end such rounds "
                        "with `audit log expire`."
                    )
                    findings.append(Finding("overdue", round_id, detail, Verdict.FAIL))
                elif result.records[-1].time - batch.horizon > _MOST_AHEAD_MS:
                    detail = "The open round is dated in the future, which postpones its deadline."
                    findings.append(Finding("overdue", round_id, detail))
    return msgpack.encode(BatchResult(findings, list(totals.items()), seeds))


def _add(totals: Totals, result: Replay) -> None:
    setattr(totals, result.status, getattr(totals, result.status) + 1)
    if result.status == "closed":
        staked, paid = result.staked_and_paid
        totals.staked += staked or 0
        totals.paid += paid or 0


def _unreported(game: Game, opened: Open, reported: Reported | None) -> str | None:
    math_digest = game.math_digest.hex()
    if reported is None or (math_digest, opened.build) in reported:
        return None
    if any(math_digest == each for each, _build in reported):
        return (
            "The round was dealt by a build of the software that none of the given reports on its "
            f"rules covers: {opened.build}."
        )
    return (
        "The round was played under rules that none of the given reports covers. Their digest is "
        f"{opened.rules_digest}."
    )
