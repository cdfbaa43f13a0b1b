"""The rows that the user has named, with --skip or --keep."""

import re
from collections.abc import Sequence

from audit.files.question import Options
from engine.errors import InputError

_MARK = re.compile(r"(?:([a-z]+):)?0*([1-9][0-9]{0,7})(?:-([1-9][0-9]{0,7}))?")


class RowMarks:
    """Values such as 5, 5-9 or pays:5. One that names no table is about the first of `tables`."""

    def __init__(self, option: str, given: Sequence[str], tables: Sequence[str] = ("",)) -> None:
        self._option, self._given, self._first = option, tuple(given), tables[0]
        self._runs: list[tuple[str, range]] = []
        for text in given:
            found = _MARK.fullmatch(text.strip().lower())
            run = range(int(found[2]), int(found[3] or found[2]) + 1) if found else None
            if not (found and run and (found[1] or self._first) in tables):
                others = f", perhaps after {': or '.join(tables)}:" if self._first else ""
                raise InputError(
                    f"{option} must be a line number, counting from 1, or a range such as "
                    f"5-9{others}, not {text!r:.60}."
                )
            self._runs.append((found[1] or self._first, run))

    def has(self, number: int, table: str = "") -> bool:
        return any(number in run for name, run in self._runs if name == table)

    def __contains__(self, number: object) -> bool:
        return isinstance(number, int) and self.has(number, self._first)

    def in_words(self, number: int, table: str = "") -> str:
        """The option that would mark this row."""
        return f"{self._option} {self._value(number, table)}"

    def adding(self, number: int, table: str = "") -> Options:
        """The option with this row as well as those that it has."""
        return {self._option: (*self._given, self._value(number, table))}

    def _value(self, number: int, table: str) -> str:
        return str(number) if table == self._first else f"{table}:{number}"
