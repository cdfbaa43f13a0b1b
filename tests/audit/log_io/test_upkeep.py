"""The witness, key rotation, backup and restore, and the refusal to deal after a rollback."""

import json
import shutil

import pytest

from engine.ledger import records
from engine.ledger.notes import Checkpoint, sign_checkpoint
from engine.ledger.records import KeyStatement
from engine.ledger.signing import Entry, Signer, sign_key
from tests.support.dealing import Casino
from tests.support.desk import changed_values, faults, open_desk, refusal
from tests.support.forgery import logged_entries, signed_archive

pytestmark = pytest.mark.slow

desk = pytest.fixture(open_desk, name="desk")

PLAY = ("play", "blackjack-classic", "--auto", 1, "--json")


@pytest.fixture
def offline_root(casino, tmp_path):
    return (casino.home.keys / "root.key").rename(tmp_path / "root.key")


def snapshot(casino, copy):
    casino.dealer.database.close()
    return shutil.copytree(casino.home.folder, copy)


def put_back(casino, copy, pattern):
    casino.dealer.database.close()
    for path in casino.home.folder.glob("log.sqlite3*"):
        path.unlink()
    for path in copy.glob(pattern):
        shutil.copy(path, casino.home.folder)


def test_a_witness_follows_a_growing_log(desk, casino, audit):
    first = desk.witness(desk.checkpoint("--since", 0))
    assert (first.code, first.json["conclusion"][:22]) == (
        0,
        "This is the first time",
    )
    size = first.json["size"]
    for purpose in ("checkpoint", "receipt"):
        casino.play()
        audit("keys", "rotate", purpose)
        run = desk.witness(desk.checkpoint("--since", size))
        assert run.code == 0
        assert run.json["size"] > size
        size = run.json["size"]
        assert desk.witness().json["size"] == size
    assert desk.memory.read_bytes() == desk.checkpoint().read_bytes()
    assert f"--since {size}" in refusal(desk.witness(desk.checkpoint("--since", 2)))
    assert not desk.empty_home.exists()


def test_a_witness_takes_no_changed_update(desk, casino):
    size, remembered = desk.witness().json["size"], desk.memory.read_bytes()
    casino.play()
    update = json.loads(desk.checkpoint("--since", size).read_text())
    # The context only leads to the checkpoint's key, and nothing of it is remembered.
    for changed in changed_values({key: update[key] for key in update if key != "context"}):
        assert desk.witness(desk.file(json.dumps(update | changed))).code in (1, 2, 3)
    assert (
        desk.witness(desk.file(json.dumps(update | {"context": update["context"][:1]}))).code == 1
    )
    assert desk.memory.read_bytes() == remembered


def test_a_witness_refuses_another_log_and_a_damaged_memory(desk, tmp_path, audit, monkeypatch):
    size = desk.witness().json["size"]
    other = Casino(tmp_path / "other")
    other.dealer.database.close()
    monkeypatch.setenv("CUTCARD_HOME", str(other.home.folder))
    update = desk.checkpoint("--since", size)
    assert "the trusted one is" in desk.witness(update).json["conclusion"]
    desk.key.write_text(audit("keys", "root").out)
    assert "has been following another" in desk.witness(update).json["conclusion"]
    desk.memory.write_text("")
    assert "not a checkpoint" in refusal(desk.witness(update))


def test_keys_rotate_only_with_the_offline_root_key(desk, casino, audit, offline_root):
    assert audit(*PLAY).code == 0
    assert "--root-key" in refusal(audit("keys", "rotate", "receipt"))
    wrong = desk.file("ab" * 32)
    wrong.chmod(0o600)
    assert "not the log's root key" in refusal(
        audit("keys", "rotate", "receipt", "--root-key", wrong)
    )
    for purpose in ("receipt", "checkpoint", "report"):
        assert audit("keys", "rotate", purpose, "--root-key", offline_root).code == 0
        casino.play()
    keys = audit("keys", "list", "--json").json["keys"]
    assert [key["retired_from"] is None for key in keys] == [False] * 3 + [True] * 3
    assert audit("keys", "root").out == desk.key.read_text()
    for run in (desk.verify(), desk.verify_file(desk.export())):
        assert (run.code, run.json["rounds"]) == (0, 4)


