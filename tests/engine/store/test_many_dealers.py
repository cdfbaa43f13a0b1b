import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from engine.catalog.files import load_game
from engine.dealer.custody import rotate_key
from engine.dealer.dealer import Dealer
from engine.dealer.keyring import Keyring
from engine.dealer.requests import Act, Reply
from engine.errors import ConflictError, UnavailableError
from engine.home import Home
from engine.store.writing import Writer
from tests.support.crowd import Crowd, broken_promises, verified
from tests.support.dealing import START, Casino
from tests.support.postgres import on_both_databases, on_postgresql
from tests.support.processes import Child, needs_fork

pytestmark = [pytest.mark.slow, needs_fork]


def together(count, work):
    """What each of several processes told. `meet` waits for all of them."""
    barrier = multiprocessing.get_context("fork").Barrier(count)

    def run(number, tell):
        try:
            work(number, barrier.wait, tell)
        except BaseException:
            barrier.abort()
            raise

    children = [Child(partial(run, number)) for number in range(count)]
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(Child.told, children))


@on_both_databases
def test_dealers_that_start_at_once_found_one_log_and_answer_repeats_alike(home, database_url):
    game = load_game("blackjack-classic")

    def work(number, meet, tell):
        crowd = Crowd(game, 8)
        meet()
        with Dealer(Home(home, database_url), lambda: START) as dealer:
            dealer.offer(game)
            for _ in range(10):
                meet()
                # In opposite orders, which would deadlock if rounds were locked as they came.
                crowd.play(dealer, crowd.players[:: 1 if number % 2 else -1])
        tell(crowd.heard)

    heard = [exchange for (told,) in together(4, work) for exchange in told]
    casino = Casino(home, database_url=database_url)
    with casino.dealer.database:
        counts = dict(casino.sql("SELECT type, count(*) FROM records GROUP BY type"))
    assert (counts["genesis"], counts["key"], counts["rules"]) == (1, 3, 1)
    assert counts["open"] + counts["deal"] + counts["action"] == 8 * 10
    assert broken_promises(casino, heard) == set()


@on_both_databases
def test_of_actions_that_race_between_processes_exactly_one_is_taken(casino):
    rounds = [casino.awaiting("double") for _ in range(12)]
    casino.dealer.database.close()
    actions = ("stand", "double", "hit")

    def work(number, meet, tell):
        with Dealer(casino.home, lambda: START) as dealer:
            for dealt in rounds:
                meet()
                (answer,) = dealer.ask_all([Act(dealt.round_id, dealt.next_seq, actions[number])])
                tell(type(answer))

    for dealt, kinds in zip(rounds, zip(*together(3, work), strict=True), strict=True):
        assert (kinds.count(Reply), kinds.count(ConflictError)) == (1, 2)
        taken = [each.action for each in casino.records(dealt) if hasattr(each, "action")]
        assert taken == [actions[kinds.index(Reply)]]
    assert verified(casino).verdict == "pass"


@on_both_databases
def test_keys_are_rotated_under_running_dealers(casino):
    casino.dealer.database.close()
    keyring = Keyring(casino.home)

    def work(number, meet, tell):
        crowd = Crowd(casino.game, 9)
        with Dealer(casino.home, lambda: START) as dealer:
            for purpose in ("receipt", "checkpoint") * 4:
                meet()
                if number == 0:
                    with dealer.database.writing(alone=True) as log:
                        rotate_key(log, keyring, keyring.root(), purpose, START)
                for _ in range(2):
                    crowd.play(dealer, crowd.players[number::3])
                    dealer.checkpoint()
        tell(crowd.heard)

    heard = [exchange for (told,) in together(3, work) for exchange in told]
    assert len({reply.entries[-1].key_id for _, reply in heard}) >= 4
    assert broken_promises(casino, heard) == set()


@on_postgresql
def test_a_seed_that_two_dealers_draw_at_once_stops_the_second(casino, monkeypatch):
    casino.entropy = lambda _size: bytes(range(64))
    has_used_any = Writer.has_used_any

    def overtaken(log, fingerprints):
        monkeypatch.setattr(Writer, "has_used_any", has_used_any)
        answer = has_used_any(log, fingerprints)
        other.ask(casino.open_request())
        return answer

    with Dealer(casino.home, lambda: START, casino.entropy) as other:
        monkeypatch.setattr(Writer, "has_used_any", overtaken)
        with pytest.raises(UnavailableError, match=r"has stopped.*given before"):
            casino.open()
    assert casino.sql("SELECT count(*) FROM rounds") == [(1,)]
