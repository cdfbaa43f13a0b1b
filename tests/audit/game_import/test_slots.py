import json
import shlex
import tomllib
from itertools import zip_longest

import pytest

from engine.catalog.files import load_game, read_game
from tests.support.saved_files import write_workbook

BASE = [
    ["A", "K", "W", "Q", "S", "K", "Q"],
    ["K", "Q", "A", "S", "W", "Q"],
    ["Q", "A", "K", "K", "S", "Q", "W", "A"],
]
FREE = [["A", "W", "K", "Q"], ["K", "W", "A", "Q", "S"], ["W", "Q", "A", "K"]]
PAYS = {"W": [0, 0, 50], "A": [0, 1, 1000], "K": [0, 0, 5], "Q": [0, 0, 2], "S": [0, 0, 3]}
LINES = [[1, 1, 1], [0, 0, 0], [2, 2, 2], [0, 1, 2]]
RULES = {"rows": 3, "pays": "lines", "bet": 4, "wild": "W", "scatter": "S", "lines": LINES}
GAME = {"family": "slot", "rules": RULES, "reels": {"base": BASE}, "pays": PAYS}
FEATURE = {"award": [0, 0, 5], "multiplier": 2, "retrigger": False}
WITH_FREE = GAME | {"reels": {"base": BASE, "free": FREE}, "free_spins": FEATURE}
ROLES = "--wild W --scatter S --scatter-pays bet"
OPTIONS = f"{ROLES} --free-spins none"
FREE_OPTIONS = f"{ROLES} --free-spins 3=5 --free-multiplier 2 --no-retrigger"
CODES = {"W": "1", "A": "2", "K": "3", "Q": "4", "S": "5"}


def across(strips):
    return [list(row) for row in zip_longest(*strips, fillvalue="")]


def csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def numbered(rows, start=1):
    return [[number, *row] for number, row in enumerate(rows, start)]


def coded(text):
    return csv([CODES.get(cell, cell) for cell in row.split(",")] for row in text.splitlines())


HEADER = "Reel 1,Reel 2,Reel 3\n"
STOPS = csv(across(BASE))
PAY_TABLE = "Symbol,2,3\nW,,50\nA,1,1000\nK,,5\nQ,,2\nS,,3\n"
LONG = "W,3,50\nA,2,1\nA,3,1000\nK,3,5\nQ,3,2\nS,3,3\n"
CODED_PAYS = "ID,Name,2,3\n1,Wild,,50\n2,Ace,1,1000\n3,King,,5\n4,Queen,,2\n5,Star,,3\n"
CODED_OPTIONS = "--wild 1 --scatter 5 --scatter-pays bet --free-spins none"
LINE_TABLE = csv(LINES)
FROM_ONE = csv([row + 1 for row in line] for line in LINES)


def math_of(game):
    return read_game({"id": "x", "name": "x", **game}).math_document


def is_game(run, game=GAME):
    assert run.code == 0, run.err
    return read_game(tomllib.loads(run.json["game_file"])).math_document == math_of(game)


@pytest.fixture
def imported(audit, saved):
    def run(options=OPTIONS, reels=HEADER + STOPS, pays=PAY_TABLE, lines=LINE_TABLE):
        files = [saved(reels, "reels.csv"), "--paytable", saved(pays, "pays.csv")]
        files += ["--lines", saved(lines, "lines.csv")] if lines else []
        return audit("games", "import", *files, "--json", *shlex.split(options))

    return run


def beside(*tables):
    """Tables side by side, with an empty column after each."""
    widths = [table.partition("\n")[0].count(",") for table in tables]
    rows = zip_longest(*map(str.splitlines, tables))
    return csv([f"{c or ',' * n}," for c, n in zip(row, widths, strict=True)] for row in rows)


def turned(table):
    return csv(across(row.split(",") for row in table.splitlines()))


COUNTS = "Symbol," + HEADER + csv([s, *(strip.count(s) for strip in BASE)] for s in PAYS)
WRAPPED = csv(across([*strip, *strip[:2]] for strip in BASE))
RUNS = [row.split(",") for row in LONG.split()]
PATTERNS = "R1,R2,R3,Pay\n" + csv([*([s] * int(n) + ["-"])[:3], pay] for s, n, pay in RUNS)
PICTURES = csv([int(at == row) for at in line] for line in LINES for row in range(3))

