"""The figures of roulette, keno, wheels and baccarat: against the engine, and as they are shown."""

import json
import random
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from itertools import permutations
from math import perm

import pytest
from msgspec.structs import replace

from audit import api
from audit.cert.evidence.proofs.dealing import every_play
from audit.par_sheet import full_part
from audit.rtp.appraisal import Played
from audit.rtp.baccarat.coups import count_endings
from audit.rtp.families import game_math
from audit.simulate.cross_check import cross_check
from audit.workers import local_workers
from engine.catalog.files import load_game, read_game
from engine.games.baccarat.outcomes import possible_endings
from engine.games.baccarat.rules import BaccaratRules
from engine.games.chance import Draw
from engine.games.fixed_odds.play import settle
from engine.games.roulette.layout import placements
from engine.games.wheel import play as wheel_play
from rng.shoe import unshuffled
from tests.support.cards import StackedCards, cards
from tests.support.fixed_odds import (
    BACCARAT_OUTCOMES,
    FIXED_ODDS,
    OF_THE_CARDS,
    baccarat,
    bet_of,
    keno,
    wheel,
)
from tests.support.games import game_with


def math_of(game):
    return game_math(game.family.name, game.rules)


def fraction(figure):
    return Fraction(figure["fraction"])


@pytest.mark.slow
def test_the_reference_values(test_data):
    games = json.loads((test_data / "reference/families.json").read_text())["games"]
    games = {name: each for name, each in games.items() if each["game"]["family"] in FIXED_ODDS}
    assert len(games) == 9
    for name, known in games.items():
        sheet = api.par_sheet(known["game"])
        wagers = {each["name"]: each for each in sheet["wagers"]}
        pairs = [(wagers[wager], each) for wager, each in known.get("wagers", {}).items()]
        for ours, theirs in pairs or [(sheet, known["exact"])]:
            assert {key: ours[key]["fraction"] for key in theirs} == theirs, name
        if parts := known.get("parts"):
            rows = [row for each in wagers.values() for row in each["outcomes"]]
            counts = {row["name"]: row["combinations"] for row in rows if row["name"] != "lose"}
            assert counts == parts["counts"], name
        assert read_game({"id": "x", "name": "x", **known["game"]}).rules.warnings() == ()


def assert_the_engine_gives_the_figures(game, bet, stacks):
    """Each stack is dealt once, and stands for so many equally likely ones."""
    bet, math, everything = game.read_bet(bet), math_of(game), sum(stacks.values())
    states = {stack: game.deal(bet, StackedCards(stack)) for stack in stacks}
    for place, stake in enumerate(bet.stakes):
        counts = Counter()
        for stack, state in states.items():
            counts[state.settlements[place]] += stacks[stack]
        wager, pays = math.wager(stake.wager), Counter()
        for (result,), count in counts.items():
            pays[Fraction(result.paid, result.staked)] += Fraction(count, everything)
        assert wager.rtp == sum(pay * chance for pay, chance in pays.items()), stake
        assert wager.variance == sum((pay - wager.rtp) ** 2 * p for pay, p in pays.items())
        assert wager.hit_frequency == 1 - pays[0]
        assert wager.distribution().chances == {
            wager.outcome_of(results, stake.amount): Fraction(count, everything)
            for results, count in counts.items()
        }
    assert_monitoring_has_the_whole_bets_spread(math, bet, states, stacks)


def assert_monitoring_has_the_whole_bets_spread(math, bet, states, stacks):
    """Steps of luck are uncorrelated, so their variances add up to that of the round."""
    appraisals = math.appraiser().appraise([Played(bet, [], each) for each in states.values()])
    theory, steps = appraisals[0].theory, Counter()
    for appraisal, count in zip(appraisals, stacks.values(), strict=True):
        for step, _multiplier in appraisal.steps:
            steps[step] += count
    nets = Counter()
    for stack, state in states.items():
        nets[state.paid - state.staked] += stacks[stack]
    assert sum((net - theory) * count for net, count in nets.items()) == 0
    assert min(nets) - theory >= -appraisals[0].worst_luck - 1e-9
    squares = sum(
        count * chance * size**2
        for step, count in steps.items()
        for size, chance in zip(step.sizes, step.chances, strict=True)
    )
    assert squares == pytest.approx(sum((net - theory) ** 2 * n for net, n in nets.items()))


