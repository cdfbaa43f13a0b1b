"""Rounds over HTTP: retries, races, money, deadlines and restores."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from audit.service import dealer_queue
from engine.dealer.keyring import Keyring
from engine.dealer.restoring import restore
from tests.audit.service.harness import BETS, Player, refusal, shared_service, token_of, wait_for
from tests.support.postgres import on_both_databases
from tests.support.serving import serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with shared_service(tmp_path_factory) as served:
        yield served


def listing(casino, step):
    with casino.dealer.database.reading() as log:
        return log.summaries([step["round_id"]])[step["round_id"]]


def totals(money):
    return sum(each["take"] for each in money), sum(each["pay"] for each in money)


def at_once(player, path, bodies):
    gate = threading.Barrier(len(bodies))

    def post(body):
        gate.wait()
        return player.http.post(f"/v1/rounds{path}", json=body)

    with ThreadPoolExecutor(len(bodies)) as threads:
        return list(threads.map(post, bodies))


@pytest.mark.parametrize("game", BETS)
def test_every_request_can_be_repeated_and_the_money_is_the_logs(served, game):
    player, regulator = Player(served, game), served.http("regulator")
    post, sent = player.post, []

    def post_twice(path, body=None):
        sent.append((path, body, post(path, body)))
        assert post(path, body) == sent[-1][2]
        return sent[-1][2]

    player.post = post_twice
    for _ in range(4):
        sent.clear()
        last = player.play(game)
        assert [post(path, body) for path, body, _step in sent] == [step for *_, step in sent]
        money = [each for *_, step in sent for each in step["money"]]
        assert [each["key"] for each in money] == [
            f"{last['round_id']}:{seq}" for seq in sorted({each["seq"] for each in money})
        ]
        replay = regulator.get(f"/v1/rounds/{last['round_id']}").json()
        assert (replay["verdict"], replay["status"]) == ("pass", "closed")
        assert totals(money) == (replay["staked"], replay["paid"]) == (last["staked"], last["paid"])
        assert player.resume(last)["money"] == money


@pytest.mark.parametrize(("action", "further"), [("double", 100), ("split", 100), ("insure", 50)])
def test_a_further_stake_is_taken_at_its_own_step(served, action, further):
    player = Player(served, action)
    dealt = player.awaiting(action)
    step = player.act(dealt, action)
    assert step["money"][0] == {
        "key": f"{dealt['round_id']}:2",
        "seq": 2,
        "take": further,
        "pay": 0,
    }
    last = player.finish(step)
    logged = listing(served.casino, last)
    assert totals(player.resume(last)["money"]) == (logged.staked, logged.paid)


def test_a_charset_in_the_content_type_changes_no_reply(served):
    player = Player(served, "either way")
    dealt = player.awaiting("stand")
    path, with_charset = f"/v1/rounds/{dealt['round_id']}", "application/json; charset=utf-8"
    for url, body, status in [
        ("/v1/rounds", player.terms(), 200),
        (f"{path}/actions", {"seq": 2, "action": "fold"}, 409),
        (f"{path}/actions", {"seq": 2, "action": "stand"}, 200),
        (f"{path}/deal", {"client_seed": "0" * 64}, 400),
    ]:
        plain = player.http.post(url, json=body)
        again = player.http.post(url, json=body, headers={"Content-Type": with_charset})
        assert (plain.status_code, plain.json()) == (status, again.json())
        assert (again.status_code, again.headers["content-type"]) == (status, "application/json")


@on_both_databases
def test_racing_requests_take_a_step_once(casino):
    with serving(casino) as served:
        player = Player(served, "racer")
        terms = player.terms()
        openings = at_once(player, "", [terms, terms | {"bet": {"seats": [200]}}] * 3)
        dealt = player.awaiting("hit")
        rivals = [{"seq": dealt["next_seq"], "action": each} for each in ("hit", "stand")]
        actions = at_once(player, f"/{dealt['round_id']}/actions", rivals * 3)
        for answers in (openings, actions):
            won, lost = sorted([answers[::2], answers[1::2]], key=lambda it: it[0].status_code)
            assert {(each.status_code, each.text) for each in won} == {(200, won[0].text)}
            assert {refusal(each) for each in lost} == {(409, "conflict")}
        assert player.resume(dealt)["records"][2:] == won[0].json()["records"]


def test_wrong_steps_are_refused_and_change_nothing(served):
    player = Player(served, "clumsy")
    opened, dealt = player.open(), player.awaiting("hit")
    before = player.resume(opened), player.resume(dealt)
    for step, path, body, expected in [
        (opened, "deal", {"client_seed": "0" * 64}, (400, "bad_request")),
        (opened, "actions", {"seq": 1, "action": "hit"}, (409, "conflict")),
        (dealt, "actions", {"seq": 3, "action": "hit"}, (409, "conflict")),
        (dealt, "actions", {"seq": 2, "action": "hold:1"}, (409, "illegal_action")),
        (dealt, "actions", {"seq": "2", "action": "hit"}, (400, "bad_request")),
        (dealt, "cancel", {}, (404, "not_found")),
        ({"round_id": "0" * 32}, "resume", None, (404, "not_found")),
    ]:
        response = player.http.post(f"/v1/rounds/{step['round_id']}/{path}", json=body)
        assert refusal(response) == expected
    assert (player.resume(opened), player.resume(dealt)) == before
    listed = player.http.get("/v1/open-rounds", params={"player": "clumsy"}).json()["rounds"]
    assert {each["round_id"] for each in listed} == {opened["round_id"], dealt["round_id"]}


def test_odd_openings_are_refused_in_words(served):
    player = Player(served, "odd")
    changes = [
        *({"player": each} for each in ("", "a\0b", "\ud800", "x" * 129, "a\n", 7)),
        *(
            {"bet": {"seats": each}}
            for each in ([], [0], [-100], [1e2], [True], [2**53], [10**999])
        ),
        *({"bet": each} for each in ({}, {"\ud800": 1}, {"\0": 1}, {"é": 1}, {"seats": 100})),
        {"rules_digest": "0" * 64},
        {"\ud800": 1},
    ]
    bodies = [json.dumps(player.terms(**each)).encode() for each in changes]
    for body in [*bodies, b"", b"{", b"\xff", b"[" * 8000, b"9" * 8000, b"NaN"]:
        headers = {"Content-Type": "application/json"}
        response = player.http.post("/v1/rounds", content=body, headers=headers)
        assert refusal(response) == (400, "bad_request"), body
    name = "<b>Zoë 🂡 %_'"
    assert listing(served.casino, player.open(player=name)).player == name


def test_a_tester_meets_only_its_own_demo_rounds(served):
    tester = Player(served, f"tester-{token_of(served, 'tester').id}", "tester")
    operator = Player(served, "customer")
    real = operator.open(player=tester.name)
    for change in ({"mode": "real"}, {"player": "customer"}):
        response = tester.http.post("/v1/rounds", json=tester.terms(**change))
        assert refusal(response) == (403, "forbidden")
        assert tester.name in response.json()["message"]
    for step in (real, operator.open(mode="demo")):
        path, seed = f"/v1/rounds/{step['round_id']}", {"client_seed": operator.seed_of(step)}
        assert refusal(tester.http.post(f"{path}/resume")) == (404, "not_found")
        assert refusal(tester.http.post(f"{path}/deal", json=seed)) == (404, "not_found")
    own = tester.open()["round_id"]
    for path in (real["round_id"], f"{real['round_id']}/bundle", own[:31]):
        assert refusal(tester.http.get(f"/v1/rounds/{path}")) == (404, "not_found")
    assert tester.http.get(f"/v1/rounds/{own}").json()["status"] == "open"
    assert refusal(tester.http.get("/v1/open-rounds?player=customer")) == (403, "forbidden")
    listed = tester.http.get(f"/v1/open-rounds?player={tester.name}").json()["rounds"]
    assert [each["round_id"] for each in listed] == [own]


def test_the_service_ends_overdue_rounds_unasked(casino, monkeypatch):
    monkeypatch.setattr(dealer_queue, "_TICK_SECONDS", 0.005)
    with serving(casino) as served:
        player = Player(served, "absent")
        dealt, opened = player.awaiting("stand"), player.open()
        casino.now += 1000 * casino.game.table.deal_deadline_seconds
        wait_for(lambda: listing(casino, opened).status == "void")
        assert listing(casino, dealt).status == "open"
        casino.now += 1000 * casino.game.table.play_deadline_seconds
        wait_for(lambda: listing(casino, dealt).status == "closed")

        assert totals(player.resume(opened)["money"]) == (100, 100)
        late = {"seq": 2, "action": "stand"}
        response = player.http.post(f"/v1/rounds/{dealt['round_id']}/actions", json=late)
        assert refusal(response) == (409, "conflict")
        resumed = player.resume(dealt)
        assert json.loads(resumed["records"][2])["by"] == "timeout"
        assert totals(resumed["money"]) == (100, listing(casino, dealt).paid)


def test_a_frozen_round_gives_its_stakes_and_takes_no_step(casino):
    with serving(casino) as served:
        player = Player(served, "unlucky")
        while (split := player.act(player.awaiting("split"), "split"))["status"] != "open":
            pass
        restore(casino.home, Keyring(casino.home).root(), casino.now, None)
        action = {"seq": split["next_seq"], "action": "stand"}
        response = player.http.post(f"/v1/rounds/{split['round_id']}/actions", json=action)
        assert refusal(response) == (409, "conflict")
        frozen = player.resume(split)
        assert (frozen["status"], frozen["turn"], frozen["hands"]) == ("frozen", None, [])
        assert totals(frozen["money"]) == (200, 0)
        assert player.play()["status"] == "closed"


def test_rules_that_are_withdrawn_still_finish_their_rounds(casino):
    with serving(casino) as served:
        player = Player(served, "loyal")
        terms, later = player.terms(), player.terms()
        opened = player.post("", terms)
    with serving(casino, games=("mega-jack",)) as served:
        player.http = served.http("operator")
        assert refusal(player.http.post("/v1/rounds", json=later)) == (400, "bad_request")
        assert player.post("", terms) == opened
        assert player.finish(player.deal(opened))["status"] == "closed"
        rules = served.http().get(f"/v1/rules/{terms['rules_digest']}").json()
        assert rules["game"] == "blackjack-classic"


def test_one_round_at_a_time(casino):
    with serving(casino, one_round_at_a_time=True) as served:
        player = Player(served, "p")
        opened, terms = player.open(), player.terms()
        refused = player.http.post("/v1/rounds", json=terms)
        assert refusal(refused) == (409, "too_many_open_rounds")
        assert opened["round_id"] in refused.json()["message"]
        player.finish(player.deal(opened))
        assert player.post("", terms)["status"] == "open"
