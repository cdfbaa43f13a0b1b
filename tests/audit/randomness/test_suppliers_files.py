"""Files as lotteries, casinos and suppliers export them. All are synthetic."""

import json
import re
from datetime import date, timedelta
from pathlib import Path
from random import Random

import pytest

from engine.cards import CARD_NAMES
from tests.support.draws import suggested
from tests.support.saved_files import write_workbook

CASES = Path(__file__).with_name("cases")
SORTED = "--kind numbers --no-replacement --sorted --range"
DAYS = [date(2015, 1, 3) + timedelta(days=7 * week) for week in range(400)]


@pytest.fixture
def judge(audit):
    return lambda path, options: audit("rng", "test", path, *options.split(), "--json")


@pytest.mark.parametrize(
    ("file", "options", "added", "verdict", "rows"),
    [
        ("first-ball-dropped.txt", f"{SORTED} 1-49", "", "pass", "520 draws of 6"),
        ("first-ball-dropped.jsonl", f"{SORTED} 1-45", "", "pass", "520 draws of 6"),
        ("first-card-dropped.jsonl", "--kind decks", "", "fail", "600 deals of 10"),
        ("take-refused.csv", f"{SORTED} 1-43 --take 1-6", "", "pass", "520 draws of 6"),
        (
            "flag-columns.csv",
            "--kind numbers --range 0-36",
            "--column Winning Number",
            "pass",
            "520 numbers",
        ),
        ("bit-per-byte.bin", "--kind bits", "--word-bits 1", "pass", "1 sequence of 20,000"),
        ("bit-per-byte.bin", "--kind bits --word-bits 8", "", "fail", "1 sequence of 160,000"),
        (
            "blank-second-draw.csv",
            f"{SORTED} 1-39 --column Midday",
            "--skip-blank",
            "pass",
            "520 draws of 5",
        ),
        (
            "suit-rank-pairs.csv",
            "--kind decks",
            "--card-pairs suit-rank",
            "insufficient",
            "20 deals of 5",
        ),
        (
            "counter-called-sorted.csv",
            "--kind numbers --range 1-6",
            "--column result",
            "pass",
            "600 numbers",
        ),
        (
            "shift-jis.csv",
            f"{SORTED} 1-30 --column 数字1 --encoding shift_jis",
            "",
            "insufficient",
            "20 numbers",
        ),
    ],
)
def test_files_that_were_once_misread(audit, judge, file, options, added, verdict, rows):
    run = judge(CASES / file, options)
    if added:
        assert " ".join(suggested(run)).endswith(f"{options} --json {added}")
        run = audit(*suggested(run))
    assert (run.json["verdict"], run.json["data"][: len(rows)]) == (verdict, rows)


def test_the_first_ball_counts(judge):
    tests = judge(CASES / "first-ball-dropped.txt", f"{SORTED} 1-49").json["tests"]
    figures = [each for test in tests for each in test["measurements"]]
    assert (41.2, 48) in [(round(f["statistic"], 1), f["degrees_of_freedom"]) for f in figures]


def test_an_encoding_is_asked_for(audit, judge, saved):
    assert "--encoding" in judge(CASES / "shift-jis.csv", f"{SORTED} 1-30 --column 数字1").err
    path = saved("Шар;Тираж\n3;1\n5;2\n".encode("cp1251"))
    run = judge(path, "--kind numbers --range 1-6 --column Шар")
    assert audit(*suggested(run)).json["data"].startswith("2 numbers")


def draws(length, top, is_sorted=True):
    random = Random(length * top)
    order = sorted if is_sorted else list
    return [(day, order(random.sample(range(1, top + 1), length)), random) for day in DAYS]


def joined(values, between=","):
    return between.join(map(str, values))


