"""The tables as they are after the newest migration.

Triggers refuse to change or remove a row of `records`, `leaves`, `tree_nodes`, `checkpoints` or
`cosignatures`, and put each new record into the `outbox` in the same transaction.
"""

from sqlalchemy import (
    BigInteger,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

REVISION = "0002"

# Byte order, whatever the database's locale, so that a prefix is a range.
_TEXT = Text().with_variant(Text(collation="C"), "postgresql")
# SQLite stores a table by its key only if the type is spelt INTEGER.
_KEY = BigInteger().with_variant(Integer, "sqlite")

# Spelt out, since a partial index does not serve a parameter.
IS_OPEN = text("status = 'open'")

metadata = MetaData()

records = Table(
    "records",
    metadata,
    Column("id", _KEY, primary_key=True),
    Column("type", _TEXT, nullable=False),
    Column("name", _TEXT),
    Column("round_id", _TEXT),
    Column("seq", Integer),
    Column("body", LargeBinary, nullable=False),
    Column("key_id", _TEXT),
    Column("signature", LargeBinary),
    UniqueConstraint("name", name="one_record_a_name"),
    UniqueConstraint("round_id", "seq", name="one_record_a_step"),
)

# Records that the sequencer has yet to give a place in the tree.
outbox = Table("outbox", metadata, Column("record_id", _KEY, primary_key=True, autoincrement=False))

leaves = Table(
    "leaves",
    metadata,
    Column("position", _KEY, primary_key=True, autoincrement=False),
    Column("record_id", BigInteger, nullable=False),
    Column("hash", LargeBinary, nullable=False),
    UniqueConstraint("record_id", name="one_leaf_a_record"),
)

# Some levels of the tree, so that a proof need not read every leaf.
tree_nodes = Table(
    "tree_nodes",
    metadata,
    Column("level", Integer, primary_key=True),
    Column("start", BigInteger, primary_key=True),
    Column("hash", LargeBinary, nullable=False),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("size", _KEY, primary_key=True, autoincrement=False),
    Column("note", _TEXT, nullable=False),
)

# Each note is a checkpoint with one witness's line. The other columns are copied from it.
cosignatures = Table(
    "cosignatures",
    metadata,
    Column("witness", _TEXT, primary_key=True),  # its key's name and ID
    Column("size", BigInteger, primary_key=True),
    Column("time", BigInteger, primary_key=True),
    Column("note", _TEXT, nullable=False),
    Index("cosignatures_by_size", "size", "time", "witness"),
)

# Search columns: see engine.ledger.summary.
rounds = Table(
    "rounds",
    metadata,
    Column("round_id", _TEXT, primary_key=True),
    Column("game", _TEXT, nullable=False),
    Column("rules_digest", _TEXT, nullable=False),
    Column("player", _TEXT, nullable=False),
    Column("channel", _TEXT, nullable=False),
    Column("mode", _TEXT, nullable=False),
    Column("currency", _TEXT, nullable=False),
    Column("opened_at", BigInteger, nullable=False),
    Column("deadline", BigInteger, nullable=False),
    Column("status", _TEXT, nullable=False),
    Column("staked", BigInteger, nullable=False),
    Column("paid", BigInteger, nullable=False),
    Column("seed_fingerprint", LargeBinary),  # unknown for a round frozen by a restore
    UniqueConstraint("seed_fingerprint", name="one_round_a_seed"),
    Index("rounds_by_time", "opened_at"),
    Index("rounds_by_player", "player", "opened_at"),
    Index("open_rounds", "player", sqlite_where=IS_OPEN, postgresql_where=IS_OPEN),
)

# The server seeds of open rounds, encrypted. A row goes when its round ends.
sealed_seeds = Table(
    "sealed_seeds",
    metadata,
    Column("round_id", _TEXT, primary_key=True),
    Column("sealed", LargeBinary, nullable=False),
)
