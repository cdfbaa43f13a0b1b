"""JSON and JSON Lines as records of named cells, with numbers kept exactly as they were written."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeAlias

from audit.files.text import MAX_LINE_CHARACTERS, text_blocks
from engine.errors import InputError
from engine.schema import quoted

# Parsed JSON can take 25 times the space of its text. Lists and JSON Lines are read piecemeal.
MAX_VALUE_CHARACTERS = 16 * 2**20
_MOST_LEVELS = 30
_MOST_NAMED_MEMBERS = 30  # an object with more is a collection of records, keyed by date or ID

Cells: TypeAlias = dict[str, str]  # by path, such as "draw.balls"; a list's items by "#1", "#2"
DAMAGE = "\0"  # the only key of a damaged line that is kept; its cell says what is wrong

_SPACE = re.compile(r"[\s\ufeff]*")
_OBJECTS = re.compile(r'(\[\s*)*\{\s*"')
_LIST = re.compile(r'(\[\s*)+("|[-0-9.eE]+\s*[,\]])')


@dataclass(frozen=True)
class JsonRecords:
    """A file's records, each with its number."""

    unit: str  # what the numbers count: "line" or "record"
    records: Iterator[tuple[int, Cells]]
    other_members: Mapping[str, str] = field(default_factory=dict)  # single values outside them
    other_lists: Sequence[str] = ()


def is_json(opening: str) -> bool:
    """Whether the text starts as JSON. A list on each line is plain text in brackets."""
    opening = opening.lstrip("\ufeff \t\n")
    first, _, rest = opening.partition("\n")
    if _OBJECTS.match(opening):
        return True
    is_whole_line = first.count("[") == first.count("]") and len(first) <= MAX_LINE_CHARACTERS
    is_one_table = first.count("[") > 1 and not rest.strip()
    return bool(_LIST.match(opening)) and (is_one_table or not is_whole_line)


def read_json(
    chunks: Iterator[str], name: str, wanted: Sequence[str], keeps_damaged_lines: bool = False
) -> JsonRecords:
    """The records. Of several lists in one object, it is the `wanted` keys' or else the longest."""
    text = _Text(chunks, name)
    if text.is_json_lines():
        return JsonRecords("line", _by_line(text, keeps_damaged_lines))
    if text.take("["):
        return JsonRecords("record", _numbered(text.items(), "", name))
    document = text.value()
    if not text.is_at_end():
        return JsonRecords("record", _numbered(chain([document], text.values()), "", name))
    if len(document) > _MOST_NAMED_MEMBERS:
        keyed = ({"key": key, "value": value} for key, value in document.items())
        return JsonRecords("record", _numbered(keyed, "", name))

    members = dict(_members(document, ""))
    lists = {path: value for path, value in members.items() if value and isinstance(value, list)}
    if not lists:
        return JsonRecords("record", _numbered(iter([document]), "", name))

    def merit(path: str) -> tuple[bool, int, bool]:
        is_wanted = any(f".{key}.".startswith(f".{path}.") for key in wanted)
        first = lists[path][0]
        return is_wanted, len(lists[path]), not isinstance(first, str) or first.isdecimal()

    best = max(lists, key=merit)
    return JsonRecords(
        "record",
        _numbered(iter(lists[best]), best, name),
        other_members={path: str(value) for path, value in members.items() if path not in lists},
        other_lists=[path for path in lists if path != best],
    )


def _without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(members)) < len(members):
        raise ValueError("an object has the same key twice")
    return result


_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_without_repeats
)


def _not_json(name: str, line: int, error: Exception) -> InputError:
    cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
    return InputError(
        f"{name}, line {line}: This cannot be read as JSON ({getattr(error, 'msg', cause)}); ask "
        "the supplier for a valid copy."
    )


