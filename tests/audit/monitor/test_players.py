"""The test of each player's luck."""

from fractions import Fraction
from math import comb

import pytest

from audit.luck.tally import Counted
from audit.monitor import players
from audit.monitor.players import Players
from audit.rtp.appraisal import Appraisal


def toss(paid, bet=1):
    """A round of a fair game that can lose only its bet."""
    return Counted(bet, bet, paid * bet, Appraisal(1, Fraction(0), bet))


def p_value(rounds):
    return Players.of(["p"] * len(rounds), rounds).luckiest()[0].p_value


def test_fair_tosses_are_flagged_less_often_than_the_level():
    p_values = [p_value([toss(2)] * wins + [toss(0)] * (60 - wins)) for wins in range(61)]
    for level in (0.05, 1e-3, 1e-6):
        chance = sum(comb(60, wins) for wins, p in enumerate(p_values) if p <= level) / 2**60
        assert 0 < chance < level


def test_one_jackpot_is_not_enough():
    assert p_value([toss(800)] + [toss(0)] * 50) > 0.1


def test_batches_add_up_and_the_number_of_players_counts(monkeypatch):
    monkeypatch.setattr(players, "_ROWS_BETWEEN_MERGES", 2)
    names = [name for number in range(39) for name in (f"p{number}", "lucky")]
    rounds = [each for number in range(39) for each in (toss(0), toss(2, 10 ** (number % 3)))]
    found = Players()
    for start in range(0, len(names), 7):
        found.add(Players.of(names[start : start + 7], rounds[start : start + 7]))
    [lucky] = found.luckiest()
    assert lucky[:4] == ("lucky", 39, 13 * 111, 13 * 111)
    assert lucky.p_value == pytest.approx(40 * p_value(rounds[1::2]))
    assert lucky.p_value == pytest.approx(40 * lucky.raw_p_value)