def test_a_backup_and_the_root_key_are_enough_to_go_on(desk, casino, audit, offline_root):
    closed, dealt = casino.play(), casino.awaiting("stand")
    backup, before = desk.output_of("log", "backup", suffix=".gz"), desk.verify().json
    assert desk.witness().code == 0
    assert "--root-key" in refusal(desk.elsewhere("log", "restore", backup))
    restore = ("log", "restore", backup, "--root-key", offline_root, "--json")
    restored = desk.elsewhere(*restore).json
    assert (restored["records"], restored["frozen"]) == (before["records"], [dealt.round_id])
    assert restored["origin"] != before["origin"]
    assert desk.elsewhere(*PLAY).code == 0
    assert desk.replay(closed.round_id).code == 0
    assert desk.replay(dealt.round_id).json["status"] == "frozen"
    trusted = ("--key", desk.key, "--json")
    after = desk.elsewhere("log", "verify", "--checkpoint", desk.memory, *trusted)
    assert (after.code, after.json["rounds"]) == (0, before["rounds"] + 1)
    sighting = desk.elsewhere("log", "witness", "--state", desk.memory, *trusted)
    assert sighting.code == 0
    assert "has been restored" in sighting.json["conclusion"]
    assert "already holds a log" in refusal(audit(*restore))
    assert desk.verify().json["records"] == before["records"]


def test_a_damaged_or_forged_backup_restores_nothing(desk, casino, offline_root):
    signature = casino.play().entries[-1].signature.hex().encode()
    whole = desk.output_of("log", "backup").read_bytes()
    lines = whole.splitlines(keepends=True)
    stranger = Signer(bytes(32))
    origin, public_key = casino.dealer.register.origin, stranger.public_key.hex()
    key = sign_key(stranger, KeyStatement(origin, "checkpoint", "ed25519", public_key, None), 0)
    damaged = [
        whole[:-30],
        b"".join(lines[:-1]),
        b"".join([*lines, lines[-1]]),
        whole.replace(b"p1", b"p2"),
        whole.replace(b"3:2", b"6:5"),
        whole.replace(b"client_seed_by", b"client_seed_of"),
        whole.replace(signature, b"0" * 128),
        desk.export("--since", "2000-01-01").read_bytes().replace(lines[1], b""),
        signed_archive(casino, [*logged_entries(casino), Entry(records.encode(key))], stranger),
    ]
    options = ("--root-key", offline_root)
    for content in damaged:
        assert refusal(desk.elsewhere("log", "restore", desk.file(content), *options))
    assert "holds no log" in refusal(desk.elsewhere("log", "restore", "--in-place", *options))
    assert "either" in refusal(desk.elsewhere("log", "restore", *options))
    assert desk.elsewhere("log", "restore", desk.file(whole), *options).code == 0


def test_a_rolled_back_database_deals_nothing_until_it_is_restored(desk, casino, audit, tmp_path):
    dealt = casino.awaiting("stand")
    old = snapshot(casino, tmp_path / "old")
    ended = casino.finish(dealt)
    casino.dealer.checkpoint()
    size = desk.witness().json["size"]
    put_back(casino, old, "log.sqlite3*")
    for command in (PLAY, ("log", "expire"), ("log", "checkpoint"), ("keys", "rotate", "receipt")):
        run = audit(*command)
        assert (run.code, run.out) == (4, "")
        assert "audit log restore" in run.err
    assert "truncated" in faults(desk.verify())

    restored = audit("log", "restore", "--in-place", "--json").json
    assert (restored["frozen"], restored["newest_known_size"]) == ([dealt.round_id], size)
    assert audit(*PLAY).code == 0
    run = desk.verify()
    assert run.code == 0
    assert "Records were lost" in " ".join(run.json["notes"])
    # A restore does not wipe out the loss for those who can show it.
    assert "deleted or rewritten" in faults(
        desk.verify("--receipt", desk.receipts(ended)), dealt.round_id
    )
    assert "has been restored" in faults(desk.verify("--checkpoint", desk.memory))
    sighting = desk.witness()
    assert sighting.code == 1
    assert "restored from an older copy" in sighting.json["conclusion"]


def test_a_witness_stops_a_home_that_went_back_whole(desk, casino, audit, tmp_path):
    old = snapshot(casino, tmp_path / "old")
    casino.play()
    witnessed = desk.checkpoint()
    put_back(casino, old, "[lc]*")
    assert desk.verify().code == 0
    claim = Checkpoint(casino.dealer.register.origin, 99, bytes(32))
    sham = desk.file(sign_checkpoint(Signer(bytes(32)), claim))
    assert "not signed by any checkpoint key" in refusal(
        audit("log", "checkpoint", "--witnessed", sham)
    )
    assert audit("log", "checkpoint", "--witnessed", witnessed).code == 4
    run = audit(*PLAY)
    assert run.code == 4
    assert str(casino.home.witnessed) in run.err
    assert audit("log", "restore", "--in-place").code == 0
    assert audit(*PLAY).code == 0
