"""The page's roulette, keno, wheel and baccarat against the dealer's, and what each refuses."""

import json
import random
from itertools import combinations

import msgspec
import pytest

from engine.catalog.files import load_game
from engine.catalog.game import game_from_document
from engine.games.roulette.layout import WAGERS, placements
from rng.seeds import round_chance
from tests.audit.service.verifier.bundles import Forger, bundle_of
from tests.audit.service.verifier.comparing import DISAGREEMENTS, is_accepted, verdicts
from tests.support.fixed_odds import (
    BACCARAT_OUTCOMES,
    FIXED_ODDS,
    OF_THE_CARDS,
    baccarat,
    bet_of,
    random_bet,
    random_sections,
    table_game,
    wheel,
)
from tests.support.games import game_with

ARE_ACCEPTED = """(text) => JSON.parse(text).map(([game, bet]) => {
    try { return gameForm(game, "document") ?? (!bet || familyOf(game).stakeOf(bet, game) > 0); }
    catch (error) { return error instanceof Malformed ? false : String(error); }
})"""
DOUBLE_ZERO = game_with("roulette", **{"zeros": 2, "pays.five_numbers": 7})


def dealers_round(game, bet, chance):
    server_seed, round_id, client_seed = seeds = [*map(chance.randbytes, (64, 16, 32))]
    state = game.deal(game.read_bet(bet), round_chance(*seeds))
    staked = {"staked": state.staked, "currency": "EUR"}
    ending = {"shown": state.showdown, "paid": state.paid, **staked}
    return {
        "steps": [
            {"seq": 0, "type": "open", "round": round_id.hex(), "bet": bet, **staked},
            {"seq": 1, "type": "deal", "client_seed": client_seed.hex(), "shown": state.events},
            {"seq": 2, "type": "close", "server_seed": server_seed.hex(), **ending},
        ]
    }


def disagreements(tab, game, count, chance, bet=None, pages_game=None):
    rounds = [dealers_round(game, bet or random_bet(game, chance), chance) for _ in range(count)]
    given = {"game": (pages_game or game).document, "rounds": rounds}
    return tab.evaluate(DISAGREEMENTS, msgspec.json.encode(given).decode())


def every_placement(game):
    zeros, wagers = game.rules.zeros, game.rules.wagers
    return bet_of(*((each, it.name, 2) for each in wagers for it in placements(each, zeros)))


@pytest.mark.parametrize("family", FIXED_ODDS)
def test_the_engines_agree_on_random_rules(tab, family):
    chance = random.Random(1)
    for _ in range(25):
        game = table_game(family, **random_sections(family, chance))
        assert disagreements(tab, game, 20, chance)[:1] == []


@pytest.mark.parametrize("game", [game_with("roulette", la_partage=True), DOUBLE_ZERO])
def test_the_engines_agree_on_every_placement(tab, game):
    assert disagreements(tab, game, 100, random.Random(1), every_placement(game))[:1] == []


def test_the_engines_agree_on_every_outcome_of_baccarat(tab):
    for start in range(0, len(BACCARAT_OUTCOMES), 64):
        game = baccarat(**{name: {name: 2} for name in BACCARAT_OUTCOMES[start : start + 64]})
        bet = game.level_bet(1, wagers=dict.fromkeys(game.rules.wagers, 1))
        assert disagreements(tab, game, 50, random.Random(start), bet)[:1] == []


@pytest.mark.parametrize(
    ("game_id", "change"),
    [
        ("roulette", {"zeros": 2}),
        ("roulette", {"la_partage": True}),
        ("keno", {"balls": 81}),
        ("keno", {"pick_2": [0, 1, 10]}),
        ("plinko", {"weights": [1, 12, 66, 220, 495, 700, 1016, 792, 495, 220, 66, 12, 1]}),
        ("baccarat", {"decks": "infinite"}),
        ("baccarat", {"bets.tie.tie": 10}),
    ],
)
def test_a_difference_in_one_rule_shows(tab, game_id, change):
    game, other = load_game(game_id), game_with(game_id, **change)
    bet = game.level_bet(100, wagers=dict.fromkeys(game.rules.wagers, 100))
    assert disagreements(tab, game, 200, random.Random(1), bet, pages_game=other)


@pytest.mark.parametrize("game_id", ["baccarat", "keno", "plinko", "roulette"])
def test_the_page_passes_a_real_round_and_fails_a_short_pay(tab, casino_for, game_id):
    casino = casino_for(game_id)
    reply = casino.play()
    while not reply.paid:
        reply = casino.play()
    short = Forger(casino).of_change(casino.records(reply), 2, paid=reply.paid - 1)
    assert verdicts(tab, casino, [bundle_of(casino, reply), short]) == ["pass", "fail"]


