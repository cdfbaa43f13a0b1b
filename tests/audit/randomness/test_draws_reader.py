import bz2
import gzip
import hashlib
import io
import lzma
import zipfile

import numpy as np
import pytest
import xlsxwriter

from audit.files import text
from audit.files.bulk import open_bulk
from audit.randomness.draws import reader
from audit.randomness.draws.reader import Selection, read_outcomes
from engine.cards import CARD_NAMES
from engine.errors import InputError
from engine.text import Decoder

RANDOM = np.random.default_rng(1)
DRAWS = RANDOM.integers(1, 40, (30, 5)).tolist()
DECKS = [RANDOM.permutation(52).tolist() for _ in range(12)]


def read(tmp_path, content, cards=False, **selection):
    path = tmp_path / "data"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with open_bulk(str(path), lambda _count: None) as data:
        layout, chunks = read_outcomes(
            data.stream, "data", Selection(**selection), cards, Decoder()
        )
        rows = [row for chunk in chunks for row in chunk.values.tolist()]
    assert data.sha256() == hashlib.sha256(path.read_bytes()).hexdigest()
    return rows, layout.notes


def lines(pattern, between, rows=DRAWS, word=str):
    return "".join(
        pattern.format(between.join(map(word, row)), n=number, day=1 + number % 28) + "\n"
        for number, row in enumerate(rows, 1)
    )


def zipped(content, *names):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        for name in names:
            file.writestr(name, content)
    return archive.getvalue()


def workbook():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Results"], [], ["a", "b", "c", "d", "e"], *DRAWS]):
            sheet.write_row(number, 1, row)
    return content.getvalue()


PLAIN = lines("{}", ",")
# 40 MB. Its lines are long, because those before the limit are all parsed.
BOMB = (b"1,2".ljust(999) + b"\n") * 40_000
FORMS = {
    "commas": PLAIN,
    "spaces": lines("  {} ", "  "),
    "semicolons": "sep=;\n" + lines("{};", ";"),
    "tabs": lines("{}", "\t"),
    "zeros": lines("{}", " ", word="{:02}".format),
    "decimals": lines("{}", ",", word="{}.0".format),
    "lists": lines("[{}]", ", "),
    "quoted": lines('"{}"', '","'),
    "dashes": "Date,Numbers\n" + lines("2026-03-{day:02},{}", "-"),
    "titles": "Take 5, results\n\n# 30 draws\nB1,B2,B3,B4,B5\n" + PLAIN + "\n,,,,\n",
    "dates": "Date,1,2,3,4,5\n" + lines("{day}/3/2026,{}", ","),
    "spaced dates": lines("2026-03-{day:02} 20:15 {}", " "),
    "wordy dates": "When,Draw,Balls\n" + lines('"March {day}, 2026",Evening,"{}"', ", "),
    "row numbers": "Draw No;a;b;c;d;e\n" + lines("{n};{}", ";"),
    "no last line feed": PLAIN.rstrip(),
    "BOM and CRLF": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": PLAIN.replace("\n", "\r"),
    "UTF-16": PLAIN.encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode("utf-16"), mtime=0),
    "zip": zipped(PLAIN, "draws.csv", "__MACOSX/._draws.csv"),
    "xz": lzma.compress(PLAIN.encode()),
    "bzip2": bz2.compress(PLAIN.encode()),
    "numbered columns": "0,1,2,3,4\n" + PLAIN,
    "labelled numbered columns": "Draw,1,2,3,4,5\n" + lines("{n},{}", ","),
    "timestamps": "timestamp,a,b,c,d,e\n" + lines("17000{n:02}000,{}", ","),
    "short dates": "Date,a,b,c,d,e\n" + lines("01-{day:02}-20,{}", ","),
    "workbook": workbook(),
}


@pytest.fixture(params=["blocks", "lines"])
def either_way(request, monkeypatch):
    if request.param == "lines":
        monkeypatch.setattr(reader, "read_block", lambda *_arguments: None)


@pytest.mark.parametrize("form", FORMS)
def test_draws_as_people_save_them(tmp_path, either_way, form):
    assert read(tmp_path, FORMS[form])[0] == DRAWS


@pytest.mark.parametrize(
    "spell",
    [
        str,
        str.upper,
        lambda name: name.replace("T", "10"),
        lambda name: name.translate(str.maketrans("cdhs", "♣♦♥♠")),
        lambda name: name.translate(str.maketrans("cdhs", "♧♢♡♤")),
        lambda name: name.replace("h", "♥\ufe0f"),
    ],
)
def test_cards_as_people_write_them(tmp_path, either_way, spell):
    heading = "deck," + ",".join(map(str, range(1, 53))) + "\n"
    content = heading + lines("{n},{}", ",", DECKS, lambda card: spell(CARD_NAMES[card]))
    assert read(tmp_path, content, cards=True)[0] == DECKS


