"""Feeds a database or an archive through the checks of `audit.verify.log`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import inf
from pathlib import Path
from typing import Self

from msgspec.structs import astuple, replace

from audit.log_io import files
from audit.render.figures import timestamp
from audit.verdict import Verdict
from audit.verify.log import rounds
from audit.verify.log.clock import TOLERANCE_MS
from audit.verify.log.result import Finding, LogResult
from audit.verify.log.scan import LogScan
from audit.verify.log.tree import TreeCheck, TreeClaim, claims_in
from audit.workers import Workers
from engine.home import Home
from engine.ledger.cosignatures import WitnessKey
from engine.ledger.documents import CARRYING_VERSION, ArchiveHeading, Cosigned, Gap, Leaf
from engine.ledger.keys import Register
from engine.ledger.merkle import ProofError
from engine.ledger.signing import Entry, PublicKey
from engine.store.reading import Reader
from engine.store.tree import LEVEL_STEP

_ROUNDS_A_BATCH = 500
_LOWEST_POSITION = -(2**63)  # a leaf below zero must be found, not passed over
_MOST_LEVELS = 64


@dataclass(frozen=True)
class VerifyOptions:
    """What the log is checked against. All of it comes from outside the log."""

    root_key: PublicKey | None
    checkpoints: Sequence[TreeClaim] = ()
    receipts: Sequence[Entry] = ()
    allowed_void_rate: float = 0.02
    receipt_signatures: bool = True
    is_witnessed: bool = False  # whether any checkpoint is other than the dealer's own copy
    reported: rounds.Reported | None = None
    witness_keys: Sequence[WitnessKey] = ()  # whose cosignatures are required
    dropped_witnesses: Sequence[WitnessKey] = ()  # which a state is to require no longer

    @classmethod
    def read(
        cls,
        home: Home,
        key_file: Path | None,
        checkpoint_files: Sequence[Path],
        receipt_files: Sequence[Path],
        for_archive: bool,
    ) -> Self:
        """The options in these files. Read them first, or a checkpoint may be ahead of the log."""
        kept = () if for_archive else (home.checkpoint, home.witnessed)
        paths = [*(path for path in kept if path.exists()), *checkpoint_files]
        claims: list[TreeClaim] = []
        for path in paths:
            remedy = "delete that file and try again" if path in kept else files.NEW_COPY
            note = files.read_checkpoint(path, remedy)
            claims += claims_in([note.text], str(path), is_outside=True)
        root_key = (files.required_root if for_archive else files.trusted_root)(home, key_file)
        is_witnessed = any(path != home.checkpoint for path in paths)
        return cls(root_key, claims, files.read_receipts(receipt_files), is_witnessed=is_witnessed)


@dataclass
class LogPass:
    """One pass over a log's records, wherever they come from."""

    result: LogResult
    tree: TreeCheck
    scan: LogScan
    terms: VerifyOptions
    workers: Workers
    log: Reader | None = None  # the database, whose search columns are then checked too
    advance: Callable[[int], None] = lambda _records: None

    def replay_ended(self, feeding: Iterable[object]) -> None:
        """Replay each round that ends while `feeding` gives the scan one record a step."""
        scan, carried = self.scan, self.scan.carried

        def batches() -> Iterator[bytes]:
            # Each round is judged by the keys and rules of its own time, however it is batched.
            register, rules = carried.register, carried.rules
            for _record in feeding:
                has_changed = register is not carried.register or rules is not carried.rules
                if scan.finished and (has_changed or len(scan.finished) >= _ROUNDS_A_BATCH):
                    batch, scan.finished = scan.finished, []
                    yield self._packed(batch, register, rules, None)
                register, rules = carried.register, carried.rules
            if batch := scan.finished:
                scan.finished = []
                yield self._packed(batch, register, rules, None)

        self._replay(batches())

    def finish(self, complete_before: float) -> None:
        """Make the checks that need every record: of checkpoints, repeats and players' receipts."""
        self.tree.finish(self.scan.register, may_be_stale=self.log is None)
        self.scan.finish(self.terms.root_key, complete_before)

    def take_stock_of_copy(self, asked_at: int | None) -> None:
        """Take stock of a server's log as of when it was asked for, or else of a file.

        A file is judged as of its own last record, however long it has lain since.
        """
        result, last = self.result, self.result.last_time
        if asked_at is not None:  # the two clocks may differ, and the newest checkpoint lags
            now = max(asked_at, last)
            self.take_stock(now, leeway_ms=min(now - last, TOLERANCE_MS))
            return
        self.take_stock(last)
        if last:
            still_open = sum(totals.open for totals in result.totals.values())
            result.notes.append(
                f"This file was judged as of its last record, at {timestamp(last)}, when "
                f"{_rounds(still_open, 'was', 'were')} still open."
            )

    def take_stock(self, now: int | None, leeway_ms: int = 0) -> None:
        """Make the judgements that later records can change: of open rounds, and of void rates.

        `now` is None if open rounds may have ended beyond the data.
        """
        result, terms, carried = self.result, self.terms, self.scan.carried
        still_open = list(carried.unfinished.items())
        self._replay(
            self._packed(
                still_open[at : at + _ROUNDS_A_BATCH],
                carried.register,
                carried.rules,
                now,
                leeway_ms,
            )
            for at in range(0, len(still_open), _ROUNDS_A_BATCH)
        )
        self.scan.check_origins()
        self.scan.witnesses.take_stock()
        result.check_void_rates(terms.allowed_void_rate)
        result.notes += carried.clock.notes()
        if frozen := sum(totals.frozen for totals in result.totals.values()):
            result.notes.append(
                f"{_rounds(frozen, 'is', 'are')} frozen by a restore of the log. A frozen round "
                "must be settled with the player, using the player's receipts."
            )
        result.receipts_checked &= terms.receipt_signatures
        if not terms.receipt_signatures:
            result.notes.append(
                "The signatures of stored receipts were not checked, because --quick was given."
            )
        if terms.reported is not None:
            result.notes.append(
                "Each round's rules and software build were compared with the given reports. The "
                "build is as the dealer declared it, and was not verified. Bet limits were not "
                "compared, since they do not affect the odds."
            )
        if not (terms.is_witnessed or terms.witness_keys):
            result.notes.append(
                "No checkpoint from outside was given, so this check would not notice if the "
                "holder of the log's keys had rewritten the log and signed it again. To rule that "
                "out, give an earlier checkpoint with --checkpoint, or a witness's key with "
                "--witness-key."
            )

    def _replay(self, batches: Iterator[bytes]) -> None:
        for checked in self.workers.map(rounds.check_batch, batches):
            self.scan.add_batch(rounds.unpack(checked))

    def _packed(
        self,
        batch: list[tuple[str, list[Entry]]],
        register: Register,
        rules: dict[str, Entry],
        now: int | None,
        leeway_ms: int = 0,
    ) -> bytes:
        self.advance(sum(len(entries) for _round_id, entries in batch))
        listings = None
        if self.log:
            summaries = self.log.summaries([round_id for round_id, _ in batch])
            listings = {name: astuple(each) for name, each in summaries.items()}
        horizon = max(self.scan.carried.clock.now, now or 0)
        signatures, reported = self.terms.receipt_signatures, self.terms.reported
        return rounds.pack(
            rounds.ReplayBatch(
                register, rules, batch, listings, signatures, now, horizon, reported, leeway_ms
            )
        )


