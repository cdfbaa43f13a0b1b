"""PostgreSQL: many writers, kept apart by locks that need the right to write.

Any role may take any advisory lock, so a reader could stop the dealers with one. Nothing is kept
in a session either, since a pooler may give each transaction another.
"""

from collections.abc import Iterable

import sqlalchemy as sa

from engine.errors import UnavailableError
from engine.store.postgresql_url import read_url
from engine.store.tables import sealed_seeds

_WAIT_SECONDS = 30
# A writer that is silent for this long loses its locks, before those who wait for them give up.
_SILENT_SECONDS = 15
_CONNECT_SECONDS = 10
_MAKING_TABLES = int.from_bytes(b"cutcard")

# Only "off" acknowledges a commit before it is on disk. Any other value is kept, but made the
# transaction's own, so that a reload of the server's settings cannot turn it off.
_PREPARE_TO_WRITE = """
SELECT current_setting('fsync'), pg_postmaster_start_time(), pg_backend_pid(), set_config(
    'synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true
)"""
_NAMES = "CAST(:names AS text[])"
_CLAIM = sa.text(f"INSERT INTO {sealed_seeds.name} SELECT unnest({_NAMES}), ''")
_REMOVE_CLAIMS = sa.text(f"DELETE FROM {sealed_seeds.name} WHERE round_id = ANY({_NAMES})")


class Postgresql:
    """The `Backend` for a PostgreSQL server."""

    def __init__(self, url: str) -> None:
        self.name, rest, servers = read_url(url)
        try:
            self.engine = sa.create_engine(
                rest.set(drivername="postgresql+psycopg"),
                connect_args={
                    "connect_timeout": _CONNECT_SECONDS,
                    "client_encoding": "UTF8",
                    "prepare_threshold": None,  # a prepared statement belongs to one session
                    **servers,
                },
                pool_pre_ping=True,  # so that a restarted server costs no request
                hide_parameters=True,
            )
        except ImportError:
            raise UnavailableError(
                "PostgreSQL needs its driver; install cutcard with pip install '.[postgres]'."
            ) from None

    def exists(self) -> bool:
        return True

    def begin(self, connection: sa.Connection, write: bool) -> None:
        level = "READ COMMITTED" if write else "REPEATABLE READ, READ ONLY"
        limits = {"lock_timeout": _WAIT_SECONDS}
        if write:
            # The second is for a writer that falls silent while the server is sending to it.
            limits["idle_in_transaction_session_timeout"] = _SILENT_SECONDS
            limits["tcp_user_timeout"] = _SILENT_SECONDS
        settings = [f"SET LOCAL {name} = '{seconds}s'" for name, seconds in limits.items()]
        connection.exec_driver_sql(
            "; ".join([f"SET TRANSACTION ISOLATION LEVEL {level}", *settings])
        )
        if write:
            _prepare_to_write(connection)

    def lock_log(self, connection: sa.Connection, alone: bool) -> None:
        mode = "SHARE ROW EXCLUSIVE" if alone else "ROW EXCLUSIVE"
        connection.exec_driver_sql(f"LOCK TABLE {sealed_seeds.name} IN {mode} MODE")

    def lock_names(self, connection: sa.Connection, names: Iterable[str]) -> None:
        """Insert a row for each name, and delete it again, so that no one ever sees it.

        Whoever inserts the same key must wait until this transaction ends: see "Index Uniqueness
        Checks" in PostgreSQL's manual. The table is the one that readers have no right to.
        """
        # Always in the same order, so that two batches cannot deadlock.
        if claims := sorted({f"lock/{name}" for name in names}):
            connection.execute(_CLAIM, {"names": claims})
            connection.execute(_REMOVE_CLAIMS, {"names": claims})

    def lock_table(self, connection: sa.Connection, table: str) -> None:
        if not sa.inspect(connection).has_table(table):
            # Until the tables are made there is nothing else to lock, and no dealing to stop.
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MAKING_TABLES})")
        if sa.inspect(connection).has_table(table):
            connection.exec_driver_sql(f"LOCK TABLE {table} IN SHARE UPDATE EXCLUSIVE MODE")

    def confirm(self, connection: sa.Connection) -> None:
        """Do nothing: the server's acknowledgement of a commit is enough."""


def _prepare_to_write(connection: sa.Connection) -> None:
    fsync, *session, _ = connection.exec_driver_sql(_PREPARE_TO_WRITE).one()
    if fsync != "on":
        raise UnavailableError(
            "The PostgreSQL server has fsync off, so a power cut could lose rounds; turn fsync on "
            "in the server's settings."
        )
    # Behind a pooler a connection outlives a failover, but what was noted of its server must not.
    if connection.info.get("session") != session:
        connection.info.update(session=session, notes={})
