import bz2
import gzip
import io
import json
import lzma
import zipfile

import numpy as np
import pytest
import xlsxwriter

from audit.files import json_records, text
from audit.randomness.draws import reader
from engine.cards import CARD_NAMES
from engine.errors import InputError
from tests.support.draws import read_file

RANDOM = np.random.default_rng(1)
DRAWS = RANDOM.integers(1, 40, (30, 5)).tolist()
DECKS = [RANDOM.permutation(52).tolist() for _ in range(12)]


def read(tmp_path, content, cards=False, **selection):
    path = tmp_path / "data"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_file(path, cards=cards, **selection)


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
    "number and date in the first cell": lines("{n}. {day:02}.01.2020 {}", ","),
    "number and date between spaces": lines("{n}. {day:02}.01.2020 {}", " "),
    "label in the first cell": lines("Draw {n}: {}", ", "),
    "a comment as wide as the rows": "# Exported in May 2026\n" + lines("{}", " "),
    "a title over codes": "Results 2026\nCode;a;b;c;d;e\n" + lines("R-{n:04};{}", ";"),
    "log lines": lines("[2026-03-{day:02} 20:15:07] balls={}", ","),
    "coded row numbers": lines("R-{n:04};{}", ";"),
    "a Python dict a line": lines("{{'balls': [{}]}}", ", "),
    "JSON Lines": lines('{{"day": "2026-03-{day:02}", "balls": [{}], "open": true}}', ", "),
    "JSON list of lists": json.dumps(DRAWS),
    "indented JSON": json.dumps(DRAWS, indent=1),
    "JSON with strings": json.dumps([{"numbers": " ".join(map(str, row))} for row in DRAWS]),
    "JSON in a wrapper": json.dumps(
        {"count": 30, "data": {"draws": [{"n": row} for row in DRAWS]}}
    ),
    "JSON of objects": json.dumps([{"balls": [{"n": n} for n in row]} for row in DRAWS], indent=2),
    "JSON values in turn": "".join(json.dumps({"n": row}, indent=1) for row in DRAWS),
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
        lambda name: name[::-1].upper().replace("T", "10"),
    ],
)
def test_cards_as_people_write_them(tmp_path, either_way, spell):
    heading = "deck," + ",".join(map(str, range(1, 53))) + "\n"
    content = heading + lines("{n},{}", ",", DECKS, lambda card: spell(CARD_NAMES[card]))
    assert read(tmp_path, content, cards=True)[0] == DECKS


def test_whatever_is_passed_over_is_said(tmp_path):
    notes = read(tmp_path, FORMS["row numbers"])[1]
    assert notes[0].startswith("Line 1 was taken as a heading")
    assert notes[1:] == [
        'Columns 2-6 ("a", "b", "c", "d", "e") were tested.',
        'Column 1 ("Draw No") was not tested, because every row has a row number in sequence '
        "there.",
    ]


def test_some_of_a_cells_numbers_and_some_columns(tmp_path, either_way):
    content = "Date,Winning Numbers,Multiplier\n" + lines("1/{day}/2026,{} 07,3", " ")
    assert read(tmp_path, content, columns=["winning  numbers"], take=range(5))[0] == DRAWS
    assert read(tmp_path, content, columns=["3", "2"], take=(0, 6))[0] == [[3, 7]] * len(DRAWS)


def test_a_fixed_prefix_of_rounds_of_any_length(tmp_path):
    ragged = "".join(" ".join(map(str, row[: 3 + at % 3])) + "\n" for at, row in enumerate(DRAWS))
    with pytest.raises(InputError, match=r"line 2: This row has 4 values.*--take"):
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
    with pytest.raises(InputError, match="line 32: This row has 4 values"):
        read(tmp_path, content, columns=["Numbers"])


