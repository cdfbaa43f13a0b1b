"""`audit replay`, `rounds` and `log witness` with --server, honest and lying."""

import json

import pytest

from audit.service import remote
from engine.ledger.notes import ROOT_KEY_NAME, verifier_key
from engine.ledger.signing import Signer
from tests.audit.service.harness import Middleman, shared_service
from tests.support.forgery import cover_up, erase, forge_step
from tests.support.serving import serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with shared_service(tmp_path_factory) as served:
        served.played = [served.casino.play(player="listed") for _ in range(3)]
        served.unfinished = served.casino.awaiting("stand", player="unfinished")
        yield served


@pytest.fixture
def middleman(served):
    with Middleman(served.url) as middleman:
        yield middleman


@pytest.fixture
def ask(audit, served, middleman, monkeypatch):
    monkeypatch.setenv("CUTCARD_TOKEN", served.tokens["regulator"])

    def run(*arguments, key=served.casino.home.root_key):
        return audit(*arguments, "--server", middleman.url, "--key", key, "--json")

    return run


def test_replay_checks_the_bundle_here(ask, served, middleman, home):
    reply, other = served.played[:2]
    run = ask("replay", reply.round_id[:10])
    assert (run.code, run.json["round_id"], run.json["paid"]) == (0, reply.round_id, reply.paid)
    assert ask("replay", served.unfinished.round_id).code == 3
    assert ask("replay", "0" * 32).code == 2
    assert not home.exists()

    another = served.http("regulator").get(f"/v1/rounds/{other.round_id}/bundle").json()
    for change, code in [
        (lambda bundle: bundle.update(another), 1),
        (lambda bundle: bundle["round"][0]["proof"].reverse(), 1),
        (lambda bundle: bundle["round"].pop(1), 1),
        (lambda bundle: bundle.update(round=bundle["round"][:1]), 3),
        (dict.clear, 4),
    ]:
        middleman.rewrite("/bundle", change)
        assert ask("replay", reply.round_id).code == code


def test_rounds_pages_and_replays_each(ask, served, monkeypatch):
    monkeypatch.setattr(remote, "MAX_PAGE_SIZE", 2)
    ends = ("--since", "0001-01-01T00:00+23:00", "--before", "9999-12-31T23:59-23:00")
    run = ask("rounds", "--player", "listed", *ends)
    assert (run.code, run.json["verdict"], run.json["matching"]) == (0, "pass", 3)
    listed = {each["round_id"]: each["paid"] for each in run.json["rounds"]}
    assert listed == {each.round_id: each.paid for each in served.played}
    assert ask("rounds", "--status", "open").code == 0


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda rounds: rounds[0].update(paid=rounds[0]["paid"] + 1), 1),
        (lambda rounds: rounds[0].update(player="another"), 1),
        (lambda rounds: rounds[0].update(round_id="0" * 32), 1),
        (lambda rounds: rounds[0].update(rounds[1]), 1),
        (lambda rounds: rounds[0].update(opened_at="soon"), 4),
        (list.clear, 4),
    ],
)
def test_rounds_catches_a_false_listing(ask, middleman, change, code):
    middleman.rewrite("/v1/rounds", lambda page: change(page["rounds"]))
    assert ask("rounds", "--player", "listed").code == code


def test_rounds_catches_an_ignored_filter(ask, served, middleman):
    others = served.http("regulator").get("/v1/rounds?player=listed").json()
    middleman.rewrite("/v1/rounds", lambda page: page.update(others))
    assert ask("rounds", "--player", "unfinished").json["verdict"] == "fail"


def test_a_stale_listing_gives_way_to_the_records(ask, middleman):
    truth = ask("rounds", "--player", "listed").json

    def as_opened(page):
        for each in page["rounds"]:
            each.update(status="open", staked=100, paid=0, deadline="2027-01-15T08:05:00.000Z")

    middleman.rewrite("/v1/rounds", as_opened)
    assert ask("rounds", "--player", "listed").json == truth


def test_the_witness_follows_growth_and_refuses_a_step_back(ask, served, middleman):
    served.casino.dealer.checkpoint()
    old, first = (
        served.http("regulator").get("/v1/proofs/consistency").json(),
        ask("log", "witness"),
    )
    served.casino.play(), served.casino.dealer.checkpoint()
    middleman.rewrite("/consistency", lambda update: update.update(proof=["0" * 64]))
    assert (first.code, ask("log", "witness").code) == (0, 1)
    middleman.rewrite("/consistency", len)
    size = ask("log", "witness").json["size"]
    assert size > first.json["size"]
    middleman.rewrite("/consistency", lambda update: update.update(old))
    run = ask("log", "witness")
    assert (run.code, run.json["size"]) == (1, size)
    assert "truncated" in run.json["conclusion"]


def test_each_command_needs_the_right_key_a_token_and_an_answer(
    ask, audit, served, middleman, tmp_path, monkeypatch
):
    monkeypatch.setattr(remote, "_PATIENCE_SECONDS", 0)
    stranger, honest = tmp_path / "stranger.pub", middleman.alter
    stranger.write_text(verifier_key(ROOT_KEY_NAME, Signer(bytes(32)).public_key))
    newer = json.dumps({"error": "unsupported", "message": "\x1b[2JUpgrade."}).encode()
    for command in (("replay", served.played[0].round_id), ("rounds",), ("log", "witness")):
        middleman.alter = honest
        assert ask(*command, key=stranger).code == 1
        assert "--key" in audit(*command, "--server", middleman.url).err
        # An operator may fetch a finished round's bundle.
        wrong_roles = () if command[0] == "replay" else (served.tokens["operator"],)
        for token in ("", "é", "cutcard_wrong", *wrong_roles):
            assert ask(*command, f"--token={token or ' '}").code == 2
        for answer, code in [((None, b""), 4), ((200, b"[" * 10**5), 4), ((501, newer), 3)]:
            middleman.alter = lambda *_reply, answer=answer: answer
            run = ask(*command)
            assert run.code == code
            assert "\x1b" not in run.err
            assert "Internal error" not in run.err


def test_a_dealer_that_rewrites_its_own_log_is_caught(audit, casino, tmp_path):
    cheated, dropped = casino.play(), casino.play()

    def ask(*arguments):
        with serving(casino) as served:
            options = ("--server", served.url, "--token", served.tokens["regulator"])
            return [audit(*each, *options).code for each in arguments]

    witness = ("log", "witness", "--state", tmp_path / "seen")
    casino.dealer.checkpoint()
    assert ask(witness) == [0]
    forge_step(casino, cheated, -1, paid=cheated.paid + 100)
    erase(casino, dropped)
    cover_up(casino)
    casino.restart()
    assert ask(witness, ("replay", cheated.round_id), ("rounds",)) == [1, 1, 1]
