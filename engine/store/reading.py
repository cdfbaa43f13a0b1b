"""The queries that read the log."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from msgspec import Struct

from engine.ledger.signing import Entry
from engine.ledger.summary import Filing, RoundSummary
from engine.store.cosignatures import StoredCosignatures
from engine.store.tables import IS_OPEN, leaves, outbox, records, rounds, sealed_seeds
from engine.store.tree import StoredTree, as_bytes

_STREAMED = {"yield_per": 2000}
_MANY: sa.BindParameter[object] = sa.bindparam("many", expanding=True)
_IS_ITS_LEAF = leaves.c.record_id == records.c.id
_ENTRY = (
    as_bytes(records.c.body),
    records.c.key_id,
    as_bytes(records.c.signature),
    leaves.c.position,
)
_ENTRIES = sa.select(*_ENTRY).select_from(records.outerjoin(leaves, _IS_ITS_LEAF))
_ENTRIES_OF_ROUNDS = (
    _ENTRIES.add_columns(records.c.round_id)
    .where(records.c.round_id.in_(_MANY))
    .order_by(records.c.round_id, records.c.seq)
)
_FILED = sa.select(*_ENTRY, *(records.c[name] for name in Filing.__struct_fields__))
_SUMMARIES = sa.select(*(rounds.c[name] for name in RoundSummary.__struct_fields__))
_OPEN_ROUNDS_OF_PLAYERS = _SUMMARIES.where(IS_OPEN, rounds.c.player.in_(_MANY))


def _starts_with(column: sa.ColumnElement[str], prefix: str) -> sa.ColumnElement[bool]:
    """Match a prefix as a range, because a database index can serve a range but not LIKE."""
    return (column >= prefix) & (column < prefix + "\x7f")


IS_KEY = _starts_with(records.c.name, "key/")
_COUNT_KEYS = sa.select(sa.func.count()).where(IS_KEY)


class RoundFilter(Struct, frozen=True):
    """The conditions of a search for rounds. None matches anything; times are of opening."""

    game: str | None = None
    player: str | None = None
    channel: str | None = None
    mode: str | None = None
    status: str | None = None
    since: int | None = None
    before: int | None = None
    rules_digest: str | None = None

    def matches(self, listed: RoundSummary) -> bool:
        return (
            all(getattr(listed, name) == value for name, value in self._columns().items())
            and (self.since is None or listed.opened_at >= self.since)
            and (self.before is None or listed.opened_at < self.before)
        )

    def _columns(self) -> dict[str, str]:
        named = {name: getattr(self, name) for name in self.__struct_fields__ if name in rounds.c}
        return {name: value for name, value in named.items() if value is not None}

    def conditions(self) -> list[sa.ColumnElement[bool]]:
        """The filter as SQL conditions on the `rounds` table."""
        tests = [rounds.c[name] == value for name, value in self._columns().items()]
        if self.since is not None:
            tests.append(rounds.c.opened_at >= self.since)
        if self.before is not None:
            tests.append(rounds.c.opened_at < self.before)
        return tests


class Reader:
    """The queries of the log, within one transaction."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self.tree = StoredTree(connection)
        self.cosignatures = StoredCosignatures(connection)

    def key_entries(self) -> list[Entry]:
        """The genesis and key records, in order."""
        return self._named(_starts_with(records.c.name, "genesis/") | IS_KEY)

    def key_count(self) -> int:
        """The number of key records, which grows whenever a key is added or retired."""
        return self._connection.execute(_COUNT_KEYS).scalar_one()

    def rules(self, digest: str) -> Entry | None:
        """The rules record that is filed under this digest, if there is one."""
        return next(iter(self._named(records.c.name == f"rules/{digest}")), None)

    def entries_of_no_round(self) -> list[Entry]:
        """The genesis, key and rules records, in order."""
        return self._named(_starts_with(records.c.name, ""))

    def entries(self, round_ids: Collection[str]) -> dict[str, list[Entry]]:
        """The records of those rounds that exist, each round's in order."""
        found: dict[str, list[Entry]] = {}
        for row in self._rows(_ENTRIES_OF_ROUNDS, round_ids):
            found.setdefault(row[-1], []).append(Entry(*row[:-1]))
        return found

    def in_tree_order(self, start: int, end: int) -> Iterator[tuple[Entry | int, Filing, bytes]]:
        """Each leaf's record, columns and stored hash. A lost record is given as its index."""
        query = _FILED.add_columns(as_bytes(leaves.c.hash))
        query = query.select_from(leaves.outerjoin(records, _IS_ITS_LEAF)).order_by(
            leaves.c.position
        )
        query = query.where(leaves.c.position >= start, leaves.c.position < end)
        for body, key_id, signature, index, kind, name, round_id, seq, leaf in self._stream(query):
            entry = index if body is None else Entry(body, key_id, signature, index)
            yield entry, Filing(kind, name, round_id, seq), leaf

    def outside_the_tree(self, beyond: int = 0) -> Iterator[tuple[Entry, Filing, bool]]:
        """Each record with no leaf, its columns, and whether it is waiting in the outbox.

        With `beyond`, the search starts at the record that ends a tree of that size, or at the
        oldest that is waiting.
        """
        joined = records.outerjoin(leaves, _IS_ITS_LEAF)
        joined = joined.outerjoin(outbox, outbox.c.record_id == records.c.id)
        query = _FILED.add_columns(outbox.c.record_id).select_from(joined)
        if beyond:
            last = sa.select(leaves.c.record_id).where(leaves.c.position == beyond - 1)
            starts = map(
                self._connection.scalar, (last, sa.select(sa.func.min(outbox.c.record_id)))
            )
            query = query.where(records.c.id >= min(filter(None, starts), default=0))
        for row in self._stream(query.where(leaves.c.position.is_(None)).order_by(records.c.id)):
            yield Entry(*row[:4]), Filing(*row[4:8]), row[8] is not None

    def openings_of(self, wanted: RoundFilter) -> range:
        """The shortest run of leaves that holds the first record of each of these rounds."""
        joined = rounds.join(records, records.c.round_id == rounds.c.round_id).join(
            leaves, _IS_ITS_LEAF
        )
        ends = sa.select(sa.func.min(leaves.c.position), sa.func.max(leaves.c.position))
        first, last = self._connection.execute(
            ends.select_from(joined).where(records.c.seq == 0, *wanted.conditions())
        ).one()
        return range(0) if first is None else range(first, last + 1)

    def steps_before(self, run: range) -> list[Entry]:
        """The records that lie before a run of leaves, of the rounds that go on within it."""
        going_on = sa.select(records.c.round_id).join_from(leaves, records, _IS_ITS_LEAF)
        going_on = going_on.where(leaves.c.position >= run.start, leaves.c.position < run.stop)
        # Adding 0 keeps the database from walking every earlier leaf.
        query = _ENTRIES.where(
            records.c.round_id.in_(going_on.correlate(None)), leaves.c.position + 0 < run.start
        )
        return [Entry(*row) for row in self._connection.execute(query)]

    def round_ids_starting(self, prefix: str, limit: int) -> list[str]:
        """The first `limit` round IDs that start with the prefix, sorted.

        It asks both tables, so that a round missing from one is still found.
        """
        found: set[str] = set()
        for column in (records.c.round_id, rounds.c.round_id):
            query = sa.select(column).where(_starts_with(column, prefix)).distinct()
            found.update(self._connection.scalars(query.order_by(column).limit(limit)))
        return sorted(found)[:limit]

    def search(
        self,
        wanted: RoundFilter,
        limit: int | None = None,
        oldest_first: bool = False,
        after: tuple[int, str] | None = None,
    ) -> Iterator[RoundSummary]:
        """The rounds that match, by default the newest first.

        `after` is the time and the ID of the last round on the page before.
        """
        time, round_id = rounds.c.opened_at, rounds.c.round_id
        query = _SUMMARIES.where(*wanted.conditions())
        if after:
            query = query.where(time >= after[0] if oldest_first else time <= after[0])
            query = query.where((time != after[0]) | (round_id > after[1]))
        query = query.order_by(time if oldest_first else time.desc(), round_id)
        return (RoundSummary(*row) for row in self._stream(query.limit(limit)))

    def open_rounds(self, players: Collection[str]) -> list[RoundSummary]:
        return [RoundSummary(*row) for row in self._rows(_OPEN_ROUNDS_OF_PLAYERS, players)]

    def overdue(self, now: int) -> list[str]:
        """The IDs of the open rounds whose deadline has come."""
        query = sa.select(rounds.c.round_id).where(IS_OPEN, rounds.c.deadline <= now)
        return list(self._connection.scalars(query))

    def summaries(self, round_ids: Collection[str]) -> dict[str, RoundSummary]:
        rows = self._rows(_SUMMARIES.where(rounds.c.round_id.in_(_MANY)), round_ids)
        return {row[0]: RoundSummary(*row) for row in rows}

    def sealed_seeds(self, round_ids: Collection[str]) -> dict[str, bytes]:
        """The encrypted server seeds of those rounds that are open, by round ID.

        For dealers only: a reader's role need not be allowed this table.
        """
        query = sa.select(sealed_seeds).where(sealed_seeds.c.round_id.in_(_MANY))
        return {row[0]: row[1] for row in self._rows(query, round_ids)}

    def some_sealed_seeds(self, limit: int) -> dict[str, bytes]:
        """Like `sealed_seeds`, for any `limit` open rounds."""
        rows = self._connection.execute(sa.select(sealed_seeds).limit(limit))
        return {row[0]: row[1] for row in rows}

    def listed_without_records(self) -> list[str]:
        """The IDs of rounds that have search columns but no records."""
        has_records = sa.exists().where(records.c.round_id == rounds.c.round_id)
        return list(self._connection.scalars(sa.select(rounds.c.round_id).where(~has_records)))

    def stray_in_the_outbox(self) -> list[int]:
        """The record IDs in the outbox that already have a leaf, or that name no record."""
        is_placed = sa.exists().where(leaves.c.record_id == outbox.c.record_id)
        has_record = sa.exists().where(records.c.id == outbox.c.record_id)
        return list(self._connection.scalars(outbox.select().where(is_placed | ~has_record)))

    def games(self) -> list[str]:
        """The IDs of the games that have rounds in the log, sorted."""
        return sorted(self._connection.scalars(sa.select(rounds.c.game).distinct()))

    def count(self, wanted: RoundFilter) -> int:
        query = sa.select(sa.func.count()).select_from(rounds).where(*wanted.conditions())
        return self._connection.execute(query).scalar_one()

    def _named(self, condition: sa.ColumnElement[bool]) -> list[Entry]:
        # Sorted here: asked to order by id, SQLite may walk the whole table to do it.
        rows = self._connection.execute(_ENTRIES.add_columns(records.c.id).where(condition))
        return [Entry(*row[:-1]) for row in sorted(rows, key=lambda row: row[-1])]

    def _rows(self, query: sa.Executable, keys: Collection[object]) -> Sequence[Any]:
        return self._connection.execute(query, {"many": [*keys]}).all() if keys else []

    def _stream(self, query: sa.Executable) -> Iterator[Any]:
        for rows in self._connection.execute(query, execution_options=_STREAMED).partitions():
            yield from rows
