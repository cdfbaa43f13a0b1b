"""Code that is not ours accepts what a real log gives out."""

import json
import os
import shutil
import subprocess
from base64 import b64encode
from pathlib import Path

import pytest
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import SSlibKey

from engine.ledger.documents import read_receipt, write_receipt
from tests.support.desk import open_desk

pytestmark = pytest.mark.slow

desk = pytest.fixture(open_desk, name="desk")


@pytest.fixture
def go_accepts():
    libraries = Path(os.environ.get("CUTCARD_TEST_GOPATH", "/usr/share/gocode"))
    if not shutil.which("go"):
        pytest.skip("no Go; put go on the PATH")
    if not (libraries / "src/golang.org/x/mod/sumdb").is_dir():
        pytest.skip(f"golang.org/x/mod is not in {libraries}; set CUTCARD_TEST_GOPATH")

    def ask(claims):
        run = subprocess.run(
            ["go", "run", Path(__file__).with_name("check_with_sumdb.go")],
            input=json.dumps(claims),
            env=os.environ | {"GO111MODULE": "off", "GOPATH": str(libraries), "CGO_ENABLED": "0"},
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0, run.stderr
        return [json.loads(line) for line in run.stdout.split()]

    return ask


def test_gos_sumdb_accepts_our_checkpoints_and_proofs(go_accepts, desk, casino, audit):
    earlier, replies = [], []
    for _ in range(8):
        earlier.append(desk.checkpoint().read_text())
        replies.append(casino.play())
    keys = audit("keys", "list", "--json").json["keys"]
    (key,) = (each["verifier_key"] for each in keys if each["purpose"] == "checkpoint")

    def claim(document, proof, **terms):
        hashes = [b64encode(bytes.fromhex(each)).decode() for each in proof]
        return {"Key": key, "Checkpoint": document["checkpoint"], "Proof": hashes, **terms}

    true = []
    for note, reply in zip(earlier, replies, strict=True):
        update = json.loads(desk.checkpoint("--since", note.split("\n")[1]).read_text())
        true.append(claim(update, update["proof"], Earlier=note))
        bundle = json.loads(desk.export(reply.round_id).read_text())
        for leaf in bundle["context"] + bundle["round"]:
            true.append(claim(bundle, leaf["proof"], Record=leaf["record"], Index=leaf["index"]))
    other_hash = b64encode(bytes(32)).decode()
    false = [each | {"Proof": [other_hash, *each["Proof"][1:]]} for each in true]
    # A leading zero leaves the size as it was, so only the signature can object.
    false += [each | {"Checkpoint": each["Checkpoint"].replace("\n", "\n0", 1)} for each in true]
    assert go_accepts(true + false) == [True] * len(true) + [False] * len(false)


def test_securesystemslib_accepts_our_receipts_and_we_read_its_own(casino):
    entry = casino.play(player="Zoë").entries[-1]
    public = {"public": casino.signer("receipt").public_key.hex()}
    key = SSlibKey(entry.key_id, "ed25519", "ed25519", public)
    envelope = Envelope.from_dict(json.loads(write_receipt(entry)))
    assert envelope.verify([key], 1) == {entry.key_id: key}
    assert envelope.payload == entry.body
    assert read_receipt(json.dumps(envelope.to_dict(), indent=2)) == entry
    envelope.payload += b" "
    with pytest.raises(VerificationError):
        envelope.verify([key], 1)
