import re

import pytest
from msgspec.structs import replace

from engine.catalog.files import shipped_ids, with_changes
from engine.dealer.keyring import Keyring
from engine.games.events import Dealt
from engine.ledger.records import Frozen, Void
from engine.ledger.signing import Signer, sign_receipt
from rng.seeds import round_shoe
from tests.support.cards import unshuffled_cards
from tests.support.dealing import Casino
from tests.support.forgery import forge, forge_step


def failures(result):
    return {check.name: check.detail for check in result.checks if check.verdict == "fail"}


@pytest.fixture
def doubled(casino):
    return casino.act(casino.awaiting("double"), "double")


@pytest.mark.slow
@pytest.mark.parametrize("game", shipped_ids())
def test_honest_rounds_pass_however_they_are_played(home, game):
    casino = Casino(home, game)
    most_hands = casino.game.rules.max_hands
    for hands in (1, most_hands) * 10:
        reply = casino.play(hands=hands)
        result = casino.replay(reply)
        assert (result.verdict, len(result.checks)) == ("pass", 12)
        assert result.staked_and_paid == (reply.staked, reply.paid)


def test_the_cards_are_those_of_the_seeds(casino, doubled):
    result = casino.replay(doubled)
    seeds = map(bytes.fromhex, (result.server_seed, result.round_id, result.client_seed))
    drawn = result.state.drawn
    assert list(drawn) == round_shoe(unshuffled_cards(casino.game), *seeds).deal(len(drawn))


def test_a_swapped_card_is_named_with_both_values(casino, doubled):
    *before, card = casino.records(doubled)[2].shown
    other = "2c" if card.cards != "2c" else "3c"
    forge_step(casino, doubled, 2, shown=(*before, Dealt(card.to, other)))
    assert failures(casino.replay(doubled)) == {
        "cards and money": f'Step 2 (double): the log has "seat 1 gets {other}", '
        f'but replay gives "seat 1 gets {card.cards}".'
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "changes", "check", "message"),
    [
        (3, {"paid": 1}, "cards and money", "Step 3 .close., total paid: the log has 0.01 EUR"),
        (3, {"staked": 100}, "cards and money", "has 1.00 EUR, but replay gives 2.00 EUR"),
        (3, {"shown": ()}, "cards and money", "has nothing more, but .* turns up"),
        (2, {"staked": 0}, "cards and money", "further stake"),
        (2, {"action": "stand"}, "cards and money", "Step 2 .stand."),
        (2, {"action": "surrender"}, "cards and money", "breaks the rules"),
        (2, {"by": "timeout"}, "cards and money", "the dealer must choose stand"),
        (2, {"by": "timeout"}, "terms", "before the deadline"),
        (3, {"server_seed": "ab" * 64}, "server commitment", "the server seed of step 3 gives"),
        (1, {"client_seed": "ab" * 32}, "client commitment", "the client seed of step 1 gives"),
        (1, {"deadline": 1_900_000_000_000}, "terms", "deadline"),
        (1, {"time": 1_800_000_300_000}, "terms", "accepted after the deadline"),
        (3, {"time": 5}, "chain", "dated before"),
        (0, {"deadline": 1_900_000_000_000}, "terms", "deadline"),
        (0, {"bet": {"seats": [101]}}, "terms", "breaks the rules"),
        (0, {"staked": 50}, "terms", "the bet comes to 100"),
        (0, {"currency": "USD"}, "terms", "USD, but the rules give EUR"),
        (0, {"origin": "another/log"}, "round ID", "origin"),
        (0, {"client_commitment": "ab" * 32}, "round ID", "the commitment gives"),
        (0, {"rules_digest": "ab" * 32}, "rules", "is missing"),
    ],
)
def test_a_dealer_with_the_real_keys_is_caught(casino, doubled, step, changes, check, message):
    forge_step(casino, doubled, step, **changes)
    result = casino.replay(doubled)
    assert result.verdict == "fail"
    assert re.search(message, failures(result)[check])


def test_rules_swapped_after_the_open_break_the_commitment(casino, doubled):
    meaner = casino.dealer.offer(with_changes(casino.game, {"blackjack_pays": "1:1"}))
    forge_step(casino, doubled, 0, rules_digest=meaner)
    assert set(failures(casino.replay(doubled))) == {"server commitment", "listing"}


