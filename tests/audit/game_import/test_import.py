import re
import tomllib

import pytest

from audit.game_import.paytable.importer import Choices, import_paytable
from engine.catalog.files import load_game
from engine.errors import InputError
from tests.support.saved_files import write_workbook

HEADER = "Hand,1 coin,2 coins,3 coins,4 coins,5 coins\n"
BODY = """\
Royal Flush,250,500,750,1000,4000
Straight Flush,50,100,150,200,250
4 of a Kind,25,50,75,100,125
Full House,9,18,27,36,45
Flush,6,12,18,24,30
Straight,4,8,12,16,20
3 of a Kind,3,6,9,12,15
Two Pairs,2,4,6,8,10
Jacks or Better,1,2,3,4,5
"""
TABLE = HEADER + BODY
CELLS = [line.split(",") for line in TABLE.splitlines()]
SEMICOLONS = TABLE.replace(",", ";")
DEUCES = """\
Natural Royal,800
Four Deuces,200
Wild Royal,25
5 of a Kind,15
Straight Flush,9
4 of a Kind,5
Full House,3
Flush,2
Straight,2
3 of a Kind,1
"""
NO_FOUR_DEUCES = DEUCES.replace("Four Deuces,200\n", "")


def columns(*positions):
    return "".join(",".join(row[at] for at in positions) + "\n" for row in CELLS)


def rewritten(pay):
    """The table with semicolons, and each pay written by the function."""
    rows = [CELLS[0], *([row[0], *(pay(int(cell)) for cell in row[1:])] for row in CELLS[1:])]
    return "".join(";".join(row) + "\n" for row in rows)


@pytest.fixture
def imported(saved):
    return lambda text, **choices: import_paytable(saved(text), Choices(**choices))


def pays_of(result):
    return {line.hand: line.pays for line in result.lines}


FORMS = {
    "plain": TABLE,
    "no header": BODY,
    "no header, upside down": "\n".join(BODY.splitlines()[::-1]),
    "bare levels": "Coins bet,1,2,3,4,5\n" + BODY,
    "levels as decimals": "Hand,1.0,2.0,3.0,4.0,5.0\n" + BODY,
    "two header rows": ",Coins bet\n,1,2,3,4,5\n" + BODY,
    "bets": "Hand,Bet 1,Bet 2,Bet 3,Bet 4,Max bet (5)\n" + BODY,
    "shuffled columns": columns(5, 3, 0, 1, 4, 2),
    "titles": "Jacks or Better\nJacks or Better 9/6,,\nDate,01.03.2026\n\n" + TABLE,
    "footer": TABLE + "Nothing,0,0,-,,0\nTotal,350,700,1050,1400,4500\nMalfunction voids pays\n",
    "header repeated": TABLE.replace("Flush,6", HEADER + "Flush,6"),
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in TABLE.splitlines()),
    "notes": TABLE.replace("5 coins", "5 coins,Notes").replace("4000", "4000,top award"),
    "statistics": TABLE.replace("\n", ",0.25\n").replace("coins,0.25", "coins,Probability"),
    "quoted thousands": TABLE.replace("4000", '"4,000"'),
    "commas": rewritten("{:,}".format),
    "points": rewritten(lambda pay: f"{pay:,}".replace(",", ".")),
    "spaces": rewritten(lambda pay: f"{pay:,}".replace(",", "\u202f")),
    "decimals": rewritten(lambda pay: f"{pay},00"),
    "units": rewritten("{} coins".format),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_shipped_table(imported, form):
    result = imported(FORMS[form])
    assert result.game.rules.sections()["pays"] == load_game("mega-jack").rules.sections()["pays"]
    assert (result.wild, result.warnings) == ("none", [])


