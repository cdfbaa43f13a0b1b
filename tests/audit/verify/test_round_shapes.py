"""Rounds that stop early, time out or are voided, and what a bundle may hold beside one."""

from dataclasses import replace as with_fields
from itertools import product

import pytest
from msgspec.structs import replace

from audit.verify.bundles import evidence_in
from audit.verify.integrity import check_order
from audit.verify.mismatch import MismatchError
from audit.verify.replay import replay
from engine.games.events import Revealed
from engine.ledger.records import type_of
from engine.ledger.signing import Entry
from tests.audit.verify.stock import deal_stock, frozen, problems

stock = pytest.fixture(deal_stock, name="stock", scope="module")


def test_records_come_only_in_the_protocols_orders(stock):
    opened = stock.doubled[0]
    kinds = [*frozen(stock.doubled), stock.voided[-1]]
    accepted = set()
    for length in range(1, 5):
        for chosen in product(kinds, repeat=length):
            steps = [replace(step, seq=seq, round=opened.round) for seq, step in enumerate(chosen)]
            try:
                check_order(opened.round, steps)
            except MismatchError:
                continue
            accepted.add(" ".join(map(type_of, steps)))
    assert accepted == {
        "open",
        "open void",
        "open frozen",
        "open deal",
        "open deal close",
        "open deal frozen",
        "open deal action",
        "open deal action action",
        "open deal action close",
        "open deal action frozen",
    }


def test_an_action_before_another_may_lack_a_receipt_only_if_it_is_a_timeout(stock):
    opened, deal, first, second, *rest = stock.timed_out
    assert first.by == second.by == "timeout"

    def unsigned(action):
        entries = stock.signed([opened, deal, action, second, *rest])
        entries[2] = Entry(entries[2].body)
        return problems(stock.replay(entries))

    assert unsigned(first) == {}
    assert unsigned(replace(first, by="player", time=deal.time)) == {"receipts": "fail"}


def test_a_step_shows_its_events_and_no_more_and_no_fewer(stock):
    *steps, close = stock.doubled
    for shown in (close.shown[:-1], (*close.shown, close.shown[-1])):
        result = stock.replay(stock.signed([*steps, replace(close, shown=shown)]))
        assert problems(result) == {"cards and money": "fail"}


def test_a_false_client_seed_fails_before_the_round_has_ended(stock):
    opened, deal, *_rest = stock.doubled
    result = stock.replay(stock.signed([opened, replace(deal, client_seed="ab" * 32)]))
    assert problems(result) == {"client commitment": "fail", "revealed": "insufficient"}


def test_a_receipt_for_a_step_after_any_ending_fails(stock):
    action = stock.doubled[2]
    for ended in (stock.doubled, stock.voided, frozen(stock.doubled[:2])):
        *entries, receipt = stock.signed([*ended, replace(action, round=ended[0].round)])
        assert problems(stock.replay(entries, [receipt]))["player's receipts"] == "fail"


def test_a_closed_round_is_told_with_its_hole_card_in_the_order_drawn(stock):
    result = stock.replay(stock.signed(stock.doubled))
    hole_card = stock.doubled[-1].shown[0]
    assert isinstance(hole_card, Revealed)
    assert result.cards[3] == hole_card.cards


def test_a_void_round_is_told_with_its_refund(stock):
    result = stock.replay(stock.signed(stock.voided))
    assert (result.verdict, result.staked_and_paid) == ("pass", (100, 100))


def test_no_money_is_stated_for_a_round_that_could_not_be_played_to_its_close(stock):
    opened, deal, _action, close = stock.doubled
    result = stock.replay(stock.signed([opened, deal, close]))
    assert (result.verdict, result.staked_and_paid) == ("fail", (None, None))


def test_a_bundle_holds_only_one_rules_record(stock):
    bundle = stock.bundle
    twice = replace(bundle, context=(*bundle.context, replace(bundle.context[-1], index=99)))
    assert problems(replay(evidence_in(bundle), stock.root.public_key)) == {}
    assert problems(replay(evidence_in(twice), stock.root.public_key)) == {"keys": "fail"}


def test_a_key_that_is_not_yet_in_the_tree_does_not_spoil_an_earlier_round(stock):
    evidence = evidence_in(stock.bundle)
    waiting = with_fields(evidence, key_entries=[*evidence.key_entries, stock.key(stock.origin)])
    assert problems(replay(waiting, stock.root.public_key)) == {}
