"""The round IDs seen so far. They are kept on disk, so that memory does not grow with the file."""

import sqlite3
from collections.abc import Sequence


class RoundIds:
    """Each ID with the line on which it first came, in a temporary database."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # a private file, deleted when it is closed
        self._database.execute("PRAGMA cache_size = -32000")
        self._database.execute("CREATE TABLE ids (id BLOB PRIMARY KEY, line INTEGER) WITHOUT ROWID")
        self._database.execute(
            "CREATE TABLE rounds (id BLOB PRIMARY KEY, line INTEGER, draw INTEGER) WITHOUT ROWID"
        )

    def repeats_among(self, ids: Sequence[tuple[str, int]]) -> dict[int, int]:
        """Take in IDs with their lines. Return the first line of each that came before, by line."""
        database, changes = self._database, self._database.total_changes
        rows = [(key.encode(errors="surrogatepass"), line) for key, line in ids]
        database.executemany("INSERT OR IGNORE INTO ids VALUES (?, ?)", rows)
        if database.total_changes - changes == len(rows):
            return {}
        query = "SELECT line FROM ids WHERE id = ?"
        firsts = {line: database.execute(query, (key,)).fetchone()[0] for key, line in rows}
        return {line: first for line, first in firsts.items() if first != line}

    def first_place(self, round_id: str, line: int, draw: int) -> tuple[int, int] | None:
        """Take in the first of some neighbouring rows of a round, with a hash of what they share.

        If the round has rows further up, return the line and the hash of the first.
        """
        key, database = round_id.encode(errors="surrogatepass"), self._database
        if database.execute(
            "INSERT OR IGNORE INTO rounds VALUES (?, ?, ?)", (key, line, draw)
        ).rowcount:
            return None
        place: tuple[int, int] = database.execute(
            "SELECT line, draw FROM rounds WHERE id = ?", (key,)
        ).fetchone()
        return place

    def close(self) -> None:
        self._database.close()