def test_a_workbook(tmp_path, imported):
    rows = [["Pays"], ["Hand", 1, 2, 3, 4, 5], *([r[0], *map(int, r[1:])] for r in CELLS[1:])]
    path = write_workbook(tmp_path / "pays.xlsx", {"Pays": rows}, corner=(1, 1))
    assert pays_of(import_paytable(path, Choices())) == pays_of(imported(TABLE))


@pytest.mark.parametrize(
    ("text", "choices", "royal"),
    [
        (columns(0, 1), {}, [250, 500, 750, 1000, 1250]),
        (columns(0, 1).replace("1 coin", "Pays"), {"coins": 2}, [250, 500]),
        (columns(0, 5), {"basis": "total"}, [800, 1600, 2400, 3200, 4000]),
        (columns(0, 5).replace("5 coins", "Pay"), {"basis": "total", "coins": 5}, None),
        (columns(0, 1, 2, 3), {}, [250, 500, 750]),
        ("Hand,1-2 coins,3 coins\nRoyal,250,800\n", {"basis": "per-coin"}, [250, 500, 2400]),
    ],
    ids=range(6),
)
def test_coin_levels(imported, text, choices, royal):
    pays = imported(text, **choices).game.rules.sections()["pays"]
    assert pays["royal_flush"] == (royal or [800, 1600, 2400, 3200, 4000])


def test_wild_cards_come_from_the_tables_own_words_or_the_user(imported):
    assert imported(DEUCES).wild == "deuces"
    assert 'since the table says "Four Deuces"' in imported(DEUCES).game.assumptions[0].text
    assert imported("Joker Poker\n" + NO_FOUR_DEUCES).wild == "joker"
    assert imported(NO_FOUR_DEUCES, wild="joker").game.rules.jokers == 1
    assert imported(columns(0, 1) + "Four Aces,80\nFour 2s-4s,40\n").wild == "none"


def test_what_is_skipped_is_reported(imported):
    result = imported("My game\n" + FORMS["notes"] + "Sequential Royal,9\n", skip=[12])
    assert result.skipped == [
        'line 1: "My game"',
        'line 12: "Sequential Royal, 9"',
        'column 7: "Notes"',
    ]


def test_signs_of_damage_are_warned_of(imported):
    text = TABLE.replace("4000", "4").replace("Full House,9,18,27,36,45\n", "")
    assert imported(text).warnings[-2:] == [
        "full_house is not listed, so it has no pay of its own.",
        "royal_flush pays less for each coin at a higher bet.",
    ]


