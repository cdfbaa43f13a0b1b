"""A history as a file: its formats, its money, and that every row is accounted for."""

import csv
import gzip
import json
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

import pytest
import xlsxwriter

from audit import api
from audit.files.question import UnclearFileError
from audit.history import examine
from tests.support.histories import changed, game_of, write_csv, write_json_lines
from tests.support.seeded_histories import named

CASES = Path(__file__).parent / "cases"
POKER = CASES / "poker-history.csv"
WRONG_LINES = [130, 159, 183, 252, 271]
JACKS = game_of("mega-jack")
ROWS = list(csv.DictReader(POKER.read_text().splitlines()))
HONEST = ROWS[:100]


def test_full_houses_paid_as_flushes_are_named_grouped_and_totalled(audit):
    run = audit("history", "mega-jack", POKER, "--json")
    assert (run.code, run.json["verdict"], run.json["rounds"]) == (1, "fail", 400)
    found = [(each["line"], each["round_id"]) for each in run.json["findings"]]
    assert found == [(line, f"R{line}") for line in WRONG_LINES]
    assert [each["cause"] for each in run.json["causes"]] == [
        "full house paid 30.00 instead of 45.00"
    ]
    (money,) = run.json["money"]
    assert (money["underpaid"]["fraction"], money["overpaid"]["fraction"]) == ("7500/1", "0/1")
    assert run.json["sha256"] == sha256(POKER.read_bytes()).hexdigest()
    assert api.check_history("mega-jack", POKER).details == run.json


def test_the_api_takes_the_commands_options():
    assert api.check_history("mega-jack", POKER, changes={"full_house": 6}, column={"win": "win"})
    with pytest.raises(api.InputError, match="win_is"):
        api.check_history("mega-jack", POKER, win_is="gross")


def test_a_workbook_gives_its_row_numbers(examined, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "hands.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Hands of March"])
        sheet.write_row(2, 0, list(ROWS[0]))
        for at, row in enumerate(ROWS, 3):
            *texts, stake, win = row.values()
            sheet.write_row(at, 0, [*texts, float(stake), float(win)])
    assert [*named(examined(JACKS, tmp_path / "hands.xlsx"))] == [at + 2 for at in WRONG_LINES]


def test_json_lines_may_hold_lists_and_numbers(examined, tmp_path):
    cards = ("dealt", "held", "final")
    rows = [row | {key: row[key].split() for key in cards} | {"stake": 5} for row in ROWS]
    path = write_json_lines(tmp_path / "hands.jsonl", rows)
    assert [*named(examined(JACKS, path))] == [at - 1 for at in WRONG_LINES]


def test_a_damaged_json_line_prevents_a_pass(examined, saved):
    lines = [json.dumps(row) for row in HONEST]
    lines[40] = lines[40][:30]
    result = examined(JACKS, saved("\n".join(lines), "hands.jsonl"))
    assert (result.verdict, result.rounds, [*named(result)]) == ("insufficient", 100, [41])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace(",", ";").replace(".", ",").encode("utf-8-sig"),
        lambda text: text.replace(",", "\t").replace("stake", "Bet (EUR)").encode(),
    ],
    ids=["gzip", "utf-16", "semicolons", "tabs"],
)
def test_a_file_as_people_save_it_gives_the_same_result(examined, saved, save):
    result = examined(JACKS, saved(save(POKER.read_text())))
    assert ([*named(result)], result.money[0].underpaid) == (WRONG_LINES, 75)


def test_totals_and_repeated_headings_are_listed_but_are_no_rounds(examined, saved):
    heading, *lines = POKER.read_text().splitlines()[:101]
    text = "\n".join(["March", heading, *lines[:50], heading, *lines[50:], "Total,,,,500.00,1.00"])
    result = examined(JACKS, saved(text))
    assert (result.verdict, result.rounds) == ("pass", 100)
    assert result.tally.remarks.lines == [1, 53, 104]
    assert "The check left out 3 lines with no round" in result.conclusion