def verify_database(
    log: Reader, terms: VerifyOptions, now: int, workers: Workers, advance: Callable[[int], None]
) -> LogResult:
    """The result of checking the whole log in a database."""
    result = LogResult()
    own = claims_in(map(str, log.tree.checkpoints()), "the database", is_outside=False)
    nodes = NodeCheck(log, result)
    tree = TreeCheck(result, own, terms.checkpoints, nodes)
    run = LogPass(
        result,
        tree,
        LogScan(result, tree, terms.receipts, witness_keys=terms.witness_keys),
        terms,
        workers,
        log,
        advance,
    )
    run.replay_ended(chain(feed_leaves(run, log, 0, log.tree.size()), feed_unsequenced(run, log)))
    check_leftovers(log, result, with_listings=True)
    nodes.finish()
    run.finish(complete_before=inf)
    run.take_stock(now)
    if uncovered := max(result.records - result.checkpoint_size, 0):
        result.notes.append(
            f"{uncovered:,} records were checked, but no valid checkpoint covers them."
        )
    return result


def feed_leaves(run: LogPass, log: Reader, start: int, end: int) -> Iterator[None]:
    """Give the scan the database's leaves from `start` to before `end`, one a step.

    Each stored cosignature is given where the tree has its size, and any beyond the tree last.
    """
    cosigned = log.cosignatures.of_sizes(start or _LOWEST_POSITION)
    due = next(cosigned, None)

    def feed_cosigned(size: float) -> None:
        nonlocal due
        while due and due.size <= size:
            run.scan.add_line(Cosigned(due.note))
            due = next(cosigned, None)

    for entry, filing, stored in log.in_tree_order(start or _LOWEST_POSITION, end):
        feed_cosigned(run.tree.size)
        if isinstance(entry, Entry):
            run.scan.add_leaf(_well_typed(entry), filing, stored)
            yield
        else:
            run.result.report(Finding("gaps", None, f"Record {entry} has been deleted."))
            run.scan.add_hash(entry, stored)
    feed_cosigned(end if end < log.tree.size() else inf)


