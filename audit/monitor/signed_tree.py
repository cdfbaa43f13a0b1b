"""Reads every record of the log, and checks the records against its signed checkpoints."""

from collections.abc import Callable, Iterator, Sequence

from audit.verify.heading import heading_of
from audit.verify.log.result import Finding
from audit.verify.mismatch import MismatchError
from audit.verify.trust import open_checkpoint
from engine.ledger.keys import Register
from engine.ledger.merkle import Frontier, leaf_hash
from engine.ledger.signing import Entry
from engine.ledger.summary import Filing
from engine.store.reading import Reader

Report = Callable[[Finding], None]


def signed_roots(
    register: Register, notes: Sequence[str], report: Report
) -> set[tuple[int, bytes]]:
    """Return the size and root of each checkpoint that is properly signed, and report the rest."""
    roots = set()
    for note in notes:
        try:
            checkpoint = open_checkpoint(register, note)
            roots.add((checkpoint.size, checkpoint.root))
        except MismatchError as mismatch:
            report(Finding("checkpoint", None, str(mismatch)))
    return roots


def every_record(
    log: Reader, roots: set[tuple[int, bytes]], report: Report
) -> Iterator[tuple[Entry, Filing]]:
    """Yield each record with its columns: those in the tree in order, then those that wait.

    By the end, anything that keeps them from being the records under `roots` has been reported.
    """
    tree, sizes, unmet = Frontier(), {size for size, _root in roots}, set(roots)
    lost, first_lost = 0, 0
    for entry, filing, leaf in log.in_tree_order(0, log.tree.size()):
        tree.append(leaf)
        if tree.size in sizes:
            unmet.discard((tree.size, tree.root()))
        if isinstance(entry, int):
            lost, first_lost = lost + 1, first_lost if lost else entry
            continue
        if entry.index != tree.size - 1:
            sizes.clear()  # a leaf is missing, so no later checkpoint can be met
        if leaf_hash(entry.body) != leaf:
            detail = f"Record {entry.index:,} was changed after it was added to the log."
            report(Finding("tree", heading_of(entry.body).round or filing.round_id, detail))
        yield entry, filing
    if lost:
        subject = "1 record has" if lost == 1 else f"{lost:,} records have"
        detail = f"{subject} been deleted from the log, starting at record {first_lost:,}."
        report(Finding("tree", None, detail))
    if unmet:
        detail = (
            f"The log's first {min(unmet)[0]:,} records do not match the checkpoint that was "
            "signed for them. Some have been deleted, reordered or rewritten since it was signed."
        )
        report(Finding("checkpoint", None, detail))
    for entry, filing, _is_waiting in log.outside_the_tree():
        yield entry, filing
    if stray := log.stray_in_the_outbox():
        detail = (
            f"Of the newest records, which no checkpoint covers yet, {len(stray):,} cannot be "
            "found."
        )
        report(Finding("outbox", None, detail))
