"""A stream of bytes as whole lines of text, none of them binary or over the limit."""

import re
from collections.abc import Iterator
from typing import IO

from engine.errors import InputError
from engine.text import Decoder

MAX_LINE_CHARACTERS = 65_536
_BLOCK_CHARACTERS = 2**20
_BYTE_ORDER_MARK = "\ufeff"


def read_lines(stream: IO[bytes], name: str, decoder: Decoder) -> Iterator[str]:
    """Every line, blank ones too, without its line ending."""
    for _number, block in read_blocks(stream, name, decoder):
        yield from block.removesuffix("\n").split("\n")


def read_blocks(stream: IO[bytes], name: str, decoder: Decoder) -> Iterator[tuple[int, str]]:
    """The text, many whole lines at a time, each block with its first line's number."""
    return text_blocks(decoder.chunks(stream, name), name)


def text_blocks(chunks: Iterator[str], name: str) -> Iterator[tuple[int, str]]:
    """The same as `read_blocks`, of text that is already decoded."""
    number = 1
    for block in _blocks(chunks):
        if _BYTE_ORDER_MARK in block:  # files that were joined have one at the start of each part
            block = re.sub(f"(?m)^{_BYTE_ORDER_MARK}+", "", block)
        lines = block.split("\n")
        if "\0" in block or max(map(len, lines)) > MAX_LINE_CHARACTERS:
            for at, line in enumerate(lines, number):
                _check(line, f"{name}, line {at}")
        yield number, block
        number += len(lines) - 1


def _blocks(chunks: Iterator[str]) -> Iterator[str]:
    text = ""
    for chunk in chunks:
        text += chunk
        end = text.find("\n", _BLOCK_CHARACTERS) + 1
        if not end and len(text) > _BLOCK_CHARACTERS + MAX_LINE_CHARACTERS:
            end = len(text)  # this line will be refused, so there is no need to wait for its end
        if end:
            yield text[:end]
            text = text[end:]
    if text:
        yield text


def _check(line: str, place: str) -> None:
    if "\0" in line:
        raise InputError(f"{place}: This is binary data, not text; check the path and --encoding.")
    if len(line) > MAX_LINE_CHARACTERS:
        raise InputError(
            f"{place}: This line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters; "
            "ask for an export that has each row on a line of its own."
        )