@pytest.mark.parametrize("la_partage", [False, True])
@pytest.mark.parametrize("changes", [{"zeros": 1}, {"zeros": 2, "pays.five_numbers": "15/2"}])
def test_every_pocket_on_every_placement(changes, la_partage):
    game = game_with("roulette", la_partage=la_partage, **changes)
    zeros, amounts = game.rules.zeros, random.Random(1)
    stakes = [
        (wager, each.name, 2 * amounts.randint(1, 9))
        for wager in game.rules.wagers
        for each in placements(wager, zeros)
    ]
    stacks = {(pocket,): 1 for pocket in range(game.rules.draws[0].values)}
    assert_the_engine_gives_the_figures(game, bet_of(*stakes), stacks)


@pytest.mark.parametrize(("balls", "drawn"), [(7, 3), (6, 4), (9, 1)])
def test_every_draw_of_keno(balls, drawn):
    game = keno(balls, drawn, pick_1=[0, "7/3"], pick_3=[1, 0, 2, 9], pick_5=[3, 0, 1, 4, 20, 99])
    stakes = [("pick_3", "1 2 3", 5), ("pick_3", "2 3 6", 7), ("pick_1", f"{balls}", 30)]
    stakes += [("pick_5", "1 3 4 5 6", 2)]
    stacks = dict.fromkeys(permutations(range(balls), drawn), 1)
    for chosen in (stakes, stakes[:1]):
        assert_the_engine_gives_the_figures(game, bet_of(*chosen), stacks)


def test_every_ticket_of_a_wheel():
    for game in (load_game("plinko"), wheel([1], [2]), wheel([3, 1, 2], ["1/3", 5, "1/3"])):
        stacks = {(ticket,): 1 for ticket in range(game.rules.draws[0].values)}
        assert_the_engine_gives_the_figures(game, game.level_bet(30), stacks)


def every_coup(game, shoe, is_replaced):
    """The cards of each coup that the engine can deal, with the orders of six cards that it has."""
    orders = len(shoe) ** 6 if is_replaced else perm(len(shoe), 6)
    plays = every_play(game, game.read_bet(game.level_bet(1)), None, Counter(shoe))
    return {played.final.drawn: int(chance * orders) for played, chance in plays}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("decks", "shoe"),
    [(2, "Ah Ah Ah 4c 4c 4d Ks Ks 8d"), (1, "2c 2d 3h 7s Ts Qs 9c"), ("infinite", "3c 3h 5d 6s")],
)
def test_every_coup_of_a_short_shoe(monkeypatch, decks, shoe):
    class ShortShoe(Draw):
        items = bytes(cards(shoe))

    draw = ShortShoe("short", 52, None if decks == "infinite" else 1, is_cards=True)
    monkeypatch.setattr(BaccaratRules, "draws", (draw,))
    outcomes = [*OF_THE_CARDS, *random.Random(shoe).sample(BACCARAT_OUTCOMES, 25)]
    banker = {"banker_win_not_6": 2, "banker_win_with_6": "3/2", "tie": 1}
    game = baccarat(decks, **{name: {name: 9} for name in outcomes}, banker=banker)
    bet = game.level_bet(2, wagers=dict.fromkeys(game.rules.wagers, 2))
    assert_the_engine_gives_the_figures(game, bet, every_coup(game, draw.items, not draw.copies))


@pytest.mark.slow
@pytest.mark.parametrize(("decks", "is_replaced"), [(1, False), (2, False), (1, True)])
def test_overlap_is_judged_on_just_the_endings_that_are_counted(decks, is_replaced):
    counted = count_endings(unshuffled(decks), is_replaced)
    assert counted.keys() == possible_endings(decks > 1 or is_replaced)


def test_a_pay_that_can_never_come_draws_a_warning():
    assert math_of(keno(9, 2, pick_3=[0, 0, 5, 50])).warnings() == [
        "On pick_3, catch_3 has a pay but can never happen."
    ]


