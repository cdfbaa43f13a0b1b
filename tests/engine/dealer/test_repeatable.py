"""Tests are dealt the same cards on every run, and real players are not."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis.internal.conjecture import providers

from engine.clock import wall_clock
from engine.dealer.keyring import Keyring
from tests.support.checkout import ROOT
from tests.support.dealing import START
from tests.support.processes import AUDIT, Child, needs_fork

pytestmark = pytest.mark.slow

PROBE = """
from pathlib import Path

import pytest

from tests.support.dealing import Casino


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    return Casino(tmp_path_factory.mktemp("shared")).play()


@pytest.mark.parametrize("name", "ab")
def test(name, shared, casino, audit):
    seen = [shared, casino.play(), audit("play", "blackjack-classic", "--auto", 2, "--json").json]
    assert audit("log", "restore", "--in-place").code == 0
    casino.restart()
    Path(__file__).with_name(name).write_text(repr([*seen, casino.play()]))
"""


def test_rounds_and_receipts_are_the_same_in_any_order_of_tests(tmp_path):
    probe = tmp_path / "test_probe.py"
    probe.write_text(PROBE)

    def seen(order):
        options = ["-p", "tests.conftest", "--rootdir", tmp_path, "--basetemp", tmp_path / order]
        done = subprocess.run(
            [sys.executable, "-m", "pytest", *options, *(f"{probe}::test[{n}]" for n in order)],
            cwd=ROOT,
            env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout
        return {name: (tmp_path / name).read_text() for name in order}

    first = seen("ab")
    assert first == seen("ba")
    assert first["a"] != first["b"]


@needs_fork
def test_forked_processes_draw_apart(casino):
    casino.dealer.database.close()

    def draw(tell):
        tell(Keyring(casino.home).new_signer("report").public_key)

    drawn = [*Child(draw).told(), *Child(draw).told()]
    draw(drawn.append)
    assert len(set(drawn)) == 3


def test_hypothesis_takes_no_constants_from_the_modules_that_happen_to_be_loaded():
    assert len(providers._get_local_constants()) == 0


def test_the_date_does_not_move():
    assert wall_clock() == START


def test_the_real_program_repeats_no_origin_key_or_seed(audit, tmp_path, monkeypatch):
    def drawn(home):
        monkeypatch.setenv("CUTCARD_HOME", str(tmp_path / home))
        played = subprocess.check_output(
            [*AUDIT, "play", "blackjack-classic", "--auto=1", "--json"]
        )
        replayed = audit("replay", json.loads(played)["rounds"][0]["round_id"], "--json").json
        origin = audit("log", "checkpoint").out.splitlines()[0]
        return {origin, audit("keys", "root").out, replayed["server_seed"], replayed["client_seed"]}

    assert len(drawn("one") | drawn("other")) == 8
