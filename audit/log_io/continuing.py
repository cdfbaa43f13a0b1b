"""Verification that goes on from a state: only the records beyond it are read.

The state moves on only to a tree whose root a checkpoint key of the trusted log has signed. That
root is worked out from the state's own hashes and the new records, so it also proves that the log
still starts with all that was verified before.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace as with_options
from itertools import chain, takewhile
from math import inf

from msgspec.structs import replace

from audit.log_io.forks import (
    copy_proves_fork,
    database_proves_fork,
    hash_of,
    shorter_copy_proves_fork,
)
from audit.log_io.state import State
from audit.log_io.verifying import (
    LogPass,
    NodeCheck,
    VerifyOptions,
    check_leftovers,
    feed_leaves,
    feed_unsequenced,
)
from audit.verify.log.progress import Findings, Progress
from audit.verify.log.result import Continuation, Finding, LogResult, Totals
from audit.verify.log.scan import LogScan
from audit.verify.log.tree import TreeCheck, TreeClaim, claims_in
from audit.verify.log.uncovered import UncoveredRecords
from audit.verify.log.witnesses import Witnessed
from audit.verify.mismatch import MismatchError
from audit.verify.trust import open_checkpoint
from audit.workers import Workers
from engine.errors import InputError, UnavailableError
from engine.ledger.documents import ArchiveHeading, Cosigned, Gap, Leaf
from engine.ledger.merkle import (
    Frontier,
    ProofError,
    check_consistency,
    prove_consistency,
)
from engine.store.reading import Reader
from engine.store.tree import DamagedTreeError

_PROVEN_FORK = Finding(
    "checkpoint",
    None,
    "The log has been forked: its own key signed a checkpoint that conflicts with one that was "
    "verified before. Keep both copies of the log as evidence.",
)


def continue_archive(
    heading: ArchiveHeading,
    items: Iterator[Leaf | Gap | Cosigned],
    state: State,
    terms: VerifyOptions,
    workers: Workers,
) -> LogResult:
    """The result of going on through an archive. A file that does not come next is refused."""
    size = state.progress.size
    remedy = f"ask the operator for a file made with `audit log export --from-size {size}`"
    verified = f"the state file {state.path} shows {size:,} records verified"
    if heading.first > size:
        raise InputError(
            f"This file starts at record {heading.first:,}, but {verified}, so some would be "
            f"missed; verify the file before it first, or {remedy}."
        )
    if heading.end >= size:
        tree = _tree_of_first(size, items)
        if tree.root() != state.progress.frontier().root():
            is_proven = copy_proves_fork(state.progress, heading.checkpoint, tree, items)
            return _forked(state, "The file", is_proven)
    elif shorter_copy_proves_fork(state.progress, state.seen.opened, heading.checkpoint, items):
        return _forked(state, "The file", is_proven=True)
    if heading.first < size >= heading.end:
        raise InputError(
            f"This file ends after the log's first {heading.end:,} records, and {verified}. It is "
            f"an old file, or the log has lost records; {remedy}."
        )

    def leaves() -> Iterator[Leaf | Cosigned]:
        for item in items:
            if isinstance(item, Gap):
                raise InputError(f"This file leaves out records from {item.index:,} on; {remedy}.")
            yield item

    return _continue_leaves(heading.checkpoint, leaves(), "the file", state, terms, workers)


def continue_server(
    heading: ArchiveHeading,
    leaves_from: Callable[[int], Iterator[Leaf | Cosigned]],
    state: State,
    terms: VerifyOptions,
    workers: Workers,
    asked_at: int,
) -> LogResult:
    """The result of going on through a live server's log, whose heading was given at `asked_at`.

    If the new records do not fit, the earlier ones are fetched too, to tell a fork from damage.
    """
    progress, note, source = state.progress, heading.checkpoint, "the server's log"
    leaves = leaves_from(progress.size)
    result = _continue_leaves(note, leaves, source, state, terms, workers, asked_at)
    is_saved = result.continuation and result.continuation.is_saved
    if is_saved or not 0 < progress.size <= heading.end or _PROVEN_FORK in progress.findings.listed:
        return result
    with suppress(InputError, UnavailableError):  # the run has failed either way
        leaves = leaves_from(0)
        if not copy_proves_fork(progress, note, _tree_of_first(progress.size, leaves), leaves):
            return result
        return _forked(state, source.capitalize(), is_proven=True)
    return result


def _continue_leaves(
    checkpoint: str,
    leaves: Iterable[Leaf | Cosigned],
    source: str,
    state: State,
    terms: VerifyOptions,
    workers: Workers,
    asked_at: int | None = None,
) -> LogResult:
    """The result of going on through the leaves that lie between the state and a checkpoint."""
    (claim,) = claims_in([checkpoint], source, is_outside=False)
    if 0 < claim.size < state.progress.size:
        return _forked(state, source.capitalize(), is_proven=False)
    run = _Run(state, state.progress.result_so_far(), [claim], terms, workers)
    run.replay_ended(map(run.scan.add_line, leaves))
    run.scan.witnesses.add_lines_of(checkpoint, run.scan.register)
    run.mark()
    run.finish(complete_before=0 if run.start else run.result.last_time)
    return run.conclude(asked_at)


def continue_database(
    log: Reader,
    state: State,
    terms: VerifyOptions,
    now: int,
    workers: Workers,
    advance: Callable[[int], None] | None = None,
    step: int | None = None,
    is_survey: bool = False,
) -> LogResult:
    """The result of going on through a database.

    With `step`, it stops at the first checkpoint that is so many records on. A survey is a whole
    check made in such steps: it goes on past damage, so as to find all of it.
    """
    start, newest = state.progress.size, log.tree.signed_size()
    if not (is_survey or _starts_with(log, state.progress)):
        return _forked(state, "The database", database_proves_fork(state.progress, log))
    end = _end_of_step(log, start, step) or max(newest, start)
    is_last, result = end >= newest, state.progress.result_so_far()
    own = claims_in(map(str, log.tree.checkpoints(start)), "the database", is_outside=False)
    nodes = NodeCheck(log, result, start)
    unproven = [each for each in terms.checkpoints if not _is_earlier(log, state.progress, each)]
    run = _Run(
        state,
        result,
        own if is_last else takewhile(lambda claim: claim.size <= end, own),
        with_options(terms, checkpoints=unproven),
        workers,
        nodes,
    )
    run.log, run.advance = log, advance or run.advance
    run.replay_ended(feed_leaves(run, log, start, end))
    run.mark(despite_damage=is_survey)
    if not is_last:
        run.scan.finish(terms.root_key, complete_before=0)
        return run.pause()
    # No checkpoint covers the rest yet. It is checked now, and again by the next run.
    covered, is_whole = result.records, is_survey or not start
    unsigned = feed_leaves(run, log, end, log.tree.size()) if end < log.tree.size() else ()
    run.replay_ended(chain(unsigned, feed_unsequenced(run, log, 0 if is_whole else start)))
    check_leftovers(log, result, with_listings=is_whole)
    nodes.finish()
    run.finish(complete_before=0 if start else inf)
    if uncovered := result.records - covered:
        result.notes.append(
            f"{uncovered:,} records were checked, but no checkpoint covers them yet, so the next "
            "run checks them again."
        )
    return run.conclude(now)


class _Run(LogPass):
    """A pass that starts from a state, and saves it at the end if the new tree is sound."""

    def __init__(
        self,
        state: State,
        result: LogResult,
        own: Iterable[TreeClaim],
        terms: VerifyOptions,
        workers: Workers,
        nodes: NodeCheck | None = None,
    ) -> None:
        self._state, self._before = state, state.progress
        self.start = self._before.size
        tree = TreeCheck(result, own, terms.checkpoints, nodes, self._before.frontier())
        carried = deepcopy(self._before.carried)
        _hold_to_witnesses(state, carried.witnessed, terms, result)
        scan = LogScan(result, tree, terms.receipts, carried, state.seen, terms.witness_keys)
        super().__init__(result, tree, scan, terms, workers)
        self._uncovered = UncoveredRecords(self._before.uncovered, carried)
        scan.on_record = self._uncovered.add
        self._reached: Progress | None = None
        if self.start:
            tree.judge_reached(scan.register)

    def mark(self, despite_damage: bool = False) -> None:
        """Take the records so far as those to be saved, if a checkpoint vouches for just them."""
        result, before, size = self.result, self._before, self.tree.size
        self._state.stop_remembering()
        self._uncovered.is_past_the_checkpoint = True
        is_sound = (
            self.tree.newest_own is not None
            and result.checkpoint_size == size == self.start + result.records
            and self.scan.register.root_key == self.terms.root_key
        )
        if is_sound or despite_damage:
            self._reached = replace(
                before,
                size=size,
                edge=self.tree.edge,
                carried=deepcopy(self.scan.carried),
                totals=deepcopy(list(result.totals.items())),
                first_time=result.first_time,
                notes=list(result.notes),
                quick_records=before.quick_records
                + (0 if self.terms.receipt_signatures else size - self.start),
            )

    def pause(self) -> LogResult:
        """End a run that stops short of the log's end, where open rounds cannot be judged."""
        findings = Findings.of(self.result)
        for finding in self._before.judgements:
            self.result.report(finding)
        return self._save(findings, self._before.judgements, self._before.lapsed, is_paused=True)

    def conclude(self, now: int | None) -> LogResult:
        """End a run that has reached the log's end. A file has no `now`."""
        result, before = self.result, self._before
        self._account_for_uncovered()
        findings, listed = Findings.of(result), len(result.findings)
        if self.log:
            self.take_stock(now)
        else:
            self.take_stock_of_copy(now)
            self._repeat_overdue()
        if self.start:
            self._note_what_is_new()
        return self._save(findings, result.findings[listed:], before.lapsed_after(result.findings))

    def _account_for_uncovered(self) -> None:
        if not (self.log or self._reached):
            return  # a damaged copy shows nothing about them
        findings, lost = self._uncovered.settle(is_database=self.log is not None)
        for finding in findings:
            self.result.report(finding)
        if lost:
            note = (
                f"A restore of the log lost {lost:,} of the records that an earlier run had seen "
                "before any checkpoint covered them."
            )
            self.result.notes.append(note)
            if self._reached:
                self._reached.notes.append(note)

    def _repeat_overdue(self) -> None:
        """A copy may be judged as of an earlier time than the last run was.

        So a round stays overdue until it ends, or the log shows that its own clock had been fast.
        """
        carried = self.scan.carried
        if carried.clock.excursion_count > self._before.carried.clock.excursion_count:
            return
        judged = {each.round_id for each in self.result.findings if each.check == "overdue"}
        unjudged = carried.unfinished.keys() - judged
        for finding in self._before.judgements:
            if finding.check == "overdue" and finding.round_id in unjudged:
                self.result.report(finding)

    def _note_what_is_new(self) -> None:
        result, before = self.result, self._before
        if before.quick_records:
            result.notes.append(
                "Earlier runs used --quick, so the signatures on receipts were not checked in "
                f"{before.quick_records:,} records. To check them, start again with a new --state "
                "file."
            )
        if self.terms.reported is not None:
            result.notes.append(
                "Only the rounds that are new in this run were compared with these reports."
            )
        # In a long log, one bad day hardly moves the rate of the whole.
        alone, earlier = LogResult(), dict(before.totals)
        for group, totals in result.totals.items():
            alone.totals[group] = totals.less(earlier.get(group, Totals()))
        alone.check_void_rates(self.terms.allowed_void_rate)
        result.notes += [f"In this run alone, {each.detail}" for each in alone.findings]

    def _save(
        self,
        findings: Findings,
        judgements: list[Finding],
        lapsed: list[Finding],
        is_paused: bool = False,
    ) -> LogResult:
        result, reached = self.result, self._reached
        if reached:
            self._state.save(
                replace(
                    reached,
                    findings=findings,
                    judgements=judgements,
                    lapsed=lapsed,
                    uncovered=self._uncovered.to_remember(),
                )
            )
        else:
            lapsed = self._before.lapsed
            is_unexplained = findings.count == self._before.findings.count
            if is_unexplained and self.tree.newest_own:
                detail = "The new records are not exactly those that their checkpoint covers."
                result.report(Finding("checkpoint", None, detail))
        size = reached.size if reached else self.start
        result.continuation = Continuation(self.start, size, reached is not None, lapsed, is_paused)
        return result