def assert_both_accept_the_same(tab, cases):
    """Each case is a rules document, and perhaps a bet. Returns how many are accepted."""

    def read(document, bet):
        game = game_from_document(document)
        return game.read_bet(bet) if bet else game

    accepted = [is_accepted(read, *case) for case in cases]
    on_the_page = tab.evaluate(ARE_ACCEPTED, json.dumps(cases))
    differing = zip(cases, accepted, on_the_page, strict=True)
    assert [case for case, one, other in differing if one != other][:1] == []
    return sum(accepted)


@pytest.mark.parametrize(("game", "count"), [(load_game("roulette"), 37), (DOUBLE_ZERO, 41)])
def test_the_engines_agree_on_the_layout(tab, game, count):
    words = ["0", "00", *map(str, range(1, 7)), "34", "35", "36", "37"]
    inside = {1: "straight", 2: "split", 3: "street", 4: "corner", 5: "five_numbers", 6: "six_line"}
    stakes = [
        (wager, " ".join(chosen))
        for size, wager in inside.items()
        for chosen in combinations(words[: 12 if size < 5 else 9], size)
    ]
    odd = ("", "3", "4", "red", "RED", "01", "1 1", "1  2", "1,2", "2 1", "toString")
    stakes += [(wager, on) for wager in WAGERS for on in odd]
    cases = [(game.document, bet_of((*stake, 2))) for stake in stakes]
    assert assert_both_accept_the_same(tab, cases) == count


def test_the_engines_agree_on_bets(tab):
    tickets = ["1 80", "80 1", "1 81", "0 1", "1 1", "1", "1 2 3", "01 2", "1 2 ", ""]
    bets = [("keno", bet_of(("pick_2", on, 1))) for on in tickets]
    bets += [("keno", bet_of(("pick_2", "1 2", 1), ("pick_2", on, 2))) for on in ("2 1", "2 3")]
    bets += [("baccarat", bet_of(("banker", "", n))) for n in (-20, 0, 10, 20, 50_000, 50_020)]
    bets += [("baccarat", bet_of(stake)) for stake in [("tie", "1", 1), ("toString", "", 1)]]
    bets += [("plinko", bet) for bet in ({"stakes": []}, {"seats": [10]}, bet_of(("main", "", 10)))]
    cases = [(load_game(name).document, bet) for name, bet in bets]
    rich = wheel([1], [10**9]).document
    rich = rich | {"table": rich["table"] | {"max_bet": 10**12}}
    cases += [(rich, bet_of(("main", "", n))) for n in (9_007_199, 9_007_200)]
    assert assert_both_accept_the_same(tab, cases) == 7


def test_the_engines_agree_on_which_rules_make_a_game(tab):
    chance = random.Random(1)
    pairs = [*combinations(OF_THE_CARDS, 2)]
    pairs += [(chance.choice(OF_THE_CARDS), chance.choice(BACCARAT_OUTCOMES)) for _ in range(200)]
    pairs += [chance.sample(BACCARAT_OUTCOMES, 2) for _ in range(200)]
    pairs += [[name] for name in ("tie_by_1", "win", "banker_tie", "banker_win_6", "tie_3_card")]
    changes = [
        ("baccarat", {"rules": {"decks": decks}, "bets": {"b": dict.fromkeys(pair, 2)}})
        for pair in pairs
        for decks in (1, 2)
    ]
    changes += [("baccarat", {"bets": bets}) for bets in ({}, {"a b": {"tie": 9}}, {"b": {}})]
    changes += [("roulette", {"pays": each}) for each in ({}, {"five_numbers": 7}, {"split": 0})]
    changes += [("keno", {"rules": {"balls": balls, "drawn": 9}}) for balls in (9, 10, 101)]
    changes += [("keno", {"pays": {"pick_2": [0] * zeros + [5]}}) for zeros in (1, 2, 3)]
    changes += [
        ("plinko", {"prizes": {"weights": [weight], "pays": pays}})
        for weight in (0, 5, "5", 2**53 - 1, str(2**53 - 1), str(2**53), "1" + "0" * 30)
        for pays in ([2], [0], ["4/2"], [2, 2])
    ]
    headings = {name: load_game(name).document for name, _ in dict(changes).items()}
    cases = [(headings[name] | change, None) for name, change in changes]
    assert 300 < assert_both_accept_the_same(tab, cases) < len(cases) - 300