@pytest.mark.parametrize(
    ("content", "selection", "message"),
    [
        (lines("{n},{}", ","), {}, "counts up or down"),
        ("a,b,c,d,e\n" + PLAIN, {"columns": ["f"]}, 'no column called "f". Give one of "a", "b"'),
        (lines("1/{day}/2026,{}", ",") + "Total,1,2,3,4,5", {}, "line 31: This line holds totals"),
        (lines("{},1.2E+01", ","), {}, "may contain an outcome"),
        ("Draw Date a b c d e\n" + lines("1/{day}/26 {}", " "), {"columns": ["a"]}, "lines up"),
        ("Numbers,Multiplier\n" + lines("{},{day}", " "), {}, "something other than the draw"),
        ("oops\n" * 9 + "1\n5\n3\n" * 9, {}, 'line 2: "oops"'),
        ("1,x,y,4,z\n" + PLAIN, {}, 'line 1: "x" is not'),
        ("NaN\n" + "1\n5\n3\n" * 9, {}, 'line 1: "NaN" is not'),
        ("3,NA\n" * 9, {}, 'text such as "NA"'),
        ('{"n": [1, 2], "n": [3, 4]}\n' * 9, {}, "the same key twice"),
        ('{"n": [1, 2]}\n' * 9 + '{"n": [1,', {}, "line 10: This cannot be read as JSON"),
        ('{"n": [1, 2]}\n' * 9 + '{"n": [1, null]}', {}, 'line 10: "null" is not'),
        ('{"n": 1}\n{"n": 5}\n' * 300 + '{"n": 1, "m": 2}', {}, 'line 601: Column 2 holds "2"'),
        ('{"n": 1}\n{"n": null}\n', {}, "line 2: The columns being tested are blank"),
        (json.dumps(DRAWS)[:-1], {}, "does not end the file"),
        (json.dumps({"main": DRAWS, "stars": DRAWS}), {}, "also holds other lists: stars"),
        ('{"n":' * 50_000, {}, "nested too deeply"),
        (
            "a,b\n" + "3,4\n" * 9,
            {"columns": ["2-9"]},
            "column 9, but the last column of data is number 2",
        ),
        ("3,none yet\n1,none yet\n" * 250 + "2,6\n", {}, 'line 501: Column 2 holds "6"'),
        ("0\n00\n17\n", {}, "both 0 and 00"),
        (gzip.compress(gzip.compress(PLAIN.encode())), {}, "unpack the data first"),
        (b"\x28\xb5\x2f\xfd" + bytes(range(256)), {}, "unpack the data first"),
        ("just some words\n" * 9, {}, "no column of outcomes"),
        ("1 " * 40_000, {}, "limit of 65,536 characters"),
        (bytes(range(256)) * 9, {}, "binary data"),
        (gzip.compress(PLAIN.encode() * 50)[:-30], {}, "damaged or cut short"),
        (gzip.compress(BOMB), {}, "limit of 100 times its size"),
        (zipped(BOMB, "a"), {}, "limit of 100 times its size"),
        (zipped(PLAIN, "a", "b"), {}, "holds 2 files"),
    ],
    # Packed bytes hold the time, and every test process must see the same names.
    ids=lambda value: "bytes" if isinstance(value, bytes) else repr(value)[:24],
)
def test_refusals(tmp_path, content, selection, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, **selection)


@pytest.mark.parametrize(
    ("label", "late", "message"),
    [
        ("2026-03-{day:02}", "17", "a date or a time"),
        ("2026-03-{day:02}", "2026-03-01 17", "a date or a time"),
        ("Evening", "Evening 17", "words or a blank"),
        ("", "17", "words or a blank"),
        ("R{n}", "R17", "a row number"),
    ],
)
def test_a_column_that_is_left_out_is_checked_on_every_row(
    tmp_path, monkeypatch, label, late, message
):
    monkeypatch.setattr(text, "_BLOCK_CHARACTERS", 10_000)
    content = lines(label + ",{}", ",", DRAWS * 100).splitlines()
    content[2_221] = f"{late},1,2,3,4,5"
    with pytest.raises(InputError, match=f"line 2222: Column 1 holds .*{message}"):
        read(tmp_path, "\n".join(content))


def test_row_numbers_that_start_again_late_are_asked_about(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_BLOCK_CHARACTERS", 10_000)
    numbered = lines("{n},{},open", ",", DRAWS * 70)
    assert read(tmp_path, "Draw,a,b,c,d,e,state\n" + numbered)[0] == DRAWS * 70
    with pytest.raises(InputError, match=r'line 2102: Column 1 \("Draw"\) holds "1"'):
        read(tmp_path, "Draw,a,b,c,d,e,state\n" + numbered * 2)


def test_a_heading_comes_before_a_number_or_a_range(tmp_path):
    content = "c,1,x,1-2,e\n" + PLAIN
    for name, columns in {"1": [1], "1-2": [3], "3-5": [2, 3, 4], "5,1-1": [4, 0]}.items():
        expected = [[row[column] for column in columns] for row in DRAWS]
        assert read(tmp_path, content, columns=[name])[0] == expected


def test_json_keys_at_any_depth(tmp_path):
    records = [{"id": 9, "result": {"main": row[:3], "stars": row[3:]}} for row in DRAWS]
    content = json.dumps({"years": [2025, 2026], "draws": records})
    for name in ("main", "result.main", "draws.result.main"):
        assert read(tmp_path, content, columns=[name])[0] == [row[:3] for row in DRAWS]
    rows, notes = read(tmp_path, content, columns=["result"])
    assert (rows, "years" in notes[0]) == (DRAWS, True)


def test_a_json_list_is_read_piecemeal_but_one_value_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(json_records, "MAX_VALUE_CHARACTERS", 300_000)
    rows = DRAWS * 1_200
    assert read(tmp_path, json.dumps(rows))[0] == rows
    with pytest.raises(InputError, match="limit of 300,000 characters"):
        read(tmp_path, json.dumps({"draws": rows}))


def test_a_name_that_comes_back_does_not_group_lines_into_draws(audit, saved):
    machines = ["Arthur", "Arthur", "Merlin", "Merlin", "Merlin"] * 16
    text = "".join(f"{at * 17 % 45 + 1},{name}\n" for at, name in enumerate(machines))
    options = ["--kind", "numbers", "--range", "1-45", "--no-replacement", "--json"]
    assert audit("rng", "test", saved(text), *options).json["data"].startswith("80 numbers from ")