def _hold_to_witnesses(
    state: State, witnessed: Witnessed, terms: VerifyOptions, result: LogResult
) -> None:
    """Drop the witnesses that are to be dropped, and refuse a run that leaves out any other."""
    for key in terms.dropped_witnesses:
        if witnessed.by_key.pop(key.text, None) is not None:
            size = state.progress.size
            result.notes.append(
                f"After {size:,} records, the witness {key.name} was dropped, so its cosignatures "
                "are no longer required."
            )
    if missing := witnessed.by_key.keys() - {key.text for key in terms.witness_keys}:
        raise InputError(
            f"The state file {state.path} requires the cosignatures of "
            f"{', '.join(sorted(missing))}. Give each witness's key with --witness-key, or stop "
            "requiring a witness with --drop-witness."
        )


def _forked(state: State, source: str, is_proven: bool) -> LogResult:
    progress = state.progress
    result = progress.result_so_far()
    if is_proven:
        result.report(_PROVEN_FORK)
        state.save_findings(Findings.of(result))
    detail = (
        f"{source} does not start with the {progress.size:,} records that were verified before: "
        "since then, records have been deleted, reordered or rewritten, or the log has been forked "
        "into two versions."
    )
    for finding in (*progress.judgements, Finding("checkpoint", None, detail)):
        result.report(finding)
    result.continuation = Continuation(
        progress.size, progress.size, False, progress.lapsed, has_kept_a_fork=is_proven
    )
    return result


