import os
import re
import zipfile
from fractions import Fraction
from pathlib import Path

import pytest

from audit.files.bulk import MEGABYTE
from audit.files.numbers import possible_values
from audit.files.tables import read_rows
from engine.errors import InputError
from engine.text import Decoder
from tests.support.saved_files import write_workbook

TEXT = 'Café,1\n\n"a, b",2\n'
ROWS = [(1, ("Café", "1")), (3, ("a, b", "2"))]


def numbered(path, sheet=None):
    return [(row.number, row.cells) for row in read_rows(path, MEGABYTE, sheet, Decoder())]


def refused(message):
    return pytest.raises(InputError, match=re.escape(message))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_endings(saved, encoding, ending):
    assert numbered(saved(TEXT.replace("\n", ending).encode(encoding))) == ROWS


@pytest.mark.parametrize("delimiter", ";\t|")
def test_commas_in_cells_do_not_hide_the_delimiter(saved, delimiter):
    path = saved("a, b, c;1,000\nd;2,5\n".replace(";", delimiter))
    assert numbered(path) == [(1, ("a, b, c", "1,000")), (2, ("d", "2,5"))]


def test_a_hint_names_the_delimiter_and_counts_as_a_line(saved):
    assert numbered(saved("\ufeffsep=,\na;b,c\n")) == [(2, ("a;b", "c"))]


def test_a_row_has_the_number_of_its_first_line(saved):
    path = saved('"two\nlines", \u00a01 \nnext,\'-\n')
    assert numbered(path) == [(1, ("two lines", "1")), (3, ("next", "-"))]


@pytest.mark.slow
def test_rows_stream(saved):
    rows = read_rows(saved("a,1\n" * 300_000 + "\0"), 2 * MEGABYTE, None, Decoder())
    assert next(rows).cells == ("a", "1")
    with refused("line 300001: This is binary data"):
        list(rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'a,1\n"b,2\nc,3\n', "line 2: A quotation mark opens a cell"),
        (b"a,1\n" + b"x" * 70_000, "line 2: This line is longer than the limit of 65,536"),
        (b"PK\x03\x04 cut short", "cannot be read as a workbook"),
        (b"\xd0\xcf\x11\xe0 cut short", "cannot be read as a workbook"),
    ],
    ids=["open quote", "long line", "bad zip", "bad xls"],
)
def test_damaged_files(saved, content, message):
    with refused(message):
        numbered(saved(content))


def test_a_huge_file_is_refused_unread(saved):
    path = saved("")
    os.truncate(path, 2**30)
    with refused("larger than the limit of 1 MB"):
        numbered(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs POSIX pipes")
def test_the_limit_binds_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, b"a,1\n" * 100)
    os.close(writing)
    with refused("larger than the limit"):
        list(read_rows(Path(f"/dev/fd/{reading}"), 100, None, Decoder()))
    os.close(reading)


def test_a_workbook_keeps_its_places_and_exact_numbers(tmp_path):
    rows = [["a", 4000, 2.125, 0.1 * 3 * 10, 1e20]]
    path = write_workbook(tmp_path / "misnamed.csv", {"One": rows}, corner=(2, 1))
    assert numbered(path) == [(3, ("", "a", "4000", "2.1250", "3", "1" + "0" * 20))]


def test_sheets(tmp_path, saved):
    sheets = {"Empty": [], "New": [["new"]], "Old": [["old"]]}
    assert numbered(write_workbook(tmp_path / "a.xlsx", sheets, hidden=["Old"])) == [(1, ("new",))]
    path = write_workbook(tmp_path / "b.xlsx", sheets)
    assert numbered(path, "old") == [(1, ("old",))]
    with refused('several sheets ("New", "Old"); choose one with --sheet'):
        numbered(path)
    with refused('no sheet called "Older"'):
        numbered(path, "Older")
    with refused("is not a workbook"):
        numbered(saved(TEXT), "New")


def test_a_workbook_may_not_expand_without_limit(tmp_path):
    with refused("reach row 100,000 and column 50"):
        numbered(write_workbook(tmp_path / "far.xlsx", {"One": [[1]]}, corner=(99_999, 49)))
    path = write_workbook(tmp_path / "packed.xlsx", {"One": [[1]]})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(17 * MEGABYTE))
    with refused("unpacks to more than the limit of 16 MB"):
        numbered(path)


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        *[(text, 4000, 4000) for text in ("4000", "4 000", "4'000")],
        ("4,000", 4000, 4),
        ("4.000", 4, 4000),
        ("4,000.00", 4000, None),
        ("1.000.000", None, 10**6),
        ("0.500", Fraction(1, 2), None),
        ("2,5", None, Fraction(5, 2)),
        *[(text, None, None) for text in ("", "000", "4,00,0", "40 00", "4E+03", "-1", "9" * 99)],
    ],
)
def test_numbers(text, with_point, with_comma):
    values = possible_values(text)
    assert (values.get("."), values.get(",")) == (with_point, with_comma)
