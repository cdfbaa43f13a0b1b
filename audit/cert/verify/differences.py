"""Compares what a report states with what has been computed again."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from math import isclose
from typing import Any, NamedTuple

import msgspec

# Other text is wording, which a later release may change.
_FIGURES_IN_TEXT = {
    "fraction",
    "decimal",
    "verdict",
    "status",
    "seed",
    "rules_digest",
    "math_digest",
    "sha256",
}
_LISTS_OF_WORDS = {"assumptions", "warnings", "notes", "sensitivity", "findings", "not_shown"}
_NAMING_KEYS = ("name", "jurisdiction", "clause")
_TOLERANCE = 1e-6  # for floats, between machines and versions of libraries
_CELL_NUMBER = re.compile(rb"<v>([^<]*)</v>")
_WORKBOOK_DATES = re.compile(rb"\d{4}-\d\d-\d\dT[\d:]{8}Z(?=</dcterms:)")

_Path = tuple[str, ...]
_ABSENT = "absent"


class Difference(NamedTuple):
    """One value that the report states differently from how it was computed here."""

    path: _Path
    stated: object
    computed: object

    @property
    def is_new(self) -> bool:
        """Whether the report lacks this key.

        A row that it lacks also changes its list's length.
        """
        return self.stated is _ABSENT

    @property
    def is_exact(self) -> bool:
        """Whether both give an exact fraction here, on which no two releases may differ."""
        return self.path[-1] == "fraction" and _ABSENT not in (self.stated, self.computed)

    def __str__(self) -> str:
        stated, computed = str(self.stated)[:40], str(self.computed)[:40]
        return f"{'/'.join(self.path)} is {stated} in the report, and {computed} here"


def figure_differences(stated: object, computed: object) -> list[Difference]:
    """Return the numbers, verdicts, seeds and digests that differ between two documents."""
    return _differences(stated, computed, of_wording=False)


def wording_differences(stated: object, computed: object) -> list[Difference]:
    """Return the other text that differs, which a later release may have reworded."""
    return _differences(stated, computed, of_wording=True)


def with_stated_names(stated: object, computed: object) -> tuple[object, list[tuple[str, str]]]:
    """Return `computed` with each reworded row under its stated name, and those rows' two names.

    Such a row has the same place and the same figures in both documents, and neither of its names
    is in the other's list. So two rows that exchanged their names still differ.
    """
    pairs: list[tuple[str, str]] = []
    renamed = _named_as(msgspec.to_builtins(stated), msgspec.to_builtins(computed), pairs)
    return renamed, list(dict.fromkeys(pairs))


def _named_as(then: Any, now: Any, pairs: list[tuple[str, str]]) -> Any:
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: _named_as(then.get(key), value, pairs) for key, value in now.items()}
    if not (isinstance(then, list) and isinstance(now, list) and len(then) == len(now)):
        return now
    kept = set(map(_name_of, then)) & set(map(_name_of, now))
    rows = [_named_as(old, new, pairs) for old, new in zip(then, now, strict=True)]
    for at, (old, new) in enumerate(zip(then, rows, strict=True)):
        names = _name_of(old), _name_of(new)
        is_renamed = all(names) and kept.isdisjoint(names)
        if is_renamed and all(each.is_new for each in figure_differences(old, new)):
            rows[at] = new | {"name": old["name"]}
            pairs.append(names)
    return rows


def _name_of(row: object) -> str:
    return str(row.get("name", "")) if isinstance(row, dict) else ""


def workbooks_agree(stated: bytes, computed: bytes) -> bool:
    """Return whether two workbooks agree, but for their dates and their floats' last digits."""
    try:
        then, now = zipfile.ZipFile(io.BytesIO(stated)), zipfile.ZipFile(io.BytesIO(computed))
        return then.namelist() == now.namelist() and all(
            then.getinfo(part.filename).file_size <= 2 * part.file_size
            and _parts_agree(then.read(part.filename), now.read(part))
            for part in now.infolist()
        )
    except (zipfile.BadZipFile, zlib.error, ValueError, RuntimeError, EOFError):
        return False


def _parts_agree(*parts: bytes) -> bool:
    then, now = (_CELL_NUMBER.split(_WORKBOOK_DATES.sub(b"", each)) for each in parts)
    numbers = zip(then[1::2], now[1::2], strict=True)
    return then[::2] == now[::2] and all(_cells_agree(a, b) for a, b in numbers)


def _cells_agree(stated: bytes, computed: bytes) -> bool:
    are_counts = stated.isdigit() and computed.isdigit()
    return stated == computed if are_counts else _agree(float(stated), float(computed))


def _differences(stated: object, computed: object, of_wording: bool) -> list[Difference]:
    then, now = (
        {
            path: value
            for path, value in _leaves(msgspec.to_builtins(each), ())
            if of_wording == (isinstance(value, str) and path[-1] not in _FIGURES_IN_TEXT)
        }
        for each in (stated, computed)
    )
    return [
        Difference(path, then.get(path, _ABSENT), now.get(path, _ABSENT))
        for path in then | now
        if not (path in then and path in now and _agree(then[path], now[path]))
    ]


def _leaves(value: object, path: _Path) -> Iterator[tuple[_Path, object]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, (*path, key))
    elif isinstance(value, list | tuple):
        if path[-1] not in _LISTS_OF_WORDS:
            yield (*path, "length"), len(value)
        # By name, so that a figure cannot change its label, and a new row shifts no other.
        seen = Counter[str]()
        for item in value:
            names = item if isinstance(item, dict) else {}
            name = " ".join(str(names[key]) for key in _NAMING_KEYS if key in names)
            seen[name] += 1
            yield from _leaves(item, (*path, f"{name}#{seen[name]}"))
    else:
        yield path, value


def _agree(stated: object, computed: object) -> bool:
    if isinstance(stated, float) and isinstance(computed, float):
        return isclose(stated, computed, rel_tol=_TOLERANCE, abs_tol=1e-12)
    return stated == computed
