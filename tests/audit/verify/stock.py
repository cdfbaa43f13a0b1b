"""Honest rounds of each kind, dealt once, from which a test puts together the log it needs."""

from msgspec.structs import replace

from audit.log_io.rounds import bundle_round
from audit.log_io.verifying import VerifyOptions, verify_archive
from audit.verify.bundles import RoundEvidence
from audit.verify.log.tree import claims_in
from audit.verify.replay import replay
from audit.workers import Workers
from engine.dealer.keyring import Keyring
from engine.ledger import records
from engine.ledger.documents import FIRST_VERSION, ArchiveHeading, Gap, leaf_of
from engine.ledger.merkle import Frontier, leaf_hash
from engine.ledger.notes import Checkpoint, sign_checkpoint
from engine.ledger.records import Frozen, Genesis, KeyStatement
from engine.ledger.signing import Entry, Signer, sign_key
from tests.support.dealing import Casino
from tests.support.forgery import chained, logged_entries


class Stock:
    """Each round is a list of its records, and all were opened at the same moment."""

    def __init__(self, casino):
        self.root, self.origin = Keyring(casino.home).root(), casino.dealer.register.origin
        self._signers = {purpose: casino.signer(purpose) for purpose in ("receipt", "checkpoint")}
        self.context = logged_entries(casino)
        doubled = casino.act(casino.awaiting("double"), "double")
        while (lost := casino.play()).paid:
            pass
        abandoned, undealt = casino.awaiting("stand", hands=3), casino.open()
        self.doubled, self.lost = casino.records(doubled), casino.records(lost)
        casino.now = casino.records(abandoned)[1].deadline
        casino.dealer.expire_overdue()
        self.timed_out, self.voided = casino.records(abandoned), casino.records(undealt)
        casino.dealer.checkpoint()
        with casino.dealer.database.reading() as log:
            self.bundle = bundle_round(log, doubled.round_id)

    def signed(self, *rounds):
        signer = self._signers["receipt"]
        return [entry for steps in rounds for _record, entry in chained(steps, signer)]

    def key(self, origin):
        public_key = Signer(bytes(32)).public_key.hex()
        statement = KeyStatement(origin, "receipt", "ed25519", public_key, None)
        return Entry(records.encode(sign_key(self.root, statement, 0)))

    def restore(self):
        cited = {"previous": None, "newest_known": None}
        genesis = Genesis(time=0, origin="restored", root_key=self.root.public_key.hex(), **cited)
        return [Entry(records.encode(genesis)), self.key(genesis.origin)]

    def note(self, entries):
        """A checkpoint of the context and these records."""
        tree = Frontier()
        for entry in (*self.context, *entries):
            tree.append(leaf_hash(entry.body))
        checkpoint = Checkpoint(self.origin, tree.size, tree.root())
        return sign_checkpoint(self._signers["checkpoint"], checkpoint)

    def verify(self, entries, left_out=0, note=None, outside=(), **terms):
        """An archive of the context and these records, of which the first few may be gaps."""
        first = len(self.context) + left_out
        items = [
            Gap(index, 0, leaf_hash(entry.body).hex())
            if len(self.context) <= index < first
            else leaf_of(replace(entry, index=index))
            for index, entry in enumerate([*self.context, *entries])
        ]
        note = note or self.note(entries)
        heading = ArchiveHeading("cutcard-archive", FIRST_VERSION, note, first, len(items))
        claims = list(claims_in(outside, "a witness's file", is_outside=True))
        terms = VerifyOptions(self.root.public_key, claims, **terms)
        return verify_archive(heading, items, terms, Workers(None, 1))

    def replay(self, entries, receipts=()):
        """These records as a copy of one round, which may have gone on since."""
        *keys, rules = self.context
        opened = records.decode(entries[0].body)
        evidence = RoundEvidence(
            opened.round, entries, keys, {opened.rules_digest: rules}, None, True
        )
        return replay(evidence, self.root.public_key, receipts)


def deal_stock(tmp_path_factory):
    """For `pytest.fixture`."""
    casino = Casino(tmp_path_factory.mktemp("stock") / "home")
    try:
        return Stock(casino)
    finally:
        casino.dealer.database.close()


def frozen(steps):
    last = steps[-1]
    return [*steps, Frozen(round=last.round, seq=len(steps), prev=None, time=last.time)]


def found(result):
    return [(finding.verdict, finding.check) for finding in result.findings]


def problems(result):
    return {check.name: check.verdict for check in result.problems()}