def test_whatever_is_passed_over_is_said(tmp_path):
    notes = read(tmp_path, FORMS["row numbers"])[1]
    assert notes[0].startswith("Line 1 was taken as a heading")
    assert notes[1] == 'Column "Draw No" was left out, as dates, labels or text.'


def test_some_of_a_cells_numbers_and_some_columns(tmp_path, either_way):
    content = "Date,Winning Numbers,Multiplier\n" + lines("1/{day}/2026,{} 07,3", " ")
    assert read(tmp_path, content, columns=["winning  numbers"], take=range(5))[0] == DRAWS
    assert read(tmp_path, content, columns=["3", "2"], take=(0, 6))[0] == [[3, 7]] * len(DRAWS)


def test_a_fixed_prefix_of_rounds_of_any_length(tmp_path):
    ragged = "".join(" ".join(map(str, row[: 3 + at % 3])) + "\n" for at, row in enumerate(DRAWS))
    with pytest.raises(InputError, match=r"line 2: This line has 4 values.*--take"):
        read(tmp_path, ragged)
    assert read(tmp_path, ragged, take=(0, 1, 2))[0] == [row[:3] for row in DRAWS]
    assert read(tmp_path, ragged, flatten=True)[0] == [[int(word)] for word in ragged.split()]


@pytest.mark.parametrize("line", [1, 2, 4_321, 6_000])
@pytest.mark.parametrize("damage", ["1,2,3,4", "1,2,3,4,5,6", "1,2,x3,4,5", "1,2,3.5,4,5"])
def test_a_bad_line_is_named_wherever_it_stands(tmp_path, monkeypatch, line, damage):
    monkeypatch.setattr(text, "_BLOCK_CHARACTERS", 10_000)
    content = (PLAIN * 200).splitlines()
    content[line - 1] = damage
    with pytest.raises(InputError, match=rf"line {line}\b"):
        read(tmp_path, "\n".join(content))


def test_a_number_that_slips_into_another_column_is_not_taken_for_a_draw(tmp_path):
    content = "Numbers,Bonus\n" + lines("{},9", " ") + "1 2 3 4,5 9\n"
    with pytest.raises(InputError, match="line 32: This line has 4 values"):
        read(tmp_path, content, columns=["Numbers"])


@pytest.mark.parametrize(
    ("content", "selection", "message"),
    [
        (lines("{n},{}", ","), {}, "only counts up or down"),
        ("a,b,c,d,e\n" + PLAIN, {"columns": ["f"]}, 'no column called "f"; give one of "a", "b"'),
        (lines("1/{day}/2026,{}", ",") + "Total,1,2,3,4,5", {}, "line 31: This line holds totals"),
        (lines("{},1.2E+01", ","), {}, "not a whole number"),
        ("Draw Date a b c d e\n" + lines("1/{day}/26 {}", " "), {"columns": ["a"]}, "lines up"),
        ("Numbers,Multiplier\n" + lines("{},{day}", " "), {}, "no part of the draw"),
        ("oops\n" * 9 + "1\n5\n3\n" * 9, {}, "neither data nor a heading"),
        ("1,x,y,4,z\n" + PLAIN, {}, 'line 1: "x" is not'),
        ("NaN\n" + "1\n5\n3\n" * 9, {}, 'line 1: "NaN" is not'),
        ("3,NA\n" * 9, {}, '"NA" is not'),
        ("3,none yet\n1,none yet\n" * 250 + "2,6\n", {}, "line 501: Column 2 began as text"),
        ("0\n00\n17\n", {}, "both 0 and 00"),
        (gzip.compress(gzip.compress(PLAIN.encode())), {}, "unpack the data first"),
        (b"\x28\xb5\x2f\xfd" + bytes(range(256)), {}, "unpack the data first"),
        ("just some words\n" * 9, {}, "no line of whole numbers"),
        ("1 " * 40_000, {}, "limit of 65,536 characters"),
        (bytes(range(256)) * 9, {}, "binary data"),
        (gzip.compress(PLAIN.encode() * 50)[:-30], {}, "damaged or cut short"),
        (gzip.compress(BOMB), {}, "limit of 100 times its size"),
        (zipped(BOMB, "a"), {}, "limit of 100 times its size"),
        (zipped(PLAIN, "a", "b"), {}, "holds 2 files"),
    ],
    ids=range(21),
)
def test_refusals(tmp_path, content, selection, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, **selection)
