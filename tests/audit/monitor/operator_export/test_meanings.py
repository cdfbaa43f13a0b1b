"""Exports whose numbers do not mean what their headings say, and the options that settle them."""

import shlex
from random import Random

import pytest

from audit.files.question import UnclearFileError
from audit.monitor.operator_export.model import Hints
from audit.monitor.operator_export.reader import read_export

DAYS = "Date,Rounds,Stakes,Payouts\n2020-01-01,500,500.00,461.52\n2020-01-02,500,500.00,460.34\n"
SLOTS = ("monitor", "slots", "--rtp", 92, "--sd", 5, "--file")


@pytest.fixture
def read(saved):
    return lambda content, **hints: read_export(saved(content), Hints(**hints))


@pytest.fixture
def question(read):
    def ask(content, **hints):
        with pytest.raises(UnclearFileError) as caught:
            read(content, **hints)
        return caught.value

    return ask


def amounts(export):
    (takings,) = export.by_currency
    return takings.decimals, takings.stakes.tolist(), takings.wins.tolist()


def sums(headings, label, rounds):
    """Sixty rows, each the sum of `rounds(random)` rounds that win two times in five."""
    random, lines = Random(1), [headings]
    for row in range(60):
        bets = [random.choice([20, 50, 100, 230]) for _ in range(rounds(random))]
        won = sum(bet * random.choice([0, 0, 0, 1, 4]) for bet in bets)
        lines.append(f"{label.format(row)},{sum(bets) / 100:.2f},{won / 100:.2f}")
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("headings", "label"),
    [
        ("Date,Town,Bet,Amount Won", "2024-01-01,Town {}"),
        ("Time,Stake,Win", "2024-01-01 10:{:02}:17"),
        ("Round,Stake,Win", "{}"),
        ("Player,Stake,Payout", "p{}"),
    ],
)
def test_sums_are_never_taken_as_rounds(read, question, headings, label):
    content = sums(headings, label, lambda random: random.randint(200, 400))
    refusal = question(content)
    assert "0 of 60 rows lose their whole stake" in str(refusal)
    assert not refusal.options
    assert "but the rows look like sums" in read(content, columns={"rounds": "none"}).notes[-2]
    assert len(amounts(read(sums(headings, label, lambda _random: 1)))[1]) == 60


def test_sessions_are_sums_even_if_many_short_ones_are_lost(question):
    content = sums("Player,Stake,Win", "p{}", lambda random: random.choice([1, 1, 40, 90, 150]))
    assert "a sum of many rounds" in str(question(content))


@pytest.mark.parametrize(
    ("role", "cells", "expected"),
    [
        ("ggr", ["2.50", "-0.75"], (2, [250, 10], [0, 85])),
        ("profit", ["-2.5", "0.15"], (2, [250, 10], [0, 25])),
        ("multiplier", ["0x", "1.9825x"], (5, [250_000, 10_000], [0, 19_825])),
    ],
)
def test_the_win_is_derived_exactly(read, role, cells, expected):
    export = read("Bet,Other\n2.50,{}\n0.10,{}\n".format(*cells), columns={role: "Other"})
    assert amounts(export) == expected
    assert f'"Other" as {role}' in export.notes[0]


def test_multipliers_show_even_with_no_column_to_contradict_them(question):
    refusal = question("Bet,Payout\n" + "2,0\n5,2.00\n10,2.00\n" * 10)
    assert (refusal.options, refusal.further) == ({"--column": ("multiplier=Payout",)}, [])


def test_a_blank_profit_is_not_a_push(question):
    refusal = question("Bet,Profit\n1,-1\n1,\n1,1\n", columns={"profit": "Profit"})
    assert refusal.options["--skip"] == ("3",)


