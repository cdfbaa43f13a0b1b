"""Many rows at once, straight to the driver: binding by name would cost more than the writing.

PostgreSQL gets them in one statement. Its driver would send many as a pipeline, and no timeout
frees the locks of a writer that freezes in the middle of one.
"""

from collections.abc import Sequence

import sqlalchemy as sa

Rows = Sequence[tuple[object, ...]]

_ARRAYS = {int: "bigint[]", str: "text[]", bytes: "bytea[]"}


def insert_rows(
    connection: sa.Connection, table: sa.Table, columns: Sequence[str], rows: Rows
) -> None:
    """Insert one row for each tuple, in order."""
    if not rows:
        return
    insert = f"INSERT INTO {table.name} ({', '.join(columns)})"
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"{insert} VALUES ({', '.join('?' * len(columns))})", [*rows])
    else:
        connection.exec_driver_sql(
            f"{insert} SELECT * FROM {_given(table, columns)}", _arrays(rows)
        )


def update_rows(
    connection: sa.Connection, table: sa.Table, columns: Sequence[str], rows: Rows
) -> None:
    """Update one row for each tuple. The last column finds the row, and the others are set."""
    if not rows:
        return
    is_sqlite = connection.dialect.name == "sqlite"
    *changes, which = (f"{name} = {'?' if is_sqlite else f'given.{name}'}" for name in columns)
    update = f"UPDATE {table.name} SET {', '.join(changes)}"
    if is_sqlite:
        connection.exec_driver_sql(f"{update} WHERE {which}", [*rows])
    else:
        statement = f"{update} FROM {_given(table, columns)} WHERE {table.name}.{which}"
        connection.exec_driver_sql(statement, _arrays(rows))


def _given(table: sa.Table, columns: Sequence[str]) -> str:
    """SQL for a table named `given`, which takes an array for each column."""
    arrays = (f"CAST(%s AS {_ARRAYS[table.c[name].type.python_type]})" for name in columns)
    return f"unnest({', '.join(arrays)}) AS given ({', '.join(columns)})"


def _arrays(rows: Rows) -> tuple[list[object], ...]:
    return tuple(map(list, zip(*rows, strict=True)))
