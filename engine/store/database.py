"""Opening the database, bringing it up to date, and its transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Self

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from engine.errors import InputError, UnavailableError, UnsupportedError
from engine.home import Home
from engine.store.backends import Backend, backend_for
from engine.store.reading import Reader
from engine.store.tables import REVISION
from engine.store.writing import Writer

_REVISION_TABLE = "alembic_version"


class NoLogError(InputError):
    """Nothing has been played in this home."""


class Database:
    """An open log database, which is read and written in transactions."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.name = backend.name

    @classmethod
    def for_writing(cls, home: Home) -> Self:
        """The home's database, made on first use, and migrated if an earlier release made it."""
        home.make()
        database = cls(backend_for(home, writable=True))
        with database._closed_on_failure():
            if database._revision() != REVISION:
                with database.transaction(write=True, lock=_REVISION_TABLE) as connection:
                    _migrate(connection)
        return database

    @classmethod
    def for_reading(cls, home: Home) -> Self:
        """The home's database, opened read-only. Raises NoLogError if it holds no log."""
        if home.folder.is_file():
            raise UnavailableError(
                f"{home.folder} is not a folder; set CUTCARD_HOME to the folder that holds the log."
            )
        database = cls(backend_for(home, writable=False))
        with database._closed_on_failure():
            if not database._backend.exists() or database._revision() is None:
                raise NoLogError(
                    f"No round has been logged in {database.name}. Play one with `audit play`, or "
                    "set CUTCARD_HOME to the folder of an existing log."
                )
        return database

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        """One consistent view of the log."""
        with self.transaction(write=False) as connection:
            yield Reader(connection)

    @contextmanager
    def writing(self, alone: bool = False) -> Iterator[Writer]:
        """A transaction that writes all or nothing, and is durable once the block is left.

        With `alone`, every other writer has finished and none starts, as a change of keys needs.
        """
        with self.transaction(write=True) as connection:
            self._backend.lock_log(connection, alone)
            yield Writer(connection, partial(self._backend.lock_names, connection))

    def close(self) -> None:
        self._backend.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    @contextmanager
    def _closed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(self, write: bool, lock: str | None = None) -> Iterator[sa.Connection]:
        """A connection in a transaction. Database errors are raised as UnavailableError.

        Transactions that name the same table in `lock` take turns.
        """
        try:
            with self._backend.engine.begin() as connection:
                self._backend.begin(connection, write)
                if lock:
                    self._backend.lock_table(connection, lock)
                yield connection
                self._backend.confirm(connection)
        except (DBAPIError, sa.exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", "every connection is busy")).partition("\n")[0]
            raise UnavailableError(
                f"Cannot use the log at {self.name} ({cause}); once that is fixed, it is safe to "
                "try again."
            ) from None

    def _revision(self) -> str | None:
        with self.transaction(write=False) as connection:
            if not sa.inspect(connection).has_table(_REVISION_TABLE):
                return None
            revision = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if revision is not None and revision > REVISION:
            raise UnsupportedError("A newer release made this log; upgrade cutcard to use it.")
        return None if revision is None else str(revision)


def _migrate(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "engine.store:migrations")
    command.upgrade(config, "head")
