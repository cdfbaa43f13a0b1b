import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from engine.errors import UnsupportedError
from engine.store.database import Database
from engine.store.tables import REVISION, metadata
from tests.support.postgres import on_both_databases

pytestmark = on_both_databases

KEYS = {
    "records": "id",
    "leaves": "position",
    "tree_nodes": "level, start",
    "checkpoints": "size",
    "cosignatures": "size, witness, time",
}


@pytest.fixture
def owner(casino):
    """A connection with every right, and the triggers left on."""
    engine = sa.create_engine(casino.url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        yield connection


def test_the_migrations_make_exactly_the_tables(casino, owner):
    assert compare_metadata(MigrationContext.configure(owner), metadata) == []
    assert casino.sql("SELECT * FROM alembic_version") == [(REVISION,)]
    for name, table in metadata.tables.items():
        key = sa.inspect(owner).get_pk_constraint(name)["constrained_columns"]
        assert key == table.primary_key.columns.keys()


def test_the_database_itself_refuses_to_change_the_log(casino, owner, backend):
    for _ in range(6):
        casino.play()
    casino.dealer.checkpoint()
    owner.exec_driver_sql("INSERT INTO cosignatures VALUES ('a witness', 1, 1, 'a note')")
    for table, key in KEYS.items():
        column, everything = key.split(",")[0], f"SELECT * FROM {table}"
        changes = [f"UPDATE {table} SET {column} = {column} + 1000", f"DELETE FROM {table}"]
        upsert = f"WHERE true ON CONFLICT ({key}) DO UPDATE SET {column} = excluded.{column} + 1000"
        changes.append(f"INSERT INTO {table} {everything} {upsert}")
        replace = f"INSERT OR REPLACE INTO {table} {everything}"
        changes.append(replace if backend == "sqlite" else f"TRUNCATE {table}")
        if (backend, table) == ("sqlite", "records"):
            changes += [
                f"REPLACE INTO records (type, body, {unique}) "
                f"SELECT type, body, {unique} FROM records WHERE {unique.split(',')[0]} NOT NULL"
                for unique in ("name", "round_id, seq")
            ]
        before = owner.exec_driver_sql(everything).all()
        assert before
        for change in changes:
            with pytest.raises(sa.exc.DBAPIError, match="the log is append-only"):
                owner.exec_driver_sql(change)
        assert owner.exec_driver_sql(everything).all() == before


def test_a_log_from_a_newer_release_is_left_alone(casino):
    casino.sql("UPDATE alembic_version SET version_num = '9999'")
    for opening in (Database.for_reading, Database.for_writing):
        with pytest.raises(UnsupportedError, match="newer release"):
            opening(casino.home)