def feed_unsequenced(run: LogPass, log: Reader, beyond: int = 0) -> Iterator[None]:
    """Give the scan the database's records that have no leaf, one a step."""
    for entry, filing, is_waiting in log.outside_the_tree(beyond):
        round_id = run.scan.add_record(_well_typed(entry), filing)
        if not is_waiting:
            run.result.report(
                Finding(
                    "gaps",
                    round_id,
                    "A record is being kept out of the Merkle tree, so no checkpoint will cover "
                    "it.",
                )
            )
        yield


def check_leftovers(log: Reader, result: LogResult, with_listings: bool) -> None:
    """Report the rows that no record accounts for. `with_listings` reads every round's row."""
    for round_id in log.listed_without_records() if with_listings else ():
        result.report(
            Finding(
                "listing",
                str(round_id),
                "The round is in the log's search index, but its records are gone.",
            )
        )
    for row in log.stray_in_the_outbox():
        detail = (
            f"The database's queue of records that await a checkpoint (the outbox) holds {row}, "
            "which is not a waiting record. This stops the dealer."
        )
        result.report(Finding("gaps", None, detail))


def verify_archive(
    heading: ArchiveHeading,
    items: Iterable[Leaf | Gap | Cosigned],
    terms: VerifyOptions,
    workers: Workers,
    asked_at: int | None = None,
) -> LogResult:
    """The result of checking an archive, or the log that a live server gave at `asked_at`."""
    result = LogResult()
    tree = TreeCheck(result, claims_in([heading.checkpoint], "the file", False), terms.checkpoints)
    scan = LogScan(result, tree, terms.receipts, witness_keys=terms.witness_keys)
    scan.period_starts, ends_early = heading.first, False
    # A round's earlier records may travel with the period, if the round goes on within it.
    may_carry = heading.version >= CARRYING_VERSION
    strays: dict[str, int] = {}

    def feed() -> Iterator[None]:
        nonlocal ends_early
        for item in items:
            if isinstance(item, Cosigned):
                scan.add_line(item)
                continue
            if isinstance(item, Leaf):
                if round_id := scan.add_leaf(item.entry()):
                    if not heading.first <= item.index < heading.end:
                        strays.setdefault(round_id, item.index)
                    elif may_carry:
                        strays.pop(round_id, None)
                yield
                continue
            result.is_whole, scan.follows_a_gap = False, True
            if result.first_gap is None:
                result.first_gap, result.period_end = item.index, heading.end
            ends_early = item.index >= heading.end
            if item.index < heading.end and item.index + (1 << item.level) > heading.first:
                detail = (
                    f"Records from {item.index} on are left out, although they lie within the "
                    "period that the file says it holds."
                )
                result.report(Finding("gaps", None, detail))
            try:
                scan.add_hash(item.index, bytes.fromhex(item.hash), item.level)
            except ProofError as error:
                result.report(
                    Finding(
                        "gaps",
                        None,
                        f"A hash that stands in for omitted records is misplaced: {error}.",
                    )
                )

    run = LogPass(result, tree, scan, terms, workers)
    run.replay_ended(feed())
    scan.witnesses.add_lines_of(heading.checkpoint, scan.register)
    for round_id, index in strays.items():
        detail = f"Record {index} lies outside the period that the file says it holds."
        result.report(Finding("gaps", round_id, detail))
    run.finish(complete_before=result.last_time if result.is_whole else 0)
    if ends_early:
        run.take_stock(None)
    else:
        run.take_stock_of_copy(asked_at)
    if not heading.first <= heading.end <= tree.size:
        result.report(
            Finding(
                "gaps",
                None,
                "The file does not hold all the records that its first line says it holds.",
            )
        )
    if 0 < result.checkpoint_size < tree.size:
        result.report(
            Finding(
                "checkpoint",
                None,
                "The file holds records beyond those that its checkpoint covers.",
            )
        )
    if not (result.is_whole or any(each.closed + each.void for each in result.totals.values())):
        detail = "The file's period holds no finished round to check; export a longer period."
        result.report(Finding("gaps", None, detail, Verdict.INSUFFICIENT))
    if not result.is_whole:
        result.notes.append(
            f"This file holds records {heading.first:,} to {heading.end - 1:,} of {tree.size:,} "
            "with none missing. The log's other rounds were not checked."
        )
        if still_open := len(scan.carried.unfinished):
            result.notes.append(
                f"{_rounds(still_open, 'is', 'are')} still open where this file ends. Each is "
                "replayed in the file of the period in which it ends."
            )
    return result


