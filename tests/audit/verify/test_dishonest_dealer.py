"""A dealer that holds the real keys, and signs a new tree over whatever it has done."""

import pytest
from msgspec.structs import replace

from audit.verify.bundles import RoundEvidence
from audit.verify.log.result import LogResult, RoundGroup, Totals
from audit.verify.replay import replay
from engine.catalog.files import with_changes
from engine.dealer.keyring import Keyring
from engine.dealer.live_round import LiveRound
from engine.games.events import Dealt
from engine.ledger import records
from engine.ledger.records import Frozen, Genesis, KeyStatement
from engine.ledger.signing import Entry, Signer, sign_key
from rng.commitments import round_id
from tests.support.cutting import assert_every_cutting_agrees
from tests.support.desk import faults, open_desk, refusal
from tests.support.forgery import (
    chained,
    cover_up,
    erase,
    forge,
    forge_step,
    logged_entries,
    signed_archive,
)

pytestmark = pytest.mark.slow

desk = pytest.fixture(open_desk, name="desk")


def swap_a_card(casino, reply):
    shown = list(casino.records(reply)[1].shown)
    at = next(at for at, event in enumerate(shown) if isinstance(event, Dealt))
    shown[at] = Dealt(shown[at].to, "2c" if shown[at].cards != "2c" else "3c")
    forge_step(casino, reply, 1, shown=tuple(shown))


def underpay(casino, reply):
    forge_step(casino, reply, -1, paid=reply.paid - 1)


def change_the_rules(casino, reply):
    meaner = casino.dealer.offer(with_changes(casino.game, {"blackjack_pays": "1:1"}))
    forge_step(casino, reply, 0, rules_digest=meaner)


def change_the_seed(casino, reply):
    forge_step(casino, reply, -1, server_seed="ab" * 64)


def freeze_it(casino, reply):
    opened, deal, *_rest = casino.records(reply)
    forge(casino, reply, [opened, deal, Frozen(round=deal.round, seq=2, prev=None, time=deal.time)])


CHEATS = {
    swap_a_card: 'Step 1 (deal): the log has "seat 1 gets',
    underpay: "total paid: the log has",
    change_the_rules: "server commitment: the log has",
    change_the_seed: "but the server seed of step",
    freeze_it: "frozen, but no restore",
}


def a_win(casino):
    while (reply := casino.play()).paid <= reply.staked:
        pass
    return reply


def found_however_cut(casino, *earlier_signers):
    """The findings of the log as it is, which must be the same for any cutting into files."""
    return assert_every_cutting_agrees(casino, logged_entries(casino), None, earlier_signers)


def verify_entries(desk, entries, signer=None, earlier_signers=()):
    assert_every_cutting_agrees(desk.casino, entries, signer, earlier_signers)
    return desk.verify_file(desk.file(signed_archive(desk.casino, entries, signer)))


def test_the_forgers_tools_alone_leave_no_trace(desk, casino):
    reply = casino.play()
    forge(casino, reply, casino.records(reply))
    cover_up(casino)
    assert desk.verify().code == verify_entries(desk, logged_entries(casino)).code == 0


def test_every_cheat_is_listed_with_its_round(desk, casino):
    victims = {cheat: a_win(casino) for cheat in CHEATS}
    for cheat, reply in victims.items():
        cheat(casino, reply)
    cover_up(casino)
    for run in (desk.verify(), desk.verify_file(desk.export()), desk.verify("--quick")):
        for cheat, reply in victims.items():
            assert CHEATS[cheat] in faults(run, reply.round_id)
        named = {finding["round_id"] for finding in run.json["findings"]}
        assert named == {reply.round_id for reply in victims.values()}
    text = desk.elsewhere("log", "verify", desk.export(), "--key", desk.key).text
    assert all(f"Round {reply.round_id}" in text for reply in victims.values())
    assert found_however_cut(casino)


def delete(casino, replies):
    erase(casino, replies[1])
    for _ in range(6):  # so that the log does not shrink
        casino.play()


def reorder(casino, replies):
    forge(casino, replies[1], casino.records(replies[1]))


def truncate(casino, replies):
    erase(casino, replies[2])


def fork(casino, replies):
    forge_step(casino, replies[2], 0, channel="another")
    casino.sql("UPDATE rounds SET channel = 'another' WHERE round_id = :id", id=replies[2].round_id)


