"""PostgreSQL: many writers, kept apart by advisory locks."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import sqlalchemy as sa

from engine.errors import UnavailableError

_WAIT_SECONDS = 30
_CONNECT_SECONDS = 10


class Postgresql:
    """The `Backend` for a PostgreSQL server."""

    def __init__(self, url: sa.URL, writable: bool) -> None:
        self.name = url.set(query={}).render_as_string(hide_password=True)
        try:
            self.engine = sa.create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args={"connect_timeout": _CONNECT_SECONDS, "client_encoding": "UTF8"},
                pool_pre_ping=True,  # so that a restarted server costs no request
                hide_parameters=True,
            )
        except ImportError:
            raise UnavailableError(
                "PostgreSQL needs its driver; install cutcard with pip install '.[postgres]'."
            ) from None
        sa.event.listen(self.engine, "connect", _configure_session)
        if writable:
            sa.event.listen(self.engine, "connect", _require_durable_commits)

    def exists(self) -> bool:
        return True

    def begin(self, connection: sa.Connection, write: bool) -> None:
        level = "READ COMMITTED" if write else "REPEATABLE READ, READ ONLY"
        connection.exec_driver_sql(f"SET TRANSACTION ISOLATION LEVEL {level}")

    def lock(self, connection: sa.Connection, names: Iterable[str], shared: bool = False) -> None:
        # Always in the same order, so that two batches cannot deadlock.
        keys = sorted({int.from_bytes(sha256(name.encode()).digest()[:7]) for name in names})
        function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
        statement = f"SELECT {function}(key) FROM unnest(CAST(:keys AS bigint[])) AS key"
        connection.execute(sa.text(statement), {"keys": keys})

    def confirm(self, connection: sa.Connection) -> None:
        """Do nothing: the server's acknowledgement of a commit is enough."""


def _configure_session(connection: Any, _record: object) -> None:
    connection.execute(f"SET lock_timeout = '{_WAIT_SECONDS}s'")
    connection.commit()


def _require_durable_commits(connection: Any, _record: object) -> None:
    # Only "off" acknowledges a commit before it is on disk. Any other value is kept, but made the
    # session's own, so that a reload of the server's settings cannot turn it off.
    fsync, _ = connection.execute(
        "SELECT current_setting('fsync'), set_config('synchronous_commit', "
        "replace(current_setting('synchronous_commit'), 'off', 'on'), false)"
    ).fetchone()
    connection.commit()
    if fsync != "on":
        raise UnavailableError(
            "The PostgreSQL server has fsync off, so a power cut could lose rounds; turn it on."
        )
