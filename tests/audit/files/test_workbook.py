"""Workbooks that calamine alone would misread, and text that must not reach a CSV file raw."""

import io
import zipfile

import pytest

from audit.files.tables import read_small_table
from audit.render.spreadsheet import write_csv
from engine.errors import InputError
from engine.text import Decoder
from tests.support.saved_files import write_ods, write_workbook


def cells(path, sheet=None):
    return [row.cells for row in read_small_table(path, sheet, Decoder())]


def with_results(path, *results):
    """A workbook whose formulas have these saved results, each an attribute and an element."""
    write_workbook(path, {"One": [[5, "=A1"]] * len(results)})
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    for kind, value in results:
        parts[sheet] = parts[sheet].replace("><f>A1</f><v>0</v>", f" {kind}><f>A2</f>{value}", 1)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def test_zip_headers_may_differ_in_their_times(tmp_path):
    path = write_workbook(tmp_path / "book.xlsx", {"One": [[1, 2]]})
    content = bytearray(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        for part in archive.infolist():
            content[part.header_offset + 10] ^= 1  # the time in the part's own header
    path.write_bytes(content)
    assert cells(path) == [("1", "2")]


@pytest.mark.parametrize("saved_result", ["<v>0</v>", "<v/>", ""])
def test_a_formula_that_was_never_calculated_is_refused(tmp_path, saved_result):
    with pytest.raises(InputError, match="formula in cell B1 was never calculated"):
        cells(with_results(tmp_path / "book.xlsx", *[("", saved_result)] * 2))


def test_a_calculated_formula_may_give_zero_or_no_text(tmp_path):
    path = with_results(
        tmp_path / "a.xlsx", ("", "<v>0</v>"), ("", "<v>7</v>"), ('t="str"', "<v/>")
    )
    assert cells(path) == [("5", "0"), ("5", "7"), ("5", "")]


def test_only_the_sheet_that_is_read_must_be_calculated(tmp_path):
    path = write_workbook(tmp_path / "book.xlsx", {"Sums": [["=1+1"]], "Data": [[3]]})
    assert cells(path, "data") == [("3",)]
    with pytest.raises(InputError, match="never calculated"):
        cells(path, "sums")


def test_formulas_in_ods(tmp_path):
    row = '<table:table-row><table:table-cell table:formula="of:=1+1" {}/></table:table-row>'
    calculated = row.format('office:value-type="float" office:value="2"')
    assert cells(write_ods(tmp_path / "a.ods", calculated)) == [("2",)]
    with pytest.raises(InputError, match="formula in row 2 was never calculated"):
        cells(write_ods(tmp_path / "b.ods", calculated + row.format("")))


def test_control_characters_are_spelt_out_in_csv():
    file = io.BytesIO()
    write_csv([["a\x1b[2J\0\x9b\u202e", "b\nc", "\t=1", "é\u00a0"]], file)
    assert file.getvalue().decode() == "a\\x1b[2J\\x00\\x9b\\u202e,b\\nc,'\\t=1,é\u00a0\r\n"
