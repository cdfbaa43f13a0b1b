"""The analysed game is the dealt game: both give the same fractions."""

import random
from itertools import combinations, product
from math import comb

import pytest

from audit.cert.evidence.proofs.blackjack import check_shoe, reckless_strategy
from audit.cert.evidence.proofs.video_poker import analysers_lines, hands_opening_with
from audit.rtp.blackjack.analysis import analyse
from audit.rtp.blackjack.chart import LINES, MOVES, PAIR_MOVES, UP_CARDS, StrategyChart
from engine.catalog.files import load_game, shipped_ids
from engine.games.blackjack import settlement
from engine.games.blackjack.rules import RulesOfPlay
from engine.games.video_poker.evaluator import pay_line
from tests.audit.rtp.exhaustion import shoe_of
from tests.support.games import game_with, poker_game
from tests.support.random_rules import BLACKJACK_CHOICES

pytestmark = pytest.mark.slow

SHOE = shoe_of(A=2, _5=1, _6=1, _8=2, T=8)
PAIRS_SHOE = shoe_of(A=3, _9=3, T=9)
TENS_SHOE = shoe_of(_9=2, T=5, K=6)
BASE = {"peek": "ace-and-ten", "charlie": 0}


BOLD = reckless_strategy()

# Each case changes one rule from its base, on a shoe where that rule matters.
CASES = [
    ({}, {"dealer_hits_soft_17": True}, SHOE),
    ({}, {"peek": "ace"}, SHOE),
    ({}, {"peek": "ten"}, SHOE),
    ({}, {"peek": "none"}, SHOE),
    ({"peek": "none"}, {"blackjack_takes": "original-bet"}, SHOE),
    ({"peek": "ten", "charlie": 3}, {"blackjack_takes": "original-bet"}, SHOE),
    ({}, {"blackjack_pays": "6:5"}, SHOE),
    ({}, {"double_on": "10-11"}, SHOE),
    ({"double_on": "10-11"}, {"double_on": "9-11"}, shoe_of(A=1, _4=2, _5=3, T=10)),
    ({}, {"double_after_split": False}, SHOE),
    ({}, {"max_split_hands": 1}, SHOE),
    ({}, {"max_split_hands": 3}, PAIRS_SHOE),
    ({"max_split_hands": 3}, {"max_split_hands": 4}, shoe_of(A=1, _8=6, T=9)),
    ({"max_split_hands": 4}, {"resplit_aces": True}, shoe_of(A=6, T=12)),
    ({}, {"hit_split_aces": True}, SHOE),
    ({"max_split_hands": 3, "resplit_aces": True}, {"hit_split_aces": True}, PAIRS_SHOE),
    ({}, {"split_tens": "same-rank"}, TENS_SHOE),
    ({"max_split_hands": 4}, {"split_tens": "same-rank"}, TENS_SHOE),
    ({}, {"surrender": "late"}, SHOE),
    ({}, {"surrender": "early"}, SHOE),
    ({"peek": "none", "blackjack_takes": "original-bet"}, {"surrender": "early"}, SHOE),
    ({"peek": "ace", "surrender": "early"}, {"surrender": "early-not-ace"}, SHOE),
    ({}, {"charlie": 4}, SHOE),
    ({"peek": "none"}, {"charlie": 3}, SHOE),
    ({"charlie": 4}, {"stand_on_21": True}, SHOE),
    ({"charlie": 3}, {"dealer_22_pushes": True}, SHOE),
    ({}, {"decks": "infinite"}, PAIRS_SHOE),
]


def assert_engine_agrees(game, shoe, strategy, seats=1):
    finding = check_shoe(game, shoe, strategy, seats)
    assert (finding.rounds > 0, finding.fault) == (True, "")
    return analyse(game.rules, strategy, shoe).net


