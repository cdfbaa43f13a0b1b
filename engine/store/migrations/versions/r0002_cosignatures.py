"""Witnesses' cosignatures. No existing row is touched."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
# So that the roles which were set up for an earlier release go on working.
_GRANT_AS_ON_CHECKPOINTS = """
DO $$ DECLARE held record; BEGIN
    FOR held IN
        SELECT privilege_type, grantee FROM pg_class, aclexplode(relacl)
        WHERE oid = 'checkpoints'::regclass AND privilege_type IN ('SELECT', 'INSERT')
    LOOP
        EXECUTE 'GRANT ' || held.privilege_type || ' ON cosignatures TO '
            || CASE held.grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(held.grantee::regrole AS text) END;
    END LOOP;
END $$
"""


def upgrade() -> None:
    op.create_table(
        "cosignatures",
        sa.Column("witness", _TEXT, primary_key=True),
        sa.Column("size", sa.BigInteger, primary_key=True),
        sa.Column("time", sa.BigInteger, primary_key=True),
        sa.Column("note", _TEXT, nullable=False),
    )
    op.create_index("cosignatures_by_size", "cosignatures", ["size", "time", "witness"])
    if op.get_bind().dialect.name == "sqlite":
        _create_sqlite_triggers()
    else:
        op.execute(
            "CREATE TRIGGER cosignatures_no_change BEFORE UPDATE OR DELETE OR TRUNCATE "
            "ON cosignatures FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
        )
        op.execute(_GRANT_AS_ON_CHECKPOINTS)


def _create_sqlite_triggers() -> None:
    refuse = "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
    for change in ("update", "delete"):
        op.execute(
            f"CREATE TRIGGER cosignatures_no_{change} BEFORE {change} ON cosignatures {refuse}"
        )
    # INSERT OR REPLACE removes a row without firing a delete trigger.
    op.execute(
        "CREATE TRIGGER cosignatures_no_replace BEFORE INSERT ON cosignatures WHEN EXISTS "
        "(SELECT 1 FROM cosignatures WHERE witness = NEW.witness AND size = NEW.size "
        f"AND time = NEW.time) {refuse}"
    )
