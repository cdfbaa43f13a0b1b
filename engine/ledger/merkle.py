"""The Merkle tree of RFC 6962, section 2.1, and its two kinds of proof.

    leaf = SHA-256(0x00 + record)        node = SHA-256(0x01 + left + right)

A tree of n leaves splits at the largest power of two below n. A *subtree* here is a complete one:
the 2^level leaves that start at a multiple of that number. A proof lists the hashes of ranges of
leaves, the one nearest the leaf first; prover and checker get those ranges from the same function.
"""

from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

HASH_BYTES = 32
EMPTY_ROOT = sha256(b"").digest()


class ProofError(ValueError):
    """The proof does not show what it claims."""


class Subtree(NamedTuple):
    """A complete subtree: the 2^level leaves from `start`."""

    level: int
    start: int  # the index of its first leaf

    @property
    def end(self) -> int:
        return self.start + (1 << self.level)


SubtreeHash = Callable[[Subtree], bytes]


def leaf_hash(record: bytes) -> bytes:
    return sha256(b"\x00" + record).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def subtrees_covering(start: int, end: int) -> Iterator[Subtree]:
    """The fewest subtrees that make up the leaves from `start` to before `end`."""
    while start < end:
        level = (end - start).bit_length() - 1
        if start:
            level = min(level, (start & -start).bit_length() - 1)
        yield Subtree(level, start)
        start += 1 << level


def range_hash(hash_of: SubtreeHash, start: int, end: int) -> bytes:
    """The root of a tree, if `start` is 0, or else of a range that a proof names."""
    return _joined([hash_of(subtree) for subtree in subtrees_covering(start, end)])


class Frontier:
    """A growing tree, of which only the subtrees along the right edge are kept."""

    def __init__(self, size: int = 0, hashes: Sequence[bytes] = ()) -> None:
        self.size = size
        self._hashes = list(hashes)

    @property
    def hashes(self) -> tuple[bytes, ...]:
        """The hashes of the subtrees along the right edge, the largest first."""
        return tuple(self._hashes)

    def append(self, new: bytes, level: int = 0) -> list[tuple[int, bytes]]:
        """Add a leaf's hash, or a subtree's. Return the level and hash of each node completed."""
        if self.size % (1 << level):
            raise ProofError(f"a subtree of level {level} cannot start at leaf {self.size}")
        completed, before = [], self.size
        self.size += 1 << level
        while before >> level & 1:
            level, new = level + 1, node_hash(self._hashes.pop(), new)
            completed.append((level, new))
        self._hashes.append(new)
        return completed

    def root(self) -> bytes:
        return _joined(self._hashes)


def prove_inclusion(hash_of: SubtreeHash, index: int, size: int) -> list[bytes]:
    """The proof that leaf `index` is in the tree of `size` leaves (RFC 6962, 2.1.1)."""
    return [range_hash(hash_of, each.start, each.stop) for each in _siblings(index, size)]


def check_inclusion(
    leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes
) -> None:
    """Raise ProofError unless the proof puts this leaf hash at `index` in the tree with `root`."""
    if not 0 <= index < size:
        raise ProofError(f"a tree of {size} records has no record {index}")
    computed = leaf
    for sibling, other in _paired(_siblings(index, size), proof, leaf, root):
        computed = (
            node_hash(other, computed) if sibling.start < index else node_hash(computed, other)
        )
    if computed != root:
        raise ProofError("the proof leads to another root hash")


def prove_consistency(hash_of: SubtreeHash, old_size: int, size: int) -> list[bytes]:
    """The proof that the tree of `size` leaves extends that of `old_size` (RFC 6962, 2.1.2)."""
    if old_size in (0, size):
        return []
    shared, siblings = _consistency_path(old_size, size)
    ranges = [shared, *siblings] if shared.start else siblings
    return [range_hash(hash_of, each.start, each.stop) for each in ranges]


def check_consistency(
    old_size: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]
) -> None:
    """Raise ProofError unless the proof shows that the new tree extends the old, non-empty one."""
    if not 0 < old_size <= size:
        raise ProofError(f"a tree of {size} records cannot be shown to extend one of {old_size}")
    shared, siblings = _consistency_path(old_size, size)
    # If the old tree is itself a subtree of the new one, its root is left out of the proof.
    first, *rest = proof if shared.start and proof else [old_root, *proof]
    old = new = first
    for sibling, other in _paired(siblings, rest, *([first] if siblings else [])):
        if sibling.start < shared.start:
            old, new = node_hash(other, old), node_hash(other, new)
        else:
            new = node_hash(new, other)
    if (old, new) != (old_root, root):
        raise ProofError("the proof leads to another root hash")


def _joined(hashes: Sequence[bytes]) -> bytes:
    if not hashes:
        return EMPTY_ROOT
    joined = hashes[-1]
    for left in reversed(hashes[:-1]):
        joined = node_hash(left, joined)
    return joined


def _halves(leaves: range) -> tuple[range, range]:
    middle = leaves.start + (1 << (leaves.stop - leaves.start - 1).bit_length() - 1)
    return range(leaves.start, middle), range(middle, leaves.stop)


def _siblings(index: int, size: int) -> list[range]:
    leaves, siblings = range(size), []
    while leaves.stop - leaves.start > 1:
        left, right = _halves(leaves)
        leaves, sibling = (left, right) if index < left.stop else (right, left)
        siblings.append(sibling)
    return siblings[::-1]


def _consistency_path(old_size: int, size: int) -> tuple[range, list[range]]:
    """The largest node that ends where the old tree does, and the siblings above it."""
    leaves, siblings = range(size), []
    while leaves.stop != old_size:
        left, right = _halves(leaves)
        leaves, sibling = (left, right) if old_size <= left.stop else (right, left)
        siblings.append(sibling)
    return leaves, siblings[::-1]


def _paired(
    ranges: Sequence[range], proof: Sequence[bytes], *other_hashes: bytes
) -> Iterator[tuple[range, bytes]]:
    if len(proof) != len(ranges):
        raise ProofError("the proof has the wrong number of hashes")
    if any(len(each) != HASH_BYTES for each in (*proof, *other_hashes)):
        raise ProofError("a hash has the wrong length")
    return zip(ranges, proof, strict=True)
