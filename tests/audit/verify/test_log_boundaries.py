"""Where a log's verdict turns: at the end of the grace, a restore, a gap or a checkpoint."""

import pytest
from msgspec.structs import replace

from audit.verify.log.result import RoundGroup, Totals
from engine.ledger.signing import Entry
from tests.audit.verify.stock import deal_stock, found, frozen
from tests.support.dealing import START

stock = pytest.fixture(deal_stock, name="stock", scope="module")

MINUTE = 60_000
DAY = 1440 * MINUTE


def closed_at(stock, time):
    """A sound round that sets a file's clock."""
    *steps, close = stock.doubled
    return [*steps, replace(close, time=time)]


@pytest.mark.parametrize("steps", [1, 2], ids=["opened", "dealt"])
def test_a_round_is_overdue_from_a_minute_after_its_latest_deadline(stock, steps):
    stalled = stock.timed_out[:steps]

    def found_after(late):
        clock = closed_at(stock, stalled[-1].deadline + late)
        return found(stock.verify(stock.signed(stalled, clock)))

    assert found_after(MINUTE) == []
    assert found_after(MINUTE + 1) == [("fail", "overdue")]


def test_an_open_round_may_be_dated_a_day_ahead_and_no_more(stock):
    def found_ahead(by):
        opened = stock.voided[0]
        ahead = replace(opened, time=opened.time + by, deadline=opened.deadline + by)
        return found(stock.verify(stock.signed([ahead], stock.doubled)))

    assert found_ahead(DAY) == []
    assert found_ahead(DAY + 1) == [("fail", "overdue")]


def test_a_frozen_round_is_never_overdue(stock):
    opened, ending = frozen(stock.voided[:1])
    first, last = stock.signed([opened, replace(ending, time=opened.deadline + 2 * MINUTE)])
    result = stock.verify([first, *stock.restore(), last])
    assert found(result) == []
    assert list(result.totals.values()) == [Totals(frozen=1)]


def test_only_closed_rounds_count_towards_the_money(stock):
    close = stock.timed_out[-1]
    result = stock.verify(stock.signed(stock.voided, stock.timed_out, stock.doubled[:2]))
    assert list(result.totals.values()) == [
        Totals(closed=1, void=1, open=1, staked=close.staked, paid=close.paid)
    ]


def test_totals_are_by_game_and_a_lost_round_adds_nothing_to_what_was_paid(stock):
    result = stock.verify(stock.signed(stock.lost))
    assert result.totals == {
        RoundGroup("blackjack-classic", "real", "EUR"): Totals(
            closed=1, staked=stock.lost[-1].staked
        )
    }


def test_a_log_states_its_origin_and_its_span(stock):
    result = stock.verify(stock.signed(stock.voided))
    assert (result.origin, result.first_time) == (stock.origin, START)
    assert result.last_time == stock.voided[-1].time


def test_only_a_later_genesis_is_told_as_a_restore(stock):
    def restores(entries):
        return sum("was restored" in note for note in stock.verify(entries).notes)

    steps = stock.signed(stock.doubled)
    assert (restores(steps), restores(steps + stock.restore())) == (0, 1)


def test_rounds_under_the_origin_of_a_restore_pass(casino, audit):
    assert audit("log", "restore", "--in-place").code == 0
    casino.restart()
    casino.play()
    run = audit("log", "verify", "--json")
    assert (run.code, run.json["findings"]) == (0, [])


def test_a_round_that_began_in_a_gap_still_needs_every_receipt(stock):
    opened, deal, *rest = stock.signed(stock.doubled, stock.voided)
    sound = stock.verify([opened, deal, *rest], left_out=1)
    assert found(sound) == [("insufficient", "gaps")]
    stripped = stock.verify([opened, Entry(deal.body), *rest], left_out=1)
    assert found(stripped) == [("fail", "receipts"), ("insufficient", "gaps")]


def test_a_receipt_for_a_step_in_a_gap_is_not_contradicted_by_the_rounds_close(stock):
    entries = stock.signed(stock.doubled, stock.voided)
    result = stock.verify(entries, left_out=2, receipts=[entries[1]])
    assert found(result) == [("insufficient", "player's receipts"), ("insufficient", "gaps")]


def test_outside_checkpoints_are_judged_in_whatever_order_they_are_given(stock):
    entries = stock.signed(stock.doubled)
    newer, older, forked = (stock.note(each) for each in (entries, entries[:2], entries[1:3]))
    assert found(stock.verify(entries, outside=[newer, older])) == []
    assert found(stock.verify(entries, outside=[newer, forked])) == [("fail", "checkpoint")]


def test_an_outside_checkpoint_does_not_stand_in_for_a_files_own(stock):
    entries = stock.signed(stock.doubled)
    result = stock.verify(entries, note=stock.note(entries[:2]), outside=[stock.note(entries)])
    assert found(result) == [("fail", "checkpoint")]
    assert result.checkpoint_size == len(stock.context) + 2
