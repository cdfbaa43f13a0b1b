"""Paytables that a game file cannot describe are refused, or marked wherever they have a figure."""

from types import SimpleNamespace

import pytest

from audit.cert.clauses.answers import EXACT, Status
from audit.game_import.paytable.importer import Choices, import_paytable
from engine.errors import InputError

LOWER = "Full House,8\nFlush,5\nStraight,4\nThree of a Kind,3\nTwo Pair,2\n"
PLAIN = "Royal Flush,800\nStraight Flush,50\nFour of a Kind,25\n" + LOWER + "Jacks or Better,1\n"
SEQUENTIAL = 'Left out of the paytable: line 10, "Sequential Royal, 9000".'


@pytest.mark.parametrize(
    ("row", "is_recorded"),
    [
        ("Sequential Royal,10000", True),
        ("Royal Flush,Jackpot", True),
        ("Flush,6", True),
        ("Sevens wild", True),
        ("Malfunction voids all pays", False),
        ("Return,97.3%", False),
    ],
)
def test_a_skipped_row_is_recorded_if_it_may_change_the_game(saved, row, is_recorded):
    assert (
        len(import_paytable(saved(PLAIN + row), Choices(skip=[10])).game.omissions) == is_recorded
    )


@pytest.mark.slow
def test_a_skipped_pay_is_shown_with_every_figure(audit, saved, tmp_path):
    table, game = saved(PLAIN + "Sequential Royal,9000"), tmp_path / "game.toml"
    assert "marked as incomplete" in audit("games", "import", table).err
    skips = ("--skip", 10)
    assert SEQUENTIAL in audit("games", "import", table, *skips, "-o", game).text
    for command in (
        ["rtp", game],
        ["rtp", game, "--set", "flush=2"],
        ["strategy", game],
        ["advise", game, "Ah Kh Qh Jh 2c"],
        ["simulate", game, "--rounds", 100, "--seed", "00" * 32],
    ):
        assert f"Warning: {SEQUENTIAL}" in audit(*command).text
        assert audit(*command, "--json").json["omissions"][0].startswith(SEQUENTIAL)
    for command in ("rtp", "strategy"):
        for name in (f"{command}.csv", f"{command}.html"):
            audit(command, game, "-o", tmp_path / name)
            assert "Sequential Royal, 9000" in (tmp_path / name).read_text()
    assert SEQUENTIAL in audit("monitor", game, "--file", saved("stake,win\n1,0\n", "play.csv")).err
    for claim in ("97.30", "99.45"):
        run = audit("rtp", game, "--claimed", claim)
        assert run.code == 3
        assert "cannot be judged" in run.text


@pytest.mark.slow
def test_aces_and_eights(audit, saved):
    table = saved(PLAIN + "Four Aces or Eights,80\nFour Sevens,50\n")
    assert "99.781762%" in audit("games", "import", table).err


@pytest.mark.parametrize(
    "row",
    [
        *("Theoretical Return,99.54%", "Expected return (5 coins),0.9954", "Hit frequency,45.4%"),
        *("Return to Player (RTP),99.54", "Payback %,99.54", "Nonpaying hand,0", "Non-paying,0"),
    ],
)
def test_a_row_that_is_no_pay_is_skipped(saved, row):
    imported = import_paytable(saved(PLAIN + row), Choices())
    assert (len(imported.lines), len(imported.skipped), imported.game.omissions) == (9, 1, [])


@pytest.mark.parametrize("text", ['{\n "Royal Flush": 800\n}', '[{"hand": "Flush", "pay": 6}]'])
def test_json_is_named_as_not_read(saved, text):
    with pytest.raises(InputError, match="is JSON, which this command does not read"):
        import_paytable(saved(text), Choices())


@pytest.mark.parametrize("check", ["rtp", "top_award"])
def test_a_report_does_not_test_the_odds_of_an_incomplete_game(saved, check):
    game = import_paytable(saved(PLAIN + "Sequential Royal,9000"), Choices(skip=[10])).game
    assert EXACT[check](SimpleNamespace(game=game, math=None), None).status == Status.NOT_TESTED


@pytest.mark.parametrize(
    "title",
    ["Ultimate X", "Five Aces Poker", "Dealt from 2 decks", "Multiplier Poker", "Sequential Royal"],
)
def test_a_title_with_another_mechanic_is_refused_or_marks_the_game(saved, title):
    path = saved(f"{title}\n{PLAIN}")
    with pytest.raises(InputError, match=f'"{title}" names a game with .* --skip 1'):
        import_paytable(path, Choices())
    marked = import_paytable(path, Choices(skip=[1]))
    assert f'Left out of the paytable: line 1, "{title}"' in marked.warnings[0]


def test_another_mechanic_in_the_name_of_the_file_is_refused(saved):
    path = saved("One deck, no multipliers\n" + PLAIN, "ultimate-x.csv")
    with pytest.raises(InputError, match="suggests a game with multipliers"):
        import_paytable(path, Choices())
    assert len(import_paytable(path, Choices(name="Jacks or Better")).lines) == 9
