"""Operators' exports: what is refused, where, and why."""

import pytest

from audit.files import grid
from audit.monitor.operator_export.model import Hints
from audit.monitor.operator_export.reader import read_export
from engine.errors import InputError

DAYS = "date,rounds,turnover,win\n2026-01-01,10,50.5,40\n2026-01-02,20,100,99.25\n"
A_WEEK = "".join(f"2026-01-0{day},{day}00,90\n" for day in range(1, 8))


def refusal(path, **hints):
    with pytest.raises(InputError) as caught:
        read_export(path, Hints(game_names=["Mega Jack"], **hints))
    return str(caught.value).removeprefix(str(path))


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("1,2\n3,4\n", 1, "has no headings"),
        ("stake,win\n", 1, "No rows of data follow"),
        ("1,2\nstake,win\n3,4\n", 1, "the headings, which are on line 2"),
        ("Bet,Total bet,Win\n1,2,3\n", 1, '"Bet", "Total bet" could be the stake'),
        ("Stake,Net win\n1,2\n", 1, '"Net win" is the stakes minus the wins'),
        ("Stake,Gross win,Payout %\n1,2,3\n", 1, "--column win=HEADING"),
        ("Coin in,Win,Games\n100,5,20\n", 1, "what the house kept"),
        ("Bets,Wins\n100,45\n", 1, "may hold counts"),
        ("stake,win\n" + "5,0\n5,1\n" * 10, 1, "may hold counts"),
        ("Bet (cents),Win\n100,1\n", 1, "state different units"),
        ("Bet (coins),Win (EUR)\n100,1\n", 1, "state different units"),
        ("date,turnover,win\n2026-01-01,9,8\n", 1, "--column rounds="),
        ("date,stake,win\n" + A_WEEK, 1, "A new date on every row"),
        ("bets,stake,win\n5,9,8\n", 1, "--column rounds="),
        (
            "stake;win\n1.234;2.468\n",
            2,
            '"1.234" under "stake", the mark may stand before decimals or',
        ),
        ("stake;win\n1.5;0\n2;2,5\n", 3, 'a different decimal mark from "1.5"'),
        ("stake,win\n1,0\n1,234.50,0\n", 3, "3 cells but there are 2 headings"),
        ("stake,win,note\n1,0,\n1,234.50,0,\n", 3, "4 cells but there are 3 headings"),
        ("stake,win,note\n1,234.50,0,\n", 2, "4 cells but there are 3 headings"),
        ("stake,win,note\n1,0\n1,234.50,0\n", 2, "2 cells but there are 3 headings"),
        ("stake,win\n1,2\n,0\n", 3, 'nothing under "stake"'),
        ("stake,win\n1,2\n1", 3, "1 cell but there are 2 headings"),
        ("stake,win\n1,2\n1,n/a\n", 3, '"n/a" under "win" is not a number'),
        ("stake,win\n1,2\nn/a,5\n", 3, "is not a number"),
        ("stake,win\n1,2\n1.2k,5\n", 3, "is not a number"),
        ("stake;win\n1;2\n1,-5;5\n", 3, "is not a number"),
        ("stake,win\n1,2\nDemo play\n1,0\n", 3, "between rows of data"),
        ("stake,win\n1.23457E+11,0\n", 2, "written with an exponent"),
        ("stake,win\n1,0\n1,\n1,2\n", 3, "either 0 or an unknown amount"),
        ("stake,win\n1,0\n0,2\n", 3, "list of transactions"),
        ("stake,win\n1,(1.00)\n", 2, '"(1.00)" under "win" is negative'),
        ("stake,win\n1,1\n-1,0\n", 3, "is negative"),
        ("stake,win\n" + "9" * 19 + ",0\n", 2, "limit of 18 digits"),
        ("stake,win\n" + ("9" * 18 + ",0\n") * 9, 6, "too large to be held exactly"),
        (DAYS + "2026-01-03,0,5,5\n", 4, "no rounds"),
        (DAYS + "2026-01-03,1.5,5,5\n", 4, "not a whole number"),
        (DAYS + "2026-01-03,1000,5,5\n" * 2, 5, "repeats line 4"),
        (DAYS + "Total,30,150.5,140.25\n", 4, "add up to 150.50 and 139.25 and 30"),
        (DAYS + ",31,160,139.25\n", 4, "looks like a total"),
        ("stake,win\n" + "1,1\n" * 10 + "10,3\n", 12, "looks like a total"),
        ("round id,stake,win\na,1,0\nb,1,2\na,1,0\n", 4, 'same "round id" as line 2'),
        ("stake,win\n€1,$2\n", 2, "several currencies"),
        ("stake,win\n€1,0\n$2,0\n5,0\n", 4, "no currency"),
        ("Bet (EUR),Win (EUR),Currency\n1,0,SEK\n", 2, "--column currency=none"),
        ("stake,win,status\n1,0,settled\n1,0,7\n", 3, 'whether "7" under "status"'),
        ("stake,win,mode\n1,0,real\n1,0,\n", 3, 'nothing under "mode"'),
        ("stake,win,game\n1,0,Keno\n1,0,Dice\n", 1, '"Keno", "Dice", but not this game'),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(saved, content, line, cause):
    message = refusal(saved(content))
    assert message.startswith(f", line {line}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("dates", "line", "cause"),
    [
        (["01/02/2026", "03/02/2026"], 2, "--date-order"),
        (["13/02/2026", "02/14/2026"], 3, 'a different order from "13/02/2026"'),
        (["2026-02-28", "2026-02-30"], 3, "cannot be read"),
        (["2026-02-28", "2026-02"], 3, "cannot be read"),
        (["26-01-13", "26-01-14"], 2, "may have its year first"),
    ],
)
def test_doubtful_dates(saved, dates, line, cause):
    path = saved("date,stake,win\n" + "".join(f"{date},1,0\n" for date in dates))
    message = refusal(path, needs_dates=True)
    assert message.startswith(f", line {line}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("hints", "cause"),
    [
        ({"columns": {"win": "GGR"}}, "suggests a net result"),
        ({"columns": {"win": "Prize"}}, 'No column is headed "Prize"'),
        ({"columns": {"win": "stake", "stake": "stake"}}, "two roles"),
        ({"columns": {"prize": "win"}}, 'not know the role "prize"'),
        ({"decimal_mark": ","}, "Check --decimal-mark"),
        ({"needs_dates": True}, "--column date=HEADING"),
        ({"sheet": "Data"}, "is not a workbook"),
    ],
)
def test_options_that_do_not_fit(saved, hints, cause):
    assert cause in refusal(saved("stake,win,GGR\n1.5,1,0.5\n"), **hints)


