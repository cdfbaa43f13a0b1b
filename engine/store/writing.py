"""Every change that is made to the log. Each takes many rows, so that rounds can share a commit."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from operator import attrgetter

import sqlalchemy as sa
from msgspec.structs import astuple

from engine.ledger.records import Record
from engine.ledger.signing import Entry
from engine.ledger.summary import Filing, RoundSummary, filing_of
from engine.store.bulk import insert_rows, update_rows
from engine.store.reading import IS_KEY, Reader
from engine.store.tables import outbox, records, rounds, sealed_seeds
from rng.errors import GeneratorError

_MANY: sa.BindParameter[object] = sa.bindparam("many", expanding=True)
_DELETE_SEEDS = sealed_seeds.delete().where(sealed_seeds.c.round_id.in_(_MANY))
_FINGERPRINTS = sa.select(rounds.c.round_id).where(rounds.c.seed_fingerprint.in_(_MANY))
_RECORD_COLUMNS = (*Filing.__struct_fields__, "body", "key_id", "signature")
_ROUND_COLUMNS = (*RoundSummary.__struct_fields__, "seed_fingerprint")
_CHANGING_COLUMNS = ("deadline", "status", "staked", "paid", "round_id")


class RepeatedSeedError(GeneratorError):
    """A new round's server seed is that of another round."""

    def __init__(self) -> None:
        super().__init__(
            "The entropy source gave a server seed that it had given before, so it cannot be "
            "trusted."
        )


class Writer(Reader):
    """The changes that can be made to the log, and its queries, within one transaction."""

    def __init__(self, connection: sa.Connection, lock: Callable[[Iterable[str]], None]) -> None:
        super().__init__(connection)
        self.lock = lock  # waits until no other writer holds any of these names
        # Kept for as long as the server's session. The next may lead to another copy of the log.
        self.connection_notes: dict[str, bool] = connection.info.setdefault("notes", {})

    def append(self, new: Sequence[tuple[Record, Entry]]) -> None:
        """Add records to the log. They wait in the outbox for their place in the tree."""
        rows = [
            (*astuple(filing_of(record)), entry.body, entry.key_id, entry.signature)
            for record, entry in new
        ]
        insert_rows(self._connection, records, _RECORD_COLUMNS, rows)

    def add_rounds(self, new: Sequence[tuple[RoundSummary, bytes | None]]) -> None:
        """Add the search columns of new rounds, each with its seed's fingerprint."""
        rows = [(*astuple(summary), mark) for summary, mark in new]
        try:
            insert_rows(self._connection, rounds, _ROUND_COLUMNS, rows)
        except sa.exc.IntegrityError as error:
            # On PostgreSQL, `has_used_any` cannot see a seed that is still being committed.
            if "one_round_a_seed" in str(error.orig):
                raise RepeatedSeedError from None
            raise

    def update_rounds(self, summaries: Sequence[RoundSummary]) -> None:
        rows = list(map(attrgetter(*_CHANGING_COLUMNS), summaries))
        update_rows(self._connection, rounds, _CHANGING_COLUMNS, rows)

    def has_waiting_key(self) -> bool:
        """Whether a key record is still in the outbox."""
        is_waiting = sa.exists().where(outbox.c.record_id == records.c.id)
        query = sa.select(records.c.id).where(IS_KEY, is_waiting).limit(1)
        return self._connection.scalar(query) is not None

    def has_used_any(self, seed_fingerprints: Collection[bytes]) -> bool:
        """Whether any logged round has one of these seed fingerprints."""
        return bool(self._rows(_FINGERPRINTS, seed_fingerprints))

    def keep_seeds(self, sealed_by_round: Mapping[str, bytes]) -> None:
        rows = list(sealed_by_round.items())
        insert_rows(self._connection, sealed_seeds, ("round_id", "sealed"), rows)

    def drop_seeds(self, round_ids: Collection[str]) -> None:
        if round_ids:
            self._connection.execute(_DELETE_SEEDS, {"many": [*round_ids]})
