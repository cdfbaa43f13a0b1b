"""`audit log export ID`, then `audit replay FILE` on a machine with no log."""

import json

import pytest
from msgspec.structs import replace

from engine.ledger.notes import ROOT_KEY_NAME, verifier_key
from engine.ledger.signing import Signer
from tests.support.desk import (
    HARMLESS_REWRITES,
    MALFORMED_FILES,
    changed_values,
    open_desk,
    refusal,
)
from tests.support.forgery import cover_up, forge, forge_step

desk = pytest.fixture(open_desk, name="desk")


@pytest.fixture
def doubled(casino):
    return casino.act(casino.awaiting("double"), "double")


@pytest.fixture
def bundle(desk, doubled):
    return desk.export(doubled.round_id)


def test_a_bundle_tells_what_the_database_does(desk, audit, doubled, bundle):
    offline, stored = desk.replay(bundle), audit("replay", doubled.round_id, "--json")
    assert (offline.code, offline.json["paid"]) == (0, doubled.paid)
    for fact in ("verdict", "status", "round_id", "server_seed", "client_seed", "cards", "staked"):
        assert offline.json[fact] == stored.json[fact]
    assert "also holds a second ending" in desk.elsewhere("replay", bundle, "--key", desk.key).text
    assert not desk.empty_home.exists()


@pytest.mark.slow
def test_no_value_can_be_changed_and_no_record_left_out(desk, bundle):
    document = json.loads(bundle.read_text())
    changed = list(changed_values(document))
    for part in ("context", "round"):
        for at, leaf in enumerate(leaves := document[part]):
            bodies = (
                json.dumps(each, separators=(",", ":"))
                for each in changed_values(json.loads(leaf["record"]))
            )
            edits = [[leaf | {"record": body}] for body in bodies]
            edits += [[], [leaf, leaf], [leaf | {"note": 1}], [leaf | {"proof": []}]]
            if leaf["signature"]:
                edits += [[leaf | {"key_id": None, "signature": None}]]
            changed += [document | {part: [*leaves[:at], *new, *leaves[at + 1 :]]} for new in edits]
        changed.append(document | {part: leaves[::-1]})
    signature_line = document["checkpoint"].splitlines(keepends=True)[-1]
    changed.append(document | {"checkpoint": document["checkpoint"] + signature_line})
    assert len(changed) > 200
    for each in changed:
        assert desk.replay(desk.file(json.dumps(each))).code in (1, 2, 3), each


def test_the_root_key_comes_from_outside(desk, bundle):
    assert "--key" in refusal(desk.elsewhere("replay", bundle))
    desk.key.write_text(verifier_key(ROOT_KEY_NAME, Signer(bytes(32)).public_key))
    run = desk.replay(bundle)
    assert run.code == 1
    assert run.json["conclusion"].startswith("The round does not come from the log whose root key")
    desk.key.write_text(verifier_key("another", Signer(bytes(32)).public_key))
    assert "not a root key" in refusal(desk.replay(bundle))


def test_open_void_and_frozen_rounds(desk, casino, audit):
    def judged(reply):
        run = desk.replay(desk.export(reply.round_id))
        return run.code, run.json["status"], run.json["server_seed"] is not None

    undealt, dealt = casino.open(), casino.awaiting("stand")
    assert judged(undealt) == judged(dealt) == (3, "open", False)
    casino.now += 300_000
    assert audit("log", "expire", "--json").json == {"expired": 1}
    assert judged(undealt) == (0, "void", True)
    assert audit("log", "restore", "--in-place").code == 0
    assert judged(dealt) == (3, "frozen", False)
    assert judged(undealt) == (0, "void", True)


def test_a_round_may_outlive_the_keys_that_opened_it(desk, casino, audit, bundle):
    dealt = casino.awaiting("stand")
    for purpose in ("receipt", "checkpoint"):
        assert audit("keys", "rotate", purpose).code == 0
    ended = casino.finish(dealt)
    assert ended.entries[-1].key_id != dealt.entries[-1].key_id
    receipts = desk.receipts(dealt, ended)
    assert desk.replay(desk.export(dealt.round_id), "--receipt", receipts).code == 0
    assert desk.replay(bundle).code == 0


def test_a_bundle_shows_a_retired_key_in_use(desk, casino, audit, doubled):
    retired = casino.signer("receipt")
    audit("keys", "rotate", "receipt")
    forge(casino, doubled, casino.records(doubled), retired)
    cover_up(casino)
    run = desk.replay(desk.export(doubled.round_id))
    assert run.code == 1
    assert "had been retired" in run.json["conclusion"]


def test_a_players_receipt_shows_a_rewrite_that_is_otherwise_sound(desk, casino, doubled, bundle):
    receipts = desk.receipts(casino.play(), doubled)
    assert desk.replay(bundle, "--receipt", receipts).code == 0
    forge_step(casino, doubled, 0, player="someone else")
    cover_up(casino)
    forged = desk.export(doubled.round_id)
    assert desk.replay(forged).code == 0
    run = desk.replay(forged, "--receipt", receipts)
    assert run.code == 1
    assert "deleted or rewritten" in run.json["conclusion"]
    others = desk.receipts(casino.play())
    assert "None of the receipts" in refusal(desk.replay(bundle, "--receipt", others))


def test_a_receipt_newer_than_the_bundle_accuses_no_one(desk, casino):
    dealt = casino.awaiting("stand")
    early = desk.export(dealt.round_id)
    run = desk.replay(early, "--receipt", desk.receipts(casino.finish(dealt)))
    assert run.code == 3
    assert "get a newer bundle" in run.out


def test_files_survive_shells_and_editors(desk, doubled, bundle):
    texts = [path.read_text() for path in (bundle, desk.key, desk.receipts(doubled, doubled))]
    for name, rewrite in HARMLESS_REWRITES.items():
        copy, key, receipts = (desk.file(rewrite(text)) for text in texts)
        assert desk.elsewhere("replay", copy, "--key", key, "--receipt", receipts).code == 0, name
    for indent in (None, 8):
        reformatted = json.dumps(json.loads(texts[0]), indent=indent, sort_keys=True)
        assert desk.replay(desk.file(reformatted)).code == 0


def test_malformed_files_get_one_sentence(desk, bundle):
    twice = bundle.read_bytes().replace(b'"version"', b'"version": 1, "version"')
    for name, content in {**MALFORMED_FILES, "a key twice": twice}.items():
        path = desk.file(content)
        for run in (
            desk.replay(path),
            desk.replay(bundle, "--receipt", path),
            desk.elsewhere("replay", bundle, "--key", path),
            desk.witness(path),
            desk.verify("--checkpoint", path),
        ):
            assert str(path) in refusal(run), name
    assert "Cannot read" in refusal(desk.replay(desk.path()))


@pytest.mark.parametrize("maker", ["player", "operator"])
def test_a_pass_says_so_if_the_operator_made_both_seeds(desk, casino, maker):
    opened = casino.dealer.ask(replace(casino.open_request(), client_seed_by=maker))
    run = desk.replay(desk.export(casino.finish(casino.deal(opened)).round_id))
    assert (run.code, "made both seeds" in run.json["conclusion"]) == (0, maker == "operator")
