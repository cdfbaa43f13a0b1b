"""A clock that jumps, and one that is right after a long outage."""

from types import SimpleNamespace

import pytest

from engine.dealer import clock_guard, dealer
from engine.dealer.clock_guard import HOLD_MS, JUMP_MS, ClockError
from engine.dealer.dealer import Dealer
from tests.support.crowd import verified
from tests.support.postgres import on_both_databases

FORTY_DAYS = 40 * 86_400_000
PROBATION_MS = 10_000  # as in the product; other tests run with none


class Machine:
    """Real time, and a clock that is wrong by `error` until `mended_at`."""

    def __init__(self, casino):
        self.casino, self.error, self.mended_at = casino, 0, float("inf")

    def clock(self):
        return self.casino.now + (self.error if self.casino.now < self.mended_at else 0)

    def jump(self, error, lasting=float("inf")):
        self.error, self.mended_at = error, self.casino.now + lasting

    def wait(self, milliseconds):
        self.casino.now += round(milliseconds)

    def start_dealer(self):
        self.casino.dealer.database.close()
        self.casino.dealer = Dealer(self.casino.home)


@pytest.fixture
def machine(casino, monkeypatch):
    machine = Machine(casino)
    monkeypatch.setattr(dealer, "wall_clock", machine.clock)
    monkeypatch.setattr(dealer, "time", SimpleNamespace(sleep=lambda s: machine.wait(1000 * s)))
    monkeypatch.setattr(clock_guard.time, "monotonic_ns", lambda: casino.now * 10**6)
    monkeypatch.setattr(clock_guard, "PROBATION_MS", PROBATION_MS)
    machine.start_dealer()
    machine.wait(PROBATION_MS)
    return machine


@pytest.fixture
def rounds(casino, machine):
    return casino.open(), casino.awaiting("stand")


def assert_none_ends(casino, undealt, dealt):
    assert casino.dealer.expire_overdue() == 0
    for request in (casino.deal, casino.resume):
        with pytest.raises(ClockError):
            request(undealt)
    with pytest.raises(ClockError):
        casino.act(dealt, "stand")


def assert_both_are_played_out(casino, undealt, dealt):
    for ended in (casino.finish(casino.deal(undealt)), casino.act(dealt, "stand")):
        assert ended.status == "closed"
        assert all(getattr(each, "by", "player") == "player" for each in casino.records(ended))
    casino.dealer.checkpoint()
    assert verified(casino).verdict == "pass"


@on_both_databases
@pytest.mark.parametrize("error", [FORTY_DAYS, -FORTY_DAYS])
def test_a_jump_ends_no_round_and_dates_no_record(casino, machine, rounds, error):
    machine.jump(error, lasting=4_000)
    for _ in range(4):
        assert_none_ends(casino, *rounds)
        with pytest.raises(ClockError, match=r"jumped .* by 3,456,000 seconds"):
            casino.open()
        machine.wait(1_000)
    assert_both_are_played_out(casino, *rounds)


def test_two_short_jumps_do_not_add_up_to_a_long_one(casino, machine, rounds):
    for _ in range(2):
        machine.jump(FORTY_DAYS, lasting=4_000)
        assert_none_ends(casino, *rounds)
        machine.wait(HOLD_MS)
        casino.dealer.now()
    assert_both_are_played_out(casino, *rounds)


def test_a_dealer_that_starts_during_the_jump_ends_no_round(casino, machine, rounds):
    machine.jump(FORTY_DAYS, lasting=4_000)
    machine.start_dealer()
    assert_none_ends(casino, *rounds)
    machine.wait(4_000)
    assert_both_are_played_out(casino, *rounds)


def test_a_clock_that_keeps_its_new_time_is_believed(casino, machine, rounds):
    machine.jump(FORTY_DAYS)
    assert_none_ends(casino, *rounds)
    machine.wait(HOLD_MS - 1)
    assert_none_ends(casino, *rounds)
    machine.wait(1)
    assert casino.dealer.expire_overdue() == 2


def test_small_corrections_stop_nothing(casino, machine, rounds):
    for error in (JUMP_MS, 2 * JUMP_MS, JUMP_MS, 0):
        machine.jump(error)
        assert casino.dealer.now().may_end_rounds


def test_rounds_end_ten_seconds_after_a_real_outage(casino, machine, rounds):
    machine.wait(FORTY_DAYS)
    machine.start_dealer()
    assert casino.play().status == "closed"
    assert_none_ends(casino, *rounds)
    machine.wait(PROBATION_MS)
    assert [casino.resume(each).status for each in rounds] == ["void", "closed"]
    casino.dealer.checkpoint()
    assert verified(casino).verdict == "pass"


def test_the_command_waits_to_tell_a_jump_from_an_outage(casino, machine, rounds, audit):
    machine.jump(FORTY_DAYS, lasting=4_000)
    assert audit("log", "expire", "--json").json == {"expired": 0}
    machine.wait(FORTY_DAYS)
    assert audit("log", "expire", "--json").json == {"expired": 2}
    before = casino.now
    assert audit("log", "expire", "--json").json == {"expired": 0}
    assert casino.now == before
