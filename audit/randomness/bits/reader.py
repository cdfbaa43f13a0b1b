"""A file of raw generator output as a stream of bits, most significant first.

It is bytes, or text in which digits stand for bits. Whatever could be read in two ways is refused,
because good bits that are misread fail, and bad ones may pass.
"""

import io
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from audit.files.bulk import HEAD_BYTES
from audit.files.question import UnclearFileError
from audit.randomness.draws.forms import is_failed_value
from engine.errors import InputError
from engine.text import CHUNK_BYTES, Decoder, encoding_of

Bits = NDArray[np.uint8]

FORMS = ("binary", "ascii", "hex", "decimal")
MAX_WORD_BITS = 64
_BYTES_TO_SEE_A_WIDTH = 64

_BASES = {"ascii": 2, "hex": 16, "decimal": 10}
_DIGITS = {"ascii": "01", "hex": string.hexdigits, "decimal": string.digits}
_SEPARATORS = " \t\n\f\v\xa0\ufeff,;:|\"'[]"
_TO_SPACES = str.maketrans(dict.fromkeys(_SEPARATORS.replace("\n", ""), " "))
_HEX_PREFIX = re.compile(r"(?<!\S)0[xX](?=[0-9a-fA-F])")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_THOUSANDS = re.compile(r'(\s*"?[1-9]\d{0,2}(,\d{3})+"?[ \t]*\n){3}')
_LONGEST_HEX_WORD = 128  # anything longer is a run of digits, whose length does not matter

_MAX_HEADING_LINES = 30
_MAX_HEADING_CHARACTERS = 200
_HEADING = re.compile(r"^\s*#|(?=[^\W\d_]{3})[a-f]*[^\W\d_a-f]", re.IGNORECASE)  # or has a word
_DIEHARDER_FIELD = re.compile(r"^(type|numbit):\s*(\w{1,3})\s*$", re.MULTILINE)
_DIEHARDER_FORMS = {"d": "decimal", "u": "decimal", "x": "hex", "X": "hex", "b": "ascii"}


@dataclass(frozen=True)
class BitSource:
    """A file's bits in chunks, with how they were read."""

    form: str  # in words, such as "decimal words of 32 bits"
    chunks: Iterator[Bits]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Passage:
    """Some of the text, with spaces for separators. It ends between words if it can."""

    name: str
    first_line: int
    text: str

    def error(self, position: int, message: str) -> InputError:
        line = self.first_line + self.text.count("\n", 0, position)
        return InputError(f"{self.name}, line {line}: {message}")

    def error_at_word(self, index: int, message: str) -> InputError:
        return self.error(list(re.finditer(r"\S+", self.text))[index].start(), message)


def read_bits(
    stream: io.BufferedReader, name: str, form: str | None, word_bits: int | None, decoder: Decoder
) -> BitSource:
    """The file's bits. Where `form` is None, the start of the file decides it."""
    if form not in (None, *FORMS):
        raise InputError(f"--format must be one of {', '.join(FORMS)}.")
    if word_bits is not None and not 1 <= word_bits <= MAX_WORD_BITS:
        raise InputError(f"--word-bits must be from 1 to {MAX_WORD_BITS}.")
    head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    if not head:
        raise InputError(f"{name} is empty. Check the path, or the command that wrote the file.")
    if form != "binary" and (form or decoder.encoding or _is_text(head)):
        return _read_text(decoder.chunks(stream, name), name, form, word_bits)
    if decoder.encoding:
        raise InputError(
            "--format binary tests the file's raw bytes, which have no text encoding. Leave out "
            "--encoding."
        )
    return _read_binary(iter(partial(stream.read, CHUNK_BYTES), b""), head, name, word_bits)


def _is_text(head: bytes) -> bool:
    text = head.decode(encoding_of(head), "replace").replace("\ufeff", " ")
    plain = sum(character in string.printable for character in text)
    # One stray control character should get its line number, not turn the file into bytes.
    return plain > 0.8 * len(text) and len(_CONTROL.findall(text)) <= len(text) / 100


