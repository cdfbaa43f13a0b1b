"""Workbooks as a reader sees them, changed as a user would, and recalculated by LibreOffice."""

import io
import re
import shutil
import subprocess
import zipfile

import pytest
from python_calamine import CalamineWorkbook
from xlsxwriter.utility import xl_rowcol_to_cell

# Without this setting, LibreOffice shows the stored values and calculates nothing.
_ALWAYS_RECALCULATE = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item></oor:items>"""


class Book:
    """An XLSX file. A cell is found by its sheet, its row's first cells and its column's number."""

    def __init__(self, content):
        self.content = content
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.sheets = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }

    def text(self, sheet):
        return " ".join(str(cell) for row in self.sheets[sheet] for cell in row if cell != "")

    def row(self, sheet, label):
        return self.sheets[sheet][self._row_number(sheet, label)]

    def xml(self, sheet):
        with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            return archive.read(self._part(sheet)).decode()

    def formula(self, sheet, label, column=1):
        cell = re.search(self._cell(sheet, label, column), self.xml(sheet))[2]
        found = re.search("<f>(.*)</f>", cell)
        return found and found[1]

    def with_cell(self, sheet, label, column, value):
        """The book with a number or a formula typed into one cell, and nothing recalculated."""
        inner = f"<f>{value}</f><v>0</v>" if isinstance(value, str) else f"<v>{value}</v>"
        xml, changes = re.subn(self._cell(sheet, label, column), rf"\1{inner}</c>", self.xml(sheet))
        assert changes == 1
        return self._with_parts({self._part(sheet): xml})

    def with_wrong_results(self):
        """The book with a false value stored beside every formula."""
        return self._with_parts(
            {
                self._part(sheet): re.sub("</f><v>[^<]*", "</f><v>-777", self.xml(sheet))
                for sheet in self.sheets
            }
        )

    def _row_number(self, sheet, label):
        start = [label] if isinstance(label, str) else list(label)
        rows = enumerate(self.sheets[sheet])
        return next(at for at, row in rows if at > 1 and row[: len(start)] == start)

    def _cell(self, sheet, label, column):
        address = xl_rowcol_to_cell(self._row_number(sheet, label), column)
        return f'(<c r="{address}"[^>]*>)(.*?)</c>'

    def _part(self, sheet):
        return f"xl/worksheets/sheet{list(self.sheets).index(sheet) + 1}.xml"

    def _with_parts(self, parts):
        file = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self.content)) as old, zipfile.ZipFile(file, "w") as new:
            for name in old.namelist():
                new.writestr(name, parts.get(name) or old.read(name))
        return Book(file.getvalue())


def require_libreoffice():
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed; put soffice on the PATH")


def recalculated(books, folder):
    """The books of a dictionary, as LibreOffice saves them, all in one run."""
    (folder / "profile/user").mkdir(parents=True)
    (folder / "profile/user/registrymodifications.xcu").write_text(_ALWAYS_RECALCULATE)
    files = {key: folder / f"{number}.xlsx" for number, key in enumerate(books)}
    for key, file in files.items():
        file.write_bytes(books[key].content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *files.values()], check=True, capture_output=True, timeout=300)
    return {key: Book((folder / "out" / file.name).read_bytes()) for key, file in files.items()}
