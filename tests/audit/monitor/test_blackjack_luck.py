"""Luck, steps and trials against every sequence of cards that a small shoe can deal."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import pytest

from audit.rtp.appraisal import Played
from audit.rtp.blackjack.analysis import analyse
from audit.rtp.blackjack.appraiser import BlackjackAppraiser
from audit.rtp.blackjack.distribution import net_win_chances
from audit.rtp.blackjack.strategy import POINTS
from engine.catalog.files import load_game
from tests.audit.rtp.exhaustion import by_rank, copies_of, every_play, shoe_of
from tests.support.cards import StackedCards
from tests.support.games import game_with
from tests.support.poor_players import always, at_random, mimic

SHOE = shoe_of(A=2, _5=1, _6=1, _8=2, T=9)
PAIRS_SHOE = shoe_of(A=2, _8=6, T=9)
SEATS_SHOE = shoe_of(A=2, _8=6, T=8)
DEEP_SHOE = shoe_of(_7=156, T=156)  # as many cards as in six decks


@dataclass
class Means:
    """Of a round, in initial bets."""

    luck: Fraction = Fraction(0)
    cost: Fraction = Fraction(0)
    variance: float = 0
    variance_of_steps: float = 0
    worst_trial: float = 0  # the largest gap between an outcome's frequency and its chance
    is_exact: bool = True


def means(changes, choose=None, shoe=SHOE, seats=(2,)):
    game = game_with("blackjack-classic", **{"peek": "ace-and-ten", "charlie": 0, **changes})
    analysis, bet = analyse(game.rules, None, shoe), game.read_bet({"seats": list(seats)})
    every = every_play(game, bet, choose or analysis.strategy.choose, shoe)
    return means_over(every, bet, BlackjackAppraiser(game.rules, analysis))


def means_over(every, bet, appraiser):
    plays, chances = zip(*every, strict=True)
    appraisals = appraiser.appraise(plays)
    found, gaps = Means(), Counter()
    for played, chance, each in zip(plays, chances, appraisals, strict=True):
        cost = sum(cost for _name, cost in each.mistakes)
        luck = played.final.paid - played.final.staked - each.theory + cost
        assert luck >= -each.worst_luck
        found.luck += chance * luck / bet.total
        found.cost += chance * cost / bet.total
        found.is_exact &= each.is_exact
        chance = float(chance)
        found.variance += chance * float(luck / bet.total) ** 2
        for step, times in each.steps:
            assert sum(step.chances) == pytest.approx(1)
            squares = sum(p * size**2 for size, p in zip(step.sizes, step.chances, strict=True))
            found.variance_of_steps += chance * squares * (times / bet.total) ** 2
        for trial in each.trials:
            for at, name in enumerate(trial.names):
                gaps[name] += chance * (trial.seen.count(at) - trial.draws * trial.chances[at])
    found.worst_trial = max(map(abs, gaps.values()))
    return found


RULES = {
    "peek": {},
    "peek under a ten, H17": {"peek": "ten", "dealer_hits_soft_17": True},
    "peek under an ace, original bet": {"peek": "ace", "blackjack_takes": "original-bet"},
    "no hole card, no DAS": {"peek": "none", "double_after_split": False},
    "original bet, Charlie": {"peek": "none", "blackjack_takes": "original-bet", "charlie": 3},
    "surrender, 6:5": {"surrender": "late", "blackjack_pays": "6:5"},
    "hit split aces, stand on 21": {"hit_split_aces": True, "stand_on_21": True, "charlie": 4},
}
PLAYERS = {
    "mimic": mimic,
    "double": always("double"),
    "split, surrender, insure": always("split", "surrender", "insure"),
    "split, double": always("split", "double"),
    "random": at_random,
}


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "player"), [*product(RULES, PLAYERS)][::2])
def test_poor_play_has_no_luck_on_average(rules, player):
    shoe = PAIRS_SHOE if "split" in player else SHOE
    found = means(RULES[rules], PLAYERS[player], shoe, seats=(10,))
    assert (found.luck, found.is_exact) == (0, True)
    assert abs(found.cost) > 0.01
    assert found.worst_trial < 1e-12
    if player in ("mimic", "double"):
        assert found.variance_of_steps == pytest.approx(found.variance, rel=1e-12)
    else:
        # The steps leave out what a hand's cards do to another's, or to insurance.
        assert found.variance_of_steps == pytest.approx(found.variance, rel=0.1)


@pytest.mark.parametrize("changes", [{}, {"max_split_hands": 3, "resplit_aces": True}])
def test_best_play_costs_nothing(changes):
    found = means(changes, shoe=PAIRS_SHOE)
    assert (found.luck, found.cost, found.is_exact) == (0, 0, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes", [{"surrender": "late"}, {"surrender": "early"}, RULES["original bet, Charlie"]]
)
def test_two_seats_with_unequal_bets_have_no_luck_on_average(changes):
    found = means(changes, always("insure", "surrender", "double"), SEATS_SHOE, seats=(2, 0, 6))
    assert found.luck == 0
    assert found.worst_trial < 1e-12
    assert found.variance_of_steps == pytest.approx(found.variance, rel=0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "player"),
    [
        ({"surrender": "early"}, at_random),
        ({"surrender": "early", "peek": "ten", "blackjack_takes": "original-bet"}, mimic),
        ({"surrender": "early-not-ace", "peek": "none"}, always("surrender")),
        ({"surrender": "early", "dealer_22_pushes": True}, always("surrender", "double")),
        ({"dealer_22_pushes": True, "charlie": 3}, mimic),
    ],
)
def test_early_surrender_and_a_pushing_22_leave_no_luck_on_average(changes, player):
    found = means(changes, player)
    assert (found.luck, found.is_exact) == (0, True)
    assert found.cost > 0.01
    assert found.worst_trial < 1e-12
    tolerance = 0.1 if player is at_random else 1e-12
    assert found.variance_of_steps == pytest.approx(found.variance, rel=tolerance)


def test_an_infinite_deck_leaves_no_luck_on_average_even_with_resplits():
    changes = {"decks": "infinite", "max_split_hands": 3, "surrender": "early"}
    found = means(changes, always("split", "insure"), shoe_of(A=1, _9=1, T=2))
    assert found.luck == 0
    assert found.cost > 0.01
    assert found.worst_trial < 1e-12


def means_with_side_bets(changes, choose, copies, bet):
    game = game_with("blackjack-side-bets", max_split_hands=1, **changes)
    analysis, bet = analyse(game.rules, None, by_rank(copies)), game.read_bet(bet)
    appraiser = BlackjackAppraiser(game.rules, analysis, copies)
    return means_over(every_play(game, bet, choose, copies), bet, appraiser)


@pytest.mark.parametrize(
    ("changes", "player", "tolerance"),
    [
        ({}, always("double"), 1e-12),
        ({"peek": "ten", "surrender": "early"}, always("surrender"), 1e-12),
        ({"peek": "none"}, always("decline", "stand"), 1e-12),
        # The steps leave out what a drawn card does to the chance of a dealer's blackjack.
        ({"peek": "ace", "blackjack_takes": "original-bet"}, always("double"), 0.02),
    ],
)
def test_the_steps_of_a_hand_and_its_side_bets_have_their_joint_variance(
    changes, player, tolerance
):
    # The seat's bet is large, so that its covariance with the side bets is much of the whole.
    side_bets = {"perfect_pairs": [30], "twenty_one_plus_three": [20], "lucky_ladies": [2]}
    copies = copies_of(Qh=3, Kh=3, Ah=2, _8s=3)
    found = means_with_side_bets(changes, player, copies, {"seats": [500], "side_bets": side_bets})
    assert found.luck == 0
    assert found.worst_trial < 1e-12
    assert found.variance_of_steps == pytest.approx(found.variance, rel=tolerance)


@pytest.mark.slow
def test_side_bets_on_two_seats_move_together_with_the_dealers_cards():
    side_bets = {"twenty_one_plus_three": [0, 0, 20], "lucky_ladies": [2, 0, 3]}
    bet, stand = {"seats": [500, 0, 100], "side_bets": side_bets}, always("decline", "stand")
    found = means_with_side_bets({"decks": "infinite"}, stand, copies_of(Qh=2, Ks=1, Ah=1), bet)
    assert found.luck == 0
    assert found.worst_trial < 1e-12
    assert found.variance_of_steps == pytest.approx(found.variance, rel=1e-9)


def test_unlike_tens_that_may_not_be_split_are_valued_apart():
    shoe = shoe_of(_9=2, T=5, K=6)
    assert means({"split_tens": "same-rank"}, always("split"), shoe).luck == 0


def split_only_once(turn):
    """Only an unsplit hand may surrender."""
    return always("split")(turn) if "surrender" in turn.actions else mimic(turn)


@pytest.mark.parametrize("choose", [always("split"), split_only_once])
def test_resplits_leave_almost_no_luck_even_where_half_of_all_hands_are_pairs(choose):
    found = means({"max_split_hands": 4, "surrender": "late"}, choose, DEEP_SHOE)
    assert not found.is_exact
    assert found.cost > 0.1
    assert abs(found.luck) < 0.001


def test_a_player_who_resplits_tens_is_charged_for_it_once():
    def split_tens(turn):
        return (always("split") if POINTS[turn.cards[0]] == 10 else mimic)(turn)

    assert abs(means({"max_split_hands": 4}, split_tens, shoe_of(_9=216, T=96)).luck) < 2e-5


def appraised(game, stack, actions):
    bet, cards = game.read_bet({"seats": [100]}), StackedCards(stack)
    state, decisions = game.deal(bet, cards), []
    for action in actions.split():
        decisions.append((state.turn, action))
        state = state.act(action, cards)
    appraiser = BlackjackAppraiser(game.rules, analyse(game.rules))
    return appraiser.appraise([Played(bet, decisions, state)])[0]


def test_mistakes_are_named_and_cost_what_the_advice_says(audit):
    game = game_with("blackjack-classic", max_split_hands=1)
    found = appraised(game, "T A 2 6 9", "insure double")
    advice = audit("advise", "blackjack-classic", "T", "2", "vs", "A", "--json").json
    values = {each["action"]: Fraction(each["value"]["fraction"]) for each in advice["choices"]}
    assert found.mistakes == [
        ("took insurance", 50 * (1 - 3 * Fraction(127, 413))),
        ("hard 12 against A: double, not hit", 100 * (values["hit"] - values["double"])),
    ]


def test_the_quick_distribution_is_the_exact_one():
    analysis = analyse(load_game("blackjack-classic").rules, None, SHOE)
    exact, quick = (net_win_chances(analysis, True, exactly) for exactly in (True, False))
    assert max(abs(exact.get(net, 0) - quick.get(net, 0)) for net in exact | quick) < 1e-12