def test_totals_beside_a_derived_win(read):
    ggr = read("Game,Bet,GGR\n,2,2\n,3,-3\nTotal,5,-1\n", columns={"ggr": "GGR"})
    times = read("Game,Bet,X\n,2,0\n,3,2\nTotal,5,1.2\n", columns={"multiplier": "X"})
    assert amounts(ggr) == amounts(times) == (0, [2, 3], [0, 6])


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Bet,Payout,Profit\n2,0.00,-2\n5,2.00,5\n", {"--column": ("multiplier=Payout",)}),
        ("Bet,Win,Net\n2,-2,-2\n5,5,5\n", {"--column": ("profit=Win",)}),
        ("Bet,Win,GGR\n2,0,2\n5,10,-4\n", {"--ignore-column": ("GGR",)}),
        ("Bet,Win,Net\n2,0,2\n5,0,-5\n", {"--ignore-column": ("Net",)}),
        ("Bet,Win,Multiplier\n2,0,0\n5,10,3x\n", {"--ignore-column": ("Multiplier",)}),
        ("Bet,Win,Multiplier\n2,0,0\n5,0,2\n", {"--ignore-column": ("Multiplier",)}),
    ],
)
def test_a_column_that_contradicts_the_reading_stops_it(question, content, options):
    refusal = question(content)
    assert "contradicts" in str(refusal)
    assert (refusal.options, refusal.further) == (options, [])


@pytest.mark.parametrize(
    "content",
    [
        "Bet,Win,Profit\n2,0,2\n5,10,-5\n",
        "Bet,Win,Multiplier\n2,0,1.98\n0.15,0.29,1.98\n",
        "Bet (cents),Win (cents),GGR (EUR)\n200,0,2.00\n50,75,-0.25\n",
        "Rounds,Bet,Win,GGR\n9,20.40,10.20,10\n9,50.55,60.00,-9\n",
    ],
)
def test_a_column_may_agree_within_rounding(read, content):
    assert "agrees with the stakes and wins in 2 rows" in read(content).notes[1]


def test_corrections_are_netted_on_request(read, question):
    content = DAYS + "2020-01-03,0,-120.00,-95.00\n"
    assert question(content).options == {"--net-corrections": ()}
    export = read(content, nets_corrections=True)
    assert amounts(export) == (2, [50_000, 38_000], [46_152, 36_534])
    assert "1 row (line 4) were applied: -120.00 in stakes and -95.00 in wins" in " ".join(
        export.notes
    )


def test_a_reversed_round_leaves_no_trace_in_the_band(read):
    content = "Stake,Win\n1,0\n900,0\n1,2\n1,0\n-900,0\n"
    assert amounts(read(content, nets_corrections=True)) == (0, [1, 1, 1], [0, 2, 0])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Stake,Win\n1,-1\n1,1\n1,-1\n", "--column profit=Win"),
        ("Stake,Win\n1,0\n-1,0\n1,2\n-1,-2\n", "too many rows are negative"),
        (DAYS + "2020-01-03,0,-900.00,-95.00\n", "is larger than any one row"),
        ("Stake,Win,Currency\n5,0,EUR\n-5,0,SEK\n", "is larger than any one row"),
    ],
)
def test_not_everything_negative_can_be_netted(question, content, cause):
    assert cause in str(question(content, nets_corrections=True))


def test_columns_by_number(read):
    assert amounts(read("7,5,0\n8,5,10\n", columns={"stake": "2", "win": "3"})) == (
        0,
        [5, 5],
        [0, 10],
    )
    twins = read("Bet,Win,Win\n5,9,0\n", columns={"win": "3"})
    assert (amounts(twins), twins.notes[1]) == ((0, [5], [0]), 'Columns not read: "Win".')


def test_one_command_settles_every_question(audit, saved):
    rows = [f"2020-01-{day:02},50000,50000.00,4000.00" for day in range(1, 11)]
    odd = ["2020-01-11,0,-120.00,-25.00", "2020-01-12,50000,n/a,1", "YTD,9,9.00,1.00"]
    refusal = audit(*SLOTS, saved("\n".join(["Date,Rounds,Handle,GGR", *rows, *odd])))
    assert refusal.code == 2
    assert "column 1 2 3 4 line 1 Date Rounds Handle GGR" in " ".join(refusal.err.split())
    _audit, *arguments = shlex.split(refusal.err.splitlines()[-1])
    assert " ".join(arguments[8:]) == "--column ggr=GGR --skip 13 --skip 14 --net-corrections"
    run = audit(*arguments)
    assert run.code == 0
    assert 'Left out line 14, because of --skip: "YTD, 9, 9.00, 1.00"' in run.text