def _read_binary(
    blocks: Iterator[bytes], head: bytes, name: str, word_bits: int | None
) -> BitSource:
    if word_bits is not None and word_bits > 8:
        raise InputError(
            f"{name} is a binary file. In such a file, --word-bits says how many bits of each byte "
            "are tested, so give 1 to 8, or leave out --word-bits."
        )
    notes = []
    if _is_text(head):
        notes.append(
            "The file looks like text, but its raw bytes were tested. Check that the option "
            "--format is right."
        )
    elif word_bits is None:
        _ask_about_narrow_samples(head, name)
    if word_bits in (None, 8):
        chunks = (np.unpackbits(np.frombuffer(block, np.uint8)) for block in blocks)
        return BitSource("binary", chunks, tuple(notes))
    assert word_bits
    notes.append(f"The high {8 - word_bits} bits of each byte never vary, and were not tested.")
    samples = _low_bits(blocks, head[0] >> word_bits, word_bits, name)
    return BitSource(f"binary, with one {word_bits}-bit sample in each byte", samples, tuple(notes))


def _ask_about_narrow_samples(head: bytes, name: str) -> None:
    width = max(byte ^ head[0] for byte in head).bit_length()
    if 0 < width < 8 and len(head) >= _BYTES_TO_SEE_A_WIDTH:
        raise UnclearFileError(
            f"The first bytes of {name} vary only in their lowest {width} of 8 bits. If each byte "
            f"is one {width}-bit sample, add --word-bits {width}. If all 8 should be random, the "
            "generator is faulty, and --word-bits 8 gives the verdict.",
            {"--word-bits": (str(width),)},
            [head[:16].hex(" ")],
        )


def _low_bits(blocks: Iterator[bytes], padding: int, word_bits: int, name: str) -> Iterator[Bits]:
    passed = 0
    for block in blocks:
        octets = np.frombuffer(block, np.uint8)
        if len(wider := np.flatnonzero(octets >> word_bits != padding)):
            raise InputError(
                f"{name}, byte {passed + wider[0] + 1:,}: The value {octets[wider[0]]} differs "
                f"from the file's first byte in bits that --word-bits {word_bits} leaves untested. "
                "Those higher bits must never vary, so check --word-bits."
            )
        passed += len(block)
        yield np.unpackbits(octets).reshape(-1, 8)[:, -word_bits:].ravel()


def _read_text(
    texts: Iterator[str], name: str, form: str | None, word_bits: int | None
) -> BitSource:
    heading, body = _split_heading(next(texts))
    declared = dict(_DIEHARDER_FIELD.findall(heading))
    if word_bits is None and "numbit" in declared:
        word_bits = _declared_word_bits(declared["numbit"], name)
    heading_lines = heading.count("\n")
    opening = _Passage(name, heading_lines + 1, body.translate(_TO_SPACES))
    form = form or _DIEHARDER_FORMS.get(declared.get("type", "")) or _detect_form(opening)

    passages = _passages(chain([body], texts), name, heading_lines + 1, form)
    lines = "line 1" if heading_lines == 1 else f"lines 1 to {heading_lines}"
    notes = (f"The heading on {lines} was not tested.",) if heading.strip() else ()
    if word_bits is not None:
        if form == "decimal" and word_bits > 10 and _THOUSANDS.match(body):
            raise opening.error(
                0,
                "The commas here may be thousands separators, so the numbers could be misread. Ask "
                "the supplier for a sample in plain digits.",
            )
        chunks = (_word_bits(passage, form, word_bits) for passage in passages)
        return BitSource(f"{form} words of {word_bits} bits", chunks, notes)
    if form == "decimal":
        raise InputError(
            f"{name} holds decimal numbers, which do not show how many bits the generator puts in "
            "each. Say how many with --word-bits, such as --word-bits 32."
        )
    if form == "hex":
        return BitSource("hex", map(_hex_bits, _of_one_width(passages)), notes)
    if _lacks_leading_zeros(opening):
        raise InputError(
            f"{name} holds binary numbers of different lengths that all start with 1, so their "
            "leading zeros were left out. Say how many bits each number has with --word-bits."
        )
    return BitSource("ASCII bits", map(_ascii_bits, passages), notes)


def _split_heading(text: str) -> tuple[str, str]:
    """Return the heading (opening lines that are blank, comments or words), and the rest."""
    text = text.lstrip("\ufeff")
    end = 0
    for line in text.split("\n", _MAX_HEADING_LINES)[:-1]:
        digits = _HEX_PREFIX.sub("", line.translate(_TO_SPACES)).strip()
        is_heading = len(line) <= _MAX_HEADING_CHARACTERS and _HEADING.search(digits)
        if is_failed_value(digits) or (line.strip(_SEPARATORS + "-=") and not is_heading):
            break
        end += len(line) + 1
    return text[:end], text[end:]


