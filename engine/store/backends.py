"""What differs between SQLite and PostgreSQL: connecting, beginning and locking."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

import sqlalchemy as sa

from engine.errors import InputError
from engine.home import Home
from engine.store.postgresql import Postgresql
from engine.store.sqlite import Sqlite

_WRONG_URL = (
    "CUTCARD_DATABASE_URL must look like postgresql://user:password@host/database, "
    "with any other @ written as %40."
)


class Backend(Protocol):
    """What the store needs from one kind of database."""

    name: str  # for messages, so with no password
    engine: sa.Engine

    def exists(self) -> bool:
        """Whether there is a database to connect to. A server is assumed to have one."""

    def begin(self, connection: sa.Connection, write: bool) -> None:
        """Begin a transaction.

        A reader sees one snapshot. A writer sees all that was committed before its locks.
        """

    def lock_log(self, connection: sa.Connection, alone: bool) -> None:
        """Join the log's writers or, with `alone`, wait for them all and keep them out.

        Like every lock, this is held until the transaction ends.
        """

    def lock_names(self, connection: sa.Connection, names: Iterable[str]) -> None:
        """Wait until no other writer of the log holds any of these names, and take them."""

    def lock_table(self, connection: sa.Connection, table: str) -> None:
        """Take turns with all who lock this table, which need not exist yet."""

    def confirm(self, connection: sa.Connection) -> None:
        """Raise an error unless the transaction that is about to end can be relied on."""


def backend_for(home: Home, writable: bool) -> Backend:
    """The database that the home's URL names, or else the home's own SQLite file."""
    if home.database_url is None:
        return Sqlite(home.database, writable)
    try:
        if re.match(r"postgres(ql)?(\+\w+)?://", home.database_url):
            return Postgresql(home.database_url)
        url = sa.make_url(home.database_url)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(_WRONG_URL) from None
    if url.get_backend_name() == "sqlite" and url.database and not (url.host or url.username):
        return Sqlite(Path(url.database), writable)
    raise InputError(_WRONG_URL)