def _rounds(count: int, singular_verb: str, plural_verb: str) -> str:
    return f"1 round {singular_verb}" if count == 1 else f"{count:,} rounds {plural_verb}"


def _well_typed(entry: Entry) -> Entry:
    """SQLite lets any value into a column."""
    if entry.key_id is None or isinstance(entry.key_id, str):
        return entry
    return replace(entry, key_id=repr(entry.key_id))


class NodeCheck:
    """Proofs are made from stored nodes, so those must be the ones that the records give."""

    def __init__(self, log: Reader, result: LogResult, beyond: int = 0) -> None:
        self._log, self._result, self._beyond = log, result, beyond
        self._stored: dict[int, Iterator[tuple[int, bytes]]] = {}
        self._has_differed = False

    def __call__(self, level: int, start: int, computed: bytes) -> None:
        if level % LEVEL_STEP or self._has_differed:
            return
        if level not in self._stored:
            self._stored[level] = self._log.tree.nodes(level, self._beyond)
        if tuple(next(self._stored[level], ())) != (start, computed):
            self._has_differed = True
            detail = f"The stored hash of records {start} to {start + (1 << level) - 1} is wrong."
            self._result.report(Finding("tree", None, detail))

    def finish(self) -> None:
        """Report a stored node that the records did not give."""
        for level in range(LEVEL_STEP, _MOST_LEVELS, LEVEL_STEP):
            left_over = self._stored.get(level) or self._log.tree.nodes(level, self._beyond)
            if not self._has_differed and (node := next(left_over, None)):
                detail = f"A hash is stored for records from {node[0]} on, which are not all there."
                self._result.report(Finding("tree", None, detail))
