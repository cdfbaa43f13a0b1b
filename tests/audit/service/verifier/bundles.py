"""Bundles for the verifier page, honest and forged."""

import json
from hashlib import sha256

from msgspec.structs import replace

from audit.log_io.rounds import bundle_round
from engine.dealer.keyring import Keyring
from engine.ledger import records
from engine.ledger.documents import write_document
from engine.ledger.merkle import leaf_hash
from engine.ledger.notes import Checkpoint, sign_checkpoint
from engine.ledger.signing import Entry, sign_key
from tests.support.dealing import START
from tests.support.forgery import chained, logged_entries

HOSTILE = "</script><img src=x onerror=alert(1)>\N{RIGHT-TO-LEFT OVERRIDE}\N{SLOT MACHINE}"


def key_of(casino):
    return casino.home.root_key.read_text()


def bundle_of(casino, reply):
    casino.dealer.checkpoint()
    with casino.dealer.database.reading() as log:
        return write_document(bundle_round(log, reply.round_id)).decode()


class Forger:
    """Makes bundles of any records at all, with the real keys and a sound tree."""

    def __init__(self, casino):
        self.casino = casino
        self.receipt_key, self.checkpoint_key = map(casino.signer, ("receipt", "checkpoint"))
        self.context = [each for each in logged_entries(casino) if b'"seq"' not in each.body]

    def of_steps(self, steps, signer=None, **options):
        signed = chained(steps, signer or self.receipt_key)
        return self.of_entries([entry for _record, entry in signed], **options)

    def of_change(self, steps, at, **changes):
        steps = list(steps)
        steps[at] = replace(steps[at], **changes)
        return self.of_steps(steps)

    def of_entries(self, entries, context=None, tree_signer=None):
        context = context or self.context
        everything = [*context, *entries]
        root, proofs = tree_of([leaf_hash(entry.body) for entry in everything])
        leaves = [
            {
                "index": index,
                "record": entry.body.decode(),
                "key_id": entry.key_id,
                "signature": entry.signature and entry.signature.hex(),
                "proof": [each.hex() for each in proofs[index]],
            }
            for index, entry in enumerate(everything)
        ]
        checkpoint = Checkpoint(self.casino.dealer.register.origin, len(leaves), root)
        note = sign_checkpoint(tree_signer or self.checkpoint_key, checkpoint)
        heading = {"format": "cutcard-bundle", "version": 1, "checkpoint": note}
        split = len(context)
        return json.dumps({**heading, "context": leaves[:split], "round": leaves[split:]})

    def key_record(self, signer, purpose, retired_from=None, algorithm="ed25519", root=None):
        origin, public_key = self.casino.dealer.register.origin, signer.public_key.hex()
        statement = records.KeyStatement(origin, purpose, algorithm, public_key, retired_from)
        root = root or Keyring(self.casino.home).root()
        return Entry(records.encode(sign_key(root, statement, START)))


def tree_of(hashes):
    """The root, and each leaf's inclusion proof."""
    if len(hashes) == 1:
        return hashes[0], [[]]
    split = 1 << (len(hashes) - 1).bit_length() - 1
    (left, lefts), (right, rights) = tree_of(hashes[:split]), tree_of(hashes[split:])
    proofs = [[*proof, right] for proof in lefts] + [[*proof, left] for proof in rights]
    return sha256(b"\x01" + left + right).digest(), proofs
