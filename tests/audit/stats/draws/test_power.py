"""Planted faults are found, by the test meant to find them."""

import re
from functools import partial

import numpy as np
import pytest

from audit.stats.shape import Shape
from engine.cards import CARD_NAMES
from tests.support import shufflers
from tests.support.cards import CARDS_BY_NAME
from tests.support.shufflers import DECK, LOTTERY, ROULETTE, SHOE, WORDS, battery_for, fair, move

# Stricter than any level that the command uses.
LEVEL = 1e-7
DEAL = Shape(52, 1, 10, is_cards=True)
DICE = Shape(6, None, 10)
THOUSAND = Shape(1000, None, 1)


@pytest.fixture
def random():
    return np.random.default_rng(0)


def findings(shape, rows):
    """The words of each test that fails."""
    battery = battery_for(shape)
    return {
        reading.test: " ".join(failed)
        for reading in battery.measure([battery.tally(rows)])
        if (failed := [found.finding for found in reading.measurements if found.p_value <= LEVEL])
    }


def stretches_in_order(random, shape, count):
    rows = fair(random, shape, count)
    rows[: count // 10, :10].sort(axis=1)
    return rows


def clumped(random, shape, count, key):
    """Now and then, the first cards are put in order of rank or of suit."""
    rows = fair(random, shape, count)
    top = rows[: count // 4, :13]
    top[:] = np.take_along_axis(top, np.argsort(key(top), axis=1, kind="stable"), axis=1)
    return rows


def echo(random, shape, count, lag=1):
    """One row in five is the one `lag` before it."""
    rows = fair(random, shape, count)
    again = np.flatnonzero(random.random(count - lag) < 0.2)
    rows[again + lag] = rows[again]
    return rows


def last_copies_first(random, shape, count):
    rows = fair(random, shape, count)
    rows[::3, -1] = rows[::3, 0]
    return rows


def leaning_low(random, shape, count):
    return np.sort(fair(random, shape, 2 * count).reshape(2, count, -1), axis=0)[0]


def spread_out(random, shape, count):
    """A quick pick that dislikes adjacent numbers."""
    rows = fair(random, shape, count)
    return rows[(np.diff(rows) > 1).all(axis=1) | (random.random(count) < 0.5)]


def never_the_top_value(random, shape, count):
    return random.integers(shape.symbols - 1, size=(count, shape.length))


def scaled_from_24_bits(random, shape, count):
    return random.integers(2**24, size=(count, 1)) * shape.symbols >> 24


def lcg_states(random, shape, count, multiplier=1664525, increment=1013904223, modulus=2**32):
    states = shufflers.congruential(random, count, multiplier, increment, modulus)
    return states[:, None] * (shape.symbols // modulus)


def never_repeats(random, shape, count):
    return random.choice(shape.symbols, (count, 1), replace=False)


def rewound(random, shape, count):
    rows = fair(random, shape, count)
    return np.concatenate([rows, rows[:200]])


def same_opening(random, shape, count):
    rows = fair(random, shape, count)
    for place, card in enumerate(rows[0, :8]):
        move(rows[500:503], CARD_NAMES[card], place)
    return rows


def one_impossible_row(random, shape, count):
    rows = fair(random, shape, count)
    rows[7, 0] = (rows[7, 0] + 1) % shape.symbols
    return rows


def riffled_from_a_new_pack(random, shape, count):
    order = [rank + suit for suit in "sdch" for rank in "A23456789TJQK"]
    pack = np.array([CARDS_BY_NAME[card] for card in order])
    return pack[shufflers.riffles(random, shape, count, 7)]


FAULTS = [
    (DECK, 600, one_impossible_row, ["composition"]),
    (SHOE, 600, one_impossible_row, ["composition"]),
    (DECK, 3_000, shufflers.sattolo, ["card by position", "fixed points", "parity"]),
    (SHOE, 25_000, shufflers.swap_with_any, ["card by position"]),
    (DECK, 25_000, shufflers.modulo, ["card by position"]),
    (DECK, 1_000, shufflers.random_comparator, ["card by position"]),
    (DECK, 1_000, shufflers.only_cut, ["adjacency", "previous row, by adjacency"]),
    (DECK, 20_000, shufflers.riffled, ["precedence"]),
    (DECK, 1_000, riffled_from_a_new_pack, ["rising sequences"]),
    (DECK, 1_000, shufflers.riffled_from_the_last, ["previous row, by rising sequences"]),
    (DECK, 3_000, partial(shufflers.top_card_stays, chance=0.05), ["previous row, by position"]),
    (DECK, 20_000, shufflers.short_seed, ["duplicates"]),
    (DECK, 1_000, same_opening, ["duplicate openings"]),
    (DECK, 5_000, partial(shufflers.planted_royal, one_in=500), ["poker hands"]),
    (DECK, 2_000, stretches_in_order, ["runs within rows", "serial correlation within rows"]),
    (SHOE, 1_000, partial(clumped, key=lambda cards: cards // 4), ["rank adjacency"]),
    (DECK, 1_000, partial(clumped, key=lambda cards: cards % 4), ["suit adjacency"]),
    (DICE, 1_000, last_copies_first, ["interplay correlation of places"]),
    (DICE, 1_000, echo, ["serial correlation", "previous row, by position"]),
    (LOTTERY, 9_000, spread_out, ["adjacent numbers", "interplay correlation of values"]),
    (
        LOTTERY,
        1_000,
        leaning_low,
        ["frequency chi-square", "Kolmogorov-Smirnov", "order statistic"],
    ),
    (LOTTERY, 9_000, echo, ["overlaps", "duplicates", "runs", "serial correlation", "gap"]),
    (ROULETTE, 60_000, echo, ["poker", "permutation", "coupon collector", "Poisson", "adjacency"]),
    (DEAL, 9_000, echo, ["serial pairs", "serial low bits"]),
    (ROULETTE, 9_000, partial(echo, lag=10), ["subsequences"]),
    (ROULETTE, 1_000, never_the_top_value, ["frequency chi-square"]),
    (THOUSAND, 40_000, never_the_top_value, ["frequency of each value"]),
    (ROULETTE, 9_000, rewound, ["duplicate stretches"]),
    (WORDS, 30_000, scaled_from_24_bits, ["frequency of lower digits", "duplicates"]),
    (WORDS, 9_000, lcg_states, ["adjacency of lower digits", "serial low bits"]),
    (
        WORDS,
        110_000,
        partial(lcg_states, multiplier=65539, increment=0, modulus=2**31),
        ["serial triples"],
    ),
    (Shape(10**6, None, 1), 9_000, never_repeats, ["duplicates"]),
]


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "count", "fault", "tests"), FAULTS)
def test_a_planted_fault_is_caught(shape, count, fault, tests, random):
    assert set(tests) - set(findings(shape, fault(random, shape, count))) == set()


def test_every_test_has_a_planted_fault():
    planted = {test for *_, tests in FAULTS for test in tests}
    assert {test.name for test in battery_for(DECK).tests} - planted == {"drift"}  # see below


@pytest.mark.parametrize(
    ("length", "ending"), [(6_000, "lasts to the end"), (1_200, "ends near row 7,200")]
)
def test_drift_says_where_a_fault_starts(length, ending, random):
    rows = shufflers.biased_for_a_while(
        random, DEAL, 12_000, 6_000, length, partial(shufflers.modulo, bits=6)
    )
    where = re.search(rf"starts near row ([\d,]+) and {ending}", findings(DEAL, rows)["drift"])
    assert int(where[1].replace(",", "")) == pytest.approx(6_001, abs=120)


def test_one_favoured_card_is_named(random):
    rows = fair(random, DECK, 5_000)
    move(rows[:100], "As", 0)
    ratio = 52 * np.mean(rows[:, 0] == CARDS_BY_NAME["As"])
    words = f"As is first {ratio:.2f}x as often as it should be"
    assert words in findings(DECK, rows)["card by position"]


def test_a_card_kept_from_the_top_is_named(random):
    rows = shufflers.kept_from_the_top(random, DECK, 3_000)
    assert "As is first 0.00x" in findings(DECK, rows)["card by position"]


def test_two_cards_that_stick_together_are_named(random):
    rows = fair(random, DECK, 5_000)
    stuck = rows[:150]
    move(stuck, "Kh", ((stuck == CARDS_BY_NAME["As"]).argmax(axis=1) + 1) % 52)
    assert "As is followed by Kh" in findings(DECK, rows)["adjacency"]


def test_cards_that_rounds_used_are_not_a_fair_sample_but_a_fixed_prefix_is(random):
    """Drawing to 17 ends on high cards, so the last two used are biased though the deck is not."""
    rows = fair(random, DEAL, 5_000)
    points = np.minimum(rows // 4 + 2, 10).cumsum(axis=1)
    last = (points >= 17).argmax(axis=1)[:, None]
    assert findings(
        Shape(52, 1, 2, is_cards=True), np.take_along_axis(rows, last + np.array([-1, 0]), 1)
    )
    assert not findings(DEAL, rows)


def test_long_constant_input_overflows_nothing():
    found = findings(WORDS, np.full((300_000, 1), 2**32 - 1, np.uint32))
    assert {"frequency chi-square", "serial correlation", "runs", "gap", "poker"} <= set(found)
