"""Who may use the service.

A secret is 256 random bits, so a plain hash protects it. With SQLite the tables have a file of
their own, so that recording a read never waits for a commit of the dealer's, or holds one up.
"""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple, Self, TypeAlias

import sqlalchemy as sa

from audit.service.auth.tables import VERSION, metadata, reads, sign_ins, tokens, version
from engine.errors import InputError, NotFoundError, UnsupportedError
from engine.home import Home
from engine.schema import quoted
from engine.store.backends import backend_for
from engine.store.database import Database

Role: TypeAlias = Literal["operator", "regulator", "tester"]

SIGN_IN_SECONDS = 12 * 60 * 60
_SECRET_BYTES = 32


class Token(NamedTuple):
    """A named right to use the service in one role. It does not hold its secret."""

    id: str
    name: str
    role: Role
    created_at: int
    revoked_at: int | None = None

    @property
    def only_player(self) -> str | None:
        """The one player reference that a tester may use, or None for any other role."""
        return f"tester-{self.id}" if self.role == "tester" else None


class Read(NamedTuple):
    """The record of one request that a regulator made."""

    time: int
    token_id: str
    name: str
    request: str


_TOKENS = sa.select(*(tokens.c[name] for name in Token._fields))
_IN_FORCE = _TOKENS.where(tokens.c.revoked_at.is_(None))
_HASHES: sa.BindParameter[object] = sa.bindparam("hashes", expanding=True)
_BY_TOKEN = _IN_FORCE.add_columns(tokens.c.hash).where(tokens.c.hash.in_(_HASHES))
_BY_SIGN_IN = (
    _IN_FORCE.add_columns(sign_ins.c.hash)
    .join(sign_ins)
    .where(sign_ins.c.hash.in_(_HASHES), sign_ins.c.expires_at > sa.bindparam("now"))
)


def new_secret() -> str:
    return secrets.token_hex(_SECRET_BYTES)


class _FileOfItsOwn(Home):
    @property
    def database(self) -> Path:
        return self.folder / "access.sqlite3"


class Access:
    """The store of tokens, console sign-ins and regulators' reads."""

    def __init__(self, home: Home) -> None:
        """Opens the store, and makes its tables on first use."""
        home.make()
        place = home if home.uses_postgresql else _FileOfItsOwn(home.folder)
        self._database = Database(backend_for(place, writable=True))
        with self._changing() as connection:
            metadata.create_all(connection)
            if (found := connection.scalar(version.select())) is None:
                connection.execute(version.insert(), {"version": VERSION})
            elif found > VERSION:
                raise UnsupportedError(
                    "A newer release wrote this file of tokens. Upgrade cutcard."
                )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def create(self, role: Role, name: str | None, now: int) -> tuple[Token, str]:
        """A new token and its secret, which is not stored and cannot be shown again."""
        token_id, secret = secrets.token_hex(4), f"cutcard_{new_secret()}"
        token = Token(token_id, name or f"{role}-{token_id}", role, now)
        with self._changing() as connection:
            if connection.scalar(_IN_FORCE.where(tokens.c.name == token.name)):
                raise InputError(
                    f"A token named {quoted(name)} already exists; choose another name."
                )
            connection.execute(tokens.insert(), token._asdict() | {"hash": _hash(secret)})
        return token, secret

    def tokens(self) -> list[Token]:
        """Every token, revoked or not, the oldest first."""
        with self._database.transaction(write=False) as connection:
            return [*map(Token._make, connection.execute(_TOKENS.order_by(tokens.c.created_at)))]

    def revoke(self, id_or_name: str, now: int) -> Token:
        with self._changing() as connection:
            for column in (tokens.c.id, tokens.c.name):
                if row := connection.execute(_IN_FORCE.where(column == id_or_name)).first():
                    change = tokens.update().where(tokens.c.id == row.id)
                    connection.execute(change, {"revoked_at": now})
                    return Token._make(row)._replace(revoked_at=now)
        raise NotFoundError("No valid token has that ID or name; `audit tokens` lists them.")

    def holders(self, shown: Collection[str]) -> dict[str, Token]:
        """The tokens in force that have these secrets."""
        return self._look_up(_BY_TOKEN, shown)

    def signed_in(self, cookies: Collection[str], now: int) -> dict[str, Token]:
        """The token in force behind each of these cookies whose sign-in has not expired."""
        return self._look_up(_BY_SIGN_IN, cookies, now=now)

    def sign_in(self, token: Token, now: int) -> str:
        """The cookie of a new sign-in with this token."""
        cookie, end = new_secret(), now + 1000 * SIGN_IN_SECONDS
        with self._changing() as connection:
            connection.execute(sign_ins.delete().where(sign_ins.c.expires_at <= now))
            row = {"hash": _hash(cookie), "token_id": token.id, "expires_at": end}
            connection.execute(sign_ins.insert(), row)
        return cookie

    def sign_out(self, cookie: str) -> None:
        with self._changing() as connection:
            connection.execute(sign_ins.delete().where(sign_ins.c.hash == _hash(cookie)))

    def record_read(self, token: Token, request: str, now: int) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(
                reads.insert(), {"time": now, "token_id": token.id, "request": request}
            )

    def reads(self, limit: int) -> list[Read]:
        """The last `limit` reads by regulators, the newest first."""
        query = sa.select(reads.c.time, reads.c.token_id, tokens.c.name, reads.c.request)
        query = query.join_from(reads, tokens).order_by(reads.c.id.desc()).limit(limit)
        with self._database.transaction(write=False) as connection:
            return [*map(Read._make, connection.execute(query))]

    def _look_up(
        self, query: sa.Executable, shown: Collection[str], **values: int
    ) -> dict[str, Token]:
        if not (by_hash := {_hash(secret): secret for secret in shown}):
            return {}
        with self._database.transaction(write=False) as connection:
            rows = connection.execute(query, {"hashes": [*by_hash], **values})
            return {by_hash[row[-1]]: Token._make(row[:-1]) for row in rows}

    @contextmanager
    def _changing(self) -> Iterator[sa.Connection]:
        with self._database.transaction(write=True, lock=version.name) as connection:
            yield connection


def _hash(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
