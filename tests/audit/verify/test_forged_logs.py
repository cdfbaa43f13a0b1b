"""Logs with one fault each, under a sound checkpoint, so that no other check covers for it."""

import pytest
from msgspec.structs import replace
from scipy.stats import binom

from audit.log_io.verifying import VerifyOptions, verify_archive
from audit.verify.log.result import LogResult, Repeats, RoundGroup, Totals
from audit.verify.log.tree import claims_in
from audit.workers import Workers
from engine.dealer.keyring import Keyring
from engine.ledger import records
from engine.ledger.documents import FIRST_VERSION, ArchiveHeading, Gap, leaf_of
from engine.ledger.merkle import Frontier, leaf_hash, node_hash
from engine.ledger.notes import Checkpoint, sign_checkpoint
from engine.ledger.records import Genesis, KeyStatement
from engine.ledger.signing import Entry, Signer, sign_key, sign_receipt
from tests.support.forgery import chained, logged_entries

STRANGER = Signer(bytes(32))


class Log:
    """A genesis, three keys, the rules and two rounds, to be rearranged and signed again."""

    def __init__(self, casino):
        self.casino, self.root = casino, Keyring(casino.home).root()
        self.origin = casino.dealer.register.origin
        self.replies = [casino.finish(casino.awaiting("stand")), casino.play()]
        entries = logged_entries(casino)
        self.context = entries[:5]
        self.first, self.second = (
            [entry for entry in entries if reply.round_id.encode() in entry.body]
            for reply in self.replies
        )
        self.entries = [*self.context, *self.first, *self.second]

    def note(self, entries, **changes):
        tree = Frontier()
        for entry in entries:
            tree.append(leaf_hash(entry.body))
        checkpoint = replace(Checkpoint(self.origin, tree.size, tree.root()), **changes)
        return sign_checkpoint(self.casino.signer("checkpoint"), checkpoint)

    def key(self, signer, purpose="receipt", retired_from=None, origin=None):
        public_key = signer.public_key.hex()
        statement = KeyStatement(
            origin or self.origin, purpose, "ed25519", public_key, retired_from
        )
        return Entry(records.encode(sign_key(self.root, statement, 0)))

    def restore(self, previous=None, newest_known=None, **changes):
        fields = {"origin": "restored", "root_key": self.root.public_key.hex(), **changes}
        genesis = Genesis(time=0, previous=previous, newest_known=newest_known, **fields)
        return [Entry(records.encode(genesis)), self.key(STRANGER, origin=genesis.origin)]

    def verify(self, entries, gap=range(0), outside=(), note=None, **terms):
        """`gap` is an even index and the next, which give way to their hash."""
        items = [leaf_of(replace(entry, index=index)) for index, entry in enumerate(entries)]
        if gap:
            joined = node_hash(*(leaf_hash(entries[index].body) for index in gap))
            items[gap.start : gap.stop] = [Gap(gap.start, 1, joined.hex())]
        note = note or self.note(entries)
        heading = ArchiveHeading("cutcard-archive", FIRST_VERSION, note, gap.stop, len(entries))
        claims = list(claims_in(outside, "a witness's file", is_outside=True))
        terms = VerifyOptions(**{"root_key": self.root.public_key, "checkpoints": claims, **terms})
        return verify_archive(heading, items, terms, Workers(None, 1))

    def found(self, entries, **options):
        findings = self.verify(entries, **options).findings
        return "\n".join(f"{each.verdict}, {each.check}: {each.detail}" for each in findings)


@pytest.fixture
def log(casino):
    return Log(casino)


def test_an_honest_log_passes_with_its_money_added_up(log):
    result = log.verify(log.entries)
    assert (result.verdict, result.rounds, result.records) == ("pass", 2, len(log.entries))
    (totals,) = result.totals.values()
    assert totals.staked == sum(reply.staked for reply in log.replies)
    assert totals.paid == sum(reply.paid for reply in log.replies)


def test_a_log_needs_a_genesis_and_a_root_key_from_outside(log):
    assert "fail, keys: The log's first (genesis) record" in log.found(log.entries[1:])
    assert log.found(log.entries, root_key=None).startswith("insufficient, root key")
    assert log.found(log.entries, root_key=STRANGER.public_key).startswith("fail, root key")