# Each has a heading, a way to write one draw, and the draw's length and top number.
LOTTERIES = {
    "british": (
        "DrawDate,Ball 1,Ball 2,Ball 3,Ball 4,Ball 5,Ball 6,Bonus Ball,Ball Set,Machine,DrawNumber",
        lambda n, day, row, r: (
            f"{day:%d-%b-%Y},{joined(row)},{r.randint(1, 59)},{r.randint(1, 8)},Merlin,{n}"
        ),
        (6, 59, False),
    ),
    "european": (
        "Date;N1;N2;N3;N4;N5;E1;E2;Winners;Gain",
        lambda n, day, row, r: (
            f"{day:%d/%m/%Y};{joined(row, ';')};"
            f"{joined(r.sample(range(1, 13), 2), ';')}"
            f";{r.choice('0001')};{r.randint(15, 190)} 000 000,00"
        ),
        (5, 50, False),
    ),
    "new york": (
        "Draw Date,Winning Numbers,Multiplier",
        lambda n, day, row, r: (
            f"{day:%m/%d/%Y},{joined(row, ' ')} {r.randint(1, 26):02},{r.randint(2, 5)}"
        ),
        (5, 69, True),
    ),
    "texan": (
        "",
        lambda n, day, row, r: f"Lotto Texas,{day.month},{day.day},{day.year},{joined(row)}",
        (6, 54, False),
    ),
    "german": (
        "Tag\tMonat\tJahr\tZahl1\tZahl2\tZahl3\tZahl4\tZahl5\tZahl6\tZusatz\tSuper",
        lambda n, day, row, r: joined(
            [day.day, day.month, day.year, *row, r.randint(1, 49), r.randint(0, 9)], "\t"
        ),
        (6, 49, True),
    ),
    "spanish": (
        "FECHA,COMBINACION GANADORA,,,,,,COMP.,R.",
        lambda n, day, row, r: f"{day:%d/%m/%Y},{joined(row)},{r.randint(1, 49)},{r.randint(0, 9)}",
        (6, 49, True),
    ),
    "keno": (
        "Draw,Date,Time,Pays," + joined(f"N{at}" for at in range(1, 21)),
        lambda n, day, row, r: f"{n},{day},12:{n % 60:02},{r.choice('1235')},{joined(row)}",
        (20, 80, True),
    ),
    "in words": (
        "Results since 2015\n",
        lambda n, day, row, r: f"{n} {day:%a %d %b %Y} {joined(row, ' ')}",
        (6, 45, True),
    ),
    "with a footer": (
        "Date,Numbers",
        lambda n, day, row, r: (
            f"{day},{joined(row, ' - ')}" + "\nSource,the lottery's own site" * (n == 400)
        ),
        (5, 39, True),
    ),
    "open data": (
        "",
        lambda n, day, row, r: json.dumps(
            {
                "draw_date": f"{day}T00:00:00.000",
                "winning_numbers": joined(row, " "),
                "mega_ball": str(r.randint(1, 25)),
            }
        ),
        (5, 70, True),
    ),
    "numbered": ("", lambda n, day, row, r: f"{n} {joined(row)}", (6, 49, True)),
    "after a word": ("", lambda n, day, row, r: f"Evening {joined(row)}", (6, 49, True)),
    "after a colon": ("", lambda n, day, row, r: f"{day}:{joined(row)}", (6, 49, True)),
    "two drums": ("", lambda n, day, row, r: joined([*row, r.randint(1, 20)]), (5, 49, False)),
    "one ball a line": (
        "Date,Ball",
        lambda n, day, row, r: "\n".join(f"{day},{ball}" for ball in row),
        (6, 49, True),
    ),
    "with prize tiers": (
        "",
        lambda n, day, row, r: json.dumps(
            {
                "id": n,
                "balls": row,
                "prizes": [{"tier": tier, "paid": r.randrange(10**6)} for tier in range(1, 9)],
            }
        ),
        (6, 49, True),
    ),
    "keyed": (
        "",
        lambda n, day, row, r: f"set={r.randint(1, 45)} balls={joined(row, ' ')}",
        (6, 45, False),
    ),
}


@pytest.mark.parametrize("name", LOTTERIES)
def test_a_lottery_takes_one_more_try(audit, judge, saved, name):
    heading, line, (length, top, is_sorted) = LOTTERIES[name]
    rows = draws(length, top, is_sorted)
    lines = [heading, *(line(number, *draw) for number, draw in enumerate(rows, 1))]
    run = judge(
        saved("\n".join(lines), "it's here.csv"),
        f"--kind numbers --range 1-{top}"
        + " --no-replacement" * (name in ("two drums", "one ball a line")),
    )
    assert not re.search(r"\b(mend|edit|remove|correct)\b", run.err)
    result = audit(*suggested(run)).json
    assert result["data"].startswith(f"400 draws of {length} numbers from 1 to {top}, without")
    assert f"starts with {joined(rows[0][1][:8], ', ')}." in result["notes"][-1]


def test_a_ball_that_cannot_be_split_off_is_not_suggested_away(judge, saved):
    lines = (f"{day}/{joined(row)}" for day, row, _random in draws(6, 49))
    run = judge(saved("\n".join(lines)), f"{SORTED} 1-49")
    assert (run.code, "cannot be separated" in run.err, "run:" in run.err) == (2, True, False)


def test_an_impossible_value_far_into_a_file_is_named(judge, saved, monkeypatch):
    monkeypatch.setattr("audit.files.text._BLOCK_CHARACTERS", 1_000)
    run = judge(saved("1\n5\n3\n" * 900 + "7\n2\n"), "--kind numbers --range 1-6")
    assert "line 2701: 7 is outside 1 to 6" in run.err


@pytest.mark.parametrize("spoilt", ["2.5E+01", "NaN", "jammed"])
def test_a_ball_that_cannot_be_read_is_not_suggested_away(audit, judge, saved, spoilt):
    lines = (f"{joined(row)},{spoilt}" for _day, row, _random in draws(2, 49, is_sorted=False))
    run = judge(saved("\n".join(["n1,n2,n3", *lines])), "--kind numbers --range 1-49")
    assert f'line 2: "{spoilt}" is not a whole number' in audit(*suggested(run)).err


