"""Columns as the user names them: by heading, by JSON key, by number or by a range of numbers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from audit.files.question import UnclearFileError
from audit.randomness.draws.request import runs_of, written
from engine.errors import InputError
from engine.schema import quoted
from engine.text import WINDOWS_1252

_NUMBERS = re.compile(r"([1-9][0-9]{0,4})(?:-([1-9][0-9]{0,4}))?")
_OTHER_ENCODINGS = ("shift_jis", "cp1251", "cp1250", "cp1253", "gb18030", "big5", "euc_kr")
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Columns:
    """A table's columns, which count from 0 here and from 1 for the user."""

    source: str
    names: Sequence[str]  # empty if there is no heading
    width: int
    are_keys: bool = False

    def name(self, column: int) -> str:
        """The column's heading or key, or nothing."""
        return self.names[column] if column < len(self.names) else ""

    def find(self, wanted: str) -> list[int]:
        """The columns that one --column names. A heading such as "1" comes before a number."""
        key = " ".join(wanted.split()).casefold()
        names = dict(enumerate(name.casefold() for name in self.names))
        found = [column for column, name in names.items() if name and name == key]
        if self.are_keys and (found := found or _under_key(key, names)):
            return found
        if len(found) == 1:
            return found
        spans = [_NUMBERS.fullmatch(part) for part in key.split(",")]
        runs = [range(int(span[1]) - 1, int(span[2] or span[1])) for span in spans if span]
        if found or not (all(spans) and all(runs)):
            raise self._not_found(wanted, "several columns" if found else "no column")
        if (last := max(run.stop for run in runs)) > (width := max(self.width, len(self.names))):
            raise InputError(
                f"--column asks for column {last}, but the last column of {self.source} is number "
                f"{width}."
            )
        return [column for run in runs for column in run]

    def option_values(self, columns: Sequence[int]) -> tuple[str, ...]:
        """Values of --column that name exactly these columns."""
        values = []
        for run in runs_of(columns):
            name = self.name(run[0]) if self.name(run[0]).isascii() else ""
            for value in (name, written([range(run[0] + 1, run.stop + 1)])):
                with suppress(InputError):
                    if value.isprintable() and self.find(value) == list(run):
                        values.append(value)
                        break
            else:  # a heading has taken that spelling
                values.append(",".join(f"{column + 1}-{column + 1}" for column in run))
        return tuple(values)

    def describe(self, columns: Sequence[int]) -> str:
        """The columns as a sentence starts with them: 'Columns 2-3 ("a", "b")'."""
        text = "Columns" if columns[1:] else "Column"
        text += " " + written(runs_of(column + 1 for column in columns))
        names = list(dict.fromkeys(quoted(self.name(at)) for at in columns if self.name(at)))
        if len(names) > _NAMES_SHOWN:
            names = [f"{names[0]} to {names[-1]}"]
        return f"{text} ({', '.join(names)})" if names else text

    def _not_found(self, wanted: str, problem: str) -> InputError:
        if not any(self.names):
            return InputError(
                f"{self.source} has no row of headings that lines up with its columns, so "
                f"{quoted(wanted)} cannot be found. Give --column the column's number, counting "
                "from 1."
            )
        for encoding in () if wanted.isascii() else _OTHER_ENCODINGS:
            with suppress(UnicodeError):
                if wanted.encode(encoding).decode(WINDOWS_1252) in self.names:
                    return UnclearFileError(
                        f"{self.source} has a column called {quoted(wanted)} only if its text is "
                        f"read as {encoding}. Add --encoding {encoding}.",
                        {"--encoding": (encoding,)},
                    )
        known = ", ".join(quoted(name) for name in self.names[:50] if name)
        return InputError(
            f"{self.source} has {problem} called {quoted(wanted)}. Give one of {known}, or the "
            "column's number, counting from 1."
        )


def _under_key(key: str, paths: dict[int, str]) -> list[int]:
    """The columns whose paths hold the key, if it stands in only one place in the records."""
    found = {at: path for at, path in paths.items() if f".{key}." in f".{path}."}
    places = {f".{path}.".partition(f".{key}.")[0] for path in found.values()}
    return list(found) if len(places) == 1 else []