def test_a_pass_names_the_columns_that_were_not_checked(examined):
    assert "left out" not in examined(JACKS, HONEST).conclusion
    rows = [row | {"result": "Royal Flush", "jackpot": "100.00"} for row in HONEST]
    result = examined(JACKS, rows, ignore_column="jackpot")
    assert result.verdict == "pass"
    assert 'The check left out the columns "result", "jackpot".' in result.conclusion
    assert 'The check left out the column "result".' in examined(JACKS, rows).conclusion


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ({"status": "settled"}, {"status": "void"}),
        ({"remark": ""}, {"remark": "refunded"}),
        ({"game": "Mega Jack"}, {"game": "Deuces Wild"}),
    ],
)
def test_a_void_round_or_another_games_prevents_a_pass(examined, usual, odd):
    result = examined(JACKS, [*(row | usual for row in HONEST[1:]), HONEST[0] | odd])
    assert (result.verdict, [*named(result)]) == ("insufficient", [101])


def test_a_row_with_more_cells_than_headings_prevents_a_pass(examined, saved):
    lines = POKER.read_text().splitlines()[:101]
    lines[7] += ",20.00"
    assert named(examined(JACKS, saved("\n".join(lines)))) == {8: "a damaged row?"}


def test_money_that_was_not_read_prevents_a_pass(examined):
    rows = [row | {"Bonus Win": "0.00"} for row in HONEST]
    assert examined(JACKS, rows).verdict == "pass"
    rows[9]["Bonus Win"] = "10.00"
    assert examined(JACKS, rows).verdict == "insufficient"
    assert examined(JACKS, rows, ignore_column="Bonus Win").verdict == "pass"
    assert [*named(examined(JACKS, rows, column={"win": "win,Bonus Win"}))] == [11]


def test_each_currency_has_its_own_totals(examined):
    rows = [row | {"currency": "USD" if at < 200 else "GBP"} for at, row in enumerate(ROWS)]
    underpaid = {each.currency: each.underpaid for each in examined(JACKS, rows).money}
    assert underpaid == {"GBP": 30, "USD": 45}


def test_wins_that_fit_another_reading_are_asked_about(examined):
    rows = [row | {"win": str(max(Fraction(row["win"]) - 5, 0))} for row in HONEST]
    with pytest.raises(UnclearFileError, match="--win-is without-stake"):
        examined(JACKS, rows)
    assert examined(JACKS, rows, win_is="without-stake").verdict == "pass"
    assert examined(JACKS, rows, win_is="with-stake").verdict == "fail"


def test_a_file_with_no_ids_says_that_it_cannot_show_repeats(examined):
    result = examined(JACKS, [changed(row, ["round_id"]) for row in HONEST])
    assert (result.verdict, "repeated rounds" in result.conclusion) == ("pass", True)


def test_a_repeated_id_is_found_across_batches(examined, monkeypatch):
    monkeypatch.setattr(examine, "BATCH_ROWS", 7)
    result = examined(JACKS, [*HONEST, HONEST[3]])
    assert [(each.line, each.detail) for each in result.findings] == [
        (102, "This round's ID is also on line 5.")
    ]


@pytest.mark.parametrize("text", ["", "round_id,final,stake,win\n"])
def test_a_file_with_no_rounds_is_refused(audit, saved, text):
    assert audit("history", "mega-jack", saved(text)).code == 2


def test_a_round_id_stays_text_in_every_output(audit, tmp_path):
    hostile = "=1+1<script>\x1b[2J"
    path = write_csv(tmp_path / "hands.csv", [ROWS[128] | {"round_id": hostile}])
    for name in ("out.html", "out.csv"):
        run = audit("history", "mega-jack", path, "-o", tmp_path / name)
        assert (run.code, "\x1b" in run.out) == (1, False)
    assert "<script>" not in (tmp_path / "out.html").read_text()
    assert "'=1+1" in (tmp_path / "out.csv").read_text()