@pytest.mark.parametrize(("base", "change", "shoe"), CASES, ids=lambda case: str(case)[:60])
def test_every_card_sequence_gives_the_analysers_fraction(base, change, shoe):
    before = game_with("blackjack-classic", **(BASE | base))
    game = game_with("blackjack-classic", **(BASE | base | change))
    nets = [assert_engine_agrees(game, shoe, strategy) for strategy in (None, BOLD)]
    assert nets != [analyse(before.rules, strategy, shoe).net for strategy in (None, BOLD)]


# Few ranks, and high ones, since no card runs out.
INFINITE_DECKS = [shoe_of(A=1, T=2), shoe_of(_6=1, T=1, K=2), shoe_of(_8=2, T=1)]


@pytest.mark.parametrize("seed", range(12))
def test_random_rules_and_charts_give_the_analysers_fraction(seed):
    chance = random.Random(seed)
    rules = {key: chance.choice(values) for key, values in BLACKJACK_CHOICES.items()}
    rules |= {"decks": "infinite" if seed % 2 else 8, "max_split_hands": 1 + seed % 3}
    rules |= {"surrender": chance.choice(["early", "early-not-ace"])}
    moves = {
        (line, up): chance.choice([*PAIR_MOVES, "P", "P"] if line.kind == "pair" else [*MOVES])
        for line, up in product(LINES, UP_CARDS)
    }
    moves |= {(line, up): "S" for line, up in moves if line.number >= 19}
    shoe = chance.choice(INFINITE_DECKS if seed % 2 else [PAIRS_SHOE, TENS_SHOE])
    for strategy in (None, StrategyChart(moves).strategy()):
        assert_engine_agrees(game_with("blackjack-classic", **rules), shoe, strategy)


def test_each_of_two_seats_that_may_surrender_early_gets_the_fraction_of_one():
    game = game_with("blackjack-classic", **BASE, surrender="early", max_split_hands=1)
    assert_engine_agrees(game, shoe_of(A=2, _6=2, T=10), BOLD, seats=2)


def test_the_cases_cover_every_rule_key():
    changed = {key for _base, change, _shoe in CASES for key in change}
    assert changed == set(RulesOfPlay.model_fields)


@pytest.mark.parametrize("game", ["blackjack-classic", "blackjack-3-hand"])
def test_each_of_two_seats_gets_the_fraction_of_one(game):
    assert_engine_agrees(load_game(game), shoe_of(A=2, _6=1, _8=2, T=12), None, seats=2)


def test_the_proof_catches_a_fault_in_the_engine(monkeypatch):
    monkeypatch.setattr(settlement, "_refund", lambda _rules, _hand: 0)
    game = game_with("blackjack-3-hand", blackjack_takes="original-bet")
    with pytest.raises(AssertionError):
        assert_engine_agrees(game, PAIRS_SHOE, BOLD)


ODD_PAYS = {
    **dict.fromkeys(["four_j_to_a_with_2_to_4", "four_aces", "four_3_to_5", "wild_royal_flush"], 9),
    **dict.fromkeys(["straight", "two_pair", "eights_or_better", "kings_or_better"], 1),
}
POKER_GAMES = [
    *(game for game in map(load_game, shipped_ids()) if game.family.name == "video-poker"),
    poker_game(ODD_PAYS | {"four_deuces_with_a": 50}, wild="deuces"),
    poker_game(ODD_PAYS | {"flush": 2}, wild="joker"),
]


@pytest.mark.parametrize("game", POKER_GAMES, ids=lambda game: game.id)
def test_the_two_poker_evaluators_agree_on_every_hand(game):
    """An odd table is tried only on hands whose second card is the last deuce."""
    rules, size, count = game.rules, len(game.rules.deck.items), 0
    for first, second in combinations(range(size - 3), 2):
        if game.id in shipped_ids() or second == 3:
            hands = hands_opening_with(rules, first, second)
            assert [pay_line(rules, hand) for hand in hands] == analysers_lines(rules, hands)
            count += len(hands)
    assert count == (comb(size, 5) if game.id in shipped_ids() else 3 * comb(size - 4, 3))
