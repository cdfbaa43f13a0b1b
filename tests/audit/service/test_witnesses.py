"""The service sends checkpoints to its witnesses, and deals whatever they do."""

import time

import pytest

from audit.log_io.cosigning import read_witnesses
from audit.service import witnesses
from audit.service.client import Client
from tests.support.desk import open_desk
from tests.support.postgres import on_both_databases
from tests.support.serving import serving
from tests.support.witness import open_witness, running_witness

pytestmark = pytest.mark.slow

desk = pytest.fixture(open_desk, name="desk")
witness = pytest.fixture(open_witness, name="witness")


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr(witnesses, "TICK_SECONDS", 0.02)


def serving_with(casino, *asked):
    given = read_witnesses([each.url for each in asked], [each.key for each in asked])
    return serving(casino, witnesses=given)


def play(served):
    client = Client(served.url, served.tokens["operator"], served.root_key)
    step = client.deal(client.open("blackjack-classic", {"seats": [100]}, player="a"))
    while step.actions:
        step = client.act(step, step.actions[-1])
    client.close()
    return step.round_id


def eventually(condition):
    for _ in range(300):
        if condition():
            return True
        time.sleep(0.02)
    return False


def log_page(served):
    with served.http("regulator") as http:
        return http.get("/log").text


@on_both_databases
def test_a_silent_witness_holds_up_neither_play_nor_another(casino, desk, witness, audit):
    with running_witness(casino, "mute") as mute:
        mute.fault = "silent"
        with serving_with(casino, mute, witness) as served:
            assert mute.was_asked.wait(60)
            round_id = play(served)
            server = ("--server", served.url, "--token", served.tokens["regulator"])
            replay = ("replay", round_id, *server, "--witness-key", witness.key)

            def is_cosigned_a_moment_later():
                casino.now += 100
                return audit(*replay).code == 0

            assert eventually(is_cosigned_a_moment_later), log_page(served)
            assert audit(*replay, "--witness-key", mute.key).code == 3


def test_a_failing_witness_shows_on_the_log_page_until_it_recovers(casino, witness):
    witness.reply = 503, "<b>busy</b>"
    with serving_with(casino, witness) as served:
        assert eventually(lambda: "status 503" in log_page(served))
        assert "<b>busy" not in log_page(served)
        play(served)
        with served.http() as http:
            assert http.get("/healthz").status_code == 200
        witness.reply = None
        assert eventually(lambda: ">cosigning<" in log_page(served))
        assert "status 503" not in log_page(served)


def test_an_idle_log_is_cosigned_again_after_a_minute(casino, witness):
    def count():
        return casino.sql("SELECT count(*), count(DISTINCT size) FROM cosignatures")[0]

    with serving_with(casino, witness):
        assert eventually(lambda: count()[0] >= 1)
        for expected in (2, 3):
            casino.now += 60_000
            assert eventually(lambda: count()[0] == expected)  # noqa: B023
        assert count()[1] < 3
