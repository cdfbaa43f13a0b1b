"""The tables of access. Times are milliseconds since 1970; secrets are kept only as SHA-256."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, MetaData, Table, Text

VERSION = 1

metadata = MetaData()

version = Table("access_version", metadata, Column("version", Integer, nullable=False))

tokens = Table(
    "access_tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("revoked_at", BigInteger),
    Column("hash", Text, nullable=False, unique=True),
)

sign_ins = Table(
    "access_sign_ins",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("token_id", ForeignKey(tokens.c.id), nullable=False),
    Column("expires_at", BigInteger, nullable=False),
)

reads = Table(
    "access_reads",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("time", BigInteger, nullable=False),
    Column("token_id", ForeignKey(tokens.c.id), nullable=False),
    Column("request", Text, nullable=False),
)