REFUSALS = [
    (TABLE + "Sequential Royal,1,2,3,4,5\n", "line 11: Sequential and reversible royals are"),
    ("Jackpot,$5000\n" + TABLE, 'line 1: Unknown hand "Jackpot"'),
    ("Jaks or Better,1,2,3,4,5\n" + BODY, 'line 1: Unknown hand "Jaks or Better"'),
    (TABLE.replace("Flush,6", "Bonus,meter\nFlush,6"), 'line 6: Unknown hand "Bonus"'),
    ("Bonus hand,1,2,3,4,5\n" + BODY, 'line 1: Unknown hand "Bonus hand"'),
    (TABLE + "Bonus,,,,,500 (max bet)\n", 'line 11: Unknown hand "Bonus"'),
    (TABLE.replace("4000", "4.00E+03"), '"4.00E+03", is not a whole number'),
    (TABLE + "Quads,1,2,3,4,5\n", 'line 11: "Quads" is four_of_a_kind, which line 4 lists'),
    (TABLE + "Nothing,1,2,3,4,5\n", '"Nothing" has a pay but names no hand'),
    (TABLE.replace("Flush,6,12,18,24,30", "Flush"), 'line 6: "Flush" has no pays'),
    (TABLE.replace("Flush,6,12,18,24,30", "Flush;6;12"), 'line 6: "Flush;6;12" has no pays'),
    (TABLE.replace(",24,30", ",,30"), 'line 6: The pay for "Flush" in column 5, a blank,'),
    (TABLE.replace("4000", "4,000"), 'line 2: "000" is in column 7, under no heading'),
    (BODY.replace("4000", "4,000"), '"000", is not a whole number'),
    (TABLE.replace(",45", ",4.5"), '"4.5", is not a whole number'),
    (TABLE.replace("4000", "3999 to 1"), '"3999 to 1", is not a whole number'),
    (TABLE.replace("4000", "1" + "0" * 30), "above the limit of 1,000,000,000"),
    (rewritten("{:.3f}".format), '"250.000", may hold thousands or decimals'),
    (SEMICOLONS.replace("4000", "4.000").replace(";9;", ";9.0;"), "thousands or decimals"),
    (columns(0, 5), '"5 coins", may give the pay for each coin or for the whole bet'),
    (columns(0, 5).partition("\n")[2], "--pays per-coin or --pays total"),
    (columns(0, 1, 5), 'The headings "1 coin", "5 coins" do not name each coin level'),
    (TABLE.replace("5 coins", "Max"), "do not name each coin level"),
    (columns(0, 5, 4, 3, 2, 1).partition("\n")[2], "not in proportion to the bet"),
    (columns(0, 1, 1).replace("1 coin", "2 coins", 1), "not in proportion to the bet"),
    (NO_FOUR_DEUCES, 'line 2: "Wild Royal" needs a wild card, and the table does not say'),
    ("Joker Poker\n" + DEUCES, "does not say which"),
    (
        columns(0, 1) + "Four Deuces,200\n",
        '"Four Deuces" suggests that the game may have wild cards',
    ),
    ("Deuces Wild\n" + TABLE, 'line 1: "Deuces Wild" suggests that the game may have wild cards'),
    (columns(0, 1) + "Four 2-5,40\nFour 5-K,30\n", "share some hands"),
    ("Royal,800,Flush,6\n", "Several hands stand side by side"),
    ("note\n" * 501, "limit of 500 rows"),
    ("", "holds no video poker paytable"),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_refusals(imported, text, message):
    with pytest.raises(InputError, match=r"table\.csv.*" + re.escape(message)):
        imported(text)


def test_the_game_file_alone_goes_to_standard_output(audit, saved):
    name = 'A "game"\\\n\x1b\x7f é \U0001f0a1'
    run = audit("games", "import", saved("Title\n" + TABLE, "My Game.csv"), "--name", name)
    file = tomllib.loads(run.out)
    assert (run.code, file["id"], file["name"]) == (0, "my-game", name)
    assert "99.543904%" in run.err
    assert 'line 1: "Title"' in run.err


def test_json(audit, saved):
    document = audit("games", "import", saved(DEUCES), "--id", "dw", "--json").json
    assert document["rtp"]["decimal"].startswith("1.00761961")
    assert document["hands"][1]["written"] == "Four Deuces"
    assert "100% or more" in document["warnings"][-1]
    assert tomllib.loads(document["game_file"])["id"] == "dw"


def test_nothing_is_overwritten_unasked(audit, saved):
    table, game = saved(TABLE), saved("mine", "game.toml")
    run = audit("games", "import", table, "-o", game)
    assert (run.code, game.read_text()) == (2, "mine")
    assert "--force" in run.err
    assert audit("games", "import", table, "-o", game, "--force", "--id", "a b").code == 2
    assert audit("games", "import", table, "-o", table, "--force").code == 2
    assert (game.read_text(), table.read_text()) == ("mine", TABLE)
    assert audit("games", "import", table, "-o", game, "--force").code == 0
    assert load_game(str(game)).id == "table"


def test_any_name_is_written_in_printable_ascii(saved):
    name = 'Méga "Jack" \\ \x1b\x7f\x9b\u202e\N{SLOT MACHINE}'
    text = import_paytable(saved(TABLE), Choices(name=name)).text
    assert tomllib.loads(text)["name"] == name
    assert re.fullmatch(r"[ -~\n]+", text)