@pytest.mark.parametrize(
    ("rewrite", "named", "lost"),
    [
        (delete, "rewritten", 1),
        (reorder, "rewritten", None),
        (truncate, "truncated", 2),
        (fork, "forked", 2),
    ],
)
def test_rewritten_history_shows_only_against_what_others_kept(desk, casino, rewrite, named, lost):
    replies = [casino.play() for _ in range(3)]
    casino.dealer.checkpoint()
    size = desk.witness().json["size"]
    remembered, state = desk.memory.read_bytes(), desk.path()
    assert desk.verify("--state", state).code == 0
    rewrite(casino, replies)
    cover_up(casino)

    assert found_however_cut(casino) == []
    assert "does not start with" in faults(desk.verify("--state", state))
    alone = desk.verify()
    assert alone.code == 0
    assert "would not notice" in " ".join(alone.json["notes"])
    for run in (desk.witness(), desk.witness(desk.checkpoint("--since", size))):
        assert run.code == 1
        assert named in run.json["conclusion"]
    assert desk.memory.read_bytes() == remembered
    assert list(desk.memory.parent.glob(f"{desk.memory.name}.refused-*"))
    assert named in faults(desk.verify("--checkpoint", desk.memory))
    if lost:
        run = desk.verify("--receipt", desk.receipts(*replies))
        assert "deleted or rewritten" in faults(run, replies[lost].round_id)
        assert run.json["finding_count"] == 1


def test_a_round_opened_twice(desk, casino):
    reply = casino.play()
    entries = logged_entries(casino)
    own = [entry for entry in entries if reply.round_id.encode() in entry.body]
    for twice in (entries + own, entries[: -len(own)] + own[:1] + own):
        assert "opened twice" in faults(verify_entries(desk, twice), reply.round_id)
    assert "after it ended" in faults(verify_entries(desk, entries + own[-1:]), reply.round_id)


def test_a_seed_used_twice(desk, casino):
    casino.entropy = lambda size: bytes(range(size))
    first = casino.play()
    casino.sql("UPDATE rounds SET seed_fingerprint = NULL")
    second = casino.play()
    assert f"{first.round_id} had the same seed" in faults(desk.verify(), second.round_id)
    assert found_however_cut(casino)


def test_a_seed_never_revealed(desk, casino, audit):
    stalled = casino.open()
    casino.now += 299_000
    assert desk.verify().code == 0
    casino.now += 120_000
    casino.play()
    for run in (desk.verify(), desk.verify_file(desk.export())):
        assert "never been revealed" in faults(run, stalled.round_id)
    assert found_however_cut(casino)
    audit("log", "expire")
    assert found_however_cut(casino) == []
    assert desk.verify().code == 0


def test_a_deadline_put_off_by_a_false_date(desk, casino):
    stalled = casino.open()
    (opened,), year = casino.records(stalled), 365 * 86_400_000
    forge_step(casino, stalled, 0, time=opened.time + year, deadline=opened.deadline + year)
    casino.sql("UPDATE rounds SET opened_at = opened_at + :year", year=year)
    casino.play()
    cover_up(casino)
    for run in (desk.verify(), desk.verify_file(desk.export())):
        assert "dated in the future" in faults(run, stalled.round_id)
    assert found_however_cut(casino)


def test_voided_winners_show_only_in_the_rate(desk, casino):
    seeds, winners = [], 0
    casino.entropy = lambda size: seeds.append(casino.random.randbytes(size)) or seeds[-1]
    while winners < 8:
        opened = casino.open()
        # The dealer has both seeds once the deal is asked for, and can play the round in private.
        private = LiveRound(casino.game, seeds[-1], None, casino.records(opened), [])
        state = private._deal(casino.client_seeds[opened.round_id].hex())
        while state.turn:
            state = state.act(state.stand_pat(), private._chance)
        if state.paid > state.staked:
            winners += 1
        else:
            casino.finish(casino.deal(opened))
    casino.now += 300_000
    assert casino.dealer.expire_overdue() == winners
    run = desk.verify()
    assert "voiding rounds that the player would have won" in faults(run)
    assert [each["round_id"] for each in run.json["findings"]] == [None]
    assert found_however_cut(casino)
    assert desk.verify("--max-void-rate", 60).code == 0
    assert "must be a number" in refusal(desk.verify("--max-void-rate", "nan"))


def test_an_honest_few_voids_pass(desk, casino):
    for _ in range(3):
        casino.open()
        casino.play()
    casino.now += 300_000
    casino.dealer.expire_overdue()
    run = desk.verify()
    assert (run.code, run.json["totals"][0]["void"]) == (0, 3)


