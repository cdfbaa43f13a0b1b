"""Tells a proven fork from a damaged or foreign copy.

A fork is proven when one of the log's own keys has signed a tree whose first records are not those
that were verified. Anyone can send records that differ; only the keys' holder can sign them.
"""

from collections.abc import Iterable

from audit.verify.log.progress import Progress
from audit.verify.log.result import RepeatFinder
from audit.verify.mismatch import MismatchError
from audit.verify.trust import open_checkpoint
from engine.errors import InputError, UnsupportedError
from engine.ledger.documents import Cosigned, Gap, Leaf
from engine.ledger.merkle import (
    Frontier,
    ProofError,
    check_consistency,
    leaf_hash,
    prove_consistency,
)
from engine.ledger.records import MalformedError, Open, decode
from engine.store.reading import Reader
from engine.store.tree import DamagedTreeError


def hash_of(item: Leaf | Gap) -> bytes:
    """The hash that a line of a file adds to the tree."""
    return bytes.fromhex(item.hash) if isinstance(item, Gap) else leaf_hash(item.record.encode())


def copy_proves_fork(
    progress: Progress, note: str, tree: Frontier, rest: Iterable[Leaf | Gap | Cosigned]
) -> bool:
    """Whether a copy proves a fork. `tree` is of its first records, as many as were verified."""
    if tree.root() == progress.frontier().root():
        return False
    try:
        signed = open_checkpoint(progress.carried.register, note)
        for item in rest:
            _grow(tree, item)
    except (MismatchError, ProofError, InputError):
        return False
    return (tree.size, tree.root()) == (signed.size, signed.root)


def shorter_copy_proves_fork(
    progress: Progress, opened: RepeatFinder, note: str, items: Iterable[Leaf | Gap | Cosigned]
) -> bool:
    """Whether a copy of fewer records than were verified proves a fork.

    An honest one is only an old copy, and so every round in it is among those already `opened`.
    """
    tree, has_unknown_round = Frontier(), False
    try:
        signed = open_checkpoint(progress.carried.register, note)
        for item in items:
            _grow(tree, item)
            if isinstance(item, Leaf) and isinstance(record := decode(item.record.encode()), Open):
                has_unknown_round |= bytes.fromhex(record.round) not in opened
    except (MismatchError, ProofError, InputError, MalformedError, UnsupportedError):
        return False
    is_signed = (tree.size, tree.root()) == (signed.size, signed.root)
    return has_unknown_round and is_signed and signed.size <= progress.size


def database_proves_fork(progress: Progress, log: Reader) -> bool:
    """Whether the first stored checkpoint that reaches the verified size proves a fork."""
    try:
        note = next(iter(log.tree.checkpoints(progress.size)), "")
        signed = open_checkpoint(progress.carried.register, str(note))
        if signed.size < progress.size:
            return False
        root = log.tree.root(progress.size)
        proof = prove_consistency(log.tree.hash_of, progress.size, signed.size)
        check_consistency(progress.size, root, signed.size, signed.root, proof)
    except (MismatchError, ProofError, DamagedTreeError):
        return False
    return root != progress.frontier().root()


def _grow(tree: Frontier, item: Leaf | Gap | Cosigned) -> None:
    if not isinstance(item, Cosigned):
        tree.append(hash_of(item), item.level if isinstance(item, Gap) else 0)
