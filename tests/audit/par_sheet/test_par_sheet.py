import csv
from fractions import Fraction

import pytest

from audit.par_sheet import full_part

pytestmark = pytest.mark.slow


def value(exact):
    return Fraction(exact["fraction"])


def test_what_if_shows_the_difference_from_the_base_game(audit):
    arguments = ["rtp", "mega-jack", "--set", "pays.flush=5", "--set", "full_house=8"]
    result = audit(*arguments, "--json").json
    assert value(result["rtp"]) == Fraction(1616226757427, 1661102543100)
    assert value(result["difference"]) == value(result["rtp"]) - value(result["base_rtp"])
    assert (
        "-2.245471 percentage points from the unchanged game's 99.543904%" in audit(*arguments).text
    )


def test_an_assumption_about_a_changed_rule_is_not_repeated(audit):
    changes = ["--set", "dealer_hits_soft_17=True", "--set", "blackjack_pays=6:5"]
    text = audit("rtp", "blackjack-classic", *changes).text
    assert "hits soft 17" in text
    assert "assumed to stand on it" not in text


@pytest.mark.parametrize(
    ("game", "claim", "code", "words"),
    [
        ("mega-jack", "99.54", 0, "holds"),
        ("mega-jack", "99,5439 %", 0, "holds"),
        ("mega-jack", "100", 0, "checked only to the nearest 1%"),
        ("mega-jack", "99.550", 1, "the exact RTP is 99.544%"),
        ("mega-jack", "99.543", 1, "truncated instead of rounded"),
        ("mega-jack", "98.37", 1, "does match the RTP of the bet at 1 coin"),
        ("blackjack-classic", "99.56", 1, "does match the RTP of the total staked"),
    ],
)
def test_a_claim_is_judged_at_its_own_precision(audit, game, claim, code, words):
    run = audit("rtp", game, "--claimed", claim, "--json")
    assert (run.code, run.json["verdict"]) == (code, ["pass", "fail"][code])
    assert words in run.json["claim"]["conclusion"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rtp", "mega-jack", "--claimed", "0.9954"], "write 99.54"),
        (["rtp", "mega-jack", "--set", f"pays.flush={10**30}"], "limit of 1,000,000,000"),
        (["rtp", "blackjack-classic", "--set", "decks=1000"], "from 1 to 8"),
        (["rtp", "blackjack-classic", "--set", "deck=6"], "did you mean decks?"),
        (["rtp", "blackjack-classic", "--set", "decks"], "RULE=VALUE"),
        (["rtp", "blackjack-classic", "--set", "surrender=late"], "no agreed meaning"),
        (["rtp", "mega-jack", "-o", "sheet.doc"], "End the name in"),
        (["advise", "mega-jack", "As", "As", "2c", "3c", "4c"], "given twice"),
        (["advise", "mega-jack", "A", "K", "Q", "J", "T"], "with their suits"),
        (["advise", "mega-jack", "Jk", "As", "2c", "3c", "4c"], "no joker"),
        (["advise", "blackjack-classic", "T", "6"], "then the dealer's"),
        (["advise", "blackjack-classic", "T", "6", "9", "vs", "2"], "bust"),
        (["advise", "blackjack-classic", "T", "X", "2"], "not a card"),
        (["advise", "blackjack-classic", "--set", "decks=1", *"AAAA", "A"], "that many"),
    ],
)
def test_refusals(audit, arguments, message):
    run = audit(*arguments)
    assert (run.code, run.out, message in run.err) == (2, "", True)


def test_a_generous_or_upside_down_table_is_warned_of(audit):
    warnings = audit("rtp", "mega-jack", "--set", "pays.flush=13", "--json").json["warnings"]
    assert ["flush pays more than full_house" in warnings[0], "100%" in warnings[1]] == [True, True]
    assert audit("rtp", "double-double-bonus", "--json").json["warnings"] == []
    assert "never paid" in audit("rtp", "bonus-poker", "--set", "pays.four_of_a_kind=20").text


def test_the_full_sheet_is_exact_without_resplits_and_prices_each_assumption(audit):
    result = audit("rtp", "blackjack-3-hand", "--full", "--json").json
    chances = {
        value(row["net"]): value(row["probability"]) for row in result["net_win_distribution"]
    }
    assert sum(chances.values()) == sum(map(value, result["rates"].values())) == 1
    mean = sum(net * chance for net, chance in chances.items())
    assert mean == value(result["rtp"]) - 1
    assert value(result["variance"]) == sum(n**2 * p for n, p in chances.items()) - mean**2
    assert [
        round(100 * float(value(each["difference"])), 3) for each in result["other_readings"]
    ] == [0.109]
    assert result["largest_liability"] == 3 * 8 * 50_000
    assert result["simulation"]["verdict"] == "pass"


def test_the_full_sheet_labels_what_it_simulated(audit, monkeypatch):
    monkeypatch.setattr(full_part, "SIMULATED_ROUNDS", 5_000)
    text = audit("rtp", "blackjack-6-to-5", "--full").text
    assert "(simulated; 99% interval" in text.split("Variance")[1][:40]
    assert "Strategy chart" in text


def test_a_csv_sheet_keeps_text_as_text_and_counts_whole(audit, tmp_path):
    game, sheet = tmp_path / "game.toml", tmp_path / "par.csv"
    game.write_text(audit("games", "show", "mega-jack").out.replace('"Mega Jack"', '"=1+1"'))
    assert audit("rtp", game, "-o", sheet).code == 0
    rows = list(csv.reader(sheet.read_text().splitlines()))
    assert rows[0][0] == "'=1+1 (mega-jack)"
    total = next(row for row in rows if row and row[0] == "Total")
    assert (int(total[2]), round(float(total[5]), 12)) == (19_933_230_517_200, 0.995439043695)

    written = sheet.read_bytes()
    assert audit("rtp", "joker-poker", "-o", sheet).code == 2
    assert sheet.read_bytes() == written


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_an_exported_chart_reads_back_with_the_same_rtp(audit, tmp_path, ending):
    chart = tmp_path / f"chart{ending}"
    derived = audit("strategy", "blackjack-european", "-o", chart, "--json").json
    result = audit("rtp", "blackjack-european", "--strategy", chart, "--json").json
    assert (result["strategy"], result["rtp"]) == ("chart", derived["rtp"])
    assert audit("rtp", "mega-jack", "--strategy", chart).code == 2


@pytest.mark.parametrize(
    ("game", "classes", "deals"),
    [("mega-jack", 134_459, 2_598_960), ("joker-poker", 150_891, 2_869_685)],
)
def test_the_exported_holds_cover_every_deal_and_give_the_rtp(
    audit, tmp_path, game, classes, deals
):
    audit("strategy", game, "-o", tmp_path / "holds.csv")
    rows = list(csv.DictReader((tmp_path / "holds.csv").read_text().splitlines()))
    assert (len(rows), sum(int(row["deals_in_class"]) for row in rows)) == (classes, deals)
    total = sum(int(row["deals_in_class"]) * Fraction(row["value_fraction"]) for row in rows)
    assert total / deals == value(audit("rtp", game, "--json").json["rtp"])
    for row in (rows[0], rows[-1]):
        choices = audit("advise", game, row["deal"], "--json").json["choices"]
        values = {each["action"]: each["value"]["fraction"] for each in choices}
        assert (
            values[f"hold {row['hold']}"]
            == row["value_fraction"]
            == choices[0]["value"]["fraction"]
        )
