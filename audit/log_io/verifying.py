"""Feeds a database or an archive through the checks of `audit.verify.log`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Self

from msgspec.structs import astuple, replace

from audit.log_io import files
from audit.verdict import Verdict
from audit.verify.log import rounds
from audit.verify.log.result import Finding, LogResult
from audit.verify.log.scan import LogScan
from audit.verify.log.tree import TreeCheck, TreeClaim, claims_in
from audit.workers import Workers
from engine.home import Home
from engine.ledger.documents import ArchiveHeading, Gap, Leaf
from engine.ledger.merkle import ProofError
from engine.ledger.signing import Entry, PublicKey
from engine.store.reading import Reader
from engine.store.tree import LEVEL_STEP

_ROUNDS_A_BATCH = 500
_LOWEST_POSITION = -(2**63)  # a leaf below zero must be found, not passed over
_MOST_LEVELS = 64


@dataclass(frozen=True)
class VerifyOptions:
    """What the log is held to, all of it from outside."""

    root_key: PublicKey | None
    checkpoints: Sequence[TreeClaim] = ()
    receipts: Sequence[Entry] = ()
    allowed_void_rate: float = 0.02
    receipt_signatures: bool = True
    is_witnessed: bool = False  # whether any checkpoint is other than the dealer's own copy
    reported: rounds.Reported | None = None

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
        claims = [
            claim
            for path in paths
            for claim in claims_in([files.read_checkpoint(path).text], str(path), is_outside=True)
        ]
        root_key = (files.required_root if for_archive else files.trusted_root)(home, key_file)
        is_witnessed = any(path != home.checkpoint for path in paths)
        return cls(root_key, claims, files.read_receipts(receipt_files), is_witnessed=is_witnessed)


def verify_database(
    log: Reader, terms: VerifyOptions, now: int, workers: Workers, advance: Callable[[int], None]
) -> LogResult:
    """The result of checking the whole log in a database."""
    result, size = LogResult(), log.tree.size()
    own = claims_in(map(str, log.tree.checkpoints()), "the database", is_outside=False)
    nodes = _NodeCheck(log, result)
    tree = TreeCheck(result, own, terms.checkpoints, nodes)
    scan = LogScan(result, tree, terms.receipts)

    def feed() -> Iterator[None]:
        for entry, filing, stored in log.in_tree_order(_LOWEST_POSITION, size):
            if isinstance(entry, Entry):
                scan.add_leaf(_well_typed(entry), filing, stored)
                yield
            else:
                result.report(Finding("gaps", None, f"Record {entry} has been deleted."))
                scan.add_hash(entry, stored)
        for entry, filing, is_waiting in log.outside_the_tree():
            round_id = scan.add_record(_well_typed(entry), filing)
            if not is_waiting:
                result.report(Finding("gaps", round_id, "A record is being kept out of the tree."))
            yield

    _replay_all(scan, feed(), terms, log, lambda: now, workers, advance)
    for round_id in log.listed_without_records():
        result.report(
            Finding("listing", str(round_id), "The round is listed, but its records are gone.")
        )
    for row in log.stray_in_the_outbox():
        detail = f"The outbox holds {row}, which no record is waiting for; it stops the dealer."
        result.report(Finding("gaps", None, detail))
    nodes.finish()
    _finish(result, scan, tree, terms, complete_before=inf, may_be_stale=False)
    if uncovered := max(result.records - result.checkpoint_size, 0):
        result.notes.append(
            f"{uncovered:,} records were checked, but are under no sound checkpoint."
        )
    return result


def verify_archive(
    heading: ArchiveHeading, items: Iterable[Leaf | Gap], terms: VerifyOptions, workers: Workers
) -> LogResult:
    """The result of checking an archive, with no database."""
    result = LogResult()
    tree = TreeCheck(result, claims_in([heading.checkpoint], "the file", False), terms.checkpoints)
    scan = LogScan(result, tree, terms.receipts)
    ends_early = False

    def feed() -> Iterator[None]:
        nonlocal ends_early
        for item in items:
            if isinstance(item, Leaf):
                round_id = scan.add_leaf(item.entry())
                if round_id and not heading.first <= item.index < heading.end:
                    detail = f"Record {item.index} lies outside the file's own period."
                    result.report(Finding("gaps", round_id, detail))
                yield
                continue
            result.is_whole, scan.follows_a_gap = False, True
            ends_early = item.index >= heading.end
            if item.index < heading.end and item.index + (1 << item.level) > heading.first:
                detail = f"Records from {item.index} on are left out of the file's own period."
                result.report(Finding("gaps", None, detail))
            try:
                scan.add_hash(item.index, bytes.fromhex(item.hash), item.level)
            except ProofError as error:
                result.report(Finding("gaps", None, f"A gap is misplaced: {error}."))

    # A file is judged as of its own last record, however long it has lain since.
    _replay_all(
        scan,
        feed(),
        terms,
        None,
        lambda: None if ends_early else result.last_time,
        workers,
        lambda _n: None,
    )
    complete_before = result.last_time if result.is_whole else 0
    _finish(result, scan, tree, terms, complete_before, may_be_stale=True)
    if not heading.first < heading.end <= tree.size:
        result.report(Finding("gaps", None, "The file's period does not lie within its tree."))
    if 0 < result.checkpoint_size < tree.size:
        result.report(Finding("checkpoint", None, "The file holds records beyond its checkpoint."))
    if not (result.is_whole or any(each.closed + each.void for each in result.totals.values())):
        detail = "The file's period holds no finished round; export a longer one."
        result.report(Finding("gaps", None, detail, Verdict.INSUFFICIENT))
    if not result.is_whole:
        result.notes.append(
            f"This file holds records {heading.first:,} to {heading.end - 1:,} of {tree.size:,} "
            "with none missing. It cannot show what lies outside them."
        )
    return result


def _replay_all(
    scan: LogScan,
    feeding: Iterator[None],
    terms: VerifyOptions,
    log: Reader | None,
    now: Callable[[], int | None],
    workers: Workers,
    advance: Callable[[int], None],
) -> None:
    def packed(batch: list[tuple[str, list[Entry]]]) -> bytes:
        advance(sum(len(entries) for _round_id, entries in batch))
        summaries = log.summaries([round_id for round_id, _ in batch]) if log else {}
        listings = {name: astuple(each) for name, each in summaries.items()} if log else None
        # A file has no clock but its last record.
        horizon = max(scan.closing_time, (now() or 0) if log else 0)
        signatures = terms.receipt_signatures
        return rounds.pack(
            rounds.ReplayBatch(
                scan.register,
                scan.rules,
                batch,
                listings,
                signatures,
                now(),
                horizon,
                terms.reported,
            )
        )

    def batches() -> Iterator[bytes]:
        for _record in feeding:
            if len(scan.finished) >= _ROUNDS_A_BATCH:
                batch, scan.finished = scan.finished, []
                yield packed(batch)
        rest = [*scan.finished, *scan.unfinished.items()]
        for start in range(0, len(rest), _ROUNDS_A_BATCH):
            yield packed(rest[start : start + _ROUNDS_A_BATCH])

    for checked in workers.map(rounds.check_batch, batches()):
        scan.add_batch(rounds.unpack(checked))


def _finish(
    result: LogResult,
    scan: LogScan,
    tree: TreeCheck,
    terms: VerifyOptions,
    complete_before: float,
    may_be_stale: bool,
) -> None:
    tree.finish(scan.register, may_be_stale)
    scan.finish(terms.root_key, complete_before)
    result.check_void_rates(terms.allowed_void_rate)
    if frozen := sum(totals.frozen for totals in result.totals.values()):
        result.notes.append(f"{frozen:,} rounds are frozen, to be settled against their receipts.")
    if not terms.receipt_signatures:
        result.receipts_checked = False
        result.notes.append("The signatures of stored receipts were not checked.")
    if terms.reported is not None:
        result.notes.append(
            "Each round's math and build were held against the reports. The build is the dealer's "
            "own word, and bet limits are no part of the math."
        )
    if not terms.is_witnessed:
        result.notes.append(
            "No checkpoint from outside was given, so a rewrite by the keys' holder would not show."
        )


def _well_typed(entry: Entry) -> Entry:
    """SQLite lets any value into a column."""
    if entry.key_id is None or isinstance(entry.key_id, str):
        return entry
    return replace(entry, key_id=repr(entry.key_id))


class _NodeCheck:
    """Proofs are made from stored nodes, so those must be the ones that the records give."""

    def __init__(self, log: Reader, result: LogResult) -> None:
        self._log, self._result = log, result
        self._stored: dict[int, Iterator[tuple[int, bytes]]] = {}
        self._has_differed = False

    def __call__(self, level: int, start: int, computed: bytes) -> None:
        if level % LEVEL_STEP or self._has_differed:
            return
        if level not in self._stored:
            self._stored[level] = self._log.tree.nodes(level)
        if tuple(next(self._stored[level], ())) != (start, computed):
            self._has_differed = True
            detail = f"The stored hash of records {start} to {start + (1 << level) - 1} is wrong."
            self._result.report(Finding("tree", None, detail))

    def finish(self) -> None:
        for level in range(LEVEL_STEP, _MOST_LEVELS, LEVEL_STEP):
            left_over = self._stored.get(level) or self._log.tree.nodes(level)
            if not self._has_differed and (node := next(left_over, None)):
                detail = f"A hash is stored for records from {node[0]} on, which are not all there."
                self._result.report(Finding("tree", None, detail))