CLEAR = {
    "lengths on top": {"reels": "Stop," + HEADER + "Length,7,6,8\n" + csv(numbered(across(BASE)))},
    "bare lengths on top": {"reels": HEADER + "7,6,8\n" + STOPS},
    "combinations": {"pays": "Combination,Pays\n" + csv([f"{n} {s}", p] for s, n, p in RUNS)},
    "counts after symbols": {"pays": "Combo,Win\n" + csv([f"{s} x{n}", p] for s, n, p in RUNS)},
    "patterns": {"pays": PATTERNS},
    "the usual wild": {"pays": PAY_TABLE + "Wild substitutes for all but a scatter\n"},
    "lines as pictures": {"lines": PICTURES},
    "no header": {"reels": STOPS},
    "short headings": {"reels": "R1,R2,R3\n" + STOPS},
    "bare numbers as headings": {"reels": "1,2,3\n" + STOPS},
    "reels out of order": {"reels": "Reel 3,Reel 1,Reel 2\n" + csv(across([BASE[2], *BASE[:2]]))},
    "stops from 0": {"reels": "Stop," + HEADER + csv(numbered(across(BASE), 0))},
    "stops with no header": {"reels": csv(numbered(across(BASE)))},
    "stops past the end": {"reels": "#," + HEADER + csv(numbered([*across(BASE), [], []]))},
    "numbered, with an empty row": {"reels": csv(numbered(across(BASE))).replace("\n3", "\n\n3")},
    "titles": {"reels": "Orchard\nVersion,2\n\n" + HEADER + STOPS},
    "a title and no header": {"reels": "Orchard\n" + STOPS},
    "totals": {"reels": "Stop," + HEADER + csv(numbered(across(BASE))) + "Total,7,6,8\n"},
    "bare totals": {"reels": HEADER + STOPS + "7,6,8\n"},
    "a footnote": {"reels": HEADER + STOPS + "\nConfidential\n"},
    "semicolons": {"reels": (HEADER + STOPS).replace(",", ";")},
    "pays from the highest": {"pays": "Symbol,x3,x2\nW,50,-\nA,1000,1\nK,5,0\nQ,2\nS,3x\n"},
    "of a kind": {"pays": PAY_TABLE.replace("2,3", "2 of a kind,Three of a Kind", 1)},
    "no corner": {"pays": PAY_TABLE.removeprefix("Symbol")},
    "thousands": {"pays": PAY_TABLE.replace("1000", '"1,000"')},
    "a total of pays": {"pays": "Pays\n" + PAY_TABLE + "Total,1,1060\nRTP,,95%\n"},
    "a row for each pay": {"pays": "Symbol,Count,Pay\n" + LONG},
    "those rows with no header": {"pays": LONG},
    "merged cells": {"pays": "Symbol,Count,Pay\n" + LONG.replace("A,3", ",3")},
    "a remark on the scatter": {"pays": PAY_TABLE.replace("S,,3", "S,,3,Total stake")},
    "a row of awards": {"pays": PAY_TABLE + "Free spins,0,0\n"},
    "totals beside the strips": {
        "reels": HEADER + STOPS.replace("Q,,W", "Q,,W,,Total"),
    },
    "numbered lines": {"lines": "Line," + HEADER + csv(numbered(LINES))},
    "numbered lines, bare": {"lines": csv(numbered(LINES))},
    "lines under numbers": {"lines": "Line,1,2,3\n" + csv(numbered(LINES))},
    "named lines": {"lines": csv([f"Line {n}", *line] for n, line in enumerate(LINES, 1))},
    "lines in one cell": {"lines": "1,1-1-1\n2,0-0-0\n3,2-2-2\n4,0-1-2\n"},
    "lines in words": {"lines": "middle,middle,middle\nTop,Top,Top\nB,B,B\ntop,mid,bottom\n"},
    "lines from 1": {"lines": FROM_ONE, "options": OPTIONS + " --rows 3"},
}


