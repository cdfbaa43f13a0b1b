import gzip
import shlex
from fractions import Fraction

import pytest

from audit.game_import.wheel import lookup
from engine.catalog import files
from engine.catalog.files import load_game
from tests.support.saved_files import write_workbook

# Of 2,000 rounds, 1,500 lose, 400 pay 2, 99 pay 5/2 and one pays 500.
RTP = Fraction(400 * 2 + 99 * Fraction(5, 2) + 500, 2000)
TABLE = "Pay,Weight\n0,1500\n2,400\n2.5,99\n500,1\n"
WINNERS = "Prize,Winners\n$4,400\n$5,99\n$1000,1\n"
ODDS = "Multiplier,Odds\n2,1 in 5.0000\n2.5,1 in 20.2\n500,1 in 2000\n"
LOOKUP = "1,1000,0\n2,400,200\n3,500,0\n4,99,250\n5,1,50000\n"


@pytest.fixture
def imported(audit, saved):
    def run(content, options="", name="table.csv"):
        return audit("games", "import", saved(content, name), "--json", *shlex.split(options))

    return run


def rtp_of(run):
    assert run.code == 0, run.err
    return Fraction(run.json["rtp"]["fraction"])


CLEAR = {
    "weights": TABLE,
    "odds with a colon": TABLE.replace("\n2,", "\n1:1,"),
    "running totals too": "Pay,Cum weight,Weight\n0,1500,1500\n"
    "2,1900,400\n2.5,1999,99\n500,2000,1\n",
    "titles and totals": "Lucky wheel\n\n" + TABLE + "Total,2000\nRTP,77.375%\n",
    "names and other columns": "Prize,Count,Multiplier,Probability\n"
    "Miss,1500,0,0.75\nSmall,400,2x,0.2\nMedium,99,2.5x,0.05\nTop,1,500x,0.00\n",
    "decimal commas": "Pay;Weight\n0;1.500\n2;400\n2,5;99\n500;1\n",
    "thousands": TABLE.replace("1500", '"1,500"'),
    "losing in words": TABLE.replace("0,1500", "No win,1500"),
    "fractions and odds": "Pays,Segments\n0,1500\n1 to 1,400\n5/2,99\n500 for 1,1\n",
    "probabilities": "Pay,Probability\n0,3/4\n2,0.2\n2.5,4.95%\n500,1 in 2000\n",
    "percentages": "Pay,Chance (%)\n0,75\n2,20\n2.5,4.95\n500,0.05\n",
    "a bare total": TABLE + ",2000\n",
    "a lookup table": LOOKUP,
    "a lookup table with a title": "Base mode\n" + LOOKUP,
    "a lookup table from Windows": LOOKUP.replace("\n", "\r\n").encode("utf-16"),
    "a packed lookup table": gzip.compress(LOOKUP.encode(), mtime=0),
}


@pytest.mark.parametrize("content", CLEAR.values(), ids=CLEAR)
def test_each_way_of_saving_gives_the_same_return(imported, content):
    run = imported(content)
    assert rtp_of(run) == RTP
    assert (run.json["family"], run.json["omissions"]) == ("wheel", [])


