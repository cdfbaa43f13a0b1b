"""What each source hands its tests, against every possible row of tiny cases."""

from collections import Counter
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from itertools import combinations, permutations, product

import numpy as np
import pytest

from audit.stats.draws.adjacency import RankAdjacency, SuitAdjacency
from audit.stats.draws.poker_hands import PokerHands
from audit.stats.draws.shuffle_traces import FixedPoints
from audit.stats.methods.classes import ClassTest
from audit.stats.shape import JOKER
from audit.stats.sources.base import Auxiliary
from audit.stats.sources.columns import Columns, ColumnsOfNextRow, RowDuplicates
from audit.stats.sources.decks import AlteredDecks, Jokers
from audit.stats.sources.fractions import Fractions
from audit.stats.sources.weighted import SuccessiveOutcomes, Weighted
from tests.support.every_row import every_row
from tests.support.sources import SPANISH


class Listed(Auxiliary):
    """Gives these fractions in place of random ones, so that they can be enumerated."""

    def __init__(self, fractions):
        self.listed = np.array(fractions, float)

    def fractions(self, count):
        return np.resize(self.listed, count)


def find(source, kind):
    tests = (test for battery in source.batteries() for test in battery.tests)
    return next(test for test in tests if type(test) is kind)


def assert_exact_classes(test, files, chances):
    """The expected count of each class, over every possible file, is in proportion."""
    tallies = [test.tally(file).parts for file in files]
    for classes, counts in zip(test.all_classes, zip(*tallies, strict=True), strict=True):
        expected = chances @ np.array(counts)
        assert expected / expected.sum() == pytest.approx(classes.chances)


@pytest.mark.parametrize("rounding", [ROUND_DOWN, ROUND_HALF_UP])
@pytest.mark.parametrize("is_significant", [False, True])
def test_written_fractions_are_uniform_however_they_were_shortened(rounding, is_significant):
    # The middle of every step of 1/200,000. That is too coarse to round below 0.001.
    exact = [Decimal(2 * step + 1) / 400_000 for step in range(200_000)]
    if is_significant:
        written = map(Context(2, rounding).plus, exact)
    else:
        written = (value.quantize(Decimal("0.01"), rounding) for value in exact)
    rows = np.array(list(map(float, written)))[:, None]
    source = Fractions(2, has_significant_digits=is_significant)
    symbols, _ = source.symbols(rows, Listed((np.arange(1_000) + 0.5) / 1_000))
    assert np.bincount(symbols.ravel()).tolist() == [2_000] * 100


@pytest.mark.parametrize("decimals", [1, 2, 5, 6])
def test_each_written_fraction_is_the_number_that_its_decimals_spell(decimals):
    steps = np.arange(10**decimals)[:, None]
    symbols, _ = Fractions(decimals).symbols(steps / 10**decimals, Auxiliary())
    assert np.array_equal(symbols, steps)


@pytest.mark.parametrize(("decks", "length"), [(1, 6), (1, 3), (2, 3)])
def test_numbered_jokers_make_a_fair_deal_of_different_cards(decks, length):
    source = AlteredDecks(decks, length, jokers=2, missing_ranks=tuple(range(12)))
    shoe = [48, 49, 50, 51, JOKER, JOKER] * decks
    rows, ways = np.array(list(permutations(shoe, length))), Counter()
    for keys in permutations(range(2 * decks)):
        (symbols,) = source.symbols(rows, Listed(keys))
        ways.update(map(tuple, symbols.tolist()))
    fair, chances = every_row(source.shape)
    assert [ways[tuple(row)] / ways.total() for row in fair.tolist()] == pytest.approx(chances)


@pytest.mark.parametrize(("decks", "length"), [(1, 7), (1, 2), (2, 4)])
def test_the_number_of_jokers_has_exact_chances(decks, length):
    source = AlteredDecks(decks, length, jokers=3, missing_ranks=tuple(range(12)))
    test, (rows, chances) = find(source, Jokers), every_row(source.shape)
    by_place, by_number = zip(*(test.tally(row[None]).parts for row in rows), strict=True)
    assert chances @ np.array(by_place) == pytest.approx(3 / 7)
    assert chances @ np.array(by_number) == pytest.approx(test.classes.chances)


@pytest.mark.parametrize(("jokers", "missing"), [(0, range(7)), (2, range(4, 12)), (4, range(8))])
def test_poker_hands_of_an_altered_deck_have_exact_chances(jokers, missing):
    source = AlteredDecks(1, 5, jokers, tuple(missing))
    test = find(source, PokerHands)
    hands = np.array(list(combinations(range(source.shape.symbols), 5)))
    assert test.tally(hands)[0] / len(hands) == pytest.approx(test._first_hand.chances)


def test_a_spanish_deck_has_no_royal_flush_and_fewer_straights():
    hands = find(AlteredDecks(1, 5, missing_ranks=(8,)), PokerHands)._first_hand
    ways = dict(zip(hands.labels, hands.chances * 1_712_304, strict=True))  # C(48, 5)
    assert ways["a royal flush"] == 0
    assert ways["a straight flush"] == pytest.approx(4 * 5)  # up to a five, ..., up to a nine


def test_jokers_have_no_rank_or_suit_even_when_they_make_52_cards():
    source = AlteredDecks(1, 52, jokers=4, missing_ranks=SPANISH.missing_ranks)
    for kind, groups in ((RankAdjacency, 12), (SuitAdjacency, 4)):
        of_each = find(source, kind)._groups().of(np.arange(52))
        assert np.bincount(of_each).tolist() == [48 // groups] * groups + [4]
        assert set(of_each[48:]) == {groups}
    by_suit = find(source, FixedPoints).starting_orders["suits, ace high"]
    assert by_suit.tolist() == [*np.arange(48).reshape(12, 4).T.ravel(), 48, 49, 50, 51]


def test_successive_outcomes_have_exact_chances():
    source = Weighted("abcd", [5, 0, 2, 1], length=5)
    rows, chances = every_row(source.shape)
    assert_exact_classes(find(source, SuccessiveOutcomes), rows[:, :, None], chances)


@pytest.mark.parametrize("sizes", [(2, 5), (3, 2, 6), (67, 2)])
def test_combinations_of_columns_have_exact_chances(sizes):
    source = Columns([range(size) for size in sizes])
    rows = np.array(list(product(*source.ranges)))
    pairs_of_rows = np.array(list(product(rows, repeat=2)))
    for test in source.batteries()[-1].tests:
        if isinstance(test, ClassTest) and not test.why_not_applicable():
            step = 2 if isinstance(test, ColumnsOfNextRow) else 1
            events = test.classify(pairs_of_rows.reshape(-1, len(sizes)))
            for classes, found in zip(test.all_classes, events, strict=True):
                shares = np.bincount(found[::step]) / len(found[::step])
                assert shares == pytest.approx(classes.chances)
    assert find(source, RowDuplicates).row_chance == pytest.approx(1 / len(rows))
