import io
import subprocess
import sys

import pytest

from engine.errors import InputError
from engine.text import CHUNK_BYTES, Decoder, unicode_text

RUSSIAN = "Ставка;Выигрыш\n1;2\n"
WESTERN = ["é\n", "4\xa0000;5\n", "€€€€ £££ ½¼¾ ™®©\n" * 50, "Einsätze;Gewinn\n1,00 €;2,00 €\n"]
UNICODE = ["1\n", "A♠ K♥ 10♦\n" * 30_000, "数字1,数字2\n1,2,3,4\n", RUSSIAN + "3;4\n" * 9]
LONG_ASCII = "1;2\n" * CHUNK_BYTES


def decode(content, encoding=None):
    with Decoder(encoding) as decoder:
        text = "".join(decoder.chunks(io.BytesIO(content), "f"))
    return text.removeprefix("\ufeff"), " ".join(decoder.notes)


@pytest.mark.parametrize("text", WESTERN + UNICODE, ids=range(8))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_is_recognised_and_only_utf8_goes_unreported(text, encoding):
    note = "" if "utf-8" in encoding else f"The file's text was read as {encoding}."
    text = text if encoding[-2:] not in ("le", "be") else text + "1;2\n" * 200
    assert decode(text.encode(encoding)) == (text, note)


@pytest.mark.parametrize("text", [*WESTERN, LONG_ASCII + "5 €\n"], ids=range(5))
def test_windows_1252_is_stated_to_be_an_assumption(text):
    found, note = decode(text.encode("cp1252"))
    assert found == text
    assert "assumed to be Windows-1252" in note
    assert "--encoding" in note


def test_a_character_and_a_line_ending_may_straddle_two_chunks():
    start = "1" * (CHUNK_BYTES - 1)
    assert decode(f"{start}€\n".encode()) == (f"{start}€\n", "")
    assert decode(f"{start}\r\n2\r".encode()) == (f"{start}\n2\n", "")


def test_a_named_encoding_is_used():
    content = RUSSIAN.encode("cp1251")
    assert decode(content, "Windows-1251") == (RUSSIAN, "The file's text was read as cp1251.")


@pytest.mark.parametrize(
    ("content", "encoding", "line"),
    [
        ("1\n数字\n".encode("shift_jis"), None, 2),
        (f"é\n{LONG_ASCII}".encode() + b"\xe9\n", None, CHUNK_BYTES + 2),
        (b"1\n2\n\xe9\n", "utf-8", 3),
        ("1\n2".encode("utf-16")[:-1], "utf-16", 2),
        ("1\n".encode("utf-16-le"), "utf-16", 1),
    ],
    ids=["undefined in 1252", "mixed", "named wrongly", "cut short", "no byte order mark"],
)
def test_bytes_that_do_not_fit_are_refused(content, encoding, line):
    with pytest.raises(InputError, match=rf"f, line {line}: This is .* --encoding"):
        decode(content, encoding)


@pytest.mark.parametrize("name", ["klingon", "", "base64", "zip", "rot13", "undefined", "a\0"])
def test_only_text_encodings_can_be_named(name):
    with pytest.raises(InputError, match="is not a text encoding"):
        Decoder(name)


def test_our_own_formats_are_never_guessed_at():
    assert unicode_text("é\r\n".encode("utf-8-sig")) == "é\n"
    assert unicode_text("é\r\n".encode("cp1252")) is None


@pytest.mark.slow
def test_utf8_does_not_load_the_detector():
    script = (
        "import sys; from engine.catalog.files import load_game; from engine import text;"
        "load_game('mega-jack'); text.unicode_text(b'\\xc3\\xa9');"
        "sys.exit('charset_normalizer' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("start", ["\ufeffmode;stake\n", "mode;stake in €\n"])
def test_a_stray_byte_does_not_turn_utf8_into_windows_1252(start):
    with pytest.raises(InputError, match=r"line 3: .* not utf-8"):
        decode(f"{start}real;5\n".encode() + b"Jos\xe9;5\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_named_encoding_may_not_contradict_a_byte_order_mark(encoding):
    with pytest.raises(InputError, match="leave out --encoding"):
        decode("mode;stake\n".encode(encoding), "cp1252")