def test_rules_must_be_logged_before_their_rounds(log):
    *keys, rules = log.context
    found = log.found([*keys, *log.first, rules])
    assert found.startswith("fail, rules: The round's rules were not logged before it was opened.")


def test_no_round_is_opened_under_an_origin_that_was_left_behind(log):
    assert log.found([*log.context, *log.first, *log.restore()]) == ""
    found = log.found([*log.context, *log.restore(), *log.first])
    assert found == (
        "fail, round ID: The round does not have the log's current origin (its name), so it "
        "belongs to another log or to the time before a restore."
    )


def test_a_restore_keeps_the_root_key_and_takes_a_new_origin(log):
    other_root = log.restore(root_key=STRANGER.public_key.hex())
    assert "fail, keys: The root key in a later genesis record" in log.found(
        log.context + other_root
    )
    assert "has two genesis records" in log.found(log.context + log.restore(origin=log.origin))


def test_a_key_for_another_log_is_refused_though_the_root_key_signed_it(log):
    foreign = log.key(STRANGER, origin="elsewhere")
    assert "fail, keys: A key in the log is for the origin elsewhere" in log.found(
        [*log.context, foreign]
    )


def test_a_restore_cites_the_records_before_it(log):
    def found(**cited):
        return log.found(log.context + log.restore(**cited))

    assert found(previous=log.note(log.context)) == ""
    assert found(previous=log.note(log.context[:-1])) == ""
    for changes in ({"root": bytes(32)}, {"size": len(log.context) + 1}):
        assert "does not match the records before it" in found(
            previous=log.note(log.context, **changes)
        )
    for field in ("previous", "newest_known"):
        assert (
            "fail, keys: The genesis record of a restore refers to a malformed checkpoint"
            in found(**{field: "torn"})
        )


def test_a_retirement_reaches_back_to_rounds_that_were_already_replayed(log, monkeypatch):
    monkeypatch.setattr("audit.log_io.verifying._ROUNDS_A_BATCH", 1)
    signer, size = log.casino.signer("receipt"), len(log.entries)
    assert log.found([*log.entries, log.key(signer, retired_from=size)]) == ""
    found = log.found([*log.entries, log.key(signer, retired_from=size - 1)])
    assert found == f"fail, keys: The key {signer.key_id} signed records after its retirement."


def test_a_retirement_reaches_back_to_the_logs_newest_checkpoint(log):
    signer = log.casino.signer("checkpoint")
    retirement = log.key(signer, "checkpoint", retired_from=1)
    found = log.found([*log.context, retirement], note=log.note(log.context))
    assert "key that had been retired" in found


def test_a_files_own_checkpoint_must_have_its_root_and_its_size(log):
    other_root = log.found(log.entries, note=log.note(log.entries, root=bytes(32)))
    assert other_root.startswith("fail, checkpoint")
    cut_short = log.found(log.context + log.first, note=log.note(log.entries))
    assert cut_short.startswith("fail, checkpoint: The log has been truncated")


def test_a_round_with_no_open_fails_in_a_log_with_no_gap(log):
    assert "fail, records" in log.found([*log.context, *log.first[1:], *log.second])


def test_a_key_record_carries_no_receipt(log):
    key = replace(log.key(STRANGER), signature=bytes(64))
    assert "only a round's records may have" in log.found([*log.context, key])


def test_the_seed_of_a_void_round_is_not_used_again(log):
    casino = log.casino
    casino.entropy = lambda size: bytes(range(size))
    voided = casino.open()
    casino.now += 300_000
    casino.dealer.expire_overdue()
    casino.sql("UPDATE rounds SET seed_fingerprint = NULL")
    casino.play()
    assert f"{voided.round_id} had the same seed" in log.found(logged_entries(casino))


def test_an_outside_checkpoint_inside_a_gap_cannot_be_judged(log):
    entries = [*log.context, log.key(STRANGER), *log.first, *log.second]
    found = log.found(entries, gap=range(6, 8), outside=[log.note(entries[:7], root=bytes(32))])
    assert found.startswith("insufficient, checkpoint")
    assert "ends among records that this file leaves out" in found


