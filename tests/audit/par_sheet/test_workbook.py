"""What the PAR workbook holds, for a reader that does not calculate."""

import io
import re
import zipfile
from dataclasses import replace
from fractions import Fraction

import pytest

from audit.par_sheet import full_part
from audit.par_sheet.claim import Claim
from audit.par_sheet.sheet import ParSheet
from audit.par_sheet.workbook import par_workbook
from audit.render.figures import money
from audit.render.model import Facts
from audit.render.workbook.formulas import changeable, fixed, formula, spelt
from audit.render.workbook.model import Sheet, facts
from audit.render.workbook.xlsx import workbook_xlsx
from audit.rtp import pay_table_workings
from audit.rtp.variant import Variant
from engine.catalog.files import load_game, read_game
from tests.support.fixed_odds import wheel
from tests.support.slots import slot_file, slot_game
from tests.support.workbooks import Book


def book_of(game, **parts):
    variant = Variant(game)
    return Book(par_workbook(ParSheet(variant, variant.analyse(), **parts)))


@pytest.fixture
def written(audit, tmp_path):
    def write(*arguments):
        audit("rtp", *arguments, "-o", tmp_path / "par.xlsx", "--force")
        return Book((tmp_path / "par.xlsx").read_bytes())

    return write


def test_poker_has_each_coin_level_and_says_what_a_change_leaves_alone(written):
    book = written("mega-jack", "--coins", 2, "--claimed", "99.54")
    assert list(book.sheets) == [
        *("Summary", "Pays", "Coin levels", "5 coins", "4 coins", "3 coins", "2 coins", "1 coin"),
        *("Several hands (fixed)", "Rules and assumptions"),
    ]
    assert book.formula("Summary", "RTP").startswith("'2 coins'!")
    assert book.row("Summary", "RTP")[1] == pytest.approx(0.983735, abs=1e-6)
    assert book.row("5 coins", "Total")[2] == 19_933_230_517_200
    assert "does not optimise the strategy again" in book.text("Summary")
    assert "FAIL: The claim of 99.54% does not hold" in book.text("Summary")
    assert '"9/6" Jacks or Better paytable is assumed' in book.text("Rules and assumptions")
    assert all('state="frozen"' in book.xml(sheet) for sheet in book.sheets)
    assert 'ySplit="4"' in book.xml("5 coins")


def test_a_full_sheet_of_a_changed_game(written, monkeypatch):
    monkeypatch.setattr(full_part, "SIMULATED_ROUNDS", 1_000)
    book = written("roulette", "--full", "--set", "pays.split=19", "--wager", "split")
    assert {"Bands", "Risk (fixed)", "Engine (fixed)"} < set(book.sheets)
    assert book.row("Summary", "Exact RTP (fixed)")[1] == "38/37"
    assert book.row("Summary", "Points from the base game")[1] == pytest.approx(200 / 37)
    assert "Warning: pays.split is 19" in book.text("Summary")
    assert "PASS: The engine agrees" in book.text("Summary")


def test_a_slots_spread_is_marked_as_fixed():
    book = book_of(slot_game("A W K | A W K", {"A": [0, 2], "W": [0, 3], "K": [0, 0]}))
    assert book.formula("Summary", "RTP")
    for figure in ("Variance", "Hit frequency", "Standard deviation"):
        assert book.formula("Summary", f"{figure} (fixed)") is None
    assert "does not change which win each line is counted as" in book.text("Summary")
    assert "strategy" not in book.text("Summary")


def test_a_slot_that_never_wins_has_a_workbook():
    book = book_of(slot_game("A K | K K", {"A": [0, 2]}))
    assert book.row("Summary", "RTP (fixed)")[1] == 0


def test_long_counts_also_stand_as_text():
    book = book_of(load_game("baccarat"))
    assert book.row("banker", "Total")[-1] == "4,998,398,275,503,360"
    assert book.row("banker", "Outcome")[-1] == "Combinations, as exact text"


