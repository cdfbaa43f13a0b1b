"""The stored Merkle tree and its checkpoints."""

from collections.abc import Iterator

import sqlalchemy as sa

from engine.errors import UnavailableError
from engine.ledger.merkle import Frontier, Subtree, leaf_hash, range_hash, subtrees_covering
from engine.store.bulk import insert_rows
from engine.store.tables import checkpoints, leaves, outbox, records, tree_nodes

# Every fourth level is stored. Any other node is at most eight stored ones joined.
LEVEL_STEP = 4
_RECORDS_AT_ONCE = 10_000


class DamagedTreeError(UnavailableError):
    """A hash that the stored tree should hold is missing."""

    def __init__(self) -> None:
        super().__init__(
            "Some stored hashes of the log's Merkle tree are missing; run `audit log verify` to "
            "see what is wrong."
        )


def as_bytes(column: sa.ColumnElement[bytes]) -> sa.ColumnElement[bytes]:
    """The column cast to bytes, since SQLite lets any value into any column."""
    return sa.cast(column, sa.LargeBinary)


class StoredTree:
    """The log's Merkle tree and checkpoints, as one transaction sees them."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._hashes: dict[Subtree, bytes] = {}

    def size(self) -> int:
        last = self._connection.scalar(sa.select(sa.func.max(leaves.c.position)))
        return 0 if last is None else int(last) + 1

    def root(self, size: int) -> bytes:
        """The root hash of the tree of the first `size` leaves."""
        return range_hash(self.hash_of, 0, size)

    def hash_of(self, subtree: Subtree) -> bytes:
        """A subtree's hash, from the stored ones. Raises DamagedTreeError if any is missing."""
        if subtree not in self._hashes:
            level = subtree.level - subtree.level % LEVEL_STEP
            if level:
                start, query = tree_nodes.c.start, sa.select(as_bytes(tree_nodes.c.hash))
                query = query.where(tree_nodes.c.level == level)
            else:
                start, query = leaves.c.position, sa.select(as_bytes(leaves.c.hash))
            query = query.where(start >= subtree.start, start < subtree.end).order_by(start)
            parts = Frontier()
            for part in self._connection.scalars(query):
                parts.append(part)
            if parts.size != 1 << subtree.level - level:
                raise DamagedTreeError
            self._hashes[subtree] = parts.root()
        return self._hashes[subtree]

    def nodes(self, level: int, beyond: int = 0) -> Iterator[tuple[int, bytes]]:
        """The first leaf's index and the hash of each stored node of this level, in order.

        Those that lie within the first `beyond` leaves are left out.
        """
        query = sa.select(tree_nodes.c.start, as_bytes(tree_nodes.c.hash))
        if beyond:
            query = query.where(tree_nodes.c.start > beyond - (1 << level))
        query = query.where(tree_nodes.c.level == level).order_by(tree_nodes.c.start)
        yield from self._connection.execute(query.execution_options(yield_per=1000))

    def newest_checkpoint(self) -> str | None:
        query = sa.select(checkpoints.c.note).order_by(checkpoints.c.size.desc()).limit(1)
        note: str | None = self._connection.scalar(query)
        return note

    def signed_size(self) -> int:
        """The number of records that the newest checkpoint covers, or 0 if there is none."""
        return self._connection.scalar(sa.select(sa.func.max(checkpoints.c.size))) or 0

    def signed_size_from(self, size: int) -> int | None:
        """The size of the first checkpoint that covers at least so many records, if any does."""
        query = sa.select(sa.func.min(checkpoints.c.size)).where(checkpoints.c.size >= size)
        found: int | None = self._connection.scalar(query)
        return found

    def checkpoints(self, from_size: int = 0) -> Iterator[str]:
        """Every stored checkpoint of at least this size, as a signed note, the oldest first."""
        query = sa.select(checkpoints.c.note).order_by(checkpoints.c.size)
        if from_size:
            query = query.where(checkpoints.c.size >= from_size)
        yield from self._connection.scalars(query.execution_options(yield_per=1000))

    def add_checkpoint(self, size: int, note: str) -> None:
        self._connection.execute(checkpoints.insert(), {"size": size, "note": note})

    def has_waiting(self) -> bool:
        """Whether any record is waiting in the outbox."""
        return self._connection.scalar(outbox.select().limit(1)) is not None

    def drain_outbox(self) -> int:
        """Give each waiting record the next leaf, and return the tree's size.

        The outbox is read, never `id > last`: on PostgreSQL that would skip late commits for good.
        The caller holds the sequencer's lock, and the primary key of the leaves stops any writer
        that does not.
        """
        size = self.size()
        frontier = Frontier(size, [self.hash_of(each) for each in subtrees_covering(0, size)])
        query = sa.select(records.c.id, as_bytes(records.c.body)).join_from(
            outbox, records, outbox.c.record_id == records.c.id
        )
        query = query.order_by(outbox.c.record_id).limit(_RECORDS_AT_ONCE)
        while waiting := self._connection.execute(query).all():
            first, new_leaves, new_nodes = frontier.size, [], []
            for record_id, body in waiting:
                leaf = leaf_hash(body)
                new_leaves.append((frontier.size, record_id, leaf))
                for level, node in frontier.append(leaf):
                    if level % LEVEL_STEP == 0:
                        new_nodes.append((level, frontier.size - (1 << level), node))
            insert_rows(self._connection, leaves, ("position", "record_id", "hash"), new_leaves)
            insert_rows(self._connection, tree_nodes, ("level", "start", "hash"), new_nodes)
            placed = sa.select(leaves.c.record_id).where(leaves.c.position >= first)
            self._connection.execute(outbox.delete().where(outbox.c.record_id.in_(placed)))
            if len(waiting) < _RECORDS_AT_ONCE:
                break
        return frontier.size
