import json
import re
from fractions import Fraction

import pytest

from audit.rtp.blackjack import analysis as blackjack
from audit.rtp.blackjack.dealer import DealerResults
from audit.rtp.blackjack.side_bets import pay_table
from audit.rtp.video_poker import analysis as poker
from engine.catalog.files import load_game, read_game
from tests.support.games import rules_in

pytestmark = pytest.mark.slow


def near(value, decimal, tolerance=Fraction(1, 10**11)):
    return abs(value - Fraction(decimal)) <= tolerance


def test_every_blackjack_rule_set(test_data):
    rule_sets = json.loads((test_data / "reference/blackjack.json").read_text())["rule_sets"]
    assert len(rule_sets) == 12
    for name, known in rule_sets.items():
        analysis = blackjack.analyse(rules_in("blackjack", known))
        assert analysis.net == Fraction(known["ev"]), name
        assert sum(start.chance for start in analysis.starts.values()) == 1
        if "mean_total_stake" in known:
            assert near(analysis.staked, known["mean_total_stake"], 1e-19), name


def test_every_blackjack_rule_set_of_version_2(test_data):
    games = json.loads((test_data / "reference/card-variants.json").read_text())["games"]
    names = [name for name in games if re.search("^inf-|-early|-push22", name)]
    assert len(names) == 9
    for name in names:
        analysis = blackjack.analyse(rules_in("blackjack", games[name]["game"]))
        assert analysis.rtp == Fraction(games[name]["exact"]["rtp"]), name
        assert sum(start.chance for start in analysis.starts.values()) == 1


def test_every_side_bet(test_data):
    games = json.loads((test_data / "reference/card-variants.json").read_text())["games"]
    with_side_bets = {name: each for name, each in games.items() if "side_bets" in each["game"]}
    assert len(with_side_bets) == 12
    for name, known in with_side_bets.items():
        rules = read_game({"id": name, "name": name, **known["game"]}).rules
        [table] = (pay_table(rules, each) for each in rules.side_bets)
        figures, counts = known["wagers"][table.name], known["parts"]["counts"]
        assert table.rtp == Fraction(figures["rtp"]), name
        assert table.variance == Fraction(figures["variance"]), name
        assert table.total == known["parts"]["total"], name
        assert {line.outcome: line.combinations for line in table.lines if line.pay} == counts
        assert table.hit_frequency == Fraction(sum(counts.values()), table.total), name


def test_every_poker_table(test_data):
    games = json.loads((test_data / "reference/video-poker.json").read_text())["games"]
    assert len(games) == 10
    for name, known in games.items():
        rules = rules_in("video-poker", known)
        analysis = poker.analyse(rules, coins=1)
        assert analysis.rtp == Fraction(known["rtp"]), name
        assert near(analysis.deal_variance, known["deal_variance"]), name
        least, most = Fraction(known["variance_min"]), Fraction(known["variance_max"])
        assert least - 1e-11 <= analysis.variance <= most + 1e-11, name
        if "combinations" in known:
            names = [*(category.name for category in rules.categories), "nothing"]
            assert dict(zip(names, analysis.combinations, strict=True)) == known["combinations"]
            for hands, variance in known["variance_of_total_by_hands"].items():
                assert near(analysis.variance_of_total(int(hands)), variance), name


def test_every_poker_table_with_other_wild_cards(test_data):
    games = json.loads((test_data / "reference/card-variants.json").read_text())["games"]
    tables = {name: each for name, each in games.items() if "jokers" in each["game"]["rules"]}
    assert len(tables) == 8
    for name, known in tables.items():
        analysis, parts = poker.analyse(rules_in("video-poker", known["game"]), 5), known["parts"]
        assert analysis.rtp == Fraction(known["exact"]["rtp"]), name
        least, most = Fraction(parts["variance_min"]), Fraction(parts["variance_max"])
        assert least - 1e-11 <= analysis.variance <= most + 1e-11, name


def test_a_shoe_too_large_for_64_bits_is_refused_rather_than_miscounted():
    with pytest.raises(OverflowError, match="too large"):
        DealerResults(load_game("blackjack-classic").rules, up=2, fullest_shoe=[400] * 9 + [1600])
