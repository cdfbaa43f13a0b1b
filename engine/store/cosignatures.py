"""The stored cosignatures of witnesses."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import sqlalchemy as sa

from engine.canonical import MAX_INTEGER
from engine.ledger.cosignatures import Cosignature
from engine.store.tables import checkpoints, cosignatures

_FIRST_REVISION = "0002"
_columns = cosignatures.c
_ROWS = sa.select(_columns.size, _columns.time, _columns.witness, sa.cast(_columns.note, sa.Text))
_ONE = _ROWS.limit(1)


class StoredCosignature(NamedTuple):
    """A cosigned note, and the columns by which it is found. Only the note is evidence."""

    size: int
    time: int
    witness: str
    note: str


class StoredCosignatures:
    """The cosignatures as one transaction sees them. A log that is not yet migrated has none."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection

    @cached_property
    def witnesses(self) -> list[str]:
        """The name and key ID of each witness that has cosigned, sorted."""
        found: list[str] = []
        revision = self._connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if revision < _FIRST_REVISION:
            return found
        # One look-up for each witness, where DISTINCT would read every row.
        query = first = sa.select(sa.func.min(_columns.witness))
        while (witness := self._connection.scalar(query)) is not None:
            found.append(witness)
            query = first.where(_columns.witness > witness)
        return found

    def first_covering(self, witness: str, index: int) -> StoredCosignature | None:
        """The witness's earliest cosignature of a tree that holds the record at this index."""
        return self._first(
            _ONE.where(_columns.witness == witness, _columns.size > index).order_by(
                _columns.size, _columns.time
            )
        )

    def last_before(self, witness: str, index: int) -> StoredCosignature | None:
        """The witness's latest cosignature of a tree that does not hold that record."""
        query = _ONE.where(_columns.witness == witness, _columns.size <= index)
        return self._first(query.order_by(_columns.size.desc(), _columns.time.desc()))

    def newest(self, witness: str) -> StoredCosignature | None:
        """The witness's latest cosignature of the largest tree that it has seen."""
        return self._first(
            _ONE.where(_columns.witness == witness).order_by(
                _columns.size.desc(), _columns.time.desc()
            )
        )

    def of_sizes(self, least: int, most: int = MAX_INTEGER) -> Iterator[StoredCosignature]:
        """Those of trees of `least` to `most` records, by size and then time."""
        if not self.witnesses:
            return
        query = _ROWS.where(_columns.size.between(least, most))
        query = query.order_by(_columns.size, _columns.time, _columns.witness)
        with self._connection.execute(query.execution_options(yield_per=1000)) as rows:
            yield from map(StoredCosignature._make, rows)

    def largest_shared_size(self, witnesses: Collection[str]) -> int | None:
        """The size of the newest stored checkpoint that all of these witnesses have cosigned."""
        if not set(witnesses) <= set(self.witnesses):
            return None
        size = checkpoints.c.size
        by_each = [
            sa.exists().where(_columns.witness == witness, _columns.size == size)
            for witness in witnesses
        ]
        query = sa.select(size).where(*by_each).order_by(size.desc()).limit(1)
        shared: int | None = self._connection.scalar(query)
        return shared

    def add(self, new: Cosignature) -> None:
        """Keep a cosignature, unless it is kept already. The caller keeps other writers out."""
        key = {"witness": new.witness, "size": new.checkpoint.size, "time": new.time}
        if self._connection.scalar(sa.select(_columns.size).filter_by(**key)) is None:
            self._connection.execute(cosignatures.insert(), {**key, "note": new.note()})

    def _first(self, query: sa.Executable) -> StoredCosignature | None:
        row = self._connection.execute(query).first() if self.witnesses else None
        return StoredCosignature(*row) if row else None
