"""Files that are sound, but laid out or handed over in a way that could mislead."""

import json
import random

import pytest

from engine.cards import CARD_NAMES

RANDOM = random.Random(1)
DECKS = [RANDOM.sample(CARD_NAMES[:52], 52) for _ in range(20)]
CUTS = [RANDOM.randrange(52) for _ in range(2000)]


@pytest.fixture
def judge(audit, tmp_path):
    def run(lines, *options):
        (tmp_path / "decks.csv").write_text("\n".join(lines))
        return audit("rng", "test", tmp_path / "decks.csv", "--kind", "decks", *options)

    return run


@pytest.mark.parametrize(
    "cards", ["As", "AsKd2c", "Ace of Spades", "S-14", "0/1/2/3/4", "1:12:23:34"]
)
def test_the_numbers_beside_the_cards_are_not_tested_in_their_place(judge, cards):
    run = judge(["cut,card", *(f"{cut},{cards}" for cut in CUTS)])
    assert run.code == 2
    assert 'Column 2 ("card")' in run.err or 'Column 1 ("cut")' in run.err


@pytest.mark.parametrize("line", ["C2D2H2S2C3,1,2,3,4,5", "2c2d2h2s3c,As,Kd,2c,9h,4s"])
def test_cards_that_cannot_be_read_are_not_passed_over_for_those_that_can(judge, line):
    assert "Column 1 holds text" in judge([line] * 20).err


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("drum", "01/02/03/04/05/06"), ("spin", "17 Black"), ("Winning Numbers", "01/02/03")],
)
def test_numbers_that_cannot_be_read_are_not_passed_over(audit, tmp_path, heading, cell):
    lines = [f"{heading},machine", *(f"{cell},{cut}" for cut in CUTS)]
    (tmp_path / "draws.csv").write_text("\n".join(lines))
    run = audit("rng", "test", tmp_path / "draws.csv", "--kind", "numbers", "--range", "0-51")
    assert (run.code, f'("{heading}") holds' in run.err) == (2, True)


def test_a_named_card_beside_a_deck_of_numbers_is_asked_about(judge):
    numbered = [",".join(str(CARD_NAMES.index(card)) for card in deck) for deck in DECKS]
    assert "with --column" in judge([f"As,{deck}" for deck in numbered]).err
    assert judge([f"north,{deck}" for deck in numbered]).code == 3


def test_the_chosen_column_decides_between_names_and_numbers(judge):
    lines = ["cut,card", *(f"{cut},As" for cut in CUTS)]
    assert judge(lines, "--column", "card").code == 1
    assert "Cards were read as the numbers" in judge(lines, "--column", "cut").text


@pytest.mark.parametrize("width", [1, 13])
def test_a_shoe_over_several_lines_is_not_called_biased(judge, width):
    run = judge([" ".join(deck[at : at + width]) for deck in DECKS for at in range(0, 52, width)])
    assert run.code == 2
    assert f"add --group {52 // width}" in run.err


def test_indented_json_is_read(judge):
    assert "20 deals of 52 cards" in judge([json.dumps(DECKS, indent=1)]).text


@pytest.fixture
def evidence(audit, casino, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    audit("log", "export", casino.play(player="Zoë").round_id, "-o", "bundle")
    audit("log", "export", "-o", "archive")
    audit("log", "checkpoint", "-o", "checkpoint")
    audit("log", "checkpoint", "--since", 0, "-o", "update")
    return tmp_path


def test_a_file_for_another_command_is_named(audit, evidence):
    for command, remedy in {
        "log verify bundle": "It is a bundle, for `audit replay`",
        "replay archive": "It is an archive, for `audit log verify`",
        "log witness checkpoint": "It is a checkpoint",
        "log verify --checkpoint update": "It is an update, for `audit log witness`",
        "log verify --receipts bundle": "It is a bundle",
        "rtp pays.XLSX": "`audit games import`",
        "log export -o log.pdf": "cannot be written as .pdf",
    }.items():
        run = audit(*command.split())
        assert (run.code, remedy in run.err) == (2, True), command


def test_a_bundle_is_the_same_in_any_code_page(audit, evidence):
    assert (evidence / "bundle").read_bytes().isascii()
    assert audit("replay", "bundle", "--json").json["player"] == "Zoë"


def test_a_key_and_a_checkpoint_pasted_from_a_mail(audit, evidence):
    key, checkpoint = audit("keys", "root").out, evidence / "checkpoint"
    checkpoint.write_text(checkpoint.read_text("utf-8").replace("\n", " \n"), "utf-8")
    for text in (f"Our root key:\n{key}", audit("keys", "root", "--json").out):
        (evidence / "key").write_text(text)
        assert audit("log", "verify", "--key", "key", "--checkpoint", checkpoint).code == 0
    (evidence / "key").write_text(key + key)
    assert audit("log", "verify", "--key", "key").code == 2


def test_a_newer_format_has_a_verdict_in_json(audit, evidence):
    bundle = evidence / "bundle"
    bundle.write_text(bundle.read_text().replace('"version": 1', '"version": 3'))
    run = audit("replay", "bundle", "--json")
    assert (run.code, run.json["verdict"]) == (3, "insufficient")


def test_a_table_that_pays_a_pair_but_not_two_is_doubted(audit, tmp_path):
    (tmp_path / "pays.csv").write_text("Royal Flush,800\nThree of a Kind,3\nJacks or Better,1\n")
    imported = audit("games", "import", tmp_path / "pays.csv", "--json").json
    assert "two_pair is not listed, so it has no pay of its own." in imported["warnings"]