def test_a_file_with_nothing_to_test(saved):
    assert refusal(saved("")) == " is empty; check the path."
    assert "no settled, real-money stakes" in refusal(saved("stake,win,mode\n1,0,demo\n"))


def test_the_size_limit(saved, monkeypatch):
    monkeypatch.setattr(grid, "MAX_TEXT_BYTES", 10)
    assert "more than the limit" in refusal(saved(DAYS))


@pytest.mark.parametrize("needs_dates", [False, True])
@pytest.mark.parametrize(
    "label",
    [
        "YTD",
        "Year to date",
        "Previous month",
        "Budget",
        "Vorjahr",
        "2025",
        "2025-12",
        "",
        "99999999",
    ],
)
def test_a_row_whose_date_is_no_date_is_not_play(saved, label, needs_dates):
    content = DAYS + f"{label},7,9,8\n2026-01-03,30,150,140\n"
    message = refusal(saved(content), needs_dates=needs_dates)
    assert message.startswith(", line 4: ")
    assert "as a date like the others" in message


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (DAYS + "YTD,14000,14000,13960\n", 4, '"YTD" under "date"'),
        (DAYS + "Average,15,75,70\n2026-01-03,30,150,140\n", 4, "This total"),
        ("time,stake,win\n" + "2026-01-01 10:11:12,1,0\n" * 3000 + "Q1,5,5\n", 3002, '"Q1"'),
        ("month,rounds,stake,win\nJan 26,5,5,4\nFeb 26,6,6,4\nFY 25,9,9,9\n", 4, '"FY 25"'),
        ("round id,stake,win\n1,1,0\nYTD,90,90\n2,1,2\n", 3, '"YTD" marks a summary'),
        ("site,rounds,stake,win\nA,5,5,4\nPrevious month,90,90,90\n", 3, "marks a summary"),
        ("site,rounds,stake,win\nA,5,5,4\nDaily average,9,9,9\n", 3, "marks a summary"),
        ("date,kind,rounds,stake,win\n2026-01-01,,5,5,4\n2026-01-02,Budget,9,9,9\n", 3, "Budget"),
    ],
)
def test_summaries_and_comparisons_are_not_play(saved, content, line, cause):
    message = refusal(saved(content))
    assert message.startswith(f", line {line}: ")
    assert cause in message


@pytest.mark.parametrize("headings", ["", "date,rounds,turnover,win\n"])
@pytest.mark.parametrize(
    "title",
    ["Game: Blackjack", "Game:,Blackjack,,", "Game: Total Recall", "date,rounds,Total win,bet"],
)
def test_a_second_block_is_not_merged_with_the_first(saved, title, headings):
    message = refusal(saved(f"Game: Mega Jack\n{DAYS}\n{title}\n{headings}2026-01-03,5,5,5\n"))
    assert message.startswith(", line 6: ")
    assert "between rows of data" in message


def test_a_date_that_repeats_for_no_reason(saved):
    content = "date,rounds,turnover,win,GGR\n2026-01-01,5,5,4,1\n2026-01-01,9,9,7,2\n"
    assert refusal(saved(content)).startswith(", line 3: This row has the same date as line 2")


def test_every_missing_role_is_named(saved):
    message = refusal(saved("In,Out\n1,2\n"), needs_dates=True)
    assert "--column stake=HEADING --column win=HEADING --column date=HEADING" in message


def test_minor_units_on_one_side_only(saved):
    assert "one unit" in refusal(saved("Bet (JPY minor),Win (JPY)\n100,100\n"))
