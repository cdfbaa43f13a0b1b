import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.randomness.bits import reader as intake
from engine.errors import InputError
from engine.text import Decoder

DATA = np.random.default_rng(0).bytes(2_000)
BITS = np.unpackbits(np.frombuffer(DATA, np.uint8)).tolist()
DIGITS = "".join(map(str, BITS))
WORDS = np.frombuffer(DATA, ">u4").tolist()
DIEHARDER = "#=====\n# generator mt19937  seed = 1\n#=====\ntype: d\ncount: 500\nnumbit: 32\n"
DECIMAL_32 = {"form": "decimal", "word_bits": 32}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    """So that words, line endings and characters all get cut in two."""
    monkeypatch.setattr(intake, "CHUNK_BYTES", 1_001)
    monkeypatch.setattr("engine.text.CHUNK_BYTES", 1_001)


def source(data, form=None, word_bits=None):
    data = data.encode() if isinstance(data, str) else data
    return intake.read_bits(io.BufferedReader(io.BytesIO(data)), "f", form, word_bits, Decoder())


def read(data, **options):
    return [bit for chunk in source(data, **options).chunks for bit in chunk.tolist()]


def lines(style, words=WORDS):
    return "".join(f"{style.format(word)}\n" for word in words)


TEXTS = {
    "one line of bits": (DIGITS, {}),
    "a bit a line": ("bit\n" + lines("{}", BITS), {}),
    "grouped bits": (lines("   {:032b}"), {}),
    "bits without leading zeros": (lines("{:b}"), {"word_bits": 32}),
    "one line of hex": (DATA.hex(), {}),
    "wrapped hex": (DATA.hex("\n", -30).upper(), {}),
    "hex bytes": (DATA.hex(":"), {}),
    "prefixed hex": ("Output of unit 7\n\nvalue\n" + lines("0x{:08X},"), {}),
    "hex without leading zeros": (lines("{:#x}"), {"word_bits": 32}),
    "decimal": (lines('"{}";'), DECIMAL_32),
    "a list of bytes": (str(list(DATA)), {"form": "decimal", "word_bits": 8}),
    "long words": (lines("{}", np.frombuffer(DATA, ">u8")), {"form": "decimal", "word_bits": 64}),
    "dieharder": (DIEHARDER + lines("{:10}"), {}),
}


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\r")],
)
@pytest.mark.parametrize("kind", TEXTS)
def test_every_form_of_text_gives_the_same_bits(kind, encoding, newline):
    text, options = TEXTS[kind]
    assert read(text.replace("\n", newline).encode(encoding), **options) == BITS


@pytest.mark.parametrize("data", [DATA, b"\xff\xfe" + DATA, bytes(100), b"\xff" * 100, b"\x00"])
def test_bytes_are_binary_even_after_a_chance_byte_order_mark(data):
    assert np.packbits(read(data)).tobytes() == data


def test_words_need_not_be_whole_bytes():
    assert read("5 0 7", form="decimal", word_bits=3) == [1, 0, 1, 0, 0, 0, 1, 1, 1]
    assert read("a", form="hex") == [1, 0, 1, 0]


@pytest.mark.parametrize(("width", "padding"), [(1, 0), (4, 0), (7, 0), (2, 0x80)])
def test_one_sample_a_byte(width, padding):
    samples = np.frombuffer(DATA, np.uint8) % 2**width
    data = (samples | padding).tobytes()
    with pytest.raises(InputError, match=f"add --word-bits {width}"):
        read(data)
    expected = "".join(f"{sample:0{width}b}" for sample in samples)
    assert read(data, word_bits=width) == list(map(int, expected))
    assert np.packbits(read(data, word_bits=8)).tobytes() == data
    with pytest.raises(InputError, match="byte 2,001: The value 255 differs"):
        read(data + b"\xff", word_bits=width)


def test_a_heading_is_reported():
    assert source(DIEHARDER + "1\n").notes == ("The heading on lines 1 to 6 was not tested.",)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("", {}, "f is empty"),
        (lines("{}"), {}, "could be decimal or hexadecimal. Say which: give --format"),
        (
            lines("{}"),
            {"word_bits": 32},
            "could be decimal or hexadecimal. Say which: give --format",
        ),
        (lines("{}"), {"form": "decimal"}, "Say how many .*with --word-bits"),
        (lines("{:x}"), {}, r"line \d+: .* how many bits each number has with --word-bits"),
        (lines("{:b}"), {}, "Say how many .*with --word-bits"),
        (lines("{:,}"), DECIMAL_32, "line 1: The commas here may be thousands separators"),
        (
            lines("{}") + "4294967296\n",
            DECIMAL_32,
            "line 501: The number 4294967296 does not fit in 32",
        ),
        (lines("{}") + "9" * 5_000, DECIMAL_32, "line 501: The number 9+ does not fit"),
        (lines("{}") + "-5\n", DECIMAL_32, "line 501: '-' is not a digit"),
        ("value\n1.5e9\n", DECIMAL_32, "line 2: '.' is not a digit"),
        ("0101x101\n" + DIGITS, {}, "line 1: 'x' is not a digit"),
        ("0101\n0121\n" + DIGITS, {}, "line 2: '2' is not a digit that --format ascii allows"),
        ("0101\n01\x001\n" + DIGITS, {}, r"line 2: '\\x00' is not a digit"),
        (lines("{:08x}") + "Error: timeout\n", {}, "line 501: 'r' is not a digit"),
        ("U" * 500, {}, "binary tests the file's raw bytes"),
        (DATA, {"form": "hex"}, "is binary data"),
        (DATA, {"word_bits": 32}, "leave out --word-bits"),
        ("1", {"word_bits": 65}, "--word-bits must be"),
        ("type: d\nnumbit: 0\n1\n", {}, '"numbit" value must be'),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_what_is_wrong_or_ambiguous_gets_a_message(data, options, message):
    with pytest.raises(InputError, match=message):
        read(data, **options)


@given(
    st.binary(max_size=40) | st.text("01 9afx,\n\r#é", max_size=40),
    st.sampled_from([None, *intake.FORMS]),
    st.sampled_from([None, 1, 8, 64]),
)
def test_any_file_gives_bits_or_a_message(data, form, word_bits):
    try:
        bits = read(data, form=form, word_bits=word_bits)
    except InputError:
        return
    assert set(bits) <= {0, 1}
