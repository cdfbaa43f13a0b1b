"""Windows and macOS, by imitation."""

import io
import os
import re
import subprocess
import sys

import pytest
from rich.text import Text

from audit.cli.main import main
from audit.cli.output import terminal
from audit.play.seat import Seat
from audit.workers import local_workers
from engine.catalog.files import game_text, load_game
from engine.home import Home

NAME = "Café Ставка ♠"


@pytest.fixture
def game(saved):
    return saved(game_text("mega-jack").replace('"Mega Jack"', f'"{NAME}"'), "game.toml")


class Console(io.BytesIO):
    def isatty(self):
        return True


def run_with_windows_streams(monkeypatch, *arguments, buffer=io.BytesIO):
    """The exit code and the bytes written, where text is by default Windows-1252 with CRLF."""
    streams = [io.TextIOWrapper(buffer(), "cp1252", newline="\r\n") for _ in range(2)]
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:  # noqa: PT012
        patch.setattr(sys, "stdout", streams[0])
        patch.setattr(sys, "stderr", streams[1])
        main([str(each) for each in arguments])
    return stopped.value.code, *(stream.detach().getvalue() for stream in streams)


def test_a_redirected_game_file_is_utf8_and_reads_back(game, saved, monkeypatch):
    code, out, _err = run_with_windows_streams(monkeypatch, "games", "show", game)
    assert (code, out) == (0, game.read_bytes())
    assert load_game(str(saved(out, "again.toml"))).name == NAME


def test_redirected_reports_and_errors_are_utf8(game, monkeypatch):
    code, out, _err = run_with_windows_streams(monkeypatch, "rtp", game)
    assert (code, NAME.encode() in out, b"\r" in out) == (0, True, False)
    code, _out, err = run_with_windows_streams(monkeypatch, "rtp", f"{NAME}.toml")
    assert (code, NAME.encode() in err) == (2, True)


def test_a_terminal_spells_out_what_its_encoding_lacks(game, monkeypatch):
    code, out, _err = run_with_windows_streams(monkeypatch, "games", "show", game, buffer=Console)
    assert (code, b"Caf\xe9 \\u0421" in out) == (0, True)


@pytest.mark.parametrize(
    "command",
    ["games", "rtp mega-jack", "rtp lighthouse", "play blackjack-classic", "rng test --help"],
)
def test_no_line_ends_in_a_space(audit, command, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("q\n"))
    lines = audit(*command.split()).out.splitlines()
    assert len(lines) > 3
    assert [line for line in lines if line.endswith(" ") and not line.endswith("> ")] == []


def test_trimming_keeps_prompts_inner_spaces_and_the_white_of_a_card(capsys, monkeypatch):
    terminal().print(Text.assemble("a  ", ("b  ", "bold"), " \n  c  \nprompt > "), end="")
    assert capsys.readouterr().out == "a  b\n  c\nprompt > "
    monkeypatch.setenv("FORCE_COLOR", "1")
    terminal().print(Text.assemble((" As ", "on white"), "  "))
    assert re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out) == " As \n"


@pytest.mark.parametrize("asked", [None, 100])
def test_more_than_61_cores(asked, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _pid: set(range(128)), raising=False)
    with local_workers(2):  # loads the parts of multiprocessing that depend on the real system
        monkeypatch.setattr(sys, "platform", "win32")
    with local_workers(asked) as workers:
        assert workers.count == 61


SECOND_PLAYER = """
import sys
from engine.home import Home
sys.platform, sys.modules["fcntl"] = "win32", None
from audit.play.seat import Seat
with Seat(Home.from_environment(), "mega-jack", "p1", "demo") as seat, seat.left_behind() as seeds:
    print(seeds)
"""


def test_a_second_program_gets_the_seeds_of_the_first_only_once_that_has_ended(home):
    def seen_by_another_program():
        return subprocess.check_output([sys.executable, "-c", SECOND_PLAYER], text=True).strip()

    with Seat(Home(home), "mega-jack", "p1", "demo") as seat:
        with seat.left_behind() as seeds:
            assert seeds == []
        seat.keep_seeds([b"seed"])
        assert seen_by_another_program() == "None"
    assert seen_by_another_program() == "[b'seed']"
    assert seen_by_another_program() == "[]"