@pytest.mark.parametrize(
    ("groups", "verdict"),
    [
        ([("real", 980, 20)], "pass"),
        ([("real", 965, 35)], "pass"),  # the two sides of one chance in a thousand
        ([("real", 964, 36)], "fail"),
        ([("real", 900_000, 100_000)], "fail"),
        ([("real", 10, 4)] * 5, "fail"),
        ([("real", 50, 50), ("real", 100_000, 0)], "fail"),
        ([("real", 50, 50), ("demo", 100_000, 0)], "fail"),
    ],
)
def test_voids_cannot_be_spread_over_games_or_diluted_by_them(groups, verdict):
    result = LogResult()
    for number, (mode, closed, void) in enumerate(groups):
        result.totals[RoundGroup(f"game-{number}", mode, "EUR")] = Totals(closed, void)
    result.check_void_rates(0.02)
    assert result.verdict == verdict


def test_a_retired_key_signs_nothing_more(desk, casino, audit):
    receipt_key, checkpoint_key = casino.signer("receipt"), casino.signer("checkpoint")
    for purpose in ("receipt", "checkpoint"):
        audit("keys", "rotate", purpose)
    reply = casino.play()
    run = verify_entries(desk, logged_entries(casino), checkpoint_key, [checkpoint_key])
    assert "signed by a key that had been retired" in faults(run)
    forge(casino, reply, casino.records(reply), receipt_key)
    cover_up(casino)
    assert "receipt key that had been retired" in faults(desk.verify(), reply.round_id)
    assert found_however_cut(casino, checkpoint_key)


def test_a_key_signs_only_for_its_own_purpose(desk, casino):
    reply = casino.play()
    run = verify_entries(desk, logged_entries(casino), casino.signer("report"))
    assert "not signed by a checkpoint key" in faults(run)
    forge(casino, reply, casino.records(reply), casino.signer("report"))
    cover_up(casino)
    assert "no signature (receipt) from any" in faults(desk.verify(), reply.round_id)
    assert found_however_cut(casino)


def test_only_the_root_key_brings_in_a_key_or_an_origin(desk, casino):
    entries, register = logged_entries(casino), casino.dealer.register

    def found(record):
        return faults(verify_entries(desk, [*entries, Entry(records.encode(record))]))

    stranger, root = Signer(bytes(32)), Keyring(casino.home).root()
    statement = KeyStatement(register.origin, "receipt", "ed25519", stranger.public_key.hex(), None)
    assert "root key did not sign" in found(sign_key(stranger, statement, 0))
    assert "never put in use" in found(sign_key(root, replace(statement, retired_from=99), 0))
    cited = {"previous": None, "newest_known": None}
    sham = Genesis(time=0, origin="sham", root_key=root.public_key.hex(), **cited)
    assert "signed no key for the origin sham" in found(sham)


def test_a_round_under_an_origin_that_the_root_key_never_saw(casino):
    (opened,) = casino.records(casino.open())
    context = logged_entries(casino)[:-2]
    genesis = replace(records.decode(context[0].body), origin="made-up")
    made_up = round_id(genesis.origin, bytes.fromhex(opened.client_commitment)).hex()
    steps = [replace(opened, origin=genesis.origin, round=made_up)]
    entries = [entry for _record, entry in chained(steps, casino.signer("receipt"))]
    evidence = RoundEvidence(made_up, entries, [*context, Entry(records.encode(genesis))], {})
    details = {each.name: each.detail for each in replay(evidence, None).problems()}
    assert details["round ID"] == (
        "The root key signed no key for the origin made-up, so nothing shows that the root key's "
        "owner started it."
    )


def test_other_rules_under_a_logged_digest(desk, casino):
    entries = logged_entries(casino)
    other = Entry(entries[-1].body.replace(b"3:2", b"6:5"))
    assert "the logged rules hash to" in faults(verify_entries(desk, [*entries, other]))


def test_a_round_played_on_after_a_restore(desk, casino, audit):
    dealt, before_the_restore = casino.awaiting("stand"), casino.signer("checkpoint")
    ended = casino.finish(dealt)
    steps = casino.records(ended)
    forge(casino, dealt, steps[:2])
    cover_up(casino)
    assert audit("log", "restore", "--in-place", "--json").json["frozen"] == [dealt.round_id]
    casino.restart()
    rest = [entry for _record, entry in chained(steps, casino.signer("receipt"))[2:]]
    run = verify_entries(desk, logged_entries(casino)[:-1] + rest, None, [before_the_restore])
    assert "went on after a restore" in faults(run, dealt.round_id)