@pytest.mark.parametrize("files", CLEAR.values(), ids=CLEAR)
def test_each_way_of_saving_gives_the_same_slot(imported, files):
    run = imported(**files)
    assert is_game(run)
    assert run.json["omissions"] == []


def without(option):
    return OPTIONS.replace(option, "")


# The files; what the refusal says; and the options that then give the game.
UNCLEAR = {
    "wrap rows": ({"reels": HEADER + WRAPPED}, "ends by repeating its start", "--wrap-rows 2"),
    "counts beside": ({"reels": beside(HEADER + STOPS, COUNTS)}, "Column 5", "--reel-columns 1-3"),
    "counts above": (
        {"reels": COUNTS + "\n" + HEADER + STOPS},
        "counts the symbols",
        "--cells reels=A8:C16",
    ),
    "counts below": (
        {"reels": HEADER + STOPS + "\n" + COUNTS},
        "counts the symbols",
        "--cells reels=A1:C9",
    ),
    "hits beside pays": (
        {"pays": beside(PAY_TABLE, PAY_TABLE)},
        "same count",
        "--cells pays=A1:C6",
    ),
    "reels in rows": ({"reels": turned(HEADER + STOPS)}, "has a row", "--transpose reels"),
    "bare reels in rows": ({"reels": csv(BASE)}, "to have a row", "--transpose reels"),
    "symbols across": ({"pays": turned(PAY_TABLE)}, "has a column", "--transpose pays"),
    "lines across": (
        {"lines": turned("Line," + HEADER + csv(numbered(LINES)))},
        "to have a column",
        "--transpose lines",
    ),
    "rows from 0 or 1": ({"lines": FROM_ONE}, "top row may be 0 or 1", "--lines-from 1"),
    "unknown headings": ({"reels": "Left,Mid,Right\n" + STOPS}, "headings or symbols", "--skip 1"),
    "letters as headings": ({"reels": "A,B,C\n" + STOPS}, "headings or symbols", "--skip 1"),
    "a first line or headings": (
        {"lines": "1,2,3\n" + LINE_TABLE},
        "numbers of the reels or a line",
        "--skip lines:1",
    ),
    "an empty row": (
        {"reels": HEADER + STOPS.replace("\nW", "\n\nW")},
        "line 4: Column 1 is empty",
        "--gaps close",
    ),
    "letter case": ({"pays": PAY_TABLE.replace("K", "k")}, "only in case", "--symbol k=K"),
    "case on the reels": ({"reels": STOPS.replace("\nQ", "\nq", 1)}, "in case", "--symbol q=Q"),
    "another name": ({"pays": PAY_TABLE.replace("K", "King")}, "on no reel", "--symbol King=K"),
    "a wild": ({"options": without("--wild W")}, '"W" looks like a wild', "--wild W"),
    "a scatter": ({"options": without("--scatter S")}, "looks like a scatter", "--scatter S"),
    "scatter pays": ({"options": without("--scatter-pays bet")}, "total bet", "--scatter-pays bet"),
    "free spins": ({"options": ROLES}, "how many free spins", "--free-spins none"),
    "no counts": ({"pays": PAY_TABLE.partition("\n")[2]}, "No heading says", "--counts 2,3"),
    "a stated bet": ({"pays": "Total bet 4\n" + PAY_TABLE}, "cost of a spin", "--bet 4"),
    "a multiplier": (
        {"pays": PAY_TABLE + "The wild doubles a win\n"},
        "a wild's multiplier",
        "--wild-multiplier 1",
    ),
    "a misleading title": ({"reels": "Cascade Falls\n" + STOPS}, "cascades", "--keep 1"),
    "another column": (
        {"reels": "Reel 1,Reel 2,Reel 3,Old\n" + csv(across([*BASE, FREE[0]]))},
        "Column 4 holds symbols",
        "--reel-columns 1-3",
    ),
    "a wrong total": (
        {"reels": "Stop," + HEADER + csv(numbered(across(BASE))) + "Total,7,9,8\n"},
        "gives 9 stops for column 3, which has 6",
        "--skip 10",
    ),
}