@pytest.mark.parametrize(
    ("role", "usual", "other", "counted"),
    [
        ("mode", "REAL", "FUN", [600]),
        ("status", "won", "Cancelled", [600]),
        ("currency", "EUR", "JPY", [600, 1]),
    ],
)
def test_an_unknown_heading_hides_no_other_kind_of_row(read, question, role, usual, other, counted):
    rows = [f"{at},2,{at % 2 * 4},{usual if at < 600 else other}" for at in range(601)]
    content = "\n".join(["Round ID,Bet,Win,Art", *rows])
    assert question(content).options == {"--column": (f"{role}=Art",)}
    for hints, expected in (
        ({"columns": {role: "Art"}}, counted),
        ({"columns": {role: "none"}}, [601]),
        ({"ignored": ("Art",)}, [601]),
    ):
        assert [len(each.stakes) for each in read(content, **hints).by_currency] == expected


def test_a_player_may_be_called_demo(read):
    rows = [f"{at},2,{at % 2 * 4},{f'p{at}' if at else 'Demo'}" for at in range(50)]
    assert len(amounts(read("\n".join(["Round ID,Bet,Win,Player", *rows])))[1]) == 50


def with_ratios(heading, cells):
    days = ("01,500,500.00,461.52", "02,400,400.00,410.34", "03,600,600.00,540.00")
    rows = (f"2020-01-{day},{cell}" for day, cell in zip(days, cells.split(), strict=True))
    return "\n".join([f"Date,Rounds,Stakes,Payouts,{heading}", *rows])


@pytest.mark.parametrize(
    ("heading", "right", "wrong"),
    [
        ("RTP", "92.3% 102.6% 90.0%", "92.3% 102.6% 89.0%"),
        ("Payout %", "92 103 90", "82 93 80"),
        ("Actual RTP", "0.9230 1.0259 0.9", "0.9230 1.0159 0.9"),
        ("Actual RTP %", '"92,3" "102,6" "90,0"', "96 96 96"),
        ("Hold %", "7.70 -2.59 10.00", "92.30 102.59 90.00"),
    ],
)
def test_a_stated_rtp_or_hold_must_agree(read, question, heading, right, wrong):
    assert f'"{heading}" agrees' in read(with_ratios(heading, right)).notes[1]
    assert f'under "{heading}" contradicts' in str(question(with_ratios(heading, wrong)))


def test_an_rtp_that_never_changes_is_theoretical_only_by_its_heading_or_beside_rounds(
    read, question
):
    assert question(with_ratios("RTP", "96% 96% 96%")).options == {"--ignore-column": ("RTP",)}
    assert read(with_ratios("Theoretical RTP", "96% 96% 96%")).by_currency
    assert "taken to be a theoretical figure" in read("Bet,Win,RTP\n1,0,96%\n1,2,96%\n").notes[1]


@pytest.mark.parametrize(
    "heading",
    [
        *("Jackpot Win", "Bonus Win", "Side Bet", "Free Spin Win", "Sidebets"),
        *("Perfect Pairs", "21+3", "Stake 21 + 3", "luckyLadiesWin", "twenty_one_plus_three"),
    ],
)
def test_money_in_a_column_of_its_own_is_asked_about(read, question, heading):
    content = f"Bet,Win,{heading}\n" + "1,0,0.00\n1,2,\n" * 200
    assert read(content).by_currency
    content += "1,0,250.00\n"
    assert question(content).options == {"--ignore-column": (heading,)}
    assert sum(amounts(read(content, ignored=[heading]))[2]) == 400


@pytest.mark.parametrize("word", ["Average", "Cumulative"])
def test_averages_and_running_totals_are_no_sums(read, question, word):
    content = DAYS.replace("Stakes,Payouts", f"{word} bet,{word} win")
    assert not question(content).options
    named = {"stake": f"{word} bet", "win": f"{word} win"}
    assert "an average or a running total" in str(question(content, columns=named))
    assert amounts(read(content, columns={"stake": "3", "win": "4"}))[1] == [50000, 50000]


@pytest.mark.parametrize("order", [1, -1])
def test_meter_readings_are_refused(read, question, order):
    rows = [f"2020-01-0{day},{day * 500},{day * 900},{day * 850}" for day in range(1, 10)]
    content = "\n".join(["Date,Games,Coin in,Coin out", *rows[::order]])
    assert "--column stake=3 --column win=4" in str(question(content))
    assert "meter readings" in read(content, columns={"stake": "3", "win": "4"}).notes[-1]


def test_a_win_with_a_times_sign_is_offered_as_a_multiplier(question):
    assert question("Bet,Payout\n2,0x\n5,2.5x\n").options == {"--column": ("multiplier=Payout",)}
