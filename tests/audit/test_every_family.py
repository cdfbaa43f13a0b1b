"""What the audit side promises for every family. tests/engine/games/test_contract.py has play."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from audit.rtp.variant import Variant
from engine.catalog.files import load_game
from engine.games.families import newest_families
from tests.support.desk import open_desk

desk = pytest.fixture(open_desk, name="desk")

EXAMPLES = {
    "baccarat": "baccarat",
    "blackjack": "blackjack-classic",
    "keno": "keno",
    "roulette": "roulette",
    "slot": "lighthouse",
    "video-poker": "mega-jack",
    "wheel": "plinko",
}
ROOT = Path(__file__).parents[2]


@pytest.fixture(params=newest_families())
def game(request):
    example = load_game(EXAMPLES[request.param])
    assert example.family.name == request.param
    return example


@pytest.mark.slow
def test_the_analysis_has_the_wagers_and_the_decisions_that_the_rules_have(game, audit):
    math, sheet = Variant(game).analyse(), audit("rtp", game.id, "--json").json
    assert [each["name"] for each in sheet["wagers"]] == list(game.rules.wagers)
    assert sheet["wagers"][0]["rtp"] == sheet["rtp"]
    assert Fraction(sheet["rtp"]["fraction"]) == math.rtp
    assert (math.strategy is not None) == game.family.has_decisions
    assert (audit("strategy", game.id).code == 0) == game.family.has_decisions


@pytest.mark.slow
def test_each_wagers_distribution_gives_its_figures(game):
    math = Variant(game).analyse()
    for wager in math.wagers:
        stages = math.stages(wager)
        assert all(sum(stage.distribution.chances.values()) == 1 for stage in stages)
        if by_net := wager.distribution().by_net:
            mean = sum(net * chance for net, chance in by_net.items())
            assert mean + 1 == wager.rtp
            spread = sum((net - mean) ** 2 * chance for net, chance in by_net.items())
            assert wager.variance in (spread, None)


@pytest.mark.slow
def test_a_round_is_replayed_offline_and_a_changed_one_is_not(game, casino, desk):
    casino.game = game
    casino.dealer.offer(game)
    reply = casino.play()
    bundle = desk.export(reply.round_id)
    replayed = desk.replay(bundle).json
    assert (replayed["verdict"], replayed["paid"]) == ("pass", reply.paid)
    assert replayed["cards" if game.rules.draws[0].is_cards else "draws"]
    assert desk.verify("--workers", 1).code == 0

    text, paid = bundle.read_text(), rf"\"paid\":{reply.paid},\"prev"
    assert paid in text
    changed = desk.file(text.replace(paid, rf"\"paid\":{reply.paid + 1},\"prev"))
    assert desk.replay(changed).code == 1


@pytest.mark.slow
def test_rounds_are_played_and_monitored_from_the_command_line(game, home, audit):
    played = audit("play", game.id, "--auto", 20, "--json").json["rounds"]
    (group,) = audit("monitor", "--mode", "demo", "--workers", 1, "--json").json["groups"]
    assert (group["rounds"], group["unsound_rounds"]) == (20, 0)
    assert group["win"] == sum(each["paid"] for each in played)


def branches_on_a_family(source):
    name = "|".join(newest_families())
    return re.findall(rf"""(?:[=!]==?|\bcase|\bin \(?) ?["'](?:{name})["']""", source)


def test_nothing_outside_a_familys_own_files_branches_on_its_name():
    assert branches_on_a_family('if game.family.name == "keno":')
    own = re.compile("|".join(name.replace("-", "[-_]") for name in newest_families()))
    sources = [
        path
        for package in ("rng", "engine", "audit")
        for path in (ROOT / package).rglob("*")
        if path.suffix in (".py", ".js", ".html") and not own.search(str(path.relative_to(ROOT)))
    ]
    found = {path: branches_on_a_family(path.read_text("utf-8")) for path in sources}
    assert {path: each for path, each in found.items() if each} == {}