@pytest.mark.parametrize(("files", "problem", "answer"), UNCLEAR.values(), ids=UNCLEAR)
def test_what_is_unclear_is_named_with_the_option_that_settles_it(imported, files, problem, answer):
    refused = imported(**files)
    assert refused.code == 2
    assert problem in refused.err
    assert answer.split()[0] in refused.err
    run = imported(**files | {"options": f"{files.get('options', OPTIONS)} {answer}"})
    assert is_game(run)
    assert run.json["omissions"] == []


WRONG = {
    "weighted stops": (
        {"reels": "Reel 1,Weight,Reel 2,Reel 3\nA,5,K,Q\nK,2,Q,A\n"},
        "stops have weights",
    ),
    "a missing stop": (
        {"reels": csv(row for row in numbered(across(BASE)) if row[0] != 4)},
        "Stop 5 does not follow",
    ),
    "a missing reel": ({"reels": "Reel 1,Reel 2,Reel 4\n" + STOPS}, "one seems to be missing"),
    "too few reels": ({"reels": csv(across(BASE[:2]))}, "has only 2 reels"),
    "strips under strips": ({"reels": (HEADER + STOPS) * 2}, "second set of strips"),
    "a list of stops": ({"reels": "Reel,Stop,Symbol\n1,0,A\n1,1,K\n"}, "one under another"),
    "no wrap rows": (
        {"options": OPTIONS + " --wrap-rows 2"},
        "does not end by repeating its start",
    ),
    "a range backwards": ({"options": OPTIONS + " --cells pays=C6:A1"}, "--cells must be like"),
    "no such table": ({"options": OPTIONS + " --transpose free"}, "tables of this slot are"),
    "a mixed pattern": ({"pays": PATTERNS + "W,A,A,9\n"}, "not a run of one of the reels"),
    "a pattern on the right": ({"pays": PATTERNS + "-,K,K,9\n"}, "not a run of one of the reels"),
    "a capped win": ({"pays": PAY_TABLE + "Max win is capped at 250x\n"}, "a cap on wins"),
    "any reel": ({"pays": PAY_TABLE + "Wins start on any reel\n"}, "begin on any reel"),
    "a narrow wild": ({"pays": PAY_TABLE + "W substitutes for all but S and A\n"}, "only some"),
    "a wide wild": ({"pays": PAY_TABLE + "W replaces all including scatters\n"}, "for the scatter"),
    "a symbol twice": ({"pays": PAY_TABLE + "K,,6\n"}, "on an earlier line"),
    "two sets of pays": ({"pays": "Symbol,2,3,2,3\nA,1,5,2,9\n"}, "same count"),
    "a pay in words": ({"pays": PAY_TABLE.replace("50", "Jackpot")}, '"Jackpot", is not a number'),
    "a negative pay": ({"pays": PAY_TABLE.replace("50", "-50")}, '"-50", is not a number'),
    "a missing pay": ({"pays": PAY_TABLE.replace("1000", "")}, "none is given for 3"),
    "mixed symbols": ({"pays": PAY_TABLE + "Any Bar,,4\n"}, "mix of symbols"),
    "a fraction of a credit": ({"pays": PAY_TABLE.replace(",5\n", ",0.5\n")}, "--bet"),
    "a missing line": ({"lines": "1,1,1,1\n2,0,0,0\n4,2,2,2\n"}, "where 3 was expected"),
    "a short line": ({"lines": LINE_TABLE + "1,0\n"}, "is not a line"),
    "lines for two reels": ({"lines": "1,1,1\n2,0,0\n3,2,2\n4,0,1\n"}, "number the lines"),
    "a column of lines lost": ({"lines": "Line,R1,R2,R3\n1,1,1\n2,0,0\n"}, "is not a line"),
    "a line outside": ({"options": OPTIONS + " --rows 2"}, "outside a window"),
    "one line": ({"lines": "1,1,1\n", "options": OPTIONS + " --rows 3"}, "may be 0 or 1"),
    "no lines": ({"lines": None}, "with --lines, or give --ways"),
    "an unknown wild": ({"options": OPTIONS + " --wild X"}, '"X", which is on no reel'),
    "awards left open": ({"options": ROLES + " --free-spins 2=5"}, "what 3 scatters award"),
    "retriggers left open": ({"options": ROLES + " --free-spins 3=5"}, "--no-retrigger"),
    "a wheel's option": ({"options": OPTIONS + " --price 2"}, "--price is for wheel games"),
    "sticky wilds": ({"pays": PAY_TABLE + "Wilds are sticky\n"}, "suggests sticky wilds"),
}


