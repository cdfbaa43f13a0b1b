"""Each limit, and that nobody's excess holds up dealing."""

import asyncio
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, islice

import pytest

from audit.service import connections
from audit.service.auth.rates import RateLimit
from audit.service.errors import RateLimitError
from audit.service.settings import MAX_BODY_BYTES, MAX_HEAD_BYTES, MAX_PAGE_SIZE
from audit.service.threads import Batcher, Readers
from engine.games.fixed_odds.rules import MAX_STAKES
from engine.games.keno.rules import MAX_PICKS
from engine.store.reading import Reader
from tests.audit.service.harness import BLACKJACK, PATIENCE_SECONDS, Player, refusal, shared_service
from tests.support.serving import serving


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with shared_service(tmp_path_factory, max_open_rounds=2) as served:
        yield served


def until_closed(served, sent):
    address = ("127.0.0.1", int(served.url.rpartition(":")[2]))
    with socket.create_connection(address, PATIENCE_SECONDS) as connection:
        connection.sendall(sent)
        return connection.makefile("rb").read()


def test_open_rounds_are_limited_by_player_and_mode_but_repeats_pass(served):
    player = Player(served, "greedy")
    terms = player.terms()
    first, _second, third = player.post("", terms), player.open(), player.terms()
    assert refusal(player.http.post("/v1/rounds", json=third)) == (409, "too_many_open_rounds")
    assert player.post("", terms) == first
    player.open(mode="demo"), player.open(player="another")
    player.finish(player.deal(first))
    player.post("", third)
    assert player.post("", terms) == first


def test_a_crowd_of_openings_cannot_pass_the_limit(served):
    player = Player(served, "crowd")
    with ThreadPoolExecutor(8) as threads:
        openings = [player.terms() for _ in range(8)]
        answers = threads.map(lambda terms: player.http.post("/v1/rounds", json=terms), openings)
        assert sorted(each.status_code for each in answers) == [200] * 2 + [409] * 6


def test_bodies_and_pages_are_limited(served):
    http, body = served.http("operator"), b" " * MAX_BODY_BYTES
    assert refusal(http.post("/v1/rounds", content=body)) == (400, "bad_request")
    assert refusal(http.post("/v1/rounds", content=body + b" ")) == (413, "too_large")
    assert refusal(http.post("/v1/rounds", content=iter([body, b" "]))) == (413, "too_large")
    assert http.post("/sign-in", content=body * 2).status_code == 413
    http = served.http("regulator")
    assert http.get(f"/v1/rounds?limit={MAX_PAGE_SIZE}").status_code == 200
    assert refusal(http.get(f"/v1/rounds?limit={MAX_PAGE_SIZE + 1}")) == (400, "bad_request")
    assert refusal(http.delete("/v1/rounds")) == (405, "method_not_allowed")
    allowed = [http.put(path).headers["Allow"] for path in ("/v1/rounds", "/v1/keys")]
    assert allowed == ["GET, POST", "GET"]


def test_the_largest_legal_bet_is_played_though_its_json_is_indented(casino, tmp_path):
    (file := tmp_path / "wide.toml").write_text(
        f'id = "wide"\nname = "Wide"\nfamily = "keno"\n[rules]\nballs = 100\ndrawn = 20\n'
        f"[pays]\npick_{MAX_PICKS} = {[0] * 10 + [2] * (MAX_PICKS - 9)}\n"
        f"[table]\nmax_bet = {10**12}\n"
    )
    tickets = islice(combinations(range(100, 0, -1), MAX_PICKS), MAX_STAKES)
    stakes = [
        {"wager": f"pick_{MAX_PICKS}", "on": " ".join(map(str, each)), "amount": 10**12}
        for each in tickets
    ]
    with serving(casino, games=(BLACKJACK, str(file))) as served:
        player, digest = (
            Player(served, "\N{SLOT MACHINE}" * 128),
            served.service.games["wide"].digest,
        )
        body = json.dumps(player.terms(bet={"stakes": stakes}, rules_digest=digest.hex()), indent=4)
        opened = player.http.post(
            "/v1/rounds", content=body, headers={"Content-Type": "application/json"}
        )
        assert opened.status_code == 200, opened.text
        assert player.deal(opened.json())["staked"] == MAX_STAKES * 10**12


