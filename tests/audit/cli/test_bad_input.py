import pytest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rtp", "mega-jak"], "did you mean mega-jack?"),
        (["rtp", "nowhere/game.toml"], "Cannot read nowhere/game.toml"),
        (["rtp", "mega-jack", "--coins", 6], "1 to 5 coins"),
        (["rtp", "blackjack-classic", "--coins", 1], "no coin levels"),
        (["rtp"], "Missing argument 'GAME'; see `audit rtp --help`."),
        (["rpt"], "Did you mean 'rtp'"),
        (["rtp", "mega-jack", "--ful"], "No such option: --ful. Did you mean --full?"),
        (["rng", "test", "-"], "Choose from: numbers, floats, decks, bits;"),
        (["rounds", "--mode", "fun"], "'--mode': 'fun' is not one of 'real', 'demo';"),
        (["play", "blackjack-classic", "--bet", 101], "multiple of 2"),
        (["play", "blackjack-classic", "--bet", -2], "--bet"),
        (["play", "blackjack-classic", "--bet", 10**9], "limits"),
        (["play", "blackjack-classic", "--bet", "1.50"], "--bet"),
        (["play", "blackjack-classic", "--hands", 4], "1 to 3 seats"),
        (["play", "mega-jack", "--hands", 2], "1, 5 or 10 hands"),
        (["play", "mega-jack", "--auto", 0], "--auto"),
        (["replay", "abc"], "No round has been logged"),
        (["rounds", "--since", "yesterday"], "--since must be a date or time like"),
    ],
)
def test_one_sentence_exit_2_and_no_state(audit, home, arguments, message):
    run = audit(*arguments)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err
    assert not home.exists()


@pytest.mark.parametrize("group", [[], ["log"], ["rng"]])
def test_a_group_with_no_command_shows_its_help_as_an_error(audit, group):
    run = audit(*group)
    assert (run.code, run.out, run.err) == (2, "", audit(*group, "--help").out)
    assert "\nCommands:\n" in run.err


def test_help_keeps_its_brackets_and_hides_the_token(audit, monkeypatch):
    monkeypatch.setenv("CUTCARD_TOKEN", "not-for-the-screen")
    run = audit("replay", "-h")
    assert "[default: this home folder's]" in run.text
    assert "not-for-the-screen" not in run.out


@pytest.mark.parametrize(("given", "message"), [("abc", "No round in"), ("x%", "not a round ID")])
def test_an_unknown_id(audit, casino, given, message):
    run = audit("replay", given)
    assert (run.code, message in run.err) == (2, True)


def test_a_misspelt_rule_names_the_file_the_key_and_the_remedy(audit, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(audit("games", "show", "blackjack-classic").out.replace("\ndecks", "\ndekcs"))
    run = audit("rtp", file)
    assert run.code == 2
    assert run.err == f'audit: {file}: Unknown key "rules.dekcs"; did you mean decks?\n'


def test_an_unwritable_home(audit, home):
    home.write_text("a file")
    run = audit("play", "mega-jack", "--auto", 1)
    assert (run.code, "set CUTCARD_HOME" in run.err) == (4, True)
    assert home.read_text() == "a file"


@pytest.mark.parametrize("arguments", [["rounds"], ["play", "mega-jack", "--auto", 1]])
def test_a_damaged_database_is_reported_and_left_as_it_is(audit, home, arguments):
    home.mkdir()
    (home / "log.sqlite3").write_text("not a database" * 100)
    run = audit(*arguments)
    assert (run.code, "not a database" in run.err) == (4, True)
    assert (home / "log.sqlite3").read_text() == "not a database" * 100
