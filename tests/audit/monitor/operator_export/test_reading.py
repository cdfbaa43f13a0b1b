"""Operators' exports: what is read, and as what."""

import gzip
from datetime import date, datetime
from random import Random

import pytest

from audit.log_io.exports import _COLUMNS as LOG_COLUMNS
from audit.monitor.operator_export.model import Hints
from audit.monitor.operator_export.reader import read_export
from tests.support.saved_files import write_workbook

DAYS = "date,rounds,turnover,win\n2026-01-01,10,50.5,40\n2026-01-02,20,100,99.25\n"
DAYS_READ = (2, [5050, 10000], [4000, 9925])
NEW_YEARS_EVE = (date(2026, 12, 31) - date(1970, 1, 1)).days


def amounts(export):
    (takings,) = export.by_currency
    return takings.decimals, takings.stakes.tolist(), takings.wins.tolist()


@pytest.fixture
def read(saved):
    return lambda content, **hints: read_export(saved(content), Hints(**hints))


def test_a_report_with_titles_a_total_and_a_footer(read):
    export = read(
        "Casino Nord, Malta, daily\r\nJanuary, 2026\r\n\r\n"
        "Payout (EUR);Gaming Day;GGR;Games played;Total Bet (EUR);Platform\r\n"
        "1.200,50;13.01.26;34,00;1.000;1.234,50;Web\r\n"
        "0,00;14.01.26;0,00;0;0,00;Web\r\n"
        "90,00;01.02.26;10,00;25;100,00;web\r\n"
        "1.290,50;Total;44,00;1.025;1.334,50;\r\n"
        "Generated on 02.02.2026\r\n",
        needs_dates=True,
    )
    assert amounts(export) == (1, [12345, 1000], [12005, 900])
    (takings,) = export.by_currency
    assert (takings.currency, takings.lines.tolist()) == ("EUR", [5, 7])
    assert takings.rounds.tolist() == [1000, 25]
    assert takings.days.tolist() == [20466, 20485]
    assert takings.channels.tolist() == ["Web", "Web"]
    assert export.notes == [
        'Columns read, in 2 rows: "Total Bet (EUR)" as stake, "Payout (EUR)" as win, '
        '"Games played" as rounds, "Gaming Day" as date, "Platform" as channel. Each row sums many '
        "rounds, and a win is taken to include any stake returned.",
        '"GGR" agrees with the stakes and wins in 3 rows.',
        "The decimal mark is the comma.",
        "Dates have the day first.",
        "Left out 1 row (line 8) labelled as a total.",
        "Left out 1 row (line 6) with no stake and no win.",
        'Text above the table was skipped: "Casino Nord, Malta, daily", "January, 2026".',
        'Text below the table was skipped: "Generated on 02.02.2026".',
    ]


@pytest.mark.parametrize(
    "headings",
    ["STAKE,WIN", "Coin in,Coin out", "betAmount,win_amount", "Wager,Net win,Payout", "Bets,Wins"],
)
def test_usual_headings(read, headings):
    row = "1.5,1,2.5" if "Net" in headings else "1.5,2.5"
    assert amounts(read(f"{headings}\n{row}\n")) == (1, [15], [25])


def test_columns_named_by_option(read):
    export = read(
        "Bet,Stake,Back,Mode\n9,1,2,x\n", columns={"stake": "stake", "win": "Back", "mode": "none"}
    )
    assert amounts(export) == (0, [1], [2])


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        ("Bet (cents),Win (EUR)", (1, [15], [20])),
        ("Bet in cents,Win in cents", (2, [150], [2])),
        ("Bet (EUR '000),Win (EUR '000)", (0, [150_000], [2_000])),
    ],
)
def test_units_in_headings(read, headings, expected):
    assert amounts(read(f"{headings}\n150,2\n", columns={"rounds": "none"})) == expected


