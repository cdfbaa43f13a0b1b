"""What the service's tests share: a player over plain HTTP, waiting, and a server that lies."""

import json
import random
import re
import threading
import time
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from audit.service import analysis_pool
from audit.service.analysis_pool import AnalysisPool
from rng.commitments import client_commitment
from tests.support.dealing import Casino
from tests.support.serving import http_client, serving

PATIENCE_SECONDS = 300
BLACKJACK = "blackjack-classic"
BETS = {
    BLACKJACK: {"seats": [100]},
    "blackjack-3-hand": {"seats": [100, 0, 200]},
    "mega-jack": {"coin": 100, "coins": 5, "hands": 5},
}

_par_sheet, _strategy = analysis_pool.par_sheet, analysis_pool.strategy
_GAMES = {}


def wait_for(condition):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return result


def refusal(response):
    assert response.json().keys() == {"error", "message"}
    return response.status_code, response.json()["error"]


def sign_in(http, token, **form):
    csrf = re.search(r'name="csrf" value="(\w+)"', http.get("/sign-in").text)[1]
    return http.post("/sign-in", data={"csrf": csrf, "token": token, **form})


def token_of(served, role):
    return served.service.access.holders([served.tokens[role]])[served.tokens[role]]


@contextmanager
def shared_service(tmp_path_factory, **settings):
    """For a module's tests, which must then leave the clock and each other's players alone."""
    casino = Casino(tmp_path_factory.mktemp("service") / "home")
    with serving(casino, **settings) as served:
        served.casino = casino
        yield served


@cache
def _analysed(job, digest):
    return _par_sheet(_GAMES[digest], False) if job is _par_sheet else job(_GAMES[digest])


@contextmanager
def quick_analyses():
    """In this process, once for each game, and without the full PAR sheet's simulation."""

    async def run(_pool, job, about, *arguments):
        if job not in (_par_sheet, _strategy):
            return job(about, *arguments)
        _GAMES[about.digest] = about
        return _analysed(job, about.digest)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(AnalysisPool, "run", run)
        yield


class Player:
    """Its seeds follow from its name."""

    def __init__(self, served, name, role="operator"):
        self.http, self.name, self.random = served.http(role), name, random.Random(name)
        self.mode = "demo" if role == "tester" else "real"
        self._games, self._seeds = served.service.games, {}

    def terms(self, game=BLACKJACK, **changes):
        seed = self.random.randbytes(32)
        commitment = client_commitment(seed).hex()
        self._seeds[commitment] = seed.hex()
        return {
            "client_commitment": commitment,
            "rules_digest": self._games[game].digest.hex(),
            "bet": BETS[game],
            "player": self.name,
            "channel": "web",
            "mode": self.mode,
            "client_seed_by": "player",
        } | changes

    def seed_of(self, opened):
        return self._seeds[json.loads(opened["records"][0])["client_commitment"]]

    def post(self, path, body=None):
        response = self.http.post(f"/v1/rounds{path}", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def open(self, game=BLACKJACK, **changes):
        return self.post("", self.terms(game, **changes))

    def deal(self, opened):
        return self.post(f"/{opened['round_id']}/deal", {"client_seed": self.seed_of(opened)})

    def act(self, step, action):
        return self.post(
            f"/{step['round_id']}/actions", {"seq": step["next_seq"], "action": action}
        )

    def resume(self, step):
        return self.post(f"/{step['round_id']}/resume")

    def finish(self, step):
        while step["turn"]:
            step = self.act(step, self.random.choice(step["turn"]["actions"]))
        return step

    def play(self, game=BLACKJACK, **changes):
        return self.finish(self.deal(self.open(game, **changes)))

    def awaiting(self, action):
        while True:
            step = self.deal(self.open())
            if step["turn"] and action in step["turn"]["actions"]:
                return step
            self.finish(step)


class Middleman(ThreadingHTTPServer):
    """Passes requests on. `alter(path, status, reply)` gives the status and the reply to send back.

    A status of None hangs up, and one of "cut" sends half the reply.
    """

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url, self.upstream = f"http://127.0.0.1:{self.server_port}", http_client(upstream)
        self.alter = lambda _path, status, reply: (status, reply)

    def rewrite(self, ending, change):
        """`change` edits the JSON of each good reply to a path with this ending."""

        def alter(path, status, reply):
            if status != 200 or not path.partition("?")[0].endswith(ending):
                return status, reply
            change(document := json.loads(reply))
            return status, json.dumps(document).encode()

        self.alter = alter

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005]).start()
        return self

    def __exit__(self, *_error):
        self.shutdown()
        self.server_close()
        self.upstream.close()


class _Relay(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name: self.headers[name] for name in ("Authorization", "Content-Type")}
        answer = self.server.upstream.request(
            self.command, self.path, content=body, headers=headers
        )
        status, reply = self.server.alter(self.path, answer.status_code, answer.content)
        if status:
            self.send_response_only(200 if status == "cut" else status)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply[: len(reply) // 2] if status == "cut" else reply)

    do_GET = do_POST = relay  # noqa: N815