@pytest.mark.parametrize(("files", "problem"), WRONG.values(), ids=WRONG)
def test_what_cannot_be_read_is_refused(imported, files, problem):
    run = imported(**files)
    assert run.code == 2
    assert problem in run.err


INCOMPLETE = {
    "a pay cut off": ({"pays": PAY_TABLE + "Any Bar,,4\n"}, "--cells pays=A1:C6", "Any Bar"),
    "a column cut off": ({"pays": PAY_TABLE.replace("50", "50,9")}, "--cells pays=A1:C6", "beside"),
    "a stop cut off": ({"reels": HEADER + STOPS + "K,K,A\n"}, "--cells reels=A1:C9", "K, K, A"),
    "a note outside": ({"pays": PAY_TABLE + "\nSticky wilds\n"}, "--cells pays=A1:C6", "sticky"),
    "a pattern": ({"pays": PATTERNS + "W,A,A,9\n"}, "--skip pays:8", "W A A"),
    "a pay": ({"pays": PAY_TABLE + "Any Bar,,4\n"}, "--skip pays:7", "Any Bar"),
    "a note": ({"pays": PAY_TABLE + "Wilds are sticky\n"}, "--skip pays:7", "sticky"),
    "a line": ({"lines": LINE_TABLE + "2,1,0\n"}, "--skip lines:5", "2, 1, 0"),
    "a stop": ({"reels": HEADER + "K,K,A\n" + STOPS}, "--skip 2", "K, K, A"),
    "a symbol's feature": ({}, "--unmodelled K", '"K"'),
    "the wild's feature": ({}, "--unmodelled W", '"W"'),
    "a feature in the wild's name": (
        {"pays": PAY_TABLE.replace("W,", "Expanding Wild,")},
        "--symbol 'Expanding Wild=W'",
        "expanding symbols",
    ),
    "a column of exponents": (
        {"pays": PAY_TABLE.replace("3\nW,,50", "3,1E+00\nW,,50,1E+00")},
        "",
        "column 4",
    ),
    "a column": ({"pays": PAY_TABLE.replace("3\nW,,50", "3,Max\nW,,50,900")}, "", '"Max"'),
}


@pytest.mark.parametrize(("files", "options", "what"), INCOMPLETE.values(), ids=INCOMPLETE)
def test_whatever_is_left_out_marks_the_game(imported, files, options, what):
    run = imported(f"{OPTIONS} {options}", **files)
    assert is_game(run)
    (omission,) = run.json["omissions"]
    assert what in omission
    assert omission in run.json["warnings"]


def test_no_claim_about_an_incomplete_slot_passes(imported, audit, tmp_path):
    game = tmp_path / "game.toml"
    for options, code in (("", 0), ("--unmodelled K", 3)):
        run = imported(f"{OPTIONS} -o {game} --force {options}")
        claim = f"{100 * float(run.json['rtp']['decimal']):.2f}"
        assert audit("rtp", game, "--claimed", claim).code == code


def test_tables_may_share_one_sheet(audit, saved):
    sheet = beside(HEADER + STOPS, HEADER + csv(across(FREE)), PAY_TABLE, LINE_TABLE)
    command = ["games", "import", saved(sheet, "par.csv"), "--json", *shlex.split(FREE_OPTIONS)]
    assert "--cells" in audit(*command).err
    command += [f"--cells={each}" for each in ("reels=A1:C9", "pays=I1:K6", "lines=M1:O4")]
    run = audit(*command, "--cells", "free=E1:G6")
    assert is_game(run, WITH_FREE)
    assert not any("cells" in warning for warning in run.json["warnings"])