def test_a_claim_is_about_one_wager_and_says_which(audit):
    game = ("rtp", "roulette", "--set", "la_partage=true", "--claimed", "98.65", "--json")
    first, named = audit(*game), audit(*game, "--wager", "even_money")
    assert (first.code, first.json["claim"]["also_matches"]) == (1, ["of a bet on even_money"])
    assert (named.code, named.json["claim"]["wager"]) == (0, "even_money")
    assert named.json["rtp"] == named.json["wagers"][0]["rtp"]
    assert fraction(named.json["difference"]) == Fraction(1, 74)
    assert "on even_money, rounds to it. It does not cover" in named.json["conclusion"]
    assert len(named.json["claim"]["wagers_not_covered"]) == 7
    assert audit("rtp", "roulette", "--wager", "red").code == 2


@pytest.mark.parametrize(
    ("game", "settings", "rtp"),
    [
        ("roulette", ["straight=71/2"], Fraction(71, 74)),
        ("keno", ["pick_2=0,3/2,6"], Fraction(1200 * 3 // 2 + 190 * 6, 3160)),
        ("plinko", ["weights=3,1", 'prizes.pays=["1/2",2]'], Fraction(7, 8)),
        ("baccarat", ["bets.banker.tie=0", "bets.player.tie=0", "banker_win=1"], None),
    ],
)
def test_set_takes_nested_keys_fractions_and_lists(audit, game, settings, rtp):
    run = audit("rtp", game, *(f"--set={each}" for each in settings), "--json")
    assert fraction(run.json["rtp"]) == (rtp or Fraction(2292252566437888, 4998398275503360))


def test_set_never_guesses_between_tables(audit):
    run = audit("rtp", "baccarat", "--set", "tie=10")
    assert run.code == 2
    assert "bets.banker.tie or bets.player.tie or bets.tie.tie" in run.err
    assert "a coin" not in audit("rtp", "roulette", "--set", "straight=35").text


def test_a_long_prize_table_is_shown_in_bands_and_stays_exact():
    weights, pays = [2**64 - n for n in range(500)], [f"{n * n}/100" for n in range(500)]
    sheet = api.par_sheet({"family": "wheel", "prizes": {"weights": weights, "pays": pays}})
    bands = sheet["wagers"][0]["pay_bands"]
    rtp = sum(weight * Fraction(pay) for weight, pay in zip(weights, pays, strict=True))
    assert fraction(sheet["rtp"]) == rtp / sum(weights)
    assert fraction(sheet["rtp"]) == sum(fraction(each["contribution"]) for each in bands)
    assert fraction(sheet["hit_frequency"]) == 1 - Fraction(2**64, sum(weights))
    assert sum(int(each["combinations"]) for each in bands) == sum(weights)
    assert [each["outcomes"] for each in bands[:4]] == [1, 9, 5, 8]


@pytest.mark.slow
def test_the_full_sheet_is_about_the_named_wager(monkeypatch):
    monkeypatch.setattr(full_part, "SIMULATED_ROUNDS", 2_000)
    sheet = api.par_sheet("roulette", wager="dozen", full=True)
    assert (sheet["verdict"], fraction(sheet["variance"])) == ("pass", Fraction(2700, 1369))
    assert (sheet["largest_liability"], len(sheet["simulation"]["wagers"])) == (3 * 50_000, 8)


@pytest.mark.slow
@pytest.mark.parametrize("fault", [None, "the next prize", "a neighbour's pay"])
def test_a_long_prize_table_is_simulated_in_bands(monkeypatch, fault):
    game = wheel([2**64 // n**2 for n in range(1, 400)], [f"{n}/10" for n in range(399)])
    if fault == "the next prize":
        monkeypatch.setattr(wheel_play, "bisect_right", lambda *given: bisect_right(*given) or 1)
    if fault == "a neighbour's pay":
        monkeypatch.setattr(wheel_play, "settle", paying_prize_4_as_prize_5)
    with local_workers(1) as workers:
        run = {"coins": None, "hands": 1, "rounds": 3_000, "seed": b"1", "workers": workers}
        check = cross_check(game, math_of(game), **run, advance=lambda _rounds: None)
    assert check.verdict == ("fail" if fault else "pass")
    assert len(check.wagers[0].frequencies) == 7 + (fault == "a neighbour's pay")


def paying_prize_4_as_prize_5(rules, bet, outcomes):
    ((result,),) = settle(rules, bet, outcomes)
    return ((replace(result, paid=400) if result.outcome == "prize_4" else result,),)