def test_headings_that_look_like_cards(judge, saved):
    run = judge(saved("C1,C2,C3\n" + "As,Kd,2c\n" * 9), "--kind decks")
    assert run.json["data"].startswith("9 deals of 3")


def test_a_workbook_with_titles_and_prizes(audit, judge, tmp_path):
    heading = ["Concurso", "Data", *(f"Bola{at}" for at in range(1, 7)), "Ganhadores", "Rateio"]
    rows = [
        [number, f"{day:%d/%m/%Y}", *row, random.choice([0, 0, 1, 2]), f"R${number}.000,00"]
        for number, (day, row, random) in enumerate(draws(6, 60), 1)
    ]
    path = write_workbook(tmp_path / "a.xlsx", {"S": [["Resultados 2015"], [], heading, *rows]})
    arguments = suggested(judge(path, f"{SORTED} 1-60"))
    assert arguments[-2:] == ["--column", "3-8"]
    assert audit(*arguments).json["data"].startswith("400 draws of 6")


@pytest.mark.parametrize("heading", ["", "n1,n2,n3,n4\n", "a,b,c,d\n"])
@pytest.mark.parametrize("column", [0, 2, 3])
@pytest.mark.parametrize("fault", [lambda n, value: 7, lambda n, value: 1 + value % 9])
def test_a_faulty_column_is_not_suggested_away(audit, judge, saved, heading, column, fault):
    random = Random(1)
    rows = [[random.randint(1, 20) for _ in range(4)] for _ in range(300)]
    for number, row in enumerate(rows):
        row[column] = fault(number, row[column])
    run = judge(saved(heading + "\n".join(map(joined, rows))), "--kind numbers --range 1-20")
    result = audit(*suggested(run)).json
    assert (result["verdict"], result["data"][:14]) == ("fail", "300 draws of 4")


def test_rows_that_are_wrongly_in_order_can_be_given_their_verdict(judge, saved):
    path = saved("\n".join(joined(row) for _day, row, _random in draws(5, 39)))
    assert "--as-declared" in judge(path, "--kind numbers --range 1-39").err
    assert judge(path, "--kind numbers --range 1-39 --as-declared").code == 1


def test_poker_hands_as_pairs_with_their_class(audit, judge, saved):
    random = Random(2)
    hands = [random.sample(range(52), 5) for _ in range(300)]
    pairs = [[f"{card % 4 + 1},{(card // 4 + 1) % 13 + 1}" for card in hand] for hand in hands]
    content = "".join(f"{joined(hand)},{random.choice('00011123')}\n" for hand in pairs)
    arguments = suggested(judge(saved(content), "--kind decks"))
    assert arguments[-4:] == ["--card-pairs", "suit-rank", "--column", "1-10"]
    first = ", ".join(CARD_NAMES[card] for card in hands[0])
    assert f"Line 1 was read as a row that starts with {first}." in audit(*arguments).json["notes"]
    saved(content + "5,1,2,2,3,3,4,4,1,5,0")
    assert 'line 301: "5 1" is not a suit-rank pair' in audit(*arguments).err


@pytest.mark.parametrize(
    ("heading", "prefix", "spell"),
    [("card", "S", str), ("rank,suit", "", lambda name: f"{name[0]},{name[1].upper()}")],
)
def test_a_shoe_log_with_one_card_a_row(audit, judge, saved, heading, prefix, spell):
    random = Random(3)
    shoes = [random.sample(CARD_NAMES[:52] * 2, random.randint(70, 80)) for _ in range(30)]
    lines = [
        f"{prefix}{shoe},{place},{spell(card)}"
        for shoe, cards in enumerate(shoes, 1)
        for place, card in enumerate(cards, 1)
    ]
    run = judge(saved("\n".join([f"shoe,position,{heading}", *lines])), "--kind decks --decks 2")
    result = audit(*suggested(run)).json
    assert result["data"] == f"30 deals of {min(map(len, shoes))} cards from 2 decks"
    assert (
        f"Line 2 was read as a row that starts with {', '.join(shoes[0][:8])}." in result["notes"]
    )


def test_a_question_shows_the_rows_and_keeps_users_text_harmless(audit, saved):
    path = saved("\x1b[2Jspin,$(x)\n" + "".join(f"{n % 2},{n * n % 37}\n" for n in range(99)))
    run = audit("rng", "test", "--kind=numbers", "--range", "0-36", "--", path)
    assert "\x1b" not in run.err
    assert re.search(r"column +1 +2\n +line 1 +\\x1b\[2Jspin +\$\(x\)\n +line 2 +0 +0\n", run.err)
    assert run.err.endswith(f"--range 0-36 --column '$(x)' -- {path}\n")


@pytest.mark.parametrize("top", [10**17, 10**18, 10**30])
def test_a_range_past_a_limit_names_it(judge, saved, top):
    assert "4,294,967,296" in judge(saved("1\n"), f"--kind numbers --range 1-{top}").err
