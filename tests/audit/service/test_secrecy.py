"""No reply, log line or metric holds a live seed or depends on a hidden card.

Two copies of one log deal a round from different server seeds, chosen so that the player sees the
same cards. All that either then says, to anyone, must agree apart from hashes and signatures.
"""

import base64
import gc
import io
import random
import re
import shutil
from contextlib import redirect_stderr
from functools import cache
from itertools import count
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from audit.service import core as service_module
from audit.service.auth import store
from audit.service.telemetry import log_event
from engine.cards import names_of
from engine.dealer.batch import Batch
from engine.dealer.live_round import LiveRound
from rng.commitments import client_commitment, round_id
from rng.seeds import round_shoe
from tests.audit.service.harness import BLACKJACK, Player, quick_analyses, token_of
from tests.audit.service.routes import ALLOWED, request_for
from tests.support.cards import unshuffled_cards
from tests.support.dealing import Casino
from tests.support.serving import ROLES, serving

pytestmark = pytest.mark.slow

CLIENT_SEED = bytes(range(32))
DIGESTS = re.compile(r"[A-Za-z0-9+/]{40,}=*")
TIMINGS = re.compile(r'"ms": [\d.]+|^cutcard_\w+_(bucket|sum|created)\b.*', re.MULTILINE)


def twin_seeds(game, round_name):
    """The hole cards differ, and so do the next two to be drawn. Neither hand ends at the deal."""
    seen, seeds = {}, random.Random(0)
    while True:
        seed = seeds.randbytes(64)
        shoe = round_shoe(unshuffled_cards(game), seed, round_name, CLIENT_SEED)
        cards = names_of([shoe.draw() for _ in range(6)])
        visible, hidden = cards[:3], cards[3:]
        if any(card[0] == "A" for card in cards[:4]):
            continue
        other_seed, other = seen.setdefault(visible, (seed, hidden))
        if all(ours[0] != theirs[0] for ours, theirs in zip(hidden, other, strict=True)):
            return seed, other_seed


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    casino = Casino(tmp_path_factory.mktemp("twins") / "home")
    casino.dealer.database.close()
    name = round_id(casino.dealer.register.origin, client_commitment(CLIENT_SEED))
    return SimpleNamespace(
        home=casino.home.folder, round_id=name.hex(), seeds=twin_seeds(casino.game, name)
    )


def all_that_is_said(twins, folder, seed, routes, plant=None):
    """About an open round: before its deal, after it, and while faults quote its secrets."""
    gc.collect()  # or what earlier tests left behind could complain on standard error
    casino, said, logged = Casino(shutil.copytree(twins.home, folder)), [], io.StringIO()
    casino.entropy = lambda _size: seed
    with pytest.MonkeyPatch.context() as patch, quick_analyses(), redirect_stderr(logged):
        numbers = count()
        tokens = SimpleNamespace(token_hex=lambda size: f"{next(numbers):0{2 * size}x}")
        patch.setattr(store, "secrets", tokens)
        if plant:
            plant(patch)
        with serving(casino) as served:
            tester = Player(served, token_of(served, "tester").only_player, "tester")
            terms = tester.terms(BLACKJACK, client_commitment=client_commitment(CLIENT_SEED).hex())
            callers = [served.http(role) for role in (None, *ROLES)]

            def ask(routes, client_seed):
                casino.dealer.checkpoint()
                for route in routes:
                    request = request_for(route, terms, twins.round_id, client_seed, "hold:1")
                    for http in callers:
                        response = http.request(**request)
                        del response.headers["Date"]
                        response.headers.pop("Content-Length", None)  # a game's page is streamed
                        said.append(f"{route} {response} {response.headers.raw} {response.text}")

            def fail(*_arguments):
                shoe = round_shoe(unshuffled_cards(casino.game), seed, *map(bytes.fromhex, known))
                raise RuntimeError(seed.hex(), [shoe.draw() for _ in range(6)])

            known = twins.round_id, CLIENT_SEED.hex()
            about_rounds = [route for route in routes if "/rounds" in route]
            tester.post("", terms)
            ask(about_rounds, "0" * 64)
            tester.post(f"/{twins.round_id}/deal", {"client_seed": CLIENT_SEED.hex()})
            ask(routes, CLIENT_SEED.hex())
            with pytest.MonkeyPatch.context() as faults:
                faults.setattr(Batch, "save", fail)
                faults.setattr(service_module, "replay_round", fail)
                faults.setattr(service_module, "bundle_round", fail)
                ask(about_rounds, CLIENT_SEED.hex())
                hit = {"seq": 2, "action": "hit"}
                said.append(tester.http.post(f"/v1/rounds/{twins.round_id}/actions", json=hit).text)
            assert tester.resume({"round_id": twins.round_id})["next_seq"] == 2
            said.append(served.http("operator").get("/metrics").text)
    return [*said, *sorted(TIMINGS.sub("", logged.getvalue()).splitlines())]


def leaks(twins, tmp_path, routes, plant=None):
    found, masked = set(), []
    for number, seed in enumerate(twins.seeds):
        said = all_that_is_said(twins, tmp_path / str(number), seed, routes, plant)
        assert any('"kind": "RuntimeError"' in each for each in said)
        # In base64, a seed or its hex may start at any of three offsets.
        parts = [whole[at:][:12] for whole in (seed, seed.hex().encode()) for at in range(3)]
        forms = seed[:8].hex(), seed[-8:].hex(), *(base64.b64encode(it).decode() for it in parts)
        found |= {"seed" for each in said if any(form in each for form in forms)}
        masked.append([TIMINGS.sub("", DIGESTS.sub("#", each)) for each in said])
    return found | {pair for pair in zip(*masked, strict=True) if pair[0] != pair[1]}


def test_nothing_gives_away_an_open_round(twins, tmp_path):
    assert not leaks(twins, tmp_path, ALLOWED)


def test_planted_leaks_are_caught(twins, tmp_path):
    honest = LiveRound.answer_resume

    @cache  # a dealer may work a batch out twice, as when it has opened a new connection
    def log_once(seed):
        log_event("debug", seed=base64.b64encode(b"x" + seed).decode())

    def leaky(live):
        log_once(live.server_seed)
        reply = honest(live)
        if not reply.hands:
            return reply
        hole_card = live._states[1].dealer[1]
        return replace(reply, paid=hole_card // 4)

    def plant(patch):
        patch.setattr(LiveRound, "answer_resume", leaky)

    found = leaks(twins, tmp_path, ["POST /v1/rounds/{round_id}/resume"], plant)
    assert "seed" in found
    assert {first.split()[1] for first, _second in found - {"seed"}} == {
        "/v1/rounds/{round_id}/resume"
    }