@pytest.mark.parametrize(
    ("text", "decimals", "value", "currency"),
    [
        ("1,234.50", 1, 12345, ""),
        ("1.234,50 €", 1, 12345, "EUR"),
        ("1\u00a0234,56\u202fkr.", 2, 123456, "kr"),
        ("CHF 1'234.05", 2, 123405, "CHF"),
        ("₹12,34,567.25", 2, 123456725, "INR"),
        ("1 034,50000", 1, 10345, ""),
        ("1.234.567", 0, 1234567, ""),
        ("US$.5", 1, 5, "USD"),
        ("5,- €", 0, 5, "EUR"),
        ("0.125", 3, 125, ""),
        ("0.30000000000000004", 1, 3, ""),
        ("1234,5599999999877", 2, 123456, ""),
        ("74,001.39999999999", 1, 740014, ""),
        ("1.234,5600000000002 €", 2, 123456, "EUR"),
        ("1.234E+3", 0, 1234, ""),
        ("1E-2", 2, 1, ""),
        ("0.000000012345 BTC", 12, 12345, "BTC"),
        ("-2.50", 1, 25, ""),
        ("₪5", 0, 5, "ILS"),
        ("100 HRK", 0, 100, "HRK"),
    ],
)
def test_spellings_of_an_amount(read, text, decimals, value, currency):
    export = read(f"stake;win\n{text};-\n")
    assert amounts(export) == (decimals, [value], [0])
    assert export.by_currency[0].currency == currency


def test_the_last_row_can_settle_the_decimal_mark(read):
    export = read("stake;win\n" + "1.234;0\n" * 5000 + "2,5;0\n")
    assert amounts(export)[:2] == (1, [12340] * 5000 + [25])


def test_a_count_or_an_option_can_settle_the_decimal_mark(read):
    assert amounts(read("rounds;stake;win\n1.234;2.468;2.400\n")) == (0, [2468], [2400])
    assert amounts(read("stake;win\n2.468;2.400\n", decimal_mark=".")) == (3, [2468], [2400])


def test_a_blank_win_is_a_loss_and_a_free_round_is_kept(read):
    export = read("stake,win\n1,\n2,4\n0,7\n")
    assert amounts(export) == (0, [1, 2, 0], [0, 4, 7])
    assert export.notes[1:] == ["A blank win was read as 0 in 1 row (line 2)."]


@pytest.mark.parametrize(
    "content",
    [
        DAYS + "Grand Total:,30,150.5,139.25\n",
        DAYS + "Total,,150.51,139.24\n",
        DAYS + ",30,150.5,139.25\n",
        DAYS + "Razem,30,150.5,139.25\n",
        DAYS + "Total,30,150.5,139.25\nAverage,15,75.25,69.63\n\nRows: 2\n",
        DAYS.replace("win\n", "win\n,30,150.5,139.25\n"),
        DAYS.replace("win\n", "win\nTOTAL,30,150.5,139.25\n"),
        DAYS.replace("40\n", "40\nSubtotal,10,50.5,40\n")
        + "Subtotal,20,100,99.25\nTotal,30,150.5,139.25",
        DAYS.replace("40\n", "40\nPage 1 of 2\ndate,rounds,turnover,win\n"),
        "sep=|\n" + DAYS.replace(",", "|"),
        DAYS.replace(",", "\t").encode("utf-16"),
        DAYS.replace("\n", ",\n"),
        gzip.compress(DAYS.encode("utf-8-sig"), mtime=0),
    ],
)
def test_what_surrounds_the_rows_changes_nothing(read, content):
    assert amounts(read(content)) == DAYS_READ


def test_a_long_file_with_unlabelled_subtotals(read):
    random, lines, stakes, wins = Random(1), ["round id,stake,win"], [], []
    for number in range(1, 6001):
        stakes.append(random.randrange(1, 500))
        wins.append(stakes[-1] * random.randrange(3))
        lines.append(f"{number},{stakes[-1] / 100},{wins[-1] / 100}")
        if number % 1500 == 0:
            lines.append(f",{sum(stakes[-1500:]) / 100},{sum(wins[-1500:]) / 100}")
    assert amounts(read("\n".join(lines))) == (2, stakes, wins)


