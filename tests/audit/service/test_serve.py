"""`audit serve` as a process of its own."""

import json
import os
import re
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from importlib.resources import files

import pytest

from audit.service.client import Client
from engine.home import Home
from engine.store.database import Database
from tests.audit.service.harness import BETS, PATIENCE_SECONDS, sign_in, wait_for
from tests.support.postgres import on_postgresql
from tests.support.serving import http_client

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs signals and process groups"),
    pytest.mark.usefixtures("real_clock"),
]

_WORKER_FAILED = "A worker process could not run. The messages above say why."


class Server:
    def __init__(self, log, *options):
        command = [sys.executable, "-c", "from audit.cli.main import main; main()", "serve"]
        with log.open("wb") as errors:
            self.process = subprocess.Popen(
                [*command, "--port", "0", *options],
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
                # Under nohup, the server would ignore this signal too.
                preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
            )
        self._log, self._output = log, b""

    def listening(self):
        while b"\n" not in self._output:
            assert self._read(), self._log.read_text()
        self.url = re.search(r"http://[\d.:]+", self._output.decode())[0]
        return self

    def errors(self):
        return self._log.read_text().split("\n")[:-1]

    def events(self, name):
        lines = [each for each in self.errors() if _WORKER_FAILED not in each]
        return [each for each in map(json.loads, lines) if each["event"] == name]

    def ended(self):
        """Its children share its output, so that closes only when no orphan is left."""
        while self._read():
            pass
        return self.process.wait(), self._output.decode()

    def _read(self):
        assert select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]
        self._output += (more := self.process.stdout.read1())
        return more


@pytest.fixture
def start(tmp_path):
    servers = []

    def start(*options):
        servers.append(Server(tmp_path / f"{len(servers)}.log", *options))
        return servers[-1].listening()

    yield start
    for each in servers:
        if each.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(each.process.pid, signal.SIGKILL)
            each.process.wait()


def play(url, token):
    client = Client(url, token, Home.from_environment().root_key.read_text(), PATIENCE_SECONDS)
    return client.act(client.deal(client.open("mega-jack", BETS["mega-jack"], "p")), "hold:1")


def assert_all_is_under_a_checkpoint():
    with Database.for_reading(Home.from_environment()) as database, database.reading() as log:
        assert log.tree.signed_size() == log.tree.size()
        assert not list(log.outside_the_tree())


def test_first_tokens_are_shown_once_and_either_signal_stops_it_cleanly(start, audit):
    outputs = []
    for stop in (signal.SIGTERM, signal.SIGINT):
        server = start()
        assert http_client(server.url).get("/healthz").status_code == 200
        last = play(server.url, audit("tokens", "create", "--role", "operator").out)
        server.process.send_signal(stop)
        code, output = server.ended()
        assert code == 0
        assert_all_is_under_a_checkpoint()
        assert server.events("request")[-1]["round"] == last.round_id
        outputs.append(dict(re.findall(r"(\w+) +(cutcard_\w+)", output)))
    assert [*map(list, outputs)] == [["regulator", "tester"], []]
    assert audit("log", "verify", "--json").json["rounds"] == 2


def test_the_log_is_verified_in_the_background(start, audit):
    token = audit("tokens", "create", "--role", "operator").out.strip()
    server = start("--workers", "2", "--game", "mega-jack")
    http = http_client(server.url, {"Authorization": f"Bearer {token}"})
    wait_for(lambda: "cutcard_log_sound 1.0" in http.get("/metrics").text)


def test_dealing_goes_on_if_verification_can_keep_no_files(start, audit, home):
    token = audit("tokens", "create", "--role", "operator").out.strip()
    (home / "verification").write_text("in the folder's way")
    server = start("--game", "mega-jack")
    assert wait_for(lambda: server.events("trouble"))[0]["chore"] == "verify"
    play(server.url, token)
    http = http_client(server.url, {"Authorization": f"Bearer {token}"})
    assert "cutcard_log_sound 0.0" in http.get("/metrics").text


def test_a_kill_leaves_no_analyst_behind(start, audit):
    token = audit("tokens", "create", "--role", "tester").out.strip()
    server = start("--game", "blackjack-classic")
    http = http_client(server.url, {"Authorization": f"Bearer {token}"})
    rtp = http.get("/v1/games/blackjack-classic/rtp").json()["rtp"]
    assert rtp["decimal"].startswith("0.99")
    server.process.kill()
    code, output = server.ended()
    assert (code, "cutcard_" in output) == (-signal.SIGKILL, False)


def test_what_stops_it_from_starting_is_said_in_words(audit, home, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_arguments: None)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        run = audit("serve", "--port", port)
        assert (run.code, run.out) == (4, "")
        assert f"port {port} (Address already in use); change --host or --port" in run.err
        for games in (["no-such-game"], ["mega-jack", "mega-jack"]):
            assert audit("serve", "--port", port, *(f"--game={each}" for each in games)).code == 2
    assert not home.exists()
    home.write_text("")
    run = audit("serve", "--port", 0)
    assert (run.code, "CUTCARD_HOME" in run.err) == (4, True)


@pytest.mark.parametrize(
    ("send", "stop", "code"),
    [
        (os.kill, signal.SIGTERM, 0),
        (os.killpg, signal.SIGINT, 0),  # as a terminal sends Ctrl-C
        (os.kill, signal.SIGHUP, -signal.SIGHUP),
    ],
)
def test_a_signal_stops_every_worker_cleanly(start, audit, send, stop, code):
    token = audit("tokens", "create", "--role", "operator").out.strip()
    server = start("--workers", "2", "--game", "mega-jack")
    wait_for(lambda: len(server.events("started")) == 2)
    play(server.url, token)
    send(server.process.pid, stop)
    assert server.ended()[0] == code
    assert_all_is_under_a_checkpoint()
    assert {json.loads(line)["level"] for line in server.errors()} == {"info"}


def test_a_worker_that_cannot_start_stops_the_service(start, tmp_path):
    game = tmp_path / "game.toml"
    game.write_bytes((files("paytables") / "mega-jack.toml").read_bytes())
    server = start("--workers", "2", "--game", str(game))
    wait_for(lambda: len(server.events("started")) == 2)
    game.unlink()
    os.kill(server.events("started")[0]["pid"], signal.SIGKILL)
    assert server.ended()[0] == 4
    assert "game.toml" in server.events("trouble")[0]["message"]
    assert server.errors()[-1].endswith(_WORKER_FAILED)


@on_postgresql
def test_workers_share_all_are_replaced_and_end_with_their_parent(start, audit, database_url):
    token = audit("tokens", "create", "--role", "operator").out.strip()
    server = start("--workers", "2")
    wait_for(lambda: len(server.events("started")) == 2)
    sign_in(http := http_client(server.url), token)
    played = play(server.url, token)
    for each in server.events("started"):
        os.kill(each["pid"], signal.SIGKILL)
    wait_for(lambda: len(server.events("started")) == 4)
    killed = {(each["pid"], -signal.SIGKILL) for each in server.events("started")[:2]}
    assert {(each["pid"], each["code"]) for each in server.events("worker-ended")} == killed

    other = http_client(server.url, {"Cookie": f"cutcard={http.cookies['cutcard']}"})
    assert 'requests_total{route="POST /v1/rounds",status="200"} 1.0' in other.get("/metrics").text
    server.process.kill()
    server.ended()
    assert_all_is_under_a_checkpoint()
    assert audit("replay", played.round_id).code == 0
