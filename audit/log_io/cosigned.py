"""Picks the stored cosignatures that a bundle or an archive needs to date its records."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from engine.errors import InputError
from engine.ledger.cosignatures import WitnessKey
from engine.ledger.documents import MAX_COSIGNED, Cosigned, Gap, Leaf
from engine.ledger.merkle import prove_consistency, subtrees_covering
from engine.store.cosignatures import StoredCosignature
from engine.store.reading import Reader


def dating_proofs(log: Reader, indexes: Sequence[int], size: int) -> list[tuple[str, list[bytes]]]:
    """The cosigned notes on either side of each of these records, for every witness.

    Each comes with the proof that the tree of `size` records extends its own.
    """
    stored = log.cosignatures
    # From the last record back, so that it stays covered if there are too many for a bundle.
    nearest = dict.fromkeys(
        find(witness, index)
        for index in reversed(indexes)
        for find in (stored.first_covering, stored.last_before)
        for witness in stored.witnesses
    )
    usable = [each for each in nearest if each and 0 < each.size <= size][:MAX_COSIGNED]
    return [
        (each.note, prove_consistency(log.tree.hash_of, each.size, size)) for each in sorted(usable)
    ]


def with_cosignatures(log: Reader, lines: Iterable[Leaf | Gap]) -> Iterator[Leaf | Gap | Cosigned]:
    """An archive's lines, with each cosigned note put where the tree has reached its size.

    Among records, every one is carried. In a gap only those are that date the records beside
    it, and the gap is split there, so that its hashes are the consistency proof.
    """
    for is_gap, run in groupby(lines, lambda line: isinstance(line, Gap)):
        if is_gap:
            gaps = [line for line in run if isinstance(line, Gap)]
            yield from _split_gap(log, gaps[0].index, gaps[-1].index + (1 << gaps[-1].level))
        else:
            yield from _among_records(log, run)


def notes_of_sizes(log: Reader, least: int, most: int) -> tuple[tuple[int, str], ...]:
    """Each witness's first and last cosigned note of each of these sizes, with the size."""
    first: dict[tuple[int, str], StoredCosignature] = {}
    last = {}
    for each in log.cosignatures.of_sizes(least, most):
        first.setdefault((each.size, each.witness), each)
        last[each.size, each.witness] = each
    return tuple((each.size, each.note) for each in sorted({*first.values(), *last.values()}))


def newest_cosigned_by(log: Reader, keys: Sequence[WitnessKey]) -> str:
    """The log's newest checkpoint that all of these witnesses have cosigned."""
    size = log.cosignatures.largest_shared_size([key.witness for key in keys])
    if size is None:
        raise InputError(
            f"No checkpoint has been cosigned by {' and '.join(key.witness for key in keys)}; "
            "run `audit log cosign` first."
        )
    return next(log.tree.checkpoints(size))


def _among_records(log: Reader, leaves: Iterable[Leaf | Gap]) -> Iterator[Leaf | Gap | Cosigned]:
    stored: Iterator[StoredCosignature] | None = None
    for leaf in leaves:
        if stored is None:
            stored = log.cosignatures.of_sizes(leaf.index + 1)
            due = next(stored, None)
        yield leaf
        while due and due.size <= leaf.index + 1:
            yield Cosigned(due.note)
            due = next(stored, None)


def _split_gap(log: Reader, start: int, end: int) -> Iterator[Gap | Cosigned]:
    stored = log.cosignatures
    ends = {stored.last_before(witness, end) for witness in stored.witnesses}
    # The first at the gap's end may cover records that an earlier file has left uncovered.
    for index in (start, end - 1):
        ends |= {stored.first_covering(witness, index) for witness in stored.witnesses}
    for each in sorted(each for each in ends if each and start < each.size <= end):
        yield from gaps_between(log, start, each.size)
        yield Cosigned(each.note)
        start = each.size
    yield from gaps_between(log, start, end)


def gaps_between(log: Reader, start: int, end: int) -> Iterator[Gap]:
    """The fewest gaps that stand for the records from `start` to before `end`."""
    for subtree in subtrees_covering(start, end):
        yield Gap(subtree.start, subtree.level, log.tree.hash_of(subtree).hex())