def test_an_outside_checkpoint_must_be_signed_and_have_the_logs_root(log):
    assert log.found(log.entries, outside=[log.note(log.context)]) == ""
    forked = log.found(log.entries, outside=[log.note(log.context, root=bytes(32))])
    assert forked.startswith("fail, checkpoint")
    assert forked.endswith("the log has been forked into two versions.")
    sham = sign_checkpoint(STRANGER, Checkpoint(log.origin, 5, bytes(32)))
    for note in (sham, log.note(log.context, origin="elsewhere")):
        assert "not signed by a checkpoint key" in log.found(log.entries, outside=[note])


def test_the_receipts_of_a_round_that_began_in_a_gap_are_still_checked(log):
    entries = [*log.context, log.key(STRANGER), *log.first, *log.second]
    assert log.verify(entries, gap=range(6, 8)).verdict == "insufficient"
    at = entries.index(log.first[-1])
    entries[at] = replace(entries[at], signature=bytes(64))
    assert "does not match the dealer's signature" in log.found(entries, gap=range(6, 8))


def test_a_players_receipt_must_be_the_dealers_and_for_a_step(log):
    def found(signer, body):
        return log.found(log.entries, receipts=[sign_receipt(signer, body)])

    dealer, close = log.casino.signer("receipt"), log.first[-1].body
    assert found(dealer, close) == ""
    assert found(STRANGER, close).startswith("fail, player's receipts: A player's receipt was not")
    assert "is not for a step of a round" in found(dealer, log.context[0].body)
    newer = records.encode(replace(records.decode(close), v=99))
    assert found(dealer, newer).startswith("insufficient, player's receipts")


def test_a_receipt_for_a_round_dropped_from_the_middle_of_a_log_fails(log):
    log.casino.now += 1
    steps = log.casino.records(log.casino.play())
    later = [entry for _record, entry in chained(steps, log.casino.signer("receipt"))]
    found = log.found([*log.context, *later], receipts=log.first[-1:])
    assert found.startswith("fail, player's receipts")
    # At the end of a file, it may just be newer.
    found = log.found([*log.context, *log.first], receipts=later[-1:])
    assert found.startswith("insufficient, player's receipts")


def test_a_record_from_a_newer_release_keeps_a_log_from_passing(log):
    newer = Entry(b'{"type":"treaty","v":1}')
    assert log.found([*log.entries, newer]).startswith("insufficient, keys")


def test_rounds_are_held_to_the_math_and_the_build_of_a_report(log):
    math, build = log.casino.game.math_digest.hex(), records.decode(log.first[0].body).build
    assert log.found(log.entries, reported=frozenset([(math, build)])) == ""
    assert "a build of the software that none" in log.found(
        log.entries, reported=frozenset([(math, "other")])
    )
    assert "under rules that none" in log.found(log.entries, reported=frozenset([("other", build)]))


def test_a_players_receipt_needs_only_one_of_the_receipt_keys(log):
    assert log.found([*log.entries, log.key(STRANGER)], receipts=log.first[-1:]) == ""


def test_repeats_finds_a_key_at_any_place_but_not_astride_two():
    repeats = Repeats(3, 3)
    for key in (b"aba", b"acd", b"aef"):
        repeats.add(key)
    assert all(key in repeats for key in (b"aba", b"acd", b"aef"))
    assert b"aac" not in repeats


def test_the_void_rate_fails_from_five_voids_and_one_chance_in_a_thousand():
    def verdict(rounds, voids):
        result = LogResult()
        result.totals[RoundGroup("game", "real", "EUR")] = Totals(rounds - voids, voids)
        result.check_void_rates(0.02)
        return result.verdict

    assert (verdict(4, 4), verdict(5, 5), verdict(100_000, 5)) == ("pass", "fail", "pass")
    most = int(binom.isf(0.001, 100_000, 0.02))
    assert (verdict(100_000, most), verdict(100_000, most + 1)) == ("pass", "fail")
