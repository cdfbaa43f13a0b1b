"""/healthz, the metrics and the log lines."""

import json
import shutil

import pytest
from prometheus_client.parser import text_string_to_metric_families

from audit.service import dealer_queue
from engine.dealer import dealer
from engine.dealer.clock_guard import ClockGuard
from engine.ledger.notes import read_note
from rng.errors import GeneratorError
from tests.audit.service.harness import Player, refusal, token_of, wait_for
from tests.support.postgres import on_postgresql
from tests.support.serving import serving

pytestmark = pytest.mark.slow


@pytest.fixture
def served(casino, monkeypatch):
    monkeypatch.setattr(dealer_queue, "_TICK_SECONDS", 0.005)
    with serving(casino) as served:
        yield served


def metrics(http):
    families = text_string_to_metric_families(http.get("/metrics").text)
    return {(it.name, *it.labels.values()): it.value for each in families for it in each.samples}


def wait_for_health(served, status):
    with served.http() as http:
        wait_for(lambda: http.get("/healthz").status_code == status)


def test_a_failed_self_test_stops_dealing_for_good(served, monkeypatch):
    def fail():
        raise GeneratorError("A known answer was wrong.")

    player = Player(served, "p")
    round_id = player.play()["round_id"]
    with monkeypatch.context() as patch:
        patch.setattr(dealer, "self_test", fail)
        wait_for_health(served, 503)
    response = player.http.post("/v1/rounds", json=player.terms())
    assert refusal(response) == (503, "unavailable")
    assert "A known answer was wrong" in response.json()["message"]
    assert metrics(player.http)["cutcard_dealing",] == 0
    assert served.http("regulator").get(f"/v1/rounds/{round_id}").status_code == 200


def test_a_lost_file_is_reported_until_it_is_back_and_named_only_to_staff(served, casino):
    player, tester = Player(served, "p"), token_of(served, "tester").only_player
    terms, aside = player.terms(), casino.home.folder / "aside"
    casino.home.database.rename(aside)
    wait_for_health(served, 503)
    assert "log.sqlite3" in player.http.post("/v1/rounds", json=terms).json()["message"]
    demo = terms | {"mode": "demo", "player": tester}
    for response in (
        served.http().get("/healthz"),
        served.http("tester").post("/v1/rounds", json=demo),
    ):
        assert refusal(response) == (503, "unavailable")
        assert "sqlite" not in response.text
    aside.rename(casino.home.database)
    wait_for_health(served, 200)
    assert player.post("", terms)["status"] == "open"


@on_postgresql
def test_a_lost_postgresql_is_reported_until_it_is_back(served, postgres, database_url):
    name, player = database_url.partition("?")[0].rpartition("/")[2], Player(served, "p")
    opened = player.open()
    postgres.run_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    postgres.disconnect(name)
    wait_for_health(served, 503)
    assert refusal(player.http.post("/v1/rounds", json=player.terms())) == (503, "unavailable")
    postgres.run_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    wait_for_health(served, 200)
    assert player.finish(player.deal(opened))["status"] == "closed"


@pytest.mark.parametrize("purpose", ["receipt", "checkpoint"])
def test_a_rotation_in_another_home_is_reported_until_the_key_is_copied(
    served, casino, audit, tmp_path, monkeypatch, purpose
):
    player, keys = Player(served, "p"), tmp_path / "other" / "keys"
    opened = player.open()
    shutil.copytree(casino.home.keys, keys)
    monkeypatch.setenv("CUTCARD_HOME", str(keys.parent))
    monkeypatch.setenv("CUTCARD_DATABASE_URL", casino.url)
    name = f"{purpose}-{audit('keys', 'rotate', purpose, '--json').json['id']}.key"
    wait_for_health(served, 503)
    assert name in served.service.dealer_queue.trouble
    shutil.copy(keys / name, casino.home.keys)
    wait_for_health(served, 200)
    assert player.finish(player.deal(opened))["status"] == "closed"


def test_a_seal_key_that_changes_is_reported_before_any_restart(served, casino):
    key = casino.home.keys / "seal.key"
    backup = key.read_bytes()
    key.write_bytes(b"ab" * 32)
    wait_for_health(served, 503)
    key.write_bytes(backup)
    wait_for_health(served, 200)


def test_a_jump_of_the_clock_is_reported_and_ends_no_round(served, casino):
    player, right = Player(served, "p"), casino.now
    opened = player.open()
    casino.dealer.clock_guard = ClockGuard(right, stopwatch=lambda: 0)
    casino.now += 40 * 86_400_000
    wait_for_health(served, 503)
    resumed = player.http.post(f"/v1/rounds/{opened['round_id']}/resume")
    assert refusal(resumed) == (503, "unavailable")
    casino.now = right
    wait_for_health(served, 200)
    assert player.finish(player.deal(opened))["status"] == "closed"


def test_a_database_that_never_answers_is_reported(served, casino, monkeypatch):
    with casino.dealer.database.writing(), monkeypatch.context() as patch:
        patch.setattr(dealer_queue, "_STALLED_SECONDS", 0.1)
        wait_for_health(served, 503)
    wait_for_health(served, 200)


def test_a_closed_service_opens_no_round_but_finishes_the_others(served):
    player = Player(served, "p")
    terms = player.terms()
    opened = player.post("", terms)
    served.service.dealer_queue.admission.closed_because = "The build has changed."
    assert served.http().get("/healthz").status_code == 503
    assert refusal(player.http.post("/v1/rounds", json=player.terms())) == (503, "unavailable")
    assert player.finish(player.deal(player.post("", terms)))["round_id"] == opened["round_id"]


def test_requests_are_counted_and_logged_by_route_never_by_path(casino, capsys):
    with serving(casino) as served:
        player, token_id = Player(served, "private"), token_of(served, "operator").id
        opened = player.open()
        player.deal(opened), player.http.get("/private?private"), player.http.get("/v1/rounds")
        counted = metrics(player.http)
    deal = "POST /v1/rounds/{round_id}/deal"
    for labels in ((deal, "200"), ("other", "404"), ("GET /v1/rounds", "403")):
        assert counted["cutcard_requests_total", *labels] == 1
    assert counted["cutcard_request_seconds_count", deal] == counted["cutcard_dealing",] == 1
    logged = capsys.readouterr().err
    (line,) = (each for each in map(json.loads, logged.splitlines()) if each.get("route") == deal)
    assert (line["status"], line["token"], line["round"]) == (200, token_id, opened["round_id"])
    for secret in ("private", player.seed_of(opened), served.tokens["operator"]):
        assert secret not in logged + str(counted)
    with casino.dealer.database.reading() as log:
        assert read_note(log.tree.newest_checkpoint()).checkpoint.size == log.tree.size()
        assert not list(log.outside_the_tree())
