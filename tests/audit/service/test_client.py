"""The client that operators copy, against an honest server, a failing one and a lying one."""

import json
import random
import re
import shutil
import subprocess
import sys
from itertools import pairwise

import pytest

from audit.service import client as module
from audit.service.client import Client, NoAnswerError, ReceiptError, RefusedError, commit
from engine.canonical import encode
from engine.dealer.custody import rotate_key
from engine.dealer.keyring import Keyring
from engine.ledger.documents import write_receipt
from engine.ledger.merkle import leaf_hash
from engine.ledger.notes import ROOT_KEY_NAME, verifier_key
from engine.ledger.signing import Signer, sign_receipt
from tests.audit.service.harness import BETS, BLACKJACK, PATIENCE_SECONDS, Middleman, shared_service
from tests.support.checkout import ROOT
from tests.support.games import game_with

STRANGER = Signer(bytes(32))
ALONE = """
import sys
for name in ("audit", "engine", "rng", "paytables", "msgspec", "httpx"):
    sys.modules[name] = None
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with shared_service(tmp_path_factory, max_open_rounds=500) as served:
        yield served


@pytest.fixture
def middleman(served):
    with Middleman(served.url) as middleman:
        yield middleman


@pytest.fixture
def client(served, middleman):
    return Client(middleman.url, served.tokens["operator"], served.root_key, PATIENCE_SECONDS)


@pytest.fixture
def seeds(request):
    return random.Random(request.node.nodeid)


def open_round(client, seeds, game=BLACKJACK):
    return client.open(game, BETS[game], "p", seed=seeds.randbytes(32))


def play_poker(client, seeds):
    """It always takes three requests, whatever the cards."""
    dealt = client.deal(opened := open_round(client, seeds, "mega-jack"))
    return opened, dealt, client.act(dealt, "hold:12")


def test_side_bets_are_offered_taken_and_paid(tmp_path_factory, seeds):
    game, bet = "blackjack-side-bets", {"seats": [0, 100], "side_bets": {"lucky_ladies": [0, 25]}}
    with shared_service(tmp_path_factory, games=(game,)) as served:
        wagers = served.http("operator").get(f"/v1/games/{game}").json()["wagers"]
        assert wagers[-1] == {"name": "lucky_ladies", "bet_unit": 1, "min_bet": 1, "max_bet": 2500}
        client = Client(served.url, served.tokens["operator"], served.root_key, PATIENCE_SECONDS)
        with pytest.raises(RefusedError, match="2501 on lucky_ladies is outside"):
            client.open(game, bet | {"side_bets": {"lucky_ladies": [0, 2501]}}, "p")
        step = client.open(game, bet, "p", seed=seeds.randbytes(32))
        assert [each.take for each in step.money] == [125]
        step = client.deal(step)
        while step.actions:
            step = client.act(step, "stand" if "stand" in step.actions else "decline")
        assert '"on":"seat 2 Lucky Ladies"' in step.records[-1]
        assert_money_is_the_logs(served, step.round_id, client.resume(step.round_id).money)


def assert_money_is_the_logs(served, round_id, money):
    replay = served.http("regulator").get(f"/v1/rounds/{round_id}").json()
    assert len({key for key, _take, _pay in money}) == len(money)
    assert replay["verdict"] == "pass"
    assert sum(int(take) for _key, take, _pay in money) == replay["staked"]
    assert sum(int(pay) for _key, _take, pay in money) == replay["paid"]


def test_the_documented_example_runs_with_the_file_alone(served, tmp_path):
    page = (ROOT / "docs/guides/integrate-a-backend.md").read_text()
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert "http://127.0.0.1:8000" in example
    shutil.copy(module.__file__, tmp_path)
    (tmp_path / "operator.token").write_text(served.tokens["operator"] + "\n")
    (tmp_path / "root.pub").write_text(served.root_key)
    example = example.replace("audit.service.client", "client")
    script = ALONE + example.replace("http://127.0.0.1:8000", served.url)
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    money = re.findall(r"(\S+) take (\d+) pay (\d+)", printed)
    assert_money_is_the_logs(served, money[0][0].partition(":")[0], money)


@pytest.mark.slow
@pytest.mark.parametrize("game", BETS)
def test_it_plays_each_game(served, client, seeds, game):
    for _ in range(3):
        steps = [opened := open_round(client, seeds, game)]
        assert opened.round_id in client.open_rounds("p")
        steps.append(client.deal(opened))
        while steps[-1].actions:
            steps.append(client.act(steps[-1], seeds.choice(steps[-1].actions)))
        money = [each for step in steps for each in step.money]
        assert_money_is_the_logs(served, opened.round_id, money)
        assert client.resume(opened.round_id, steps[-1]).money == money


def test_the_log_says_who_made_the_seed(client, seeds):
    seed = seeds.randbytes(32)
    relayed = client.open(BLACKJACK, BETS[BLACKJACK], "p", commitment=commit(seed))
    made = client.open(BLACKJACK, BETS[BLACKJACK], "p")
    makers = [json.loads(each.records[0])["client_seed_by"] for each in (relayed, made)]
    assert makers == ["player", "operator"]
    with pytest.raises(ValueError, match="Give it as `seed`"):
        client.deal(relayed)
    with pytest.raises(RefusedError, match="does not match the commitment"):
        client.deal(relayed, bytes(32))
    assert json.loads(client.deal(relayed, seed).records[1])["client_seed"] == seed.hex()


def test_a_key_can_be_rotated_in_the_middle_of_a_round(served, client, seeds):
    opened, casino = open_round(client, seeds), served.casino
    keyring = Keyring(casino.home)
    with casino.dealer.database.writing(alone=True) as log:
        rotate_key(log, keyring, keyring.root(), "receipt", casino.now)
    signers = {each.receipt["signatures"][0]["keyid"] for each in (opened, client.deal(opened))}
    assert len(signers) == 2


def test_a_games_id_follows_new_rules_and_a_digest_does_not(served, client, seeds, monkeypatch):
    old = json.loads(open_round(client, seeds).records[0])["rules_digest"]
    game = game_with(BLACKJACK, decks=2)
    new = served.casino.dealer.offer(game)
    monkeypatch.setitem(served.service.games, BLACKJACK, game)
    monkeypatch.setattr(served.service.dealer_queue.admission, "offered", {new})
    assert json.loads(open_round(client, seeds).records[0])["rules_digest"] == new != old
    with pytest.raises(RefusedError, match="on offer"):
        client.open(old, BETS[BLACKJACK], "p")


@pytest.mark.parametrize("is_withdrawn", [False, True])
def test_a_stored_seed_finds_its_round_under_the_old_rules(
    served, client, seeds, monkeypatch, is_withdrawn
):
    stored = seeds.randbytes(32)

    def repeat(game=BLACKJACK, player="p", seed=stored):
        restarted = Client(served.url, served.tokens["operator"], served.root_key)
        return restarted.open(game, BETS[BLACKJACK], player, seed=seed)

    opened, game = repeat(), game_with(BLACKJACK, decks=2)
    offered = {
        served.casino.dealer.offer(game),
        served.service.games["blackjack-3-hand"].digest.hex(),
    }
    monkeypatch.setattr(served.service.dealer_queue.admission, "offered", offered)
    monkeypatch.setitem(served.service.games, BLACKJACK, game)
    if is_withdrawn:
        monkeypatch.delitem(served.service.games, BLACKJACK)
        with pytest.raises(RefusedError, match="on offer"):
            repeat(seed=seeds.randbytes(32))
    assert repeat() == opened
    for other_terms in ({"player": "another"}, {"game": "blackjack-3-hand"}):
        with pytest.raises(RefusedError, match="other terms"):
            repeat(**other_terms)
    assert client.deal(repeat()).round_id == opened.round_id


def test_an_operator_gets_the_bundle_of_a_finished_round_only(served, client, seeds, audit, saved):
    opened = open_round(client, seeds, "mega-jack")
    with pytest.raises(RefusedError, match="still open"):
        client.bundle(opened.round_id)
    dealt = client.deal(opened)
    with pytest.raises(RefusedError, match="still open"):
        client.bundle(opened.round_id)
    client.act(dealt, "hold:12")
    bundle = saved(client.bundle(opened.round_id), "round.json")
    assert audit("replay", bundle, "--key", served.casino.home.root_key).code == 0


@pytest.mark.slow
def test_lost_replies_are_asked_for_again(served, middleman, client, seeds):
    fates = {}

    def fail_at_first(path, status, reply):
        return next(fates.setdefault(path, iter([None, "cut", 502])), status), reply

    middleman.alter = fail_at_first
    steps = play_poker(client, seeds)
    assert len(steps[-1].records) == 4
    assert_money_is_the_logs(served, steps[0].round_id, [it for each in steps for it in each.money])


def test_a_step_in_doubt_is_never_called_refused(served, middleman, client, seeds):
    opened, statuses = open_round(client, seeds), iter([None, 401, 401, None])
    middleman.alter = lambda _path, _status, reply: (next(statuses), reply)
    with pytest.raises(NoAnswerError, match="may have been carried out"):
        client.deal(opened)
    with pytest.raises(RefusedError):
        client.deal(opened)
    with pytest.raises(NoAnswerError):
        Client(middleman.url, served.tokens["operator"], served.root_key, 0).deal(opened)


def signed_again(served, change, signer=None):
    """As a dealer with the real keys could: the records changed, chained and signed."""

    def forge(reply):
        records = [*map(json.loads, reply["records"])]
        change(records)
        for before, record in pairwise(records):
            record.update(seq=before["seq"] + 1, prev=leaf_hash(encode(before)).hex())
        reply["records"] = [encode(each).decode() for each in records]
        receipt = sign_receipt(signer or served.casino.signer("receipt"), encode(records[-1]))
        reply["receipt"] = json.loads(write_receipt(receipt))

    return forge


def setting(index, **fields):
    return lambda records: records[index].update(fields)


def adding(**fields):
    return lambda records: records.append(records[-1] | fields)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("route", "change", "complaint"),
    [
        ("/rounds", setting(0, player="another"), "not the one that was requested"),
        ("/rounds", setting(0, bet={"coin": 1}), "not the one that was requested"),
        ("/rounds", setting(0, rules_digest="0" * 64), "not the one that was requested"),
        ("/rounds", setting(0, round="0" * 32), "ID is not the one"),
        ("/rounds", setting(0, staked=-500), "negative"),
        ("/rounds", setting(0, v=99), "Step 0 has a newer format"),
        ("/deal", setting(0, prev="0" * 64), "Step 1 is not linked"),
        ("/deal", setting(0, client_seed="0" * 64), "client seed is not"),
        ("/deal", adding(type="action", by="player", staked=500), "not the one that was requested"),
        ("/deal", adding(type="void", paid=2500), "order"),
        ("/actions", setting(0, action="hold:none"), "not the one that was requested"),
        ("/actions", setting(0, by="timeout"), "not the one that was requested"),
        ("/actions", setting(1, server_seed="0" * 128), "server seed is not"),
        ("/actions", lambda records: records[1].pop("server_seed"), "malformed"),
        ("/actions", adding(paid=1), "order"),
    ],
)
def test_a_signed_lie_is_caught(served, middleman, client, seeds, route, change, complaint):
    middleman.rewrite(route, signed_again(served, change))
    with pytest.raises(ReceiptError, match=complaint):
        play_poker(client, seeds)


def test_others_signatures_on_a_receipt_are_passed_over(middleman, client, seeds):
    middleman.rewrite(
        "/rounds", lambda reply: reply["receipt"]["signatures"].insert(0, {"sig": "AA"})
    )
    assert len(open_round(client, seeds).receipt["signatures"]) == 2


def test_an_unsigned_lie_is_caught_or_has_no_effect(served, middleman, client, seeds):
    def edit(index, old, new):
        def change(reply):
            reply["records"][index] = reply["records"][index].replace(old, new)

        return change

    def spoil(reply):
        reply["receipt"]["signatures"][0]["sig"] = "A" * 86 + "=="

    for route, change, complaint in [
        ("/mega-jack", lambda offer: offer["rules"].update(game="another"), "another game"),
        ("/actions", edit(1, '"paid":', '"paid":1'), "does not sign the last record"),
        ("/actions", edit(0, '"staked":0', '"staked":9'), "Step 3 is not linked"),
        ("/actions", spoil, "signature is not valid"),
        ("/actions", dict.clear, "malformed"),
        ("/rounds", signed_again(served, len, STRANGER), "not signed by a key"),
        (
            "/rounds",
            signed_again(served, len, served.casino.signer("report")),
            "not signed by a key",
        ),
    ]:
        middleman.rewrite(route, change)
        with pytest.raises(ReceiptError, match=complaint):
            play_poker(client, seeds)
    middleman.rewrite("/rounds", lambda reply: reply["money"][0].update(take=1))
    assert open_round(client, seeds).money[0].take == 100


def test_a_resumed_round_must_be_the_same_round(served, middleman, client, seeds):
    def void(records):
        records[1:] = [records[-1] | {"type": "void", "paid": 1}]

    *_, last = play_poker(client, seeds)
    other = served.http("operator").post(f"/v1/rounds/{open_round(client, seeds).round_id}/resume")
    for change, complaint in [
        (signed_again(served, list.pop), "lacks or changes"),
        (signed_again(served, setting(2, action="hold:none")), "lacks or changes"),
        (signed_again(served, void), "refund"),
        (lambda reply: reply.update(other.json()), "not the one that was requested"),
    ]:
        middleman.rewrite("/resume", change)
        with pytest.raises(ReceiptError, match=complaint):
            client.resume(last.round_id, last)


def test_another_logs_root_key_accepts_nothing(served, seeds):
    token = served.tokens["operator"]
    with pytest.raises(ReceiptError, match="signature is not valid"):
        open_round(
            Client(served.url, token, verifier_key(ROOT_KEY_NAME, STRANGER.public_key)), seeds
        )
    with pytest.raises(ValueError, match="audit keys root"):
        Client(served.url, token, "root.pub")
