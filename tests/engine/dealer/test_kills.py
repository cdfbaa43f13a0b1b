"""kill -9, again and again, on one log that is never repaired in between."""

import itertools
import os
import random
import signal
import threading
import traceback
from functools import partial

import pytest
import sqlalchemy as sa

from engine.dealer.dealer import Dealer
from engine.home import Home
from tests.support.crowd import Crowd, broken_promises
from tests.support.dealing import START, Casino
from tests.support.postgres import on_both_databases
from tests.support.processes import Child, needs_fork

pytestmark = [pytest.mark.slow, needs_fork]

KILLS_A_TEST = 50
THREADS = 2


def die_at(point):
    """Points lie before each statement, and on both sides of each commit and each file's sync.

    The process's other threads die wherever they happen to be, inside a commit too.
    """
    points, fsync = itertools.count(), os.fsync

    def pass_point(*_details):
        if next(points) == point:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched_fsync(handle):
        pass_point()
        fsync(handle)
        pass_point()

    sa.event.listen(sa.Engine, "before_cursor_execute", pass_point)
    sa.event.listen(sa.Engine, "commit", pass_point)
    sa.event.listen(sa.Pool, "checkin", pass_point)
    os.fsync = watched_fsync


def new_dealer(home):
    return Dealer(home, itertools.count(START, 200).__next__)  # a checkpoint every few steps


def deal_until_killed(get_dealer, crowd, point, tell):
    dealer, telling = get_dealer(), threading.Lock()
    die_at(point)

    def tell_in_turn(exchanges):
        with telling:
            tell(exchanges)

    def serve(players):
        try:
            while True:
                crowd.play(dealer, players, tell_in_turn)
        except BaseException:
            traceback.print_exc()
            os._exit(1)

    for first in range(1, THREADS):
        threading.Thread(target=serve, args=[crowd.players[first::THREADS]]).start()
    serve(crowd.players[::THREADS])


@pytest.mark.parametrize(
    ("backend", "seed"), [*(("sqlite", seed) for seed in range(4)), ("postgresql", 4)]
)
def test_kills_under_load_lose_nothing_and_double_nothing(casino, seed):
    casino.dealer.database.close()
    crowd = Crowd(casino.game, 8)
    with new_dealer(casino.home) as standby:
        for _ in range(3):
            crowd.play(standby)
    for life, point in enumerate(random.Random(seed).sample(range(120), KILLS_A_TEST)):
        # A new dealer takes over, or one that was running already, which is quicker to fork.
        get_dealer = (lambda: standby) if life % 4 else partial(new_dealer, casino.home)
        child = Child(partial(deal_until_killed, get_dealer, crowd, point))
        for exchanges in child.told(exit_code=-signal.SIGKILL):
            crowd.hear(exchanges)
    assert len(crowd.heard) > 2 * KILLS_A_TEST
    casino.restart()
    crowd.finish(casino.dealer)
    assert broken_promises(casino, crowd.heard) == set()


@on_both_databases
def test_kills_during_the_first_use_leave_a_log_that_works(home, database_url):
    def start(point, _tell):
        die_at(point)
        with Dealer(Home(home, database_url), lambda: START) as dealer:
            while True:
                dealer.checkpoint()

    for point in (10, 20, 30, 45, 20, 25, 30, 35, 40, 45, 50):
        Child(partial(start, point)).told(exit_code=-signal.SIGKILL)
    casino = Casino(home, database_url=database_url)
    crowd = Crowd(casino.game, 2)
    crowd.finish(casino.dealer)
    assert casino.sql("SELECT count(*) FROM records WHERE type = 'genesis'") == [(1,)]
    assert broken_promises(casino, crowd.heard) == set()