# The table; what the refusal says; and the options that then give the game.
UNCLEAR = {
    "headings twice": (TABLE.replace("2.5", "Pay,Weight\n2.5"), "a second table", "--keep 4"),
    "a scratch card": (WINNERS, "only the winners", "--price 2 --tickets 2000"),
    "money": (WINNERS + "$0,1500\n", "amounts of money", "--price 2"),
    "a price in a note": (
        "Ticket price,2\nPay,Weight\n0,1500\n4,400\n5,99\n1000,1\n",
        "amounts of money",
        "--price 2",
    ),
    "a larger total": (WINNERS + "Total,2000\n", "add up to 500", "--tickets 2000 --price 2"),
    "hundredths": ("id,weight,payout\n" + LOOKUP, "would return 7737.50%", "--price 100"),
    "rounded odds": (ODDS, "not exactly 1", "--tickets 2000"),
    "no losing row": (
        "Pay,Chance\n2,0.2\n2.5,0.0495\n500,0.0005\n",
        "not exactly 1",
        "--rest-lose",
    ),
    "odds with a colon": (
        ODDS.replace(" in ", ":"),
        "may mean 1 in 5.0000",
        "--column odds=2 --tickets 2000",
    ),
    "two columns of pays": (
        "Win,Payout,Weight\n0,0,1500\n1,2,400\n1,2.5,99\n1,500,1\n",
        "may each hold the pay",
        "--column pay=Payout",
    ),
    "other headings": (
        TABLE.replace("Pay,Weight", "Gewinn,Anzahl"),
        "--family wheel",
        "--family wheel --column pay=Gewinn --column weight=2",
    ),
    "a point": ("Pay;Weight\n0;4.503\n2;1.197\n5/2;1.125\n", "thousands or decimals", None),
    "a costly mode": (
        "1,1500,0\n2,400,20000\n3,99,25000\n4,1,5000000\n",
        "three columns of integers",
        "--lookup --price 100",
    ),
    "bare totals": (TABLE + "504.5,2000\n", "a total or a prize", "--skip 6"),
    "a prize named like a note": (
        "Name,Pay,Weight\nTotal loss,0,1500\nMid,2,400\nNear,2.5,99\nEdge,500,1\n",
        "a total or a prize",
        "--keep 2 --keep 5",
    ),
    "repeated IDs": (LOOKUP.replace("3,500", "1,500"), "such as ID 1", "--allow-repeated-ids"),
}


@pytest.mark.parametrize(("content", "problem", "answer"), UNCLEAR.values(), ids=UNCLEAR)
def test_what_is_unclear_is_named_with_the_option_that_settles_it(
    imported, content, problem, answer
):
    refused = imported(content)
    assert refused.code == 2
    assert problem in refused.err
    if answer:
        assert answer.split()[0] in refused.err
        assert rtp_of(imported(content, answer)) == RTP
    else:
        assert imported(content, "--decimal-mark ,").json["total_weight"] == "6825"


def test_probabilities_that_the_weights_do_not_give_are_warned_of(imported):
    table = CLEAR["names and other columns"]
    assert imported(table).json["warnings"] == []
    (warning,) = imported(table.replace("0.75", "0.70")).json["warnings"]
    assert 'gives "0.70" as the probability of 1,500 in 2,000' in warning


def test_a_respin_is_not_a_loss(imported):
    (omission,) = imported("Name,Pay,Weight\nMiss,0,5\nTop,2,4\nRespin,0,1\n").json["omissions"]
    assert "Respin" in omission


WRONG = {
    "running totals": ("Pay,Cumulative weight\n0,80\n2,100\n", "", "only as running totals"),
    "a free ticket": (TABLE + "Free ticket,100\n", "", "free ticket is not modelled"),
    "a free bet": (TABLE + "Free bet,100\n", "", "has no pay"),
    "no weight": (TABLE + "7,\n", "", "has no weight"),
    "a negative weight": (TABLE + "7,-1\n", "", "has no weight"),
    "a split number": (TABLE.replace("1500", "1,500"), "", "may have been split"),
    "net pays": (TABLE.replace("Pay", "Net win"), "", "do not include the stake"),
    "a row lost": (TABLE + "Total,2001\n", "", "a row may be missing"),
    "too few tickets": (WINNERS, "--price 2 --tickets 499", "--tickets is only 499"),
    "odds too coarse": (ODDS, "--tickets 2000000", "any number from"),
    "round odds among rounded ones": (ODDS.replace("5.0000", "5"), "--tickets 2000", "364 to 444"),
    "rounded thirds": ("Pay,Probability\n0,0.6667\n2,0.3334\n", "--rest-lose", "add up to 1.0001"),
    "nothing to win": ("Pay,Weight\n0,0\n5,0\n", "", "no prize with a weight"),
    "a rounded weight": (LOOKUP + "6,1.84467E+19,0\n", "", "line 6"),
    "a first row rounded": ("0,1.84467E+19,0\n" + LOOKUP, "", "line 1: "),
    "a row cut short": (LOOKUP + "6,12", "", "line 6"),
    "65 bits": (LOOKUP + f"6,{2**64},0\n", "", "line 6: A number here is too large"),
    "a pay too large": (LOOKUP + f"6,1,{2**64 - 1}\n", "--lookup", "cannot hold a pay"),
    "another order": ("id,payout,weight\n" + LOOKUP, "--lookup", "in a lookup table's order"),
    "another family": (TABLE, "--family slot --price 2", "cannot go with --family slot"),
}


