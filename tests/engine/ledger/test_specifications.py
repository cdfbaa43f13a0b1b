"""What C2SP's signed notes and DSSE ask of a verifier."""

import json
from base64 import b64decode, b64encode, urlsafe_b64encode

import pytest

from engine.ledger.documents import read_receipt, write_receipt
from engine.ledger.notes import Checkpoint, read_note, sign_checkpoint
from engine.ledger.records import MalformedError
from engine.ledger.signing import Signer, sign_receipt

SIGNER = Signer(bytes(32))
ORIGIN = "example.com/log"
NOTE = sign_checkpoint(SIGNER, Checkpoint(ORIGIN, 5, bytes(32)))
SIGNATURE = b64decode(NOTE.split()[-1])
RECEIPT = sign_receipt(SIGNER, b"???>>>~")


def line(name, signature):
    return f"\N{EM DASH} {name} {b64encode(signature).decode()}\n"


def is_signed(note):
    return read_note(note).is_signed_by(SIGNER.public_key)


def test_sixteen_signatures_are_taken_even_if_they_are_post_quantum():
    assert is_signed(NOTE + "".join(line(f"witness{n}", bytes(5000)) for n in range(15)))


def test_a_key_that_shares_only_a_name_or_an_id_is_passed_over():
    assert is_signed(NOTE + line(ORIGIN, bytes(68)) + line("other", SIGNATURE[:4] + bytes(64)))


def test_any_bad_signature_of_a_known_key_spoils_the_note():
    bad = line(ORIGIN, SIGNATURE[:4] + bytes(64))
    assert not is_signed(NOTE + bad)
    assert not is_signed(NOTE.replace("\n\n", "\n\n" + bad))


def with_payload(payload):
    return json.dumps(json.loads(write_receipt(RECEIPT)) | {"payload": payload})


@pytest.mark.parametrize("encode", [b64encode, urlsafe_b64encode])
@pytest.mark.parametrize("padding", ["", "=="])
def test_an_envelope_may_use_either_alphabet(encode, padding):
    payload = encode(RECEIPT.body).decode().rstrip("=") + padding
    assert read_receipt(with_payload(payload)) == RECEIPT


@pytest.mark.parametrize("stray", ["!!!!", "    ", "é"])
def test_an_envelope_that_does_not_decode_is_refused(stray):
    with pytest.raises(MalformedError, match="base64"):
        read_receipt(with_payload(stray + b64encode(RECEIPT.body).decode()))
