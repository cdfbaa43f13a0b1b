"""A round's evidence with one fault each, so that no other check covers for it."""

from dataclasses import replace as with_fields

import pytest
from msgspec.structs import replace

from audit.log_io.rounds import bundle_round
from audit.verify.bundles import Proofs, evidence_in
from audit.verify.mismatch import MismatchError
from audit.verify.replay import replay
from audit.verify.trust import logged_game
from engine import canonical
from engine.errors import InputError
from engine.ledger import records
from engine.ledger.merkle import Frontier, leaf_hash, prove_inclusion
from engine.ledger.notes import Checkpoint, sign_checkpoint
from engine.ledger.records import Rules
from engine.ledger.signing import Entry, Signer, sign_receipt
from rng.commitments import rules_digest
from tests.support.forgery import chained


class Round:
    """An open, a deal, a double and a close, as a bundle gives them."""

    def __init__(self, casino):
        reply = casino.act(casino.awaiting("double"), "double")
        casino.dealer.checkpoint()
        with casino.dealer.database.reading() as log:
            self.evidence = evidence_in(bundle_round(log, reply.round_id))
        self.casino, self.steps = casino, casino.records(reply)
        self.signer = casino.signer("receipt")

    def signed(self, step, **changes):
        return sign_receipt(self.signer, records.encode(replace(step, **changes)))

    def problems(self, receipts=(), **changes):
        evidence = with_fields(self.evidence, **changes)
        result = replay(evidence, self.casino.dealer.register.root_key, receipts)
        return {each.name: f"{each.verdict}: {each.detail}" for each in result.problems()}

    def forged(self, entries):
        return self.problems(entries=entries, proofs=None)

    def rechained(self, steps):
        return self.forged([entry for _record, entry in chained(steps, self.signer)])

    def proofs_of(self, entries):
        """The evidence, from a signed tree that holds these records in this order."""
        placed = {each.body: replace(each, index=at) for at, each in enumerate(entries)}

        def hash_of(subtree):
            return root_of(entries[subtree.start : subtree.end])

        checkpoint = Checkpoint(self.steps[0].origin, len(entries), root_of(entries))
        proofs = [(e, prove_inclusion(hash_of, e.index, len(entries))) for e in placed.values()]
        return {
            "entries": [placed[each.body] for each in self.evidence.entries],
            "key_entries": [placed[each.body] for each in self.evidence.key_entries],
            "rules": {name: placed[each.body] for name, each in self.evidence.rules.items()},
            "proofs": Proofs(sign_checkpoint(self.casino.signer("checkpoint"), checkpoint), proofs),
        }


def root_of(entries):
    tree = Frontier()
    for entry in entries:
        tree.append(leaf_hash(entry.body))
    return tree.root()


@pytest.fixture
def played(casino):
    return Round(casino)


def test_each_record_is_proved_to_be_in_the_tree_once(played):
    assert played.problems() == {}
    note, (*others, (close, proof)) = (
        played.evidence.proofs.checkpoint,
        played.evidence.proofs.by_entry,
    )
    unproved = Proofs(note, [*others, (close, [bytes(32), *proof[1:]])])
    assert (
        "is not among the records that the signed checkpoint"
        in played.problems(proofs=unproved)["checkpoint"]
    )
    twice = Proofs(note, [*others, (close, proof), (close, proof)])
    assert "are repeated" in played.problems(proofs=twice)["checkpoint"]
    cosigned = Proofs(note + note.splitlines(keepends=True)[-1], [*others, (close, proof)])
    assert "carries a second signature" in played.problems(proofs=cosigned)["checkpoint"]


def test_the_tree_holds_the_rules_before_the_round_and_the_steps_in_order(played):
    keys, (rules,) = played.evidence.key_entries, played.evidence.rules.values()
    opened, deal, *rest = played.evidence.entries
    assert played.problems(**played.proofs_of([*keys, rules, opened, deal, *rest])) == {}
    for order in (
        [*keys, rules, deal, opened, *rest],
        [*keys, opened, rules, deal, *rest],
        [*keys[::-1], rules, opened, deal, *rest],
    ):
        assert (
            "not in the order in which" in played.problems(**played.proofs_of(order))["checkpoint"]
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "check", "message"),
    [
        ({"prev": "ab" * 32}, "chain", "hash of the step before"),
        ({"round": "ab" * 16}, "records", "round ID: the log has abab"),
        ({"seq": 4}, "records", "found where step 3 should be"),
    ],
)
def test_a_signed_step_must_belong_where_it_stands(played, changes, check, message):
    problems = played.forged(
        [*played.evidence.entries[:-1], played.signed(played.steps[-1], **changes)]
    )
    assert list(problems) == [check]
    assert message in problems[check]