def test_the_url_and_headers_are_limited(served):
    start = b"GET /healthz HTTP/1.1\r\nConnection: close\r\nPadding: "
    fitting = start.ljust(MAX_HEAD_BYTES - 4, b"x") + b"\r\n\r\n"
    assert until_closed(served, fitting).startswith(b"HTTP/1.1 200")
    assert b"headers exceed 16,384" in until_closed(served, start.ljust(MAX_HEAD_BYTES + 1, b"x"))


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"POST /v1/rou",
        b"POST /v1/rounds HTTP/1.1\r\nContent-Length: 9\r\n\r\n{",
        b"GET /healthz HTTP/1.1\r\n\r\nGET /hea",
    ],
)
def test_a_request_that_never_arrives_loses_its_connection(served, monkeypatch, sent):
    monkeypatch.setattr(connections, "ARRIVAL_SECONDS", 0.02)
    try:
        assert until_closed(served, sent).count(b"HTTP/1.1") <= sent.count(b"healthz")
    except ConnectionError:
        return  # cut before it had read what was sent


@pytest.mark.slow
def test_each_caller_has_a_rate_of_its_own(casino):
    with serving(casino, reading_rate=1, dealing_rate=2) as served:
        now = [0.0]
        served.service.rates = RateLimit(lambda: now[0])
        for role, path, burst in [
            (None, "/v1/keys", 4),
            ("regulator", "/v1/rounds", 4),
            ("operator", "/v1/open-rounds?player=p", 8),
        ]:
            http = served.http(role)
            assert [http.get(path).status_code for _ in range(burst)] == [200] * burst
            response = http.get(path)
            assert refusal(response) == (429, "rate_limited")
            now[0] += int(response.headers["Retry-After"])
            assert http.get(path).status_code == 200
        guesser = served.http()
        guesser.headers["Authorization"] = "Bearer guess"
        assert [guesser.get("/metrics").status_code for _ in range(3)] == [401, 401, 429]
        assert guesser.get("/healthz").status_code == 200


def test_slow_searches_hold_up_nothing_that_play_needs(served, monkeypatch):
    searching, released = threading.Semaphore(0), threading.Event()

    def count(_log, _wanted):
        searching.release()
        released.wait()
        return 0

    monkeypatch.setattr(Reader, "count", count)
    regulator, player = served.http("regulator"), Player(served, "busy")
    with ThreadPoolExecutor(12) as threads:
        searches = [threads.submit(regulator.get, "/v1/rounds") for _ in range(12)]
        try:
            assert all(searching.acquire(timeout=PATIENCE_SECONDS) for _ in range(2))
            assert player.play()["status"] == "closed"
            for path in ("/v1/keys", "/v1/open-rounds?player=busy", "/metrics", "/healthz"):
                assert player.http.get(path).status_code == 200
        finally:
            released.set()
    assert {each.result().status_code for each in searches} == {200}


def test_only_so_many_reads_may_wait(served):
    readers = Readers(served.casino.dealer.database, threads=1, most_waiting=2)

    async def ask(times):
        questions = (readers.ask(lambda _log: "read") for _ in range(times))
        return [*map(type, await asyncio.gather(*questions, return_exceptions=True))]

    assert asyncio.run(ask(3)) == [str, str, RateLimitError]
    assert asyncio.run(ask(2)) == [str, str]
    readers.close()


def test_one_questions_fault_does_not_fail_its_batch():
    async def ask_together():
        batcher = Batcher(lambda numbers: [6 // each for each in numbers], most=10)
        answers = await asyncio.gather(*map(batcher.ask, (1, 0, 2)), return_exceptions=True)
        await batcher.close()
        return answers

    first, fault, last = asyncio.run(ask_together())
    assert (first, type(fault), last) == (6, ZeroDivisionError, 3)
