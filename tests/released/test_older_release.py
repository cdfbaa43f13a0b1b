"""Release 0.1.0 never calls honest newer data false: it passes it, or exits 3 for "upgrade".

Copies of it cannot be changed, so a failure here is mended by writing the data in a higher version.
Each new format, or new version of one, adds its data here.
"""

import json
import os
import subprocess

import pytest
from msgspec.structs import replace

from engine.catalog.files import load_game
from engine.ledger import documents, records
from tests.audit.cert.reports import issue
from tests.audit.cert.submissions import GAME, submit
from tests.support.desk import open_desk
from tests.support.games import game_with
from tests.support.next_version import add_next_version, play_both_versions
from tests.support.witness import running_witness

pytestmark = pytest.mark.slow

desk = pytest.fixture(open_desk, name="desk")

PASS, FAIL, UPGRADE = 0, 1, 3


@pytest.fixture
def released():
    """Runs the older `audit`, and gives its exit code."""
    program = os.environ.get("CUTCARD_TEST_RELEASED_AUDIT")
    if not program:
        pytest.skip("no release 0.1.0; name its `audit` in CUTCARD_TEST_RELEASED_AUDIT")

    def run(*arguments):
        without_this_checkout = {**os.environ, "PYTHONPATH": ""}
        return subprocess.run([program, *map(str, arguments)], env=without_this_checkout).returncode

    return run


def answers_about(reply, desk, released):
    """The exit code for each way in which a round can reach the older release."""
    key, receipt = ("--key", desk.key), ("--receipt", desk.receipts(reply))
    return {
        "bundle": released("replay", desk.export(reply.round_id), *key, *receipt),
        "archive": released("log", "verify", desk.export(), *key, *receipt),
        "round in the log": released("replay", reply.round_id, *key),
        "whole log": released("log", "verify", *key),
    }


def test_it_passes_rounds_that_use_nothing_new(released, casino, desk):
    assert answers_about(casino.play(), desk, released) == {
        **dict.fromkeys(["bundle", "archive"], PASS),
        **dict.fromkeys(["round in the log", "whole log"], UPGRADE),  # for the database's schema
    }
    update = desk.checkpoint("--since", 0)
    assert released("log", "witness", update, "--key", desk.key, "--state", desk.memory) == PASS


@pytest.mark.parametrize("game", ["bonus-deuces", "double-joker"])
def test_it_asks_for_an_upgrade_for_newer_poker(released, casino, desk, game):
    casino.game = load_game(game)
    casino.dealer.offer(casino.game)
    assert set(answers_about(casino.play(), desk, released).values()) == {UPGRADE}


@pytest.mark.parametrize("game", ["baccarat", "keno", "lighthouse", "plinko", "roulette"])
def test_it_asks_for_an_upgrade_for_a_newer_family(released, casino, desk, game):
    casino.game = load_game(game)
    casino.dealer.offer(casino.game)
    assert set(answers_about(casino.play(), desk, released).values()) == {UPGRADE}


def test_it_asks_for_an_upgrade_for_side_bets(released, casino, desk):
    casino.game = game_with("blackjack-side-bets")
    casino.dealer.offer(casino.game)
    bet = {"seats": [100], "side_bets": {"lucky_ladies": [100]}}
    opened = casino.dealer.ask(replace(casino.open_request(), bet=bet))
    assert set(answers_about(casino.finish(casino.deal(opened)), desk, released).values()) == {
        UPGRADE
    }


def test_it_asks_for_an_upgrade_for_newer_records(released, casino, desk, monkeypatch):
    add_next_version(monkeypatch)
    old, new = play_both_versions(casino)
    assert set(answers_about(new, desk, released).values()) == {UPGRADE}
    assert released("replay", desk.export(old.round_id), "--key", desk.key) == PASS


def test_it_asks_for_an_upgrade_for_version_2_of_blackjack(released, casino, desk):
    changes = {"decks": "infinite", "surrender": "early", "dealer_22_pushes": True}
    casino.game = game_with("blackjack-classic", **changes)
    casino.dealer.offer(casino.game)
    assert set(answers_about(casino.play(), desk, released).values()) == {UPGRADE}


def test_it_asks_for_an_upgrade_for_newer_files(released, casino, desk, monkeypatch):
    reply, key = casino.play(), ("--key", desk.key)
    monkeypatch.setattr(documents, "FIRST_VERSION", 2)
    bundle, update = desk.export(reply.round_id), desk.checkpoint("--since", 0)
    assert json.loads(bundle.read_text())["version"] == 2
    assert released("replay", bundle, *key) == UPGRADE
    assert released("log", "verify", desk.export(), *key) == UPGRADE
    assert released("log", "witness", update, *key, "--state", desk.memory) == UPGRADE


def test_it_passes_over_the_seal_keys_check_value(released, casino):
    assert (casino.home.keys / "seal.check").exists()
    assert released("keys", "root") == PASS


def test_it_asks_for_an_upgrade_only_for_a_file_that_carries_earlier_records(
    released, casino, desk
):
    def next_file(play):
        size = desk.verify_file(desk.export()).json["size"]
        play()
        return released("log", "verify", desk.export("--from-size", size), "--key", desk.key)

    straddling = casino.open()
    assert next_file(casino.play) == PASS
    assert next_file(lambda: casino.finish(casino.deal(straddling))) == UPGRADE


def test_it_asks_for_an_upgrade_for_cosigned_files(
    released, casino, desk, audit, tmp_path, monkeypatch
):
    reply = casino.play()
    with running_witness(casino) as witness:
        assert audit("log", "cosign", *witness.options).code == 0
    assert set(answers_about(reply, desk, released).values()) == {UPGRADE}
    update, backup = desk.checkpoint("--since", 0), desk.output_of("log", "backup")
    assert released("log", "witness", update, "--key", desk.key, "--state", desk.memory) == PASS
    monkeypatch.setenv("CUTCARD_HOME", str(tmp_path / "new"))
    root_key = ("--root-key", casino.home.keys / "root.key")
    assert released("log", "restore", backup, *root_key) == UPGRADE


def test_it_takes_todays_reports_as_genuine(released, tmp_path):
    issued = issue("mega-jack", tmp_path)
    check = ("cert", "verify", issued.folder, "--key", issued.key)
    assert released(*check) == PASS
    assert released(*check, "--rerun-exact") in (PASS, UPGRADE)


def test_it_asks_for_an_upgrade_for_an_assessment(released, audit, tmp_path):
    assert audit("cert", "assess", submit(tmp_path, game=GAME), "-o", tmp_path / "report").code == 0
    assert released("cert", "verify", tmp_path / "report") == UPGRADE


def test_a_new_event_under_the_old_version_is_caught(released, casino, desk, monkeypatch):
    add_next_version(monkeypatch)
    monkeypatch.setattr(records, "lowest_version", lambda _record: 1)
    _, new = play_both_versions(casino)
    assert FAIL in answers_about(new, desk, released).values()