def test_a_round_that_happens_to_equal_the_others_is_kept(read):
    assert amounts(read("round id,stake,win\n1,1,0\n2,1,0\n3,2,0\n"))[1] == [1, 1, 2]


@pytest.mark.parametrize(
    "content",
    [
        "stake,win\n€1.50,€3\n£2,0\n€1,€0\n",
        "stake,win,ccy\n1.50,3,eur\n2,0,GBP\n1,0,€\n2.5,3,Total EUR\n2,0,Total GBP\n",
    ],
)
def test_currencies_are_kept_apart(read, content):
    found = [(t.currency, t.decimals, t.stakes.tolist()) for t in read(content).by_currency]
    assert found == [("EUR", 1, [15, 10]), ("GBP", 0, [2])]


def test_only_the_games_settled_real_money_rows_count(read):
    export = read(
        "game,mode,status,is_test,stake,win\n"
        "MEGA-JACK,Real,Settled,false,1,2\n"
        "Total Recall,real,who knows,false,2,n/a\n"
        "Mega Jack,Demo,settled,false,3,0\n"
        "Mega Jack,real,VOID,false,-4,\n"
        "Mega Jack,real,settled,true,5,0\n"
        "Mega Jack,real money,lost,,6,0\n",
        game_names=["Mega Jack"],
    )
    assert amounts(export) == (0, [1, 6], [2, 0])
    assert export.notes[1:] == [
        'Left out 1 row (line 3) of other games: "Total Recall".',
        'Left out 1 row (line 4) with "mode" "Demo".',
        'Left out 1 row (line 5) with "status" "VOID".',
        'Left out 1 row (line 6) with "is_test" "true".',
    ]


@pytest.mark.parametrize(
    "text",
    [
        *("2026-12-31", "2026/12/31", "31/12/2026", "12/31/2026 11:59 PM", "31.12.26", "20261231"),
        *("31-Dec-2026", "Dec 31, 2026", "Thursday, 31st December 2026", "46387", "46387.99"),
        *("1798761599", "1798675200000", "2026-12-31T23:59:59.999Z", "2026-12-31 00:00:00 CET"),
        *("2027-01-01T01:59:59+02:00", "2026-12-30 19:00:00 -0500", "2026-12-31T05:30:00.5+05:30"),
        *("2027-01-01T05:29:59+05:30", "12/30/2026 7:15:00 PM -05:00", "2027-01-01 00:30:00+01"),
    ],
)
def test_spellings_of_a_date(read, text):
    export = read(f"date;rounds;stake;win\n{text};1;1;1\n", needs_dates=True)
    assert export.by_currency[0].days.tolist() == [NEW_YEARS_EVE]


def test_dates_are_read_only_if_needed_and_in_the_order_given(read):
    content = "date,stake,win\n01/02/1991,1,1\n"
    assert read(content).by_currency[0].days is None
    for order, day in (("dmy", 7701), ("mdy", 7671)):
        assert read(content, needs_dates=True, date_order=order).by_currency[0].days == [day]


def test_a_workbooks_numbers_are_not_read_again_as_text(tmp_path):
    rows = [
        ["Report"],
        ["Date", "Spins", "Turnover", "Win"],
        [datetime(2026, 12, 31, 23, 59), 1000, 1.234, 0.1 + 0.2],
        [46387, 5, "1.234,5", 1e-2],
    ]
    path = write_workbook(tmp_path / "a.xlsx", {"Notes": [["x"]], "Data": rows}, corner=(2, 1))
    export = read_export(path, Hints(sheet="data", needs_dates=True))
    assert amounts(export) == (3, [1234, 1234500], [300, 10])
    assert export.by_currency[0].lines.tolist() == [5, 6]
    assert export.by_currency[0].days.tolist() == [NEW_YEARS_EVE] * 2


@pytest.mark.parametrize(
    "dates",
    [
        ("01/02/2026", "02/02/2026"),
        ("2026-01-13", "46387"),
        ("Week 9", "Week 10"),
        ("May 2026", "June 2026"),
        ("", ""),
    ],
)
def test_dates_that_are_alike_are_no_obstacle_unless_needed(read, dates):
    content = DAYS.replace("2026-01-01", dates[0]).replace("2026-01-02", dates[1])
    assert amounts(read(content)) == DAYS_READ


