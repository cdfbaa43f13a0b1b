"""The page's slots and the dealer's, over the same rounds. The page was written from the manual."""

import json
import random
from copy import deepcopy

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.catalog.files import load_game
from engine.catalog.game import game_from_document
from rng.seeds import round_chance
from tests.audit.service.verifier.comparing import DISAGREEMENTS, is_accepted
from tests.support.games import game_with
from tests.support.random_rules import slot_games
from tests.support.slots import slot_game

ARE_GAMES = """(text) => JSON.parse(text).map(([game, bet]) => {
    try { return gameForm(game, "document") ?? familyOf(game).stakeOf(bet, game) > 0; }
    catch (error) { return error instanceof Malformed ? false : String(error); }
})"""


def dealers_round(game, chance):
    server_seed, round_id, client_seed = seeds = [*map(chance.randbytes, (64, 16, 32))]
    bet = {"credit": game.bet_unit() * chance.randint(1, 100)}
    state = game.deal(game.read_bet(bet), round_chance(*seeds))
    opened = {"round": round_id.hex(), "bet": bet, "staked": state.staked, "currency": "EUR"}
    ending = {"shown": state.showdown, "staked": state.staked, "paid": state.paid}
    return [
        {"seq": 0, "type": "open", **opened},
        {"seq": 1, "type": "deal", "client_seed": client_seed.hex(), "shown": state.events},
        {"seq": 2, "type": "close", "server_seed": server_seed.hex(), **ending},
    ]


def rounds_of(game, count, seed=1):
    chance = random.Random(seed)
    return [dealers_round(game, chance) for _ in range(count)]


def disagreements(tab, game, rounds):
    given = {"game": game.document, "rounds": [{"steps": steps} for steps in rounds]}
    return tab.evaluate(DISAGREEMENTS, msgspec.json.encode(given).decode())


def test_the_engines_agree_on_the_shipped_slot(tab):
    game = load_game("lighthouse")
    rounds = rounds_of(game, 1_000)
    assert disagreements(tab, game, rounds)[:1] == []
    assert any(len(close["shown"]) > 1 for _open, _deal, close in rounds)


def test_the_engines_agree_on_random_slots(tab):
    seen = set()

    @settings(max_examples=150)
    @given(slot_games(), st.integers(0, 2**32))
    def check(game, seed):
        rules, rounds = game.rules, rounds_of(game, 12, seed)
        assert disagreements(tab, game, rounds)[:1] == []
        for _open, _deal, close in rounds:
            _paid_spin, *free = close["shown"]
            happenings = {
                rules.pays_by: close["paid"],
                "fractions": close["paid"] and rules.bet_unit > 1,
                "free strips": free and rules.free != rules.base,
                "retrigger": any("free spin" in each.outcome for each in free),
                "cap": free and len(free) == rules.free_spins.cap and "spin" in free[-1].outcome,
            }
            seen.update(name for name, happened in happenings.items() if happened)

    check()
    assert seen == {"lines", "ways", "fractions", "free strips", "retrigger", "cap"}


def test_symbols_may_have_the_names_of_javascripts_own_members(tab):
    game = slot_game("__proto__ constructor | __proto__ constructor", {"__proto__": [1, 2]})
    assert disagreements(tab, game, rounds_of(game, 12)) == []


@pytest.mark.parametrize(
    "change",
    [{"wild_multiplier": 1}, {"multiplier": 2}, {"cap": 9}, {"ROPE": [0, 0, 1, 8, 25]}, {"bet": 9}],
)
def test_a_difference_in_one_rule_shows(tab, change):
    generous = {"award": [0, 10, 10, 10, 10], "retrigger": False}
    game, other = (game_with("lighthouse", **generous, **each) for each in ({}, change))
    assert disagreements(tab, other, rounds_of(game, 60))


def test_the_engines_agree_on_which_documents_and_bets_are_allowed(tab):
    feature = {"award": [0, 11], "retrigger": True}
    games = [
        slot_game("A S É | A W S -", {"A": [0, "5/2"], "É": [0, 1]}, None, feature, ways=ways)
        for ways in (False, True)
    ]
    strips = games[0].document["reels"]["base"]
    changes = {
        "rules": {
            "pays": ["lines", "ways", "clusters"],
            "wild": [None, "A", "S", "X"],
            "scatter": [None, "É", "X"],
            "wild_multiplier": [None, 0, 1, 2],
            "lines": [None, [], [[0, 0]], [[0, 1]], [[0]]],
            "rows": [0, 2],
        },
        "reels": {
            "free": [strips, strips[::-1], strips[:1], [["S"], ["S"]]]
            + [[["A"], [name]] for name in ("", " A", "a b", "\\", "\n", "🍒" * 32, "🍒" * 33)]
        },
        "pays": {"A": [[0], [0, "4/2"], [0, 3]], "É": [[0, 1]], "X": [[0, 1]]},
        "free_spins": {"award": [[0, 12], [0, 0], [1]], "cap": [None, 0, 7, 501]},
    }
    cases = []
    for game in games:
        cases += [(game.document, {"credit": credit}) for credit in (0, 1, 2, 50_000, 50_002)]
        for table, keys in changes.items():
            for key, value in [(each, one) for each in keys for one in keys[each]]:
                document = deepcopy(game.document)
                document[table][key] = value
                if value is None:
                    del document[table][key]
                cases.append((document, {"credit": 2}))
    allowed = [is_accepted(lambda a, b: game_from_document(a).read_bet(b), *each) for each in cases]
    assert tab.evaluate(ARE_GAMES, json.dumps(cases)) == allowed
    assert 20 < sum(allowed) < len(cases) - 40
