"""Many rows at once, straight to the driver: binding by name would cost more than the writing."""

from collections.abc import Sequence

import sqlalchemy as sa

Rows = Sequence[tuple[object, ...]]


def insert_rows(
    connection: sa.Connection, table: sa.Table, columns: Sequence[str], rows: Rows
) -> None:
    marks = ", ".join([_mark(connection)] * len(columns))
    _execute(connection, f"INSERT INTO {table.name} ({', '.join(columns)}) VALUES ({marks})", rows)


def update_rows(
    connection: sa.Connection, table: sa.Table, columns: Sequence[str], rows: Rows
) -> None:
    """Update one row for each tuple. The last column finds the row, and the others are set."""
    *changes, which = (f"{column} = {_mark(connection)}" for column in columns)
    _execute(connection, f"UPDATE {table.name} SET {', '.join(changes)} WHERE {which}", rows)


def _mark(connection: sa.Connection) -> str:
    return "?" if connection.dialect.paramstyle == "qmark" else "%s"


def _execute(connection: sa.Connection, statement: str, rows: Rows) -> None:
    if rows:
        connection.exec_driver_sql(statement, list(rows))