def _declared_word_bits(numbit: str, name: str) -> int:
    if numbit.isdecimal() and 1 <= int(numbit) <= MAX_WORD_BITS:
        return int(numbit)
    raise InputError(
        f'{name}: The heading\'s "numbit" value must be from 1 to {MAX_WORD_BITS}. Say how many '
        "bits each number has with --word-bits."
    )


def _detect_form(opening: _Passage) -> str:
    """Return the format that most of the digits fit. A stray digit is reported later."""
    text = opening.text
    if _HEX_PREFIX.match(text.lstrip()):
        return "hex"
    binary, decimal, hexadecimal = (
        sum(map(text.count, _DIGITS[form])) for form in ("ascii", "decimal", "hex")
    )
    if binary >= 0.9 * hexadecimal:
        return "ascii"
    if decimal <= 0.9 * hexadecimal:
        return "hex"
    raise InputError(
        f"{opening.name} holds digits that could be decimal or hexadecimal. Say which: give "
        "--format decimal with --word-bits, or --format hex."
    )


def _lacks_leading_zeros(opening: _Passage) -> bool:
    words = [word for word in opening.text[:HEAD_BYTES].split()[:-1] if word != "0"]
    widths = set(map(len, words))
    return len(words) >= 30 and len(widths) > 2 and all(word[0] == "1" for word in words)


def _passages(texts: Iterator[str], name: str, line: int, form: str) -> Iterator[_Passage]:
    """The text, checked to hold only the form's digits."""
    stray = re.compile(f"[^{_DIGITS[form]} \n]")
    unfinished = ""
    for text in chain(texts, " "):
        text = unfinished + text.translate(_TO_SPACES)
        end = max(text.rfind(" "), text.rfind("\n")) + 1
        if len(text) - end > CHUNK_BYTES:
            end = len(text)
        text, unfinished = text[:end], text[end:]
        if form == "hex" and "x" in text.lower():
            text = _HEX_PREFIX.sub("", text)
        passage = _Passage(name, line, text)
        if found := stray.search(text):
            raise passage.error(
                found.start(),
                f"{found[0]!r} is not a digit that --format {form} allows. Check --format (binary "
                "tests the file's raw bytes). If the format is right, report this character to the "
                "supplier.",
            )
        yield passage
        line += text.count("\n")


def _of_one_width(passages: Iterator[_Passage]) -> Iterator[_Passage]:
    """Hex words of mixed widths have lost their leading zeros. Only the last may be cut short."""
    width = None
    misfit = None
    for passage in passages:
        for index, digits in enumerate(map(len, passage.text.split())):
            if misfit:
                raise misfit
            if digits != width and digits <= _LONGEST_HEX_WORD:
                if width:
                    misfit = passage.error_at_word(
                        index,
                        f"This number has {digits} hex digits, but earlier ones have {width}. If "
                        "leading zeros were left out, say how many bits each number has with "
                        "--word-bits.",
                    )
                width = digits
        yield passage


def _ascii_bits(passage: _Passage) -> Bits:
    digits = passage.text.encode().translate(None, b" \n")
    return np.frombuffer(digits, np.uint8) - np.uint8(ord("0"))


def _hex_bits(passage: _Passage) -> Bits:
    digits = "".join(passage.text.split())
    octets = bytes.fromhex(digits + "0" * (len(digits) % 2))
    return np.unpackbits(np.frombuffer(octets, np.uint8))[: 4 * len(digits)]


def _word_bits(passage: _Passage, form: str, word_bits: int) -> Bits:
    words, base = passage.text.split(), _BASES[form]
    too_long = max(map(len, words), default=0) > MAX_WORD_BITS
    values = [] if too_long else list(map(int, words, repeat(base)))
    if too_long or max(values, default=0) >> word_bits:
        index = next(
            index
            for index, word in enumerate(words)
            if len(word) > MAX_WORD_BITS or int(word, base) >> word_bits
        )
        raise passage.error_at_word(
            index,
            f"The number {words[index][:24]} does not fit in {word_bits} bits. Check --word-bits.",
        )
    bits = np.unpackbits(np.array(values, ">u8").view(np.uint8)).reshape(-1, MAX_WORD_BITS)
    return bits[:, -word_bits:].ravel()