def test_a_round_cut_short_or_voided_after_its_deal_fails(casino, doubled):
    opened, deal, _action, close = casino.records(doubled)
    forge(casino, doubled, [opened, deal, close])
    assert "still has to choose" in failures(casino.replay(doubled))["cards and money"]

    place = {"round": opened.round, "seq": 0, "prev": None, "server_seed": close.server_seed}
    void = Void(**place, time=opened.deadline, paid=100)
    forge(casino, doubled, [opened, deal, void])
    assert "cannot follow a step of type deal" in failures(casino.replay(doubled))["records"]
    forge(casino, doubled, [opened, replace(void, time=opened.deadline - 1)])
    assert "before the deadline" in failures(casino.replay(doubled))["terms"]
    forge(casino, doubled, [opened, replace(void, paid=99)])
    assert "refund" in failures(casino.replay(doubled))["terms"]
    forge(casino, doubled, [deal, close])
    assert "must begin with the record that opens it" in failures(casino.replay(doubled))["records"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "failed"),
    [
        ("UPDATE records SET body = replace(body, 'p1', 'p2')", {"chain", "receipts", "listing"}),
        ("UPDATE records SET body = replace(body, '8,', '6,') WHERE type = 'rules'", {"rules"}),
        ("UPDATE records SET body = replace(body, 'report', 'receipt')", {"keys"}),
        ("UPDATE records SET body = 'torn' WHERE seq = 1", {"records", "receipts"}),
        ("UPDATE records SET body = replace(body, 'close', 'clos')", {"receipts"}),
        ("UPDATE records SET signature = NULL, key_id = NULL WHERE seq = 1", {"receipts"}),
        ("UPDATE rounds SET paid = paid + 1", {"listing"}),
        ("DELETE FROM rounds", {"listing"}),
        ("DELETE FROM records WHERE seq >= 2", {"listing"}),
        ("UPDATE records SET signature = NULL, key_id = NULL WHERE seq = 3", {"receipts"}),
        ("DELETE FROM records WHERE seq = 2", {"records"}),
        ("DELETE FROM records WHERE seq = 3", {"receipts", "listing"}),
        ("DELETE FROM records WHERE seq >= 0", {"records"}),
        ("DELETE FROM records WHERE type = 'genesis'", {"keys"}),
    ],
)
def test_an_edit_of_the_database_is_caught(casino, doubled, statement, failed):
    casino.sql(statement)
    assert set(failures(casino.replay(doubled))) == failed


def test_a_receipt_from_a_strangers_key_fails(casino, doubled):
    entry = sign_receipt(Signer(bytes(32)), doubled.entries[-1].body)
    casino.sql(
        "UPDATE records SET key_id = :key, signature = :sig WHERE seq >= 0",
        key=entry.key_id,
        sig=entry.signature,
    )
    assert "no signature (receipt) from any" in failures(casino.replay(doubled))["receipts"]


def test_an_open_round_shows_only_what_the_player_saw(casino):
    dealt = casino.awaiting("stand")
    result = casino.replay(dealt)
    assert (result.verdict, result.status, result.server_seed) == ("insufficient", "open", None)
    seen = [card for hand in dealt.hands for card in hand.cards if card != "??"]
    assert sorted(result.cards) == sorted(seen)


def test_a_frozen_round_cannot_be_judged(casino):
    opened = casino.open()
    (record,) = casino.records(opened)
    forge(casino, opened, [record, Frozen(round=record.round, seq=1, prev=None, time=record.time)])
    result = casino.replay(opened)
    assert (result.verdict, result.status) == ("insufficient", "frozen")


def test_a_newer_record_cannot_be_judged(casino, doubled):
    forge_step(casino, doubled, 3, v=99)
    assert casino.replay(doubled).verdict == "insufficient"


def test_a_log_under_another_root_key_fails_and_one_with_none_cannot_be_judged(casino, doubled):
    Keyring(casino.home).prepare(Signer(bytes(32)).public_key)
    assert set(failures(casino.replay(doubled))) == {"root key"}
    casino.home.root_key.unlink()
    assert casino.replay(doubled).verdict == "insufficient"


def test_nothing_is_recomputed_from_a_seed_that_broke_its_commitment(casino, doubled):
    forge_step(casino, doubled, 3, server_seed="ab" * 64)
    result = casino.replay(doubled)
    assert (result.cards, result.staked_and_paid) == ((), (None, None))