def _tree_of_first(size: int, items: Iterator[Leaf | Gap | Cosigned]) -> Frontier:
    """The tree of a file's first `size` records, which are taken from `items`."""
    tree = Frontier()
    while tree.size < size:
        item = next(items, None)
        if isinstance(item, Cosigned):
            continue  # of records that were verified before
        level = item.level if isinstance(item, Gap) else 0
        if item is None or item.index != tree.size or item.index % (1 << level):
            raise InputError(f"This file is damaged at record {tree.size:,}; get a new copy.")
        if item.index + (1 << level) > size:
            raise InputError(f"This file leaves out record {size:,}; get a new copy.")
        tree.append(hash_of(item), level)
    return tree


def _end_of_step(log: Reader, start: int, step: int | None) -> int | None:
    """The first signed size that is `step` records on, unless its last leaf has been lost."""
    end = log.tree.signed_size_from(start + step) if step else None
    return end if end and list(log.in_tree_order(end - 1, end)) else None


def _starts_with(log: Reader, progress: Progress) -> bool:
    try:
        return log.tree.root(progress.size) == progress.frontier().root()
    except DamagedTreeError:
        return False


def _is_earlier(log: Reader, progress: Progress, claim: TreeClaim) -> bool:
    """Whether the database proves that a checkpoint is of a tree within the one verified."""
    if not 0 < claim.size < progress.size:
        return False
    try:
        root = open_checkpoint(progress.carried.register, claim.note).root
        proof = prove_consistency(log.tree.hash_of, claim.size, progress.size)
        check_consistency(claim.size, root, progress.size, progress.frontier().root(), proof)
    except (MismatchError, ProofError, DamagedTreeError):
        return False
    return True