def test_a_wheel_past_the_limit_is_in_bands_and_says_so(monkeypatch):
    game = wheel([*range(1, 151)], [*range(150)])
    assert book_of(game).row("Prizes", "prize 150")[1:3] == [149, 150]
    monkeypatch.setattr(pay_table_workings, "MOST_ROWS", 149)
    book, (wager,) = book_of(game), Variant(game).analyse().wagers
    assert "lists up to 149 outcomes. This game has 150" in book.text("Prizes")
    assert book.row("Summary", "RTP (fixed)")[1] == pytest.approx(wager.rtp)
    assert book.row("Summary", "Variance (fixed)")[1] == pytest.approx(wager.variance)


def test_an_incomplete_game_says_so_and_passes_no_claim(monkeypatch):
    game = load_game("plinko")
    monkeypatch.setattr(type(game), "omissions", ["The jackpot was left out."], raising=False)
    text = book_of(game, claim=Claim.read("96")).text("Summary")
    assert "Warning: The jackpot was left out." in text
    assert "INSUFFICIENT: The claim of 96% cannot be judged" in text


@pytest.mark.parametrize("name", ["=1+1", "{=1+1}", "<r></r></is><f>1+1</f><is><r></r>"])
def test_users_text_stays_text(name):
    file = slot_file("A K | A K", {"A": [0, 2]}) | {"name": name, "assumptions": [{"text": name}]}
    book = book_of(read_game(file))
    assert name in book.text("Summary")
    assert name in book.text("Rules and assumptions")
    assert not any("<f>1+1" in book.xml(sheet) for sheet in book.sheets)


def test_an_amount_keeps_its_currency():
    sheet = Sheet("One", "", "", [Facts([("Liability", money(12_345, "EUR"))])])
    assert Book(workbook_xlsx([sheet])).row("One", "Liability")[1] == "123.45 EUR"


def test_any_names_make_valid_sheets():
    wishes = ["Summary", "summary", "History", "'a/b[c]:*?\\'", "", "é", "x" * 40, "x" * 41]
    pay = changeable(2)
    sheets = [Sheet(wish, "", "", [facts([("Pay", formula(pay))])]) for wish in wishes]
    book = Book(workbook_xlsx([*sheets, Sheet("it's", "", "", [facts([("Pay", pay)])])]))
    assert list(book.sheets) == [
        *("Summary", "summary 2", "History 2", "a b c", "Sheet", "Sheet 2"),
        *("x" * 31, "x" * 29 + " 2", "it s"),
    ]
    assert book.formula("Summary", "Pay") == "'it s'!B4"


def test_a_formula_has_the_brackets_that_its_value_needs():
    a, b, c = fixed(7), fixed(3), changeable(2)
    term = (a - (b - c)) / (b * c) + (1 - a) ** 2 * b / c
    names = {a: "a", b: "b", c: "c"}
    assert spelt(term, lambda run: names[run[0]]) == "(a-(b-c))/(b*c)+(1-a)^2*b/c"
    assert (term.value, term.is_live, (a / b).is_live) == (55, True, False)
    assert (a / b).value == Fraction(7, 3)


def test_the_bytes_hold_no_time_and_come_out_the_same():
    content = book_of(load_game("plinko")).content
    assert content == book_of(load_game("plinko")).content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert {part.date_time[0] for part in archive.infolist()} == {1980}
        properties = archive.read("docProps/core.xml").decode()
    assert set(re.findall(r"(\d{4})-\d\d-\d\dT", properties)) == {"1980"}


def test_formulas_that_miss_the_exact_rtp_are_never_written(monkeypatch):
    variant = Variant(load_game("plinko"))
    math = variant.analyse()
    workings, (table,) = math.workings(), math.wagers
    math.wagers = [replace(table, lines=table.lines[1:])]
    monkeypatch.setattr(math, "workings", lambda: workings)
    with pytest.raises(AssertionError, match="exact RTP"):
        par_workbook(ParSheet(variant, math))