def test_a_round_holds_only_steps_and_the_keys_only_keys(played):
    entries, keys = played.evidence.entries, played.evidence.key_entries
    assert "does not belong in a round" in played.forged([*entries, keys[0]])["records"]
    assert "opened twice" in played.rechained([played.steps[0], *played.steps])["records"]
    problems = played.problems(key_entries=[*keys, Entry(entries[0].body)], proofs=None)
    assert "among the log's key records" in problems["keys"]
    assert "names its root key, is missing" in played.problems(key_entries=[], proofs=None)["keys"]


def test_only_a_step_inside_a_transaction_may_go_unsigned(played):
    for at in (0, 1, 3):
        entries = list(played.evidence.entries)
        entries[at] = Entry(entries[at].body)
        assert "has no signature" in played.forged(entries)["receipts"]
    opened, deal, action, close = played.evidence.entries
    for half in (Entry(action.body, played.signer.key_id), Entry(action.body, None, bytes(64))):
        assert list(played.forged([opened, deal, half, close])) == ["receipts"]


def test_a_player_acts_before_the_deadline_and_a_timeout_only_from_then(played):
    opened, deal, action, close = played.steps

    def terms(by, time):
        late = [replace(action, by=by, time=time), replace(close, time=time)]
        return played.rechained([opened, deal, *late]).get("terms", "")

    assert terms("player", deal.deadline - 1) == terms("timeout", deal.deadline) == ""
    assert "accepted after the deadline" in terms("player", deal.deadline)
    assert "before the deadline" in terms("timeout", deal.deadline - 1)


def test_a_players_receipt_is_held_against_the_round(played):
    close, name = played.steps[-1], "player's receipts"
    assert played.problems([played.signed(close)]) == {}
    for changes in ({"paid": close.paid + 1}, {"seq": close.seq + 1}):
        assert "deleted or rewritten" in played.problems([played.signed(close, **changes)])[name]
    sham = sign_receipt(Signer(bytes(32)), records.encode(close))
    assert "was not signed" in played.problems([sham])[name]
    with pytest.raises(InputError, match="None of the receipts"):
        played.problems([played.signed(close, round="ab" * 16)])


@pytest.mark.parametrize(("may_be_stale", "verdict"), [(True, "insufficient"), (False, "fail")])
def test_only_a_copy_may_lack_a_step_that_the_player_holds(played, may_be_stale, verdict):
    opened, deal, _action, close = played.evidence.entries
    cut = {"entries": [opened, deal], "proofs": None, "may_be_stale": may_be_stale}
    assert played.problems([close], **cut)["player's receipts"].startswith(verdict)


def test_logged_rules_must_be_rules_with_no_receipt_that_make_a_game(played):
    ((digest, entry),) = played.evidence.rules.items()
    mislabelled = replace(records.decode(entry.body), digest="ab" * 32)
    document = {**mislabelled.document, "rules": {}}
    no_game = Rules(
        time=0, digest=rules_digest(canonical.encode(document)).hex(), document=document
    )
    for forged, asked_for, message in (
        (played.evidence.key_entries[0], digest, "where the round's rules should be"),
        (replace(entry, key_id="ab" * 8), digest, "only a round's records may have"),
        (replace(entry, signature=bytes(64)), digest, "only a round's records may have"),
        (entry, "ab" * 32, "the logged rules hash to"),
        (Entry(records.encode(mislabelled)), digest, "the logged rules hash to"),
        (Entry(records.encode(no_game)), no_game.digest, "not a valid game"),
    ):
        with pytest.raises(MismatchError, match=message):
            logged_game(forged, asked_for)


def test_a_round_with_no_keys_or_no_rules_fails_on_that_alone(played):
    receipts = played.evidence.entries[-1:]
    assert list(played.problems(receipts, key_entries=[])) == ["keys"]
    assert list(played.problems(rules={})) == ["rules"]


def test_the_deal_is_compared_as_well_as_the_later_steps(played):
    opened, deal, *rest = played.steps
    problems = played.rechained([opened, replace(deal, shown=deal.shown[::-1]), *rest])
    assert problems["cards and money"].startswith("fail: Step 1 (deal)")