def test_unread_strips_are_asked_about_if_there_are_free_spins(imported):
    files = {"reels": beside(HEADER + STOPS, STOPS)}
    options = f"{FREE_OPTIONS} --cells reels=A1:C9"
    assert "seems to hold another set of reel strips" in imported(options, **files).err
    assert is_game(
        imported(f"{options} --free-reels none", **files), GAME | {"free_spins": FEATURE}
    )


def test_a_gap_may_be_a_blank_stop(imported):
    reels = HEADER + STOPS.replace("W,A,K", "W,,K")
    assert "line 4: Column 2 is empty" in imported(reels=reels).err
    run = imported(OPTIONS + " --gaps blank", reels=reels)
    assert run.json["reels"]["base"][1] == ["K", "Q", "BLANK", "S", "W", "Q"]


@pytest.mark.parametrize("symbol", ["BONUS", "W2", "PLUM"])
def test_a_symbol_with_no_pays_is_never_silently_plain(imported, symbol):
    reels = HEADER + STOPS + f",,{symbol}\n"
    assert f"--plain {symbol}" in imported(reels=reels).err
    run = imported(f"{OPTIONS} --plain {symbol}", reels=reels)
    assert run.json["reels"]["base"][2][-1] == symbol
    assert any(symbol in each for each in run.json["assumptions"])


def test_notes_that_disagree_with_the_game_are_warned_of(imported):
    warnings = " ".join(imported(reels="5 lines with free spins\n" + STOPS).json["warnings"])
    assert "has the 4 lines that were read" in warnings
    assert "mentions free spins, but the imported game has none" in warnings


def test_a_wild_that_is_denied_is_warned_of(imported):
    run = imported(OPTIONS + " --wild none")
    assert '"W" is an ordinary symbol, and not a wild.' in run.json["warnings"]


@pytest.mark.parametrize(
    "reels",
    [
        coded(HEADER + STOPS),
        coded(STOPS) + "7,6,8\n",
        "Stop,1,2,3\n" + csv(numbered(row.split(",") for row in coded(STOPS).splitlines())),
        HEADER + coded(STOPS).replace("4,", "4.0,"),
    ],
)
def test_numeric_codes(imported, reels):
    run = imported(CODED_OPTIONS, reels, CODED_PAYS)
    assert run.json["reels"]["base"] == [[CODES[each] for each in strip] for strip in BASE]
    assert run.json["rtp"] == imported().json["rtp"]


def test_numeric_codes_leave_more_open(imported):
    assert (
        "headings or symbols" in imported(CODED_OPTIONS, "1,2,3\n" + coded(STOPS), CODED_PAYS).err
    )
    assert '"1" looks like a wild' in imported("", coded(STOPS), CODED_PAYS).err
    error = imported("", coded(STOPS), coded(PAY_TABLE)).err
    assert "--wild none" in error
    assert "--scatter none" in error


def test_scatter_pays_in_credits_are_turned_into_bets(imported):
    run = imported(OPTIONS + " --scatter-pays credits", pays=PAY_TABLE.replace("S,,3", "S,,12"))
    assert is_game(run)


@pytest.mark.parametrize(
    ("head", "sets", "options"),
    [
        ("Base 1,Base 2,Base 3,,Free 1,Free 2,Free 3\n", [*BASE, [], *FREE], ""),
        ("Free spins,,,Base game\nR1,R2,R3,R1,R2,R3\n", FREE + BASE, ""),
        ("R1,R2,R3,R1,R2,R3\n", BASE + FREE, "--reel-columns 1,2,3 --free-columns 4,5,6"),
        ("", [*BASE, [], *FREE], "--reel-columns 1,2,3 --free-columns 5,6,7"),
    ],
)
def test_free_strips_beside_the_base_strips(imported, head, sets, options):
    reels = head + csv(across(sets))
    if options:
        assert options in imported(FREE_OPTIONS, reels).err
    assert is_game(imported(f"{FREE_OPTIONS} {options}", reels), WITH_FREE)
    assert "strips for free spins" in imported(f"{OPTIONS} {options}", reels).err


