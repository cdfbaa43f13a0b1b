"""Bytes as lines of text: UTF-8, UTF-16 or Windows-1252, with any line endings."""

import codecs
import io
from collections.abc import Iterator
from functools import partial

from audit.files.source import HEAD_BYTES
from engine.errors import InputError

MAX_LINE_CHARACTERS = 65_536
_BLOCK_CHARACTERS = 2**20

_ENCODINGS_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32",  # first, as it begins with the mark of UTF-16
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BYTE_ORDER_MARK = "\ufeff"


def read_lines(stream: io.BufferedReader, name: str) -> Iterator[str]:
    """Every line, blank ones too. Each ends in a line feed, except perhaps the last."""
    with _as_text(stream) as text:
        lines = iter(partial(text.readline, MAX_LINE_CHARACTERS + 1), "")
        for number, line in enumerate(lines, 1):
            yield _checked(line, name, number)


def read_blocks(stream: io.BufferedReader, name: str) -> Iterator[tuple[int, str]]:
    """The same text, many whole lines at a time, each block with its first line's number."""
    number = 1
    with _as_text(stream) as text:
        while block := text.read(_BLOCK_CHARACTERS):
            block += text.readline(MAX_LINE_CHARACTERS + 1)
            if not _is_plain(block):
                lines = enumerate(block.split("\n"), number)
                block = "\n".join([_checked(line, name, at) for at, line in lines])
            yield number, block
            number += block.count("\n")


def _as_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    encoding = encoding_of(stream.peek(HEAD_BYTES))
    # Bytes that are not UTF-8 are kept, to be read as Windows-1252 without a second pass.
    return io.TextIOWrapper(
        stream, encoding, "surrogateescape" if encoding == "utf-8" else "replace"
    )


def _is_plain(block: str) -> bool:
    """A line over the limit would leave some stretch of half that length with no line feed."""
    half = MAX_LINE_CHARACTERS // 2
    stretches = range(0, len(block) - half + 1, half)
    has_short_lines = all(block.find("\n", start, start + half) >= 0 for start in stretches)
    is_sound = block.isascii() or (_BYTE_ORDER_MARK not in block and _mended(block) == block)
    return has_short_lines and is_sound and "\0" not in block


def _checked(line: str, name: str, number: int) -> str:
    if "\0" in line:
        raise InputError(
            f"{name}, line {number}: This is binary data, not text; save the table as CSV or XLSX."
        )
    if len(line) > MAX_LINE_CHARACTERS:
        raise InputError(
            f"{name}, line {number}: This line is longer than the limit of "
            f"{MAX_LINE_CHARACTERS:,} characters; put each row on a line of its own."
        )
    return line if line.isascii() else _mended(line)


def encoding_of(head: bytes) -> str:
    for mark, encoding in _ENCODINGS_BY_MARK.items():
        if head.startswith(mark):
            return encoding
    # Digits and Latin letters in UTF-16 have a zero in every other byte.
    if head[1::2].count(0) > len(head) / 4:
        return "utf-16-le"
    if head[0::2].count(0) > len(head) / 4:
        return "utf-16-be"
    return "utf-8"


def _mended(line: str) -> str:
    line = line.lstrip(_BYTE_ORDER_MARK)
    try:
        line.encode()
    except UnicodeEncodeError:
        return line.encode(errors="surrogateescape").decode("cp1252", errors="replace")
    return line
