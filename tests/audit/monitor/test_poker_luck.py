"""Video poker's costs, steps and trials against dealing every draw."""

import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

from audit.rtp.appraisal import Played
from audit.rtp.families import game_math
from engine.catalog.files import load_game
from engine.games.video_poker.evaluator import pay_line
from engine.games.video_poker.rules import HOLD_ACTIONS
from tests.support.cards import StackedCards, cards, unshuffled_cards
from tests.support.games import game_with


@cache
def math_of(name):
    return game_math("video-poker", load_game(name).rules)


def played(game, deal, hold, coins=5, hands=1):
    bet = game.read_bet({"coin": 7, "coins": coins, "hands": hands})
    unseen = [card for card in unshuffled_cards(game) if card not in cards(deal)]
    draws = [random.Random(hand).sample(unseen, 5 - hold.bit_count()) for hand in range(hands)]
    stack = StackedCards([*cards(deal), *(card for each in draws for card in each)])
    state = game.deal(bet, stack)
    return Played(bet, [(state.turn, HOLD_ACTIONS[hold])], state.act(HOLD_ACTIONS[hold], stack))


def every_draw(game, deal, hold, coins):
    """The chance of each line of the paytable, and the mean pay."""
    held = [card for at, card in enumerate(cards(deal)) if hold >> at & 1]
    unseen = [card for card in unshuffled_cards(game) if card not in cards(deal)]
    draws = combinations(unseen, 5 - len(held))
    lines = Counter(pay_line(game.rules, (*held, *draw)) for draw in draws)
    pays = (*game.rules.pays_at(coins), 0)
    chances = [Fraction(lines[line], lines.total()) for line in range(len(pays))]
    return chances, sum(chance * pay for chance, pay in zip(chances, pays, strict=True))


def variance(step):
    return sum(p * size**2 for size, p in zip(step.sizes, step.chances, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "deal", "chosen", "best", "coins", "hands"),
    [
        ("mega-jack", "Ts Js Qs Ks 2s", 0b11111, 0b01111, 5, 1),
        ("mega-jack", "Ts Js Qs Ks 2s", 0b11111, 0b01111, 1, 10),
        # Three to a royal beats four to a flush only where the royal pays 800 a coin.
        ("mega-jack", "Js Qs Ks 4s 2d", 0b01111, 0b00111, 5, 5),
        ("mega-jack", "Js Qs Ks 4s 2d", 0b00111, 0b01111, 2, 5),
        ("deuces-wild", "2c 2d 9h 9s Kc", 0b10011, 0b01111, 5, 1),
        ("joker-poker", "Jk 7d 7h Qs 3c", 0b01001, 0b00111, 5, 1),
        ("double-joker", "Jk 7d 7h Jk 3c", 0b00111, 0b01111, 5, 1),
    ],
)
def test_cost_and_chances_are_those_of_every_draw(name, deal, chosen, best, coins, hands):
    game = load_game(name)
    rounds = [played(game, deal, hold, coins, hands) for hold in (chosen, best)]
    found, if_best = math_of(name).appraiser().appraise(rounds)
    chances, value = every_draw(game, deal, chosen, coins)
    [(_name, cost)], [trial] = found.mistakes, found.trials
    assert cost == 7 * hands * (every_draw(game, deal, best, coins)[1] - value) > 0
    assert if_best.mistakes == []
    assert trial.chances == pytest.approx(chances, abs=1e-15)
    assert trial.seen == [pay_line(game.rules, hand) for hand in rounds[0].final.hands]
    assert trial.draws == found.hands == hands
    pays = (*game.rules.pays_at(coins), 0)
    squares = sum(chance * (pay - value) ** 2 for chance, pay in zip(chances, pays, strict=True))
    draws = sum(variance(step) * times**2 for step, times in found.steps[1:])
    assert draws == pytest.approx(float(7**2 * hands * squares))


def test_every_holds_cost_is_what_the_advice_says(audit):
    game, deal = load_game("mega-jack"), "9h Th Jh Jc 4d"
    advice = audit("advise", "mega-jack", *deal.split(), "--json").json["choices"]
    values = [Fraction(each["value"]["fraction"]) for each in advice]
    found = math_of("mega-jack").appraiser().appraise([played(game, deal, h) for h in range(32)])
    costs = sorted(sum(cost for _name, cost in each.mistakes) for each in found)
    assert costs == [35 * (values[0] - value) for value in values]


@pytest.mark.parametrize(("coins", "rtp"), [(5, 0.995439), (3, 0.983735)])
def test_theory_is_that_of_the_coins_bet_and_hands_share_the_deal(coins, rtp):
    one = played(load_game("mega-jack"), "9h Th Jh Jc 4d", 0, coins, hands=10)
    [found] = math_of("mega-jack").appraiser().appraise([one])
    assert 1 + found.theory / (70 * coins) == pytest.approx(rtp, abs=1e-6)
    deal, times = found.steps[0]
    assert times == 70 * coins
    if coins == 5:
        assert variance(deal) == pytest.approx(1.966389, abs=1e-6)


def test_a_hold_that_the_rules_forbid_is_not_the_best():
    game = game_with("mega-jack", max_hold=4)
    rounds = [played(game, "Ts Js Qs Ks As", 0b01111)]
    assert game_math("video-poker", game.rules).appraiser().appraise(rounds)[0].mistakes == []