def cells(text):
    rows = (row.split(",") for row in text.splitlines())
    return [[int(cell) if cell.isdigit() else cell for cell in row] for row in rows]


SHEETS = {
    "Paytable": cells(PAY_TABLE),
    "Base Reels": across(BASE),
    "FG_Reels": across(FREE),
    "Paylines": LINES,
}


@pytest.mark.slow
def test_sheets_are_found_by_name_or_named(audit, tmp_path):
    def run(sheets, options=""):
        book = write_workbook(tmp_path / "slot.xlsx", sheets)
        return audit("games", "import", book, "--json", *f"{FREE_OPTIONS} {options}".split())

    assert is_game(run(SHEETS), WITH_FREE)
    unnamed = dict(zip("abcd", SHEETS.values(), strict=True))
    assert "--paytable" in run(unnamed).err
    assert is_game(run(unnamed, "--paytable a --sheet b --free-reels c --lines d"), WITH_FREE)
    assert "choose one with --sheet" in run(SHEETS | {"Reels 94": across(BASE)}).err
    (omission,) = run(SHEETS | {"Rules": [["Wins cascade."]]}).json["omissions"]
    assert 'the sheet "Rules", which suggests cascades' in omission


def test_the_summary_and_the_file(audit, saved, tmp_path):
    files = saved(STOPS, "reels.csv"), "--paytable", saved(PAY_TABLE, "pays.csv")
    command = "games", "import", *files, "--lines", saved(LINE_TABLE), *OPTIONS.split()
    run = audit(*command, "-o", tmp_path / "game.toml")
    game = load_game(str(tmp_path / "game.toml"))
    assert game.math_document == math_of(GAME)
    assert audit("rtp", tmp_path / "game.toml", "--json").json["rtp"]["fraction"] in run.text
    assert "Stops 7 6 8" in run.text
    assert all(each.text in run.text for each in game.assumptions)
    assert "one of the slot's tables" in audit(*command, "-o", files[2], "--force").err


def options_for(game):
    rules = game["rules"]
    options = ["--rows", rules["rows"], "--bet", rules["bet"], "--scatter-pays", "bet"]
    for key in ("wild", "scatter", "wild_multiplier"):
        options += [f"--{key.replace('_', '-')}", rules[key]] if key in rules else []
    options += ["--lines-from", 1] if "lines" in rules else ["--ways"]
    if not (feature := game.get("free_spins")):
        return [*options, "--free-spins", "none"]
    awards = ",".join(f"{count}={spins}" for count, spins in enumerate(feature["award"], 1))
    options += ["--free-spins", awards, "--free-multiplier", feature["multiplier"]]
    return [*options, "--retrigger" if feature["retrigger"] else "--no-retrigger"]


@pytest.mark.slow
@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_the_reference_slots_come_back_with_their_fractions(
    audit, saved, tmp_path, test_data, form
):
    games = json.loads((test_data / "reference" / "families.json").read_text())["games"]
    slots = [each for each in games.values() if each["game"]["family"] == "slot"]
    assert len(slots) >= 5
    for slot in slots:
        game = slot["game"]
        counts = range(1, len(game["reels"]["base"]) + 1)
        sheets = {
            f"{key} reels": [["Stop", *(f"Reel {n}" for n in counts)], *numbered(across(strips))]
            for key, strips in game["reels"].items()
        }
        sheets["paytable"] = [["Symbol", *counts], *([k, *v] for k, v in game["pays"].items())]
        if lines := game["rules"].get("lines"):
            sheets["lines"] = numbered([row + 1 for row in line] for line in lines)
        if form == "xlsx":
            files = [write_workbook(tmp_path / "slot.xlsx", sheets)]
        else:
            files = [saved(csv(sheets.pop("base reels")))]
            for name, rows in sheets.items():
                files += [f"--{name.replace(' ', '-')}", saved(csv(rows), f"{name}.csv")]
        run = audit("games", "import", *files, *options_for(game), "--json")
        assert is_game(run, game)
        assert run.json["rtp"]["fraction"] == slot["exact"]["rtp"]