class _Text:
    """A stream of text from which JSON values are taken one at a time."""

    def __init__(self, chunks: Iterator[str], name: str) -> None:
        self.name, self._chunks = name, chunks
        self._text, self._at, self._first_line = "", 0, 1

    def is_json_lines(self) -> bool:
        self._read_more(2 * MAX_LINE_CHARACTERS)
        first, _, rest = self._text.lstrip("\ufeff \t\n").partition("\n")
        try:
            return bool(rest.strip()) and _DECODER.decode(first) is not None
        except (ValueError, RecursionError):
            return False

    def unread(self) -> Iterator[str]:
        return chain([self._text[self._at :]], self._chunks)

    def is_at_end(self) -> bool:
        """Pass over white space, and say whether nothing follows it."""
        while space := _SPACE.match(self._text, self._at):
            self._at = space.end()
            if self._at < len(self._text) or not self._read_more(1):
                break
        return self._at == len(self._text)

    def take(self, mark: str) -> bool:
        """Pass over `mark` if it comes next, and say whether it did."""
        is_next = not self.is_at_end() and self._text[self._at] == mark
        self._at += is_next
        return is_next

    def value(self) -> Any:
        self.is_at_end()
        if len(self._text) - self._at < MAX_LINE_CHARACTERS:
            self._read_more(MAX_LINE_CHARACTERS)  # or a number might be cut in two
        while True:
            try:
                value, self._at = _DECODER.raw_decode(self._text, self._at)
                return value
            except json.JSONDecodeError as error:
                line, held = self._first_line + error.lineno - 1, len(self._text) - self._at
                if held > MAX_VALUE_CHARACTERS:
                    raise InputError(
                        f"{self.name}, line {self._line}: The JSON value that starts here is "
                        f"damaged, or over the limit of {MAX_VALUE_CHARACTERS:,} characters; ask "
                        "the supplier for JSON Lines or a plain list, which may be of any length."
                    ) from None
                if not self._read_more(min(held, MAX_VALUE_CHARACTERS - held) + 1):
                    raise _not_json(self.name, line, error) from None
            except (ValueError, RecursionError) as error:
                raise _not_json(self.name, self._line, error) from None

    def values(self) -> Iterator[Any]:
        while not self.is_at_end():
            yield self.value()

    def items(self) -> Iterator[Any]:
        """The items of the list that has just been opened, which must end the file."""
        yield self.value()
        while self.take(","):
            yield self.value()
        if not (self.take("]") and self.is_at_end()):
            raise _not_json(self.name, self._line, ValueError("the list does not end the file"))

    @property
    def _line(self) -> int:
        return self._first_line + self._text.count("\n", 0, self._at)

    def _read_more(self, characters: int) -> bool:
        parts, count = [self._text[self._at :]], 0
        while count < characters and (chunk := next(self._chunks, None)) is not None:
            parts.append(chunk)
            count += len(chunk)
        if count:
            self._first_line, self._text, self._at = self._line, "".join(parts), 0
        return count > 0


def _by_line(text: _Text, keeps_damaged: bool) -> Iterator[tuple[int, Cells]]:
    for first, block in text_blocks(text.unread(), text.name):
        for number, line in enumerate(block.split("\n"), first):
            try:
                if line.strip():
                    yield number, _cells(_DECODER.decode(line), "")
            except (ValueError, RecursionError) as error:
                if not keeps_damaged:
                    raise _not_json(text.name, number, error) from None
                yield number, {DAMAGE: str(getattr(error, "msg", error))}


def _numbered(records: Iterator[Any], path: str, name: str) -> Iterator[tuple[int, Cells]]:
    for number, record in enumerate(records, 1):
        try:
            cells = _cells(record, path)
        except ValueError as error:
            raise InputError(f"{name}, record {number}: This cannot be read: {error}.") from None
        yield number, cells


def _members(document: dict[str, Any], path: str) -> Iterator[tuple[str, Any]]:
    for key, value in document.items():
        if isinstance(value, dict) and path.count(".") < _MOST_LEVELS:
            yield from _members(value, f"{path}{key}.")
        else:
            yield path + key, value


def _cells(record: Any, path: str) -> Cells:
    """Values that share a path, as a list's do, share a cell and are parted by commas."""
    words: dict[str, list[str]] = {}
    if isinstance(record, list):
        for place, item in enumerate(record, 1):
            _gather(item, f"{path}.#{place}" if path else f"#{place}", words, 0)
    else:
        _gather(record, path, words, 0)
    return {key: ", ".join(each) for key, each in words.items()}  # "1,234" would be ambiguous


def _gather(value: Any, path: str, words: dict[str, list[str]], level: int) -> None:
    if level > _MOST_LEVELS:
        raise ValueError(f"{quoted(path)} is nested past the limit of {_MOST_LEVELS} levels")
    if isinstance(value, dict):
        for key, member in value.items():
            _gather(member, f"{path}.{key}" if path else key, words, level + 1)
    elif isinstance(value, list) and all(isinstance(item, str) for item in value):
        words.setdefault(path, []).extend(value)
    elif isinstance(value, list):
        for item in value:
            _gather("null" if item is None else item, path, words, level + 1)
    else:
        words.setdefault(path, []).extend([] if value is None else [str(value)])
