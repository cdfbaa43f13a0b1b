"""Files of the home that are damaged. Each test follows the advice that it is given."""

import shutil

import pytest

from engine.dealer.dealer import Dealer
from engine.errors import UnavailableError
from engine.home import Home
from tests.support.crowd import verified
from tests.support.postgres import on_both_databases


def one_digit_changed(content):
    return (b"1" if content.startswith(b"0") else b"0") + content[1:]


def assert_nothing_was_lost(casino, dealt):
    casino.restart()
    assert casino.act(dealt, "stand").status == "closed"
    casino.dealer.checkpoint()
    assert len(casino.dealer.register.origins) == 1
    assert verified(casino).verdict == "pass"


@on_both_databases
@pytest.mark.parametrize("damage", [one_digit_changed, lambda _content: b""])
@pytest.mark.parametrize("has_check_value", [True, False])
def test_a_wrong_seal_key_is_refused_until_it_is_put_back(casino, damage, has_check_value):
    dealt, key = casino.awaiting("stand"), casino.home.keys / "seal.key"
    if not has_check_value:  # as the first release left its homes
        (casino.home.keys / "seal.check").unlink()
    key.write_bytes(damage(backup := key.read_bytes()))
    for _ in range(2):
        with pytest.raises(UnavailableError, match=r"seal\.key.*copy that file from a backup"):
            casino.restart()
    key.write_bytes(backup)
    assert_nothing_was_lost(casino, dealt)


def test_a_wrong_seal_key_is_refused_with_no_round_open(casino):
    key = casino.home.keys / "seal.key"
    key.write_bytes(one_digit_changed(key.read_bytes()))
    with pytest.raises(UnavailableError, match="not the key"):
        casino.restart()


def test_an_open_round_vouches_for_the_key_if_the_check_value_is_damaged(casino):
    dealt, check = casino.awaiting("stand"), casino.home.keys / "seal.check"
    check.write_bytes(one_digit_changed(sound := check.read_bytes()))
    assert_nothing_was_lost(casino, dealt)
    assert check.read_bytes() == sound


@on_both_databases
def test_a_restore_freezes_nothing_while_the_seal_key_is_damaged(casino, audit):
    dealt, key = casino.awaiting("stand"), casino.home.keys / "seal.key"
    backup = key.read_bytes()
    key.write_bytes(b"")
    refused = audit("log", "restore", "--in-place")
    assert (refused.code, "copy that file from a backup" in refused.err) == (4, True)
    key.write_bytes(backup)
    assert_nothing_was_lost(casino, dealt)


def test_with_no_copy_of_the_seal_key_a_restore_lets_dealing_go_on(casino, audit):
    dealt, key = casino.awaiting("stand"), casino.home.keys / "seal.key"
    key.write_bytes(b"")
    assert "delete it and run `audit log restore --in-place`" in audit("log", "expire").err
    key.unlink()
    assert audit("log", "restore", "--in-place", "--json").json["frozen"] == [dealt.round_id]
    casino.restart()
    assert casino.replay(casino.play()).verdict == "pass"


@on_both_databases
@pytest.mark.parametrize("name", ["checkpoint", "witnessed"])
def test_an_empty_checkpoint_file_is_deleted(casino, audit, name):
    dealt, file = casino.awaiting("stand"), casino.home.folder / name
    file.write_bytes(b"")
    for command in (("log", "expire"), ("log", "verify"), ("log", "restore", "--in-place")):
        assert "delete that file and try again" in audit(*command).err
    file.unlink()
    assert_nothing_was_lost(casino, dealt)


@pytest.mark.parametrize("purpose", ["receipt", "checkpoint"])
def test_a_signing_key_with_no_copy_is_rotated(casino, audit, purpose):
    dealt = casino.awaiting("stand")
    casino.dealer.checkpoint()
    (key,) = casino.home.keys.glob(f"{purpose}-*.key")
    key.write_bytes(b"")
    assert f"with `audit keys rotate {purpose}`" in audit("log", "expire").err
    assert audit("keys", "rotate", purpose).code == 0
    assert_nothing_was_lost(casino, dealt)


@pytest.mark.parametrize("purpose", ["receipt", "checkpoint"])
def test_a_home_that_missed_a_rotation_does_not_start(casino, audit, tmp_path, purpose):
    other = Home(tmp_path / "other", casino.url)
    shutil.copytree(casino.home.keys, other.keys)
    name = audit("keys", "rotate", purpose, "--json").json["id"]
    with pytest.raises(
        UnavailableError, match=f"{purpose}-{name}.*from the home folder in which it was made"
    ):
        Dealer(other)
    shutil.copy(casino.home.keys / f"{purpose}-{name}.key", other.keys)
    with Dealer(other) as dealer:
        assert dealer.ask(casino.open_request()).status == "open"
