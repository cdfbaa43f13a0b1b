"""Bytes as text. Every file that a user gives us is decoded here, and always strictly."""

import codecs
import io
import math
from collections.abc import Iterator
from functools import partial
from typing import IO, Self

from engine.errors import InputError

UTF_8, WINDOWS_1252 = "utf-8", "cp1252"
CHUNK_BYTES = 2**18
_MARKED = ("utf_16", "utf_32")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def encoding_of(sample: bytes) -> str:
    """The codec for text that begins with `sample`: UTF-8, unless only another one fits.

    The detector is given few choices, because on tables of numbers it guesses wildly: it takes
    UTF-8 for UTF-16, and mistakes the byte order. The encodings in _MARKED are accepted only if the
    text has a byte order mark.
    """
    if sample.count(0) > len(sample) / 4:  # in UTF-16, one byte of each digit or letter is zero
        unmarked = "utf_16_le" if sample[1::2].count(0) > sample[::2].count(0) else "utf_16_be"
        sample = sample[: len(sample) // 2 * 2]
    elif _starts_as_utf8(sample):
        return UTF_8
    else:
        unmarked = WINDOWS_1252
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=[*_MARKED, unmarked], threshold=math.inf).best()
    return codecs.lookup(match.encoding).name if match else UTF_8


def _starts_as_utf8(sample: bytes) -> bool:
    """Whether the first character beyond ASCII, which may be a byte order mark, is valid UTF-8.

    That settles it. To fall back for a later bad byte would garble all the text before it.
    """
    try:
        codecs.getincrementaldecoder(UTF_8)().decode(sample)  # it may end within a character
    except UnicodeDecodeError as error:
        return not sample[: error.start].isascii()
    return True


class Decoder:
    """Decodes one file, in the encoding that the user named, or else the one it appears to have.

    Nearly any bytes may be Windows-1252, so that encoding is only ever assumed. In a `with` block
    around the work on the text, the decoder adds that assumption to any InputError.
    """

    def __init__(self, encoding: str | None = None) -> None:
        self._is_named = encoding is not None
        self.encoding = None if encoding is None else _text_codec(encoding)

    @property
    def is_assumed(self) -> bool:
        """Whether the encoding is only a guess."""
        return self.encoding == WINDOWS_1252 and not self._is_named

    @property
    def notes(self) -> list[str]:
        """What to tell the user once the file has been read: any encoding but UTF-8."""
        if self.is_assumed:
            return [
                "The file is not UTF-8, so it was assumed to be Windows-1252. If it is not, name "
                "its encoding with --encoding, such as --encoding cp1251."
            ]
        if self.encoding in (None, UTF_8, "utf-8-sig"):
            return []
        return [f"The file's text was read as {self.encoding}."]

    def chunks(self, stream: IO[bytes], name: str) -> Iterator[str]:
        """The text in pieces of bounded size, with every kind of line ending as a line feed."""
        newlines, line = io.IncrementalNewlineDecoder(None, translate=True), 1
        try:
            for text in map(newlines.decode, self._decoded(stream, name)):
                line += text.count("\n")
                yield text
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            reason = getattr(error, "reason", error)
            raise InputError(
                f"{name}, line {line}: This is binary data, or text that is not {self.encoding} "
                f"({reason}); if it is text, name its encoding with --encoding, such as utf-16-le, "
                "cp1251 or shift_jis."
            ) from None
        yield newlines.decode("", final=True)

    def _decoded(self, stream: IO[bytes], name: str) -> Iterator[str]:
        codec = None
        for chunk in iter(partial(stream.read, CHUNK_BYTES), b""):
            # ASCII reads the same in UTF-8 and Windows-1252, so the choice waits for other bytes.
            if self.encoding is None and chunk.isascii() and 0 not in chunk:
                yield chunk.decode("ascii")
                continue
            self.encoding = self.encoding or encoding_of(chunk)
            if codec is None and chunk.startswith(_MARKS) and not self.encoding.startswith("utf"):
                raise InputError(
                    f"{name} starts with Unicode's byte order mark, so it is not {self.encoding}; "
                    + ("leave out --encoding." if self._is_named else "it may be damaged.")
                )
            codec = codec or codecs.getincrementaldecoder(self.encoding)()
            yield codec.decode(chunk)
        if codec:
            yield codec.decode(b"", final=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, InputError) and self.is_assumed:
            raise InputError(" ".join([str(error), *self.notes])) from None


def unicode_text(content: bytes) -> str | None:
    """The text of a file in one of our own formats, or None if it is not Unicode."""
    decoder = Decoder()
    try:
        text = "".join(decoder.chunks(io.BytesIO(content), ""))
    except InputError:
        return None
    return None if decoder.is_assumed else text.removeprefix("\N{BYTE ORDER MARK}")


def _text_codec(name: str) -> str:
    try:
        "0".encode(name)  # refuses codecs such as base64 and zip, which are not for text
    except (LookupError, ValueError):
        raise InputError(
            f"{name!r:.60} is not a text encoding; give --encoding a name such as utf-8, cp1251 "
            "or shift_jis."
        ) from None
    return codecs.lookup(name).name
