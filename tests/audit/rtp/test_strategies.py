import json
import random
from fractions import Fraction
from functools import cache

import pytest

from audit.files.cards import read_hand
from audit.rtp.blackjack.chart import LINES, UP_CARDS, ChartLine, StrategyChart
from audit.rtp.blackjack.game_math import Math
from audit.rtp.families import game_math
from engine.cards import names_of
from engine.catalog.files import load_game
from engine.games.contract import Turn
from tests.support.cards import unshuffled_cards
from tests.support.games import game_with, poker_game, rules_in

pytestmark = pytest.mark.slow


@pytest.fixture
def reference(test_data):
    return json.loads((test_data / "reference/blackjack.json").read_text())


@cache
def math_of(rules, chart=None):
    return Math(rules, None, chart)


def reference_chart(reference, no_peek):
    chart = reference["chart"]

    def covers(label, total):
        if label[0] in "<>":
            return total <= int(label[2:]) if label[0] == "<" else total >= int(label[2:])
        low, _, high = label.partition("-")
        return int(low) <= total <= int(high or low)

    moves = {}
    for line in LINES:
        if line.kind == "pair":
            row = chart["pairs"][str(line)[-1]]
        else:
            row = next(row for label, row in chart[line.kind].items() if covers(label, line.number))
        row = chart["no_peek_overrides"].get(str(line), row) if no_peek else row
        moves |= {
            (line, up): move.replace("d", "Ds") for up, move in zip(UP_CARDS, row, strict=True)
        }
    return StrategyChart(moves)


def test_the_reference_charts_values(reference):
    known = [each for each in reference["rule_sets"].values() if "ev_decimal_with_chart" in each]
    assert len(known) == 3
    for each in known:
        rules = rules_in("blackjack", each)
        math = Math(rules, None, reference_chart(reference, rules.peek == "none"))
        assert abs(math.rtp - 1 - Fraction(each["ev_decimal_with_chart"])) < 1e-19


@pytest.mark.parametrize("name", ["8d_plain", "blackjack-3-hand"])
def test_the_derived_chart_is_no_worse_than_the_reference_chart(reference, name):
    known = reference["rule_sets"][name]
    math = math_of(rules_in("blackjack", known))
    rtp = math.strategy.sheet().rtp
    assert 1 + Fraction(known["ev_decimal_with_chart"]) - Fraction(1, 10**19) <= rtp < math.rtp


def test_the_chart_follows_the_rules():
    def move(line, up, **changes):
        rules = game_with("blackjack-classic", peek="ace-and-ten", **changes).rules
        table = math_of(rules).strategy.sheet().table
        return table.rows[LINES.index(line)][1 + UP_CARDS.index(up)].text

    assert move(ChartLine("hard", 11), 1) == "H"
    assert move(ChartLine("hard", 11), 1, dealer_hits_soft_17=True) == "D"
    assert move(ChartLine("hard", 16), 1, surrender="late") == "R"


def test_the_reference_hands(reference):
    assert len(reference["hands"]) == 12
    for known in reference["hands"]:
        cards = read_hand(" ".join([*known["cards"], "vs", known["up"]]))
        advice = math_of(rules_in("blackjack", known)).strategy.advise(cards)
        assert advice.values.keys() == known["ev"].keys()
        assert ("has no blackjack" in advice.measure) == known["given_no_dealer_blackjack"] or (
            known["up"] not in "AT"
        )
        for action, value in known["ev"].items():
            assert abs(advice.values[action] - Fraction(value)) < 1e-19, known


def test_the_reference_distribution_and_insurance(reference):
    math = math_of(rules_in("blackjack", reference["rule_sets"]["8d_plain"]))
    known = dict(reference["net_win_distribution_8d_plain"])
    deviation, _mean = float(known.pop("sd")), known.pop("mean")
    chances = math.wagers[0].distribution().by_net
    assert chances.keys() == set(map(Fraction, known))
    assert all(abs(chances[Fraction(net)] - Fraction(p)) < 1e-12 for net, p in known.items())
    assert sum(net * chance for net, chance in chances.items()) == math.rtp - 1
    variance = sum(net**2 * chance for net, chance in chances.items()) - (math.rtp - 1) ** 2
    assert variance**0.5 == pytest.approx(deviation, abs=1e-12)
    for decks in (5, 8):
        insurance = math_of(game_with("blackjack-classic", decks=decks).rules).json()[
            "insurance_rtp"
        ]
        expected = 1 + Fraction(reference["insurance_ev"][f"{decks} decks"])
        assert Fraction(insurance["fraction"]) == expected


def test_with_resplits_the_outcomes_still_add_up_to_one():
    distribution = math_of(load_game("blackjack-6-deck").rules).wagers[0].distribution()
    assert (sum(distribution.chances.values()), distribution.by_net) == (1, None)


def test_a_spared_stake_is_valued_as_one_bet_lost_to_a_blackjack():
    hand = read_hand("6 5 vs T")
    peeked = math_of(game_with("blackjack-3-hand", peek="ten").rules).strategy.advise(hand).values
    spared = game_with("blackjack-3-hand", blackjack_takes="original-bet").rules
    ace = Fraction(20, 257)
    assert math_of(spared).strategy.advise(hand).values == {
        action: (1 - ace) * value - ace for action, value in peeked.items()
    }


def test_unlike_tens_are_not_advised_to_split():
    math = math_of(load_game("blackjack-3-hand").rules)
    assert "split" in math.strategy.advise(read_hand("K K 6")).values
    assert "split" not in math.strategy.advise(read_hand("K Q 6")).values


def test_the_reference_holds(test_data):
    reference = json.loads((test_data / "reference/video-poker.json").read_text())
    math = game_math("video-poker", load_game("mega-jack").rules)
    for known in reference["holds_in_job_9_6_royal800"]:
        assert math.strategy.advise(read_hand(known["deal"])).values == {
            f"hold {hold.strip('()')}": Fraction(value)
            for hold, value in known["ev_by_hold"].items()
        }


@pytest.mark.parametrize(
    "game",
    [
        *map(load_game, ["mega-jack", "deuces-wild", "joker-poker"]),
        game_with("deuces-wild", min_hold=2, max_hold=3),
        poker_game({"royal_flush": 200_000_000, "flush": 1, "straight": 7}),
    ],
    ids=lambda game: game.id,
)
def test_the_poker_player_takes_a_best_hold_of_any_deal(game):
    math, shuffler = game_math("video-poker", game.rules), random.Random(1)
    player = math.player()
    for _ in range(300):
        deal = tuple(shuffler.sample(unshuffled_cards(game), 5))
        action = player.choose(Turn("player", deal, game.rules.holds))
        names = names_of(deal)
        held = " ".join(name for at, name in enumerate(names, 1) if str(at) in action) or "none"
        values = math.strategy.advise(read_hand(" ".join(names))).values
        assert values[f"hold {held}"] == max(values.values())


def test_poker_holds_by_kind():
    game = load_game("mega-jack")
    (table, _note) = game_math(game.family.name, game.rules).strategy.summary()[0].blocks
    deals = {row[0]: row[1] for row in table.rows}
    assert sum(deals.values()) == 2_598_960
    # These hands are never broken up, so they are held as often as they are dealt.
    never_broken = {"a straight flush": 36, "three of a kind": 54_912, "two pair": 123_552}
    assert never_broken.items() <= deals.items()
    assert deals["4 to a royal flush"] == 4 * 5 * 47 - 4  # but for the king-high straight flushes