def test_a_player_may_have_a_labels_name(read):
    assert amounts(read("round id,player,stake,win\n1,Budget,1,0\n2,ytd,2,4\n"))[1] == [1, 2]


def test_pages_may_repeat_their_titles_and_skipped_text_is_quoted(read):
    page = "Mega Jack - Page {} of 2\ndate,rounds,turnover,win\nOnline\n"
    export = read(
        f"{page.format(1)}2026-01-01,10,50.5,40\n2026-01-02,,,\n"
        f"{page.format(2)}2026-01-03,20,100,99.25\n2 days with play,,,\n"
    )
    assert amounts(export) == DAYS_READ
    assert 'Text above the table was skipped: "Mega Jack - Page 1 of 2", "Online".' in export.notes
    assert 'Text below the table was skipped: "2 days with play".' in export.notes


def test_a_column_can_explain_a_repeated_date(read):
    rows = ",date,rounds,stake,win\nA,2026-01-01,5,5,4\nB,2026-01-01,9,9,7\n"
    assert "comes again" not in " ".join(read("channel" + rows).notes)
    assert (
        'on line 3, and all such rows were counted. Look under "site"'
        in read("site" + rows).notes[-1]
    )


def test_a_row_that_outweighs_the_rest_is_pointed_out(read):
    export = read("site,rounds,stake,win\nA,5,5,4\nVorjahr,90,90,90\nB,6,6,4\n")
    assert "on line 3 are more than those of all the other rows" in export.notes[-1]


def test_a_count_of_bets_counts_rounds_unless_each_has_an_id(read):
    export = read("Date,Bet Count,Bet Amount,Win Count,Win Amount\n2026-01-01,10,50,4,40\n")
    assert amounts(export) == (0, [50], [40])
    assert export.by_currency[0].rounds.tolist() == [10]
    assert read("Round ID,Bet Count,Bet,Win\n1,3,5,0\n").by_currency[0].rounds is None


def test_the_logs_own_export(read):
    rounds = [
        *(("real", "closed", currency) for currency in ("EUR", "JPY", "KWD")),
        *(("demo", "closed", "EUR"), ("real", "void", "EUR"), ("real", "open", "EUR")),
    ]
    lines = [
        f"r{at},mega-jack,ann,web,{mode},{status},2026-12-31T10:15:16.357Z,,{currency},500,1000,"
        '"{""coin"":100,""coins"":5}",,,,,,,'
        for at, (mode, status, currency) in enumerate(rounds)
    ]
    export = read("\n".join([",".join(LOG_COLUMNS), *lines]), needs_dates=True)
    found = [(t.currency, t.decimals, t.stakes.tolist()) for t in export.by_currency]
    assert found == [("EUR", 0, [5]), ("JPY", 0, [500]), ("KWD", 1, [5])]
    assert export.by_currency[0].days.tolist() == [NEW_YEARS_EVE]


def test_a_workbooks_number_is_not_taken_for_the_text_that_looks_like_it(tmp_path):
    rows = [["Stake", "Win"], [1.234, 0], ["1.234", 0], ["2,5", 0]]
    export = read_export(write_workbook(tmp_path / "a.xlsx", {"Data": rows}), Hints())
    assert amounts(export)[:2] == (3, [1234, 1234000, 2500])


def test_a_currency_code_that_is_an_english_word_is_no_unit(read):
    assert amounts(read("All bets,Stake,Top win,Win\n9,1,9,2\n")) == (0, [1], [2])


@pytest.mark.parametrize("label", ["Subtotal", ""])
def test_subtotals_may_stand_above_their_rows(read, label):
    rows = f"{label},3,1\na,1,0\nb,2,1\n{label},9,7\nc,4,7\nd,5,0\n"
    assert amounts(read("round id,stake,win\n" + rows))[1] == [1, 2, 4, 5]