@pytest.mark.parametrize(("content", "options", "problem"), WRONG.values(), ids=WRONG)
def test_what_cannot_be_read_is_refused(imported, content, options, problem):
    run = imported(content, options)
    assert run.code == 2
    assert problem in run.err


@pytest.mark.parametrize("content", [TABLE + "Free ticket,100\n", LOOKUP + "6,7,100\n"])
def test_a_skipped_prize_marks_the_game(imported, content):
    run = imported(content, "--skip 6")
    assert rtp_of(run) == RTP
    (omission,) = run.json["omissions"]
    assert "line 6" in omission


def test_a_lookup_table_is_merged_exactly_and_loads(imported, audit, tmp_path):
    most, game = 2**64 - 1, tmp_path / "game.toml"
    content = f"0,{most},0\n1,{most - 1},0\n2,{most - 2},301\n3,0,301\n4,0,999900\n"
    run = imported(content, f"-o {game}", "lookUpTable_base_0.csv")
    assert run.json["prizes"] == [
        {"weight": str(2 * most - 1), "pay": "0"},
        {"weight": str(most - 2), "pay": "301/100"},
    ]
    assert (run.json["rows"], run.json["zero_weight_rows"], run.json["dealable"]) == (5, 2, True)
    assert "999,900, has no weight" in " ".join(run.json["warnings"])
    assert rtp_of(run) == Fraction(301 * (most - 2), 100 * (3 * most - 3))
    assert audit("rtp", game, "--json").json["rtp"] == run.json["rtp"]


def test_missing_ids_are_warned_of(imported):
    assert "with 3 of those unused" in imported(LOOKUP.replace("5,1,", "8,1,")).json["warnings"][0]


def long_lookup(prizes):
    return "".join(f"{n},{10**15 + n},{n}\n" for n in range(prizes))


def test_a_wheel_too_large_to_deal_says_so(imported, tmp_path):
    run = imported(long_lookup(3000), f"--lookup -o {tmp_path / 'game.toml'}")
    assert not run.json["dealable"]
    assert "too large to be dealt" in run.json["warnings"][-1]
    assert len(load_game(str(tmp_path / "game.toml")).rules.weights) == 3000


@pytest.mark.parametrize(
    ("module", "limit", "problem"),
    [
        (lookup, "MAX_PRIZES", "different prizes"),
        (lookup, "MAX_ROWS", "limit of 100 rows"),
        (files, "MAX_FILE_BYTES", "could not be loaded"),
    ],
)
def test_past_a_limit_nothing_is_written(imported, monkeypatch, tmp_path, module, limit, problem):
    monkeypatch.setattr(module, limit, 100)
    assert problem in imported(long_lookup(101), f"--lookup -o {tmp_path / 'game.toml'}").err
    assert not (tmp_path / "game.toml").exists()


@pytest.mark.slow
def test_a_workbook(audit, tmp_path):
    def run(rows):
        book = write_workbook(tmp_path / "wheel.xlsx", {"Prizes": rows})
        return audit("games", "import", book, "--json")

    chances = [[0, 0.75], [2, 0.2], [2.5, 0.0495], [500, 0.0005]]
    assert rtp_of(run([["Pay", "Chance (%)"], *chances])) == RTP
    assert "only 15 digits" in run([[1, 2**60, 0], [2, 2**60, 190]]).err


def test_the_summary(audit, saved):
    run = audit("games", "import", saved(TABLE + "9,0\n"))
    summary = " ".join(run.err.split())
    assert 'family = "wheel"' in run.out
    assert "RTP 77.375000% Exactly 619/800" in summary
    assert "Rows of prizes 5 Rows with no weight 1 Prizes in the game 4" in summary


def test_a_faulty_poker_table_is_not_taken_for_a_wheel(imported):
    assert "Unknown hand" in imported("Hand,Pay,Combinations\nFlush,6,5108\nSkeet,5,100\n").err
