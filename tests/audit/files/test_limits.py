"""Tiny files that ask for gigabytes: each reader refuses them, with its memory capped."""

import struct
import subprocess
import sys

import pytest
import xlsxwriter

from engine.catalog.files import MAX_ASSUMPTIONS, MAX_OTHER_READINGS, game_from_text, game_text
from engine.errors import InputError
from tests.support.processes import AUDIT
from tests.support.saved_files import write_ods, write_workbook

needs_a_cap = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory limits")
ONE = '<table:table-cell office:value-type="float" office:value="1" {}/>'


def under_a_cap(*arguments):
    capped = "import resource as r; r.setrlimit(r.RLIMIT_AS, (1_500_000_000,) * 2); " + AUDIT[-1]
    command = [*AUDIT[:-1], capped, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def repeated_cells(path, rows=1_000_000, columns=90):
    cell = ONE.format(f'table:number-columns-repeated="{columns}"')
    return write_ods(
        path, f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    )


def repeated_spaces(path):
    text = '<text:p>a<text:s text:c="2000000000"/></text:p>'
    cell = f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
    return write_ods(path, f"<table:table-row>{cell * 100}</table:table-row>" * 200)


def one_long_string(path, uses=100_000):
    return write_workbook(path, {"One": [["x" * 32_000] * 10] * (uses // 10)})


def far_cell(path, row=1_048_575, first=True):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1 if first else None)
        sheet.write(row, 16_383, 1)
    return path


def far_cell_in_xls(path):
    def record(kind, layout="", *values):
        return struct.pack(f"<HH{layout}", kind, struct.calcsize(f"<{layout}"), *values)

    book = record(0x809, "HH12x", 0x600, 5) + record(0x85, "IHBBc", 37, 0, 1, 0, b"a") + record(0xA)
    cells = [record(0x203, "HHHd", at, at, 0, 1.0) for at in (0, 65_535)]
    stream = book + record(0x809, "HH12x", 0x600, 0x10) + b"".join(cells) + record(0xA)

    def entry(name, kind, child, start, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, -1, -1, child, start, size)
        return struct.pack("<64sHBx3i36xiQ", *fields)

    # A compound file: a header, a table of sectors, a directory, and the stream in eight sectors.
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x9i109i", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, -2, 0, -2, 0, 0, *[-1] * 108
    )
    sectors = struct.pack("<128i", -3, -2, *range(3, 10), -2, *[-1] * 118)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    path.write_bytes(header + sectors + directory.ljust(512, b"\0") + stream.ljust(4096, b"\0"))
    return path


BOMBS = {
    "repeated rows": repeated_cells,
    "repeated columns": lambda path: repeated_cells(path, rows=400, columns=16_000),
    "repeated spaces": repeated_spaces,
    "a long string": one_long_string,
    "a long string that fits": lambda path: one_long_string(path, uses=4_000),
    "a far cell": far_cell,
    "a far cell alone": lambda path: far_cell(path, row=3_000, first=False),
    "a far cell in XLS": far_cell_in_xls,
}
READERS = {
    "rng test": ["rng", "test", "--kind", "numbers", "--range", "1-6"],
    "games import": ["games", "import"],
    "strategy": ["rtp", "blackjack-classic", "--strategy"],
    "monitor": ["monitor", "slots", "--rtp", "95", "--sd", "5", "--file"],
}


@needs_a_cap
@pytest.mark.slow
@pytest.mark.parametrize(
    ("bomb", "reader"),
    [*((bomb, "monitor") for bomb in BOMBS), *(("repeated rows", each) for each in [*READERS][:3])],
)
def test_a_workbook_that_expands_is_refused(tmp_path, bomb, reader):
    run = under_a_cap(*READERS[reader], BOMBS[bomb](tmp_path / "book"))
    assert (run.returncode, run.stdout) == (2, "")
    assert "the limit of" in run.stderr or "Cell limit exceeded" in run.stderr  # calamine's own


@needs_a_cap
@pytest.mark.slow
def test_a_long_key_is_refused_in_a_file_and_in_a_setting(saved):
    line = "a." * 20_000 + "a = 1"
    for arguments in ([saved(line, "game.toml")], ["mega-jack", "--set", f"wild={{{line}}}"]):
        run = under_a_cap("rtp", *arguments)
        assert run.returncode == 2
        assert "the limit is 32 dotted parts" in run.stderr


@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}"])
@pytest.mark.parametrize("part", ["a", " 1\t", '"a.\\"b"', "'a b'", '""'])
def test_every_spelling_of_a_long_key_is_refused(form, part):
    with pytest.raises(InputError, match="Line 2 has a key with too many dots: the limit is 32"):
        game_from_text("\n" + form.format(".".join([part] * 33)), "game.toml")


@pytest.mark.parametrize(
    ("more", "most"), [("", MAX_ASSUMPTIONS), ("other_rules = {flush = 5}", MAX_OTHER_READINGS)]
)
def test_assumptions_are_capped(more, most):
    rules, one = game_text("mega-jack").split("[[assumptions]]")[0], '[[assumptions]]\ntext = "x"\n'
    assert len(game_from_text(rules + f"{one}{more}\n" * most, "").assumptions) == most
    with pytest.raises(InputError, match="the limit is 1,000, and 100 with other_rules"):
        game_from_text(rules + f"{one}{more}\n" * (most + 1), "")
